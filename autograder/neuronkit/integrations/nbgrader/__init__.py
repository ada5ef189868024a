"""nbgrader's commands, for the assignments that neuronkit has released into a course. The others are left alone."""

from pathlib import Path

SUITES_FOLDER = "neuronkit_suites"  # beside source/, whose every file would be copied to students


def suites_of(root: str | Path, assignment_name: str) -> Path:
    """Holds a copy of the neuronkit course if, and only if, the assignment is one of ours."""
    return Path(root, SUITES_FOLDER, assignment_name)


def answer_id(name: str) -> str:
    """The id of the cell where the student writes a function or an answer."""
    return f"answer-{name}"


def grade_id(name: str, *, written: bool) -> str:
    """The id of the cell that holds an item's points."""
    return answer_id(name) if written else name


def cell_role(identifier: str, points: float | None, *, is_answer: bool) -> dict[str, object]:
    """A cell's nbgrader metadata. An answer with points is graded by hand, and any other cell with points by us."""
    roles = {"grade": points is not None, "solution": is_answer, "locked": not is_answer, "task": False}
    return {"schema_version": 3, "grade_id": identifier, **roles, **({} if points is None else {"points": points})}
