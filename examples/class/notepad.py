# σ, by Zoë
import numpy as np


def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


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


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w = np.zeros(X.shape[1])
    b = 0.0
    history = []
    for t in range(steps):
        a, _ = forward(X, w, b)
        history.append(bce_loss(a, y))
        dw, db = gradients(X, y, w, b)
        w = w - lr * np.asarray(dw)
        b = b - lr * db
        if verbose and t % 20 == 0:
            print("step", t, "loss", history[-1])
    return w, b, history


def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz
