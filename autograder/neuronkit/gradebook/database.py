"""`grades.db`: its format, its transactions, its failures, and records as JSON."""

import json
import secrets
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from neuronkit.model.errors import GraderError, UserError

FILE_NAME = "grades.db"
FORMAT = 2
WAIT_SECONDS = 30.0  # for another command, which may be storing a large download
_SILENT_SECONDS = 1.0
_APPLICATION_ID = 0x4E4B4954  # "NKIT"

# Columns named `record` hold JSON, so that a later release can add a field without a migration.
_SCHEMA = """
CREATE TABLE revisions (id INTEGER PRIMARY KEY, token INTEGER NOT NULL);
CREATE TABLE files (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE attempts (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE downloads (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE surveys (assignment TEXT, work TEXT, kind TEXT NOT NULL, essence TEXT, PRIMARY KEY (assignment, work));
CREATE TABLE times (attempt INTEGER PRIMARY KEY REFERENCES attempts, at TEXT NOT NULL);
CREATE TABLE skipped (assignment TEXT, origin TEXT, reason TEXT NOT NULL, PRIMARY KEY (assignment, origin));
CREATE TABLE rosters (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, filename BLOB NOT NULL, content BLOB NOT NULL);
CREATE TABLE parts (hash TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, work TEXT NOT NULL, rules TEXT NOT NULL,
    withdrawn INTEGER NOT NULL DEFAULT 0, at TEXT NOT NULL, record TEXT NOT NULL, display BLOB NOT NULL,
    UNIQUE (assignment, work));
CREATE TABLE edits (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE renames (
    id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, last_edit INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE published (
    assignment TEXT, student TEXT, file TEXT NOT NULL, stamp TEXT NOT NULL, total REAL,
    lapsed INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (assignment, student));
CREATE TABLE remembered (assignment TEXT, name TEXT, record TEXT NOT NULL, PRIMARY KEY (assignment, name))
"""


class Store:
    """One connection, which threads may share. Between writes the one file holds everything, so a copy is a backup."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self._turn = threading.RLock()
        self.writing = False  # inside a transaction, where what is read may yet be rolled back
        self._seen = (0, 0)  # the last revision that was read
        if not self.path.exists():
            if not create:
                raise UserError(
                    f"There is no {self.path}. Grade some work first, as in `neuronkit grade submissions.zip`, "
                    "or name another folder with --results."
                )
            if not folder.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / ".gitignore").write_text("# Students' work and grades stay out of version control.\n*\n")
            self.path.touch(mode=0o600)
        self._file = self.path.stat().st_ino
        with self._access():
            self._db = sqlite3.connect(
                self.path, timeout=_SILENT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._check_format(create)
        except BaseException:
            self.close()
            raise

    def _check_format(self, create: bool) -> None:
        if create and not self.rows("SELECT 1 FROM sqlite_master"):
            with self.transaction(revises=False):
                if not self.rows("SELECT 1 FROM sqlite_master"):
                    self.lay_out()
        if self.rows("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise self._damaged("it holds no neuronkit grades")
        if (found := self._format()) > FORMAT:
            raise UserError(
                f"{self.path} has format {found}, from a newer neuronkit; this one reads {FORMAT}. Upgrade."
            )
        # Format 1 kept recent writes in grades.db-wal. This moves them into the file, and leaves none outside it again.
        self.rows("PRAGMA journal_mode = DELETE")
        if found < FORMAT:
            from neuronkit.gradebook.migration import upgrade

            with self.transaction(revises=False):
                if self._format() < FORMAT:
                    upgrade(self)

    def _format(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def lay_out(self) -> None:
        """Create the tables of today's format that the file lacks. Call it inside a transaction."""
        for statement in _SCHEMA.split(";"):
            self.rows(statement.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS"))
        self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.rows(f"PRAGMA user_version = {FORMAT}")
        self._revise()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._access():
            return self._patiently(self._db, sql, values, WAIT_SECONDS)

    def insert(self, sql: str, *values: object) -> int:
        """Returns the new row's id. Call it inside a transaction."""
        self.rows(sql, *values)
        return int(self.rows("SELECT last_insert_rowid()")[0][0])

    def _patiently(self, db: sqlite3.Connection, sql: str, values: tuple[object, ...], seconds: float) -> list[Any]:
        """Run a statement, and say so while another process keeps it waiting."""
        started, told = time.monotonic(), False
        while True:
            try:
                return db.execute(sql, values).fetchall()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            if (waited := time.monotonic() - started) > seconds:
                raise GraderError(
                    f"{self.path} is still locked by another program. Close that, and run this command again. "
                    "All that was saved before is safe."
                )
            if waited >= _SILENT_SECONDS and not told:
                print(f"Waiting for {self.path}, which another program has locked...", file=sys.stderr, flush=True)
                told = True
            time.sleep(0.05)

    def recall(self, assignment: str, name: str) -> str:
        """What was remembered under this name, or "". The course's own values are under the assignment ""."""
        rows = self.rows("SELECT record FROM remembered WHERE assignment = ? AND name = ?", assignment, name)
        return str(rows[0][0]) if rows else ""

    def remember(self, assignment: str, name: str, record: str) -> None:
        if self.recall(assignment, name) != record:
            self.rows("REPLACE INTO remembered VALUES (?, ?, ?)", assignment, name, record)

    def assignments(self) -> list[str]:
        query = "SELECT assignment FROM downloads UNION SELECT assignment FROM rosters"
        return [name for (name,) in self.rows(query)]

    @property
    def revision(self) -> int:
        """Changes whenever the record does, whichever process changed it."""
        with self._access():
            [latest] = self.rows("SELECT id, token FROM revisions ORDER BY id DESC LIMIT 1")
            self._seen = self._seen if self.writing else latest
            return int(latest[1])

    def _revise(self) -> None:
        self.rows("INSERT INTO revisions (token) VALUES (?)", secrets.randbits(63))

    def was_replaced(self) -> bool:
        """Whether a copy has been put in the file's place, so that what was read from it before no longer holds."""
        if self.path.exists() and self.path.stat().st_ino != self._file:
            return True
        return any(self._seen) and not self.rows("SELECT 1 FROM revisions WHERE id = ? AND token = ?", *self._seen)

    @contextmanager
    def transaction(self, *, revises: bool = True) -> Iterator[None]:
        """All or nothing, and part of any that is open."""
        with self._access():
            if self.writing:
                yield
                return
            with self._db:
                self.rows("BEGIN IMMEDIATE")
                if revises:
                    self._revise()
                self.writing = True
                try:
                    yield
                finally:
                    self.writing = False
                self.rows("COMMIT")  # which may have to wait for a reader

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query inside sees the same moment."""
        with self._access():
            if self._db.in_transaction:
                yield
                return
            with self._db:
                self.rows("BEGIN")
                yield

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """One writer of the folder's other files at a time. This lock works everywhere, and dies with its process."""
        with closing(sqlite3.connect(self.folder / ".lock", timeout=_SILENT_SECONDS, isolation_level=None)) as lock:
            with self._plain_errors():
                self._patiently(lock, "BEGIN EXCLUSIVE", (), 20 * WAIT_SECONDS)
            yield

    def close(self) -> None:
        with self._turn:
            self._db.close()

    @contextmanager
    def _access(self) -> Iterator[None]:
        with self._turn, self._plain_errors():
            yield

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if type(error) is sqlite3.DatabaseError:
                raise self._damaged(str(error)) from None
            if isinstance(error, sqlite3.OperationalError):
                raise GraderError(f"Cannot use {self.path}: {error}. All that was saved before is safe.") from None
            raise

    def _damaged(self, cause: str) -> UserError:
        return UserError(f"{self.path} is damaged ({cause}). Restore a copy, or grade into another --results folder.")


class Codec[Record]:
    """pydantic checks the shape. `json` writes the text, because it keeps NaN and lone surrogates."""

    def __init__(self, kind: type[Record]) -> None:
        self._kind = kind

    @cached_property
    def _adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self._kind)

    def dump(self, record: Record, **replaced: object) -> str:
        fields = self._adapter.dump_python(record, exclude=set(replaced) or None)
        return json.dumps(fields | replaced, separators=(",", ":"), default=lambda moment: moment.isoformat())

    def load(self, text: str | bytes) -> Record:
        return self.build(fields_of(text))

    def build(self, fields: dict[str, Any]) -> Record:
        try:
            return self._adapter.validate_python(fields)
        except ValueError as error:
            raise damaged(error) from None


def fields_of(text: str | bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise damaged(error) from None


def damaged(cause: object) -> UserError:
    return UserError(f"A record in grades.db is damaged. Restore a copy of the file. ({cause})")
