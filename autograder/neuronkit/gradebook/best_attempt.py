"""`attempt: best`: which of a student's attempts comes to most after its late penalty."""

from collections.abc import Sequence

from neuronkit.gradebook.edits import Edit
from neuronkit.gradebook.holds import MARKED_LATE, MAYBE_LATE, ON_TIME_IN_CANVAS, OUTDATED_PENALTY
from neuronkit.gradebook.lateness import lateness
from neuronkit.gradebook.rows import Row
from neuronkit.model.config import LateSettings


def with_penalty(plain: Sequence[Row], penalised: Sequence[Row], penalty: Edit) -> list[Row]:
    """Each attempt from `penalised` if a penalty that staff set reaches it, and otherwise from `plain`.

    It stands in for the policy's penalty, so it spares work that was on time, unless all of it was.
    One that was set for want of a time says nothing of the attempts that have a time.
    """
    untimed = [MARKED_LATE in row.grade.holds or MAYBE_LATE in row.grade.holds for row in plain]
    late = [
        is_untimed or bool(row.grade.late_penalty and not penalty.untimed)
        for row, is_untimed in zip(plain, untimed, strict=True)
    ]
    return [
        row if is_late or not any(late) or _is_about(penalty, row) else without
        for without, row, is_late in zip(plain, penalised, late, strict=True)
    ]


def _is_about(edit: Edit, row: Row) -> bool:
    return edit.is_about(row.student, row.attempt.digest, row.submission.origin)


def best_of(rows: Sequence[Row], policy: LateSettings | None, by_hand: Edit | None = None) -> Row:
    """`by_hand` is the penalty that staff set, with its points as they are under today's rubric."""
    return max(rows, key=lambda row: _most_possible(row, policy, by_hand))


def _most_possible(row: Row, policy: LateSettings | None, by_hand: Edit | None) -> tuple[float, bool]:
    """What is not yet known counts in full, so that an attempt which may be the best holds the total back."""
    grade, judgement = row.grade, row.result.judgement if row.result else None
    if row.attempt.digest and (judgement is None or "grader_error" in (grade.status, judgement.status)):
        return float("inf"), False
    if judgement is None or judgement.status != "graded":
        return -1.0, False
    scores = ((mark, mark.machine if mark.overridden else mark.score) for mark in grade.marks.values())
    earned = sum(mark.max if points is None else points for mark, points in scores)
    penalty = grade.max * lateness(row.submission, policy, row.extension).percent / 100
    if ON_TIME_IN_CANVAS in grade.holds:
        penalty = 0.0
    elif grade.penalty_by_hand and by_hand and by_hand.points is not None:
        came_since = row.attempt.id > by_hand.newest_attempt and not _is_about(by_hand, row)
        penalty = min(penalty, by_hand.points) if came_since or OUTDATED_PENALTY in grade.holds else by_hand.points
    return round(max(earned - penalty, 0.0), 6), grade.total is not None
