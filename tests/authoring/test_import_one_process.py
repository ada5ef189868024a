"""Imported tests that count on sharing one process with the student's code, checked against the real tools."""

import base64
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from authoring.imported import Imported
from authoring.peer_notebooks import answer, check, question, work_in
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

pytestmark = pytest.mark.slow
SEED = 7351
PICTURE = b"\x89PNG" + bytes(900_000)
MODULE = """\
from collections.abc import Mapping

class Shelf(Mapping):
    def __init__(self, **items): self._items = items
    def __getitem__(self, key): return self._items[key]
    def __iter__(self): return iter(self._items)
    def __len__(self): return len(self._items)
    def heaviest(self): return max(self, key=self.get)
"""


def solved(first_line, *lines):
    return "\n    ".join([first_line, "### BEGIN SOLUTION", *lines, "### END SOLUTION"])


@pytest.fixture(scope="module")
def from_nbgrader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbgrader")
    (folder / "source/lab").mkdir(parents=True)
    (folder / "source/lab/shelves.py").write_text(MODULE)
    (folder / "source/lab/lab.py").write_text("# %%\n### BEGIN SOLUTION\n")
    pasted = {"a.png": {"image/png": base64.b64encode(PICTURE).decode()}}
    cells = [
        new_markdown_cell("![a shelf](attachment:a.png) This is paired with lab.py.", attachments=pasted),
        new_code_cell("from shelves import Shelf\nrate = 1\nextras = []"),
        answer("a1", solved("def price(mass):", "return mass * rate + sum(extras)")),
        check("rates", 1, "for rate in (2, 3):\n    assert price(5) == 5 * rate\nextras = []\nextras.append(4)"),
        check("still", 2, "### BEGIN HIDDEN TESTS\nexpected = 7\nassert price(1) == expected\n### END HIDDEN TESTS"),
        answer("a2", solved("def doubled(shelf):", "return Shelf(**{key: 2 * shelf[key] for key in shelf})")),
        check(
            "guarded",
            4,
            "def test_it():\n    result = doubled(Shelf(a=1, b=3))\n    assert type(result) == Shelf\n"
            "    assert result.heaviest() == 'b'\n\nif __name__ == '__main__':\n    test_it()",
        ),
    ]
    return Imported(folder, "source/lab", cells)


def test_globals_main_guards_and_a_modules_objects_score_as_in_nbgrader(from_nbgrader):
    released, cells = from_nbgrader.released_by_nbgrader(), from_nbgrader.cells
    works = {
        "right": work_in(released, cells, {}, ""),
        "blank": released.read_text(),
        "slips": work_in(released, cells, {" + sum(extras)": "", "2 * shelf": "-2 * shelf"}, ""),
        "fixed": work_in(released, cells, {"mass * rate": "mass", "return Shelf": "return dict"}, ""),
    }
    theirs, judged = from_nbgrader.nbgraders_scores(works), from_nbgrader.judge(works)
    ours = {name: sum(from_nbgrader.scores(judgement).values()) for name, judgement in judged.items()}
    assert ours == {name: sum(scores.values()) for name, scores in theirs.items()}
    assert ours == {"right": 7, "blank": 0, "slips": 1, "fixed": 0}
    assert judged["slips"].exercises["doubled"].example.actual == "'a'"
    assert "heaviest" in judged["slips"].exercises["doubled"].example.call


def test_work_gets_only_the_globals_that_the_solution_reads(from_nbgrader):
    peeks = answer("a1", "def price(mass):\n    return globals().get('expected', mass * rate)")
    work = nbformat.writes(nbformat.v4.new_notebook(cells=[peeks]))
    assert from_nbgrader.scores(from_nbgrader.judge({"peeks": work})["peeks"])["price"] == 1


def test_pasted_pictures_become_files_and_a_paired_script_stays_behind(from_nbgrader):
    folder = from_nbgrader.assignment.solution_path.parent
    assert sorted(path.name for path in folder.iterdir()) == ["pasted-1.png", "shelves.py", "solution.py"]
    assert (folder / "pasted-1.png").read_bytes() == PICTURE


def test_the_self_check_in_a_kernel_sets_a_tests_globals_and_puts_them_back(from_nbgrader):
    last = "self_check()\nprint('rate is', rate, extras)"
    assert "2 of 2 pass" in (shown := in_a_kernel(from_nbgrader, last)) and "rate is 1 []" in shown


def in_a_kernel(imported, last_cell):
    """What a last cell shows, in the student release with the solutions typed in."""
    imported.instructor.run("release", "--for", "student", "--out", "out", "--assignment", "lab")
    path = imported.instructor.root / "out/lab/lab.ipynb"
    notebook = nbformat.read(path, 4)
    solutions = (cell.text for cell in imported.assignment.cells if cell.kind == "exercise")
    for cell in (cell for cell in notebook.cells if cell.metadata.neuronkit.kind == "exercise"):
        cell.source = next(solutions)
    notebook.cells[-1].source = last_cell
    nbformat.write(notebook, path)
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--inplace", path], check=True, capture_output=True)
    outputs = nbformat.read(path, 4).cells[-1].outputs
    return "".join(each.get("text") or each.data["text/plain"] for each in outputs)


@pytest.mark.parametrize(
    ("config", "generator", "first"),
    [
        (f"generate:\n  seed: {SEED}", "np.random", np.random.RandomState(SEED).random()),
        (
            f"generate: true\nseed:\n  variable: start\n  autograder_value: {SEED}\n  student_value: 3",
            "np.random.default_rng(start)",
            np.random.default_rng(SEED).random(),
        ),
    ],
    ids=["generators", "variable"],
)
def test_hidden_seeds_and_tests_that_nobody_fails_score_as_in_otter(tmp_path, config, generator, first):
    cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\nexport_cell: false\n{config}"),
        new_code_cell("import numpy as np\nstart = 5\nnp.random.random(9);"),
        *question(
            "name: q1\npoints: 3",
            "Draw a number.",
            new_code_cell(f"drawn = {generator}.random() # SOLUTION"),
            ("0 < drawn < 1 and 'drawn' in vars()", "True"),
            ("'drawn' != ...", "True"),
            (f"# HIDDEN\nbool(drawn == {first})", "True"),
        ),
        *question(
            "name: q2",
            "Write a function that draws twice as much.",
            new_code_cell(f"def draw():\n    return 2 * {generator}.random() # SOLUTION"),
            (f"# HIDDEN\nbool(draw() == {2 * first})", "True"),
        ),
    ]
    imported = Imported(tmp_path, "source", cells)
    assert "4 of 4 test cells" in imported.output and "No work can fail cell 10, so everyone" in imported.output
    released = imported.released_by_otter()
    works = {
        "right": work_in(released, cells, {}, ""),
        "blank": released.read_text(),
        "slips": work_in(released, cells, {".random() #": ".random(2)[1] #"}, ""),
    }
    ours = {name: imported.scores(judgement) for name, judgement in imported.judge(works).items()}
    assert ours == imported.otters_scores(works)
    assert [sum(scores.values()) for scores in ours.values()] == [4, 1, 2]
    imported.instructor.run("verify", "--assignment", "lab")
    assert "passes the visible test" in in_a_kernel(imported, "self_check()")
    release = imported.instructor.root / "out/lab"
    assert not [path for path in release.glob("*.*") if str(SEED) in path.read_text("utf-8")]


@pytest.mark.parametrize(
    ("config", "teller", "secret"),
    [
        (f"generate:\n  seed_variable: start\n  seed: {SEED}", "start", SEED),
        (f"generate:\n  seed: {SEED}", "int(np.random.randint(10**8))", np.random.RandomState(SEED).randint(10**8)),
    ],
    ids=["variable", "generators"],
)
def test_nothing_that_a_student_is_shown_comes_from_a_hidden_seed(tmp_path, config, teller, secret):
    twice = new_code_cell("def twice(x):\n    return 2 * x # SOLUTION")
    drawn = new_code_cell(f"drawn = {teller} # SOLUTION")
    cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\nexport_cell: false\n{config}"),
        new_code_cell("import numpy as np\nstart = 5"),
        *question("name: q1", "Set it.", new_code_cell("half = 0.5 # SOLUTION"), ("half", "0.5")),
        *question("name: q2", "Write it.", twice, ("twice(2)", "4")),
        *question("name: q3", "Draw it.", drawn, ("drawn % 1000", str(secret % 1000)), ("# HIDDEN\nhalf", "0.5")),
    ]
    imported = Imported(tmp_path, "source", cells)
    root = imported.instructor.root
    with imported.assignment.solution_path.open("a") as solution:
        solution.write('\n# %% question\n# title: Why\n# kind: written\n# ask: Say why.\nwhy = "It is so."\n')
    with (root / "grading_config.yml").open("a") as settings:
        settings.write("    written_points: {why: 1}\n")
    work = ["import numpy as np\nstart = 5", f"half = {teller}", f"def twice(x):\n    return {teller}"]
    (root / "ada.py").write_text("\n# %%\n".join([*work, f"drawn = {teller}", f"why = f'It is {{{teller}}}.'"]))
    imported.instructor.run("grade", "ada.py", "--assignment", "lab")
    page = (root / "results/lab/feedback/ada.html").read_text("utf-8")
    assert str(secret) not in page and re.search(r"It is \d+\.", page)
    # The visible test of q3 passes with the seed, and so is not to blame.
    assert "twice(2)" in page and "drawn % 1000" not in page
