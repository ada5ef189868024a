import numpy as np
import solution
from inputs import either_sign

from neuronkit.suite import expect, require, share

X, W = np.array([1.0, 2.0]), np.array([0.5, 0.4])
ACTIVATIONS = ("relu", "sigmoid", "tanh")


def scoring(rng, z, d=3, target=None):
    """(x, w, b, target, lr), with the bias chosen to give about the score z."""
    x, w = either_sign(rng, 0.3, 2, d), either_sign(rng, 0.3, 1, d)
    target = rng.uniform(1.5, 2.5) if target is None else target
    return x, w, float(z * rng.uniform(1, 1.2) - x @ w), target, rng.uniform(0.2, 0.6)


def check_smooth(student, rng, activation):
    for z, target in [(0.4, None), (-0.8, None), (2.0, -0.5), (-3.0, 0.0), (7.0, None), (-7.0, None), (40, 0.0)]:
        student.neuron_step.matches(*scoring(rng, z, 3, target), activation, any_shape=True)
    student.neuron_step.matches(*scoring(rng, -40), activation, any_shape=True)
    student.neuron_step.matches(X, np.zeros(2), 0.0, rng.uniform(0.7, 1), 0.3, activation, any_shape=True)


@share(2)
def test_loss(student, rng):
    """Reports the squared error from before the step, for each activation"""
    for activation in ACTIVATIONS:
        for z in (0.6, -0.6):
            args = (*scoring(rng, z), activation)
            expect(student.neuron_step(*args, any_shape=True)[2], solution.neuron_step(*args)[2], "loss")


@share(2)
def test_worked_example(student, rng):
    """With its defaults, takes the worked example's loss from 0.09 to 0.0036, and is right for another"""
    first = student.neuron_step(X, W, -0.6, 1.0, any_shape=True)
    expect(first, ([0.56, 0.52], -0.54, 0.09), "new_w", "new_b", "loss")
    expect(student.neuron_step(X, np.array([0.56, 0.52]), -0.54, 1.0, any_shape=True)[2], 0.0036, "loss")
    student.neuron_step.matches(*scoring(rng, 0.5, 2)[:4], any_shape=True)


@share(2)
def test_relu(student, rng):
    """Takes the right step with an active ReLU, for any target and learning rate"""
    for z, target in [(0.5, None), (3.0, None), (40.0, 0.0), (1e-7, None), (0.5, -1.5)]:
        student.neuron_step.matches(*scoring(rng, z, 3, target), "relu", any_shape=True)
    for lr in (rng.uniform(0.001, 0.002), rng.uniform(2, 3)):
        student.neuron_step.matches(*scoring(rng, 0.5)[:4], lr, "relu", any_shape=True)


@share(2)
def test_dead_relu(student, rng):
    """Dead ReLU: stays where it is when z is negative or exactly 0, and only then"""
    # Halves and quarters add up exactly, in any order.
    x, w = rng.integers(1, 9, 3) / 2, rng.integers(1, 9, 3) / 4
    corner = (x, w, float(-x @ w), rng.uniform(1.5, 2.5), 0.3)
    for args in [scoring(rng, -5.0), scoring(rng, -1e-7), scoring(rng, -1.0, 2, -1.5), corner]:
        expect(student.neuron_step(*args, "relu", any_shape=True)[:2], args[1:3], "new_w", "new_b")
    active = scoring(rng, 0.3)
    new_w, _, _ = student.neuron_step(*active, "relu", any_shape=True)
    require(np.abs(new_w - active[1]).max() > 1e-3, "An active neuron does not move either.")


@share(3)
def test_sigmoid(student, rng):
    """Takes the right step with a sigmoid"""
    check_smooth(student, rng, "sigmoid")


@share(3)
def test_tanh(student, rng):
    """Takes the right step with tanh"""
    check_smooth(student, rng, "tanh")


def test_shapes(student, rng):
    """Returns new_w of shape (d,) and two single numbers, for any d"""
    for activation in ACTIVATIONS:
        for d, z in [(1, 0.5), (13, 0.5), (2, -0.5)]:
            student.neuron_step.matches(*scoring(rng, z, d), activation)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves x and w unchanged"""
    args = scoring(rng, 0.7)
    for activation in (*ACTIVATIONS, "relu"):
        student.neuron_step.matches(*args, activation, any_shape=True)
    student.neuron_step.left_its_arguments_alone()
