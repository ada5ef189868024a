"""`pull canvas`: Canvas's class and every attempt, stored as a roster and a download like any other."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from neuronkit.gradebook.database import Codec
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.intake import Intake, IntakeReport
from neuronkit.lms.archives import MAX_ZIP_BYTES, FileEntry, list_file, split_suffix
from neuronkit.lms.canvas import own_name
from neuronkit.lms.canvas_api import (
    CanvasAddress,
    CanvasAttempt,
    CanvasClass,
    CanvasClient,
    CanvasFile,
    CanvasRefusedError,
    CanvasUser,
)
from neuronkit.lms.class_list import RosterRole
from neuronkit.lms.identity import Claim
from neuronkit.lms.spreadsheets import delimited, number
from neuronkit.lms.submitted_file import DownloadContents, SubmittedFile
from neuronkit.lms.work_finder import READ_SUFFIXES
from neuronkit.model.errors import UserError
from neuronkit.model.files import write_atomically

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]  # shows how far a number of items have got
ROSTER_NAME = "Canvas's class list"
_AT_ONCE = 4  # requests; Canvas throttles a token that makes many more


@dataclass
class CanvasState:
    """What is remembered of one assignment in Canvas. The mappings are by Canvas's user id."""

    attempts: dict[str, int] = field(default_factory=dict)  # the latest that was pulled
    # The grades that a push may replace: the one at the first pull, and later the one that was, or was being, pushed.
    grades: dict[str, list[float | None]] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)  # the name of the feedback that was last attached
    not_late: list[str] = field(default_factory=list)  # whose late status a push, and not a teacher, set to "none"


_STATE = Codec(CanvasState)


def load_state(book: Gradebook, address: CanvasAddress) -> CanvasState:
    return _STATE.load(book.store.recall(book.assignment.name, str(address)) or "{}")


def save_state(book: Gradebook, address: CanvasAddress, state: CanvasState) -> None:
    book.store.remember(book.assignment.name, str(address), _STATE.dump(state))


def find_address(book: Gradebook, typed: str | None) -> CanvasAddress:
    """The address that was typed, or else the one that this assignment was last pulled from."""
    if not (text := typed or book.store.recall(book.assignment.name, "canvas address")):
        raise UserError(
            f"{book.assignment.name} has not been pulled from Canvas yet. Give the address of its page once: "
            "neuronkit pull canvas https://canvas.example.edu/courses/12/assignments/345"
        )
    address = CanvasAddress.read(text)
    for other in book.graded_assignments():
        if other != book.assignment.name and book.store.recall(other, str(address)):
            raise UserError(f"{address} is where {other} was pulled from. Give `--assignment {other}`.")
    return address


def each_at_once[Item, Outcome](call: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """The outcomes, in order. After a failure, no further item is started."""
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield from pool.map(call, items)
    finally:
        pool.shutdown(cancel_futures=True)


class CanvasPull:
    """Making one fetches everything. Files are kept under the results folder, so each is only ever fetched once."""

    def __init__(self, book: Gradebook, client: CanvasClient, progress: Progress) -> None:
        self._book, self._client = book, client
        self._folder = book.store.folder / ".canvas" / hashlib.sha256(client.address.site.encode()).hexdigest()[:16]
        self.canvas = client.read_class("submission_history")
        files = {file.id: file for _, attempt in self._attempts() for file in attempt.attachments or ()}
        wanted = [file for file in files.values() if _is_worth_fetching(file) and not self._path(file).exists()]
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._problems = dict(progress(each_at_once(self._fetch, wanted), len(wanted), "Downloading"))

    def store(self, role: RosterRole) -> IntakeReport:
        book, address, intake = self._book, self._client.address, Intake(self._book)
        download = DownloadContents([file for user, attempt in self._attempts() for file in self._files(user, attempt)])
        with book.store.transaction():
            state = load_state(book, address)
            intake.add_roster((ROSTER_NAME, as_roster(self.canvas, state)), role)
            if download.files:
                intake.add_download(download, (str(address),))
            for user, submission in self.canvas.submissions.items():
                state.attempts[str(user)] = submission.attempt or 0
                state.grades.setdefault(str(user), [submission.grade])
            save_state(book, address, state)
            book.store.remember(book.assignment.name, "canvas address", str(address))
            book.store.remember(book.assignment.name, "canvas column", json.dumps({"column": str(address.assignment)}))
        return intake.report

    def _attempts(self) -> Iterator[tuple[CanvasUser, CanvasAttempt]]:
        for user in self.canvas.users:
            if submission := self.canvas.submissions.get(user.id):
                attempts = {each.submitted_at: each for each in (*submission.submission_history, submission)}
                yield from ((user, attempt) for time, attempt in attempts.items() if time)

    def _path(self, file: CanvasFile) -> Path:
        return self._folder / str(file.id)

    def _fetch(self, file: CanvasFile) -> tuple[int, str]:
        """One file that Canvas will not give costs its student a total, and not the class theirs."""
        try:
            write_atomically(self._path(file), self._client.download(file))
        except CanvasRefusedError as error:
            return file.id, f"could not be fetched ({error})"
        return file.id, ""

    def _files(self, user: CanvasUser, attempt: CanvasAttempt) -> Iterator[SubmittedFile]:
        """They are named as in Canvas's zip, so that the two ways of getting them agree."""
        name = user.sortable_name or user.name
        claim, start = Claim(str(user.id), name, (("canvas", str(user.id)),)), re.sub(r"\W", "", name.lower())
        for file in attempt.attachments or [CanvasFile(id=0, display_name="text.html")]:
            filename = re.sub(r'[/\\:*?"<>|\0]+', "_", file.display_name)
            origin = f"{start}_{user.id}_{file.id}_{filename}" if file.id else f"{start}_{user.id}_{filename}"
            entry = FileEntry((origin,), size=file.size or 0, problem=self._problems.get(file.id, ""))
            if self._path(file).exists():
                entry = replace(list_file(self._path(file)), parts=(origin,))
            lms = {"system": "canvas"} | ({"return": origin, "attachment": str(file.id)} if file.id else {})
            yield SubmittedFile(entry, origin, own_name(filename), (claim,), attempt.submitted_at, True, lms=lms)


def _is_worth_fetching(file: CanvasFile) -> bool:
    return split_suffix(file.display_name)[1] in READ_SUFFIXES and (file.size or 0) <= MAX_ZIP_BYTES


def as_roster(canvas: CanvasClass, state: CanvasState) -> bytes:
    """The class as Canvas's gradebook export would list it, with each student's own due date, group and excusal."""
    assignment = canvas.assignment
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Email", "Due date", "Excused"]
    header += [f"{assignment.name} ({assignment.id})", *["Group"] * bool(assignment.group_category_id)]
    rows = [header, ["    Points Possible", *[""] * 7, number(assignment.points_possible)]]
    for user in sorted(canvas.users, key=lambda each: each.id):
        who = [user.sortable_name or user.name, str(user.id), user.sis_user_id or "", user.login_id or ""]
        due, grade, submission = None, "N/A", canvas.submissions.get(user.id)
        if submission and submission.assignment_visible:
            due, grade = submission.cached_due_date, "EX" if submission.excused else number(submission.grade)
            is_waived = submission.late_policy_status in ("none", "extended") and str(user.id) not in state.not_late
            if is_waived and due and submission.submitted_at:
                due = max(due, submission.submitted_at)
        details = [due.isoformat() if due else "", "yes" * (grade in ("EX", "N/A")), grade]
        row = [*who, " and ".join(canvas.sections[user.id]), user.email or "", *details, canvas.groups.get(user.id, "")]
        rows.append(row[: len(header)])
    return delimited(rows).encode(errors="replace")
