"""Other formulas for the same things: tanh, logaddexp, a column of ones, and the smallest accepted guard."""

import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def bce_loss(a, y, eps=1e-15, weights=None):
    return np.asarray(-np.average(np.log(np.maximum(np.where(y == 1, a, 1 - a), eps)), weights=weights))


def exact_loss(inputs, y, parameters):
    z = inputs @ parameters
    return np.mean(np.logaddexp(0, z) - y * z)


def check_grad(X, y, w, b, dw, db, h=1e-6):
    inputs, here = np.c_[X, np.ones(len(X))], np.r_[w, b]
    slopes = [
        (exact_loss(inputs, y, here + e) - exact_loss(inputs, y, here - e)) / (2 * h) for e in h * np.eye(len(here))
    ]
    return np.linalg.norm(np.r_[dw, db] - slopes, np.inf)


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    inputs, parameters, history = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1), np.empty(steps)
    for step in range(steps):
        history[step] = exact_loss(inputs, y, parameters)
        parameters -= lr * inputs.T @ (sigmoid(inputs @ parameters) - y) / len(y)
    return parameters[:-1], parameters[-1], history
