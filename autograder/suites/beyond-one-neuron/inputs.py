"""Seeded inputs for the hidden tests, and the means to run the answers to the two puzzles."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import solution

CORNERS, XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0.0, 1.0, 1.0, 0.0])
BLOBS, RAMP = (
    np.loadtxt(Path(__file__).resolve().parents[3] / "datasets" / f"{name}.csv", delimiter=",", skiprows=1)
    for name in ("blobs", "ramp")
)
EPOCHS, RATE, GOAL = 30, 0.05, 0.05  # as the handout states them


def either_sign(rng, low, high, size=None):
    """Away from zero, where a missing term would go unnoticed."""
    return (rng.uniform(low, high, size) * rng.choice([-1, 1], size))[()]


def is_on_line(point, w, b):
    """Rounding is allowed for, in the point and, when the point is far away, in the sum."""
    with np.errstate(all="ignore"):
        slack = 3e-6 * (np.abs(w).sum() + abs(b)) + 1e-9 * np.abs(w * point).sum()
        return bool(abs(w @ point + b) <= slack < np.inf)


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


def step(z):
    return 1.0 * (z > 0)


def run_network(units, hidden=step, output=step):
    """What the two hidden units and the output unit say at the four corners."""
    units = np.array(units)
    with np.errstate(all="ignore"):
        codes = hidden(CORNERS @ units[:2, :2].T + units[:2, 2])
        return codes, output(codes @ units[2, :2] + units[2, 2])


def hidden_units_suffice(units):
    """Whether some output unit would complete them: no 1 and 0 look alike, and they do not just pose XOR again."""
    codes = [tuple(code) for code in run_network(units)[0]]
    return not {codes[0], codes[3]} & {codes[1], codes[2]} and len(set(codes)) < 4


@lru_cache(maxsize=8)
def revival(w1, w2, b):
    """The scores of the ramp's examples, at the start and after each epoch of training from there."""
    w, X = np.array([w1, w2]), RAMP[:, :2]
    with np.errstate(all="ignore"):
        scores = [X @ w + b]
        for _ in range(EPOCHS):
            for x, target in zip(X, RAMP[:, 2], strict=True):
                w, b, _ = solution.neuron_step(x, w, b, target, RATE)
            scores.append(X @ w + b)
    return np.array(scores)


def ramp_errors(scores):
    with np.errstate(all="ignore"):
        return np.mean((np.maximum(scores, 0) - RAMP[:, 2]) ** 2, axis=-1)
