"""What was last written to the results folder for each student."""

from typing import NamedTuple

from neuronkit.store.database import Store


class Entry(NamedTuple):
    file: str  # the feedback page's name
    stamp: str = ""  # of that page: what it was made from, and the file as it was written
    total: float | None = None  # the last total that the student had


class Published:
    def __init__(self, store: Store, assignment: str) -> None:
        self._store, self._assignment = store, assignment

    def entries(self) -> dict[str, Entry]:
        rows = self._store.rows(
            "SELECT student, file, stamp, total FROM published WHERE assignment = ?", self._assignment
        )
        return {student: Entry(*rest) for student, *rest in rows}

    def save(self, entries: dict[str, Entry]) -> None:
        with self._store.transaction(revises=False, sync=False):
            for student, entry in entries.items():
                self._store.rows("REPLACE INTO published VALUES (?, ?, ?, ?, ?)", self._assignment, student, *entry)

    def forget(self, student: str) -> None:
        with self._store.transaction(revises=False, sync=False):
            self._store.rows("DELETE FROM published WHERE assignment = ? AND student = ?", self._assignment, student)
