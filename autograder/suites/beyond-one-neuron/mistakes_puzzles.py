"""Known mistakes in the two puzzles. Each is told by running the answer, and says only what the run shows."""

import numpy as np
from inputs import GOAL, XOR, hidden_units_suffice, ramp_errors, revival, run_network, sigmoid

from neuronkit.suite import mistake


def wrong_network(shows):
    """Recognises a network that does not compute XOR, and whose units, as the rows of an array, pass `shows`."""

    def recognise(xor_network, evidence):
        units = np.array(xor_network())
        return not gives(XOR, units) and shows(units)

    return recognise


def gives(outputs, units, **activations):
    return np.array_equal(run_network(units, **activations)[1], outputs)


def at_least_zero(z):
    return 1.0 * (z >= 0)


@mistake(
    "xor_network.tie-says-one",
    what="Your network would work if a score of exactly 0 said 1, but here it says 0.",
    why="A corner that lies right on a unit's line is at the mercy of a convention.",
    hint="Find the scores that are exactly 0, and shift a bias so that the line passes between the corners.",
    recognise=wrong_network(lambda units: gives(XOR, units, hidden=at_least_zero, output=at_least_zero)),
)
def on_the_line():
    return (1, 1, -1), (1, 1, -2), (1, -1, -1)


@mistake(
    "xor_network.threshold-as-bias",
    what="Your network would work with the sign of every bias reversed.",
    why="A threshold is a number that the sum must beat. A bias is added to the sum, so it has the opposite sign.",
    hint="Work out each unit's score at (0, 0), where only the bias counts.",
    recognise=wrong_network(lambda units: gives(XOR, units * [1, 1, -1])),
)
def thresholds():
    return (1, 1, 0.5), (1, 1, 1.5), (1, -1, 0.5)


@mistake(
    "xor_network.inverted",
    what="Your network gives the exact opposite of XOR at every corner.",
    why="That is nearly a success: the hidden units have done the hard part.",
    hint="Only the output unit needs to change. How do you make a unit say 1 on the other side of its line?",
    recognise=wrong_network(lambda units: gives(1 - XOR, units)),
)
def inverted():
    return (1, 1, -0.5), (1, 1, -1.5), (-1, 1, 0.5)


def needs_smooth_units(units):
    smooth = (sigmoid, lambda z: np.maximum(z, 0))
    return not hidden_units_suffice(units) and any(gives(XOR, units, hidden=hidden) for hidden in smooth)


@mistake(
    "xor_network.other-activation",
    what="Your numbers compute XOR with ReLU or sigmoid hidden units, but not with steps.",
    why="A step passes on only which side of its line a point is on. How far from the line it is, is lost.",
    hint="Write down h1 and h2, each 0 or 1, for all four corners. A 1 and a 0 must never get the same pair.",
    recognise=wrong_network(needs_smooth_units),
)
def for_relu():
    return (1, 1, 0), (1, 1, -0.5), (1, -1.5, 0)


@mistake(
    "xor_network.output-unit",
    what="Your hidden units tell the 1s from the 0s, but the output unit does not yet combine them into XOR.",
    why="The output unit never sees the inputs. It has to draw its line between the pairs (h1, h2).",
    hint="Keep the hidden units. List (h1, h2) for each corner, and work out the output's score for each pair.",
    recognise=wrong_network(hidden_units_suffice),
)
def both_added():
    return (1, 1, -0.5), (1, 1, -1.5), (1, 1, -0.5)


def has_one_line(units):
    first, second = run_network(units)[0].T
    return len(set(first)) == 1 or len(set(second)) == 1 or len(set(first == second)) == 1


@mistake(
    "xor_network.one-line",
    what="Your hidden units do not split the corners in two different ways.",
    why="A unit that always says the same, or only repeats the other, adds nothing, and one line cannot do XOR.",
    hint="Draw the four corners, and two lines that leave both 1s, or both 0s, in the strip between them.",
    recognise=wrong_network(has_one_line),
)
def twins():
    return (1, 1, -0.5), (2, 2, -1), (1, 1, -0.5)


def failed_start(shows):
    """Recognises a start that misses the goal, and whose scores, epoch by epoch, pass `shows`."""

    def recognise(revive_relu, evidence):
        w, b = revive_relu()
        scores = revival(*w, b)
        return not ramp_errors(scores[-1]) < GOAL and shows(scores)

    return recognise


@mistake(
    "revive_relu.all-zero",
    what="You start from zero, so every score is exactly 0.",
    why="That was a fine start for a sigmoid, which is steepest there. A ReLU has no slope at 0, so nothing moves.",
    hint="Even a small change will do, if it makes the scores positive.",
    recognise=failed_start(lambda scores: not scores[0].any()),
)
def zero():
    return (0.0, 0.0), 0.0


@mistake(
    "revive_relu.still-dead",
    what="At your start, no example has a score above zero, so the neuron is still dead.",
    why="The ReLU's slope is 0 on every example, and it multiplies everything else in the gradient.",
    hint="Look at the signs of the inputs. What does a positive weight do to the score of such an example?",
    recognise=failed_start(lambda scores: np.all(scores[0] <= 0)),
)
def larger_weights():
    return (1.0, 1.0), 0.5


@mistake(
    "revive_relu.dies-in-training",
    what="Your neuron starts alive, but training kills it.",
    why="An output far above its target makes a huge step, which throws every score below zero, where it stays.",
    hint="Compare your scores at the start with the targets. They need to be positive, but not large.",
    recognise=failed_start(lambda scores: np.all(scores[-1] <= 0)),
)
def overshoots():
    return (-7.0, -1.5), 0.0


@mistake(
    "revive_relu.partly-dead",
    what="Your neuron ends up active on some examples only, and ignores the others.",
    why="An example with a negative score sends back no gradient, however wrong the output is.",
    hint="Look for a modest start at which all eight scores are positive.",
    recognise=failed_start(lambda scores: np.any(scores[-1] <= 0)),
)
def mostly_off():
    return (5.7, -2.0), 6.8


@mistake(
    "revive_relu.too-far",
    what="Your neuron is alive and learning, but 30 epochs are not enough from so far away.",
    why="Large starting values have to be unlearnt first. That is one reason why networks start with small ones.",
    hint="Keep the scores positive, with smaller numbers.",
    recognise=failed_start(lambda scores: np.all(scores[-1] > 0) and np.less(*ramp_errors(scores[[-1, -2]]))),
)
def far_away():
    return (-1.2, 3.3), 2.5
