"""Loops and the math module, lists for arrays, and the largest accepted guard, added inside the logarithm."""

import math

import numpy as np


def squash(score):
    if score >= 0:
        return 1 / (1 + math.exp(-score))
    return math.exp(score) / (1 + math.exp(score))


def sigmoid(z):
    return np.array([squash(score) for score in z.flat]).reshape(z.shape)


def forward(rows, weights, bias):
    scores = [sum(x * w for x, w in zip(row, weights, strict=True)) + bias for row in rows.tolist()]
    return [[squash(score) for score in scores], scores]


def bce_loss(a, y, eps=1e-7):
    return -sum(math.log((p if label else 1 - p) + eps) for p, label in zip(a, y, strict=True)) / len(y)


def gradients(X, y, w, b):
    errors = [p - label for p, label in zip(forward(X, w, b)[0], y, strict=True)]
    return [sum(e * x for e, x in zip(errors, column, strict=True)) / len(y) for column in X.T.tolist()], sum(
        errors
    ) / len(y)


def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss(index, step):
        moved = [value + step * (position == index) for position, value in enumerate([*w, b])]
        return bce_loss(forward(X, moved[:-1], moved[-1])[0], y)

    return max(abs(claim - (loss(index, h) - loss(index, -h)) / (2 * h)) for index, claim in enumerate([*dw, db]))


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b, history = [0] * len(X[0]), 0, []
    while len(history) < steps:
        history.append(bce_loss(forward(X, w, b)[0], y))
        dw, db = gradients(X, y, w, b)
        w, b = [weight - lr * slope for weight, slope in zip(w, dw, strict=True)], b - lr * db
    return w, b, tuple(history)


def relu_gradients(x, w, b, target):
    z = math.fsum(x * w) + b
    if z <= 0:
        return target**2, [0] * len(x), 0
    return (z - target) ** 2, [2 * (z - target) * value for value in x], 2 * (z - target)
