import numpy as np
from inputs import either_sign, is_on_line

from neuronkit.suite import require, share

SIGNS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def weights(rng):
    """Of clearly different sizes, so that swapping them shows."""
    return rng.permutation([rng.uniform(0.4, 0.8), rng.uniform(1.5, 3)])


def check_line(student, w, b, any_shape=True):
    p, q = student.decision_boundary(w, float(b), any_shape=any_shape)
    require(is_on_line(p, w, b) and is_on_line(q, w, b), "A point is not on the line.")
    require(not np.allclose(p, q, rtol=1e-12, atol=1e-12), "The two points are the same.")


@share(4)
def test_slanted(student, rng):
    """Gives two different points on a slanted line"""
    for signs in SIGNS:
        check_line(student, signs * weights(rng), signs[0] * rng.uniform(0.3, 3))


@share(2)
def test_vertical(student, rng):
    """Handles a vertical line, where the second weight is 0"""
    for sign, side in SIGNS:
        check_line(student, np.array([sign * rng.uniform(1.5, 3), 0.0]), side * rng.uniform(0.3, 1.2))


def test_horizontal(student, rng):
    """Handles a horizontal line, where the first weight is 0"""
    for sign, side in SIGNS:
        check_line(student, np.array([0.0, sign * rng.uniform(1.5, 3)]), side * rng.uniform(0.3, 1.2))


def test_origin(student, rng):
    """Handles a line through the origin, where b is 0"""
    for w in [weights(rng), weights(rng) * [1, -1], np.array([1.0, -1.0]), np.array([1.0, 1.0])]:
        check_line(student, w, 0.0)


def test_any_line(student, rng):
    """Returns two pairs for any line at all: steep, shallow, far away, along an axis, or with tiny or huge weights"""
    for scale in ([1, 5e-3], [5e-3, 1], [5e-3, 5e-3], [1e3, 1e3]):
        check_line(student, weights(rng) * scale, either_sign(rng, 0.5, 2), any_shape=False)
    for w, b in [(weights(rng), 500), ([2.0, 0.0], 0), ([0.0, -2.0], 0), ([1.0, 1.0], -1), ([1.0, -1.0], 1)]:
        check_line(student, np.array(w), b, any_shape=False)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves w unchanged"""
    w = weights(rng)
    for b in (0.7, 0.7, -1.3):
        check_line(student, w, b)
    student.decision_boundary.left_its_arguments_alone()
