"""The model solution of first-network, and what its handout says of the data, against PyTorch and scikit-learn."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import ROOT
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from neuronkit.judge.reference import ReferenceSolution
from neuronkit.model.course import Course

TORCH = json.loads((Path(__file__).parent / "torch_figures.json").read_text("utf-8"))
MODEL = ReferenceSolution(Course(ROOT).assignment("first-network")).solution
FILES = [
    "solutions/first-network/digits_training.csv",
    "solutions/first-network/digits_practice.csv",
    "autograder/suites/first-network/digits_held_out.csv",
]
TABLES = [np.loadtxt(ROOT / name, delimiter=",", skiprows=1) for name in FILES]
TRAINING, PRACTICE, HELD_OUT = ((table[:, :-1] / 16, table[:, -1] % 2) for table in TABLES)


def arrays(record):
    return {key: np.array(value) for key, value in record.items()}


def assert_same(result, expected, tolerance=1e-12):
    assert result.keys() == expected.keys()
    for key, value in expected.items():
        assert np.shape(result[key]) == np.shape(value)
        assert_allclose(result[key], value, rtol=tolerance, atol=tolerance)


def accuracy(model, rows):
    return np.mean(model.predict(rows[0]) == rows[1])


@pytest.mark.parametrize("record", TORCH["networks"])
def test_both_passes_and_the_numeric_gradient_agree_with_autograd(record):
    X, y, params = np.array(record["X"]), np.array(record["y"]), arrays(record["params"])
    cache = MODEL.forward_pass(params, X)
    assert_same(cache, record["cache"])
    assert MODEL.mean_loss(cache["z"], y) == pytest.approx(record["loss"], abs=1e-12)
    assert_same(MODEL.backward_pass(params, cache, X, y), record["grads"])

    def measured(key):
        return MODEL.numeric_gradient(
            lambda value: MODEL.mean_loss(MODEL.forward_pass(params | {key: value}, X)["z"], y), params[key]
        )

    assert_same({key: measured(key) for key in params}, record["grads"], 1e-8)


def test_it_learns_xor_step_for_step_as_torch_does():
    X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 1, 1, 0])
    net = MODEL.Network().fit(X, y)
    assert_same(net.params, TORCH["network_run"]["params"], 1e-9)
    assert_allclose(net.losses, TORCH["network_run"]["losses"], rtol=1e-9)
    assert accuracy(net, (X, y)) == 1


def test_the_results_stand_in_the_worked_examples_in_order():
    params, X = arrays({"W1": [[0.5, -1]], "b1": [0, 1], "w2": [1, 2], "b2": 0.5}), np.array([[2.0]])
    cache, pair = MODEL.forward_pass(params, X), np.array([[1.0], [-1.0]])
    net = MODEL.Network(hidden=2, lr=1.0, steps=2).fit(pair, np.array([1.0, 0.0]))
    results = {
        MODEL.numeric_gradient: [MODEL.numeric_gradient(lambda v: v[0] * v[1] ** 2, np.array([2.0, 3.0]))],
        MODEL.init_params: MODEL.init_params(1, 2, np.random.default_rng(0)).values(),
        MODEL.forward_pass: cache.values(),
        MODEL.backward_pass: MODEL.backward_pass(params, cache, X, np.ones(1)).values(),
        MODEL.Network: [net.losses, net.predict(pair)],
    }
    for function, values in results.items():
        printed = map(float, re.findall(r"-?\d+\.?\d*", function.__doc__.partition("Example:")[2]))
        for value in np.hstack([np.ravel(each) for each in values]):
            assert round(float(value), 4) in printed, function.__name__


def test_the_digits_are_what_their_script_writes_and_no_row_is_in_two_tables(tmp_path):
    subprocess.run([sys.executable, ROOT / "solutions/first-network/make_digits.py", tmp_path], check=True)
    assert all((tmp_path / name).read_bytes() == (ROOT / name).read_bytes() for name in FILES)
    assert [len(table) for table in TABLES] == [500, 500, 797]
    rows = set(map(tuple, np.vstack(TABLES)))
    assert len(rows) == 1797 and rows == set(map(tuple, np.column_stack(load_digits(return_X_y=True))))


@pytest.mark.parametrize("weakness_of_penalty", [0.1, 1, 10, 1000])
def test_one_neuron_gets_about_90_percent_and_no_marks(weakness_of_penalty):
    neuron = LogisticRegression(alpha=1 / weakness_of_penalty, max_iter=5000).fit(*TRAINING)
    assert 0.88 < accuracy(neuron, HELD_OUT) < 0.92


@pytest.mark.parametrize("hidden", [4, 9, 16])
def test_the_longest_stride_allowed_does_not_let_rounding_change_a_mark(hidden):
    net, nudged = (MODEL.Network(hidden, lr, 300).fit(*TRAINING) for lr in (2.0, 2.0 - 1e-15))
    assert np.array_equal(net.predict(HELD_OUT[0]), nudged.predict(HELD_OUT[0]))


def test_settings_that_reach_96_percent_in_practice_reach_the_goal():
    nets = (MODEL.Network(hidden, lr, 300).fit(*TRAINING) for hidden in range(4, 17, 2) for lr in (1.5, 1.75, 2.0))
    held_out = [accuracy(net, HELD_OUT) for net in nets if accuracy(net, PRACTICE) >= 0.96]
    assert len(held_out) >= 3 and min(held_out) >= 0.94
