"""`attempt: best`: which of a student's attempts comes to most after its late penalty."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from neuronkit.gradebook.attempts import Attempt
from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.gradebook.holds import CHANGED_WORK, MARKED_LATE, MAYBE_LATE, ON_TIME_IN_CANVAS, OUTDATED_PENALTY
from neuronkit.gradebook.lateness import lateness
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.scoring import LATE_PENALTY
from neuronkit.model.config import LateSettings

type Scorer = Callable[[Attempt, EditState], Row]


def score_each(attempts: Sequence[Attempt], scorer: Scorer, edits: EditState) -> list[Row]:
    """A row for each attempt, with the penalty that staff set for it, if there is one.

    Such a penalty stands in for the policy's, so it spares work that was on time, unless all of it was.
    One that was set for want of a time says nothing of the other attempts.
    """
    if len(attempts) == 1 or not (penalty := edits.override(attempts[0].student, LATE_PENALTY)):
        return [scorer(attempt, edits) for attempt in attempts]
    plain = [scorer(attempt, edits.without_penalties) for attempt in attempts]
    all_on_time = not any(map(_may_be_late, plain))
    return [
        scorer(row.attempt, edits)
        if all_on_time or _is_about(penalty, row) or (_may_be_late(row) and not penalty.untimed)
        else _with_own_penalty(row, scorer, edits)
        for row in plain
    ]


def _may_be_late(row: Row) -> bool:
    return bool(row.grade.late_penalty) or MARKED_LATE in row.grade.holds or MAYBE_LATE in row.grade.holds


def _with_own_penalty(row: Row, scorer: Scorer, edits: EditState) -> Row:
    """The row with what staff decided for its want of a time, before they set another attempt's penalty."""
    since_removal = takewhile(lambda edit: edit.points is not None, reversed(edits.penalties(row.student)))
    if (own := next((edit for edit in since_removal if _is_about(edit, row)), None)) is None or not own.untimed:
        return row
    decided = scorer(row.attempt, EditState([*edits.without_penalties.history, own], edits.former))
    return row if OUTDATED_PENALTY in decided.grade.holds else decided


def _is_about(edit: Edit, row: Row) -> bool:
    return edit.is_about(row.student, row.attempt.digest, row.submission.origin)


def best_of(rows: Sequence[Row], policy: LateSettings | None, edits: EditState) -> Row:
    """What is not yet known counts in full, so that an attempt which may be the best holds the total back."""

    def most_possible(row: Row) -> tuple[float, bool]:
        judgement = row.result.judgement if row.result else None
        if row.attempt.digest and (judgement is None or "grader_error" in (row.grade.status, judgement.status)):
            return float("inf"), False
        if judgement is None or judgement.status != "graded":
            return -1.0, False
        total = _most_earned(row, edits) - _least_penalty(row, policy, edits)
        return round(max(total, 0.0), 6), row.grade.total is not None

    return max(rows, key=most_possible)


def _most_earned(row: Row, edits: EditState) -> float:
    """An override adds to the attempt that it was given to. One that takes off cannot be escaped through another."""
    earned = 0.0
    for item, mark in row.grade.marks.items():
        points, override = mark.machine if mark.overridden else mark.score, edits.override(row.student, item)
        if points is not None and override and _is_about(override, row):
            points = max(points, mark.score or 0.0)
        earned += mark.max if points is None else points
    return earned


def _least_penalty(row: Row, policy: LateSettings | None, edits: EditState) -> float:
    grade = row.grade
    if ON_TIME_IN_CANVAS in grade.holds:
        return 0.0
    by_policy = grade.max * lateness(row.submission, policy, row.extension).percent / 100
    if not (grade.penalty_by_hand and (by_hand := edits.override(row.student, LATE_PENALTY))):
        return by_policy
    came_since = row.attempt.id > by_hand.newest_attempt and CHANGED_WORK in grade.holds
    return min(by_policy, grade.late_penalty) if came_since or OUTDATED_PENALTY in grade.holds else grade.late_penalty
