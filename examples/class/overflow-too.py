# A synthetic submission.
import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# attempt cd16353d03
def forward(X, w, b):
    z = (X * w).sum(axis=1) + b
    a = sigmoid(z)
    return (a, z)


# attempt 667691b06f
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 28b98c67c2
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


# attempt 20fe3c9c8f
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


# attempt 9726b1cffc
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


def relu_gradients(x, w, b, target):
    z = x @ w + b
    a = max(0.0, z)
    dz = 2 * (a - target) * (z >= 0)
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "A"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768


q4_z = -0.8


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.77


q5_first_loss = 0.5


q5_xor = "B, E"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
