import numpy as np
from inputs import MANY, labels

from neuronkit.suite import TOLERANCE, expect, require, share


def predictions(rng, n):
    """(a, y), far enough from 0 and 1 that every accepted guard gives the same loss."""
    return rng.uniform(0.1, 0.9, n), labels(rng, n)


def test_ordering(student, rng):
    """Charges more for a bad prediction than for a good one"""
    good, y = rng.uniform(0.7, 0.9, 4), np.ones(4)
    low, high = (student.bce_loss(a, y, any_shape=True) for a in (good, 1 - good))
    require(0 < low < high, "The loss should be positive, and higher for the worse prediction.")


@share(1.5)
def test_one_example(student, rng):
    """Charges a single example -ln of the probability given to its label"""
    for label in (1.0, 0.0):
        student.bce_loss.matches(rng.uniform(0.1, 0.4, 1), np.array([label]), any_shape=True)


def test_log_2(student, rng):
    """Log 2 smoke test: the loss is 0.6931 when every prediction is 0.5, and moves when they do"""
    expect(student.bce_loss(np.full(7, 0.5), labels(rng, 7), any_shape=True), np.log(2))
    student.bce_loss.matches(np.full(7, rng.uniform(0.6, 0.9)), labels(rng, 7), any_shape=True)


@share(3.5)
def test_mean(student, rng):
    """Returns the mean over the batch as one number, whatever its size and its mix of labels"""
    for n in (1, 2, 9, MANY):
        student.bce_loss.matches(*predictions(rng, n))
    for y in (np.zeros(5), np.ones(5)):
        student.bce_loss.matches(rng.uniform(0.1, 0.9, 5), y)


def test_small_guard(student, rng):
    """Stays accurate for predictions that are very close to 0 or 1"""
    for size in (1e-2, 1e-4, 2e-7):
        tiny = size * rng.uniform(1, 2)
        loss = student.bce_loss(np.array([tiny, 1 - tiny]), np.array([1.0, 0.0]), any_shape=True)
        # The largest accepted guard is 1e-7, added inside the logarithm.
        lowest, highest = -np.log(tiny + 1e-7), -np.log(tiny)
        expect(loss, np.clip(loss, lowest, highest), tolerance=TOLERANCE)


@share(3)
def test_certainty(student, rng):
    """Stays finite at a = 0 and a = 1: near 0 when right, and above 10 when wrong"""
    for a in (0.0, 1.0):
        expect(student.bce_loss(np.array([a, a]), np.array([a, a]), any_shape=True), 0.0)
        wrong = student.bce_loss(np.array([a]), np.array([1 - a]), any_shape=True)
        require(wrong > 10, "A prediction that is certain and wrong should cost more than 10.")
    a, y = predictions(rng, 3)
    student.bce_loss.matches(np.array([0.0, 1.0, *a]), np.array([0.0, 1.0, *y]), any_shape=True)


def test_no_side_effects(student, rng):
    """Is right call after call, and leaves a and y unchanged"""
    a, y = predictions(rng, 5)
    student.bce_loss.observe(np.array([0.0, 1.0, 0.0, 1.0]), np.array([0.0, 0.0, 1.0, 1.0]))
    for args in [(a, y), (a, y), (a, 1 - y)]:
        student.bce_loss.matches(*args, any_shape=True)
    student.bce_loss.left_its_arguments_alone()
