"""The gradebook as a plain table: a row for everyone, a column for each exercise."""

from collections.abc import Sequence
from dataclasses import replace

from neuronkit.exports.cells import delimited, inert, number
from neuronkit.records import Standing

Value = str | float | None


def with_zeros(standings: Sequence[Standing]) -> list[Standing]:
    return [replace(each, total=0.0) if each.status == "missing" else each for each in standings]


def gradebook_rows(standings: Sequence[Standing]) -> list[list[Value]]:
    items = list(dict.fromkeys(item for standing in standings for item in standing.marks))
    rows: list[list[Value]] = [["student_id", "name", "status", *items, "late_penalty", "total", "max"]]
    for standing in standings:
        scores = [standing.marks[item].score if item in standing.marks else None for item in items]
        penalty = standing.late_penalty if standing.status == "graded" else None
        rows.append([standing.student, standing.name, standing.status, *scores, penalty, standing.total, standing.max])
    return rows


def gradebook_csv(standings: Sequence[Standing]) -> bytes:
    rows = gradebook_rows(standings)
    cells = ([inert(value) if isinstance(value, str) else number(value) for value in row] for row in rows)
    return delimited(cells).encode(errors="replace")
