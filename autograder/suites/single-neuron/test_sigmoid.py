import numpy as np
from inputs import MANY, signed

from neuronkit.suite import require, share


def test_range(student, rng):
    """Gives a different number between 0 and 1 for each score"""
    a = student.sigmoid(signed(rng, 0.2, 3, 7), any_shape=True)
    require(np.all((a > 0) & (a < 1)) and len(set(a)) == len(a), "Some results are equal, or not between 0 and 1.")


@share(3)
def test_formula(student, rng):
    """Follows the formula for positive scores, negative scores and zero"""
    student.sigmoid.matches(np.array([0.0, *rng.uniform(0, 4, 5), *rng.uniform(-4, 0, 5)]), any_shape=True)


def test_tails(student, rng):
    """Stays accurate close to 0.5, and far out on either side"""
    sizes = np.geomspace(1e-5, 40, 60) * rng.uniform(0.9, 1.1, 60)
    student.sigmoid.matches(rng.permutation([*sizes, *-sizes]), any_shape=True)
    for sign in (1, -1):
        student.sigmoid.matches(sign * rng.uniform(0.5, 9, 3), any_shape=True)


@share(2)
def test_shapes(student, rng):
    """Keeps the shape of z, whether it is a vector or a matrix, tiny or long"""
    for shape in [(3, 4), (3, 3), (1,), (4, 1), (1, 4), (1, 1), (MANY,)]:
        student.sigmoid.matches(signed(rng, 0.2, 5, shape))


def test_integers(student, rng):
    """Gives fractions for an array of integers"""
    student.sigmoid.matches(rng.permutation(np.arange(-6, 7)), any_shape=True)
    student.sigmoid.matches(rng.integers(1, 5, (1, 3)), any_shape=True)


@share(3)
def test_stability(student, rng):
    """Stability: is right at z = ±1000, with no overflow warning"""
    extremes = [-1000, 1000, -710, 710, *rng.uniform(40, 1000, 4), *-rng.uniform(40, 1000, 4)]
    student.sigmoid.matches(np.array([*extremes, *signed(rng, 0.2, 3, 2)]), quiet=True, any_shape=True)
    for z in ([1000.0], [-1000.0], [[1000.0], [-1000.0]], [-1000, 1000]):
        student.sigmoid.matches(np.array(z), quiet=True, any_shape=True)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves z unchanged"""
    z = signed(rng, 0.2, 3, 5)
    for scores in (z, z, -z):
        student.sigmoid.matches(scores, any_shape=True)
    student.sigmoid.left_its_arguments_alone()
