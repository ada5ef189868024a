"""What `grade` prints when it is done."""

import shlex
import statistics
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from neuronkit.cli.options import named, say
from neuronkit.gradebook import Gradebook
from neuronkit.gradebook.intake import IntakeReport
from neuronkit.gradebook.published_pages import PublishedPage
from neuronkit.gradebook.rows import Row
from neuronkit.lms.submitted_file import SkippedFile
from neuronkit.model.records import StudentGrade


def print_summary(book: Gradebook, report: IntakeReport, before: Mapping[str, PublishedPage], judged: int) -> None:
    rows, grades = book.snapshot().rows.values(), book.grades()
    say(_headline(book.assignment.name, grades, judged))
    _section("Most common mistakes", _mistakes(grades) if len(grades) > 1 else [])
    _section(
        "Not graded",
        [line for row in rows if row.grade.status != "graded" for line in _cause(book, row, before)],
    )
    print_moved(book, before)
    _section("Late penalties", [_penalty(grade) for grade in grades if grade.late_penalty])
    outdated = [f"{each.student}: {each.name_among(book.row(each.student).attempts)}" for each in report.outdated]
    _section("Attempts that are kept but do not count (`neuronkit settle` makes one count)", outdated)
    _section("Files that were passed over", list(_passed_over(report.skipped)))
    _section("Notes", [*report.notes, *book.warnings()])
    say(f"\nGradebook: {book.publisher.folder / 'gradebook.csv'}\nFeedback:  {book.publisher.folder / 'feedback'}")


def print_moved(book: Gradebook, before: Mapping[str, PublishedPage]) -> None:
    _section("Totals that moved", list(_moved(book.grades(), before, book.snapshot().withdrawn)))


def _headline(assignment: str, grades: list[StudentGrade], judged: int) -> str:
    statuses = Counter(grade.status for grade in grades)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    headline = f"{assignment}: {counts or 'no students'}. Ran the tests on {judged}."
    totals = [grade.total for grade in grades if grade.total is not None]
    if len(totals) > 1:
        headline += (
            f"\n{len(totals)} totals, out of {grades[0].max:g}: mean {statistics.fmean(totals):.1f}, "
            f"median {statistics.median(totals):g}, lowest {min(totals):g}, highest {max(totals):g}."
        )
    return headline


def _mistakes(grades: list[StudentGrade]) -> list[str]:
    results = (result for grade in grades for result in grade.judgement.exercises.values())
    counts = Counter(diagnosis.id for result in results for diagnosis in result.diagnoses)
    return [f"{count:>4}  {name}" for name, count in counts.most_common(5)]


def _cause(book: Gradebook, row: Row, before: Mapping[str, PublishedPage]) -> Iterator[str]:
    grade = row.grade
    was = f" The total was {before[row.student].total:g}." if row.student in before else ""
    lines = grade.judgement.message.strip().splitlines() or [""]
    message = lines[0] if len(lines) == 1 else f"{lines[0]} … {lines[-1]}"
    yield f"{named(row.student, grade.name)}: {grade.status}. {message}{was}"
    if grade.status == "ambiguous":
        for origin, student in book.choices(row):
            yield f"    neuronkit settle {shlex.quote(origin)} {shlex.quote(student) if student else 'STUDENT'}"


def _moved(grades: list[StudentGrade], before: Mapping[str, PublishedPage], withdrawn: Container[str]) -> Iterator[str]:
    now = {grade.student: grade for grade in grades}
    for student, (_, _, old, lapsed) in sorted(before.items()):
        grade = now.get(student)
        if grade is None or grade.total is None:
            why = _state(grade) if grade else "withdrawn" if student in withdrawn else "no longer listed"
            if not lapsed:
                yield f"{student}: {old:g} -> no total ({why})"
        elif lapsed:
            yield f"{student}: no total -> {grade.total:g} (earlier {old:g})"
        elif old is not None and old != grade.total:
            yield f"{student}: {old:g} -> {grade.total:g} ({grade.total - old:+g})"


def _state(grade: StudentGrade) -> str:
    return "held back" if grade.holds else "answers to mark" if grade.pending else grade.status


def _penalty(grade: StudentGrade) -> str:
    return f"{grade.student}: -{grade.late_penalty:g}. {grade.late_note}"


def _passed_over(skipped: list[SkippedFile]) -> Iterator[str]:
    yield from (f"{file.origin}: {file.reason}" for file in skipped if not file.routine)
    if count := sum(file.count for file in skipped if file.routine):
        yield f"{count} routine files, such as receipts and hidden files. `neuronkit review` lists them."


def _section(title: str, lines: list[str]) -> None:
    if lines:
        # One entry is one line, even if a file's name holds a line break.
        say("\n".join([f"\n{title}:", *("  " + line.replace("\n", "\\n") for line in lines)]))
