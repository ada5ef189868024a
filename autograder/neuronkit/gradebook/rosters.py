"""The course's class list, and the rosters that it was made from, as they are stored."""

import json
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
        self._note_grades(self.parse(filename, content))

    def note_export(self, assignment: str, roster: Roster) -> None:
        """Keep the excusals, extensions and uploads that a file for an export shows. Nobody joins or leaves by it."""
        self._note_grades(roster)
        if roster.kind == "moodle-worksheet":
            self.save(self.class_list().with_later_dates(roster, assignment))

    def _newest_grades(self, roster: Roster) -> dict[str, dict[str, str]]:
        """What this LMS's gradebook was last seen to hold, by person and column."""
        return dict(json.loads(self._store.recall("", f"{roster.kind} grades") or "{}"))

    def _note_grades(self, roster: Roster) -> None:
        if columns := _grade_columns(roster):
            grades = self._newest_grades(roster)
            for person in roster.people:
                grades.setdefault(person.id, {}).update({name: person.row.cells[at] for name, at in columns.items()})
            self._store.remember("", f"{roster.kind} grades", json.dumps(grades))

    def _with_newest_grades(self, roster: Roster) -> Roster:
        """A gradebook that was exported later, for whatever assignment, shows who has been excused since."""
        columns, grades = _grade_columns(roster), self._newest_grades(roster)

        def refreshed(person: Person) -> Person:
            newest = {columns[name]: cell for name, cell in grades.get(person.id, {}).items() if name in columns}
            cells = tuple(newest.get(at, cell) for at, cell in enumerate(person.row.cells))
            return replace(person, row=replace(person.row, cells=cells))

        return replace(roster, people=tuple(map(refreshed, roster.people))) if grades else roster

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
                others = [self.parse(*self._file(each)) for each in sorted(current)]
                return self._with_newest_grades(_joined(roster, others)), is_own
        return None

    def _newest_first(self, assignment: str) -> Iterator[tuple[int, str]]:
        yield from self._store.rows("SELECT id, assignment FROM rosters ORDER BY assignment != ?, id DESC", assignment)


def _joined(roster: Roster, others: list[Roster]) -> Roster:
    people = {person.id: person for person in roster.people}
    for other in others:
        if other.table.header == roster.table.header:
            people |= {person.id: person for person in other.people if person.id not in people}
    return replace(roster, people=tuple(people.values()))


def _grade_columns(roster: Roster) -> dict[str, int]:
    """Where each grade column is, by what it is called in any export. A worksheet is no export of the gradebook."""
    columns = SYSTEMS[roster.kind].grade_columns(roster) if roster.kind in SYSTEMS else ()
    return {column.id or column.header: column.index for column in columns}
