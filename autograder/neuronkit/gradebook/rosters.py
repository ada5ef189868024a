"""The course's class list, and the rosters that it was made from, as they are stored."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from neuronkit.gradebook.database import Codec, Store
from neuronkit.lms.class_list import ClassList, RosterRole
from neuronkit.lms.grade_column import grade_columns, is_excusal, is_excused
from neuronkit.lms.grade_sheet import Column
from neuronkit.lms.roster import Person, Roster, read_roster


@dataclass(frozen=True)
class SeenGrades:
    """What an LMS's gradebook was last seen to hold."""

    titles: dict[str, str] = field(default_factory=dict)  # by each column's key
    cells: dict[str, dict[str, str]] = field(default_factory=dict)  # by person, and then by column


_CLASS, _SEEN = Codec(ClassList), Codec(SeenGrades)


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
        roster = self.parse(filename, content)
        self.save(before.updated(roster, number, assignment, role))
        # A file does not say when it was exported. Only a pull, which brings deadlines too, is surely the newest.
        self._note_grades(roster, keep_excusals=not (again or roster.people[0].deadlines))

    def lacking_excusals(self, roster: Roster) -> set[tuple[str, int]]:
        """The excusals on record that this export does not show, each as a person's id and a column's index."""
        seen, columns = self._seen(roster), _columns_by_key(roster)
        return {
            (person.id, columns[key].index)
            for person in roster.people
            for key, cell in seen.cells.get(person.id, {}).items()
            if is_excusal(cell) and key in columns and not is_excused(person, columns[key])
        }

    def note_export(self, assignment: str, roster: Roster) -> None:
        """Keep the excusals, extensions and uploads that a file for an export shows.

        It may be an old file, so it takes none of these away, and nobody joins or leaves by it.
        """
        self._note_grades(roster, keep_excusals=True)
        if roster.kind == "moodle-worksheet":
            self.save(self.class_list().with_later_dates(roster, assignment))

    def _seen(self, roster: Roster) -> SeenGrades:
        record = self._store.recall("", f"{roster.kind} gradebook")
        return _SEEN.load(record) if record else SeenGrades()

    def _note_grades(self, roster: Roster, *, keep_excusals: bool) -> None:
        if columns := _columns_by_key(roster):
            seen = self._seen(roster)
            seen.titles.update({key: column.title for key, column in columns.items()})
            for person in roster.people:
                cells = seen.cells.setdefault(person.id, {})
                kept = {key: cell for key, cell in cells.items() if keep_excusals and is_excusal(cell)}
                cells |= {key: person.row.cells[column.index] for key, column in columns.items()} | kept
            self._store.remember("", f"{roster.kind} gradebook", _SEEN.dump(seen))

    def _with_newest_grades(self, roster: Roster) -> Roster:
        """A gradebook that was exported later, for whatever assignment, shows who has been excused since."""
        keys, seen = {column.index: key for key, column in _columns_by_key(roster).items()}, self._seen(roster)

        def refreshed(person: Person) -> list[str]:
            newest = seen.cells.get(person.id, {})
            return [newest.get(keys.get(index, ""), cell) for index, cell in enumerate(person.row.cells)]

        return _with_cells(roster, refreshed) if seen.cells else roster

    def with_every_column(self, roster: Roster) -> tuple[Roster, list[Column]]:
        """The roster with the grade columns of the LMS's other exports added to its rows, and all those columns."""
        own, seen = _columns_by_key(roster), self._seen(roster)
        others = [key for key in seen.titles if key not in own]
        added = [Column(at, key, seen.titles[key], id=key) for at, key in enumerate(others, len(roster.table.header))]

        def extended(person: Person) -> list[str]:
            return [*person.row.cells, *(seen.cells.get(person.id, {}).get(key, "") for key in others)]

        return _with_cells(roster, extended) if others else roster, [*own.values(), *added]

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


def _columns_by_key(roster: Roster) -> dict[str, Column]:
    """The grade columns, by what each is called in any export. A worksheet is no export of the gradebook."""
    return {column.id or column.header: column for column in grade_columns(roster) if roster.kind != "moodle-worksheet"}


def _with_cells(roster: Roster, cells: Callable[[Person], list[str]]) -> Roster:
    people = (replace(person, row=replace(person.row, cells=tuple(cells(person)))) for person in roster.people)
    return replace(roster, people=tuple(people))
