import numpy as np
from inputs import AWKWARD_SHAPES, MANY, problem, saturated

from neuronkit.suite import expect, require, share


def measured_gradient(X, y, w, b, h=1e-5):
    """Two-sided differences of the exact loss, written with no sigmoid and no guard."""
    nudges = h * np.eye(len(w) + 1)
    inputs, parameters = np.column_stack([X, np.ones(len(X))]), np.append(w, b)
    up, down = (
        np.mean(np.logaddexp(0, z) - y * z, axis=1) for z in ((parameters + s * nudges) @ inputs.T for s in (1, -1))
    )
    slopes = (up - down) / (2 * h)
    return slopes[:-1], slopes[-1]


@share(2)
def test_direction(student, rng):
    """Points uphill: dw and db have the right signs"""
    X, w = rng.uniform(0.3, 1.5, (5, 3)) * [1, -1, 1], rng.uniform(-0.1, 0.1, 3)
    for label, sign in ((0.0, 1), (1.0, -1)):
        dw, db = student.gradients(X, np.full(5, label), w, 0.0, any_shape=True)
        require(np.all(sign * dw * X[0] > 0) and sign * db > 0, "At least one entry has the wrong sign.")


@share(2)
def test_one_example(student, rng):
    """Is right for a single example"""
    X, y, w, b = problem(rng, 1, 3)
    for label in (y, 1 - y):
        student.gradients.matches(X, label, w, b, any_shape=True)


@share(2)
def test_dw(student, rng):
    """Averages dw over a batch"""
    X, y, w, b = problem(rng, 8, 3)
    expect(student.gradients(X, y, w, b, any_shape=True)[0], measured_gradient(X, y, w, b)[0], "dw")


@share(3)
def test_agreement(student, rng):
    """Gradient agreement: dw and db are within 1e-7 of a two-sided difference of the loss"""
    for n, d in [(5, 3), (11, 2)]:
        args = problem(rng, n, d)
        claimed, measured = np.append(*student.gradients(*args, any_shape=True)), np.append(*measured_gradient(*args))
        require(np.abs(claimed - measured).max() < 1e-7, "The gradient is further than that from the measured slope.")


@share(3)
def test_shapes(student, rng):
    """Returns dw of shape (d,) and one number db, for any N and d, and any mix of labels"""
    for n, d in [*AWKWARD_SHAPES, (3, 768), (MANY, 2)]:
        student.gradients.matches(*problem(rng, n, d))
    X, y, w, b = problem(rng, 5, 2)
    for args in [(X, 0 * y, w, b), (X, 0 * y + 1, w, b), (X, y, 0 * w, 0.0), (8 * X, y, w, b), (X / 2000, y, w, b)]:
        student.gradients.matches(*args)


@share(2)
def test_stability(student, rng):
    """Stability: is right when z reaches ±1000"""
    X, y, w, b = saturated(rng)
    # Large weights on ordinary features, so that a guard on `a` is not magnified into a difference.
    student.gradients.matches(X / 1000, y, w * 1000, b, any_shape=True)
    student.gradients.matches(X, y, w, b, any_shape=True)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves X, y and w unchanged"""
    X, y, w, b = problem(rng, 5, 2)
    for args in [(X, y, w, b), (X, y, w, b), (X, y, -w, b), (-X, 1 - y, -w, b)]:
        student.gradients.matches(*args, any_shape=True)
    student.gradients.left_its_arguments_alone()
