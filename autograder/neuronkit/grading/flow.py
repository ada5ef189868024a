"""`grade` in two steps: store the download, then judge from the store whatever has no current result."""

import os
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from neuronkit.errors import UserError
from neuronkit.grading.admission import Admission, Admitted
from neuronkit.grading.gradebook import Gradebook
from neuronkit.grading.rows import Row
from neuronkit.intake.collect import collect
from neuronkit.intake.roster import read_roster
from neuronkit.records import Work


@dataclass
class Receipt:
    admitted: Admitted = field(default_factory=Admitted)
    ignored: list[tuple[str, str]] = field(default_factory=list)  # each file that belongs to nobody, and why
    notes: list[str] = field(default_factory=list)


def take_in(
    book: Gradebook, paths: Sequence[Path], roster_path: Path | None = None, only: Collection[str] = ()
) -> Receipt:
    """Store every attempt under `paths`, or those of the students in `only`, and the roster if one is given."""
    given = (roster_path.name, roster_path.read_bytes()) if roster_path else None
    roster, decisions = read_roster(*given) if given else book.roster(), book.decisions()
    intake = collect(paths, book.assignment, roster, decisions)
    with book.store.transaction():
        if given:
            book.attempts.remember_roster(*given)
        zone = book.settings.late.time_zone if book.settings.late else UTC
        wanted = (each for each in intake.submissions if not only or each.student in only)
        admitted = Admission(book.attempts, paths, decisions, zone).admit(wanted, whole=not only)
        if not admitted.students:
            skipped = "".join(f"\n  {origin}: {reason}" for origin, reason in intake.ignored[:10])
            raise UserError(
                f"There is no work by {', '.join(only) or 'any student'} in {', '.join(map(str, paths))}.{skipped}"
            )
        book.attempts.note_strays(intake.ignored, admitted.origins, [str(path.resolve()) for path in paths])
    return Receipt(admitted, intake.ignored, intake.notes)


def to_judge(book: Gradebook, only: Collection[str] = (), *, again: bool = False) -> list[Row]:
    """The rows with no current result or, with `again`, all that have work. `only` narrows the class."""
    rows = [book.row(student) for student in dict.fromkeys(only)] if only else book.snapshot().rows.values()
    return [row for row in rows if row.needs_judging(book.rules) or (again and row.attempt.digest)]


def judge(
    book: Gradebook, rows: Sequence[Row], *, jobs: int | None = None, unconfined: bool = False
) -> Generator[Row, None, None]:
    """Judge the stored work, saving each result and writing its page as it arrives. Close this to stop early."""
    if not rows:
        return
    from neuronkit.judge.pool import judge_all

    if outdated := [row.verdict for row in rows if row.verdict and row.verdict.rules != book.rules]:
        book.results.withdraw(outdated)
        book.publish(pages=False)  # so that even a killed run leaves no old score looking fresh
    snapshot, attempts = book.snapshot(), {row.student: row.attempt for row in rows}

    def works() -> Iterator[tuple[str, Work]]:
        for student, attempt in attempts.items():
            if work := book.attempts.work(attempt):
                yield student, work
        book.publisher.warm_up()

    jobs = min(jobs or _cores(), len(rows))
    with closing(judge_all(book.assignment, works(), jobs=jobs, unconfined=unconfined)) as results:
        for student, result in results:
            book.results.save(attempts[student], result, book.rules)
            row = book.rejudged(snapshot, student)
            book.publisher.publish_page(row, result.display)
            yield row


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
