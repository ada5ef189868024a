"""In doubt, no total: the doubts that keep a student's total back until staff decide."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from neuronkit.gradebook.attempts import Attempt
from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.gradebook.scoring import LATE_PENALTY
from neuronkit.model.config import LateSettings
from neuronkit.model.records import Hold, StudentGrade

_PENALTIES = 'The penalty is none, a number of points, "10%" or "1 day".'
MARKED_LATE = Hold(
    "late",
    "The LMS marked the work late, but gave no time to work a penalty out from.",
    f"Run `neuronkit decide late PENALTY [STUDENT...]`. {_PENALTIES} "
    "If the LMS deducts for lateness itself, give none.",
)
MAYBE_LATE = Hold(
    "untimed",
    "The work may be late, because the time at which it was handed in is unknown.",
    "Grade Moodle's download and its worksheet in one command, give the times with `neuronkit grade --times FILE`, "
    f"or run `neuronkit decide untimed PENALTY [STUDENT...]`. {_PENALTIES}",
)
ON_TIME_IN_CANVAS = Hold(
    "deadline",
    "The work is late by the deadline here, but Canvas does not mark it late, so it may have an extension there.",
    "Give the extension here too with `neuronkit extension`, "
    "or run `neuronkit decide deadline keep [STUDENT...]` to let the penalty stand.",
    basis="deadline:",
)
CHANGED_WORK = Hold(
    "changed",
    "Staff set a score or a penalty by hand, and other work has come in since.",
    "Run `neuronkit decide changed keep [STUDENT...]`, or `remove` in place of `keep`.",
)
OUTDATED_PENALTY = Hold(
    "penalty",
    "Staff set the late penalty by hand, and since then the deadline has moved, the work's time has become known, "
    "or the LMS has stopped marking it late.",
    "Run `neuronkit decide penalty keep [STUDENT...]`, or `remove` in place of `keep` to apply the late policy.",
)


def held(grade: StudentGrade, holds: Iterable[Hold]) -> StudentGrade:
    """The grade with these holds on it. With any hold there is no total."""
    found = (*grade.holds, *holds)
    return replace(grade, total=None, holds=found) if found else grade


def by_hold(grades: Iterable[StudentGrade]) -> dict[Hold, list[str]]:
    """The students whom each hold keeps back."""
    students = defaultdict(list)
    for grade in grades:
        for hold in dict.fromkeys(grade.holds):
            students[hold].append(grade.student)
    return students


def find_holds(
    grade: StudentGrade, attempt: Attempt, edits: EditState, policy: LateSettings | None, extension: datetime | None
) -> Iterator[Hold]:
    """The doubts about lateness, and about scores that staff set by hand."""
    if doubted_edits("changed", edits, attempt):
        yield CHANGED_WORK
    if policy is None or grade.status != "graded" or attempt.submission.status == "missing":
        return
    if any(edit.kind == "missing" for edit in edits.personal(attempt.student)):
        return  # a zero leaves nothing for a penalty to take
    if penalty := edits.override(attempt.student, LATE_PENALTY):
        if penalty.is_about(attempt.student, attempt.digest, attempt.submission.origin):
            yield from _penalty_holds(penalty, attempt, edits, extension or policy.due)
    elif attempt.submission.submitted_at is None and not edits.waived(attempt.student, attempt.digest):
        yield from _untimed_holds(attempt, policy, extension)
    elif grade.late_penalty and attempt.on_time_in_canvas:
        yield from edits.undecided([ON_TIME_IN_CANVAS], attempt.student, attempt.digest)


def doubted_edits(kind: str, edits: EditState, attempt: Attempt) -> list[Edit]:
    """What staff must keep or remove to end a hold of the kind "penalty" or "changed"."""
    if kind == "penalty":
        return [edits.current["override", attempt.student, LATE_PENALTY]]
    work = attempt.student, attempt.digest, attempt.submission.origin
    return [edit for edit in edits.personal(attempt.student) if edit.points is not None and not edit.is_about(*work)]


def _untimed_holds(attempt: Attempt, policy: LateSettings, extension: datetime | None) -> Iterator[Hold]:
    sent = attempt.submission
    # Canvas marks all who are late. A file that came by hand only borrows the LMS's details from an earlier attempt.
    from_canvas = sent.lms.get("system") == "canvas" and sent.lms.get("return", "") in sent.origin
    stored_in_time = attempt.received and attempt.received <= (extension or policy.due)
    if sent.marked_late and not extension:
        yield MARKED_LATE
    elif not stored_in_time and (sent.marked_late or not from_canvas):
        yield MAYBE_LATE


def _penalty_holds(penalty: Edit, attempt: Attempt, edits: EditState, deadline: datetime) -> Iterator[Hold]:
    if penalty.deadline:
        extended = deadline > penalty.deadline
    else:  # older records do not say which deadline a penalty was for
        extension = edits.current.get(("extension", attempt.student, ""))
        extended = bool(extension and extension.text and extension.id > penalty.id)
    unmarked = penalty.marked_late and not attempt.submission.marked_late
    if ((extended or unmarked) and penalty.points) or (penalty.untimed and attempt.submission.submitted_at):
        yield OUTDATED_PENALTY
