import numpy as np
import solution
from inputs import signed

from neuronkit.suite import expect, share

X, W = np.array([1.0, 2.0]), np.array([0.5, 0.4])


def scoring(rng, z, d=3, target=None):
    """(x, w, b, target), with the bias chosen to give the score z."""
    x, w = signed(rng, 0.3, 2, d), signed(rng, 0.3, 1, d)
    return x, w, float(z - x @ w), rng.uniform(1.5, 2.5) if target is None else target


def test_loss(student, rng):
    """Gives the squared error, whether the neuron is active or not"""
    for z in (rng.uniform(0.2, 1), -rng.uniform(0.2, 1)):
        args = scoring(rng, z)
        expect(student.relu_gradients(*args, any_shape=True)[0], solution.relu_gradients(*args)[0], "loss")


@share(1.5)
def test_worked_example(student, rng):
    """Reproduces the worked example, where one step takes the loss from 0.09 to 0.0036, and is right for another"""
    before = student.relu_gradients(X, W, -0.6, 1.0, any_shape=True)
    expect(before, (0.09, [-0.6, -1.2], -0.6), "loss", "dw", "db")
    expect(student.relu_gradients(X, np.array([0.56, 0.52]), -0.54, 1.0, any_shape=True)[0], 0.0036, "loss")
    student.relu_gradients.matches(*scoring(rng, rng.uniform(0.2, 1), 2), any_shape=True)


@share(1.5)
def test_active(student, rng):
    """Returns a loss, dw of shape (d,) and db for an active neuron, with any target and any d"""
    for z, d, target in [
        (0.5, 1, None),
        (3.0, 3, None),
        (40.0, 2, None),
        (1e-9, 2, None),
        (0.5, 13, 0.0),
        (0.5, 4, -1.5),
    ]:
        student.relu_gradients.matches(*scoring(rng, z * rng.uniform(1, 1.2), d, target))


@share(2)
def test_dead(student, rng):
    """Dead ReLU: the gradient is zero when z is negative, and only then"""
    cases = [scoring(rng, -5.0, 1), scoring(rng, -1e-9, 4), scoring(rng, -1.0, 3, -1.5), scoring(rng, -1.0, 2, 0.0)]
    for args in [(X, W, -1.6, 1.0), *cases]:
        _, dw, db = student.relu_gradients.matches(*args)
        expect((dw, db), (0 * args[0], 0.0), "dw", "db", tolerance=0)
    student.relu_gradients.matches(*scoring(rng, 0.3), any_shape=True)


def test_corner(student, rng):
    """Dead ReLU: the gradient is zero at exactly z = 0 too"""
    # Halves and quarters add up exactly, in any order.
    x, w = rng.integers(1, 9, 3) / 2, rng.integers(1, 9, 3) / 4
    for args in [(X, np.zeros(2), 0.0, 1.0), (x, w, float(-x @ w), rng.uniform(1.5, 2.5)), (x, w, 0.25, 1.0)]:
        student.relu_gradients.matches(*args, any_shape=True)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves x and w unchanged"""
    active, dead = scoring(rng, 0.7), scoring(rng, -0.7)
    for args in (active, dead, active):
        student.relu_gradients.matches(*args, any_shape=True)
    student.relu_gradients.left_its_arguments_alone()
