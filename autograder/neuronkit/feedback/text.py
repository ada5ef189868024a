"""A student's feedback as text: for the terminal, and for tools that show only plain text."""

import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from neuronkit.feedback.content import SIGNS, Feedback, Item, feedback_for, item_for
from neuronkit.model.config import FeedbackSettings
from neuronkit.model.records import StudentGrade
from neuronkit.source.listing import listing_text

if TYPE_CHECKING:
    from rich.console import Console

Line = tuple[int, str, str]  # indent, text, and the style that a terminal gives it
_COLOURS = {"full": "green", "part": "yellow", "none": "red", "pending": "blue"}
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def render_text(grade: StudentGrade, feedback: FeedbackSettings) -> str:
    return _joined(_everything(feedback_for(grade, feedback)))


def summary_text(grade: StudentGrade, feedback: FeedbackSettings) -> str:
    """The score and the one thing to fix first, without the exercises."""
    return _joined(_summary(feedback_for(grade, feedback)))


def exercise_text(grade: StudentGrade, exercise: str, feedback: FeedbackSettings) -> str:
    return _joined(_item(item_for(grade, exercise, feedback), every_check=True))


def print_feedback(console: Console, grade: StudentGrade, feedback: FeedbackSettings) -> None:
    from rich.text import Text

    for indent, text, style in _everything(feedback_for(grade, feedback)):
        for part in _CONTROL.sub(" ", text).split("\n"):
            wrapped = textwrap.fill(
                part, console.width, initial_indent=" " * indent, subsequent_indent=" " * (indent + 2)
            )
            console.print(Text(wrapped, style), soft_wrap=True)


def _joined(lines: Iterator[Line]) -> str:
    return "\n".join(" " * indent + part for indent, text, _ in lines for part in _CONTROL.sub(" ", text).split("\n"))


def _everything(told: Feedback) -> Iterator[Line]:
    yield from _summary(told)
    for item in told.items:
        yield 0, "", ""
        yield from _item(item, every_check=item.verdict != "full")


def _summary(told: Feedback) -> Iterator[Line]:
    yield 0, f"Score: {told.score}" if told.score else "No score yet", "bold"
    if told.first:
        yield 0, f"Fix this first: {told.first.name}. {told.first.headline}", "bold yellow"
    yield from ((0, note, "") for note in (told.late_note, *told.notes) if note)
    yield from ((0, f"From staff: {comment}", "cyan") for comment in told.comments)


def _item(item: Item, *, every_check: bool) -> Iterator[Line]:
    yield 0, f"{SIGNS[item.verdict]} {item.title}  {item.points}", f"bold {_COLOURS[item.verdict]}"
    yield from ((2, note, "") for note in item.notes)
    if item.headline:
        yield 2, item.headline, "bold"
    for known in item.diagnoses:
        yield 2, f"Why it matters: {known.why}", ""
        yield from [(2, f"Hint: {known.hint}", "")] if known.hint else []
    if item.observation:
        yield 2, item.observation, ""
    yield from _marked_code(item)
    if item.example:
        yield 2, "For example:", ""
        yield 4, item.example.call, "cyan"
        yield 4, f"Expected: {item.example.expected}", ""
        yield 4, f"Yours:    {item.example.actual}", ""
        yield from [(4, item.example.difference, "")] if item.example.difference != item.problem else []
    yield from ((2, f"From staff: {comment}", "cyan") for comment in item.comments)
    for check in item.checks if every_check else ():
        yield 2, f"{'✓' if check.passed else '✗'} {check.title}", "dim" if check.passed else ""
        yield from [(4, check.reason, "dim")] if check.reason else []


def _marked_code(item: Item) -> Iterator[Line]:
    if item.marked_places:
        yield 2, f"Your code, with > at {item.marked_places}:", ""
        yield 4, listing_text(item.listing), "cyan"
    for edit in item.edits:
        yield 2, f"Line {edit.place.line}: {edit.advice}", "bold"
        if edit.after != edit.before:
            yield 4, f"Mended, it reads:\n{edit.after}", "green"
