"""results.json, for other programs to read."""

import json
from collections.abc import Iterable

from neuronkit.grading.rows import Row
from neuronkit.records import Standing

FORMAT = 1


def results_json(assignment: str, rows: Iterable[Row]) -> bytes:
    """One line a student, so that `grep` and `diff` are of use."""
    students = ",\n".join(json.dumps(_student(row)) for row in rows)
    return f'{{"format": {FORMAT}, "assignment": {json.dumps(assignment)}, "students": [\n{students}\n]}}\n'.encode()


def _student(row: Row) -> dict[str, object]:
    standing, submitted_at = row.standing, row.submission.submitted_at
    return {
        "id": standing.student,
        "name": standing.name,
        "status": standing.status,
        "message": standing.judgement.message,
        "total": standing.total,
        "max": standing.max,
        "late_penalty": standing.late_penalty,
        "late_note": standing.late_note,
        "pending": standing.pending,
        "stale": standing.stale,
        "flagged": standing.flagged,
        "file": row.submission.origin,
        "candidates": row.submission.candidates,
        "submitted_at": submitted_at and submitted_at.isoformat(),
        "exercises": {item: _item(standing, item) for item in standing.marks},
    }


def _item(standing: Standing, item: str) -> dict[str, object]:
    mark, result = standing.marks[item], standing.judgement.exercises.get(item)
    diagnoses = [diagnosis.id for diagnosis in result.diagnoses] if result else []
    fields: dict[str, object] = {"score": mark.score, "max": mark.max, "diagnoses": diagnoses}
    if mark.score != mark.machine:
        fields["machine_score"] = mark.machine
    return fields
