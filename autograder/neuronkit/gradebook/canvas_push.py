"""`push canvas`: what would change in Canvas and who is left out, and then sending it one student at a time."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from neuronkit.gradebook.canvas_pull import ROSTER_NAME, Progress, as_roster, each_at_once, load_state, save_state
from neuronkit.gradebook.exporting import assignment_grades
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.scoring import PLACES
from neuronkit.lms.canvas_api import CanvasClient, CanvasRefusedError, CanvasSubmission
from neuronkit.lms.export import SPLIT_GROUP, Controls, LeftOut, Options, fill_column, in_split_groups
from neuronkit.lms.roster import read_roster
from neuronkit.lms.spreadsheets import number
from neuronkit.model.dates import in_zone
from neuronkit.model.errors import UserError

_COMMENT = "Your feedback is attached. Download the file, and open it in a browser."
_CANVAS_DEDUCTS = " Its score is the one before Canvas applies the course's late policy."
_CONTROLS = Controls(zero_missing="`neuronkit decide missing zero`")


@dataclass(frozen=True)
class GradeUpdate:
    """What one student should have in Canvas."""

    row: Row  # with the grade as it is sent
    user: int
    grade: float  # in Canvas's points
    page_name: str  # which changes when the page does
    not_late: bool  # Canvas must not deduct, since the grade already allows for lateness


class CanvasPush:
    """Making one reads Canvas and plans. `overwrite` names students whose changed grade there may be replaced."""

    def __init__(self, book: Gradebook, client: CanvasClient, overwrite: Collection[str] = ()) -> None:
        self._book, self._client, self._state = book, client, load_state(book, client.address)
        if not self._state.attempts:
            raise UserError(f"Nothing has been pulled from {client.address}. Run `neuronkit pull canvas` first.")
        self.canvas = client.read_class("submission_comments")
        self._check_assignment()
        self._deducts = client.deducts_for_lateness()
        self.left_out: list[LeftOut] = []
        self.deducted_by_canvas: list[str] = []
        ready = self._whole_groups(list(self._updates(overwrite)))
        self.updates = [each for each in ready if self.sets_grade(each) or self.attaches_page(each)]
        self.unchanged = len(ready) - len(self.updates)

    def _check_assignment(self) -> None:
        assignment = self.canvas.assignment
        if not assignment.published:
            raise UserError(f"{assignment.name} is not published in Canvas, so it takes no grades.")
        if assignment.grading_type in ("pass_fail", "not_graded") or not assignment.points_possible:
            raise UserError(f"{assignment.name} is not marked in points in Canvas. Give it points there first.")

    def _updates(self, overwrite: Collection[str]) -> Iterator[GradeUpdate]:
        book, roster = self._book, read_roster(ROSTER_NAME, as_roster(self.canvas, self._state))
        rows = {student: self._as_sent(row) for student, row in book.snapshot().rows.items()}
        options = Options(str(self.canvas.assignment.id), controls=_CONTROLS)
        grades = replace(assignment_grades(book, "canvas", options), grades=[row.grade for row in rows.values()])
        filled = fill_column(grades, roster)
        self.left_out += filled.left_out
        for person, cell in filled.cells.items():
            row, now = rows[filled.grades[person].student], self.canvas.submissions[int(person.id)]
            digest = hashlib.sha256(self._page(row)).hexdigest()[:10]
            not_late = self._deducts and now.late and row.student not in self.deducted_by_canvas
            update = GradeUpdate(
                row, now.user_id, float(cell), f"{book.assignment.name}-feedback-{digest}.html", not_late
            )
            if row.student in overwrite:
                self._state.grades[person.id] = [now.grade]
            if reason := self._why_not(update, now):
                self.left_out.append(LeftOut(row.student, row.grade.name, reason))
            else:
                yield update

    def _as_sent(self, row: Row) -> Row:
        """Where Canvas will deduct for the same lateness, the grade goes without our penalty."""
        user, time = row.person and row.person.keys.get("canvas"), row.submission.submitted_at
        now = self.canvas.submissions.get(int(user)) if user else None
        if not (self._deducts and now and now.late and row.grade.total is not None):
            return row
        is_earlier = bool(time and now.submitted_at and in_zone(time, self._book.zone) < now.submitted_at)
        if row.extension or is_earlier or row.grade.penalty_by_hand:
            return row  # Canvas knows none of these, so our own reckoning stands
        self.deducted_by_canvas.append(row.student)
        total = round(row.grade.total + row.grade.late_penalty, PLACES)
        return replace(row, grade=replace(row.grade, total=total, late_penalty=0.0, late_note=""))

    def _page(self, row: Row) -> bytes:
        published = self._book.publisher.page_path(row.student)
        if row.student in self.deducted_by_canvas or not published.is_file():
            return self._book.publisher.render(row).encode(errors="replace")
        return published.read_bytes()

    def _why_not(self, update: GradeUpdate, now: CanvasSubmission) -> str:
        user = str(update.user)
        if update.row.grade.stale:
            return "Their work was graded with other tests, settings or software. Run `neuronkit grade` first."
        if (now.attempt or 0) != self._state.attempts.get(user, 0):
            return "They have handed in new work. Run `neuronkit pull canvas` first."
        if now.excused:
            return "They are excused in the LMS."
        if not any(_is_same(now.grade, known) for known in (update.grade, *self._state.grades.get(user, [None]))):
            return (
                f"Their grade was changed in Canvas, to {number(now.grade) or 'none'}. "
                f"`--overwrite {update.row.student}` replaces it with {number(update.grade)}."
            )
        return ""

    def _whole_groups(self, updates: list[GradeUpdate]) -> list[GradeUpdate]:
        """Unless members are graded one by one there, Canvas gives one member's grade to the whole group."""
        if self.canvas.assignment.grade_group_students_individually:
            return updates
        canvas, members = self.canvas, defaultdict[str, list[int]](list)
        for user, group in canvas.groups.items():
            members[group].append(user)
        teammates = {user: members[group] for user, group in canvas.groups.items()}
        reached = {user.id for user in canvas.users if (now := canvas.submissions.get(user.id)) and not now.excused}
        split = set(in_split_groups({each.user: each.grade for each in updates}, teammates, reached))
        rows = (each.row for each in updates if each.user in split)
        self.left_out += [LeftOut(row.student, row.grade.name, f"{SPLIT_GROUP}.") for row in rows]
        return [each for each in updates if each.user not in split]

    def sets_grade(self, update: GradeUpdate, now: CanvasSubmission | None = None) -> bool:
        now = now or self.canvas.submissions[update.user]
        return not _is_same(now.grade, update.grade) or (update.not_late and now.late)

    def attaches_page(self, update: GradeUpdate, now: CanvasSubmission | None = None) -> bool:
        """Canvas's own comments are looked at too, in case a reply was lost after it had taken the page."""
        comments = sorted((now or self.canvas.submissions[update.user]).submission_comments, key=lambda each: each.id)
        start = f"{self._book.assignment.name}-feedback-"
        ours = [
            file.display_name
            for each in comments
            for file in each.attachments or ()
            if file.display_name.startswith(start)
        ]
        last = ours[-1] if ours else self._state.pages.get(str(update.user), "")
        return not last.startswith(update.page_name.removesuffix(".html"))  # Canvas may add a counter to the name

    def send(self, progress: Progress) -> list[LeftOut]:
        """Returns those who were left out after all. What was sent before a failure is remembered."""
        state, refused = self._state, []
        pages = {each.user: self._page(each.row) for each in self.updates if self.attaches_page(each)}
        for update in self.updates:
            state.grades.setdefault(str(update.user), [None]).append(update.grade)
            state.not_late += [str(update.user)] * (update.not_late and str(update.user) not in state.not_late)
        save_state(self._book, self._client.address, state)
        reasons = each_at_once(lambda update: self._send(update, pages.get(update.user)), self.updates)
        try:
            for update, reason in zip(self.updates, progress(reasons, len(self.updates), "Sending"), strict=True):
                if reason:
                    refused.append(LeftOut(update.row.student, update.row.grade.name, reason))
                else:
                    state.grades[str(update.user)], state.pages[str(update.user)] = [update.grade], update.page_name
        finally:
            save_state(self._book, self._client.address, state)
        return refused

    def _send(self, update: GradeUpdate, page: bytes | None) -> str:
        """Returns why it was not sent. Canvas is read once more, last of all, since a TA may be at work there."""
        try:
            file = self._client.upload_for_comment(update.user, update.page_name, page) if page else 0
            if reason := self._why_not(update, now := self._client.submission(update.user)):
                return reason
            grade = {"posted_grade": number(update.grade)} | ({"late_policy_status": "none"} if update.not_late else {})
            text = _COMMENT + _CANVAS_DEDUCTS * (update.row.student in self.deducted_by_canvas)
            comment = {"text_comment": text, "file_ids": [file]} if file and self.attaches_page(update, now) else {}
            if comment or self.sets_grade(update, now):
                self._client.update(update.user, grade if self.sets_grade(update, now) else {}, comment)
        except CanvasRefusedError as error:
            return str(error)
        return ""


def _is_same(one: float | None, other: float | None) -> bool:
    return number(one) == number(other)
