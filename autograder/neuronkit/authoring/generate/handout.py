"""The annotated source with all that is hidden taken out. Everything that students get is made from this."""

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from neuronkit.model.assignment import Assignment, Cell, Question
from neuronkit.model.personal_numbers import PLACEHOLDER, PersonalForm

_FORGIVENESS = """\
except NotImplementedError:
    print("This demo needs a function that is not written yet.")
except Exception as problem:
    print(f"This demo stopped with {problem!r}. The self-check will help you to find the cause.")"""


def public_version(assignment: Assignment) -> Assignment:
    """The assignment without its solutions, answers, explanations and seed."""
    questions = tuple(map(_public_question, assignment.questions))
    shown = (cell for cell in _with_points(assignment) if cell.kind != "prelude")
    cells = tuple(replace(cell, text=cell.public_text, stub=None) for cell in shown)
    return replace(assignment, cells=cells, questions=questions, seed=-1, others={})


def _public_question(question: Question) -> Question:
    public = Question(question.name, question.kind, question.title, question.ask.strip(), question.exercise)
    if form := question.personal:
        ask = (
            PLACEHOLDER.sub(r"`\1`", form.ask).strip()
            + " Use your own figures, which the self-check shows for your id."
        )
        return replace(public, ask=ask, personal=PersonalForm(form.ask.strip(), form.ranges))
    return replace(public, options=question.options, answer_in=question.answer_in)


def _with_points(assignment: Assignment) -> Iterator[Cell]:
    """Each exercise's points end the text above it, or else have a cell of their own."""
    sentences = _points_sentences(assignment)
    for cell, after in zip(assignment.cells, (*assignment.cells[1:], None), strict=False):
        if cell.name in sentences:
            yield Cell("markdown", sentences.pop(cell.name))
        if cell.kind == "markdown" and after and after.name in sentences:
            cell = replace(cell, text=f"{cell.text}\n\n{sentences.pop(after.name)}")
        yield cell


def _points_sentences(assignment: Assignment) -> dict[str, str]:
    """By the name of each exercise's first cell."""
    firsts = {
        question.exercise: question.name
        for question in reversed(assignment.questions)
        if question.answer_in == "variable"
    }
    sentences = {}
    for name in assignment.exercises:
        if name in assignment.points:
            subject = "These questions together are" if name in firsts else f"`{name}` is"
            sentences[firsts.get(name, name)] = f"**{subject} worth {_points(assignment.points[name])}.**"
    return sentences


def _points(count: float) -> str:
    return f"{count:g} point{'s' * (count != 1)}"


def handout_prose(assignment: Assignment) -> str:
    """The Markdown of the text cells and of the questions."""
    public = public_version(assignment)
    asked = (text for q in public.questions for text in (q.title, q.ask, *q.options.values()))
    return "\n".join([*(cell.text for cell in public.cells if cell.kind == "markdown"), *asked])


def forgiving_demo(cell: Cell) -> str:
    """The demo without its main guard, and with a plain sentence in place of a traceback, so that later cells run."""
    lines = cell.text.split("\n")
    end = ast.parse(cell.text).body[0].end_lineno
    unguarded = textwrap.indent("\n".join(lines[end:]), "    ")
    return "\n".join(filter(None, ["try:", "\n".join(lines[1:end]), unguarded, _FORGIVENESS]))


def imports_rule(assignment: Assignment) -> str:
    allowed = ", ".join(f"`{name}`" for name in assignment.allowed_imports)
    return (
        f"**Imports.** Graded code may use {allowed + ' and ' if allowed else 'only '}Python's standard library. "
        "A function that uses any other import loses its points. An import that goes unused costs nothing."
    )


def prompts(assignment: Assignment) -> dict[str, Question]:
    """The question to print above each answer. The parts of a matching question share the first one's."""
    shown = {}
    for before, question in zip((None, *assignment.questions), assignment.questions, strict=False):
        title = question.title.removesuffix(f": {question.name}")
        if not before or before.title != f"{title}: {before.name}":
            extra = assignment.points.get(question.name) if question.kind == "written" else 0
            shown[question.name] = replace(
                question, title=f"{title} ({_points(extra)}, marked by hand)" if extra else title
            )
    return shown


def introduction_length(assignment: Assignment) -> int:
    """How many cells come before our own instructions."""
    return int(bool(assignment.cells) and assignment.cells[0].kind == "markdown")
