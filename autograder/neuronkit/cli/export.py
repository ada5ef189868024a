"""`neuronkit export`."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from neuronkit.cli.options import RESULTS, AssignmentName, Results, open_gradebook, say
from neuronkit.errors import UserError
from neuronkit.files import write_atomically

if TYPE_CHECKING:
    from neuronkit.exports import Exported, Target
    from neuronkit.grading import Gradebook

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
    feedback: Annotated[
        Path | None,
        typer.Option(dir_okay=False, metavar="ZIP", help="Also write the feedback that the LMS takes back."),
    ] = None,
) -> None:
    """Write a gradebook, or a file that your LMS imports."""
    from neuronkit import exports
    from neuronkit.intake.roster import read_roster

    book, kind = open_gradebook(results, assignment), cast("Target", to.value)
    _refuse_to_overwrite([out, feedback] if feedback else [out], book, roster)
    remembered, standings = book.roster(), book.standings()
    people = read_roster(roster.name, roster.read_bytes()) if roster else remembered
    options = exports.Options(column, out_of, zero_missing, graded_with=remembered)
    files = {out: exports.export(kind, book.assignment.name, standings, people, options)}
    if feedback:
        files[feedback] = _bundle(kind, book)
    for path, exported in files.items():
        write_atomically(path, exported.content)
        _report(path, exported)
    for warning in book.warnings():
        say(f"Note: {warning}")


def _refuse_to_overwrite(targets: Sequence[Path], book: "Gradebook", roster: Path | None) -> None:
    if len({target.resolve() for target in targets}) < len(targets):
        raise UserError("--out and --feedback name the same file.")
    remembered = book.attempts.roster()
    for target in filter(Path.exists, targets):
        if not target.is_file():
            raise UserError(f"{target} is not an ordinary file. Choose another name.")
        if (roster and target.samefile(roster)) or (remembered and _is_copy(target, *remembered)):
            raise UserError(
                f"{target} is the roster, which holds grades that this file would not. Choose another name."
            )
        if target.samefile(book.store.path):
            raise UserError(f"{target} is the record of all grades. Choose another name.")


def _is_copy(path: Path, name: str, content: bytes) -> bool:
    return path.name == name or (path.stat().st_size == len(content) and path.read_bytes() == content)


def _bundle(kind: "Target", book: "Gradebook") -> "Exported":
    from neuronkit.exports.bundles import feedback_bundle
    from neuronkit.report.text import render_text

    return feedback_bundle(
        kind,
        book.assignment.name,
        book.standings(),
        page=lambda standing: book.page(standing.student),
        text=lambda standing: render_text(standing, book.course.config.feedback),
    )


def _report(path: Path, exported: "Exported") -> None:
    say(f"Wrote {path}: {exported.count} student{'s' * (exported.count != 1)}.")
    for note in exported.notes:
        say(f"  {note}")
    by_reason = defaultdict(list)
    for each in exported.left_out:
        by_reason[" ".join(each.reason.split())].append(f"{each.student} ({each.name})" if each.name else each.student)
    if by_reason:
        say(f"Left out, so that the LMS keeps what it has ({len(exported.left_out)}):")
    for reason, students in by_reason.items():
        say("\n".join([f"  {reason}", *(f"    {student}" for student in students)]))
