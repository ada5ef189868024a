"""Runs the hidden suites' checks the way that otter's and nbgrader's own tests run: in the student's kernel.

It takes the place of `neuronkit.suite` in the stock peers, so that they try the same inputs with plain NumPy asserts.
There is no confinement, no diagnosis and no carrying of earlier mistakes, as there is none in those tools.
"""

import copy
import io
import re
import warnings
import zlib
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial

import numpy as np
import solution

TOLERANCE = 3e-6


def share(weight):
    def mark(test):
        test.share = weight
        return test

    return mark


def require(condition, reason):
    assert condition, reason


def expect(actual, expected, *names, tolerance=TOLERANCE, any_shape=False):
    if isinstance(expected, tuple):
        pairs = zip(actual, expected, strict=True)
        return tuple(expect(got, want, tolerance=tolerance, any_shape=any_shape) for got, want in pairs)
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    actual = actual.reshape(expected.shape) if any_shape else actual
    assert actual.shape == expected.shape and np.isfinite(actual).all()
    assert np.all(np.abs(actual - expected) <= tolerance * (1 + np.abs(expected)))
    return actual


def mark_answer(student, question):
    name, within = question
    given, model = str(student.answer(name)), getattr(solution, name)
    if isinstance(model, str):
        assert set(re.findall("[A-Z]", given.upper())) == set(re.findall("[A-Z]", model))
    else:
        assert abs(float(given.replace("−", "-").replace(",", ".")) - model) <= within + 1e-9


@contextmanager
def _hushed():
    """nbgrader would give no points for a cell in which a progress bar wrote to stderr."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


class Function:
    def __init__(self, theirs, model):
        self._theirs, self._model, self._changed = theirs, model, False

    def unchecked(self, *args):
        given = copy.deepcopy(args)
        with _hushed(), warnings.catch_warnings(record=True) as self._warned:
            warnings.simplefilter("always")
            result = self._theirs(*given)
        self._changed |= not all(map(partial(np.allclose, rtol=0, atol=1e-12), args, given, strict=False))
        return result

    def observe(self, *args):
        with suppress(Exception):
            self.unchecked(*args)

    def matches(self, *args, quiet=False, **options):
        with _hushed():
            result = expect(self.unchecked(*args), self._model(*args), **options)
        assert not (quiet and any(re.search("overflow|invalid", str(each.message)) for each in self._warned))
        return result

    def __call__(self, *args, any_shape=False):
        return self.matches(*args, any_shape=any_shape, tolerance=np.inf)

    def left_its_arguments_alone(self):
        assert not self._changed


class Student:
    def __init__(self, namespace):
        self.answer = namespace.__getitem__

    def __getattr__(self, name):
        setattr(self, name, Function(self.answer(name), getattr(solution, name)))
        return getattr(self, name)


def passes(test, namespace, question=None):
    fixtures = {"student": Student(namespace), "rng": np.random.default_rng(zlib.crc32(test.__name__.encode()))}
    fixtures["question"] = question
    try:
        test(*(fixtures[name] for name in test.__code__.co_varnames[: test.__code__.co_argcount]))
    except Exception:
        return False
    return True
