"""What staff can do to the record. The command line and the review site both go through these checks."""

import getpass
import math
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from neuronkit.gradebook.attempts import Attempt
from neuronkit.gradebook.deadlines import section_extensions
from neuronkit.gradebook.edits import Edit
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.holds import doubted_edits
from neuronkit.gradebook.intake import find_file
from neuronkit.gradebook.repairs import check_id, failed_check, machine_marked, read_answer
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.scoring import LATE_PENALTY, PLACES
from neuronkit.lms.naming import personal_part
from neuronkit.lms.table import label
from neuronkit.model.assignment import Question
from neuronkit.model.config import CONFIG_NAME, LateSettings
from neuronkit.model.dates import read_extension, read_span, spell
from neuronkit.model.errors import UserError
from neuronkit.model.records import Hold
from neuronkit.model.validation import suggestion
from neuronkit.model.wording import listed

MAX_TEXT = 10_000  # characters in a comment or a reason
_BONUS = "To give more, allow bonus points (`--bonus` on the command line)."
# The doubts that staff can only accept as they are, and what the history calls each.
_ACCEPTABLE = {
    "deadline": "Penalty for work that is on time in Canvas",
    "id": "Student id in doubt",
    "files": "Files that were not graded",
    "repair": "Mark before a repair",
}
# What `decide` takes for each kind of doubt. Where nothing is listed, it takes a late penalty.
_DECISIONS = {
    "late": (),
    "untimed": (),
    "changed": ("keep", "remove"),
    "penalty": ("keep", "remove"),
    **dict.fromkeys(_ACCEPTABLE, ("keep",)),
    "missing": ("zero", "blank"),
}


class FieldError(UserError):
    """A fault in one thing that was typed, so that a form can show it beside that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def read_points(text: str, lowest: float, highest: float, item: str, advice: str = "") -> float:
    typed = text.strip().replace(",", ".").replace("−", "-")
    if not re.fullmatch(r"[+-]?(\d{1,9}\.?\d*|\.\d+)", typed) or not lowest <= float(typed) <= highest:
        given = f", not `{text}`" if typed else ""
        message = f"The points for {item} must be a number from {lowest:g} to {highest:g}{given}. {advice}"
        raise FieldError("points", message.strip())
    return round(float(typed), PLACES) + 0.0  # adding zero turns -0.0 into 0.0


def read_penalty(text: str, maximum: float, policy: LateSettings | None) -> float:
    """The points that a late penalty takes off, from "none", "5", "10%" or "1 day"."""
    typed = " ".join(text.casefold().split())
    if typed in ("none", "no penalty"):
        return 0.0
    found = re.fullmatch(r"[-−]? ?(\d{1,9}(?:[.,]\d+)?) ?(?:(%|per ?cent)|(d|days?)(?: late)?|points?|pts?)?", typed)
    if found is None:
        raise FieldError("points", f'A late penalty is none, a number of points, "10%" or "1 day", not `{text}`.')
    points = number = float(found[1].replace(",", "."))
    if found[2]:
        points = maximum * number / 100
    elif found[3]:
        if policy is None:
            raise FieldError("points", f"{CONFIG_NAME} does not say what a day costs. Give points, or a percentage.")
        points = maximum * min(math.ceil(number) * policy.percent_per_day, policy.max_percent) / 100
    if points > maximum:
        raise FieldError(
            "points", f"A late penalty cannot take off more than all {maximum:g} points, as `{text}` would."
        )
    return round(points, PLACES)


def login_name() -> str:
    try:
        return getpass.getuser()
    except OSError:  # an account with no name, as in some containers
        return "staff"


class GradeEditor:
    """Most methods only check and build an edit. `save` stores it."""

    def __init__(self, book: Gradebook, who: str = "", seen: int | None = None) -> None:
        """With `seen`, the last edit that this person could see, nothing that has changed since is overwritten."""
        self.book, self._who, self._seen = book, who or login_name(), seen

    def save(self, *edits: Edit) -> list[Edit]:
        """Store these as one action, which has one number in the history and is undone whole."""
        if any(edit.kind in ("void", "accept") and not edit.reason for edit in edits):
            raise FieldError("reason", "A repair needs a reason.")
        for field in ("text", "reason"):
            if any(len(getattr(edit, field)) > MAX_TEXT for edit in edits):
                raise FieldError(field, f"A comment or a reason may have at most {MAX_TEXT:,} characters.")
        return self.book.edit_log.append([replace(edit, who=self._who) for edit in edits], self._seen)

    def override(self, student: str, item: str, points: str | None, reason: str, *, bonus: bool = False) -> Edit:
        """With None for the points, the score goes back to what it would be without an override."""
        row, maxima = self.book.row(student), self.book.maxima
        _check_item(item, [*maxima, LATE_PENALTY])
        most, policy = maxima.get(item, row.grade.max), self.book.settings.late
        edit = _on_work(row, Edit("override", student, item, reason=reason.strip(), out_of=most))
        if points is None:
            if not self.book.snapshot().edit_state.override(student, item):
                raise FieldError("points", "Give the points too. A reason alone changes nothing.")
            return edit
        if item == LATE_PENALTY:
            edit = _as_penalty(row, replace(edit, points=read_penalty(points, most, policy)))
            is_asked_for = any(hold.kind in ("late", "untimed", "penalty", "changed") for hold in row.grade.holds)
            if len(row.counted.contenders) > 1 and not is_asked_for:  # It may be for an attempt that does not count.
                edit = _as_penalty(self.book.penalised_by(edit), edit)
        else:
            value = read_points(points, 0, most + row.grade.max * bonus, item, "" if bonus else _BONUS)
            edit = replace(edit, points=value, bonus=value > most)
        if not edit.reason:
            raise FieldError("reason", "An override needs a reason.")
        return edit

    def missing(self, student: str, *, zero: bool, reason: str = "") -> Edit:
        """Give 0 to a student who handed nothing in, or else leave their total blank."""
        row = self.book.row(student)
        excused = any(hold.kind == "excused" for hold in row.grade.holds)
        return _on_work(row, Edit("missing", student, points=0.0 if zero else None, reason=reason, excused=excused))

    def decide(self, kind: str, decision: str, students: Collection[str] = (), reason: str = "") -> list[Edit]:
        """The edits that settle one kind of doubt for these students or, with none named, for all whom it holds."""
        if kind not in _DECISIONS:
            raise UserError(f"`{kind}` is not one of {', '.join(_DECISIONS)}.{suggestion(kind, _DECISIONS)}")
        if (allowed := _DECISIONS[kind]) and (decision := decision.strip().casefold()) not in allowed:
            raise UserError(f"The decision must be {' or '.join(allowed)}, not `{decision}`.")
        rows, edits = self._waiting(kind, students), self.book.snapshot().edit_state
        if kind == "missing":
            return [self.missing(row.student, zero=decision == "zero", reason=reason) for row in rows]
        if kind in _ACCEPTABLE:
            return [_accepting(row, hold, reason) for row in rows for hold in row.grade.holds if hold.kind == kind]
        if not allowed:
            return [self.penalty(row.student, decision, reason) for row in rows]
        doubted = (edit for row in rows for edit in doubted_edits(kind, edits, row.attempt))
        return [self.reconsider(edit, keep=decision == "keep", reason=reason) for edit in doubted]

    def _waiting(self, kind: str, students: Collection[str]) -> list[Row]:
        waiting, rows = [], list(map(self.book.row, dict.fromkeys(students or self.book.snapshot().rows)))
        for row in rows:
            kinds = [hold.kind for hold in row.grade.holds]
            was_decided = ("missing", row.student, "") in self.book.snapshot().edit_state.current
            status = row.submission.status if kinds or was_decided else row.grade.status
            if kind in kinds or (kind == status and (students or row.grade.is_plainly_missing)):
                waiting.append(row)
            elif students:
                raise UserError(f"There is nothing to decide as `{kind}` for {row.student}.{_other_doubts([row])}")
        if not waiting:
            by_name = [row.student for row in rows if row.grade.status == kind]
            advice = f" These are held back or were left blank, so name any that you mean: {listed(by_name)}."
            raise UserError(f"There is nothing to decide as `{kind}`.{advice if by_name else _other_doubts(rows)}")
        return waiting

    def penalty(self, student: str, penalty: str, reason: str = "") -> Edit:
        """The late penalty for work that has no time."""
        return self.override(student, LATE_PENALTY, penalty, reason or "The work has no time")

    def reconsider(self, edit: Edit, *, keep: bool, reason: str = "") -> Edit:
        """Make a student's own edit again, for their work and deadline as they are now, or else remove it."""
        if not keep or edit.item not in ("", LATE_PENALTY, *self.book.maxima):
            return Edit(*edit.key, reason=reason)
        if edit.kind == "comment":
            return self.comment(edit.subject, edit.item, edit.text)
        if edit.kind == "missing":
            return self.missing(edit.subject, zero=True, reason=reason or edit.reason)
        points = str(edit.points_now(self.book.maxima))
        return self.override(edit.subject, edit.item, points, reason or edit.reason, bonus=edit.bonus)

    def void(self, item: str, reason: str) -> Edit:
        """Everyone who handed in work gets the points of this exercise or question."""
        questions = machine_marked(self.book.assignment)
        _check_item(item, [*self.book.maxima, *questions], "exercise or question with points")
        if item in questions:
            self._check_repairable(questions[item])
        return Edit("void", item, reason=reason.strip())

    def accept(self, name: str, answer: str, reason: str) -> Edit:
        """A further right answer to a question."""
        questions = machine_marked(self.book.assignment)
        _check_item(name, questions, "automatically marked question")
        if (question := questions[name]).personal:
            raise UserError(
                f"Each student has their own figures in {name}, so no one answer is right. Void it instead."
            )
        self._check_repairable(question)
        for judgement in (grade.judgement for grade in self.book.grades()):
            check = failed_check(question, judgement)
            if check and not check.blank and judgement.exercises[question.exercise].answers is None:
                raise UserError("Older results do not hold the students' answers. Run `neuronkit grade --again` first.")
        if not answer.strip():
            raise FieldError("answer", "Give the answer to accept.")
        try:
            return Edit("accept", name, read_answer(question, answer), text=answer.strip(), reason=reason.strip())
        except ValueError:
            form = "one number" if question.kind == "number" else f"letters from {''.join(question.options)}"
            raise FieldError("answer", f"The answer to {name} must be {form}, not `{answer}`.") from None

    def _check_repairable(self, question: Question) -> None:
        """A repair finds a question's check by its name, so with no such check it would silently give nothing."""
        results = filter(None, (grade.judgement.exercises.get(question.exercise) for grade in self.book.grades()))
        checks = {check.id for result in results for check in result.checks}
        if checks and check_id(question) not in checks:
            raise UserError(
                f"No test is named after {question.name}, so its points cannot be told from the rest. "
                f"Name its test `test_{question.name}` and grade again, or void all of {question.exercise}."
            )

    def comment(self, student: str, item: str, text: str) -> Edit:
        """It replaces the student's comment on that item. An empty one removes it."""
        row = self.book.row(student)
        _check_item(item, ["", *self.book.maxima])
        return Edit("comment", student, item, text=text.strip(), seen={student: row.attempt.digest})

    def extension(self, student: str, until: str, reason: str) -> Edit:
        """An empty `until` removes it."""
        row, policy = self.book.row(student), self._late_policy()
        deadline = _new_deadline(until, row.due or policy.due, row.extension, policy)
        in_config = self.book.snapshot().deadlines[student].extension or row.due or policy.due
        return Edit("extension", student, text=deadline, reason=reason.strip(), deadline=in_config)

    def section_extension(self, section: str, until: str, reason: str) -> Edit:
        """An extension for whoever is in the section, now or later. It shortens nobody's own."""
        policy, given = self._late_policy(), section_extensions(self.book.snapshot().edit_state)
        due = next((due for name, due in policy.sections.items() if label(name) == label(section)), policy.due)
        had = given.get(label(section))
        deadline = _new_deadline(until, due, due + had if isinstance(had, timedelta) else had, policy)
        text = until.strip() if read_span(until) is not None else deadline
        return Edit("section", label(section), text=text, reason=reason.strip(), about=section.strip())

    def _late_policy(self) -> LateSettings:
        if (policy := self.book.settings.late) is None:
            raise UserError(f"{CONFIG_NAME} sets no due date for this assignment. Add a `late` block first.")
        return policy

    def undo(self, number: int) -> list[Edit]:
        """Take an action back. Taking back an undo does the action again."""
        edit_state = self.book.edit_log.edit_state()
        if (action := edit_state.actions.get(number)) is None:
            raise UserError(f"The history has no edit {number} that can be undone.")
        if action[0].undoes:
            return self.redo(edit_state.action_of(action[0].undoes)[0].id)
        if number in edit_state.undone:
            raise UserError(f"Edit {number} has already been undone.")
        if not edit_state.can_undo(action):
            later = edit_state.current[action[0].key]
            raise UserError(f"{later.who} has since replaced edit {number} by edit {later.number}. Undo that first.")
        undoing = [Edit(*edit.key, text=edit.text, undoes=edit.id, who=self._who) for edit in action]
        return self.book.edit_log.append(undoing, edit_state.last)

    def redo(self, number: int) -> list[Edit]:
        """Do an action that was undone again."""
        edit_state = self.book.edit_log.edit_state()
        if not (action := edit_state.actions.get(number)) or not edit_state.can_redo(action):
            raise UserError(f"Edit {number} cannot be redone: it is not undone, or another edit has taken its place.")
        again = [replace(edit, redoes=number, who=self._who) for edit in action]
        return self.book.edit_log.append(again, edit_state.last)

    def settle(self, file: str, student: str, reason: str = "") -> Edit:
        """Say whose file this is, and that it is the one that counts. It is saved, and the caller then judges it."""
        book, student = self.book, student.strip()
        if book.directory().people or not student:
            book.row(student)
        attempt = find_file(book, file)
        newest = max(book.attempts.history().attempts)
        # Two students may each send a `hw1.py`.
        is_named = any(claim.name or personal_part(claim.id, book.assignment.name) for claim in attempt.claims)
        if not is_named and file == attempt.origin:
            attempt = self._only_unsettled(attempt)
        edit = Edit("settle", attempt.origin, "" if is_named else attempt.digest, text=student, reason=reason.strip())
        return self.save(replace(edit, seen={student: attempt.digest}, newest_attempt=newest))[0]

    def _only_unsettled(self, latest: Attempt) -> Attempt:
        """Of the versions of a file with no name in it, the one that staff can mean."""
        stored = self.book.attempts.history().attempts.values()
        versions = {each.digest: each for each in stored if each.origin == latest.origin} | {latest.digest: latest}
        settled = {each.digest for each in self.book.settlements() if each.origin == latest.origin}
        meant = [each for digest, each in versions.items() if digest not in settled] or list(versions.values())
        if len(meant) > 1:
            names = ", ".join(f"{each.name_among(meant)} (from {listed(each.sources)})" for each in meant)
            raise UserError(f"Several files are called {latest.origin}. Name one of them: {names}.")
        return meant[0]

    def unjudged(self) -> list[Row]:
        """Work that a decision about a file has brought in, or brought back."""
        return [row for row in self.book.snapshot().rows.values() if row.attempt.digest and row.result is None]


def _check_item(item: str, known: Collection[str], noun: str = "exercise") -> None:
    if item not in known:
        listed = ", ".join(filter(None, known)) or "none"
        raise UserError(f"There is no {noun} `{item}`, only {listed}.{suggestion(item, known)}")


def _new_deadline(until: str, due: datetime, had: datetime | None, policy: LateSettings) -> str:
    """In ISO form, or "" for none. Only a date can shorten an extension, since a span may be meant as further time."""
    if not until.strip():
        return ""
    try:
        deadline = read_extension(until, due, policy.time_zone, policy.date_order)
    except ValueError as error:
        raise FieldError("until", f"{error}.") from None
    if had and read_span(until) and deadline < had:
        raise FieldError(
            "until",
            f"They already have an extension to {spell(had)}, and `{until}` from their due date would shorten it. "
            "Give the date that you mean.",
        )
    return deadline.isoformat()


def _other_doubts(rows: list[Row]) -> str:
    kinds = {f"`{hold.kind}`": None for row in rows for hold in row.grade.holds if hold.kind in _DECISIONS}
    return f" What is waiting: {listed(kinds)}." if kinds else ""


def _accepting(row: Row, hold: Hold, reason: str) -> Edit:
    """The edit that ends the hold, for as long as this work counts."""
    seen = {row.student: row.attempt.digest}
    return Edit("dismiss", hold.basis + row.student, text=_ACCEPTABLE[hold.kind], reason=reason, seen=seen)


def _as_penalty(row: Row, edit: Edit) -> Edit:
    sent, deadline = row.submission, row.extension or row.due
    edit = replace(edit, deadline=deadline, untimed=not sent.submitted_at, marked_late=sent.marked_late)
    return _on_work(row, replace(edit, newest_attempt=max(attempt.id for attempt in row.counted.contenders)))


def _on_work(row: Row, edit: Edit) -> Edit:
    return replace(edit, seen={row.student: row.attempt.digest}, origin=row.submission.origin)
