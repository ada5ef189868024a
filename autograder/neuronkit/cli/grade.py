"""`neuronkit grade`."""

import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.nbgrader import NbgraderCourse, then_into_nbgrader
from neuronkit.cli.options import (
    RESULTS,
    AddSection,
    AssignmentName,
    Jobs,
    ReplaceRoster,
    Results,
    Unconfined,
    open_gradebook,
    say,
    with_progress,
)
from neuronkit.model.errors import GraderError, KitError, UserError

if TYPE_CHECKING:
    from neuronkit.gradebook import Gradebook
    from neuronkit.gradebook.intake import IntakeReport
    from neuronkit.gradebook.rows import Row
    from neuronkit.lms.class_list import RosterRole


def grade(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", exists=True, help="Files, folders or zips. With none, the stored work."),
    ] = None,
    results: Results = RESULTS,
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="The class list. It is kept for the course."),
    ] = None,
    add_section: AddSection = False,
    replace_roster: ReplaceRoster = False,
    amend: Annotated[
        bool | None,
        typer.Option(help="Whether the roster corrects the groups and sections of work that is already graded."),
    ] = None,
    times: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, metavar="FILE", help="A table of when each student handed in."),
    ] = None,
    assignment: AssignmentName = None,
    jobs: Jobs = None,
    student: Annotated[list[str] | None, typer.Option(metavar="ID", help="Grade only this student, afresh.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Grade unchanged work afresh too.")] = False,
    nbgrader: NbgraderCourse = None,
    unconfined: Unconfined = False,
) -> None:
    """Grade what is new or changed, then write the gradebook and the feedback pages."""
    from neuronkit.gradebook.intake import IntakeReport, take_in

    if (add_section or replace_roster or amend is not None) and not roster:
        raise UserError("--add-section, --replace-roster and --amend say what a roster is. Give it with --roster.")
    book = open_gradebook(results, assignment, create=bool(paths or roster))
    people = book.rosters.parse(roster.name, roster.read_bytes()) if roster and student else None
    only = [book.identify(typed, people) for typed in student or ()]
    with then_into_nbgrader(book, nbgrader, only):
        report = IntakeReport()
        if paths or roster or times:
            store = partial(take_in, book, paths or (), roster, only, amend=amend, times=times)
            report = with_roster_role(lambda role: store(role=role), add_section, replace_roster)
        is_one_file = paths and len(paths) == len(report.students) == 1 and paths[0].is_file()
        show = report.students[0] if is_one_file and not report.outdated else ""
        failed_pages = grade_stored_work(book, report, jobs, unconfined, only=only, again=again, show=show)
    raise_for_faults(map(book.row, only or book.snapshot().rows), failed_pages)


def with_roster_role(
    store: Callable[[RosterRole], IntakeReport], add_section: bool, replace_roster: bool
) -> IntakeReport:
    """Store a roster as the options say. If it is unclear what it is, ask whoever is at the terminal."""
    from neuronkit.lms.class_list import UnclearRosterError

    if add_section and replace_roster:
        raise UserError("Give --add-section or --replace-roster, not both.")
    try:
        return store("section" if add_section else "whole class" if replace_roster else "update")
    except UnclearRosterError as error:
        if not sys.stdin.isatty():
            raise
        say(f"{error.finding}\n  1  It is another section of this class.\n  2  It is the whole class as it is now.")
        say("  3  It is next year's class.")
        roles: dict[str, RosterRole] = {"1": "section", "2": "whole class"}
        if role := roles.get(typer.prompt("Which is it?").strip()):
            return store(role)
        raise UserError("Nothing was stored. For next year's class, give another --results folder.") from None


def grade_stored_work(
    book: Gradebook,
    report: IntakeReport,
    jobs: int | None,
    unconfined: bool,
    *,
    only: Collection[str] = (),
    again: bool = False,
    show: str = "",
) -> dict[str, str]:
    """Judge, write the files and print the summary, after the feedback of `show`. Returns the pages that failed."""
    from neuronkit.cli.summary import print_summary
    from neuronkit.gradebook.grading import to_judge

    before, rows = book.publisher.last_totals(), to_judge(book, only, again=again or bool(only))
    judge_with_progress(book, rows, jobs, unconfined)
    failed_pages = publish_course(book)
    if show:
        _print_feedback(book, show)
    print_summary(book, report, before, judged=len(rows))
    return failed_pages


def publish_course(book: Gradebook) -> dict[str, str]:
    """The class list and the config are the whole course's, so the other assignments' files may have changed too."""
    failed_pages = book.publish()
    for name in book.graded_assignments():
        try:
            if name != book.assignment.name:
                book.sibling(name).publish()
        except KitError as error:  # an assignment that is being rewritten must not stop this one
            say(f"Note: the files of {name} could not be brought up to date. {error}")
    for name in sorted(book.course.config.assignments.keys() - set(book.graded_assignments())):
        if (folder := book.store.folder / name).is_dir():
            say(f"Note: the record has no work for {name}, so {folder} is left from before a restore. Grade it again.")
    return failed_pages


def judge_with_progress(book: Gradebook, rows: list[Row], jobs: int | None, unconfined: bool) -> None:
    from neuronkit.gradebook.grading import judge
    from neuronkit.sandbox.refusal import refuse_on_windows

    if rows:
        refuse_on_windows()  # before the results that were to be replaced are withdrawn
    try:
        with closing(judge(book, rows, jobs=jobs, unconfined=unconfined)) as judged:
            for _ in with_progress(judged, len(rows), "Grading"):
                pass
    except BaseException as error:
        with suppress(KitError, OSError):  # the first failure is the one to report
            book.publish(pages=False)
        if isinstance(error, KeyboardInterrupt):
            say("\nStopped. Every finished result is saved. Run `neuronkit grade` to do the rest.")
        raise


def raise_for_faults(rows: Iterable[Row], failed_pages: dict[str, str]) -> None:
    faults = [
        f"The feedback page of {student} could not be written in full: {cause}"
        for student, cause in failed_pages.items()
    ][:10]
    if count := sum(row.grade.status == "grader_error" for row in rows):
        faults.append(f"The grader failed on {count} of them. They have no score, and the next run tries them again.")
    if faults:
        raise GraderError("\n".join(faults))


def _print_feedback(book: Gradebook, student: str) -> None:
    from rich.console import Console

    from neuronkit.feedback.text import print_feedback

    print_feedback(Console(), book.row(student).grade, book.course.config.feedback)
    say(f"\nThe same as a page: {book.publisher.page_path(student)}\n")
