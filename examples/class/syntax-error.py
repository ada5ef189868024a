# A synthetic submission.
import numpy as np


# attempt 2b2097798c
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


# attempt 576a34b371
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a)


# attempt a767fd5499
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 7b4d039b72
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


# attempt 2a1ea77228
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


# attempt 35133e6153
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 769


q4_z = -0.8


q4_a = "0,31"


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = np.log(2)


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It shifts the line."
