"""Every file that was ever handed in, with its exact bytes, and the downloads that held it. Nothing here is removed."""

import hashlib
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from neuronkit.gradebook.database import Codec, Store, damaged
from neuronkit.lms.identity import Claim
from neuronkit.lms.submitted_file import SkippedFile
from neuronkit.model.records import Submission, Work


@dataclass(frozen=True)
class Attempt:
    """One script or notebook as a download presented it, or the reason why an upload has none to grade."""

    submission: Submission  # its `student` is empty until it is known whose it is
    filename: str = ""
    digest: str = ""  # empty when there is nothing to grade
    claims: tuple[Claim, ...] = ()  # whose the download says it is; several for a group
    chosen: bool = True  # whether it looks like the work, and not like a stub or a module beside it
    no_code: bool = False  # nothing in the upload could be code
    typed_text: str = ""  # if it is a link or text that was typed into the LMS, a hash of that
    incidental: bool = False  # a stray file, which counts as work only if its name is that of a student
    unread: tuple[str, ...] = ()  # the origins of files beside it that may hold work, and cannot be graded
    on_time_in_canvas: bool = False  # a zip had it with no mark of lateness; worked out when the history is read
    # Moodle's times come from a worksheet, which was given with the download or else before it.
    worksheet: Literal["", "given", "remembered"] = ""
    files: dict[str, str] = field(default_factory=dict)  # the hash of each helper, and of the work itself under ""
    sources: tuple[str, ...] = ()  # the paths that `grade` was given
    received: datetime | None = None
    id: int = 0

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def origin(self) -> str:
        return self.submission.origin

    @property
    def work_key(self) -> str:
        """Equal for two attempts that must get the same judgement."""
        return f"{self.digest} {self.filename!a}"

    def name_among(self, others: Iterable[Attempt]) -> str:
        """What `settle` calls it: its origin, with its number if another file has had that origin."""
        is_shared = any(other.origin == self.origin and other.digest != self.digest for other in others)
        return f"{self.origin}#{self.id}" if is_shared else self.origin


@dataclass(frozen=True)
class Download:
    """One run's paths, and the attempts that they held."""

    sources: tuple[str, ...]
    attempts: tuple[int, ...]
    from_zip: bool = False


class Content(NamedTuple):
    """What a look into a file found. Files are looked into only when a student has several."""

    kind: Literal["work", "blank", "other assignment"]
    essence: str = ""  # equal for two files whose graded code is the same


@dataclass(frozen=True)
class AttemptHistory:
    """All that was ever seen of one assignment's work."""

    attempts: dict[int, Attempt]
    downloads: list[Download]  # in the order in which they were graded
    contents: dict[str, Content] = field(default_factory=dict)  # by `Attempt.work_key`


_ATTEMPT, _DOWNLOAD = Codec(Attempt), Codec(Download)


class AttemptStore:
    """Call the methods that write inside a transaction."""

    def __init__(self, store: Store, assignment: str) -> None:
        self._store, self._assignment = store, assignment

    @property
    def version(self) -> str:
        """Changes whenever the history does."""
        return self._store.recall(self._assignment, "history")

    def _changed(self) -> None:
        self._store.remember(self._assignment, "history", secrets.token_hex(8))

    def history(self) -> AttemptHistory:
        with self._store.reading():
            attempts, query = self._attempts(), "SELECT work, kind, essence FROM surveys WHERE assignment = ?"
            contents = {work: Content(*found) for work, *found in self._store.rows(query, self._assignment)}
            for number, attempt in attempts.items():
                sent = attempt.submission
                if sent.lms.get("system") == "canvas" and not (sent.marked_late or sent.submitted_at):
                    attempts[number] = replace(attempt, on_time_in_canvas=True)
            for number, at in self._store.rows("SELECT attempt, at FROM times"):
                if untimed := attempts.get(number):
                    timed = replace(untimed.submission, submitted_at=datetime.fromisoformat(at))
                    attempts[number] = replace(untimed, submission=timed)
            return AttemptHistory(attempts, self.downloads(), contents)

    def _attempts(self) -> dict[int, Attempt]:
        rows = self._store.rows("SELECT id, record FROM attempts WHERE assignment = ? ORDER BY id", self._assignment)
        return {number: replace(_ATTEMPT.load(record), id=number) for number, record in rows}

    def downloads(self) -> list[Download]:
        query = "SELECT record FROM downloads WHERE assignment = ? ORDER BY id"
        return [_DOWNLOAD.load(record) for (record,) in self._store.rows(query, self._assignment)]

    def add(self, found: Iterable[tuple[Attempt, Work | None]], sources: tuple[str, ...]) -> list[int]:
        """Store what is not stored yet, and return the ids of all."""
        known = {_identity(attempt): number for number, attempt in self._attempts().items()}
        numbers = []
        for attempt, work in found:
            if (identity := _identity(attempt)) not in known:
                contents = {"": work.content, **work.helpers} if work else {}
                files = {name: self._keep(content) for name, content in contents.items()}
                known[identity] = self.insert(
                    replace(attempt, files=files, sources=sources, received=datetime.now(UTC))
                )
            numbers.append(known[identity])
        return numbers

    def insert(self, attempt: Attempt) -> int:
        """Store an attempt whose files are stored already, under its id if it has one."""
        record = _ATTEMPT.dump(attempt, id=0)
        return self._store.insert("INSERT INTO attempts VALUES (?, ?, ?)", attempt.id or None, self._assignment, record)

    def add_download(self, download: Download) -> None:
        query = "SELECT record FROM downloads WHERE assignment = ? ORDER BY id DESC LIMIT 1"
        if self._store.rows(query, self._assignment) != [(record := _DOWNLOAD.dump(download),)]:
            self._store.rows("INSERT INTO downloads VALUES (NULL, ?, ?)", self._assignment, record)
            self._changed()

    def note_content(self, attempt: Attempt, content: Content) -> None:
        self._store.rows("REPLACE INTO surveys VALUES (?, ?, ?, ?)", self._assignment, attempt.work_key, *content)
        self._changed()

    def note_time(self, attempts: Iterable[int], time: datetime) -> None:
        """A time that staff gave for files that came with none."""
        for number in attempts:
            self._store.rows("REPLACE INTO times VALUES (?, ?)", number, time.isoformat())
        self._changed()

    def timed_by_staff(self) -> set[int]:
        return {number for (number,) in self._store.rows("SELECT attempt FROM times")}

    def work(self, attempt: Attempt) -> Work | None:
        if not attempt.digest:
            return None
        query = "SELECT content FROM files WHERE hash = ?"
        contents = {name: row[0] for name, key in attempt.files.items() for row in self._store.rows(query, key)}
        work = Work(attempt.filename, contents.pop("", b""), contents)
        if work.digest != attempt.digest:
            raise damaged(f"the stored file {attempt.origin!r} no longer matches its hash")
        return work

    def _keep(self, content: bytes) -> str:
        key = hashlib.sha256(content).hexdigest()
        self._store.rows("INSERT OR IGNORE INTO files VALUES (?, ?)", key, content)
        return key

    def strays(self) -> list[tuple[str, str]]:
        """Each file in the downloads that was not taken for anybody's work, and why."""
        return self._store.rows("SELECT origin, reason FROM skipped WHERE assignment = ?", self._assignment)

    def note_skipped(self, skipped: Iterable[SkippedFile], taken: Collection[str]) -> None:
        """`taken` are the origins of files that are somebody's work, though an earlier run may have skipped them."""
        for origin, _ in self.strays():
            if origin in taken:
                self._store.rows("DELETE FROM skipped WHERE assignment = ? AND origin = ?", self._assignment, origin)
        for file in skipped:
            self._store.rows("REPLACE INTO skipped VALUES (?, ?, ?)", self._assignment, file.origin, file.reason)


def _identity(attempt: Attempt) -> str:
    return _ATTEMPT.dump(attempt, id=0, files={}, sources=(), received=None)
