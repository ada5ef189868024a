"""`neuronkit grade --nbgrader`: scores and feedback, written into an nbgrader course."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.options import say

if TYPE_CHECKING:
    from neuronkit.gradebook import Gradebook

NbgraderCourse = Annotated[
    Path | None,
    typer.Option(exists=True, file_okay=False, metavar="DIR", help="Write scores and feedback into this course too."),
]


@contextmanager
def then_into_nbgrader(book: Gradebook, folder: Path | None, only: Collection[str]) -> Iterator[None]:
    """Check the course, let the block grade, and then write the students in `only`, or everyone."""
    if folder is None:
        yield
        return
    from neuronkit.integrations.nbgrader.transfer import Transfer
    from neuronkit.model.wording import listed

    with closing(Transfer(book, folder)) as transfer:
        yield
        done = transfer.write(map(book.row, only or book.snapshot().rows))
    say(f"\nWritten into the nbgrader course {folder}: {len(done.written)} of them.")
    findings = {
        "No score, so marked there as needing a manual grade": done.unscored,
        "Marks are given or awaited in formgrader, so `nbgrader generate_feedback` makes the page": done.without_page,
        "Left out, since it is not settled who they are there": done.left_out,
        "Left as they are there, since they have handed in again. Give `grade` the folder submitted/": done.resubmitted,
    }
    for finding, students in findings.items():
        if students:
            say(f"{finding}: {listed(students, 12)}.")
