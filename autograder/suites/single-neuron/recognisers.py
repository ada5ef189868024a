"""Habits from other courses that can show in more than one exercise."""

from neuronkit.suite import expect


def wants_features_in_rows(function, evidence):
    """It fails whenever X is not square, and is right once X is transposed."""
    for (X, *rest), outcome, expected in evidence.ordinary:
        if X.shape[0] != X.shape[1] and not outcome.trouble and is_right(outcome.value, expected):
            return False
        expect(function.unchecked(X.T, *rest), expected, any_shape=True)
    return True


def is_right(value, expected):
    try:
        expect(value, expected, any_shape=True)
    except AssertionError:
        return False
    return True
