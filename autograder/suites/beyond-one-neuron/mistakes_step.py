"""Known mistakes in `neuron_step`. The first that fits is named."""

import numpy as np
import solution
from inputs import sigmoid

from neuronkit.suite import mistake

OUTPUTS = {"relu": lambda z: max(z, 0.0), "sigmoid": sigmoid, "tanh": np.tanh}
SLOPES = {"relu": lambda z, a: z > 0, "sigmoid": lambda z, a: a * (1 - a), "tanh": lambda z, a: 1 - a**2}


def step_with(slopes, x, w, b, target, lr=0.1, activation="relu"):
    """The right step, but for the slopes that are given."""
    z = x @ w + b
    a = OUTPUTS[activation](z)
    stride = lr * 2 * (a - target) * (SLOPES | slopes)[activation](z, a)
    return w - stride * x, b - stride, (a - target) ** 2


@mistake(
    "neuron_step.ascent",
    what="You step along the gradient, so the loss goes up.",
    why="The gradient points uphill. Following it takes the output further from its target.",
    hint="Check the sign of the update, and the order of a and the target in the upstream factor.",
)
def ascent(x, w, b, target, lr=0.1, activation="relu"):
    return solution.neuron_step(x, w, b, target, -lr, activation)


@mistake(
    "neuron_step.missing-factor-2",
    what="Your steps are exactly half as long as they should be.",
    why="Some books put a ½ in front of the squared error to cancel the 2 in its slope. This loss has none.",
    hint="Differentiate (a − t)² with respect to a.",
    variants=[{"scale": 1}, {"scale": 0.5}],
)
def halved(x, w, b, target, lr=0.1, activation="relu", *, scale):
    new_w, new_b, loss = solution.neuron_step(x, w, b, target, lr / 2, activation)
    return new_w, new_b, scale * loss


@mistake(
    "neuron_step.ignores-lr",
    what="Your steps are the same size whatever lr is.",
    why="The right stride depends on the data, so whoever calls the function must be able to choose it.",
    hint="Follow the parameter lr through your code. Is it replaced by a number, or never used?",
    variants=[{"rate": 0.1}, {"rate": 1.0}],
)
def fixed_rate(x, w, b, target, lr=0.1, activation="relu", *, rate):
    return solution.neuron_step(x, w, b, target, rate, activation)


@mistake(
    "neuron_step.returns-gradients",
    what="You return the gradients, and not the weights and bias after the step.",
    why="A gradient only says which way is uphill. Nothing is learnt until the parameters move.",
    hint="You have the hard part right. Now use lr.",
    variants=[{"order": (0, 1, 2)}, {"order": (2, 0, 1)}],
)
def no_step(x, w, b, target, lr=0.1, activation="relu", *, order):
    new_w, new_b, loss = solution.neuron_step(x, w, b, target, 1.0, activation)
    return tuple((w - new_w, b - new_b, loss)[index] for index in order)


@mistake(
    "neuron_step.loss-first",
    what="Your three results are right, but the loss comes first, where it should come last.",
    why="Callers unpack the results by position, so they would take the loss for the new weights.",
    hint="Compare your `return` line with the docstring.",
)
def loss_first(*args):
    new_w, new_b, loss = solution.neuron_step(*args)
    return loss, new_w, new_b


@mistake(
    "neuron_step.loss-after-step",
    what="Your step is right, but you report the loss from after it.",
    why="The loss from before the step comes free with the gradient. The one after it is the next call's to report.",
    hint="In the docstring's example, the first call reports 0.09.",
)
def reported_late(x, w, b, *rest):
    new_w, new_b, _ = solution.neuron_step(x, w, b, *rest)
    return new_w, new_b, solution.neuron_step(x, new_w, new_b, *rest)[2]


@mistake(
    "neuron_step.bias-not-updated",
    what="You move the weights, but b stays as it was.",
    why="The bias is a parameter like any other, and without it the neuron cannot shift its threshold.",
    hint="The bias has the same first two factors as a weight. What is its input?",
)
def frozen_bias(x, w, b, *rest):
    new_w, _, loss = solution.neuron_step(x, w, b, *rest)
    return new_w, b, loss


@mistake(
    "neuron_step.missing-input",
    what="Every weight moves by the same amount as the bias: the input is missing from the product.",
    why="A weight on a large input changes the score more, so it must take more of the blame.",
    hint="Count the factors in your gradient for w. There should be three.",
)
def without_input(x, w, b, *rest):
    _, new_b, loss = solution.neuron_step(x, w, b, *rest)
    return w + new_b - b, new_b, loss


@mistake(
    "neuron_step.ignores-activation",
    what="You treat the neuron as a ReLU, whatever `activation` says.",
    why="The activation decides both the output and the middle factor of the gradient.",
    hint='Follow the parameter through your code. Note that `name == "a" or "b"` is always true.',
)
def always_relu(*args):
    return solution.neuron_step(*args[:5])


@mistake(
    "neuron_step.missing-slope",
    what="The activation's slope is missing from your gradient.",
    why="It cancels for a sigmoid with cross-entropy, but not with squared error. Without it, even a dead ReLU moves.",
    hint="Count the factors between the loss and w. One of them is f′(z).",
    variants=[{"names": list(SLOPES)}, {"names": ["relu"]}, {"names": ["sigmoid", "tanh"]}],
)
def without_slope(*args, names):
    return step_with(dict.fromkeys(names, lambda z, a: 1), *args)


@mistake(
    "neuron_step.relu-slope-at-zero",
    what="Your ReLU has a slope of 1 at exactly z = 0, where it should have none.",
    why="It matters more than it seems: weights that start at zero put every example on that corner.",
    hint="Look at the comparison in the ReLU's slope.",
)
def alive_at_zero(*args):
    return step_with({"relu": lambda z, a: z >= 0}, *args)


@mistake(
    "neuron_step.relu-output-as-slope",
    what="You use the ReLU's output as its slope.",
    why="Where a ReLU is active it is the line a = z, whose slope is the same everywhere.",
    hint="The ReLU's slope only ever takes two values.",
)
def output_as_slope(*args):
    return step_with({"relu": lambda z, a: a}, *args)


def slopes_from(value):
    """Both slope formulas with `value(z, a, f)` in the place of a, and then each alone."""
    wrong = {name: lambda z, a, name=name: SLOPES[name](z, value(z, a, OUTPUTS[name])) for name in ("sigmoid", "tanh")}
    return [{"slopes": wrong}, *({"slopes": {name: slope}} for name, slope in wrong.items())]


@mistake(
    "neuron_step.slope-from-score",
    what="You put the score z into a slope formula that needs the output a.",
    why="a(1 − a) and 1 − a² are short cuts that reuse the output. With z in them, the slope can even turn negative.",
    hint="Check which variable goes into the slopes of the sigmoid and of tanh.",
    variants=slopes_from(lambda z, a, f: z),
)
def from_score(*args, slopes):
    return step_with(slopes, *args)


@mistake(
    "neuron_step.activation-twice",
    what="For the slope, you apply the activation a second time, to its own output.",
    why="f′ is measured at the score. Measured at the output, it hardly shrinks when the neuron saturates.",
    hint="If you have a helper for the slope, does it expect z or a? Check what you give it.",
    variants=slopes_from(lambda z, a, f: f(a)),
)
def applied_twice(*args, slopes):
    return step_with(slopes, *args)


@mistake(
    "neuron_step.tanh-slope",
    what="Your ReLU and sigmoid are right, but your slope for tanh is not.",
    why="tanh runs from −1 to 1, and its slope must fall to zero at both ends, and be 1 in the middle.",
    hint="Try your formula at a = −1, a = 0 and a = 1, then compare it with the table.",
    variants=[
        {"slope": slope}
        for slope in (SLOPES["sigmoid"], lambda z, a: 1 - a, lambda z, a: (1 - a) ** 2, lambda z, a: 1 + a**2)
    ],
)
def wrong_tanh(*args, slope):
    return step_with({"tanh": slope}, *args)
