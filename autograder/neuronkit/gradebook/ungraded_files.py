"""Signs that the file which was graded is not all of a student's work, or not their latest."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from neuronkit.gradebook.edits import digest_of
from neuronkit.gradebook.rows import Row
from neuronkit.lms.roster import Person
from neuronkit.lms.work_finder import is_document
from neuronkit.model.dates import in_zone
from neuronkit.model.records import Hold, StudentGrade

_KEEP = "To let the total stand, run `neuronkit decide files keep [STUDENT...]`."
_LOOK = f"`neuronkit history STUDENT` names it. Ask for another copy, and grade that. {_KEEP}"
_ANY_ZONE = timedelta(days=1)  # more than any zone is ahead of UTC


def file_holds(row: Row, contenders: Sequence[Row], zone: tzinfo) -> Iterator[Hold]:
    """`contenders` are the row itself and, under `attempt: best`, the other attempts that could count."""
    yield from newer_upload_holds(row, row.person, zone)
    unread = [each.submission.origin for each in contenders if each is not row and each.grade.status == "unreadable"]
    yield from unread_holds(row.grade, [*unread, *(name for each in contenders for name in each.attempt.unread)])
    last = row.attempts[-1] if row.attempts else row.attempt
    if last.typed_text and _lost_points(row.grade):
        yield _hold("Their latest attempt is a link or typed text, which may hold newer work.", _LOOK, last.typed_text)


def unread_holds(grade: StudentGrade, unread: Iterable[str]) -> Iterator[Hold]:
    """A file matters only if it could raise the mark. A document beside code that earns points is a write-up."""
    names = [name for name in unread if not (is_document(name) and any(mark.machine for mark in grade.marks.values()))]
    if names and _lost_points(grade):
        yield _hold("Another file of theirs could not be read as code, and may hold more of the work.", _LOOK, names)


def newer_upload_holds(row: Row, listed: Person | None, zone: tzinfo) -> Iterator[Hold]:
    """`listed` is the student as Moodle's worksheet has them, with the time of their last upload."""
    if not (listed and listed.deadlines and (uploaded := listed.deadlines.last_upload)):
        return
    uploaded = in_zone(uploaded, zone)
    if times := [in_zone(time, zone) for each in row.attempts if (time := each.submission.submitted_at)]:
        is_newer = uploaded > max(times)
    elif stored := [each.received for each in row.attempts if each.received]:
        is_newer = max(stored) < uploaded - _ANY_ZONE < datetime.now(UTC)
    else:
        is_newer = row.grade.status == "missing" or row.grade.total == 0
    if is_newer:
        reason = "Moodle's worksheet shows an upload that may be newer than any download that was graded."
        yield _hold(reason, f"Grade a fresh download and its worksheet in one command. {_KEEP}", uploaded)


def _lost_points(grade: StudentGrade) -> bool:
    return any(mark.machine is not None and mark.machine < mark.max for mark in grade.marks.values())


def _hold(reason: str, action: str, basis: object) -> Hold:
    return Hold("files", reason, action, f"files:{digest_of(str(basis))}:")
