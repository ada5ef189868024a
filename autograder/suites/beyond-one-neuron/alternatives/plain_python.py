"""Loops, lists and the math module."""

import math


def logistic(z):
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def bce_with_logits(z, y):
    losses = [max(s, 0) - s * t + math.log1p(math.exp(-abs(s))) for s, t in zip(z, y, strict=True)]
    return [losses, [logistic(s) - t for s, t in zip(z, y, strict=True)]]


def neuron_step(x, w, b, target, lr=0.1, activation="relu"):
    z = b + sum(xi * wi for xi, wi in zip(x, w, strict=True))
    a = {"relu": max(0, z), "sigmoid": logistic(z), "tanh": math.tanh(z)}[activation]
    delta = 2 * (a - target) * {"relu": 1 if z > 0 else 0, "sigmoid": a * (1 - a), "tanh": 1 - a * a}[activation]
    return [wi - lr * delta * xi for xi, wi in zip(x, w, strict=True)], b - lr * delta, (a - target) ** 2


def train_perceptron(X, y, max_epochs=50):
    w, b, mistakes = [0] * len(X[0]), 0, []
    for _ in range(max_epochs):
        wrong = 0
        for x, label in zip(X, y, strict=True):
            error = int(label) - (1 if b + sum(xi * wi for xi, wi in zip(x, w, strict=True)) > 0 else 0)
            w = [wi + error * xi for xi, wi in zip(x, w, strict=True)]
            b += error
            wrong += abs(error)
        mistakes.append(wrong)
        if wrong == 0:
            break
    return w, b, mistakes


def decision_boundary(w, b):
    if w[1] == 0:
        return (-b / w[0], 0), (-b / w[0], 1)
    return (0, -b / w[1]), (1, -(b + w[0]) / w[1])


def xor_network():
    """OR and AND, with an output that relies on a tie saying 0."""
    return [1, 1, -0.5], [1, 1, -1.5], [1, -1, 0]


def revive_relu():
    return [0, 0], 1


run_1, run_2, run_3, run_4, run_5 = "d", "c", "(e)", ["A"], "B) The gradient is zero."
q1_clipped = "18,42"
