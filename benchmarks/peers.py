"""Timing otter and nbgrader on student notebooks made from our stub, stock or with our integration (`ours=True`).

Each function sets up in a temporary folder, warms the bytecode caches on one student, and times one whole command.
"""

import csv
import json
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import stock
from measure import Cost, measure
from stock import ASSIGNMENT, ROOT, STUB, run, tool

_GRADE_ON_ALL_CORES = """
import json, os, sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from otter.api import grade_submission


def total(path):
    return Path(path).stem, grade_submission(path, "autograder.zip", quiet=True).total


if __name__ == "__main__":
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        Path("totals.json").write_text(json.dumps(dict(pool.map(total, sys.argv[1:]))))
"""


@dataclass(frozen=True)
class Run:
    cost: Cost
    totals: dict[str, float]  # by the notebook's name without its extension


def otter_class(folder, *, ours=False):
    """`grade_submission` on all cores."""
    notebooks = _notebooks(folder)
    with _set_up("otter", ours) as scratch:
        (scratch / "grade.py").write_text(_GRADE_ON_ALL_CORES)
        run([sys.executable, "grade.py", notebooks[0]], scratch)
        cost = measure([sys.executable, "grade.py", *notebooks], scratch)
        totals = json.loads((scratch / "totals.json").read_bytes())
    return Run(cost, {student: round(total, 2) for student, total in totals.items()})


def otter_one(notebook, *, ours=False):
    """One `otter run`."""
    command = [tool("otter"), "run", notebook.resolve()]
    with _set_up("otter", ours) as scratch:
        run(command, scratch)
        cost = measure(command, scratch)
        tests = json.loads((scratch / "results.json").read_bytes())["tests"]
    return Run(cost, {notebook.stem: round(sum(test.get("score", 0) for test in tests), 2)})


def nbgrader_class(folder, *, ours=False, with_feedback=False):
    """`nbgrader autograde`, or with `with_feedback` that, `generate_feedback` and `export` together."""
    return _nbgrader(_notebooks(folder), ours, with_feedback)


def nbgrader_one(notebook, *, ours=False, with_feedback=False):
    return _nbgrader([notebook], ours, with_feedback)


def _nbgrader(notebooks, ours, with_feedback):
    steps = ['"$0" autograde "$1"', *(['"$0" generate_feedback "$1"', '"$0" export'] if with_feedback else [])]
    command = ["sh", "-c", " && ".join(steps), tool("nbgrader"), ASSIGNMENT.name]
    with _set_up("nbgrader", ours) as course:
        run([tool("nbgrader"), "generate_assignment", ASSIGNMENT.name], course)
        _hand_in(course, "warm-up", notebooks[0])
        run(command, course)
        for notebook in notebooks:
            _hand_in(course, notebook.stem, notebook)
        cost = measure(command, course)
        run([tool("nbgrader"), "export"], course)
        rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    return Run(
        cost, {row["student_id"]: round(float(row["score"]), 2) for row in rows if row["student_id"] != "warm-up"}
    )


def _hand_in(course, student, notebook):
    """The notebook that this course released, with the student's answers in it."""
    theirs = {cell.id: cell.source for cell in nbformat.read(notebook, as_version=4).cells}
    released = nbformat.read(course / "release" / ASSIGNMENT.name / STUB.name, as_version=4)
    released.cells = [cell for cell in released.cells if cell.id in theirs or "nbgrader" in cell.metadata]
    for cell in released.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = theirs[cell.id]
    folder = course / "submitted" / student / ASSIGNMENT.name
    folder.mkdir(parents=True)
    nbformat.write(released, folder / STUB.name)


@contextmanager
def _set_up(target, ours):
    with tempfile.TemporaryDirectory(prefix="peer-") as name:
        if ours:
            run([tool("neuronkit"), "release", "--for", target, "--out", name, "--assignment", ASSIGNMENT.name], ROOT)
        else:
            getattr(stock, f"build_{target}")(Path(name))
        yield Path(name)


def _notebooks(folder):
    return sorted(folder.resolve().glob("*.ipynb"))
