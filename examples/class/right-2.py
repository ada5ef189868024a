# A synthetic submission.
import numpy as np


# attempt 8c18f135d2
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt 10b64ce422
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


# attempt f907a70c3
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -(y @ np.log(a) + (1 - y) @ np.log(1 - a)) / y.size


# attempt 349e7769b1
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt ae7f150524
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss_at(weights, bias):
        a, _ = forward(X, weights, bias)
        return bce_loss(a, y)

    worst = abs(db - (loss_at(w, b + h) - loss_at(w, b - h)) / (2 * h))
    for i in range(len(w)):
        step = np.zeros(len(w))
        step[i] = h
        numeric = (loss_at(w + step, b) - loss_at(w - step, b)) / (2 * h)
        worst = max(worst, abs(dw[i] - numeric))
    return float(worst)


# attempt 6d881ed162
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


# attempt 50c6f87718
def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = np.maximum(0, z)
    dz = 2 * (a - target) * (z > 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 769


q4_z = -0.8


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
