"""The course's class list, and the rosters that it was made from, as they are stored."""

import os
from collections.abc import Iterator
from dataclasses import replace

from neuronkit.gradebook.database import Codec, Store
from neuronkit.lms.class_list import ClassList, RosterRole
from neuronkit.lms.roster import Person, Roster, read_roster
from neuronkit.lms.systems import SYSTEMS

_CLASS = Codec(ClassList)


class RosterStore:
    """Call the methods that write inside a transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._class = "", ClassList()
        self._read: dict[tuple[str, bytes], Roster] = {}

    def class_list(self) -> ClassList:
        """The same object for as long as the list is unchanged."""
        if (record := self._store.recall("", "class")) != self._class[0]:
            self._class = record, _CLASS.load(record) if record else ClassList()
        return self._class[1]

    def save(self, class_list: ClassList) -> None:
        self._store.remember("", "class", _CLASS.dump(class_list))

    def parse(self, filename: str, content: bytes) -> Roster:
        if (filename, content) not in self._read:
            self._read[filename, content] = read_roster(filename, content)
        return self._read[filename, content]

    def add(self, assignment: str, filename: str, content: bytes, role: RosterRole, *, again: bool = False) -> None:
        """Unless `again`, repeating an assignment's last roster changes nothing, whatever later ones have changed."""
        before = self.class_list()
        if role == "update" and not again and any(self._file(n)[1] == content for n in before.rosters(assignment)):
            return
        query = "INSERT INTO rosters VALUES (NULL, ?, ?, ?)"
        number = self._store.insert(query, assignment, os.fsencode(filename), content)
        self.save(before.updated(self.parse(filename, content), number, assignment, role))

    def files(self) -> list[tuple[str, bytes]]:
        """The name and content of every roster that was ever given."""
        return [self._file(number) for (number,) in self._store.rows("SELECT id FROM rosters")]

    def _file(self, number: int) -> tuple[str, bytes]:
        [(filename, content)] = self._store.rows("SELECT filename, content FROM rosters WHERE id = ?", number)
        return os.fsdecode(filename), content

    def latest(self, assignment: str, system: str = "") -> tuple[Roster, bool] | None:
        """The newest roster that this assignment can be exported into, and whether it was given with it.

        The rosters of other sections are joined to it, and its grades are those of the newest export.
        With `system`, only that LMS's rosters are considered.
        """
        for number, given_with in self._newest_first(assignment):
            roster, is_own = self.parse(*self._file(number)), given_with == assignment
            if system in ("", roster.system) and (is_own or roster.kind != "moodle-worksheet"):
                current = self.class_list().rosters(assignment if is_own else None) - {number}
                roster = _joined(roster, [self.parse(*self._file(each)) for each in sorted(current)])
                for newer in sorted(each for each in self.class_list().rosters() if each > number):
                    roster = _with_grades_from(roster, self.parse(*self._file(newer)))
                return roster, is_own
        return None

    def _newest_first(self, assignment: str) -> Iterator[tuple[int, str]]:
        yield from self._store.rows("SELECT id, assignment FROM rosters ORDER BY assignment != ?, id DESC", assignment)


def _joined(roster: Roster, others: list[Roster]) -> Roster:
    people = {person.id: person for person in roster.people}
    for other in others:
        if other.table.header == roster.table.header:
            people |= {person.id: person for person in other.people if person.id not in people}
    return replace(roster, people=tuple(people.values()))


def _with_grades_from(roster: Roster, newer: Roster) -> Roster:
    """A gradebook that was exported for a later assignment also shows who has since been excused from this one."""
    if newer.kind != roster.kind or roster.kind not in SYSTEMS:
        return roster
    ours, theirs = (
        {c.id or c.header: c.index for c in SYSTEMS[each.kind].grade_columns(each)} for each in (roster, newer)
    )
    moved = {index: theirs[name] for name, index in ours.items() if name in theirs}
    rows = {person.id: person.row.cells for person in newer.people}

    def refreshed(person: Person) -> Person:
        cells = (rows[person.id][moved[at]] if at in moved else cell for at, cell in enumerate(person.row.cells))
        return replace(person, row=replace(person.row, cells=tuple(cells))) if person.id in rows else person

    return replace(roster, people=tuple(map(refreshed, roster.people)))
