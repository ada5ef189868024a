"""`neuronkit export`."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from neuronkit.cli.grade import publish_course
from neuronkit.cli.options import RESULTS, AssignmentName, Results, named, open_gradebook, say
from neuronkit.model.errors import UserError
from neuronkit.model.files import write_atomically

if TYPE_CHECKING:
    from neuronkit.gradebook import Gradebook
    from neuronkit.lms.export import Exported, LeftOut, Target

To = StrEnum("To", "csv xlsx canvas moodle blackboard brightspace")


def export(
    to: Annotated[To, typer.Option(case_sensitive=False, help="The kind of file.")],
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE", help="Where to write it.")],
    results: Results = RESULTS,
    roster: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, metavar="FILE", help="The LMS's export, if not the one from `grade`."
        ),
    ] = None,
    assignment: AssignmentName = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="This assignment's column in the LMS.")] = None,
    out_of: Annotated[
        float | None, typer.Option(metavar="POINTS", help="That column's maximum, if not stated.")
    ] = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Write 0 for those who handed in nothing.")
    ] = False,
    no_late_policy: Annotated[
        bool, typer.Option("--no-canvas-late-policy", help="Canvas does not deduct for lateness itself.")
    ] = False,
    individual_grades: Annotated[
        bool, typer.Option("--individual-grades", help="Canvas grades each member of a group separately.")
    ] = False,
    feedback: Annotated[
        Path | None,
        typer.Option(dir_okay=False, metavar="ZIP", help="Also write the feedback that the LMS takes back."),
    ] = None,
    whole_term: Annotated[bool, typer.Option("--all", help="A column of totals for each graded assignment.")] = False,
) -> None:
    """Write a gradebook, or a file that your LMS imports."""
    from neuronkit.cli.summary import print_moved
    from neuronkit.gradebook.exporting import export_feedback, export_grades, export_term, learn_from
    from neuronkit.lms.export import Options

    if whole_term and (assignment or feedback):
        raise UserError("--all is for every assignment, so it takes neither --assignment nor --feedback.")
    book, kind = open_gradebook(results, assignment, any_will_do=whole_term), cast("Target", to.value)
    _check_destinations(kind, out, feedback, book, roster)
    people = book.rosters.parse(roster.name, roster.read_bytes()) if roster else None
    before = book.publisher.last_totals()
    if people and not (whole_term and people.kind == "moodle-worksheet"):
        learn_from(book, kind, people)
    publish_course(book)  # so that the results folder agrees with this export, whatever has changed in the config
    print_moved(book, before)
    books, options = (
        list(map(book.sibling, book.graded_assignments())) if whole_term else [book],
        Options(column, out_of, zero_missing, no_late_policy, individual_grades),
    )
    files = {
        out: export_term(books, kind, options, people) if whole_term else export_grades(book, kind, options, people)
    }
    book.publish()  # The column that was chosen may have settled who is excused.
    if feedback:
        files[feedback] = export_feedback(book, kind)
    for path, exported in files.items():
        write_atomically(path, exported.content)
        _report(path, exported)
    for each in books:
        for warning in each.warnings():
            say(f"Note on {each.assignment.name}: {warning}" if whole_term else f"Note: {warning}")


def _check_destinations(kind: Target, out: Path, feedback: Path | None, book: Gradebook, roster: Path | None) -> None:
    from neuronkit.gradebook.attempts import AttemptStore
    from neuronkit.lms.export_paths import check_extension, check_no_other_zip, check_replaceable

    # Many disks take names that differ only in letter case for one file.
    if feedback and str(out.resolve()).casefold() == str(feedback.resolve()).casefold():
        raise UserError("--out and --feedback name the same file.")
    rosters = book.rosters.files()
    kept = _course_files(book) | ({roster: "the roster"} if roster else {})
    if any(target.resolve().exists() for target in (out, feedback) if target):
        downloads = (each for name in book.store.assignments() for each in AttemptStore(book.store, name).downloads())
        sources = {source for download in downloads for source in download.sources}
        kept |= dict.fromkeys(map(Path, sources), "work that was graded")
    check_replaceable(out, kept, rosters)
    # Blackboard itself calls delimited text .xls.
    check_extension(out, *{"xlsx": [".xlsx"], "blackboard": [".csv", ".txt", ".xls"]}.get(kind, [".csv", ".txt"]))
    if feedback:
        check_replaceable(feedback, kept, rosters)
        check_extension(feedback, ".zip")
        check_no_other_zip(feedback)


def _course_files(book: Gradebook) -> dict[Path, str]:
    from neuronkit.model.config import CONFIG_NAME

    root, policies = book.course.root, (each.late for each in book.course.config.assignments.values())
    return {
        book.store.path: "the record of all grades",
        root / CONFIG_NAME: "the course's config",
        root / "datasets": "the data that the tests use",
        **{root / late.extensions_file: "the list of extensions" for late in policies if late and late.extensions_file},
    }


def _report(path: Path, exported: Exported) -> None:
    say(f"Wrote {path}: {exported.count} student{'s' * (exported.count != 1)}.")
    for note in exported.notes:
        say(f"  {note}")
    say_left_out(exported.left_out)


def say_left_out(left_out: Sequence[LeftOut]) -> None:
    by_reason = defaultdict(list)
    for each in left_out:
        by_reason[" ".join(each.reason.split())].append(named(each.student, each.name))
    if by_reason:
        say(f"Left out ({len(left_out)}). These stay as they are in the LMS.")
    for reason, students in by_reason.items():
        say("\n".join([f"  {reason}", *(f"    {student}" for student in students)]))
