"""Both model solutions, and the shipped data, against libraries that share no code with them."""

import json
import subprocess
import sys
from pathlib import Path

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import ROOT
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from neuronkit.model.course import Course
from neuronkit.judge.reference import ReferenceSolution

TORCH = json.loads((Path(__file__).parent / "torch_figures.json").read_text("utf-8"))
FIRST, SECOND = (ReferenceSolution(Course(ROOT).assignment(name)).solution for name in ("single-neuron", "beyond-one-neuron"))
SCORES = np.concatenate([[0], np.geomspace(1e-9, 1000, 60), -np.geomspace(1e-9, 1000, 60)])


def table(name):
    return np.loadtxt(ROOT / "datasets" / f"{name}.csv", delimiter=",", skiprows=1)


def dataset(name):
    return table(name)[:, :-1], table(name)[:, -1]


def arguments(record, names):
    return [np.array(record[name]) if isinstance(record[name], list) else record[name] for name in names.split()]


def assert_same(results, expected, tolerance=1e-12):
    for result, value in zip(results, expected, strict=True):
        assert np.shape(result) == np.shape(value)
        assert_allclose(result, value, rtol=tolerance, atol=tolerance)


def test_sigmoid_and_forward_agree_with_scipy():
    assert_allclose(FIRST.sigmoid(SCORES), expit(SCORES), rtol=1e-14, atol=1e-300)
    assert_same(FIRST.forward(np.array([[1.0, 2, -1]]), np.array([0.5, -0.3, 0.8]), 0.1), ([expit(-0.8)], [-0.8]))


@pytest.mark.parametrize("label", [0, 1])
def test_the_loss_from_logits_agrees_with_the_definition_in_high_precision(label):
    with mpmath.workdps(600):
        exact = [1 / (1 + mpmath.exp(-mpmath.mpf(z))) for z in SCORES]
        expected = [float(-mpmath.log(a if label else 1 - a)) for a in exact], [float(a - label) for a in exact]
    with np.errstate(over="raise", invalid="raise"):
        assert_same(SECOND.bce_with_logits(SCORES, np.full(len(SCORES), float(label))), expected)


def test_the_loss_from_logits_agrees_with_torch():
    assert_same(SECOND.bce_with_logits(*arguments(TORCH["logits"], "z y")), arguments(TORCH["logits"], "losses dz"))


def test_the_clipped_loss_is_far_from_exact_at_the_extremes():
    z, y = np.array([-1000.0]), np.ones(1)
    assert FIRST.bce_loss(FIRST.sigmoid(z), y) == pytest.approx(SECOND.q1_clipped) == pytest.approx(18.4207, abs=1e-4)
    assert SECOND.bce_with_logits(z, y)[0] == 1000


@pytest.mark.parametrize("record", TORCH["batches"])
def test_the_mean_loss_and_its_gradient_agree_with_autograd(record):
    X, y, w, b, dw, db = arguments(record, "X y w b dw db")
    assert FIRST.bce_loss(FIRST.forward(X, w, b)[0], y) == pytest.approx(record["loss"], abs=1e-12)
    assert_same(FIRST.gradients(X, y, w, b), (dw, db))
    assert FIRST.check_grad(X, y, w, b, dw, db) < 1e-8
    assert FIRST.check_grad(X, y, w, b, dw, db + 0.25) == pytest.approx(0.25)


@pytest.mark.parametrize("record", TORCH["steps"], ids=lambda record: f"{record['activation']}{record['b']:+}")
def test_one_step_agrees_with_autograd(record):
    result = SECOND.neuron_step(*arguments(record, "x w b target lr activation"))
    assert_same(result, arguments(record, "new_w new_b loss"))
    if record["activation"] == "relu":
        assert_same(FIRST.relu_gradients(*arguments(record, "x w b target")), arguments(record, "loss dw db"))


@pytest.mark.parametrize("record", TORCH["runs"], ids=lambda record: record["dataset"])
def test_200_steps_agree_with_torch(record):
    result = FIRST.train_neuron(*dataset(record["dataset"]), record["lr"], 200, False)
    assert_same(result, arguments(record, "w b history"), tolerance=1e-9)


def test_training_reaches_the_optimum_of_unregularised_logistic_regression():
    X, y = dataset("overlapping")
    best = LogisticRegression(alpha=0, tol=1e-12, max_iter=1000).fit(X, y)
    w, b, history = FIRST.train_neuron(X, y, 2.0, 1000, False)
    assert_same((w, b, history[-1]), (best.coef_[0], best.intercept_[0], log_loss(y, best.predict_proba(X))), 1e-6)


def is_separable(X, y):
    margins = (2 * y - 1)[:, None] * np.c_[X, np.ones(len(X))]
    return linprog(np.zeros(margins.shape[1]), A_ub=-margins, b_ub=-np.ones(len(X)), bounds=(None, None)).success


@pytest.mark.parametrize("name", ["blobs", "xor", "noisy_xor", "overlapping"])
def test_the_perceptron_settles_just_where_a_linear_program_finds_a_line(name):
    X, y = dataset(name)
    w, b, mistakes = SECOND.train_perceptron(X, y, 100)
    assert (mistakes[-1] == 0) == is_separable(X, y) == np.array_equal(X @ w + b > 0, y) == (name == "blobs")


@pytest.mark.parametrize(("w", "b"), [((1, 2), -4), ((2, 0), 3), ((0, -2), 3), ((1, -1), 0), ((1e-3, 5), 70)])
def test_the_boundary_is_where_the_neuron_says_one_half(w, b):
    points = np.array(SECOND.decision_boundary(np.array(w, dtype=float), b))
    assert np.linalg.norm(points[0] - points[1]) > 0.1
    assert_allclose(expit(points @ w + b), 0.5, atol=1e-12)


def test_each_loss_curve_has_the_cause_that_the_answer_gives_it():
    curves = {getattr(SECOND, f"run_{n}"): curve for n, curve in enumerate(table("loss_curves").T, start=1)}
    torch = {record["dataset"]: record["history"][:60] for record in TORCH["runs"]}
    assert np.sum(np.diff(curves["A"]) > 0.1) > 20
    assert_allclose(curves["B"], torch["xor"], atol=1e-4)
    assert np.all(np.diff(curves["C"][:20]) < 0) and np.isnan(curves["C"][-15:]).all()
    assert_allclose(curves["D"], torch["overlapping"], atol=1e-4)
    assert_allclose(curves["E"], FIRST.train_neuron(*dataset("blobs"), 0.5, 60, False)[2], atol=1e-4)


def test_the_data_sets_are_what_their_generator_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "datasets" / "make_datasets.py", tmp_path], check=True)
    written, shipped = (
        {p.name: p.read_bytes() for p in folder.glob("*.csv")} for folder in (tmp_path, ROOT / "datasets")
    )
    assert written == shipped
