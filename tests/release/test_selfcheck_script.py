import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from judging import copy_course, single_neuron
from release.as_student import python, solved_notebook, solved_script
from samples import FUNCTIONS, ROOT, with_body

from neuronkit.authoring.generate import write_files
from neuronkit.authoring.generate.notebook import notebook_bytes
from neuronkit.authoring.release.selfcheck_file import engine_modules
from neuronkit.authoring.release.student import student_files
from neuronkit.model.course import Course

pytestmark = pytest.mark.slow
OLDEST_PYTHON = Path(sys.prefix, "students", "bin", "python")
SOLVED = solved_script(single_neuron())
MIRRORED = with_body("sigmoid", "return 0.5 - 0.5 * np.tanh(z / 2)")["sigmoid"]


def check(folder, added, **variables):
    (folder / "single_neuron.py").write_text(f"{SOLVED}\n{added}\n", "utf-8")
    run = python(folder, "selfcheck.py", **variables)
    assert not run.stderr
    return run.returncode, " ".join(run.stdout.split())


def test_our_package_is_out_of_reach_in_these_tests(folder):
    assert "ModuleNotFoundError" in python(folder, "-c", "import neuronkit.model.records").stderr


def test_the_self_check_needs_only_numpy_and_python_3_10():
    for name, source in engine_modules().items():
        for node in ast.parse(source, name, feature_version=(3, 10)).body:
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                top = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
                assert top in {"numpy", "neuronkit", *sys.stdlib_module_names} - {"resource", "fcntl", "signal"}, name


def test_the_self_checks_patterns_compile_on_python_3_10():
    """Possessive quantifiers and atomic groups came with 3.11."""
    for name, source in engine_modules().items():
        assert not re.findall(r""".*\br["'].*(?:(?<!\\)[*+?}]\+|\(\?>).*""", source), name


@pytest.fixture
def on_python_3_10(tmp_path):
    if not OLDEST_PYTHON.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run .ci/students-python first")
    environment = os.environ | {"MPLBACKEND": "agg"}
    return lambda script: subprocess.run(
        [OLDEST_PYTHON, "-I", script], cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )


def test_a_release_works_on_python_3_10(any_assignment, tmp_path, on_python_3_10):
    write_files(tmp_path, student_files(any_assignment))
    assert on_python_3_10("selfcheck.py").stdout.count("not written yet") == len(any_assignment.functions)
    (tmp_path / f"{any_assignment.stem}.py").write_text(solved_script(any_assignment), "utf-8")
    checked = on_python_3_10("selfcheck.py")
    assert checked.returncode == 0 and "does not promise full marks" in checked.stdout, checked.stderr


def test_a_mistake_is_named_on_python_3_10(tmp_path, on_python_3_10):
    write_files(tmp_path, student_files(single_neuron()))
    expected = check(tmp_path, MIRRORED)[1]
    assert "Your sigmoid is mirrored" in expected
    assert " ".join(on_python_3_10("selfcheck.py").stdout.split()) == expected


def test_untouched_then_solved(any_assignment, tmp_path):
    write_files(tmp_path, student_files(any_assignment))
    script = f"{any_assignment.stem}.py"
    demos, checked = python(tmp_path, script, MPLBACKEND="agg"), python(tmp_path, "selfcheck.py")
    assert demos.returncode == 0 and "not written yet" in demos.stdout
    assert checked.returncode == 1 and checked.stdout.count("not written yet") == len(any_assignment.functions)
    (tmp_path / script).write_text(solved_script(any_assignment), "utf-8")
    checked = python(tmp_path, "selfcheck.py")
    assert checked.returncode == 0 and "does not promise full marks" in checked.stdout


def test_plain_pytest(folder):
    assert "8 failed" in python(folder, "-m", "pytest").stdout
    check(folder, MIRRORED)
    wrong = python(folder, "-m", "pytest").stdout
    assert "mirrored" in wrong and "1 failed, 3 passed, 4 skipped" in wrong
    check(folder, "")
    assert python(folder, "-m", "pytest").returncode == 0


def test_the_notebook_is_checked_when_the_work_is_there(folder):
    (folder / "single_neuron.ipynb").write_bytes(notebook_bytes(solved_notebook(single_neuron())))
    run = python(folder, "selfcheck.py")
    assert run.returncode == 0 and "Checking single_neuron.ipynb" in run.stdout
    absent = python(folder, "selfcheck.py", "mine.py")
    assert absent.returncode == 1 and "mine.py: No such file" in absent.stdout


@pytest.mark.parametrize("name", ["single_neuron (1).ipynb", "Copy of my work.IPYNB"])
@pytest.mark.parametrize("lone", [True, False])
def test_a_renamed_notebook_is_found(folder, name, lone):
    for stub in folder.glob("single_neuron.*") if lone else ():
        stub.unlink()
    (folder / name).write_bytes(notebook_bytes(solved_notebook(single_neuron())))
    run = python(folder, "selfcheck.py")
    assert run.returncode == 0 and f"Checking {name}" in run.stdout


@pytest.mark.parametrize(
    ("added", "words"),
    [
        (MIRRORED, "Your sigmoid is mirrored"),
        (MIRRORED, "forward: cannot be checked until sigmoid passes"),
        ("from scipy.special import expit as sigmoid", "It uses scipy, which is not an allowed import"),
        ("def forward(X, w):\n    return X @ w", "as the handout defines it: `def forward(X, w, b):`"),
        (FUNCTIONS["train_neuron"].replace("steps=200", "steps=100"), "default arguments"),
        (FUNCTIONS["train_neuron"].replace("lr=0.5", "lr=0.1"), "default arguments"),
        (FUNCTIONS["train_neuron"].replace("lr=0.5, steps=200", "lr, steps"), "default arguments"),
        (FUNCTIONS["check_grad"].replace("h=1e-6", "h=1e-5"), "def check_grad(X, y, w, b, dw, db, h=1e-6):"),
        ("def forward(X, w, b):\n    raise NotImplementedError", "An unfinished definition comes after yours"),
        (FUNCTIONS["train_neuron"].replace("range(steps)", "range(min(steps, 20))"), "should have length 25"),
        (with_body("forward", "z = np.squeeze(X @ w + b)\nreturn sigmoid(z), z")["forward"], "✗ forward"),
        (with_body("forward", "z = np.clip(X @ w + b, -500, 500)\nreturn sigmoid(z), z")["forward"], "✗ forward"),
        ("q1_why = 'the flat one'", "q1_why: It cannot be read as a choice"),
        ("q1_why = None\nq1_why = flat", "Letters go in quotes"),
        ("q4_z = 'minus a bit'", "q4_z: It cannot be read as one number"),
        ("q2_data = None", "Not answered yet: q2_data"),
    ],
    ids=range(16),
)
def test_faults_are_told(folder, added, words):
    code, text = check(folder, added)
    assert code == 1 and words in text


def test_rounded_points_are_caught(tmp_path):
    assignment = Course(ROOT).assignment("beyond-one-neuron")
    rounded = solved_script(assignment).replace("return p, q", "return p.round(4), q.round(4)")
    write_files(tmp_path, student_files(assignment) | {"beyond_one_neuron.py": rounded.encode()})
    assert "✗ decision_boundary" in python(tmp_path, "selfcheck.py").stdout


def test_a_misspelt_name_is_pointed_out(folder):
    (folder / "mine.py").write_text(SOLVED.replace("def relu_gradients", "def relu_gradient"), "utf-8")
    assert "called `relu_gradient`" in python(folder, "selfcheck.py", "mine.py").stdout


@pytest.mark.parametrize(
    "added",
    [
        FUNCTIONS["bce_loss"].replace("eps=1e-8", "eps=1e-12, weights=None"),
        "def sigmoid(scores):\n    print('hello')\n    return 0.5 + 0.5 * np.tanh(scores / 2)",
        "import torch\n%matplotlib inline\nwhile True:\n    pass",
        "q1_why = 'a'\nq3_parameters = '768'\nq1_in_words = ''",
    ],
    ids=["other-eps", "renamed", "unused", "wrong-but-readable"],
)
def test_what_costs_nothing_for_its_form_passes(folder, added):
    assert check(folder, added, PYTHONIOENCODING="cp1252")[0] == 0


def test_a_module_of_the_students_own_is_loaded(folder):
    (folder / "mine.py").write_text(f"import numpy as np\n{FUNCTIONS['sigmoid']}")
    assert check(folder, "from mine import sigmoid")[0] == 0
    (folder / "single_neuron.py").write_text("from mine import sigmoid")
    assert "Checking single_neuron.py" in python(folder, "selfcheck.py").stdout


def test_a_magic_inside_a_function_is_mended_without_ipython(folder):
    (folder / "IPython.py").write_text("raise ImportError")
    assert check(folder, with_body("sigmoid", "%time pass\n!ls\nreturn (1 + np.tanh(z / 2)) / 2")["sigmoid"])[0] == 0


@pytest.mark.parametrize("top", [True, False])
def test_an_allowed_package_that_is_not_installed_is_no_failure(folder, top):
    without = "import runpy, sys; sys.modules['matplotlib'] = None; runpy.run_path('selfcheck.py', run_name='__main__')"
    line = "from matplotlib.pyplot import plot\n"
    sigmoid = with_body("sigmoid", line * (not top) + "plot(z)\nreturn (1 + np.tanh(z / 2)) / 2")["sigmoid"]
    (folder / "single_neuron.py").write_text(f"{SOLVED}\n{line * top}{sigmoid}", "utf-8")
    run = python(folder, "-c", without)
    assert run.returncode == 0 and "sigmoid: cannot be checked, since matplotlib is not installed" in run.stdout


def test_hints_and_examples_follow_the_config(folder, tmp_path):
    assert "Hint: Try z = 2" in (shown := check(folder, MIRRORED)[1]) and "Expected:" in shown
    config = copy_course(tmp_path / "course") / "grading_config.yml"
    config.write_text(config.read_text("utf-8").replace(": true", ": false"), "utf-8")
    files = student_files(single_neuron(config.parent))
    write_files(folder, files)
    text = check(folder, MIRRORED)[1]
    assert "mirrored" in text and "Hint" not in text and "Expected:" not in text
    assert b"Try z = 2" not in files["selfcheck.py"]
