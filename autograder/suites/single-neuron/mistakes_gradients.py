"""Known mistakes in `gradients`, `check_grad` and `relu_gradients`. The first that fits is named."""

import numpy as np
import solution
from recognisers import is_right, wants_features_in_rows

from neuronkit.suite import mistake


def from_error(X, error):
    return X.T @ error / len(X), error.mean()


@mistake(
    "gradients.sign-flip",
    what="Your gradient points the wrong way: both dw and db have the opposite sign.",
    why="Gradient descent steps against the gradient, so with this one it would climb.",
    hint="If the prediction is too high, raising b makes the loss worse, so db is positive. Check your subtraction.",
)
def downhill(X, y, w, b):
    return from_error(X, y - solution.forward(X, w, b)[0])


@mistake(
    "gradients.sum-not-mean",
    what="dw and db are summed over the examples, so both are N times too large.",
    why="The loss is a mean, so its gradient is too. With a sum, the steps grow with the size of the data set.",
    hint="The same example given twice should have the same gradient as when it is given once.",
)
def summed(X, y, w, b):
    return tuple(len(X) * part for part in solution.gradients(X, y, w, b))


@mistake(
    "gradients.db-summed",
    what="dw is right, but db is summed over the examples, so it is N times too large.",
    why="The bias would then take far longer strides than the weights, and overshoot on large data sets.",
    hint="Treat db the way you treated dw.",
)
def bias_summed(X, y, w, b):
    dw, db = solution.gradients(X, y, w, b)
    return dw, len(X) * db


@mistake(
    "gradients.divide-by-d",
    what="You divide by the number of features, d, and not by the number of examples, N.",
    why="The mean is over the examples. The two agree only when X happens to be square.",
    hint="X has shape (N, d). Which entry of `X.shape` counts the examples?",
)
def over_features(X, y, w, b):
    return tuple(len(X) / len(w) * part for part in solution.gradients(X, y, w, b))


@mistake(
    "gradients.swapped-return",
    what="You return (db, dw), and the order should be (dw, db).",
    why="Code that unpacks your result will update the weights with the gradient of the bias.",
    hint="Compare your `return` line with the docstring.",
)
def bias_first(X, y, w, b):
    return solution.gradients(X, y, w, b)[::-1]


@mistake(
    "gradients.column-shape",
    what="Your values are right, but dw is a column of shape (d, 1), and should have shape (d,).",
    why="Subtract a column from w, and NumPy silently broadcasts the two into a d × d table.",
    hint="dw should have exactly the shape of w. Look for a reshape that is not needed.",
)
def column(X, y, w, b):
    dw, db = solution.gradients(X, y, w, b)
    return dw[:, None], db


@mistake(
    "gradients.broadcast-n-by-n",
    what="Your a is a column and y is not, so a − y has become an N × N table, and dw has shape (d, N).",
    why="NumPy broadcasts (N, 1) against (N,) with no complaint, and compares every prediction with every label.",
    hint="Print the shape of a − y. It should be (N,).",
)
def table_of_errors(X, y, w, b):
    return from_error(X, solution.forward(X, w, b)[0][:, None] - y)


@mistake(
    "gradients.extra-sigmoid-derivative",
    what="Your error term has an extra factor of a(1 − a).",
    why="With cross-entropy that factor has already cancelled. Keeping it stalls learning just where a is most wrong.",
    hint="Multiply ∂L/∂a by ∂a/∂z on paper, and see what is left.",
)
def extra_slope(X, y, w, b):
    a, _ = solution.forward(X, w, b)
    return from_error(X, (a - y) * a * (1 - a))


@mistake(
    "gradients.uses-z-for-a",
    what="Your error term compares the label with the score z, and not with the probability a.",
    why="That is the gradient of linear regression. It belongs to a different loss.",
    hint="Check that the sigmoid is applied, and which of the two results of `forward` you take.",
)
def raw_scores(X, y, w, b):
    return from_error(X, solution.forward(X, w, b)[1] - y)


@mistake(
    "gradients.thresholded-predictions",
    what="You round each prediction to 0 or 1 before you compare it with the label.",
    why="That is the perceptron's rule. It treats 0.51 like 0.99, so it is not the slope of this loss.",
    hint="Keep the probability as it is. Rounding is only for counting how many are right.",
)
def rounded(X, y, w, b):
    return from_error(X, (solution.forward(X, w, b)[0] > 0.5) - y)


def returns_a_dict(gradients, evidence):
    parts = [(outcome.value, expected) for _, outcome, expected in evidence.ordinary]
    if not all(isinstance(value, dict) for value, _ in parts):
        return False
    return all(any(is_right(tuple(value.values())[::way], expected) for way in (1, -1)) for value, expected in parts)


@mistake(
    "gradients.returns-dict",
    what="Your values are right, but they come in a dict, and should be a pair (dw, db).",
    why="Unpacking a dict gives its keys, so the caller would get two strings.",
    hint="Some courses collect gradients in a dict. Compare your `return` line with the docstring.",
    recognise=returns_a_dict,
)
def in_a_dict(X, y, w, b):
    return dict(zip(("dw", "db"), solution.gradients(X, y, w, b), strict=True))


@mistake(
    "gradients.features-in-rows",
    what="Your code expects one example in each column of X. Here each example is a row.",
    why="Some courses lay X out as (d, N). With (N, d), the same products fail, or mix examples up when N = d.",
    hint="Write the shapes under each factor. dw must come out with d entries, and the mean is over N.",
    recognise=wants_features_in_rows,
)
def transposed(X, y, w, b):
    return solution.gradients(X.T, y, w, b)


def loss_at(X, y, parameters):
    return solution.bce_loss(solution.forward(X, parameters[:-1], parameters[-1])[0], y)


def rises(X, y, w, b, forwards, backwards):
    """For each parameter, the loss a step forwards less the loss a step backwards."""
    here = np.append(w, b)
    return np.array(
        [loss_at(X, y, here + forwards * e) - loss_at(X, y, here - backwards * e) for e in np.eye(len(here))]
    )


def gaps(dw, db, measured):
    return np.append(dw, db) - measured


@mistake(
    "check_grad.one-sided",
    what="You measure each slope in one direction only, from θ to θ + h.",
    why="A one-sided difference is off by an amount like h. Stepping both ways cancels that, and leaves only h².",
    hint="Each parameter needs two new losses, and neither is the loss at the starting point.",
)
def one_sided(X, y, w, b, dw, db, h=1e-6):
    return np.abs(gaps(dw, db, rises(X, y, w, b, h, 0) / h)).max()


@mistake(
    "check_grad.divides-by-h",
    what="Your measured slopes are twice what they should be.",
    why="The check would then reject a right gradient, and accept one that is double.",
    hint="How far apart are θ − h and θ + h?",
)
def doubled(X, y, w, b, dw, db, h=1e-6):
    return np.abs(gaps(dw, db, rises(X, y, w, b, h, h) / h)).max()


@mistake(
    "check_grad.ignores-db",
    what="You check the weights, but the claim for the bias never counts.",
    why="A wrong db would pass unnoticed, and it is one of the easiest things to get wrong.",
    hint="There are d + 1 parameters to nudge, and d + 1 differences to take the largest of.",
)
def weights_only(X, y, w, b, dw, db, h=1e-6):
    return np.abs(gaps(dw, db, rises(X, y, w, b, h, h) / (2 * h)))[:-1].max()


@mistake(
    "check_grad.no-abs",
    what="You take the largest signed difference, so a claim that is too low goes unnoticed.",
    why="An error of −5 is worse than one of +0.001, yet `max` prefers the second.",
    hint="It is the size of each difference that matters.",
    variants=[{"start": -np.inf}, {"start": 0.0}],  # A loop may start its running maximum at zero.
)
def signed(X, y, w, b, dw, db, h=1e-6, *, start):
    return gaps(dw, db, rises(X, y, w, b, h, h) / (2 * h)).max(initial=start)


NO_USE_OF_H = {
    "what": "Your result does not depend on h: it uses the gradient formula, or always takes the same step.",
    "why": "The check must measure the loss, with the step it is given. A formula cannot catch its own mistakes.",
    "hint": "Follow the parameter h through your code. It should set how far you nudge, and what you divide by.",
}


def is_exact_even_with_huge_features(check_grad, evidence):
    """Only here is a step of 1e-6 long enough to tell a fixed step from the formula."""
    args = np.array([[9e5], [-6e5]]), np.array([1.0, 1.0]), np.array([1e-6]), 0.2, np.zeros(1), 0.0
    return evidence.fits(by_formula) and is_right(check_grad.unchecked(*args), by_formula.versions[0](*args))


@mistake("check_grad.analytic-not-numeric", **NO_USE_OF_H, recognise=is_exact_even_with_huge_features)
def by_formula(X, y, w, b, dw, db, h=1e-6):
    return np.abs(gaps(dw, db, np.append(*solution.gradients(X, y, w, b)))).max()


@mistake("check_grad.ignores-h", **NO_USE_OF_H)
def fixed_step(X, y, w, b, dw, db, h=1e-6):
    return solution.check_grad(X, y, w, b, dw, db)


@mistake(
    "check_grad.perturbation-not-restored",
    what="After you nudge a weight you leave it at θ − h, so later slopes are measured from the wrong place.",
    why="Each slope must be taken with all the other parameters at their true values, or the errors pile up.",
    hint="Put each weight back before you move on to the next, or start from a fresh copy every time.",
)
def drifting(X, y, w, b, dw, db, h=1e-6):
    lowered = [w - h * (np.arange(len(w)) < done) for done in range(len(w) + 1)]
    measured = [rises(X, y, weights, b, h, h)[done] / (2 * h) for done, weights in enumerate(lowered)]
    return np.abs(gaps(dw, db, measured)).max()


def relu_with_slope(slope, x, w, b, target):
    miss = max(x @ w + b, 0) - target
    return miss**2, 2 * miss * slope * x, 2 * miss * slope


@mistake(
    "relu_gradients.mask-missing",
    what="Your gradient leaves out the slope of the ReLU, so it is not zero when the neuron is off.",
    why="Where z ≤ 0, a small change to w or b leaves the output at 0, so the loss cannot change.",
    hint="The chain has three links, and your code multiplies two of them.",
)
def never_dead(x, w, b, target):
    return relu_with_slope(1, x, w, b, target)


@mistake(
    "relu_gradients.mask-includes-zero",
    what="At exactly z = 0 you treat the neuron as active. Everywhere else you are right.",
    why="The slope at the corner is taken to be 0, and z = 0 is no rare case: it is where zero weights start.",
    hint="Look closely at your comparison with zero.",
)
def alive_at_the_corner(x, w, b, target):
    return relu_with_slope(float(x @ w + b >= 0), x, w, b, target)


@mistake(
    "relu_gradients.missing-factor-2",
    what="Your loss is right, but dw and db are half of what they should be.",
    why="Some books put ½ in front of the squared error so that a factor cancels. This loss has no ½.",
    hint="What is the derivative of u² with respect to u?",
)
def halved(x, w, b, target):
    return relu_with_slope(0.5 * (x @ w + b > 0), x, w, b, target)


@mistake(
    "relu_gradients.sign-flip",
    what="Your loss is right, but dw and db have the opposite sign.",
    why="Squaring hides the order of a subtraction, but the derivative does not. A step would move the wrong way.",
    hint="If the output is too low, raising b lowers the loss, so db is negative. Check your subtraction.",
)
def backwards(x, w, b, target):
    return relu_with_slope(-1.0 * (x @ w + b > 0), x, w, b, target)
