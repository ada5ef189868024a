# A synthetic submission.
import numpy as np


# attempt 4317420e94
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


# attempt 16d129d067
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -np.sum(y * np.log(a) + (1 - y) * np.log(1 - a))


def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    return X.T @ (a - y), np.sum(a - y)


# attempt 564dbc8d3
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


# attempt 4d4cb59aa7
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


# attempt 3ba1320b9d
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = -2


q1_why = "C"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768


q4_z = -0.8


q4_a = 0.69


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It moves the threshold away from zero."
