# A synthetic submission.
import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# attempt 9c256badf9
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt 98d39630d6
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 79faf55496
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt efa842bc19
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def L(w_, b_):
        return bce_loss(forward(X, w_, b_)[0], y)

    dw_num = np.zeros_like(w)
    for i in range(len(w)):
        w_p = w.copy(); w_p[i] += h
        w_m = w.copy(); w_m[i] -= h
        dw_num[i] = (L(w_p, b) - L(w_m, b)) / (2*h)
    db_num = (L(w, b+h) - L(w, b-h)) / (2*h)
    return max(np.max(np.abs(dw - dw_num)), abs(db - db_num))


# attempt 2759b44e92
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b = np.zeros(X.shape[1]), 0.0
    history = np.empty(steps)
    for t in range(steps):
        history[t] = bce_loss(forward(X, w, b)[0], y)
        dw, db = gradients(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    if verbose:
        print("final loss", history[-1])
    return w, b, history


def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = max(0.0, z)
    dz = 2 * (a - target) * (z >= 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = -2


q1_why = "D"


q2_cannot = "B"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 769


q4_z = -0.8


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "B, E"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
