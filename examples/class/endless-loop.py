# A synthetic submission.
import numpy as np


# attempt edee241c43
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt d3ed9bf0b6
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt da8721ecf8
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt f877d8c569
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt 3f72ee6a2e
def check_grad(X, y, w, b, dw, db, h=1e-6):
    w = w.copy()
    diffs = []
    for j in range(len(w)):
        old = w[j]
        w[j] = old + h
        up = bce_loss(forward(X, w, b)[0], y)
        w[j] = old - h
        down = bce_loss(forward(X, w, b)[0], y)
        w[j] = old
        diffs.append(abs((up - down) / (2 * h) - dw[j]))
    up = bce_loss(forward(X, w, b + h)[0], y)
    down = bce_loss(forward(X, w, b - h)[0], y)
    diffs.append(abs((up - down) / (2 * h) - db))
    return max(diffs)


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    while True:
        pass


# attempt 27394afbe9
def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz


q1_gradient = -2


q1_why = "C"


q2_cannot = "b"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 769


q4_z = -0.8


q4_a = 0.31


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "B, E"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
