"""Voiding an exercise or a question, and accepting a further answer, with a preview of whose total moves."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from neuronkit.gradebook.editor import GradeEditor
from neuronkit.gradebook.edits import Edit
from neuronkit.gradebook.repairs import effect_of, failed_check, machine_marked, read_answer
from neuronkit.model.assignment import Question
from neuronkit.model.errors import UserError
from neuronkit.review.request_context import context, saved, typed

pages = Blueprint("repairs", __name__)
_COMMONEST = 4


@dataclass(frozen=True)
class QuestionTally:
    question: Question
    wrong: int  # students who do not get its points
    answers: list[tuple[str, int]]  # the commonest wrong ones, and how many gave each


@pages.get("/repair")
def listing(fault: str = "") -> str:
    questions = machine_marked(context().book.assignment).values()
    return render_template("repairs.html", tallies=[_tally(question) for question in questions], fault=fault)


def _tally(question: Question) -> QuestionTally:
    judgements = (row.grade.judgement for row in context().state.rows.values())
    results = [each.exercises[question.exercise] for each in judgements if failed_check(question, each)]
    answers = Counter[str]()
    for given in (result.answers for result in results if result.answers and question.name in result.answers):
        with suppress(ValueError):  # what cannot be read cannot be accepted either
            answers[read_answer(question, given[question.name]).removesuffix(".0")] += 1
    return QuestionTally(question, len(results), [] if question.personal else answers.most_common(_COMMONEST))


@pages.get("/repair/preview")
def preview() -> str | tuple[str, int]:
    ctx = context()
    try:
        edit = _repair(GradeEditor(ctx.book), "")
    except UserError as error:
        return listing(str(error)), 400
    return render_template("repair.html", edit=edit, effect=effect_of(ctx.state.rows, ctx.book.preview(edit).rows))


@pages.post("/repair")
def save() -> Response:
    editor = context().editor
    return saved(editor.save(_repair(editor, typed("reason"))), url_for("repairs.listing"))


def _repair(editor: GradeEditor, reason: str) -> Edit:
    item, answer = request.values.get("item", ""), request.values.get("answer")
    return editor.void(item, reason) if answer is None else editor.accept(item, answer, reason)
