import numpy as np
from inputs import AWKWARD_SHAPES, MANY, problem, saturated, signed

from neuronkit.suite import expect, share


def without_labels(X, y, w, b):
    return X, w, b


@share(1.5)
def test_hand_trace(student, rng):
    """Hand trace: gives z = -0.8 and a = 0.3100 for the worked example, and is right for another"""
    traced = student.forward(np.array([[1.0, 2.0, -1.0]]), np.array([0.5, -0.3, 0.8]), 0.1, any_shape=True)
    expect(traced, ([0.3100255], [-0.8]), "a", "z")
    student.forward.matches(*without_labels(*problem(rng, 1, 3)), any_shape=True)


def test_weighted_sum(student, rng):
    """Scores each example by the weighted sum of its features"""
    X, _, w, _ = problem(rng, 7, 3)
    _, z = student.forward(X, w, 0.0, any_shape=True)
    expect(z, X @ w, "z")


@share(1.5)
def test_batch(student, rng):
    """Gives the right a and z for a batch, with a bias of either sign"""
    for bias in (rng.uniform(0.5, 3), -rng.uniform(0.5, 3)):
        student.forward.matches(signed(rng, 0.3, 4, (8, 3)), signed(rng, 0.3, 2, 3), bias, any_shape=True)
    student.forward.matches(signed(rng, 0.3, 4, (3, 2)), np.zeros(2), 0.0, any_shape=True)


@share(2)
def test_shapes(student, rng):
    """Returns two arrays of shape (N,), for any N and d"""
    for n, d in [*AWKWARD_SHAPES, (3, 768), (MANY, 2)]:
        student.forward.matches(*without_labels(*problem(rng, n, d)))


def test_stability(student, rng):
    """Stability: is right when z reaches ±1000"""
    student.forward.matches(*without_labels(*saturated(rng)), any_shape=True)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves X and w unchanged"""
    X, _, w, b = problem(rng, 5, 2)
    for args in [(X, w, b), (X, w, b), (X, -w, b), (-X, -w, -b)]:
        student.forward.matches(*args, any_shape=True)
    student.forward.left_its_arguments_alone()
