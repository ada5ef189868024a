"""From a judgement to points."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from neuronkit.gradebook.lateness import Lateness
from neuronkit.model.config import AssignmentSettings
from neuronkit.model.records import Check, ExerciseResult, Judgement, Mark, StudentGrade

LATE_PENALTY = "late_penalty"  # can be overridden like an exercise
PLACES = 2
_BY_HAND = "Staff marked this work by hand."
_NO_WORK = "No work was found for you, so staff set these scores. If you handed some in, tell your instructor."


@dataclass(frozen=True)
class StaffDecisions:
    """What staff decided about one student, by item. Comments under "" are about the whole work."""

    overrides: dict[str, float] = field(default_factory=dict)
    adjustments: dict[str, float] = field(default_factory=dict)  # points added through a group
    check_adjustments: dict[str, float] = field(default_factory=dict)  # the part of those that was for one check
    answers: dict[str, float] = field(default_factory=dict)  # the fraction that a written answer earned
    comments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)  # items with any edit, even one that only says that staff have read it
    bonus: set[str] = field(default_factory=set)  # items that may go above their maximum
    repaired: frozenset[str] = frozenset()  # voided items, and failed checks that count as passed
    lifting: frozenset[str] = frozenset()  # those of them that raise an override too, as they came after it
    flagged: tuple[str, ...] = ()


NO_STAFF, ON_TIME = StaffDecisions(), Lateness()


def maxima(settings: AssignmentSettings) -> dict[str, float]:
    """Every item that has a mark: the exercises, then the written answers that carry points."""
    written = {name: points for name, points in settings.written_points.items() if points}
    return {name: round(float(points), PLACES) for name, points in (settings.points | written).items()}


def score(
    student: str,
    name: str,
    judgement: Judgement,
    settings: AssignmentSettings,
    *,
    staff: StaffDecisions = NO_STAFF,
    late: Lateness = ON_TIME,
) -> StudentGrade:
    """Work with no machine score counts as graded once staff have set every item that carries points."""
    most = maxima(settings)
    if judgement.status == "graded" and (unjudged := settings.points.keys() - judgement.exercises.keys()):
        judgement = Judgement("grader_error", f"There is no result for {', '.join(sorted(unjudged))}. Grade again.")
    order = dict.fromkeys([*(item for item in judgement.exercises if item in most), *most])
    marks = {item: _mark(item, most[item], judgement, settings, staff) for item in order}
    if staff.repaired:
        results = {item: _repaired(result, staff.repaired) for item, result in judgement.exercises.items()}
        judgement = replace(judgement, exercises=results)
    if judgement.status != "graded" and all(mark.score is not None for mark in marks.values() if mark.max):
        judgement = Judgement("graded", notices=(_NO_WORK if judgement.status == "missing" else _BY_HAND,))
        marks = {item: replace(mark, score=mark.score or 0.0) for item, mark in marks.items()}
    graded = judgement.status == "graded"
    pending = tuple(item for item, mark in marks.items() if mark.score is None) if graded else ()
    maximum = round(sum(most.values()), PLACES)
    earned = round(sum(mark.score or 0.0 for mark in marks.values()), PLACES)
    penalty, note = _penalty(late, staff, maximum, earned) if graded else (0.0, "")
    total = round(earned - penalty, PLACES) if graded and not pending else None
    return StudentGrade(
        student,
        name,
        judgement,
        marks,
        total,
        maximum,
        penalty,
        note,
        pending,
        comments=_loose_comments(judgement, marks, staff),
        flagged=staff.flagged,
        penalty_by_hand=LATE_PENALTY in staff.overrides,
        unread=tuple(
            item for item, text in judgement.written.items() if text.strip() and item not in {*marks, *staff.read}
        ),
    )


def _loose_comments(judgement: Judgement, marks: Container[str], staff: StaffDecisions) -> tuple[str, ...]:
    """Those on the whole work, and on items that have no mark to stand beside."""
    loose = ((item, text) for item, texts in staff.comments.items() if item not in marks for text in texts)
    return tuple(f"On {judgement.titles.get(item, item)}: {text}" if item else text for item, text in loose)


def _mark(item: str, most: float, judgement: Judgement, settings: AssignmentSettings, staff: StaffDecisions) -> Mark:
    machine = points = None
    result = judgement.exercises[item] if judgement.status == "graded" and item in settings.points else None
    if result:
        machine = _earned(result, most, settings.slip_credit)
        points = max(machine, _after_repairs(result, most, settings, staff)) + staff.adjustments.get(item, 0.0)
    elif judgement.status == "graded" and not judgement.written.get(item, "").strip():
        machine = points = 0.0
    elif item in staff.answers:
        points = staff.answers[item] * most
    if item in staff.overrides:
        points = staff.overrides[item]
        if result and (gain := sum(_worth(result, most, staff.lifting).values())):
            points = max(points, min(points + gain, most))
    if item in staff.lifting:
        points = max(points or 0.0, most)
    if points is not None:
        points = round(max(0.0, points if item in staff.bonus else min(points, most)), PLACES)
    return Mark(points, most, machine, staff.comments.get(item, ()), item in staff.overrides)


def _after_repairs(result: ExerciseResult, most: float, settings: AssignmentSettings, staff: StaffDecisions) -> float:
    """Points that a group was already given for a repaired check are not given twice."""
    worth = _worth(result, most, staff.repaired)
    given = sum(min(staff.check_adjustments.get(check, 0.0), points) for check, points in worth.items())
    return _earned(_repaired(result, staff.repaired), most, settings.slip_credit) - given if worth else 0.0


def _worth(result: ExerciseResult, most: float, checks: Container[str]) -> dict[str, float]:
    chosen = (check for check in result.checks if check.id in checks)
    return {check.id: most * check.share / sum(each.share for each in result.checks) for check in chosen}


def _repaired(result: ExerciseResult, checks: Container[str]) -> ExerciseResult:
    if not any(check.id in checks for check in result.checks):
        return result
    passing = (Check(each.id, each.title, each.share, True) if each.id in checks else each for each in result.checks)
    result = replace(result, checks=tuple(passing))
    if result.passed:
        return ExerciseResult(result.checks)
    return replace(result, problem=result.problem if result.trouble else "Not every answer is right yet.")


def _earned(result: ExerciseResult, most: float, slip_credit: float) -> float:
    share = result.credit(slip_credit)
    if share >= 1:
        return most
    just_short = max(0.0, most - 10**-PLACES)  # a failed check never rounds up to full marks
    return round(min(most * share, just_short), PLACES)


def _penalty(late: Lateness, staff: StaffDecisions, maximum: float, earned: float) -> tuple[float, str]:
    points, note = maximum * late.percent / 100, late.note
    if LATE_PENALTY in staff.overrides:
        points = staff.overrides[LATE_PENALTY]
        waived = "Staff waived the late penalty." if late.percent else ""
        note = f"Staff set the late penalty to {points:g} points." if points else waived
    return round(min(points, earned), PLACES), note
