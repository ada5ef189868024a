"""`neuronkit import`, checked against what the real nbgrader and otter make of the same notebooks and the same work."""

import contextlib
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from authoring.imported import CONFIG, Imported, new_course
from authoring.peer_notebooks import answer, check, nbgrader_cells, otter_cells, question, work_in, write_notebook
from hypothesis import given, settings
from hypothesis import strategies as st

from neuronkit.authoring.generate.notebook import student_notebook
from neuronkit.authoring.importing import import_notebook
from neuronkit.authoring.importing.conversion import Conversion
from neuronkit.authoring.importing.lesson import NotebookError
from neuronkit.authoring.importing.nbgrader import read_nbgrader
from neuronkit.authoring.importing.otter import read_otter
from neuronkit.judge.pool import judge_one
from neuronkit.model.course import Course
from neuronkit.model.errors import UserError
from neuronkit.model.records import Work

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def from_nbgrader(tmp_path_factory):
    return Imported(tmp_path_factory.mktemp("nbgrader"), "source/lab", nbgrader_cells())


@pytest.fixture(scope="module")
def from_otter(tmp_path_factory):
    return Imported(tmp_path_factory.mktemp("otter"), "source", otter_cells())


def test_it_says_what_came_over_and_keeps_every_point(from_nbgrader):
    for words in (
        "runs the code",
        "6 of 7 test cells",
        "Cell 16 did not: it deletes the global `centre`",
        "the blank 0",
    ):
        assert words in from_nbgrader.output
    by_tests = {"centre": 3, "spread": 2, "total": 1, "heaviest": 1, "Noise": 1}
    assert from_nbgrader.assignment.points == by_tests | {"uses_centre": 0.5, "why": 2}


def test_work_in_nbgraders_own_release_gets_nbgraders_scores(from_nbgrader):
    released, cells = from_nbgrader.released_by_nbgrader(), from_nbgrader.cells
    works = {
        "right": work_in(released, cells, {}, "To centre it."),
        "blank": released.read_text(),
        "wrong": work_in(released, cells, {"ValueError": "KeyError", "np.add.reduce": "np.prod", "* 2": "* 3"}, ""),
        "carried": work_in(released, cells, {"values - np": "values + np"}, ""),
    }
    theirs = from_nbgrader.nbgraders_scores(works)
    rows = {name: sum(scores.values()) - scores["why"] - scores["uses_centre"] for name, scores in theirs.items()}
    judged = from_nbgrader.judge(works)
    ours = {name: sum(from_nbgrader.scores(judgement).values()) for name, judgement in judged.items()}
    assert rows == {"right": 8, "blank": 0, "wrong": 5, "carried": 4}
    assert ours == rows | {"carried": 6} and judged["carried"].exercises["spread"].carried == ("centre",)
    assert judged["right"].written["why"] == "To centre it." and "class Noise" in judged["right"].written["uses_centre"]
    assert judged["blank"].written == {"uses_centre": "", "why": ""}
    assert judged["carried"].exercises["centre"].fix.edits[0].after.strip() == "return values - np.mean(values)"
    assert judged["wrong"].exercises["centre"].example.call == "centre([])"


def test_work_in_otters_own_release_gets_otters_scores(from_otter):
    released, cells = from_otter.released_by_otter(), from_otter.cells
    works = {
        "right": work_in(released, cells, {}, "Two are heavy."),
        "wrong": work_in(
            released, cells, {"item * 2": "abs(item) * 2", "names=['mass']": "names=['mass'], header=0"}, ""
        ),
    }
    judged = from_otter.judge(works)
    assert {name: from_otter.scores(each) for name, each in judged.items()} == from_otter.otters_scores(works)
    assert from_otter.scores(judged["wrong"]) == {"q1": 1, "q2": 0, "q3": 1}
    assert [judgement.written for judgement in judged.values()] == [{"q4": "Two are heavy."}, {"q4": ""}]


def test_an_answer_below_otters_check_counts_as_it_does_in_a_renamed_notebook(from_otter):
    notebook = nbformat.read(from_otter.released_by_otter(), 4)
    below = {"right": "[item * 2 for item in items]", "wrong": "[item * 3 for item in items] or None"}
    works = {
        name: notebook_of(*notebook.cells, nbformat.v4.new_code_cell(f"def doubled(items):\n    return {result}"))
        for name, result in below.items()
    }
    judged = from_otter.judge(works)
    theirs = from_otter.otters_scores(works, "ada.ipynb")
    assert {name: from_otter.scores(each) for name, each in judged.items()} == theirs
    assert from_otter.scores(judged["right"])["q1"] == 3 and "item * 3" in judged["wrong"].exercises["q1"].code


def test_otters_env_comes_over_and_a_stub_names_all_that_is_unpacked(tmp_path):
    tests = [
        "def test_a(env):\n    assert 'low' in env and env['low'] == 1 and env.get(\"high\") == 2\n\ntest_a(globals())",
        "def test_b(env, low):\n    assert low in env.values()\n\ntest_b(globals(), low)",
    ]
    solution = nbformat.v4.new_code_cell("# BEGIN SOLUTION\nlow, high, step, _ = 1, 2, 3, 4\n# END SOLUTION")
    cells = [
        nbformat.v4.new_raw_cell("# ASSIGNMENT CONFIG\ntests:\n  ok_format: false"),
        *question("name: q1\npoints: 2", "Set the range.", solution, *((test, "") for test in tests)),
    ]
    imported = Imported(tmp_path, "source", cells)
    assert "1 of 2 test cells" in imported.output and "looks through the student's globals" in imported.output
    [stub] = [cell.stub for cell in imported.assignment.cells if cell.kind == "exercise"]
    assert stub == "low = ...\nhigh = ...\nstep = ..."
    works = {name: notebook_of(nbformat.v4.new_code_cell(f"low, high = 1, {name}")) for name in "23"}
    assert [imported.scores(each) for each in imported.judge(works).values()] == [{"q1": 1}, {"q1": 0}]


@pytest.mark.parametrize(("tool", "secrets"), [("nbgrader", ["-30", "secret", "== 21", "bias"]), ("otter", ["17.5"])])
def test_it_verifies_and_releases_with_only_the_visible_tests(request, tool, secrets):
    imported = request.getfixturevalue(f"from_{tool}")
    instructor, folder = imported.instructor, imported.instructor.root / "out/lab"
    instructor.run("verify", "--assignment", "lab")
    for target in ("student", "otter", "nbgrader"):
        instructor.run(
            "release", "--for", target, "--out", "out" if target == "student" else target, "--assignment", "lab"
        )
    spec = (folder / "selfcheck.py").read_text().partition("SPEC = read_spec")[2] + (folder / "lab.py").read_text()
    assert not [secret for secret in secrets if secret in spec]
    assert {path.name for path in folder.rglob("*.csv")} == {"masses.csv"}
    assert any(
        name.endswith("masses.csv") for name in zipfile.ZipFile(instructor.root / "otter/autograder.zip").namelist()
    )
    assert (instructor.root / "nbgrader/source/lab/data/masses.csv").is_file()

    def self_check(work):
        (folder / "lab.py").write_text(work)
        return subprocess.run(
            [sys.executable, "selfcheck.py"], cwd=folder, capture_output=True, encoding="utf-8"
        ).stdout

    solution, count = instructor.read("solutions/lab/solution.py"), len(imported.assignment.exercises)
    assert f"0 of {count} pass" in self_check((folder / "lab.py").read_text())
    assert f"{count} of {count} pass" in self_check(solution)
    output = self_check(solution.replace("values - np", "values + np").replace("item * 2", "item * 3"))
    assert ("Expected: [-1, 1]\n    You gave: [3.0, 5.0]" if tool == "nbgrader" else "You gave: [3, 6]") in output


def test_a_reused_variable_is_marked_where_it_stood_even_without_the_test_cells(from_nbgrader):
    cells = [cell for cell in nbgrader_cells() if not cell.metadata.get("nbgrader", {}).get("grade")]
    ours = student_notebook(from_nbgrader.assignment)
    solutions = (cell.text for cell in from_nbgrader.assignment.cells if cell.kind == "exercise")
    for cell in (cell for cell in ours.cells if cell.metadata.neuronkit.kind == "exercise"):
        cell.source = next(solutions)
    unchecked = [cell for cell in ours.cells if cell.metadata.neuronkit.kind != "check"]
    works = {"theirs": notebook_of(*cells), "ours": notebook_of(*ours.cells), "unchecked": notebook_of(*unchecked)}
    for name, judgement in from_nbgrader.judge(works).items():
        assert [result.passed for result in judgement.exercises.values()] == [True] * 5, name


FIRST = [
    nbformat.v4.new_code_cell("import numpy as np\nfrom sklearn.linear_model import Ridge"),
    answer("a", "def f(x):\n    ### BEGIN SOLUTION\n    return x + 1\n    ### END SOLUTION\nmodel = Ridge()"),
    check("first", 1, "assert f(1) == 2\nassert isinstance(model, Ridge) and not isinstance(model, (int, dict))"),
]
NOT_CARRIED = {
    "import inspect\nassert 'for' not in inspect.getsource(f)": "reads the student's source",
    "kept = np.sum\nnp.sum = None\nassert f(1) == 2\nnp.sum = kept": "replaces `np.sum`",
    "from unittest import mock\nwith mock.patch('numpy.sum'):\n    f(1)": "with `mock.patch`",
    "f = lambda x: 2\nassert f(1) == 2": "replaces the function `f`",
    "(f(1) == 2) * 0.5": "partial credit",
    "assert f(1) == 3": ", at `assert f(1) == 3`)",
    "v = np.ones(2)\nassert not np.shares_memory(f(v), v)": "with `shares_memory`",
    "assert 'x' not in vars(f)": "with `vars`",
    "assert np.pi > 3": "uses none of",
    "### AUTOTEST f(1)": "autotest",
    "import time\nstart = time.perf_counter()\nf(1)\nassert time.perf_counter() - start < 9": "reads the clock",
    "assert 'g' not in dir() and f(1) == 2": "looks through the student's globals",
    "assert open('secret.csv').read()": "uses none of",
}


def test_each_test_that_cannot_be_carried_is_named_and_goes_to_a_ta(tmp_path):
    tests = [check(f"t{number}", 2, code) for number, code in enumerate(NOT_CARRIED)]
    old = check(
        "nose",
        1,
        "from nose.tools import assert_equal, assert_raises\nassert_equal(f(2), 3)\nassert_raises(TypeError, f, '')",
    )
    course = Course(new_course(tmp_path).root)
    conversion = import_notebook(course, write_notebook(tmp_path, [*FIRST, *tests, old]), "lab").conversion
    assert [each.test.cell for each in conversion.left_out] == list(range(4, 4 + len(tests)))
    for words, each in zip(NOT_CARRIED.values(), conversion.left_out, strict=True):
        assert words in each.reason
    assert sum(conversion.points.values()) == 2 and list(conversion.written_points.values()) == [2] * len(tests)


def test_cells_that_start_with_a_space_are_read_as_jupyter_reads_them(tmp_path):
    cells = [
        nbformat.v4.new_code_cell(" one = 1\ntwo = 2"),
        FIRST[1],
        check("t", 1, " assert f(one) == two\nassert f(2) == 3"),
    ]
    assert "1 of 1 test cells came over" in Imported(tmp_path, "source", cells).output


def test_a_solution_cell_that_fails_costs_only_its_own_tests(tmp_path):
    old = answer("b", "### BEGIN SOLUTION\nparts = np.removed_long_ago([1])\ntotal = sum(parts)\n### END SOLUTION")
    cells = [*FIRST[:2], check("works", 1, "assert f(1) == 2"), old, check("sums", 2, "assert total == 1")]
    course = Course(new_course(tmp_path).root)
    conversion = import_notebook(course, write_notebook(tmp_path, cells), "lab").conversion
    assert (conversion.points, conversion.written_points) == ({"f": 1}, {"sums": 2})
    assert "removed_long_ago" in conversion.left_out[0].reason


def test_a_visible_test_that_fails_in_pytests_way_is_shown_like_any_other(tmp_path):
    code = "import pytest\nif 'f' not in dir():\n    raise NameError\nwith pytest.raises(TypeError):\n    f('')"
    imported = Imported(tmp_path, "source", [*FIRST[:2], check("refuses", 1, code)])
    result = imported.judge({"lax": notebook_of(answer("a", "def f(x):\n    return x"))})["lax"].exercises["f"]
    assert not result.passed and "DID NOT RAISE" in result.example.actual


def test_models_that_use_thread_pools_can_be_fitted_in_confinement(tmp_path):
    fitting = (
        "from sklearn.cluster import KMeans\nfrom sklearn.neighbors import KNeighborsClassifier\n"
        "from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier\n"
        "from sklearn.linear_model import LogisticRegression\nfrom sklearn.model_selection import cross_val_score\n"
        "X = np.vstack([np.eye(20), 9 + np.eye(20)])\n"
        "kinds = KNeighborsClassifier, HistGradientBoostingClassifier, RandomForestClassifier, LogisticRegression\n"
        "### BEGIN SOLUTION\ny = KMeans(2).fit_predict(X)\n"
        "models = [kind() for kind in kinds] + [kind(n_jobs=-1) for kind in kinds[::2]]\n"
        "scores = [cross_val_score(each, X, y, cv=2, n_jobs=-1).mean() for each in models]\n### END SOLUTION"
    )
    cells = [FIRST[0], answer("a", fitting), check("fitted", 1, "assert len(scores) == 6 and min(scores) >= 0.5")]
    assert "1 of 1 test cells came over" in Imported(tmp_path, "source", cells).output


def test_a_model_that_one_test_fits_is_the_same_fitted_model_in_the_next(tmp_path):
    model = (
        "class Mean:\n    def fit(self, y):\n        ### BEGIN SOLUTION\n        self.mean_ = sum(y) / len(y)\n"
        "        return self\n        ### END SOLUTION\n    def predict(self):\n        return self.mean_"
    )
    tests = [check("fits", 1, "m = Mean()\nassert m.fit([1, 3]) is m"), check("predicts", 2, "assert m.predict() == 2")]
    imported = Imported(tmp_path, "source", [answer("a", model), *tests])
    versions = {"right": "return self", "nothing": "pass", "a copy": "return __import__('copy').copy(self)"}
    works = {
        name: notebook_of(answer("a", model.replace("return self\n", f"{end}\n"))) for name, end in versions.items()
    }
    scores = {name: imported.scores(judgement)["Mean"] for name, judgement in imported.judge(works).items()}
    assert scores == {"right": 3, "nothing": 2, "a copy": 2}


def test_a_task_always_goes_to_a_ta_with_what_the_student_added(tmp_path):
    task = nbformat.v4.new_markdown_cell("Try it out.\n=== BEGIN MARK SCHEME ===\nTwo trials\n=== END MARK SCHEME ===")
    task.metadata.nbgrader = {"task": True, "grade_id": "trials", "points": 4}
    root = new_course(tmp_path).root
    import_notebook(Course(root), write_notebook(tmp_path, [FIRST[1], check("t", 1, "assert f(1) == 2"), task]), "lab")
    assignment, work = Course(root).assignment("lab"), notebook_of(FIRST[1], nbformat.v4.new_markdown_cell("I did."))
    assert assignment.questions[0].rubric == "Two trials" and assignment.points["trials"] == 4
    assert judge_one(assignment, Work("lab.ipynb", work.encode())).judgement.written["trials"].endswith("I did.")


def notebook_of(*cells):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(cells)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (notebook_of(*FIRST)[:300], "damaged"),
        (
            notebook_of(nbformat.v4.new_code_cell("x = 1"), check("t", 1, "assert x == 1")),
            "no cell that is marked as an answer",
        ),
        ("print('a script')", "not a Jupyter notebook"),
        ('{"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": [{"source": 3}]}', "damaged"),
        (notebook_of(FIRST[0]), "neither nbgrader's"),
        (notebook_of(*FIRST[:2]), "no test cells"),
        (notebook_of(answer("a", "### BEGIN SOLUTION\nx = 1"), FIRST[2]), "cell 1: line 1: this `# BEGIN SOLUTION`"),
        (notebook_of(FIRST[1], check("t", 1, "### BEGIN HIDDEN TESTS\nf(1)")), "cell 2: each `BEGIN HIDDEN TESTS`"),
        (notebook_of(FIRST[1], check("t", "many", "f(1)")), "cell 2: its points"),
        (notebook_of(FIRST[1], check("t", 1, "assert f(1) == 5")), "No test with points"),
        (notebook_of(*otter_cells()[:5]), "cell 3: this question has no `# END QUESTION`"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_or_foreign_file_changes_nothing(tmp_path, content, message):
    root = new_course(tmp_path).root
    (tmp_path / "lab.ipynb").write_text(content)
    with pytest.raises(UserError, match="Nothing was changed") as raised:
        import_notebook(Course(root), tmp_path / "lab.ipynb", "lab")
    assert message in str(raised.value)
    assert [path.read_text() for path in root.iterdir()] == [CONFIG]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(is_otter=st.booleans(), data=st.data())
def test_a_notebook_with_cells_lost_and_lines_lost_or_indented_is_converted_or_refused(is_otter, data):
    cells = otter_cells() if is_otter else nbgrader_cells()
    for cell in data.draw(st.lists(st.sampled_from(cells), max_size=3)):
        lines = cell.source.split("\n")
        number = data.draw(st.integers(0, len(lines) - 1))
        lines[number : number + 1] = data.draw(st.sampled_from([[], [f" {lines[number]}"]]))
        cell.source = "\n".join(lines)
    del cells[data.draw(st.integers(0, len(cells) - 1))]
    notebook = nbformat.v4.new_notebook(cells=cells)
    with contextlib.suppress(NotebookError):
        lesson = read_otter(notebook, Path()) if is_otter else read_nbgrader(notebook)
        conversion = Conversion(lesson, {})
        kept = sum(conversion.points.values()) + sum(each.test.points for each in conversion.left_out)
        assert kept == pytest.approx(sum(test.points for test in lesson.tests))
