"""What `grade` prints when it is done."""

import shlex
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping

from neuronkit.cli.options import say
from neuronkit.grading import Gradebook
from neuronkit.grading.flow import Receipt
from neuronkit.grading.rows import Row
from neuronkit.records import Standing


def print_summary(book: Gradebook, receipt: Receipt, before: Mapping[str, float], judged: int) -> None:
    rows, standings = book.snapshot().rows.values(), book.standings()
    say(_headline(book.assignment.name, standings, judged))
    _section("Most common mistakes", _mistakes(standings) if len(standings) > 1 else [])
    _section(
        "Not graded", [line for row in rows if row.standing.status != "graded" for line in _cause(book, row, before)]
    )
    _section("Totals that moved", list(_moved(standings, before)))
    outdated = [f"{attempt.student}: {attempt.submission.origin}" for attempt in receipt.admitted.outdated]
    _section("Earlier attempts, kept but not counted (`neuronkit settle` makes one count)", outdated)
    _section("Files that were passed over", [f"{origin}: {reason}" for origin, reason in receipt.ignored])
    _section("Notes", [*receipt.notes, *book.warnings()])
    say(f"\nGradebook: {book.publisher.folder / 'gradebook.csv'}\nFeedback:  {book.publisher.folder / 'feedback'}")


def _headline(assignment: str, standings: list[Standing], judged: int) -> str:
    statuses = Counter(standing.status for standing in standings)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    headline = f"{assignment}: {counts or 'no students'}. Ran the tests on {judged}."
    totals = [standing.total for standing in standings if standing.total is not None]
    if len(totals) > 1:
        headline += (
            f"\n{len(totals)} totals, out of {standings[0].max:g}: mean {statistics.fmean(totals):.1f}, "
            f"median {statistics.median(totals):g}, lowest {min(totals):g}, highest {max(totals):g}."
        )
    return headline


def _mistakes(standings: list[Standing]) -> list[str]:
    results = (result for standing in standings for result in standing.judgement.exercises.values())
    counts = Counter(diagnosis.id for result in results for diagnosis in result.diagnoses)
    return [f"{count:>4}  {name}" for name, count in counts.most_common(5)]


def _cause(book: Gradebook, row: Row, before: Mapping[str, float]) -> Iterator[str]:
    standing = row.standing
    name = f" ({standing.name})" if standing.name not in ("", row.student) else ""
    was = f" The total was {before[row.student]:g}." if row.student in before else ""
    lines = standing.judgement.message.strip().splitlines() or [""]
    message = lines[0] if len(lines) == 1 else f"{lines[0]} … {lines[-1]}"
    yield f"{row.student}{name}: {standing.status}. {message}{was}"
    if standing.status == "ambiguous":
        for origin, student in book.choices(row):
            yield f"    neuronkit settle {shlex.quote(origin)} {shlex.quote(student) if student else 'STUDENT'}"


def _moved(standings: list[Standing], before: Mapping[str, float]) -> Iterator[str]:
    for standing in standings:
        old, new = before.get(standing.student), standing.total
        if old is not None and new is not None and old != new:
            yield f"{standing.student}: {old:g} -> {new:g} ({new - old:+g})"


def _section(title: str, lines: list[str]) -> None:
    if lines:
        # One entry is one line, even if a file's name holds a line break.
        say("\n".join([f"\n{title}:", *("  " + line.replace("\n", "\\n") for line in lines)]))
