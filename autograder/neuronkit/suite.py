"""All that an assignment's suite needs to import. See docs/suites.md."""

from typing import Any

import numpy as np
import pytest

from neuronkit.diagnosis.catalogue import mistake
from neuronkit.judge.notebook_tests import is_instance, notebook_test, type_of
from neuronkit.judge.questions import mark_answer
from neuronkit.judge.student import require
from neuronkit.model.records import Figure, Series
from neuronkit.runtime.answers import read_number
from neuronkit.runtime.compare import TOLERANCE, conform, expect
from neuronkit.runtime.examples import Case
from neuronkit.runtime.visible_tests import prints


def share(weight: float) -> pytest.MarkDecorator:
    """A test's weight among the tests of its exercise. Without this mark it is 1."""
    if callable(weight):  # pytest would drop the test without a word.
        raise TypeError("write @share(2), with a weight in brackets.")
    return pytest.mark.share.with_args(weight)


def series(kind: Any, label: str, x: Any, y: Any) -> Series:
    """A `Series` from arrays, rounded so that all correct students share one drawing."""
    return Series(kind, label, *(tuple((np.clip(values, -1e6, 1e6).round(3) + 0.0).tolist()) for values in (x, y)))


__all__ = [
    "TOLERANCE",
    "Case",
    "Figure",
    "Series",
    "conform",
    "expect",
    "is_instance",
    "mark_answer",
    "mistake",
    "notebook_test",
    "prints",
    "read_number",
    "require",
    "series",
    "share",
    "type_of",
]
