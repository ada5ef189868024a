"""Seeded inputs for the hidden tests."""

from functools import cache
from pathlib import Path

import numpy as np

DATASETS = Path(__file__).resolve().parents[3] / "datasets"
# (N, d). Slips with axes hide when N = d, and show when either is 1 or when d > N.
AWKWARD_SHAPES = [(4, 4), (1, 3), (6, 1), (1, 1), (2, 13)]
# Prime, so that no batch size divides it.
MANY = 5003


@cache
def dataset(name):
    table = np.loadtxt(DATASETS / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def signed(rng, low, high, size=None):
    """Numbers of either sign that stay away from zero, where a missing term would go unnoticed."""
    values = rng.uniform(low, high, size)
    return (
        values * np.where(rng.random(size) < 0.5, -1.0, 1.0) if size else float(values) * (-1) ** int(rng.integers(2))
    )


def labels(rng, n):
    """Unbalanced and shuffled: balanced labels hide a bias that is never updated."""
    return rng.permutation(np.arange(n) % 3 != 1).astype(float)


def problem(rng, n, d):
    """(X, y, w, b), with scores within ±2.2, where no accepted guard on the logarithm changes the loss."""
    return signed(rng, 0.3, 1.5, (n, d)), labels(rng, n), signed(rng, 0.4, 1.0, d) / d, signed(rng, 0.2, 0.7)


def saturated(rng):
    """(X, y, w, b), with scores of 1000 and -1000, each with both labels, and two moderate ones."""
    X = np.array([[1000.0, 0.0], [-1000.0, 0.0], [1000.0, 0.0], [-1000.0, 0.0], *signed(rng, 0.3, 1.5, (2, 2))])
    return X, np.array([1.0, 1.0, 0.0, 0.0, 1.0, 0.0]), np.array([1.0, signed(rng, 0.4, 1.0)]), 0.0
