"""Grading the one submission in a folder that is laid out like Gradescope's /autograder, and its results.json."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neuronkit.diagnosis.explanation import UNWRITTEN
from neuronkit.feedback.text import exercise_text, summary_text
from neuronkit.gradebook.scoring import PLACES, score
from neuronkit.gradebook.ungraded_files import unread_holds
from neuronkit.integrations.handed_in import HandedIn, find_work
from neuronkit.integrations.otter import GRADER_FOLDER
from neuronkit.judge.pool import judge_one
from neuronkit.lms.work_finder import Surveyor
from neuronkit.model.config import FeedbackSettings
from neuronkit.model.course import Course
from neuronkit.model.errors import GraderError
from neuronkit.model.records import Judgement, StudentGrade
from neuronkit.model.wording import listed

NOT_GRADED = "Not graded"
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
    files: str = ""  # what the student is told at once of the files that were graded
    is_in_doubt: bool = False  # a file beside the work may hold more of it

    @property
    def problem(self) -> str:
        """Why there is no total, or "" if there is one."""
        return self.grade.judgement.message if self.grade.status != "graded" else self.files * self.is_in_doubt

    @property
    def is_blank(self) -> bool:
        """Whether no exercise is filled in, as in a file that cannot be read."""
        return _is_blank(self.grade.judgement)


def grade_folder(root: Path, assignment_name: str) -> Graded:
    """A fault of ours is raised, because neither tool can store a result without a number in it."""
    course = Course(root / "source" / "files" / GRADER_FOLDER / "course")
    assignment = course.assignment(assignment_name)
    found = find_work(Surveyor(assignment), root / "submission", _COPIED_IN_BY_OTTER)
    # Written answers are marked outside the autograder.
    settings, feedback = course.settings(assignment).model_copy(update={"written_points": {}}), course.config.feedback
    if isinstance(found, Judgement):
        return Graded(score("", "", found, settings), feedback)
    grade = score("", "", judge_one(assignment, found.work).judgement, settings)
    if grade.status == "grader_error":
        raise GraderError(f"The grader failed, so there is no score. {grade.judgement.message}")
    return Graded(grade, feedback, _about_files(found, grade.judgement), any(unread_holds(grade, found.unread)))


def _about_files(found: HandedIn, judgement: Judgement) -> str:
    name = found.work.filename
    text = f"{name} was read and graded."
    if _is_blank(judgement):
        text = f"{name} fills in no exercise, so check that it is the right file."
    if found.unread:
        text += f" Nothing could be graded in {listed(found.unread)}, so hand in again any code that is there."
    return text


def _is_blank(judgement: Judgement) -> bool:
    return all(result.trouble in UNWRITTEN and not result.diagnoses for result in judgement.exercises.values())


def results_json(graded: Graded) -> dict[str, Any]:
    """The result in Gradescope's format, which `otter run` writes too."""
    body, status = (_not_graded(graded.problem), "unreadable") if graded.problem else (_scored(graded), "graded")
    return _ALWAYS | {"stdout_visibility": "hidden", "extra_data": {"status": status}} | body


def _not_graded(problem: str) -> dict[str, Any]:
    return {"score": None, "output": f"NOT GRADED. {problem}", "tests": [notice(problem)]}


def notice(problem: str) -> dict[str, Any]:
    """This student must hear at once, whenever results are shown."""
    return {"name": NOT_GRADED, "status": "failed", "output": problem, "visibility": "visible"}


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
        "score": round(sum(test["score"] for test in exercises), PLACES),
        "output": f"{graded.files} {_WHEN[feedback.gradescope]}",
        "tests": [summary, *exercises, *written],
    }
