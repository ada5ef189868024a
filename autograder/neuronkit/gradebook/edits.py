"""What staff decided, as a log that only grows, and what it means for each student."""

import hashlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from neuronkit.gradebook.scoring import LATE_PENALTY, NO_STAFF, PLACES, StaffDecisions
from neuronkit.model.records import Check, ExerciseResult, Hold, Judgement

EditKind = Literal[
    "override", "missing", "comment", "extension", "section", "group", "answer", "void", "accept", "settle", "dismiss"
]
EditKey = tuple[EditKind, str, str]
_PERSONAL = ("override", "missing", "comment", "extension")
_WAIVER = "Late, with no time"  # older records store "No penalty" as a dismissal with this text


@dataclass(frozen=True)
class Edit:
    """One decision. A later one with the same key replaces it, and undoing that one brings it back.

    kind       subject             item             points           text
    override   student             exercise         the score
    missing    student                              0, or None
    comment    student             exercise or ""                    for the student
    extension  student                                               the deadline, in ISO form
    section    its name's label                                      an extension: a deadline in ISO form, or a span
    group      the group's key     exercise         added to each    for the students
    answer     see `answer_key`    question         the score        for the students
    void       exercise or question
    accept     question            see `read_answer`                 the answer, as typed
    settle     origin of a file    its digest or ""                  the student
    dismiss    a task or a doubt   exercise or ""                    the kind of task
    """

    kind: EditKind
    subject: str
    item: str = ""
    points: float | None = None
    text: str = ""
    reason: str = ""  # for staff only
    out_of: float | None = None  # the item's maximum at the time
    seen: dict[str, str] = field(default_factory=dict)  # the digest of each student's work at the time
    left_out: tuple[str, ...] = ()  # of a group
    origin: str | None = None  # where the one student's work was found; None in older records
    deadline: datetime | None = None  # at the time: the student's for a penalty, the config's or LMS's for an extension
    untimed: bool = False  # when a late penalty was set by hand, the work had no time,
    marked_late: bool = False  # and the LMS marked it late
    excused: bool = False  # the student was known to be when they were given 0 for missing work
    newest_attempt: int = 0  # the last that was stored when a file was settled, or the student's at a penalty
    bonus: bool = False  # the points may take the score above its maximum
    about: str = ""  # for the history: the group's title, the section's name, or how the answer starts
    who: str = ""
    at: datetime | None = None
    id: int = 0
    undoes: int = 0  # if set, this entry does nothing but cancel that one
    redoes: int = 0  # the action that was undone, and that this one repeats
    saved_with: int = 0  # the first edit of the same action, in all but the first

    @property
    def key(self) -> EditKey:
        return (self.kind, self.subject, self.item)

    @property
    def number(self) -> int:
        """Its number in the history, which the edits of one action share."""
        return self.saved_with or self.id

    @property
    def student(self) -> str:
        """The student that it is about, if it was made for one."""
        if self.kind == "settle":
            return self.text
        if self.kind == "dismiss":
            return next(iter(self.seen), "")
        return self.subject if self.kind in _PERSONAL else ""

    def points_now(self, maxima: Mapping[str, float]) -> float | None:
        """The same fraction of the item's maximum as when they were given."""
        most = maximum_of(self.item, maxima)
        if self.points is None or not self.out_of or most is None or most == self.out_of:
            return self.points
        return round(self.points / self.out_of * most, PLACES)

    def is_about(self, student: str, digest: str, origin: str) -> bool:
        """Whether it was made on this work. Files with nothing to grade have no digest, so their places tell."""
        return self.seen.get(student, "") == digest and (bool(digest) or self.origin in (None, origin))

    def renamed(self, ids: Mapping[str, str]) -> Edit:
        return replace(
            self,
            subject=ids.get(self.subject, self.subject) if self.kind in _PERSONAL else self.subject,
            text=ids.get(self.text, self.text) if self.kind == "settle" else self.text,
            seen={ids.get(student, student): digest for student, digest in self.seen.items()},
            left_out=tuple(ids.get(student, student) for student in self.left_out),
        )


def by_action(edits: Iterable[Edit]) -> dict[int, list[Edit]]:
    """The edits that were saved together, by their number in the history."""
    actions: dict[int, list[Edit]] = {}
    for edit in edits:
        actions.setdefault(edit.number, []).append(edit)
    return actions


def maximum_of(item: str, maxima: Mapping[str, float]) -> float | None:
    return round(sum(maxima.values()), PLACES) if item == LATE_PENALTY else maxima.get(item)


def group_keys(result: ExerciseResult) -> tuple[str, ...]:
    """The groups that a result belongs to: one for each diagnosis, or else the one that is mended or behaves alike."""
    if result.diagnoses:
        return tuple(f"diagnosis:{diagnosis.id}" for diagnosis in result.diagnoses)
    if result.passed:
        return ()
    if result.fix and result.fix.change:
        return (f"fix:{digest_of(result.fix.change)}",)
    failed = [check.id for check in result.checks if not check.passed]
    return (f"behaviour:{digest_of(repr((result.trouble, result.behaviour or (result.problem, failed))))}",)


def check_key(check: Check) -> str:
    """The group that got one question wrong in one way. A set of questions fails in too many ways to group whole."""
    return f"check:{check.id}:{digest_of(check.reason)}"


def answer_key(text: str) -> str:
    """Equal for answers that differ only in spacing, letter case or a final full stop."""
    return digest_of(" ".join(text.casefold().split()).rstrip("."))


def excerpt(text: str) -> str:
    """The start of a title or an answer, for `Edit.about`."""
    line = " ".join(text.split())
    return line if len(line) <= 80 else f"{line[:79]}…"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]


class EditState:
    """The edits in force at one moment, and the history behind them."""

    def __init__(self, history: Iterable[Edit], former: Mapping[str, str] | None = None) -> None:
        self.former = dict(former or {})  # today's id for each one that a roster has replaced
        self.history = tuple(history)
        self.undone = {edit.undoes for edit in self.history}
        self.current = {edit.key: edit for edit in self.history if not edit.undoes and edit.id not in self.undone}
        self.latest = {edit.key: edit for edit in self.history}  # an undo counts here
        self.last = self.history[-1].id if self.history else 0
        self.repairs = sorted(self.of_kind("void", "accept"), key=lambda edit: edit.id)
        self._personal: dict[str, list[Edit]] = defaultdict(list)
        self._once_in: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        for edit in self.of_kind("missing", "override", "comment"):
            self._personal[edit.subject].append(edit)
        for edit in self.of_kind("group"):
            for student in edit.seen:
                self._once_in[student, edit.item].append(edit)
        self._grouped = {edit.item for edit in self.of_kind("group")}
        self._dismissed: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        for edit in self.of_kind("dismiss"):
            for work in edit.seen.items():
                self._dismissed[work].append(edit)

    @cached_property
    def actions(self) -> dict[int, list[Edit]]:
        return by_action(self.history)

    @cached_property
    def without_penalties(self) -> EditState:
        """The edits as they would be if staff had never set a late penalty."""
        return EditState((edit for edit in self.history if edit.item != LATE_PENALTY), self.former)

    def action_of(self, edit_id: int) -> list[Edit]:
        return self.actions[self.history[bisect_left(self.history, edit_id, key=lambda edit: edit.id)].number]

    def can_undo(self, action: Iterable[Edit]) -> bool:
        """Whether any of it is still in force."""
        return any(self.current.get(edit.key) is edit for edit in action)

    def can_redo(self, action: Iterable[Edit]) -> bool:
        """Whether it was undone, and nothing has taken its place."""
        return all(edit.id in self.undone and self.current.get(edit.key, edit).id <= edit.id for edit in action)

    def of_kind(self, *kinds: EditKind) -> list[Edit]:
        return [edit for edit in self.current.values() if edit.kind in kinds]

    def shared_comments(self, item: str) -> list[str]:
        """Every comment ever given to a group or an answer on this item, oldest first, so that none changes place."""
        shared = (edit for edit in self.history if edit.kind in ("group", "answer") and edit.item == item)
        return list(dict.fromkeys(edit.text for edit in shared if edit.text))

    def override(self, student: str, item: str) -> Edit | None:
        edit = self.current.get(("override", student, item))
        return edit if edit and edit.points is not None else None

    def penalties(self, student: str) -> list[Edit]:
        """Each time that staff set or removed the student's late penalty, and did not undo it, oldest first."""
        theirs = (edit for edit in self.history if edit.key == ("override", student, LATE_PENALTY))
        return [edit for edit in theirs if not edit.undoes and edit.id not in self.undone]

    def waived(self, student: str, digest: str) -> bool:
        return any(edit.text == _WAIVER for edit in self._dismissed.get((student, digest), ()))

    def undecided(self, holds: Iterable[Hold], student: str, digest: str) -> list[Hold]:
        """The doubts that staff have not accepted for this work."""
        decisions = self._dismissed.get((student, digest), ())
        return [hold for hold in holds if not any(edit.subject.startswith(hold.basis) for edit in decisions)]

    def personal(self, student: str) -> list[Edit]:
        """The student's own edits in force. An edit with neither points nor text only clears an earlier one."""
        return [edit for edit in self._personal.get(student, ()) if edit.points is not None or edit.text]

    def shared(self, student: str, judgement: Judgement, digest: str) -> Iterator[Edit]:
        """The group edits and the marks for written answers that reach this student."""
        for item, result in judgement.exercises.items():
            if item in self._grouped and not result.passed:
                subjects = (*group_keys(result), *(check_key(check) for check in result.checks if not check.passed))
                keys: list[EditKey] = [("group", subject, item) for subject in subjects]
                edits = [self.current[key] for key in keys if key in self.current]
                # New suites can regroup the same work. What it was given stays until its new group gets an answer.
                edits = edits or [e for e in self._once_in.get((student, item), ()) if e.seen[student] == digest]
                yield from (edit for edit in edits if student not in edit.left_out)
        for item, text in judgement.written.items():
            if edit := self.current.get(("answer", answer_key(text), item)):
                yield edit

    def staff(self, student: str, judgement: Judgement, digest: str, maxima: Mapping[str, float]) -> StaffDecisions:
        if not self.current:
            return NO_STAFF
        personal = self.personal(student)
        flagged = (edit.item for edit in personal if edit.kind != "missing" and is_outdated(edit, digest, maxima))
        staff = StaffDecisions(flagged=tuple(dict.fromkeys(flagged)))
        for edit in (*self.shared(student, judgement, digest), *personal):
            staff.read.add(edit.item)
            if edit.text:
                staff.comments[edit.item] = (*staff.comments.get(edit.item, ()), edit.text)
            if edit.points is not None:
                _add_points(staff, edit, maxima)
        return staff


def _add_points(staff: StaffDecisions, edit: Edit, maxima: Mapping[str, float]) -> None:
    points = edit.points_now(maxima) or 0.0
    if edit.bonus:
        staff.bonus.add(edit.item)
    if edit.kind == "override":
        staff.overrides[edit.item] = points
    elif edit.kind == "missing":
        staff.overrides.update(dict.fromkeys(maxima.keys() - staff.overrides.keys(), points))
    elif edit.kind == "group":
        staff.adjustments[edit.item] = staff.adjustments.get(edit.item, 0.0) + points
        if edit.subject.startswith("check:"):
            staff.check_adjustments[edit.subject.removeprefix("check:").rpartition(":")[0]] = points
    elif edit.points is not None and edit.out_of:
        staff.answers[edit.item] = edit.points / edit.out_of


def is_outdated(edit: Edit, digest: str, maxima: Mapping[str, float]) -> bool:
    """Whether the work, or the maximum, has changed beneath an override or a comment, or a group's maximum has."""
    rescaled = edit.points is not None and edit.out_of is not None and edit.out_of != maximum_of(edit.item, maxima)
    if edit.kind not in _PERSONAL:
        return edit.kind == "group" and bool(edit.points and edit.out_of) and rescaled
    return (edit.kind == "override" and rescaled) or edit.seen.get(edit.subject, "") != digest
