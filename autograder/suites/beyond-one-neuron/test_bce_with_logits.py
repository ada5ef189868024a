import numpy as np
import solution
from inputs import either_sign

from neuronkit.suite import expect, require, share

LOSSES, DZ = 0, 1


def batch(rng, n):
    return either_sign(rng, 0.2, 4, n), rng.permutation(np.arange(n) % 3 != 1).astype(float)


def with_both_labels(sizes):
    z = np.array([*sizes, *np.negative(sizes)])
    return np.tile(z, 2), np.repeat([0.0, 1.0], len(z))


def whole_range(rng):
    return with_both_labels([0.0, 1000.0, *np.geomspace(1e-4, 900, 80) * rng.uniform(0.9, 1.1, 80)])


def check_one(student, part, z, y):
    """One of the two results, whatever the other is."""
    result = student.bce_with_logits.unchecked(z, y)
    is_pair = isinstance(result, tuple | list) or getattr(result, "ndim", 0) >= 2
    require(is_pair and len(result) == 2, "It should return 2 things, (losses, dz).")
    expect(result[part], solution.bce_with_logits(z, y)[part], ("losses", "dz")[part], any_shape=True)


@share(3)
def test_losses(student, rng):
    """Gives the loss of a single example, for either label and either sign of z"""
    for z, y in np.transpose(with_both_labels([rng.uniform(0.2, 4)])):
        check_one(student, LOSSES, np.array([z]), np.array([y]))


@share(3)
def test_gradient(student, rng):
    """Gives the gradient of a single example, σ(z) − y"""
    for z, y in np.transpose(with_both_labels([rng.uniform(0.2, 4)])):
        check_one(student, DZ, np.array([z]), np.array([y]))


@share(3)
def test_exact_losses(student, rng):
    """Keeps every loss exact, from z = 0 all the way out to ±1000, where a clipped loss is not"""
    check_one(student, LOSSES, *whole_range(rng))


def test_exact_gradient(student, rng):
    """Keeps every gradient exact, from z = 0 all the way out to ±1000"""
    check_one(student, DZ, *whole_range(rng))


@share(2)
def test_stability(student, rng):
    """Stability: is right at z = ±1000 with no overflow warning"""
    student.bce_with_logits.matches(*with_both_labels([1000.0, 710.0, rng.uniform(1, 3)]), quiet=True, any_shape=True)
    for z in (1000.0, -1000.0):
        student.bce_with_logits.matches(np.full(2, z), np.array([0.0, 1.0]), quiet=True, any_shape=True)


@share(2)
def test_shapes(student, rng):
    """Returns two arrays of shape (N,), for any N and any mix of labels"""
    for n in (1, 2, 5003):
        student.bce_with_logits.matches(*batch(rng, n))
    for label in (0.0, 1.0):
        student.bce_with_logits.matches(rng.uniform(0.1, 0.9, 3), np.full(3, label))


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves z and y unchanged"""
    z, y = batch(rng, 5)
    for scores in (z, z, -z):
        student.bce_with_logits.matches(scores, y, any_shape=True)
    student.bce_with_logits.left_its_arguments_alone()
