"""A child's replies are plain data or an error, whatever bytes it sends."""

import contextlib
import datetime
import json
import pickle
import random
import struct

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from neuronkit.runtime.codec import MalformedError, Opaque, TooLargeError, decode, encode
from neuronkit.runtime.compare import Mismatch, expect, show

quick = settings(derandomize=True, deadline=None, max_examples=200)
leaves = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5)
keys = st.integers() | st.text(max_size=2) | st.tuples(st.integers(), st.booleans())
shapes = arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
dtypes = arrays.scalar_dtypes() | arrays.unicode_string_dtypes() | arrays.byte_string_dtypes()
others = st.complex_numbers() | st.fractions(-9, 9) | st.decimals(allow_nan=False) | st.dates() | st.binary(max_size=3)
floats = st.floats() | st.floats().map(np.float64)
runs = st.builds(lambda first, last: [first] * 10 + [last], floats, floats | st.integers())
values = st.recursive(
    leaves | others | runs | arrays.arrays(dtypes, shapes) | st.sets(keys, max_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
TAGS = "array scalar objects list tuple set dict bytes opaque float64 int fraction pandas frame series <f8 <U2"
tags = st.sampled_from([*TAGS.split(), "floats", "float64s"])
structures = st.recursive(
    leaves | tags, lambda inner: st.builds(lambda tag, rest: [tag, *rest], tags | inner, st.lists(inner, max_size=3))
)
TABLE = pd.DataFrame(
    {
        "count": np.array([1, 2, 3], dtype=np.int16),
        "mass": [1.5, np.nan, 2.5],
        "name": ["a", None, "c"],
        "kind": pd.Categorical(["x", "y", "x"], ordered=True),
        "maybe": pd.array([1, None, 3], dtype="Int64"),
        "when": pd.date_range("2027-01-01", periods=3, tz="Europe/Paris"),
        "mixed": np.array([1, "two", (3,)], dtype=object),
    },
    index=pd.Index([7, 7, 9], name="id"),
)


def framed(structure, body=b""):
    return struct.pack("!II", len(structure), len(body)) + structure + body


def sent(value):
    return decode(encode(value, limited=True))


@quick
@given(values)
def test_any_value_survives_the_trip(value):
    assert repr(sent(value)) == repr(value)


@pytest.mark.parametrize(
    "table",
    [TABLE, TABLE[[]], TABLE[:0], TABLE.groupby(["kind", "count"], observed=True)[["mass"]].agg(["min", "max"])],
)
def test_a_table_keeps_its_labels_and_dtypes(table):
    pd.testing.assert_frame_equal(sent(table), table, check_freq=False)
    expect(sent(table), table)


def test_other_things_that_a_lab_passes_keep_their_kind():
    daily = TABLE.set_index("when")["count"].resample("D").sum()
    for series in (TABLE["kind"], TABLE["mass"], pd.cut(TABLE["count"], 2).value_counts(), daily):
        pd.testing.assert_series_equal(sent(series), series)
    for value in (np.float32, int, np.dtype("u1"), slice(1, None), pd.Timestamp("2027-01-02"), datetime.timedelta(2)):
        assert repr(sent(value)) == repr(value)
    for generator in (np.random.default_rng(5), np.random.RandomState(5), random.Random(5)):
        assert sent(generator).random() == generator.random()


def test_only_a_handle_crosses_for_an_object():
    assert decode(encode([print], hold=lambda value: Opaque("a function", 3))) == [Opaque("a function", 3)]
    with pytest.raises(TypeError, match="cannot be passed"):
        encode(object())


def test_what_is_too_large_or_holds_itself_is_refused():
    loop = []
    loop += [loop, loop]
    for value in (loop, np.zeros(10**6 + 1, dtype=bool), range(10**12), np.zeros((0, 10**9)), "x" * 10**7):
        with pytest.raises(TooLargeError):
            encode(value, limited=True)


@quick
@given(values, st.sampled_from([0.5, np.ones(2), (np.ones(2), 0.5), {"a": [1, "b"]}, "text", {1}, None, TABLE]))
def test_any_value_can_be_shown_and_compared(value, expected):
    assert len(show(value)) <= 401
    with contextlib.suppress(Mismatch):
        accepted = expect(value, expected)
        assert show(accepted, digits=4) == show(expected, digits=4)


@quick
@given(
    st.binary(max_size=60) | st.builds(framed, structures.map(lambda s: json.dumps(s).encode()), st.binary(max_size=40))
)
def test_any_bytes_are_a_message_or_are_malformed(frame):
    with contextlib.suppress(MalformedError):
        message = decode(frame)
        first, again = encode(message), encode(decode(encode(message)))
        # A set's items may come back in another order.
        assert sorted(again) == sorted(first) if b'set"' in first else again == first


def test_anything_after_the_structure_is_malformed():
    assert decode(framed(b"7")) == 7
    with pytest.raises(MalformedError):
        decode(framed(b"7 8"))


@pytest.mark.parametrize(
    "structure",
    [
        pickle.dumps([1]),
        b"[" * 10**5,
        b'["array",["<f8",4096,4096,4096]]',
        b'["array",["|O",1]]',
        b'["array",["<U1",1]]',
        b'["array",["|S0",1000000000]]',
        b'["array",["<f8",true]]',
        b'["floats",2]',
        b'["floats",-1]',
        b'["tuple","ab"]',
        b'["bytes",-1]',
        b'["record",["Outcome"]]',
        b'["type",["eval"]]',
        b"9" * 5000,
    ],
    ids=len,
)
def test_what_is_not_plain_data_is_refused(structure):
    with pytest.raises(MalformedError):
        decode(framed(structure, b"\xff" * 8))


@pytest.mark.parametrize(
    ("actual", "kind"),
    [(None, "nothing"), ("1 2", "type"), ([True, True], "type"), ([[1], [2]], "shape"), (1.0, "shape"),
     ([1, np.nan], "finite"), ([1, 2 + 3.1e-5], "values")],
)  # fmt: skip
def test_the_first_useful_difference(actual, kind):
    assert expect((1, 2 + 3e-6), np.array([1.0, 2.0])).shape == (2,)
    with pytest.raises(Mismatch) as caught:
        expect(actual, np.array([1.0, 2.0]))
    assert caught.value.difference.kind == kind


@pytest.mark.parametrize(
    ("actual", "expected", "words"),
    [
        ({"W1": np.ones(2)}, {"W1": np.ones((2, 1))}, "grads['W1'] has the wrong shape."),
        ({}, {"W1": 1.0}, "grads has no key 'W1'."),
        ({"1": 1}, {1: 1}, "grads has no key 1."),
        ({"a": 1, "b": 2}, {"a": 1}, "grads has a key too many."),
        ([{"a": "x"}, {"a": "y"}], [{"a": "x"}, {"a": "z"}], "grads[1]['a'] has the wrong value."),
        ([np.ones(2)], [np.ones(2), np.ones(3)], "grads has the wrong length."),
        ([1], {1}, "grads is the wrong kind of value."),
        (TABLE.drop(columns="mass"), TABLE, "grads has no column 'mass'."),
        (TABLE.fillna({"mass": 0}), TABLE, "grads['mass'] has the wrong value."),
        (TABLE.reset_index(drop=True), TABLE, "grads.index has the wrong value."),
    ],
)
def test_the_difference_names_the_part(actual, expected, words):
    with pytest.raises(Mismatch) as caught:
        expect(actual, expected, "grads")
    assert caught.value.difference.summary == words
