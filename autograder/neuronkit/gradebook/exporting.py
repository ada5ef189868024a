"""Exports from the record: one assignment's grades, its feedback, or the totals of a whole term."""

import json
from collections.abc import Sequence
from dataclasses import replace

from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.holds import held
from neuronkit.gradebook.missing_work import MAYBE_EXCUSED
from neuronkit.gradebook.moodle_numbers import refuse_other_numbers
from neuronkit.gradebook.staleness import tests_have_changed
from neuronkit.gradebook.ungraded_files import newer_upload_holds
from neuronkit.lms.export import AssignmentGrades, Exported, Options, Target, export
from neuronkit.lms.feedback_zip import feedback_bundle
from neuronkit.lms.identity import Claim
from neuronkit.lms.moodle import feedback_folder
from neuronkit.lms.roster import Roster
from neuronkit.lms.spreadsheets import Value, as_csv, with_zeros
from neuronkit.model.errors import UserError
from neuronkit.model.records import StudentGrade


def learn_from(book: Gradebook, kind: Target, roster: Roster) -> None:
    """Store what a file that is given for an export shows, so that later exports and the gradebook agree with it."""
    if roster.system == kind:
        _refuse_another_worksheet(book, roster)
        with book.store.transaction():
            book.rosters.note_export(book.assignment.name, roster)


def _refuse_another_worksheet(book: Gradebook, roster: Roster) -> None:
    refuse_other_numbers(book, roster.table.filename, map(Claim.of, roster.people), is_exported_to=True)


def export_grades(
    book: Gradebook, kind: Target, options: Options, roster: Roster | None = None, *, remember: bool = True
) -> Exported:
    """Without a roster, an LMS's file starts from the stored one. The column is remembered for the next export."""
    if roster and kind == "moodle":
        _refuse_another_worksheet(book, roster)
    stored = None if roster else book.rosters.latest(book.assignment.name, kind)
    is_older = bool(stored and not stored[1])
    grades = assignment_grades(book, kind, options, roster)
    grades = replace(grades, roster_is_older=is_older, roster_is_shared=is_older)
    if roster and roster.kind == "moodle-worksheet":
        grades = replace(grades, grades=_held_for_newer_uploads(book, grades.grades, roster))
    roster = roster or (stored[0] if stored else book.roster())
    exported = export(kind, [grades], roster)
    # A worksheet has only one column, which must not displace the one that was chosen in the gradebook.
    for column in exported.columns if remember and roster and roster.kind != "moodle-worksheet" else ():
        chosen = {"column": column.id or column.title, "out_of": grades.options.out_of if not column.maximum else None}
        is_chosen = bool(options.column or (grades.column_was_chosen and grades.last_column == chosen["column"]))
        if (record := chosen | {"guessed": not is_chosen}) != book.last_export(book.assignment.name, kind):
            with book.store.transaction():
                book.store.remember(book.assignment.name, f"{kind} column", json.dumps(record))
    if is_older:
        exported.notes.append("The file starts from a roster that was given with another assignment.")
    return exported


def _held_for_newer_uploads(book: Gradebook, grades: Sequence[StudentGrade], worksheet: Roster) -> list[StudentGrade]:
    """A class that was graded with no roster has no list in which the worksheet's times could have been stored."""
    directory, snapshot, holds = book.directory(), book.snapshot(), {}
    for listed in worksheet.people:
        # With no class list, work goes by its participant number.
        students = [each.id for each in directory.match_person(Claim.of(listed)).people] or [listed.id]
        for row in filter(None, map(snapshot.rows.get, students)):
            doubts = newer_upload_holds(row, listed, book.zone)
            holds[row.student] = snapshot.edit_state.undecided(doubts, row.student, row.attempt.digest)
    return [held(grade, holds.get(grade.student, ())) for grade in grades]


def assignment_grades(book: Gradebook, kind: Target, options: Options, given: Roster | None = None) -> AssignmentGrades:
    """`given` is a file that was chosen for this export, in place of the stored roster."""
    name, names = book.assignment.name, book.course.config.assignments
    last = {each: book.last_export(each, kind) for each in names}
    mine, worksheet = last.pop(name), book.roster("moodle") if kind == "moodle" else None
    if options.out_of is None and not options.column:
        options = replace(options, out_of=mine.get("out_of"))
    rows = book.snapshot().rows
    penalised = (row for row in rows.values() if row.grade.late_penalty and row.grade.lms.get("system") == kind)
    grades = [row.grade for row in rows.values()]
    if kind not in ("csv", "xlsx"):  # An LMS's file knows its column, and so sees for itself who is excused.
        grades = [replace(each, holds=tuple(hold for hold in each.holds if hold != MAYBE_EXCUSED)) for each in grades]
    return AssignmentGrades(
        name,
        grades,
        options,
        book.directory().people,
        last_column=mine.get("column", ""),
        column_was_chosen=not mine.get("guessed"),
        outdated=_outdated(book),
        excused_before=book.rosters.lacking_excusals(given) if given else (),
        others=[*last, *(each["column"] for each in last.values() if each)],
        worksheet=worksheet if worksheet and worksheet.kind == "moodle-worksheet" else None,
        without_work={student for student, row in rows.items() if row.submission.status == "missing"},
        teammates={student: row.teammates for student, row in rows.items()},
        # Staff who set a penalty by hand have already decided which of the two deducts.
        late_twice={row.student for row in penalised if not row.grade.penalty_by_hand},
    )


def _outdated(book: Gradebook) -> set[str]:
    stale = (row for row in book.snapshot().rows.values() if row.grade.stale)
    return {row.student for row in stale if row.result and tests_have_changed(row.result.rules, book.rules)}


def export_feedback(book: Gradebook, kind: Target, *, empty: bool = False) -> Exported:
    """The zip of feedback that the LMS takes back. With `empty` no page is made, to learn whom it leaves out."""
    from neuronkit.feedback.text import render_text

    grades = []
    for row in book.snapshot().rows.values():
        # Moodle takes feedback for someone who uploaded nothing there, such as a student who was marked by hand.
        folder = (
            feedback_folder(row.person) if kind == "moodle" and row.person and "return" not in row.grade.lms else ""
        )
        grades.append(replace(row.grade, lms={"system": kind, "return": folder}) if folder else row.grade)
    return feedback_bundle(
        kind,
        book.assignment.name,
        grades,
        page=lambda grade: "" if empty else book.page(grade.student),
        text=lambda grade: "" if empty else render_text(grade, book.course.config.feedback),
        outdated=_outdated(book),
    )


def export_term(books: Sequence[Gradebook], kind: Target, options: Options, roster: Roster | None) -> Exported:
    """One file with a column of totals for each assignment."""
    if options.column or options.out_of is not None:
        raise UserError(
            "--column and --out-of are for one assignment. Export it once with them, and they are remembered."
        )
    if kind in ("csv", "xlsx"):
        rows = _term_rows(books, options.zero_missing)
        if kind == "csv":
            return Exported(as_csv(rows), "term.csv", len(rows) - 1)
        from neuronkit.lms.workbook import term_workbook

        return Exported(term_workbook(rows), "term.xlsx", len(rows) - 1)
    if roster is None or roster.kind == "moodle-worksheet":
        raise UserError(
            f"Give a fresh export of {kind.title()}'s whole gradebook with --roster. "
            "Where a student has no total, the file repeats its cell, since an empty one would erase a grade."
        )
    options = replace(options, controls=replace(options.controls, column="--column, in an export without --all"))
    grades = [replace(assignment_grades(book, kind, options, roster), roster_is_shared=True) for book in books]
    return export(kind, grades, roster)


def _term_rows(books: Sequence[Gradebook], zero_missing: bool) -> list[list[Value]]:
    """Someone on the class list has one row, though their id may differ from one assignment to the next."""
    class_list = books[0].rosters.class_list()
    people: dict[int | str, list[Value]] = {
        position: [each.person.id, each.person.name, each.person.section or ""]
        for position, each in enumerate(class_list.members)
        if not each.person.withdrawn
    }
    columns: list[dict[int | str, StudentGrade]] = []
    for book in books:
        positions = {person.id: position for position, person in class_list.people(book.assignment.name).items()}
        grades = with_zeros(book.grades()) if zero_missing else book.grades()
        columns.append({positions.get(grade.student, grade.student): grade for grade in grades})
        for key, grade in columns[-1].items():
            people.setdefault(key, [grade.student, grade.name, ""])
    rows = [[*cells, *(each[key].total if key in each else None for each in columns)] for key, cells in people.items()]
    header: list[Value] = ["student_id", "name", "section", *(book.assignment.name for book in books)]
    return [header, *sorted(rows, key=lambda row: str(row[0]))]
