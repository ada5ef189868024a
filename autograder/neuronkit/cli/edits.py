"""The commands by which staff change the record."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.grade import judge_with_progress, raise_for_faults
from neuronkit.cli.options import RESULTS, AssignmentName, Results, Unconfined, open_gradebook, say

if TYPE_CHECKING:
    from neuronkit.grading.desk import Desk
    from neuronkit.scoring.edits import Edit

Student = Annotated[str, typer.Argument(help="The student's id, or a login, address or name that fits only them.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept in the history, for staff only.")]
By = Annotated[str, typer.Option(metavar="NAME", help="Who decided, if not the login name.", show_default=False)]


def override(
    student: Student,
    exercise: Annotated[str, typer.Argument(help="An exercise, a written answer with points, or late_penalty.")],
    points: str,
    reason: Reason,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Set one score by hand. It survives regrades."""
    desk = _open_desk(results, assignment, by)
    student = desk.book.identify(student)
    _report(desk, desk.save(desk.override(student, exercise, points, reason))[0], student)


def comment(
    student: Student,
    text: Annotated[str, typer.Argument(help="It replaces an earlier comment there. An empty one removes it.")],
    exercise: Annotated[str, typer.Option(metavar="NAME", help="Put it beside this exercise.")] = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Add a comment to a student's feedback page."""
    desk = _open_desk(results, assignment, by)
    student = desk.book.identify(student)
    _report(desk, desk.save(desk.comment(student, exercise, text))[0], student)


def extension(
    student: Student,
    until: Annotated[str, typer.Argument(help='A deadline such as "2025-03-14 23:59", or a span such as "3 days".')],
    reason: Reason = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Give a student a later deadline."""
    desk = _open_desk(results, assignment, by)
    student = desk.book.identify(student)
    _report(desk, desk.save(desk.extension(student, until, reason))[0], student)


def settle(
    file: Annotated[str, typer.Argument(help="The file's place in the download, as `grade` printed it.")],
    student: Student,
    reason: Reason = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
    unconfined: Unconfined = False,
) -> None:
    """Say whose work a file is, and that it is the one that counts."""
    desk = _open_desk(results, assignment, by)
    student, before = desk.book.identify(student), desk.book.snapshot().rows
    edit = desk.settle(file, student, reason)
    _report(desk, edit, student, unconfined)
    for row in before.values():
        if row.student == student and row.attempt.digest and row.attempt.id in edit.displaced:
            total = "" if row.standing.total is None else f", which had {row.standing.total:g}"
            say(f"This displaces {row.submission.origin}{total}. `neuronkit undo {edit.id}` brings it back.")
        elif row.student != student and row.attempt.id in edit.displaced:
            now = desk.book.snapshot().rows.get(row.student)
            state = f"is now {now.standing.status}" if now else "is no longer listed"
            say(f"{row.student} was {row.standing.status}, and {state}.")


def undo(
    number: Annotated[int, typer.Argument(help="The edit's number in `neuronkit history`.")],
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
    unconfined: Unconfined = False,
) -> None:
    """Take back an edit."""
    desk = _open_desk(results, assignment, by)
    edit = desk.undo(number)
    _report(desk, edit, edit.subject, unconfined)


def history(
    student: Annotated[str | None, typer.Argument(help="Only this student's attempts and edits.")] = None,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
) -> None:
    """List what staff changed: who, when and why."""
    from neuronkit.course.dates import spell
    from neuronkit.grading.history import describe, edits_about

    book = open_gradebook(results, assignment)
    ledger, student = book.snapshot().ledger, student and book.identify(student)
    edits = edits_about(book.row(student), ledger) if student else ledger.history
    for attempt in book.attempts.of(student) if student else ():
        when = f", submitted {spell(at)}" if (at := attempt.submission.submitted_at) else ""
        counts = " (counts)" if attempt.id == book.row(attempt.student).attempt.id else ""
        say(f"Attempt: {attempt.submission.origin}{when}{counts}")
    for edit in edits:
        when = spell(edit.at.astimezone()) if edit.at else ""
        about = f"{edit.student}: " if edit.student else ""
        why = f" Reason: {edit.reason}" if edit.reason else ""
        say(f"{edit.id:>4}  {when}  {about}{edit.who} {describe(edit)}.{why}{' (undone)' * (edit.id in ledger.undone)}")
    if not edits:
        say("No edits.")


def _open_desk(results: Path, assignment: str | None, by: str) -> "Desk":
    from neuronkit.grading.desk import Desk

    return Desk(open_gradebook(results, assignment), by)


def _report(desk: "Desk", edit: "Edit", student: str, unconfined: bool = False) -> None:
    from neuronkit.grading.history import describe

    book = desk.book
    say(f"Saved as edit {edit.id}: {describe(edit)}.")
    unjudged = desk.unjudged() if edit.kind == "settle" else []
    judge_with_progress(book, unjudged, None, unconfined)
    failed_pages = book.publish()
    if row := book.snapshot().rows.get(student):
        standing = row.standing
        if standing.total is not None:
            say(f"{student} now has {standing.total:g} of {standing.max:g}. {standing.late_note}".strip())
        else:
            unset = ", ".join(item for item, mark in standing.marks.items() if mark.score is None and mark.max)
            say(f"{student} is {standing.status}, and has no total until these have a score: {unset}.")
    raise_for_faults([book.row(row.student) for row in unjudged], failed_pages)
