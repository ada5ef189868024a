import ast

import numpy as np

from neuronkit.suite import mark_answer, require, share

FORM = "Write 2 to 10 pairs of (x, label), where each label is 0 or 1."


def test_answer(student, question):
    """Runs once for each number and choice in the solution file."""
    mark_answer(student, question)


def pairs_in(answer):
    try:
        pairs = ast.literal_eval(answer.strip()) if isinstance(answer, str) else answer
        pairs = pairs.items() if isinstance(pairs, dict) else pairs
        table = np.array([[np.asarray(part, dtype=float).item() for part in pair] for pair in pairs])
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError:
        table = np.empty(0)
    require(table.shape[1:] == (2,) and np.isfinite(table).all() and np.isin(table[:, 1], (0, 1)).all(), FORM)
    return table[:, 0], table[:, 1]


@share(2)
def test_q2_data(student):
    """2b. A data set that needs the bias"""
    x, y = pairs_in(student.answer("q2_data"))
    zeros, ones = x[y == 0], x[y == 1]
    separable = not len(zeros) or not len(ones) or zeros.max() < ones.min() or ones.max() < zeros.min()
    require(separable, "No neuron gets all of these right, even with a bias: one threshold must split the labels.")
    sides = np.sign(x) * (2 * y - 1)
    require(not (np.all(sides > 0) or np.all(sides < 0)), "A neuron with no bias can already get all of these right.")
