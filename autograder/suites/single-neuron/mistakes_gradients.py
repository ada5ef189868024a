"""Known mistakes in `gradients`. The first that fits is named."""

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
