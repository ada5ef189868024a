"""Which column of an LMS's gradebook export is an assignment's, and whom it excuses."""

import re

from neuronkit.lms.grade_sheet import Column
from neuronkit.lms.roster import Person, Roster
from neuronkit.lms.systems import SYSTEMS
from neuronkit.lms.table import label, tidy

_EXCUSED = ("ex", "excused", "exempt", "exempted")


def grade_columns(roster: Roster) -> list[Column]:
    return list(SYSTEMS[roster.system].grade_columns(roster)) if roster.system in SYSTEMS else []


def asked_for(columns: list[Column], wanted: str) -> list[Column]:
    exact = [column for column in columns if tidy(wanted) in (tidy(column.header), column.title, column.id)]
    near = [column for column in columns if label(wanted) in (label(column.header), label(column.title))]
    return (exact or near) if wanted else []


def named_like(columns: list[Column], assignment_name: str) -> list[Column]:
    words = r"[\W_]*".join(map(re.escape, assignment_name.split("-")))
    exact = [column for column in columns if label(column.title) == label(assignment_name)]
    return exact or [column for column in columns if re.search(rf"(?i)(?<![^\W_]){words}(?![^\W_])", column.title)]


def is_excusal(cell: str) -> bool:
    return tidy(cell).casefold() in _EXCUSED


def is_excused(person: Person, column: Column) -> bool:
    return is_excusal(person.row.text(column.index))


def is_unassigned(person: Person, roster: Roster, column: Column) -> bool:
    return roster.kind == "canvas" and person.row.text(column.index).casefold() == "n/a"


def maybe_excused(roster: Roster, columns: list[Column]) -> list[Person]:
    """Those who are excused in any of the columns, or were set the work of none."""
    return [
        person
        for person in (roster.people if columns else ())
        if any(is_excused(person, each) for each in columns)
        or all(is_unassigned(person, roster, each) for each in columns)
    ]
