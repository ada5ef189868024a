"""The perceptron rule with parts that can be changed, for tests and mistakes alike."""

import numpy as np


def train(
    X, y, max_epochs, *, error=lambda z, label: label - (z > 0), update=lambda miss: miss, bias_rate=1.0, stop=True
):
    w, b, mistakes = np.zeros(X.shape[1]), 0.0, []
    for _ in range(max_epochs):
        mistakes.append(0)
        for x, label in zip(X, y, strict=True):
            miss = error(x @ w + b, label)
            w, b = w + update(miss) * x, b + bias_rate * update(miss)
            mistakes[-1] += int(miss != 0)
        if stop and not mistakes[-1]:
            break
    return w, b, mistakes


def tie_says_one(z, label):
    return label - (z >= 0)


def tie_is_wrong(z, label):
    return (2 * label - 1) * ((2 * label - 1) * z <= 0)
