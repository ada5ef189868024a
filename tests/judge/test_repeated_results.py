"""Tests are not run again on results that have passed them, and that never passes work that should fail."""

import contextlib

from neuronkit.judge.pool import Worker
from neuronkit.model.course import Course
from neuronkit.model.records import Work

SOLUTION = "# %%\n# forbidden: sum\ndef total(v):\n    # BEGIN SOLUTION\n    return v[0] + v[1]\n    # END SOLUTION\n"
SUITE = """\
def test_adds(student):
    with open({log!r}, "a") as log:
        log.write("x")
    student.total.matches([1.0, 2.0])
    student.total.left_its_arguments_alone()
"""
BODIES = {
    "return v[0] + v[1]": True,
    "return v[1] + v[0]": True,
    "return v[1] + v[0] + 1e-3": False,
    "return v.pop() + v.pop()": False,
    "return sum(v)": False,
}


def test_only_the_same_results_of_allowed_code_skip_the_tests(tmp_path):
    files = {
        "grading_config.yml": "seed: 7\ndefault_assignment: lab\nassignments:\n  lab:\n    points: {total: 1}\n",
        "solutions/lab/solution.py": SOLUTION,
        "autograder/suites/lab/test_total.py": SUITE.format(log=str(tmp_path / "log")),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    passed, runs = {}, []
    with contextlib.closing(Worker(Course(tmp_path).assignment("lab"))) as worker:
        for body in BODIES:
            work = Work("lab.py", f"def total(v):\n    {body}\n".encode())
            passed[body] = worker.judge(work).judgement.exercises["total"].passed
            runs.append((tmp_path / "log").stat().st_size)
    assert passed == BODIES
    assert runs[0] == runs[1] < runs[2]
