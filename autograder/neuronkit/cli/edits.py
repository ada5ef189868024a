"""The commands by which staff change the record."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.grade import judge_with_progress, raise_for_faults
from neuronkit.cli.options import RESULTS, AssignmentName, Results, Unconfined, named, open_gradebook, say
from neuronkit.model.errors import UserError
from neuronkit.model.wording import listed

if TYPE_CHECKING:
    from neuronkit.gradebook.editor import GradeEditor
    from neuronkit.gradebook.edits import Edit
    from neuronkit.model.records import StudentGrade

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
    bonus: Annotated[bool, typer.Option("--bonus", help="Allow more than the exercise's maximum.")] = False,
    group: Annotated[bool, typer.Option("--group", help="Set it for every member of their group.")] = False,
) -> None:
    """Set one score by hand. It survives regrades."""
    editor = _open_editor(results, assignment, by)
    row = editor.book.row(editor.book.identify(student))
    if group and not row.teammates:
        advice = "leave out --group" if editor.book.settings.group_work else "set `group_work: true` for --group"
        raise UserError(f"{row.student} is in no group here, so {advice}.")
    students = [row.student, *(row.teammates if group else ())]
    _report(editor, editor.save(*(editor.override(each, exercise, points, reason, bonus=bonus) for each in students)))


def comment(
    student: Student,
    text: Annotated[str, typer.Argument(help="It replaces an earlier comment there. An empty one removes it.")],
    exercise: Annotated[str, typer.Option(metavar="NAME", help="Put it beside this exercise.")] = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Add a comment to a student's feedback page."""
    editor = _open_editor(results, assignment, by)
    student = editor.book.identify(student)
    _report(editor, editor.save(editor.comment(student, exercise, text)))


def extension(
    student: Annotated[str, typer.Argument(help="A student, or the name of a section.")],
    until: Annotated[str, typer.Argument(help='A deadline such as "2025-03-14 23:59", or a span such as "3 days".')],
    reason: Reason = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Give a student, or everyone in a section, a later deadline."""
    editor = _open_editor(results, assignment, by)
    known = editor.book.identify(student)
    if known not in editor.book.snapshot().rows and editor.book.section(student):
        _report(editor, editor.save(editor.section_extension(student, until, reason)))
    else:
        _report(editor, editor.save(editor.extension(known, until, reason)))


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
    editor = _open_editor(results, assignment, by)
    student, before = editor.book.identify(student), editor.book.snapshot().rows
    edit = editor.settle(file, student, reason)
    _report(editor, [edit], unconfined)
    after = editor.book.snapshot().rows
    for row in before.values():
        now = after.get(row.student)
        if now and now.attempt.id == row.attempt.id:
            continue
        if row.student == student and row.attempt.digest:
            total = "" if row.grade.total is None else f", which had {row.grade.total:g}"
            say(f"This displaces {row.submission.origin}{total}. `neuronkit undo {edit.id}` brings it back.")
        elif row.student != student:
            state = f"is now {now.grade.status}" if now else "is no longer listed"
            say(f"{row.student} was {row.grade.status}, and {state}.")


def decide(
    kind: Annotated[str, typer.Argument(help="missing, or the kind of hold that `grade` printed.")],
    decision: Annotated[str, typer.Argument(help='keep, remove, zero, blank, or a penalty such as none or "1 day".')],
    students: Annotated[list[str] | None, typer.Argument(help="Only these. By default, all with that hold.")] = None,
    reason: Reason = "",
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Decide about missing work or a total that is held back, for some students or for all."""
    editor = _open_editor(results, assignment, by)
    named = [editor.book.identify(student) for student in students or ()]
    _report(editor, editor.save(*editor.decide(kind.casefold(), decision, named, reason)))


def void(
    item: Annotated[str, typer.Argument(help="An exercise or a question.")],
    reason: Reason,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Give everyone who handed in work the points of a faulty exercise or question."""
    editor = _open_editor(results, assignment, by)
    _repair(editor, editor.void(item, reason))


def accept(
    question: str,
    answer: Annotated[str, typer.Argument(help='As a student would write it, such as 0.25 or "B, D".')],
    reason: Reason,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
) -> None:
    """Accept a further right answer to a question."""
    editor = _open_editor(results, assignment, by)
    _repair(editor, editor.accept(question, answer, reason))


def undo(
    number: Annotated[int, typer.Argument(help="The edit's number in `neuronkit history`.")],
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    by: By = "",
    unconfined: Unconfined = False,
) -> None:
    """Take back an edit. Taking back an undo redoes the edit."""
    editor = _open_editor(results, assignment, by)
    _report(editor, editor.undo(number), unconfined)


def history(
    student: Annotated[str | None, typer.Argument(help="Only this student's attempts and edits.")] = None,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
) -> None:
    """List what staff changed: who, when and why."""
    from neuronkit.gradebook.history import actions_about, describe, students_of
    from neuronkit.model.dates import spell

    book = open_gradebook(results, assignment)
    book.publish()
    edit_state, student = book.snapshot().edit_state, student and book.identify(student)
    actions = actions_about(book.row(student), edit_state) if student else list(edit_state.actions.values())
    attempts = book.row(student).attempts if student else ()
    for attempt in attempts:
        when = f", submitted {spell(at)}" if (at := attempt.submission.submitted_at) else ""
        counts = " (counts)" if attempt.id == book.row(attempt.student).attempt.id else ""
        say(f"Attempt: {attempt.name_among(attempts)}{when}{counts}")
        for name in attempt.unread:
            say(f"  Beside it, and not read: {name}")
    for action in actions:
        edit, students = action[0], listed(students_of(action))
        when = spell(edit.at.astimezone()) if edit.at else ""
        about = f"{students}: " if students else ""
        why = f" Reason: {edit.reason}" if edit.reason else ""
        undone = " (undone)" if edit.id in edit_state.undone else ""
        say(f"{edit.id:>4}  {when}  {about}{edit.who} {describe(action, edit_state)}.{why}{undone}")
    if not actions:
        say("No edits.")


def _open_editor(results: Path, assignment: str | None, by: str) -> GradeEditor:
    from neuronkit.gradebook.editor import GradeEditor

    return GradeEditor(open_gradebook(results, assignment), by)


def _report(editor: GradeEditor, action: list[Edit], unconfined: bool = False) -> None:
    """Bring the files up to date, and say where the students stand whom the action names."""
    from neuronkit.gradebook.history import describe, students_of

    book = editor.book
    say(f"Saved as edit {action[0].id}: {describe(action, book.snapshot().edit_state)}.")
    unjudged = editor.unjudged() if action[0].kind == "settle" else []
    judge_with_progress(book, unjudged, None, unconfined)
    failed_pages, rows = book.publish(), book.snapshot().rows
    for student in book.section(action[0].subject) if action[0].kind == "section" else students_of(action):
        if row := rows.get(student):
            say(_state_of(row.grade))
            if len(row.counted.contenders) > 1:
                say(f"  That is for {row.attempt.name_among(row.attempts)}, which is or may be their best attempt.")
    raise_for_faults([book.row(row.student) for row in unjudged], failed_pages)


def _repair(editor: GradeEditor, edit: Edit) -> None:
    from neuronkit.gradebook.repairs import MARKED_BY_HAND, effect_of

    effect = effect_of(editor.book.snapshot().rows, editor.book.preview(edit).rows)
    _report(editor, editor.save(edit))
    for before, after in effect.moved:
        say(f"{named(after.student, after.name)}: {_so_far(before)} -> {_so_far(after)}")
    say(f"{len(effect.moved)} of the class gained points.")
    if effect.by_hand:
        say(f"No total for {listed(effect.by_hand)}. {MARKED_BY_HAND.reason} {MARKED_BY_HAND.action}")


def _so_far(grade: StudentGrade) -> str:
    return f"{grade.earned:g} with no total yet" if grade.total is None else f"{grade.total:g}"


def _state_of(grade: StudentGrade) -> str:
    student = named(grade.student, grade.name)
    if grade.total is not None:
        return f"{student} now has {grade.total:g} of {grade.max:g}. {grade.late_note}".strip()
    if grade.holds:
        return f"{student} has no total yet. {grade.holds[0].reason} {grade.holds[0].action}"
    if grade.left_blank:
        return f"{student} has no grade, and gets 0 only if you name them."
    unset = ", ".join(item for item, mark in grade.marks.items() if mark.score is None and mark.max)
    return f"{student} is {grade.status}, and has no total until these have a score: {unset}."
