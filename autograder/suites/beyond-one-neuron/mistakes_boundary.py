"""Known mistakes in `decision_boundary`. Right answers differ, so each is told by where its points lie."""

import numpy as np
import solution
from inputs import is_on_line

from neuronkit.suite import conform, mistake


def points_of(outcome):
    """The two points as the rows of a finite array, or None."""
    try:
        return np.array(conform(outcome.value, (np.ones(2), np.ones(2))))
    except AssertionError:
        return None


def spans(points, w, b):
    return points is not None and all(is_on_line(point, w, b) for point in points) and (points[0] != points[1]).any()


def lines(evidence, chosen):
    return [(w, b, points_of(outcome)) for (w, b), outcome, _ in evidence.ordinary if chosen(w, b)]


def is_slanted(w, b):
    return w.all() and b != 0


def draws(other_line):
    """On every slanted example, the points lie on `other_line(w, b)`."""
    return lambda _, evidence: all(spans(points, *other_line(w, b)) for w, b, points in lines(evidence, is_slanted))


def fails_only(chosen, how=lambda points: True):
    """Right on the slanted examples, and wrong on each of the chosen ones."""
    return lambda function, evidence: (
        draws(lambda w, b: (w, b))(function, evidence)
        and all(not spans(points, w, b) and how(points) for w, b, points in lines(evidence, chosen))
    )


def gives_columns(_, evidence):
    slanted = lines(evidence, is_slanted)
    return all(points is not None and spans(points.T, w, b) for w, b, points in slanted) and (
        sum(not spans(points, w, b) for w, b, points in slanted) >= 2
    )


@mistake(
    "decision_boundary.coordinates-not-points",
    what="You return both x1 values and then both x2 values, and not one point and then the other.",
    why="That is the form that `plt.plot` likes, but read as two points, these numbers are off the line.",
    hint="Your four numbers are right. Compare their order with the docstring's example.",
    recognise=gives_columns,
)
def as_columns(w, b):
    return tuple(np.transpose(solution.decision_boundary(w, b)))


@mistake(
    "decision_boundary.bias-sign",
    what="Your points lie on w·x = b, and the boundary is w·x + b = 0.",
    why="That line has the right slope, but it is on the opposite side of the origin.",
    hint="Put one of your points back into the equation. What happens to b when it crosses the equals sign?",
    recognise=draws(lambda w, b: (w, -b)),
)
def bias_flipped(w, b):
    return solution.decision_boundary(w, -b)


@mistake(
    "decision_boundary.ignores-bias",
    what="Your line always passes through the origin: b is left out.",
    why="The weights set the direction of the boundary, and the bias slides it into place.",
    hint="Put one of your points back into w·x + b, and see what is left over.",
    recognise=draws(lambda w, b: (w, 0.0)),
)
def through_the_origin(w, b):
    return solution.decision_boundary(w, 0.0)


@mistake(
    "decision_boundary.slope-sign",
    what="Your line is a mirror image of the boundary: it slopes the other way.",
    why="One of the two weights has the wrong sign in your solution, so the line tilts up where it should tilt down.",
    hint="Solve the equation again, moving one term at a time, and watch the brackets after a minus sign.",
    recognise=lambda *seen: draws(lambda w, b: (w * [-1, 1], b))(*seen) or draws(lambda w, b: (w * [1, -1], b))(*seen),
)
def mirrored(w, b):
    return solution.decision_boundary(w * [-1, 1], b)


@mistake(
    "decision_boundary.axes-swapped",
    what="x1 and x2 have changed places in your points.",
    why="w[0] belongs to x1 and w[1] to x2. Swapped, the line is reflected in the diagonal.",
    hint="Check which weight you divide by, and which coordinate comes first in a point.",
    recognise=draws(lambda w, b: (w[::-1], b)),
)
def axes_swapped(w, b):
    return solution.decision_boundary(w[::-1], b)


@mistake(
    "decision_boundary.intercepts-only",
    what="For a line through the origin you give the same point twice. One parallel to an axis may fail too.",
    why="The places where a line crosses the two axes are usually two points, but when b is 0 they are one.",
    hint="Find one point, and then move along the line from it. Check vertical and horizontal lines too.",
    recognise=fails_only(lambda w, b: b == 0, lambda points: points is not None and (points[0] == points[1]).all()),
)
def intercepts(w, b):
    return (-b / w[0], 0.0), (0.0, -b / w[1])


@mistake(
    "decision_boundary.vertical-line",
    what="Your points are right for a slanted line, but not for a vertical one, where w[1] is 0.",
    why="On a vertical line x1 is fixed and x2 can be anything, so no formula gives x2 from x1.",
    hint="Write out the equation with w[1] = 0. Which coordinate does it fix? A tiny number added to w[1] will not do.",
    recognise=fails_only(lambda w, b: w[1] == 0),
)
def solved_for_x2(w, b):
    return tuple((x1, -(w[0] * x1 + b) / w[1]) for x1 in (0.0, 1.0))


@mistake(
    "decision_boundary.horizontal-line",
    what="Your points are right for a slanted line, but not for a horizontal one, where w[0] is 0.",
    why="On a horizontal line x2 is fixed and x1 can be anything, so no formula gives x1 from x2.",
    hint="Write out the equation with w[0] = 0. Which coordinate does it fix?",
    recognise=fails_only(lambda w, b: w[0] == 0),
)
def solved_for_x1(w, b):
    return tuple((-(w[1] * x2 + b) / w[0], x2) for x2 in (0.0, 1.0))
