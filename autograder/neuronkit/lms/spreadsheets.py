"""The gradebook as a CSV file, and numbers and text as they go into a cell."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from neuronkit.model.records import StudentGrade

_FORMULA_STARTS = ("=", "+", "-", "@")


def number(value: float | None) -> str:
    """Points to two places, halves upward, with no trailing zeros. No value is an empty cell, never a zero."""
    if value is None:
        return ""
    # Nine places first, so that binary noise (2.675 is stored as 2.67499...) does not decide a half.
    rounded = Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP) + 0
    return f"{rounded:f}".rstrip("0").rstrip(".")


def inert(text: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def delimited(rows: Iterable[Sequence[str]], *, separator: str = ",", quote_all: bool = False) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue()


Value = str | float | None


def with_zeros(grades: Sequence[StudentGrade]) -> list[StudentGrade]:
    return [replace(each, total=0.0) if each.is_plainly_missing else each for each in grades]


def why_no_total(grade: StudentGrade) -> str:
    """For staff, or "" if the student has a total."""
    if grade.holds:
        return f"The total is held back. {grade.holds[0].reason}"
    if grade.left_blank:
        return "Their work is missing, and staff chose to leave their grade blank."
    if grade.pending:
        return f"These written answers are not marked yet: {', '.join(grade.pending)}."
    return f"The status is {grade.status}. {grade.judgement.message}".strip() if grade.total is None else ""


def gradebook_rows(grades: Sequence[StudentGrade]) -> list[list[Value]]:
    items = list(dict.fromkeys(item for grade in grades for item in grade.marks))
    rows: list[list[Value]] = [["student_id", "name", "status", *items, "late_penalty", "total", "max"]]
    for grade in grades:
        scores = [grade.marks[item].score if item in grade.marks else None for item in items]
        penalty = grade.late_penalty if grade.status == "graded" else None
        rows.append([grade.student, grade.name, grade.status, *scores, penalty, grade.total, grade.max])
    return rows


def as_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    cells = ([inert(value) if isinstance(value, str) else number(value) for value in row] for row in rows)
    return delimited(cells).encode(errors="replace")
