"""Options that several commands share, and the gradebook that they name."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.model.errors import UserError

if TYPE_CHECKING:
    from neuronkit.gradebook import Gradebook

_GIVEN_ONCE = {
    "--assignment": "Run the command once for each assignment. `neuronkit export --all` has a column for each.",
    "--roster": "Give one at a time, and add --add-section for each further section.",
    "--results": "Give one folder.",
    "--times": "Give one at a time.",
}
RESULTS = Path("results")
Results = Annotated[Path, typer.Option("--results", metavar="DIR", help="The results folder.")]
AssignmentName = Annotated[
    str | None, typer.Option("--assignment", metavar="NAME", help="The assignment, if not the config's default.")
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=256, metavar="N", help="How many to grade at once. By default, one for each core."),
]
AddSection = Annotated[bool, typer.Option("--add-section", help="The roster is another section of the stored class.")]
ReplaceRoster = Annotated[
    bool, typer.Option("--replace-roster", help="The roster is the whole class. Anyone not on it has withdrawn.")
]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Run students' code with all your rights. Only on a throwaway machine.")
]


def open_gradebook(
    results: Path, assignment: str | None, *, create: bool = False, any_will_do: bool = False
) -> Gradebook:
    """With `any_will_do`, the assignment need not have grades, so long as one of the course's has."""
    from neuronkit.gradebook import Gradebook
    from neuronkit.model.course import Course

    course = Course.find()
    book = Gradebook(course, course.assignment(assignment), results, create=create)
    if (
        not create
        and not (any_will_do and book.graded_assignments())
        and book.assignment.name not in (held := book.store.assignments())
    ):
        others = f" It holds {', '.join(held)}: give --assignment." if held else " Run `neuronkit grade` first."
        raise UserError(f"{book.store.path} has no grades for {book.assignment.name}.{others}")
    return book


def refuse_repeated_options(arguments: Sequence[str]) -> None:
    """Only the last value would be used, and the user would take the others to have been dealt with too."""
    options = Counter(each.partition("=")[0] for each in takewhile("--".__ne__, arguments))
    for option, advice in _GIVEN_ONCE.items():
        if options[option] > 1:
            raise UserError(f"{option} is given {options[option]} times. {advice}")


def with_progress[Item](items: Iterable[Item], count: int, description: str) -> Iterator[Item]:
    """A bar in a terminal, while the items are gone through."""
    if count < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(items, total=count, description=description)


def printable(text: object) -> str:
    """Text from students' files cannot move the cursor or recolour the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in str(text))


def named(student: str, name: str) -> str:
    """An id with its name, so that the reader can see that it is the person they meant."""
    return student if name in ("", student) else f"{student} ({name})"


def say(text: object = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"  # a name that the terminal cannot show must not end the summary
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), flush=True)
