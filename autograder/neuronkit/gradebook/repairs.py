"""Repairing a faulty question after grading: who gains from a voided item or from a further right answer."""

import ast
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.scoring import StaffDecisions
from neuronkit.model.assignment import Assignment, Question
from neuronkit.model.records import Check, Hold, Judgement, StudentGrade

MARKED_BY_HAND = Hold(
    "repair",
    "The work was marked by hand, and a question has been voided or has gained an answer since.",
    "Override the score again, or run `neuronkit decide repair keep [STUDENT...]`.",
)


@dataclass(frozen=True)
class RepairEffect:
    moved: list[tuple[StudentGrade, StudentGrade]]  # before and after, for each student who gains
    by_hand: list[str]  # whose work has no results for the repair to reach, and is held back for staff to check


def effect_of(before: Mapping[str, Row], after: Mapping[str, Row]) -> RepairEffect:
    pairs = [(row.grade, after[student].grade) for student, row in before.items() if student in after]
    moved = [(old, new) for old, new in pairs if old.earned != new.earned]
    return RepairEffect(moved, [new.student for _, new in pairs if MARKED_BY_HAND in new.holds])


def repair_holds(row: Row, edits: EditState, assignment: Assignment) -> Iterator[Hold]:
    """Only staff know whether their mark for an exercise took points off for the question that was repaired."""
    if row.grade.status != "graded" or row.grade.judgement.exercises or row.submission.status == "missing":
        return
    questions = machine_marked(assignment)
    for edit in (edit for edit in edits.repairs if edit.subject in questions):
        exercise = questions[edit.subject].exercise
        override, mark = edits.override(row.student, exercise), row.grade.marks[exercise]
        if override and override.id < edit.id and (mark.score or 0.0) < mark.max:
            yield replace(MARKED_BY_HAND, basis=f"repair:{edit.id}:")


def with_repairs(
    staff: StaffDecisions, student: str, judgement: Judgement, edits: EditState, questions: Iterable[Question]
) -> StaffDecisions:
    """Add what the repairs give this student. An override that was made after a repair already allows for it."""
    if not edits.repairs or judgement.status == "missing":
        return staff
    by_name, comments = {question.name: question for question in questions}, dict(staff.comments)
    repaired, lifting = set[str](), set[str]()
    for edit in edits.repairs:
        for item, part, comment in _gains(edit, by_name.get(edit.subject), judgement):
            if part not in repaired:
                comments[item] = (*comments.get(item, ()), comment)
                if (override := edits.override(student, item)) is None or override.id < edit.id:
                    lifting.add(part)
            repaired.add(part)
    return replace(staff, comments=comments, repaired=frozenset(repaired), lifting=frozenset(lifting))


def _gains(edit: Edit, question: Question | None, judgement: Judgement) -> Iterator[tuple[str, str, str]]:
    """The item that gains, the item or check that is repaired, and what the student is told."""
    if question is None or question.kind == "written":
        is_gone = not question and judgement.exercises and edit.subject not in judgement.exercises
        if edit.kind == "void" and not is_gone:
            yield edit.subject, edit.subject, "This was withdrawn, and everyone gets its points."
    elif check := failed_check(question, judgement):
        answers = judgement.exercises[question.exercise].answers or {}
        if edit.kind == "void":
            yield question.exercise, check.id, f"“{question.title}” was withdrawn, and everyone gets its points."
        elif question.name in answers and _is_same(question, answers[question.name], edit.text):
            yield question.exercise, check.id, f"Your answer to “{question.title}” is accepted as right."


def machine_marked(assignment: Assignment) -> dict[str, Question]:
    """The questions that the suites mark, by name."""
    return {question.name: question for question in assignment.questions if question.kind not in ("written", "id")}


def check_id(question: Question) -> str:
    return f"{question.exercise}.{question.name}"


def failed_check(question: Question, judgement: Judgement) -> Check | None:
    result = judgement.exercises.get(question.exercise)
    failed = (check for check in result.checks if not check.passed) if result else ()
    return next((check for check in failed if check.id == check_id(question)), None)


def read_answer(question: Question, answer: object) -> str:
    """One spelling for all the ways to write an answer, as the judge reads them. Raises ValueError."""
    from neuronkit.runtime.answers import read_choice, read_number  # NumPy is slow to import

    if question.kind == "number":
        return repr(read_number(answer))
    if question.kind == "choice":
        return ", ".join(sorted(read_choice(answer, "".join(question.options))))
    if isinstance(answer, str):
        answer = " ".join(answer.split())
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):  # then it is plain text
            return read_answer(question, ast.literal_eval(answer))
    return json.dumps(json.loads(json.dumps(answer), parse_int=float), sort_keys=True, ensure_ascii=False)


def _is_same(question: Question, answer: object, accepted: str) -> bool:
    try:
        given, right = read_answer(question, answer), read_answer(question, accepted)
    except ValueError:
        return False
    if question.kind == "number":
        return abs(float(given) - float(right)) <= question.within + 1e-9
    return given == right
