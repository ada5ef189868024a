"""What still needs a person, and the actions that settle it. A task ends when it is put right, or accepted as it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, render_template, request
from werkzeug import Response

from neuronkit.gradebook.edits import Edit, digest_of, excerpt, is_outdated
from neuronkit.gradebook.grading import to_judge
from neuronkit.gradebook.holds import doubted_edits
from neuronkit.gradebook.missing_work import NOT_ON_THE_ROSTER
from neuronkit.gradebook.rows import Row
from neuronkit.model.records import Hold, HoldKind
from neuronkit.review.groups import MistakeGroup, mistake_groups
from neuronkit.review.identical import IdenticalWork, identical_work
from neuronkit.review.request_context import context, go, saved, typed
from neuronkit.review.site import ClassState, once_per_state
from neuronkit.review.written import written_answers, written_questions

pages = Blueprint("attention", __name__)
TaskKind = (
    HoldKind
    | Literal[
        "error",
        "stale",
        "ambiguous",
        "unmatched",
        "unreadable",
        "missing",
        "flagged",
        "timeout",
        "undiagnosed",
        "written",
        "identical",
        "strays",
    ]
)
# In the order of the page. A hold brings its own explanation.
HEADINGS: dict[TaskKind, tuple[str, str]] = {
    "error": ("Grader errors", "The fault is the grader's, so these have no score."),
    "stale": ("Graded with older tests", "The tests, the config or the installed software have changed since."),
    "ambiguous": ("Ambiguous files", "Whose work it is, or which file counts, is not certain."),
    "unmatched": (NOT_ON_THE_ROSTER, "An LMS import leaves these out."),
    "unreadable": ("Unreadable files", "They have no score until a readable file is graded, or you mark them by hand."),
    "changed": ("New work since a score was set by hand", ""),
    "penalty": ("Penalties to confirm", ""),
    "late": ("Late, with no time", ""),
    "untimed": ("Perhaps late", ""),
    "deadline": ("Late here, but not in Canvas", ""),
    "id": ("Student ids in doubt", ""),
    "files": ("Work that may not have been graded", ""),
    "repair": ("Marked by hand before a repair", ""),
    "missing": ("Missing work", "They have no total, and stay out of LMS files, unless you give them 0."),
    "group": ("Missing, or in a group", ""),
    "author": ("Missing, or the author of unmatched work", ""),
    "excused": ("Excused", ""),
    "flagged": (
        "Edits to look at again",
        "The work or the maximum has changed since they were made. They still apply.",
    ),
    "timeout": ("Time-outs", "These functions ran past the limit, and lost the points for that."),
    "undiagnosed": ("Failures with no diagnosis", "The students see what differed, but not the name of the mistake."),
    "written": ("Written answers to mark", ""),
    "identical": ("Identical work", "These students share something rare. It changes no score."),
    "strays": ("Files that were passed over", "They were in a download, but were not taken for anybody's work."),
}


@dataclass(frozen=True)
class ReviewTask:
    kind: TaskKind
    basis: str = ""  # what it rests on: once this changes, a task that was accepted comes back
    row: Row | None = None
    item: str = ""
    about: str = ""  # the group's title, or the question's
    count: int = 0
    hold: Hold | None = None
    edits: tuple[Edit, ...] = ()  # to keep or remove
    group: MistakeGroup | None = None
    identical: IdenticalWork | None = None

    @property
    def work(self) -> dict[str, str]:
        rows = self.identical.rows if self.identical else [self.row] if self.row else []
        return {row.student: row.attempt.digest for row in rows}

    @property
    def key(self) -> str:
        return digest_of(repr((self.kind, self.item, self.work, self.row and self.row.attempt.id, self.basis)))


@once_per_state
def open_tasks(state: ClassState) -> dict[TaskKind, list[ReviewTask]]:
    accepted = {edit.subject for edit in state.edit_state.of_kind("dismiss")}
    found: dict[TaskKind, list[ReviewTask]] = {kind: [] for kind in HEADINGS}
    for task in (*_of_students(state), *_of_groups(state), *_of_answers(state), *_of_class(state)):
        if task.hold or not accepted or task.key not in accepted:
            found.setdefault(task.kind, []).append(task)
    return {kind: tasks for kind, tasks in found.items() if tasks}


@pages.app_template_global()
def task_count(state: ClassState) -> int:
    return sum(map(len, open_tasks(state).values()))


def _of_students(state: ClassState) -> Iterator[ReviewTask]:
    enrolled = state.book.directory().people or state.rows
    for row in state.rows.values():
        status = row.grade.status
        if row.grade.left_blank:
            continue
        if status == "grader_error":
            yield ReviewTask("error", row=row)
        elif status == "ambiguous" or status == "unreadable":
            yield ReviewTask(status, repr(row.submission.candidates), row)
        elif row.grade.is_plainly_missing:
            yield ReviewTask("missing", row=row)
        if row.student not in enrolled and status != "ambiguous":
            yield ReviewTask("unmatched", row=row)
        yield from doubts_about(state, row)


def doubts_about(state: ClassState, row: Row) -> Iterator[ReviewTask]:
    """One task for each hold, and one for the edits that hold nothing back but may no longer fit."""
    edits, attempt, doubted = state.edit_state, row.attempt, list[Edit]()
    for hold in row.grade.holds:
        theirs = doubted_edits(hold.kind, edits, attempt) if hold.kind in ("changed", "penalty") else []
        doubted += theirs
        yield ReviewTask(hold.kind, row=row, hold=hold, edits=tuple(theirs))
    others = (edit for edit in edits.personal(row.student) if edit not in doubted and edit.item in row.grade.flagged)
    if flagged := tuple(edit for edit in others if is_outdated(edit, attempt.digest, state.book.maxima)):
        yield ReviewTask("flagged", row=row, edits=flagged)
    # With no late policy nothing is held back, but staff may still want to take points off.
    unmeasured = row.submission.marked_late and not row.submission.submitted_at and not state.book.settings.late
    if unmeasured and row.grade.status == "graded" and not row.grade.penalty_by_hand:
        yield ReviewTask("late", row=row)


def _of_groups(state: ClassState) -> Iterator[ReviewTask]:
    for group in (group for group in mistake_groups(state) if not group.edit):
        if group.typical.trouble == "timeout" and not group.check:
            yield from (ReviewTask("timeout", row=row, item=group.item) for row in _unanswered(group))
        elif group.unexplained and (rows := _unanswered(group)):
            yield ReviewTask("undiagnosed", group.key, item=group.item, about=group.title, count=len(rows), group=group)


def _unanswered(group: MistakeGroup) -> list[Row]:
    marks = ((row, row.grade.marks[group.item]) for row in group.rows)
    return [row for row, mark in marks if not mark.overridden and not mark.comments]


def _of_answers(state: ClassState) -> Iterator[ReviewTask]:
    for name, answers in written_answers(state).items():
        if waiting := sum(not answer.done for answer in answers):
            # Points given to a question later bring it back.
            basis = repr((name in state.book.maxima, [answer.key for answer in answers]))
            yield ReviewTask("written", basis, item=name, about=written_questions(state)[name].title, count=waiting)


def _of_class(state: ClassState) -> Iterator[ReviewTask]:
    if stale := sum(row.grade.stale for row in state.rows.values()):
        yield ReviewTask("stale", count=stale)
    if strays := state.book.attempts.strays():
        yield ReviewTask("strays", repr(sorted(strays)), count=len(strays))
    yield from (ReviewTask("identical", identical=work) for work in identical_work(state))


@pages.get("/attention")
def listing() -> str:
    state = context().state
    missing = [row for row in state.rows.values() if row.submission.status == "missing"]
    return render_template("attention.html", tasks=open_tasks(state), headings=HEADINGS, missing=missing)


@pages.post("/attention/dismiss")
def dismiss() -> Response:
    keys = set(request.form.getlist("task"))
    tasks = (task for listed in open_tasks(context().state).values() for task in listed if not task.hold)
    return saved(context().editor.save(*(_dismissal(task) for task in tasks if task.key in keys)))


def _dismissal(task: ReviewTask) -> Edit:
    heading, origin = HEADINGS[task.kind][0], task.row.submission.origin if task.row else None
    return Edit("dismiss", task.key, task.item, text=heading, seen=task.work, origin=origin, about=excerpt(task.about))


@pages.post("/attention/penalty")
def penalty() -> Response:
    editor, points = context().editor, "none" if "none" in request.form else typed("points")
    return saved(editor.save(*(editor.penalty(row.student, points) for row in context().posted_rows())))


@pages.post("/attention/missing")
def missing() -> Response:
    editor, zero = context().editor, "zero" in request.form
    return saved(editor.save(*(editor.missing(row.student, zero=zero) for row in context().posted_rows())))


@pages.post("/attention/reconsider")
def reconsider() -> Response:
    """Keep edits for the work as it is now, or remove them."""
    ctx, numbers = context(), set(request.form.getlist("edit", type=int))
    students = {row.student for row in ctx.posted_rows()}
    edits = (edit for edit in ctx.edit_state.history if edit.id in numbers and edit.subject in students)
    return saved(ctx.editor.save(*(ctx.editor.reconsider(edit, keep="keep" in request.form) for edit in edits)))


@pages.post("/attention/keep/<kind>")
def keep(kind: str) -> Response:
    editor = context().editor
    return saved(editor.save(*editor.decide(kind, "keep", [row.student for row in context().posted_rows()])))


@pages.post("/attention/settle")
def settle() -> Response:
    """One of the candidates, or else the student who was typed in."""
    ctx = context()
    row = ctx.posted_rows()[0]
    choices = {str(index): choice for index, choice in enumerate(ctx.book.choices(row))}
    shown = row.attempt.name_among(row.attempts) if row.attempt.digest else row.submission.origin
    origin, student = choices.get(typed("choice")) or (shown, ctx.book.identify(typed("student")))
    edit = ctx.editor.settle(origin, student)
    ctx.site.regrade(ctx.editor.unjudged())
    return saved([edit])


@pages.post("/regrade")
def regrade() -> Response:
    """The students named, afresh. With none named, everyone who has no current result."""
    only = [row.student for row in context().posted_rows()] if "work" in request.form else []
    rows = to_judge(context().book, only, again=bool(only))
    context().site.regrade(rows)
    return go(regraded=len(rows))
