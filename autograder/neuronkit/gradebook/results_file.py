"""results.json, for other programs to read."""

import json
from collections.abc import Iterable

from neuronkit.gradebook.rows import Row
from neuronkit.model.records import StudentGrade

FORMAT = 1


def results_json(assignment: str, rows: Iterable[Row]) -> bytes:
    """One line a student, so that `grep` and `diff` are of use."""
    students = ",\n".join(json.dumps(_student(row)) for row in rows)
    return f'{{"format": {FORMAT}, "assignment": {json.dumps(assignment)}, "students": [\n{students}\n]}}\n'.encode()


def _student(row: Row) -> dict[str, object]:
    grade, submitted_at = row.grade, row.submission.submitted_at
    return {
        "id": grade.student,
        "name": grade.name,
        "section": (row.person and row.person.section) or "",
        "teammates": row.teammates,
        "status": grade.status,
        "message": grade.judgement.message,
        "total": grade.total,
        "max": grade.max,
        "late_penalty": grade.late_penalty,
        "late_note": grade.late_note,
        "pending": grade.pending,
        "holds": [{"kind": hold.kind, "reason": hold.reason, "action": hold.action} for hold in grade.holds],
        "stale": grade.stale,
        "flagged": grade.flagged,
        "file": row.submission.origin,
        "candidates": row.submission.candidates,
        "submitted_at": submitted_at and submitted_at.isoformat(),
        "exercises": {item: _item(grade, item) for item in grade.marks},
    }


def _item(grade: StudentGrade, item: str) -> dict[str, object]:
    mark, result = grade.marks[item], grade.judgement.exercises.get(item)
    diagnoses = [diagnosis.id for diagnosis in result.diagnoses] if result else []
    fields: dict[str, object] = {"score": mark.score, "max": mark.max, "diagnoses": diagnoses}
    if result and result.fix:
        fields["fix"] = [
            {"place": edit.place.position, "before": edit.before, "after": edit.after} for edit in result.fix.edits
        ]
    if mark.score != mark.machine:
        fields["machine_score"] = mark.machine
    return fields
