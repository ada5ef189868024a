"""Clips and thresholds that do no harm."""

import numpy as np


def bce_with_logits(z, y):
    softplus = np.where(z > 30, z, np.log(1 + np.exp(np.minimum(z, 30))))
    return softplus - y * z, 1 / (1 + np.exp(-np.clip(z, -500, 500))) - y


def decision_boundary(w, b):
    if np.isclose(w[1], 0):
        return np.array([-b / w[0], -5]), np.array([-b / w[0], 5])
    x1 = np.array([-5.0, 5.0])
    return list(zip(x1, np.round(-(w[0] * x1 + b) / w[1], 6), strict=True))


def xor_network():
    """The hidden units pick out the two 0s, and the output says neither."""
    return (-0.1, -0.1, 0.05), (0.1, 0.1, -0.15), (-1, -1, 0.001)


def revive_relu():
    """Active on only some of the examples at first."""
    return (1, -1), 0
