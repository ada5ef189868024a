"""One assignment with a class, a variable, a joined exercise, a forbidden call, files, and answers that a TA marks."""

import base64
import contextlib
import json
import re
import subprocess
import sys

import nbformat
import pytest

from neuronkit.authoring.generate import generate, generated_files, write_files
from neuronkit.authoring.release.leaks import find_leaks
from neuronkit.authoring.release.student import student_files
from neuronkit.authoring.verify import verify_assignment
from neuronkit.judge.pool import Worker
from neuronkit.model.course import Course
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import Work

pytestmark = pytest.mark.slow
SOURCE = """\
# %% [markdown]
# # Lab

# %%
import numpy as np
from lab_tools import read

heights = read("tables/heights.csv")

# %%
def slope(f, x):
    # forbidden: np.gradient, sorted, .argsort, first
    ### BEGIN SOLUTION
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5
    ### END SOLUTION

# %%
class Centre:
    def fit(self, values):
        # BEGIN SOLUTION
        self.middle = np.median(values)
        return self
        # END SOLUTION

    def apply(self, values):
        # BEGIN SOLUTION
        return np.subtract(values, self.middle)
        # END SOLUTION

# %%
tallest = np.amax(heights, axis=None) # SOLUTION

# %% exercise ends: first, last
def first(values):
    return next(iter(values))  # SOLUTION

# %% exercise ends
# BEGIN SOLUTION
def last(values):
    return list(values).pop()
# END SOLUTION

# %% question
# title: Why
# ask: Why the median?
# kind: text
# rubric: It names outliers.
why = "It ignores outliers altogether."

# %% question picture
# title: Plot
# ask: Plot the heights.
# kind: plot
import matplotlib.pyplot as plt
plt.plot(heights)
plt.show()
"""
SUITE = {
    "test_slope": "def test_it(student, rng):\n    student.slope.matches(lambda t: t**3, rng.uniform(1, 2))",
    "test_Centre": "def test_it(student, rng):\n    student.Centre().fit(rng.normal(size=5)).apply.matches([1.0, 2.0])",
    "test_tallest": "def test_it(student):\n    student.tallest.matches()",
    "test_ends": "def test_a(student):\n    student.first.matches([1, 2])\n"
    "def test_b(student):\n    student.last.matches([1, 2])",
    "examples": """EXAMPLES = [
    "slope(lambda x: x**2, 3.0)",
    "model = Centre().fit([1, 2, 9])\\nmodel.apply([5])",
    "Centre().fit([1, 3, 20]).apply([0])",
    "last([4, 5])",
]""",
    "mistakes": """import solution
from neuronkit.suite import mistake
@mistake("Centre.mean", what="You take the mean.", why="Outliers move it.", hint="Sort them.")
class WithMean(solution.Centre):
    def fit(self, values):
        self.middle = sum(values) / len(values)
        return self""",
}
CONFIG = """seed: 5123498
default_assignment: lab
allowed_imports: []
assignments:
  lab:
    allowed_imports: [numpy, matplotlib]
    points: {slope: 1, Centre: 1, tallest: 1, ends: 1}
    written_points: {why: 1, picture: 1}
"""
SOLVED = SOURCE.partition("# %% question")[0]


def write_lab(root, source=SOURCE):
    files = {f"autograder/suites/lab/{name}.py": text for name, text in SUITE.items()}
    files |= {"grading_config.yml": CONFIG, "solutions/lab/solution.py": source}
    files |= {f"solutions/lab/tables/{name}.csv": "1.5\n1.93\n" for name in ("heights", "weights")}
    files["solutions/lab/lab_tools.py"] = "from numpy import loadtxt as read\n"
    write_files(root, {name: text.encode() for name, text in files.items()})
    return Course(root).assignment("lab")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return write_lab(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def judge(lab):
    with contextlib.closing(Worker(lab)) as worker:
        yield lambda text: worker.judge(Work("lab", text.encode()))


def failed(result):
    assert result.judgement.status == "graded", result.judgement.message
    return {name: found for name, found in result.judgement.exercises.items() if not found.passed}


def faults_of(assignment):
    findings = []
    generate(assignment)
    verify_assignment(assignment, 1, findings.append)
    return [fault for finding in findings for fault in finding.faults]


def self_check(lab, folder, work):
    write_files(folder, student_files(lab) | {"lab.py": work.encode()})
    return subprocess.run([sys.executable, "selfcheck.py"], cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_it_verifies_and_its_files_go_out(lab):
    assert faults_of(lab) == []
    assert generated_files(lab).keys() == {"lab.py", "lab.ipynb", "lab_tools.py", "tables/heights.csv"}


def test_verify_finds_a_file_that_a_demo_needs_and_students_lack(tmp_path):
    source = SOURCE + """# %%\nif __name__ == "__main__":\n    read("tab" + "les/wei" + "ghts.csv")\n"""
    [fault] = faults_of(write_lab(tmp_path, source))
    assert f"solution.py, line {source.count(chr(10))}: FileNotFoundError" in fault


def test_an_empty_model_answer_is_no_leak(tmp_path):
    lab = write_lab(tmp_path, SOURCE.replace("It ignores outliers altogether.", ""))
    assert find_leaks(lab, generated_files(lab)) == []


def test_an_object_cannot_match_anything(tmp_path):
    assignment = write_lab(tmp_path)
    (assignment.suite_folder / "test_Centre.py").write_text("def test_it(student):\n    student.Centre.matches()")
    with pytest.raises(AuthorError, match=r"test_Centre.py, line 2: .* cannot be compared"):
        faults_of(assignment)


def test_the_stubs_name_what_is_graded(lab):
    script = generated_files(lab)["lab.py"].decode()
    assert "tallest = ...\n" in script and "def last(values):\n    raise NotImplementedError" in script
    assert "SOLUTION" not in script and script.count("raise NotImplementedError") == 5


@pytest.mark.parametrize(
    ("use", "forbidden"),
    [
        ("sorted([])", "sorted"),
        ("from numpy import gradient as g; g", "np.gradient"),
        ("import numpy; numpy.gradient", "np.gradient"),
        ("np.ones(2).argsort()", ".argsort"),
        ("helper()", "sorted"),
        ("first([0])", "first"),
        ("sorted = 1; x += 0 * sorted", None),
        ("'sorted(x)'  # np.gradient", None),
    ],
)
def test_a_forbidden_call_costs_its_exercise_under_any_name(judge, use, forbidden):
    work = SOLVED.replace("### BEGIN SOLUTION", use) + "def helper():\n    return sorted([])\n"
    problems = {name: found.problem for name, found in failed(judge(work)).items()}
    assert problems == ({"slope": f"It uses `{forbidden}`, which this exercise forbids."} if forbidden else {})


def test_wrong_work_is_shown_the_example_as_it_was_written(judge):
    found = failed(judge(SOLVED.replace("median", "mean").replace("2e-5", "1e-5").replace("pop()", "pop(0)")))
    assert found.keys() == {"slope", "Centre", "ends"}
    assert found["slope"].example.call == "slope(lambda x: x**2, 3.0)"
    assert [known.id for known in found["Centre"].diagnoses] == ["Centre.mean"]
    assert found["ends"].example.call == "values = [4, 5]\nlast(values)" and found["ends"].fraction == 0.5


def test_a_variable_is_marked_and_its_value_is_never_shown(judge):
    found = failed(judge(SOLVED.replace("amax", "amin")))["tallest"]
    assert found.problem == "The result has the wrong value." and not found.example


def test_the_self_check_runs_the_examples_and_knows_what_is_forbidden(lab, tmp_path):
    assert "4 of 4 pass" in self_check(lab, tmp_path, SOLVED)
    output = self_check(lab, tmp_path, SOLVED.replace("median", "mean").replace("### BEGIN SOLUTION", "sorted([])"))
    assert "You take the mean." in output and "model.apply([5])" in output and "It uses `sorted`" in output
    assert self_check(lab, tmp_path, generated_files(lab)["lab.py"].decode()).count("not written yet") == 4


def test_untouched_answers_are_blank(lab, judge):
    for name in ("lab.py", "lab.ipynb"):
        assert judge(generated_files(lab)[name].decode()).judgement.written == {"why": "", "picture": ""}


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_a_text_cell_and_a_saved_plot_reach_the_ta(lab, judge, keeps_metadata):
    notebook = json.loads(generated_files(lab)["lab.ipynb"])
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["markdown-why"]["source"][-1] = "Because of outliers."
    cells["question-picture"]["source"][-1] = "plt.plot([1])"
    cells["question-picture"]["outputs"] = [{"output_type": "display_data", "data": {"image/png": "iVBORw0K\n"}}]
    for cell in () if keeps_metadata else cells.values():
        cell["metadata"] = {}
    result = judge(json.dumps(notebook))
    assert result.judgement.written["why"] == "Because of outliers."
    assert result.judgement.written["picture"].startswith("plt.plot([1])\n\n(With plot")
    assert result.display.plots == {"picture": ("iVBORw0K",)}


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_answers_in_other_cells_reach_the_ta(lab, judge, keeps_metadata):
    notebook = json.loads(generated_files(lab)["lab.ipynb"])
    for cell in () if keeps_metadata else notebook["cells"]:
        cell["metadata"] = {}
    notebook["cells"].insert(0, {"cell_type": "markdown", "source": "Name: Ada"})
    assert judge(json.dumps(notebook)).judgement.written == {"why": "", "picture": ""}
    notebook["cells"] += [
        {"cell_type": "code", "source": "import matplotlib.pyplot as plt\nplt.plot([1])"},
        {"cell_type": "markdown", "source": "# Answers\n" * keeps_metadata + "Because of outliers."},
    ]
    result = judge(json.dumps(notebook))
    assert result.judgement.written["why"].endswith("Because of outliers.") and result.display.plots["picture"]


def test_what_the_handouts_own_cells_drew_is_no_answer(lab, judge):
    notebook = json.loads(generated_files(lab)["lab.ipynb"])
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code" and "picture" not in cell["id"]):
        cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": "iVBORw0K"}}]
    assert judge(json.dumps(notebook)).judgement.written["picture"] == ""


def test_an_answer_typed_into_its_prompt_reaches_the_ta(lab, judge):
    notebook = json.loads(generated_files(lab)["lab.ipynb"])
    place = [cell["id"] for cell in notebook["cells"]].index("markdown-why")
    notebook["cells"][place - 1]["source"].append("\n\nBecause of outliers.")
    assert judge(json.dumps(notebook)).judgement.written["why"].endswith("Because of outliers.")


def test_a_plot_whose_heading_is_gone_still_reaches_the_ta(judge):
    assert "plt.plot(heights)" in judge(SOURCE).judgement.written["picture"]
    assert judge(SOLVED).judgement.written == {"why": "", "picture": ""}


def test_a_scripts_plot_is_drawn_for_the_ta(lab, judge):
    code = "import matplotlib.pyplot as plt\nheights = heights * 2\nplt.plot(heights)\nplt.show()"
    script = generated_files(lab)["lab.py"].decode().replace("...  # Replace this line with your code.", code)
    result = judge(script.replace('why = ""', 'why = "Outliers."'))
    [png] = result.display.plots["picture"]
    assert base64.b64decode(png).startswith(b"\x89PNG") and result.judgement.written["why"] == "Outliers."


@pytest.mark.parametrize(
    "cell",
    [
        "# %%\n### BEGIN HIDDEN TESTS\nassert tallest == 1.93\n### END HIDDEN TESTS",
        "# %%\n# HIDDEN\ntallest == 1.93",
        "# %%\n# begin solution\nx = 1\n# end solution",
        "# %%\n# BEGIN SOLUTION\nx = 1",
        "# %%\n# SOLUTION\nx = 1",
        "# %% [markdown]\n# === BEGIN MARK SCHEME ===\n# 2 for the median",
        "# %% [markdown]\n# **SOLUTION:** the median",
        "# %% question\n# ask: Why? <!-- BEGIN SOLUTION -->\n# title: A\nq = 1",
    ],
)
def test_a_marker_that_would_hide_nothing_is_refused(tmp_path, cell):
    with pytest.raises(AuthorError, match=rf"solution.py, line {SOURCE.count(chr(10)) + 2}: .*SOLUTION"):
        write_lab(tmp_path, SOURCE + cell)


def as_notebook(root, change=lambda text: text):
    def cell(text):
        if text.startswith("# %% [markdown]"):
            return nbformat.v4.new_markdown_cell("# Lab")
        return nbformat.v4.new_code_cell(change(text.removeprefix("# %%\n").strip()))

    write_lab(root)
    cells = [*map(cell, re.split(r"(?m)^(?=# %%)", SOURCE)[1:])]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "solutions/lab/solution.ipynb")
    (root / "solutions/lab/solution.py").unlink()
    return Course(root).assignment("lab")


def test_the_source_may_be_a_notebook(lab, tmp_path):
    assert generated_files(as_notebook(tmp_path / "plain")) == generated_files(lab)
    assert faults_of(as_notebook(tmp_path, lambda text: text.replace("import numpy", "%time\nimport numpy"))) == []


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [("np.median(values)", "np.median(values", "cell 4, line 4"), ("kind: text", "kind: txet", "cell 8, line 4")],
)
def test_a_fault_in_a_notebook_is_reported_by_its_cell(tmp_path, old, new, place):
    with pytest.raises(AuthorError, match=f"solution.ipynb, {place}:"):
        as_notebook(tmp_path, lambda text: text.replace(old, new))
