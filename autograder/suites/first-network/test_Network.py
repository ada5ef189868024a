import numpy as np
import solution
from inputs import either_sign, examples

from neuronkit.suite import conform, expect, require, share

CORNERS, XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0.0, 1.0, 1.0, 0.0])


def settings(rng, hidden=3, steps=3):
    return {"hidden": hidden, "lr": rng.uniform(0.3, 0.8), "steps": steps, "seed": int(rng.integers(1, 10**6))}


def fitted(student, X, y, **chosen):
    """The student's network and the model's. What `fit` returns has a test of its own."""
    net = student.Network(**chosen)
    net.fit.unchecked(X, y)
    return net, solution.Network(**chosen).fit(X, y)


def expect_labels(net, params, X):
    labels = net.predict.unchecked(X)
    if isinstance(labels, np.ndarray | list) and all(isinstance(label, bool | np.bool_) for label in labels):
        labels = np.array(labels, dtype=int)
    expect(labels, 1 * (solution.forward_pass(params, X)["a"] > 0.5), "What predict returns")


@share(4)
def test_params(student, rng):
    """fit starts from its seed, and moves every parameter against its gradient, `steps` times"""
    for n, d, hidden, steps in [(5, 2, 3, 3), (1, 1, 1, 1)]:
        net, model = fitted(student, *examples(rng, n, d), **settings(rng, hidden, steps))
        expect(net.params, model.params, "self.params")


@share(2)
def test_losses(student, rng):
    """fit notes the mean loss before each update"""
    net, model = fitted(student, *examples(rng, 4, 3), **settings(rng, 2))
    expect(net.losses, model.losses, "self.losses")
    # In the first the loss never moves, and in the second it is soon next to nothing. Either tempts fit to stop early.
    for X, lr in [(np.zeros((2, 1)), 1.0), (np.array([[-3.0], [3.0]]), 20.0)]:
        net = fitted(student, X, np.array([0.0, 1.0]), **settings(rng, 2, 24) | {"lr": lr})[0]
        require(np.size(net.losses) == 24, "There should be one loss for each of `steps` updates, however it goes.")


@share(3)
def test_predict(student, rng):
    """predict gives 1 where a > 0.5, and otherwise 0, for any number of new rows"""
    net = fitted(student, *examples(rng, 4, 2), **settings(rng))[0]
    params = conform(net.params, solution.init_params(2, 3, rng), ["self.params"], any_shape=True)
    for X in (3 * rng.normal(size=(60, 2)), either_sign(rng, (1, 2))):
        expect_labels(net, params, X)
    # One step on balanced labels at the origin moves no bias, so the score there stays exactly 0.
    net, model = fitted(student, np.zeros((2, 1)), np.array([0.0, 1.0]), **settings(rng, 1, 1))
    expect_labels(net, model.params, np.array([[0.0], [1e-3], [-1e-3]]))


def test_returns_itself(student, rng):
    """fit returns the network itself"""
    net = student.Network(**settings(rng, steps=1))
    require(net.fit.unchecked(*examples(rng, 3, 2)) == net, "fit should end with `return self`.")


@share(2)
def test_afresh(student, rng):
    """A second fit starts afresh, two networks share nothing, and X and y are left unchanged"""
    net, model = fitted(student, *examples(rng, 3, 2), **settings(rng))
    X, y = examples(rng, 4, 3)
    net.fit.unchecked(X, y)
    fitted(student, X, y, **settings(rng, 2, 1))
    model.fit(X, y)
    expect((net.params, net.losses), (model.params, model.losses), "self.params", "self.losses")
    student.Network.left_its_arguments_alone()


@share(2)
def test_xor(student, rng):
    """With its default settings, it learns XOR"""
    order = rng.permutation(4)
    net, model = fitted(student, CORNERS[order], XOR[order])
    expect(net.params, model.params, "self.params", tolerance=1e-4)
    expect_labels(net, model.params, CORNERS[order])
