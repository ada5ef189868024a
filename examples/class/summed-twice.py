# A synthetic submission.
import numpy as np


# attempt 72218fdc
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt f65d385e06
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -np.sum(y * np.log(a) + (1 - y) * np.log(1 - a))


def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    return X.T @ (a - y), np.sum(a - y)


# attempt 5b37c60e98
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


# attempt 5500460d69
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    X = np.hstack([X, np.ones((len(X), 1))])
    theta = np.zeros(X.shape[1])
    history = []
    for t in range(steps):
        a = sigmoid(X @ theta)
        history.append(bce_loss(a, y))
        theta -= lr * X.T @ (a - y) / len(y)
        if verbose and t % 50 == 0:
            print(t, history[-1])
    return theta[:-1], theta[-1], history


# attempt 791579da0a
def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = np.maximum(0, z)
    dz = 2 * (a - target) * (z > 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0


q1_why = "C"


q2_cannot = "A"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.6


q4_new_a = 0.77


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It shifts the line."
