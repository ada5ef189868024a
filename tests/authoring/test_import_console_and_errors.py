"""Imported tests of what code prints, asks for and raises, checked against the real tools."""

import subprocess
import sys

import pytest
from authoring.imported import Imported
from authoring.peer_notebooks import answer, check, question, work_in
from nbformat.v4 import new_code_cell, new_raw_cell

pytestmark = pytest.mark.slow
IMPORTS = "import contextlib, io, sqlite3, sys\nfrom unittest.mock import patch\nimport numpy as np\nimport pytest"
SOLUTIONS = {
    "report": "def report(loss):\n    print(f'loss {loss:.1f}')",
    "ask": "def ask():\n    rate = float(input('Rate? '))\n    print('twice', 2 * rate)",
    "quiet": "def quiet(x):\n    return x",
    "errors": "class ShapeError(ValueError):\n    size = 2\n\ndef strict(x):\n    raise ShapeError('too long')",
    "invert": "def invert(m):\n    return np.linalg.inv(m)",
    "stored": "def stored():\n    db = sqlite3.connect('a.db')\n    db.execute('create table if not exists t (x)')\n"
    "    return db.execute('select 1 + count(*) from t').fetchone()[0]",
}
TESTS = {
    "report": [
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n    report(0.25)\n"
        "assert out.getvalue() == 'loss 0.2\\n'",
        "with patch('sys.stdout', new_callable=io.StringIO) as out:\n    report(1)\nassert '1.0' in out.getvalue()",
        "old, sys.stdout = sys.stdout, io.StringIO()\ntry:\n    report(2)\n    text = sys.stdout.getvalue()\n"
        "finally:\n    sys.stdout = old\nassert text.split() == ['loss', '2.0']",
    ],
    "ask": [
        "with patch('builtins.input', side_effect=['4']), patch('builtins.print') as shown:\n    ask()\n"
        "shown.assert_called_with('twice', 8.0)"
    ],
    "quiet": ["with contextlib.redirect_stdout(io.StringIO()) as out:\n    quiet(1)\nassert not out.getvalue()"],
    "errors": [
        "with pytest.raises(ShapeError, match='too long'):\n    strict(1)",
        "assert issubclass(ShapeError, ValueError)",
        "assert ShapeError('x').size == 2 and isinstance(ShapeError('x'), ShapeError)",
    ],
    "invert": ["with pytest.raises(np.linalg.LinAlgError):\n    invert(np.zeros((2, 2)))"],
    "stored": ["assert stored() == 1"],
}
WRONG = {
    "slips": {
        ":.1f": ":.2f",
        "2 * rate": "3 * rate",
        "return x": "print(x)",
        "raise ShapeError": "raise ValueError",
        "return np.linalg.inv(m)": "raise ValueError('singular')",
    },
    "others": {"print(f'loss": "return (f'loss", "(ValueError)": "(KeyError)", "size = 2": "size = 3"},
}


@pytest.fixture(scope="module")
def from_nbgrader(tmp_path_factory):
    cells = [new_code_cell(IMPORTS)]
    for name, code in SOLUTIONS.items():
        cells.append(answer(name, f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"))
        cells += (check(f"{name}{number}", 2**number, test) for number, test in enumerate(TESTS[name]))
    return Imported(tmp_path_factory.mktemp("nbgrader"), "source/lab", cells)


def test_they_all_come_over_and_score_as_in_nbgrader(from_nbgrader):
    assert "10 of 10 test cells came over" in from_nbgrader.output
    released, cells = from_nbgrader.released_by_nbgrader(), from_nbgrader.cells
    works = {name: work_in(released, cells, changes, "") for name, changes in (WRONG | {"right": {}}).items()}
    theirs, judged = from_nbgrader.nbgraders_scores(works), from_nbgrader.judge(works)
    ours = {name: sum(from_nbgrader.scores(judgement).values()) for name, judgement in judged.items()}
    assert ours == {name: sum(scores.values()) for name, scores in theirs.items()}
    assert ours == {"right": 18, "slips": 9, "others": 5}


def test_the_self_check_passes_the_solution(from_nbgrader):
    from_nbgrader.instructor.run("release", "--for", "student", "--out", "out", "--assignment", "lab")
    folder = from_nbgrader.instructor.root / "out/lab"
    (folder / "lab.py").write_text("\n\n".join([IMPORTS, *SOLUTIONS.values()]))
    done = subprocess.run([sys.executable, "selfcheck.py", "lab.py"], cwd=folder, capture_output=True, text=True)
    assert "6 of 6 pass" in done.stdout, done.stdout + done.stderr


def test_otters_expected_output_can_be_the_students_printing_and_a_stray_print_costs_nothing(tmp_path):
    shows = new_code_cell("def show(x):\n    print('x is', x) # SOLUTION")
    doubles = new_code_cell("def double(x):\n    return 2 * x # SOLUTION")
    cells = [
        new_raw_cell("# ASSIGNMENT CONFIG\nexport_cell: false\ngenerate: true"),
        *question("name: q1", "Show it.", shows, ("show(3)", "x is 3")),
        *question("name: q2", "Double it.", doubles, ("print(double(3))", "6")),
    ]
    imported = Imported(tmp_path, "source", cells)
    released = imported.released_by_otter()
    changes = {
        "right": {},
        "other words": {"'x is'": "'x ='"},
        "silent": {"print('x is', x)": "pass"},
        "chatty": {"return 2": "[print('.' * 999) for _ in range(999)]; return 2"},
    }
    judged = imported.judge({name: work_in(released, cells, each, "") for name, each in changes.items()})
    scores = {name: list(imported.scores(judgement).values()) for name, judgement in judged.items()}
    assert scores == {"right": [1, 1], "other words": [0, 1], "silent": [0, 1], "chatty": [1, 1]}
    assert judged["other words"].exercises["q1"].example.actual == "x = 3"
