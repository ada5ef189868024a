"""The log of what staff decided. Entries are added, never changed."""

from dataclasses import replace
from datetime import UTC, datetime

from neuronkit.errors import UserError
from neuronkit.scoring.edits import Edit, Ledger
from neuronkit.store.codec import Codec
from neuronkit.store.database import Store

_EDIT = Codec(Edit)


class ConflictError(UserError):
    """Someone else changed the same thing after the editor last saw it."""

    def __init__(self, theirs: Edit) -> None:
        super().__init__(f"{theirs.who} changed this while you were looking at it, so nothing was saved.")
        self.theirs = theirs


class Journal:
    def __init__(self, store: Store, assignment: str) -> None:
        self._store, self._assignment = store, assignment
        self._ledger = Ledger(())

    def ledger(self) -> Ledger:
        with self._store.reading():
            known = self._ledger.history
            query = "SELECT id, record FROM edits WHERE id > ? AND assignment = ? ORDER BY id"
            if rows := self._store.rows(query, self._ledger.last, self._assignment):
                self._ledger = Ledger([*known, *(replace(_EDIT.load(record), id=number) for number, record in rows)])
            return self._ledger

    def append(self, edits: list[Edit], seen: int | None = None) -> list[Edit]:
        """Save all or none. `seen` is the `Ledger.last` that the editor was looking at, or None to save regardless."""
        saved = []
        with self._store.transaction():
            ledger = self.ledger()
            for edit in edits:
                if seen is not None and (latest := ledger.latest.get(edit.key)) and latest.id > seen:
                    raise ConflictError(latest)
                stamped = replace(edit, at=datetime.now(UTC).replace(microsecond=0))
                query = "INSERT INTO edits (assignment, record) VALUES (?, ?)"
                self._store.rows(query, self._assignment, _EDIT.dump(stamped))
                saved.append(replace(stamped, id=self._store.rows("SELECT last_insert_rowid()")[0][0]))
        return saved
