"""Every input is a short binary fraction, so that scores are exact and a tie is a tie in any order of adding."""

import contextlib

import numpy as np
import solution
from inputs import CORNERS, XOR
from rosenblatt import tie_is_wrong, tie_says_one, train

from neuronkit.suite import conform, expect, require, share

WEIGHTS, MISTAKES, ALL = slice(2), slice(2, 3), slice(3)


def points(rng, n, d):
    return rng.integers(8, 160, (n, d)) * rng.choice([-1, 1], (n, d)) / 64


def separable(rng, n, d):
    """Split by a line that misses the origin, in 3 to 8 epochs: enough to show the order of updates, and quick."""
    while True:
        X = points(rng, n, d)
        y = 1.0 * (X @ rng.normal(size=d) > 0.5)
        if 3 <= len(solution.train_perceptron(X, y, 9)[2]) <= 8:
            return X, y


def trained(student, *args):
    """(w, b, mistakes) for a check of some of them, with no demand on the number of epochs."""
    result = student.train_perceptron.unchecked(*args)
    require(isinstance(result, tuple | list) and len(result) == 3, "It should return 3 things, (w, b, mistakes).")
    return tuple(result)


def check(student, parts, X, y, *limit, any_shape=True):
    """Some of the results. Training opens with a tie, so any way of settling ties will do: they have their own test."""
    result, names = trained(student, X, y, *limit)[parts], ("w", "b", "mistakes")[parts]
    try:
        expect(result, solution.train_perceptron(X, y, *limit)[parts], *names, any_shape=any_shape)
    except AssertionError:
        for error in (tie_says_one, tie_is_wrong):
            with contextlib.suppress(AssertionError):
                expect(result, train(X, y, *limit or [50], error=error)[parts], any_shape=any_shape)
                return
        raise


@share(2)
def test_separates(student, rng):
    """Ends with a line that gets every example right, when there is one"""
    X, y = separable(rng, 9, 2)
    w, b = conform(trained(student, X, y, 400)[:2], (np.ones(2), 1.0), ("w", "b"), any_shape=True)
    with np.errstate(all="ignore"):
        sides = (X @ w + b) * (2 * y - 1)
    require(np.all(sides >= 0) and sides.any(), "Some examples are still on the wrong side.")


@share(3)
def test_rule(student, rng):
    """Updates w and b straight after each mistake, taking the rows in order"""
    for n, d in [(7, 3), (12, 2)]:
        check(student, WEIGHTS, *separable(rng, n, d), 20)


@share(3)
def test_ties(student, rng):
    """Predicts 0 when the score is exactly 0, and 1 when it is just above"""
    for args in [
        (np.abs(points(rng, 2, 2)) * [[1], [-4]], np.array([0.0, 1.0]), 1),
        (CORNERS * rng.integers(1, 3), np.array([0.0, 0.0, 0.0, 1.0]), 30),
        (np.array([[1.0], [-1 + 2.0 ** -rng.integers(20, 24)]]), np.array([1.0, 0.0]), 1),
    ]:
        expect(trained(student, *args)[WEIGHTS], solution.train_perceptron(*args)[WEIGHTS], "w", "b", any_shape=True)


@share(3)
def test_mistakes(student, rng):
    """Counts the mistakes of each epoch, and stops after the first epoch with none"""
    for X, y in [separable(rng, 8, 2), separable(rng, 5, 3), (points(rng, 3, 2), np.zeros(3))]:
        check(student, MISTAKES, X, y, 20)


@share(2)
def test_xor(student, rng):
    """Never settles on XOR, and stops after max_epochs, which is 50 unless it is told otherwise"""
    order = rng.permutation(4)
    X, y = CORNERS[order] + points(rng, 1, 2), XOR[order]
    for limit in [(), (1,), (7,), (53,)]:
        check(student, ALL, X, y, *limit)


@share(2)
def test_shapes(student, rng):
    """Returns w of shape (d,) and one number b, for any N and d, and any mix of labels"""
    for n, d in [(4, 4), (1, 3), (6, 1), (1, 1), (2, 13), (131, 2)]:
        check(student, ALL, points(rng, n, d), 1.0 * (np.arange(n) % 3 != 1), 2, any_shape=False)
    check(student, ALL, points(rng, 3, 2), np.ones(3), 6, any_shape=False)


def test_no_side_effects(student, rng):
    """Starts afresh on every call, and leaves X and y unchanged"""
    X, y = separable(rng, 6, 2)
    for _ in range(2):
        check(student, WEIGHTS, X, y, 20)
    student.train_perceptron.left_its_arguments_alone()
