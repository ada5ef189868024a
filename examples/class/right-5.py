# A synthetic submission.
import numpy as np


# attempt 8cdd2e1609
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt 6ab4d66a3a
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


# attempt e2aec6f024
def bce_loss(a, y, eps=1e-8):
    total = 0.0
    for p, label in zip(a, y):
        p = min(max(p, eps), 1 - eps)
        if label == 1:
            total -= np.log(p)
        else:
            total -= np.log(1 - p)
    return total / len(y)


# attempt 3bf52ddf5d
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 2d153e7c2a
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


# attempt a83b618676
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


# attempt 7c0316909e
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0


q1_why = "c"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = "0,31"


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "eb"


q1_in_words = "The gradient is too small."


q2_in_words = "It makes the model non-linear."
