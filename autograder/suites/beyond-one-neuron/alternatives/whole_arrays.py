"""Stacked results, a bias folded into the weights, and slopes taken from the score."""

import numpy as np


def bce_with_logits(z, y):
    with np.errstate(over="ignore"):
        return np.stack([np.logaddexp(0, (1 - 2 * y) * z), 1 / (1 + np.exp(-z)) - y])


def neuron_step(inputs, weights, bias, t, eta=0.1, kind="relu"):
    x, theta = np.append(inputs, 1), np.append(weights, bias)
    z = np.dot(inputs, weights) + bias
    a, slope = {
        "relu": (np.maximum(z, 0), np.heaviside(z, 0)),
        "sigmoid": (0.5 + 0.5 * np.tanh(z / 2), 0.25 / np.cosh(z / 2) ** 2),
        "tanh": (np.tanh(z), 1 / np.cosh(z) ** 2),
    }[kind]
    theta -= eta * 2 * (a - t) * slope * x
    return theta[:-1], theta[-1], np.square(a - t)


def train_perceptron(X, y, max_epochs=50, verbose=False):
    rows = np.c_[X, np.ones(len(X))]
    theta, counts = np.zeros(rows.shape[1]), np.zeros(max_epochs, dtype=int)
    for epoch in range(max_epochs):
        for row, label in zip(rows, y, strict=True):
            if (row @ theta > 0) != label:
                theta += row if label else -row
                counts[epoch] += 1
        if not counts[epoch]:
            break
    return theta[:-1], theta[-1], counts[: epoch + 1]


def decision_boundary(w, b):
    _, _, directions = np.linalg.svd(w[None])
    return np.linalg.pinv(w[None]) @ [-b] + np.outer([-100, 100], directions[1])


def xor_network():
    """OR and NAND, then AND."""
    return np.array([[20, 20, -10], [-20, -20, 30], [20, 20, -30]])


def revive_relu():
    return np.array([-0.01, -0.01]), np.float32(0)


q1_clipped = 8 * np.log(10)
