"""Grading the one submission in a folder that is laid out like Gradescope's /autograder."""

from dataclasses import dataclass
from pathlib import Path

from neuronkit.course.config import FeedbackSettings
from neuronkit.course.folder import Course
from neuronkit.errors import GraderError
from neuronkit.intake.choose import Surveyor
from neuronkit.integrations.handed_in import find_work
from neuronkit.integrations.otter import GRADER_FOLDER
from neuronkit.judge.pool import judge_one
from neuronkit.records import Standing, Work
from neuronkit.scoring.standing import score

_COPIED_IN_BY_OTTER = (GRADER_FOLDER, "tests", "__init__.py")


@dataclass(frozen=True)
class Graded:
    standing: Standing  # graded or unreadable
    filename: str
    feedback: FeedbackSettings


def grade_folder(root: Path, assignment_name: str) -> Graded:
    """A fault of ours is raised, because neither tool can store a result without a number in it."""
    course = Course(root / "source" / "files" / GRADER_FOLDER / "course")
    assignment = course.assignment(assignment_name)
    found = find_work(Surveyor(assignment), root / "submission", _COPIED_IN_BY_OTTER)
    judgement = judge_one(assignment, found).judgement if isinstance(found, Work) else found
    standing = score("", "", judgement, course.settings(assignment))
    if standing.status == "grader_error":
        raise GraderError(f"The grader failed, so there is no score. {standing.judgement.message}")
    return Graded(standing, found.filename if isinstance(found, Work) else "", course.config.feedback)
