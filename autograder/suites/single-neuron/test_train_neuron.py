import numpy as np
import solution
from inputs import AWKWARD_SHAPES, dataset, problem

from neuronkit.suite import expect, require, share


def data(rng, n, d):
    X, y, _, _ = problem(rng, n, d)
    return X, y


def overlapping(rng):
    """Each point comes with both labels, so that however long training runs, no prediction saturates."""
    X = np.repeat(rng.uniform(-0.3, 0.5, (4, 2)), 3, axis=0)
    return X, np.array([1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0])


def trained(student, *args):
    """(w, b, history) for a check of one of them, with no demand on the history's length."""
    result = student.train_neuron.unchecked(*args)
    require(isinstance(result, tuple | list) and len(result) == 3, "It should return 3 things, (w, b, history).")
    require(np.iterable(result[2]) and not isinstance(result[2], dict) and len(result[2]), "history holds no losses.")
    return result


def first_and_last_loss(student, rng):
    history = trained(student, *data(rng, 7, 2), 0.3, 5, False)[2]
    return expect((history[0], history[-1]), (1.0, 1.0), "history", "history", any_shape=True, tolerance=np.inf)


def test_form(student, rng):
    """Returns weights that have moved, a bias, and one loss for each step"""
    w, _, _ = student.train_neuron(*data(rng, 7, 3), 0.3, 2, False, any_shape=True)
    require(np.any(w), "The weights are still zero.")


@share(2)
def test_log_2(student, rng):
    """Log 2 smoke test: the loss at step 0 is 0.6931, and training moves it"""
    first, last = first_and_last_loss(student, rng)
    expect(first, np.log(2), "history[0]")
    require(abs(last - first) > 1e-4, "The loss never changes.")


def test_descent(student, rng):
    """Brings the loss down"""
    first, last = first_and_last_loss(student, rng)
    require(0 < last < first - 1e-4, "The loss does not fall.")


@share(2)
def test_first_step(student, rng):
    """Moves w one step of size lr against the gradient, from zero"""
    args = (*data(rng, 7, 3), rng.uniform(0.1, 0.4), 1, False)
    expect(trained(student, *args)[0], solution.train_neuron(*args)[0], "w", any_shape=True)


@share(2)
def test_parameters(student, rng):
    """Reaches the right w and b, with a small learning rate, or with one so large that the loss rises"""
    for lr, steps in [(rng.uniform(0.005, 0.02), 3), (rng.uniform(1.5, 2.5), 4), (rng.uniform(9, 10), 3)]:
        args = (*overlapping(rng), lr, steps, False)
        expect(tuple(trained(student, *args)[:2]), solution.train_neuron(*args)[:2], "w", "b", any_shape=True)


@share(2)
def test_history(student, rng):
    """Records one loss for each step, taken before that step's update, with verbose on or off"""
    for d, steps, verbose in [(1, 1, True), (3, 7, True), (2, 3, False)]:
        student.train_neuron.matches(*data(rng, 8, d), rng.uniform(0.1, 0.3), steps, verbose, any_shape=True)


@share(2)
def test_defaults(student, rng):
    """Takes 200 steps at a learning rate of 0.5 unless it is told otherwise"""
    student.train_neuron.matches(*overlapping(rng), any_shape=True)


@share(2)
def test_xor(student, rng):
    """XOR failure: stays at log 2 and 50% on XOR, yet learns what it can when the points are unbalanced"""
    X, y = dataset("xor")
    # Longer than the default, and flat all the way, which shows up any cap on the steps and any early stopping.
    stuck = student.train_neuron(X, y, 1.0, 205, False, any_shape=True)
    expect(stuck, (np.zeros(2), 0.0, np.full(205, np.log(2))), "w", "b", "history")
    # From zero the gradient on XOR is zero, so a trainer that does nothing would pass the part above.
    rows = [0, 1, 1, 2, 2, 3]
    student.train_neuron.matches(X[rows] + rng.normal(0, 0.1, (6, 2)), y[rows], 1.0, 4, False, any_shape=True)


@share(2)
def test_shapes(student, rng):
    """Returns w of shape (d,) and one number b, for any N and d, and any mix of labels"""
    for n, d in [*AWKWARD_SHAPES, (2503, 2)]:
        student.train_neuron.matches(*data(rng, n, d), 0.2, 2, False)
    X, y = data(rng, 3, 2)
    for same in (0 * y, 0 * y + 1):
        student.train_neuron.matches(X, same, 0.2, 2, False)


def test_saturation(student, rng):
    """Keeps a finite history, and takes every step in full, when predictions reach 0 and 1"""
    X, y = np.array([[40.0], [35.0], [-40.0], [30.0]]) * rng.uniform(1, 1.1), np.array([1.0, 1.0, 0.0, 0.0])
    w, b, _ = student.train_neuron(X, y, 0.5, 2, False, any_shape=True)
    expect((w, b), solution.train_neuron(X, y, 0.5, 2, False)[:2], "w", "b", tolerance=9e-6)
    # Here the loss is next to nothing after one step, which tempts a trainer to stop early.
    student.train_neuron.matches(X[:3] / 10, y[:3], 2.0, 4, False, any_shape=True)


def test_no_side_effects(student, rng):
    """Starts afresh on every call, and leaves X and y unchanged"""
    args = (*data(rng, 5, 2), 0.3, 2, False)
    for _ in range(2):
        student.train_neuron.matches(*args, any_shape=True)
    student.train_neuron.left_its_arguments_alone()
