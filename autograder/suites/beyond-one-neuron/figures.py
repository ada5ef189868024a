"""The plots on a student's feedback page, from what their code returns on public inputs."""

import contextlib
from functools import cache

import numpy as np
import solution
from inputs import BLOBS, CORNERS, GOAL, XOR, ramp_errors, revival, run_network

from neuronkit.suite import Figure, conform, require, series

SCORES = np.linspace(-60, 20, 17)


def labelled(X, y):
    return [series("dots", "y = 0", *X[y == 0].T), series("crosses", "y = 1", *X[y == 1].T)]


def line(kind, label, X, w, b):
    """The part of w·x + b = 0 that crosses the plot of X, if any does."""
    box = np.array([X.min(axis=0) - 0.4, X.max(axis=0) + 0.4])
    with np.errstate(all="ignore"):
        ends = np.vstack(
            [np.c_[box[:, 0], -(b + w[0] * box[:, 0]) / w[1]], np.c_[-(b + w[1] * box[:, 1]) / w[0], box[:, 1]]]
        )
    ends = ends[np.all((box[0] <= ends) & (ends <= box[1]), axis=1)]
    return [series(kind, label, *ends.T)] if len(ends) >= 2 else []


def loss_figure(student):
    labels = np.ones_like(SCORES)
    result = student.bce_with_logits.unchecked(SCORES, labels)
    losses, _ = conform(result, (SCORES, SCORES), any_shape=True)
    right = solution.bce_with_logits(SCORES, labels)[0]
    curves = (series("reference", "expected", SCORES, right), series("line", "your loss", SCORES, losses))
    caption = f"At z = −60 your loss is {losses[0]:.3g}. Expected: {right[0]:.3g}, and rising with no limit."
    return Figure("Loss when y = 1", caption, "z", "loss", curves)


@cache
def model():
    return solution.train_perceptron(BLOBS[:, :2], BLOBS[:, 2], 10)


def perceptron_figure(student):
    X, y = BLOBS[:, :2], BLOBS[:, 2]
    result = student.train_perceptron.unchecked(X, y, 10)
    require(isinstance(result, tuple | list), "")
    w, b = conform(tuple(result[:2]), (np.ones(2), 1.0), any_shape=True)
    with np.errstate(all="ignore"):
        accuracy = np.mean((X @ w + b > 0) == y)
    drawn = (*labelled(X, y), *line("reference", "expected", X, *model()[:2]), *line("line", "your line", X, w, b))
    caption = f"Your perceptron gets {accuracy:.0%} right. The rule stops at the first line that works, however close."
    return Figure("Perceptron on the two blobs", caption, "x1", "x2", drawn)


def network_figure(student):
    units = np.array(student.xor_network(any_shape=True))
    said = run_network(units)[1]
    require(not np.array_equal(said, XOR), "")
    lines = [
        *line("line", "hidden_1", CORNERS, units[0, :2], units[0, 2]),
        *line("reference", "hidden_2", CORNERS, units[1, :2], units[1, 2]),
    ]
    wrong = ", ".join(f"({x1:.0f}, {x2:.0f})" for x1, x2 in CORNERS[said != XOR])
    caption = f"The lines of your hidden units, where they are in view. Your network is wrong at {wrong}."
    return Figure("Your XOR network", caption, "x1", "x2", (*labelled(CORNERS, XOR), *lines))


def revival_figure(student):
    w, b = student.revive_relu(any_shape=True)
    errors = ramp_errors(revival(*w, b))
    require(np.isfinite(errors).all() and errors[-1] >= GOAL, "")
    curves = (
        series("level", "the goal", [0], np.log10([GOAL])),
        series("line", "your start", np.arange(len(errors)), np.log10(errors + 1e-12)),
    )
    caption = f"From your start the error goes from {errors[0]:.3g} to {errors[-1]:.3g}. The goal is below {GOAL}."
    return Figure("Training the ReLU", caption, "epochs", "log10 of the error", curves)


def figures(student):
    """A puzzle is drawn only when it is wrong: right answers all differ, and each would cost a drawing of its own."""
    for figure in (loss_figure, perceptron_figure, network_figure, revival_figure):
        with contextlib.suppress(AssertionError):
            yield figure(student)
