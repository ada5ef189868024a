"""Grading the one submission in a folder that is laid out like Gradescope's /autograder, and its results.json."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neuronkit.feedback.text import exercise_text, summary_text
from neuronkit.gradebook.scoring import PLACES, score
from neuronkit.integrations.handed_in import find_work
from neuronkit.integrations.otter import GRADER_FOLDER
from neuronkit.judge.pool import judge_one
from neuronkit.lms.work_finder import Surveyor
from neuronkit.model.config import FeedbackSettings
from neuronkit.model.course import Course
from neuronkit.model.errors import GraderError
from neuronkit.model.records import Judgement, StudentGrade
from neuronkit.model.wording import listed

_COPIED_IN_BY_OTTER = (GRADER_FOLDER, "tests", "__init__.py")
_WHEN = {
    "visible": "Your results are below.",
    "after_due_date": "You will see your results after the due date.",
    "after_published": "You will see your results when grades are published.",
    "hidden": "Your results are not shown here.",
}
# Gradescope's default format renders HTML, and feedback quotes the student's code.
_ALWAYS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


@dataclass(frozen=True)
class Graded:
    grade: StudentGrade  # graded or unreadable
    feedback: FeedbackSettings
    filename: str = ""
    unread: tuple[str, ...] = ()  # the files beside it that may hold more work

    @property
    def files_text(self) -> str:
        others = f" Nothing could be graded in {listed(self.unread)}." if self.unread else ""
        return f"{self.filename} was read and graded.{others}"


def grade_folder(root: Path, assignment_name: str) -> Graded:
    """A fault of ours is raised, because neither tool can store a result without a number in it."""
    course = Course(root / "source" / "files" / GRADER_FOLDER / "course")
    assignment = course.assignment(assignment_name)
    found = find_work(Surveyor(assignment), root / "submission", _COPIED_IN_BY_OTTER)
    settings, feedback = course.settings(assignment), course.config.feedback
    if isinstance(found, Judgement):
        return Graded(score("", "", found, settings), feedback)
    grade = found.grade("", judge_one(assignment, found.work).judgement, settings)
    if grade.status == "grader_error":
        raise GraderError(f"The grader failed, so there is no score. {grade.judgement.message}")
    return Graded(grade, feedback, found.work.filename, found.unread)


def results_json(graded: Graded) -> dict[str, Any]:
    """The result in Gradescope's format, which `otter run` writes too."""
    body = _scored(graded) if graded.grade.status == "graded" else _not_graded(graded)
    return _ALWAYS | {"stdout_visibility": "hidden", "extra_data": {"status": graded.grade.status}} | body


def sum_of(tests: list[dict[str, Any]]) -> float:
    return round(float(sum(test.get("score") or 0.0 for test in tests)), PLACES)


def _not_graded(graded: Graded) -> dict[str, Any]:
    """This student must hear at once, whenever results are shown."""
    message = graded.grade.judgement.message
    return {
        "score": None,
        "output": f"NOT GRADED. {message}",
        "tests": [{"name": "Not graded", "status": "failed", "output": message, "visibility": "visible"}],
    }


def _scored(graded: Graded) -> dict[str, Any]:
    grade, feedback = graded.grade, graded.feedback
    in_detail = feedback.gradescope if feedback.show == "everything" else "hidden"
    exercises: list[dict[str, Any]] = [
        {
            "name": name,
            "score": grade.marks[name].score,
            "max_score": grade.marks[name].max,
            "status": "passed" if result.passed else "failed",
            "output": exercise_text(grade, name, feedback),
            "visibility": in_detail,
        }
        for name, result in grade.judgement.exercises.items()
    ]
    summary = {"name": "Summary", "output": summary_text(grade, feedback), "visibility": feedback.gradescope}
    written = [
        {"name": f"{name} (for staff to read)", "output": text, "visibility": "hidden"}
        for name, text in grade.judgement.written.items()
        if text
    ]
    return {
        "score": None if grade.holds else sum_of(exercises),
        "output": f"{graded.files_text} {_WHEN[feedback.gradescope]}",
        "tests": [summary, *exercises, *written],
    }
