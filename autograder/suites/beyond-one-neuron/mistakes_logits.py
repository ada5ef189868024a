"""Known mistakes in `bce_with_logits`. The first that fits is named."""

import numpy as np
import solution
from inputs import sigmoid

from neuronkit.suite import conform, expect, mistake


@mistake(
    "bce_with_logits.takes-the-mean",
    what="You reduce the losses to one number, where each example should keep its own.",
    why="With a loss for each example, the caller can average them, weight them, or look for the worst.",
    hint="Both results should have the shape of z. Look for a `mean`, a `sum` or a division by N.",
    variants=[
        {"reduce": np.mean, "slope": lambda dz: dz},
        {"reduce": np.mean, "slope": lambda dz: dz / len(dz)},
        {"reduce": np.mean, "slope": np.mean},
        {"reduce": np.sum, "slope": lambda dz: dz},
    ],
)
def reduced(z, y, *, reduce, slope):
    losses, dz = solution.bce_with_logits(z, y)
    return reduce(losses), slope(dz)


@mistake(
    "bce_with_logits.gradient-over-n",
    what="Your losses are right, but dz is divided by the number of examples.",
    why="That 1/N belongs to the mean loss. Here each dz is the slope of one example's own loss.",
    hint="An example's dz should not depend on how many others came with it.",
)
def divided(z, y):
    losses, dz = solution.bce_with_logits(z, y)
    return losses, dz / len(z)


@mistake(
    "bce_with_logits.gradient-sign",
    what="Your losses are right, but dz has the wrong sign.",
    why="Gradient descent would then climb, and make every prediction worse.",
    hint="When y is 1, a higher score lowers the loss. Which sign must the slope have there?",
)
def uphill(z, y):
    losses, dz = solution.bce_with_logits(z, y)
    return losses, -dz


@mistake(
    "bce_with_logits.gradient-without-sigmoid",
    what="Your dz is z − y: it compares the label with the score, and not with the probability.",
    why="The loss can skip the sigmoid, but its slope is still the probability minus the label, between −1 and 1.",
    hint="Work out dz by hand for z = 0 and y = 1, and compare.",
)
def unsquashed(z, y):
    return solution.bce_with_logits(z, y)[0], z - y


@mistake(
    "bce_with_logits.swapped-results",
    what="You return dz first and the losses second.",
    why="Callers unpack the results by position, so they would descend along the losses.",
    hint="Compare your `return` line with the docstring.",
)
def swapped(z, y):
    return solution.bce_with_logits(z, y)[::-1]


@mistake(
    "bce_with_logits.negated-loss",
    what="Your losses have the right size, but they are negative.",
    why="That is the log-likelihood, which is to be made large. A loss is its opposite, and is never below zero.",
    hint="The formula in z already has the minus sign worked in.",
)
def negated(z, y):
    losses, dz = solution.bce_with_logits(z, y)
    return -losses, dz


@mistake(
    "bce_with_logits.missing-max",
    what="Your loss is too low by z wherever z is positive.",
    why="Using −|z| in the exponent takes a factor of eᶻ out of the bracket. Its logarithm has to be put back.",
    hint="Expand ln(eᶻ · (e⁻ᶻ + 1)) into two terms. For which z do you need the first?",
)
def without_max(z, y):
    losses, dz = solution.bce_with_logits(z, y)
    return losses - np.maximum(z, 0), dz


@mistake(
    "bce_with_logits.label-term-sign",
    what="You add y·z to the loss, where it should be taken away.",
    why="A high score on an example labelled 1 is then punished, though it is just what you want.",
    hint="Try z = 5 and y = 1 by hand. The loss should be nearly zero.",
)
def label_added(z, y):
    losses, dz = solution.bce_with_logits(z, y)
    return losses + 2 * y * z, dz


def require_ordinary_scores_right(evidence):
    for _, outcome, expected in evidence.ordinary:
        expect(outcome.value, expected, tolerance=1e-5)


def levels_off(bce_with_logits, evidence):
    """Right on ordinary scores, and the same finite charge for a wrong score of 800 as for one of 1000."""
    require_ordinary_scores_right(evidence)
    losses, _ = bce_with_logits(np.array([-800.0, -1000.0, 800.0, 1000.0]), np.array([1.0, 1.0, 0.0, 0.0]))
    expect(losses[::2], losses[1::2])
    return np.all((losses > 5) & (losses < 790))


@mistake(
    "bce_with_logits.clipped",
    what="Your loss stops growing when a score is very wrong: −800 and −1000 are charged the same.",
    why="A clip or a small guard keeps the loss finite, but no longer true. Working from z is meant to do both.",
    hint="The loss needs no probability, no `eps` and no clip. Start from ln(1 + eᶻ) − y·z.",
    recognise=levels_off,
)
def clipped(z, y):
    a = np.clip(sigmoid(z), 1e-8, 1 - 1e-8)
    return -y * np.log(a) - (1 - y) * np.log(1 - a), sigmoid(z) - y


def breaks_at(*patterns):
    """A pattern says which losses are not finite: at z = 900 for y = 0 and y = 1, and then at z = −900."""

    def recognise(bce_with_logits, evidence):
        require_ordinary_scores_right(evidence)
        z, y = np.array([900.0, 900.0, -900.0, -900.0]), np.array([0.0, 1.0, 0.0, 1.0])
        losses, _ = conform(bce_with_logits.unchecked(z, y), (z, z), finite=False)
        return (~np.isfinite(losses)).tolist() in patterns

    return recognise


@mistake(
    "bce_with_logits.softplus-overflow",
    what="Your loss is infinite when z is large and positive.",
    why="ln(1 + eᶻ) is about z there, but eᶻ overflows before the logarithm can bring it back down.",
    hint="Give `np.exp` nothing large and positive. The handout shows how to take eᶻ out of the bracket.",
    recognise=breaks_at([True, True, False, False]),
)
def naive_softplus(z, y):
    return np.log(1 + np.exp(z)) - y * z, sigmoid(z) - y


@mistake(
    "bce_with_logits.log-of-zero",
    what="Your loss is infinite or NaN when a score is extreme and wrong, in either direction.",
    why="Far from zero, the sigmoid rounds to exactly 0 or 1, and what the score was can no longer be recovered.",
    hint="Do not form the probability for the loss. Start from ln(1 + eᶻ) − y·z.",
    recognise=breaks_at([True, True, True, True], [True, False, False, True]),
)
def through_the_probability(z, y):
    return -y * np.log(sigmoid(z)) - (1 - y) * np.log(1 - sigmoid(z)), sigmoid(z) - y


@mistake(
    "bce_with_logits.gradient-nan",
    what="Your losses are right, but dz is NaN when z is large.",
    why="eᶻ / (1 + eᶻ) becomes infinity over infinity, and one NaN in a gradient ruins every weight.",
    hint="That form of the sigmoid is safe for negative z only.",
)
def nan_gradient(z, y):
    return solution.bce_with_logits(z, y)[0], np.exp(z) / (1 + np.exp(z)) - y


@mistake(
    "bce_with_logits.overflow",
    what="Your values are right, but on the way NumPy overflows when z is extreme.",
    why="It ends well here only by luck: an infinity that meets a zero or another infinity turns into NaN.",
    hint="Check every `np.exp`, the one in the gradient's sigmoid too. `np.where` computes both of its branches.",
)
def overflowing(z, y):
    return solution.bce_with_logits(z, y)[0], 1 / (1 + np.exp(-z)) - y
