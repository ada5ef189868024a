"""The plots on a student's feedback page, from what their `train_neuron` returns on the public data sets."""

from functools import cache

import numpy as np
import solution
from inputs import dataset

from neuronkit.suite import Figure, expect, require, series

RATE, STEPS = 0.5, 20
# Every trainer that passes its tests gives the same plots, so the model solution's serve for all of them.
SAME_FOR_RIGHT_WORK = True


@cache
def model(name):
    return solution.train_neuron(*dataset(name), RATE, STEPS, False)


def train(student, name):
    """Finite numbers of about the right shapes will do: the plot is there to show what is wrong with them."""
    result = student.train_neuron.unchecked(*dataset(name), RATE, STEPS, False)
    require(
        isinstance(result, tuple | list) and len(result) == 3 and isinstance(result[2], list | tuple | np.ndarray), ""
    )
    steps = min(len(result[2]), 2 * STEPS) if np.iterable(result[2]) else 0
    require(steps, "")
    return expect((*result[:2], result[2][:steps]), (np.ones(2), 1.0, np.ones(steps)), any_shape=True, tolerance=np.inf)


def boundary(kind, label, X, w, b):
    """The part of the line w·x + b = 0 that crosses the plot, if any does."""
    low, high = X.min(axis=0) - 0.3, X.max(axis=0) + 0.3
    with np.errstate(all="ignore"):
        crossings = [(x, -(b + w[0] * x) / w[1]) for x in (low[0], high[0])]
        crossings += [(-(b + w[1] * y) / w[0], y) for y in (low[1], high[1])]
    ends = [point for point in crossings if np.all((low <= point) & (point <= high))]
    return [series(kind, label, *np.transpose(ends))] if len(ends) >= 2 else []


def decision_figure(name, title, remark, w, b):
    X, y = dataset(name)
    with np.errstate(all="ignore"):
        accuracy = np.mean((X @ w + b > 0) == y)
    own = boundary("line", "your boundary", X, w, b)
    drawn = [series("dots", "y = 0", *X[y == 0].T), series("crosses", "y = 1", *X[y == 1].T)]
    drawn += [*boundary("reference", "expected", X, *model(name)[:2]), *own]
    caption = f"After {STEPS} steps your neuron gets {accuracy:.0%} right{'' if own else ', with no boundary in view'}."
    return Figure(title, f"{caption} {remark}", "x1", "x2", tuple(drawn))


def figures(student):
    w, b, history = train(student, "blobs")
    right = model("blobs")[2]
    curves = (
        series("level", "log 2", [0], [np.log(2)]),
        series("reference", "expected", np.arange(STEPS), right),
        series("line", "your loss", np.arange(len(history)), history),
    )
    caption = f"Yours goes from {history[0]:.3g} to {history[-1]:.3g}. Expected: {right[0]:.3g} to {right[-1]:.3g}."
    return [
        Figure("Loss on the two blobs", caption, "step", "loss", curves),
        decision_figure("blobs", "Boundary on the two blobs", "A straight line is enough here.", w, b),
        decision_figure(
            "noisy_xor", "Boundary on XOR, with noise", "No line can split these.", *train(student, "noisy_xor")[:2]
        ),
    ]
