"""`neuronkit new` and `neuronkit import`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.options import Unconfined, say

if TYPE_CHECKING:
    from neuronkit.authoring.importing import ImportReport


def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Small letters, digits and hyphens.")]) -> None:
    """Add a tiny working assignment to the course, to edit into your own."""
    from neuronkit.authoring.new import start_assignment
    from neuronkit.model.course import Course

    course = Course.find()
    start_assignment(course, name)
    say(f"Made the assignment {name}.")
    _say_what_to_edit(name)


def import_(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK", exists=True, dir_okay=False, show_default=False)],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Small letters, digits and hyphens.")],
    unconfined: Unconfined = False,
) -> None:
    """Make an assignment from an nbgrader source notebook or an otter-assign notebook. This runs its code."""
    from neuronkit.authoring.importing import import_notebook
    from neuronkit.model.course import Course

    course = Course.find()
    say(f"Importing runs the code in {notebook.name}, with your rights.")
    report = import_notebook(course, notebook.resolve(), name, unconfined=unconfined)
    say(f"Made the assignment {name}, from {report.lesson.tool}'s format.\n")
    for line in _what_came_over(report):
        say(line)
    say()
    _say_what_to_edit(name)


def _what_came_over(report: ImportReport) -> Iterator[str]:
    conversion, tests = report.conversion, report.lesson.tests
    rows = [(name, points, "graded by its tests") for name, points in conversion.points.items()]
    rows += [(name, points, "marked by a TA") for name, points in conversion.written_points.items()]
    width = max(len(name) for name, _, _ in rows)
    yield from (f"  {name:{width}}  {points:6.4g}  {how}" for name, points, how in rows)
    yield f"\n{len(tests) - len(conversion.left_out)} of {len(tests)} test cells came over."
    for each in conversion.left_out:
        yield f"  Cell {each.test.cell} did not: it {each.reason}."
        marked = f"A TA now gives its points ({each.test.points:.4g}), as `{each.question}`."
        yield f"    {marked if each.question else 'It had no points.'} docs/importing.md shows how to rewrite it."
    yield from [f"Files that came along: {', '.join(report.files)}."] * bool(report.files)
    yield from report.notes
    total = sum(conversion.points.values())
    yield f"Of the {total:.6g} points that tests give, the solution earns all, and the blank {report.blank_points:.4g}."


def _say_what_to_edit(name: str) -> None:
    say("These are yours to edit:")
    say(f"  solutions/{name}/solution.py: the handout, the model solution and the questions")
    say(f"  autograder/suites/{name}/: hidden tests, public examples and known mistakes")
    say("  grading_config.yml: the points")
    say(f"After each change: neuronkit generate --assignment {name} && neuronkit verify --assignment {name}")
