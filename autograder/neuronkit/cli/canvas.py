"""`neuronkit pull canvas` and `neuronkit push canvas`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.export import say_left_out
from neuronkit.cli.grade import grade_stored_work, publish_course, raise_for_faults, with_roster_role
from neuronkit.cli.options import (
    RESULTS,
    AddSection,
    AssignmentName,
    Jobs,
    ReplaceRoster,
    Results,
    Unconfined,
    named,
    open_gradebook,
    say,
    with_progress,
)
from neuronkit.model.errors import UserError
from neuronkit.model.wording import listed

if TYPE_CHECKING:
    from neuronkit.gradebook.canvas_push import CanvasPush

pull = typer.Typer(help="Fetch a class and its work from an LMS, and grade it.", no_args_is_help=True)
push = typer.Typer(help="Send totals and feedback to an LMS.", no_args_is_help=True)
Address = Annotated[
    str | None, typer.Argument(metavar="[ADDRESS]", help="The assignment's page in Canvas. It is remembered.")
]


@pull.command("canvas")
def pull_canvas(
    address: Address = None,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    add_section: AddSection = False,
    replace_roster: ReplaceRoster = False,
    jobs: Jobs = None,
    unconfined: Unconfined = False,
) -> None:
    """Take in the roster and every attempt, and grade what is new. The token is read from CANVAS_TOKEN."""
    from neuronkit.gradebook.canvas_pull import CanvasPull, find_address
    from neuronkit.lms.canvas_api import CanvasClient, take_token

    token, book = take_token(), open_gradebook(results, assignment, create=True)
    client = CanvasClient(find_address(book, address), token)
    say(f"Reading {client.address}")
    pulled = CanvasPull(book, client, with_progress)
    say(f"{pulled.canvas.assignment.name} has {len(pulled.canvas.users)} students in Canvas.\n")
    report = with_roster_role(pulled.store, add_section, replace_roster)
    failed_pages = grade_stored_work(book, report, jobs, unconfined)
    raise_for_faults(book.snapshot().rows.values(), failed_pages)


@push.command("canvas")
def push_canvas(
    address: Address = None,
    results: Results = RESULTS,
    assignment: AssignmentName = None,
    overwrite: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Replace this student's grade, though it was changed there."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Send without asking.")] = False,
) -> None:
    """Show what would change in Canvas, ask, and send each total with its feedback page."""
    from neuronkit.gradebook.canvas_pull import find_address
    from neuronkit.gradebook.canvas_push import CanvasPush
    from neuronkit.lms.canvas_api import CanvasClient, CanvasError, take_token

    token, book = take_token(), open_gradebook(results, assignment)
    client = CanvasClient(find_address(book, address), token)
    raise_for_faults((), publish_course(book))
    say(f"Reading {client.address}")
    plan = CanvasPush(book, client, [book.row(book.identify(typed)).student for typed in overwrite or ()])
    _show(plan)
    if not plan.updates:
        return
    if not yes and not _is_confirmed():
        raise UserError("Nothing was sent. Answer `y`, or give --yes.")
    refused = plan.send(with_progress)
    say(f"Sent to Canvas: {len(plan.updates) - len(refused)} of {len(plan.updates)}.")
    say_left_out(refused)
    if refused:
        raise CanvasError("Some were not sent. Nothing is lost, and the same command tries them again.")


def _show(plan: CanvasPush) -> None:
    from neuronkit.lms.spreadsheets import number

    assignment, submissions = plan.canvas.assignment, plan.canvas.submissions
    counts = f"{len(plan.updates)} to send, {plan.unchanged} already up to date"
    say(f"{assignment.name}, out of {number(assignment.points_possible)}: {counts}.")
    for update in plan.updates:
        grade = update.row.grade
        change = f"{number(submissions[update.user].grade) or 'no grade'} -> {number(update.grade)}"
        parts = [change] * plan.sets_grade(update) + ["feedback page"] * plan.attaches_page(update)
        say(f"  {named(grade.student, grade.name)}: {', '.join(parts)}")
    say_left_out(plan.left_out)
    if not plan.updates:
        return
    sent = [update.row.student for update in plan.updates]
    if late := [student for student in sent if student in plan.deducted_by_canvas]:
        say(f"Canvas's own late policy will deduct, so these go without neuronkit's penalty: {listed(late)}.")
    if not_late := [update.row.student for update in plan.updates if update.not_late]:
        say(f"These totals already allow for lateness, so Canvas is told to deduct nothing: {listed(not_late)}.")
    posted = [update.row.student for update in plan.updates if submissions[update.user].posted_at]
    if not assignment.post_manually:
        say("Students will see their grades and feedback at once.")
    else:
        exception = f", except those whose grades are posted already: {listed(posted)}" if posted else ""
        say(f"Students will see nothing until you post the grades in Canvas{exception}.")


def _is_confirmed() -> bool:
    print("Send these to Canvas? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")
