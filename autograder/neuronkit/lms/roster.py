"""Who is in the class, from an LMS's gradebook export or a simple table of ids and names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Literal

from neuronkit.lms.table import NoHeaderError, Table, TableRow, label, read_table, read_time
from neuronkit.model.errors import UserError

Kind = Literal["canvas", "moodle-worksheet", "moodle", "blackboard", "brightspace", "plain"]

# The labels of the columns that hold each kind of key, best first.
_KEY_LABELS = {
    "id": ("studentid", "id", "userid"),
    "number": (
        *("sisuserid", "orgdefinedid", "idnumber", "sid", "studentnumber", "studentno", "sisid", "matriculationnumber"),
        *("matrikelnummer", "idnummer", "numérodidentification", "númerodeid", "rosteridentifier", "identifier"),
    ),
    "username": ("sisloginid", "username", "login", "loginid", "netid", "user", "anmeldename"),
    "email": (
        *("emailaddress", "email", "mail", "studentemail"),
        *("emailadresse", "adressedecourriel", "direccióndecorreo"),
    ),
    "github": ("githubusername", "github"),
}
# The column that says whom a row is about, in a list of extensions or of times.
STUDENT_LABELS = (*(each for labels in _KEY_LABELS.values() for each in labels), "student", "studentname", "name")
_SECTION = ("section", "sections", "sectionname", "labsection")
_GROUP = ("group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo")
_NO_GROUP = ("", "none", "na", "nan", "null", "no", "nogroup", "noteam", "solo", "individual", "unassigned", "tbd")
_EXTENDED = re.compile(r"(?i)extension granted until:? *(.*?\d:\d\d(?: ?[AP]M)?|.*)")
_FULL_NAME = ("fullname", "name", "studentname", "student", "displayname", "vollständigername", "nomcomplet")
_FIRST_NAME = ("firstname", "givenname", "first", "forename", "vorname", "prénom", "nombre")
_LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nomdefamille", "nom", "apellidos")
# A worksheet's headers are translated, so it is known by its first column: "Participant 7731", in any language.
_WORKSHEET_FIRST = ("identifier", "id", "identifiant", "identificador", "identificativo", "kennung")
_PARTICIPANT = re.compile(r"[^\d]*[^\W\d][ .]?(\d+)")
_SCIENTIFIC = re.compile(r"\d[.,]\d+[Ee]\+\d+")
_ANY_KEY = {each for labels in _KEY_LABELS.values() for each in labels} | {*_WORKSHEET_FIRST, "student"}
# Which key is a person's id here: the one that the same system's download carries, where it has one.
_ID_ORDER: dict[Kind, tuple[str, ...]] = {
    "canvas": ("canvas",),
    "moodle-worksheet": ("participant",),
    "moodle": ("number", "username", "email", "id"),
    "blackboard": ("username",),
    "brightspace": ("number", "username"),
    "plain": ("id", "number", "username", "email", "github"),
}


@dataclass(frozen=True)
class LmsDeadlines:
    """What the LMS expects of one person in one assignment. A time with no zone is in the late policy's."""

    due: datetime | None = None
    extension: datetime | None = None
    excused: bool = False
    unreadable: str = ""  # a deadline that could not be read for certain
    last_upload: datetime | None = None  # of work that Moodle's worksheet lists as submitted


@dataclass(frozen=True, eq=False)
class Person:
    """Someone on a roster. A field is None if the roster has no column for it."""

    id: str
    name: str
    keys: dict[str, str]  # by kind: canvas, participant, id, number, username, email, github
    section: str | None = None
    group: str | None = None
    deadlines: LmsDeadlines | None = None
    blind_name: str = ""  # what Moodle calls them under blind marking
    withdrawn: bool = False
    row: TableRow = field(default=TableRow(0, ()))

    def is_in(self, section: str) -> bool:
        """Whether they are in this section. Canvas lists several in one cell, as `A, B, and C`."""
        theirs = [self.section or "", *re.split(r",? and |[,;]", self.section or "")]
        return bool(label(section)) and label(section) in map(label, theirs)


@dataclass(frozen=True)
class Roster:
    kind: Kind
    table: Table
    people: tuple[Person, ...]
    key_columns: dict[str, int]  # where each kind of key is in the table

    @property
    def system(self) -> str:
        """The LMS that wrote it, or "plain"."""
        return self.kind.removesuffix("-worksheet")


def read_roster(filename: str, content: bytes) -> Roster:
    if filename.lower().endswith((".zip", ".py", ".ipynb")):
        raise UserError(
            f"{filename} looks like students' work, not a class list. "
            "The download comes first: `neuronkit grade submissions.zip --roster Grades.csv`."
        )
    table = _read(filename, content)
    kind = _kind(table)
    columns = {key: column for key, column in _key_columns(table, kind).items() if column is not None}
    people: dict[str, Person] = {}
    for person in _people(table, kind, columns):
        earlier = people.setdefault(person.id, person)
        if (earlier.name, earlier.keys) != (person.name, person.keys):
            raise UserError(
                f"{filename}: lines {earlier.row.line} and {person.row.line} give the id `{person.id}` to two people."
            )
    if not people:
        raise UserError(f"{filename} lists no students.")
    return Roster(kind, table, tuple(people.values()), columns)


def _read(filename: str, content: bytes) -> Table:
    expected = "a column of student ids, such as `id`, `student_id`, `username` or `email`"

    def is_header(labels: list[str], at_least: int) -> bool:
        known = {*_ANY_KEY, *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME}
        return not _ANY_KEY.isdisjoint(labels) and len(known.intersection(labels)) >= at_least

    # A title such as `Email: someone` has one known word too, so a row with two is looked for first.
    try:
        return read_table(filename, content, partial(is_header, at_least=2), expected)
    except NoHeaderError:
        return read_table(filename, content, partial(is_header, at_least=1), expected)


def _kind(table: Table) -> Kind:
    labels = set(table.labels)
    if {"id", "section"} <= labels and ("student" in labels or table.labels[:3] == ["lastname", "firstname", "id"]):
        numbered = all(re.fullmatch(r"\d*(\.0)?", row.text(table.column("id"))) for row in table.rows)
        return "canvas" if numbered else "plain"
    if "endoflineindicator" in labels or "orgdefinedid" in labels:
        return "brightspace"
    if _is_worksheet(table):
        return "moodle-worksheet"
    if "username" in labels and (
        labels & {"lastaccess", "availability"} or any(re.search(r"\|\s*\d+\s*$", cell) for cell in table.header)
    ):
        return "blackboard"
    has_item = any(cell.startswith("Assignment: ") for cell in table.header)
    if has_item or labels & {"lastdownloadedfromthiscourse", "idnummer"} or {"idnumber", "emailaddress"} <= labels:
        return "moodle"
    return "plain"


def _is_worksheet(table: Table) -> bool:
    if {"identifier", "grade"} <= set(table.labels) and table.column("maximumgrade", "lastmodifiedgrade", "scale"):
        return True
    bracketed = sum(cell.strip().endswith(")") for cell in table.header)  # the two "Last modified (...)" columns
    numbered = all(_PARTICIPANT.fullmatch(row.text(0)) for row in table.rows)
    return table.labels[0] in _WORKSHEET_FIRST and bracketed >= 2 and len(table.header) >= 7 and numbered


def _key_columns(table: Table, kind: Kind) -> dict[str, int | None]:
    columns = {key: table.column(*labels) for key, labels in _KEY_LABELS.items()}
    if kind == "canvas":
        return columns | {"id": None, "canvas": table.column("id")}
    if kind == "moodle-worksheet":
        participant = table.column("identifier") or 0
        return {key: column for key, column in columns.items() if column != participant} | {"participant": participant}
    if kind == "blackboard":
        return columns | {"id": None, "number": table.column("studentid")}
    if all(column is None for column in columns.values()):
        return {"id": table.column("student", *_WORKSHEET_FIRST)}
    return columns


def _people(table: Table, kind: Kind, columns: dict[str, int]) -> Iterator[Person]:
    full, first, last = (table.column(*labels) for labels in (_FULL_NAME, _FIRST_NAME, _LAST_NAME))
    if kind == "moodle-worksheet" and full is None and table.column("identifier") is None:
        full = 1
    for row in table.rows:
        keys = {key: value for key, column in columns.items() if (value := _key(key, row.text(column), kind))}
        name = row.text(full) or f"{row.text(first)} {row.text(last)}".strip()
        student = next((keys[key] for key in _ID_ORDER[kind] if key in keys), "")
        if _SCIENTIFIC.fullmatch(student):
            raise UserError(
                f"{table.filename}, line {row.line}: a spreadsheet has shortened an id to `{student}`. "
                "Use the file as it was downloaded, or format the ids as text."
            )
        if _is_demo_student(kind, name, keys) or (row is table.rows[-1] and _is_footer(student, name, table)):
            continue
        if student:
            yield _with_details(Person(student, name, keys, row=row), table, kind)
        elif not _is_furniture(row, kind, name, keys):
            raise UserError(f"{table.filename}, line {row.line}: {name or 'this row'} has no id.")


def _with_details(person: Person, table: Table, kind: Kind) -> Person:
    def cell(labels: tuple[str, ...]) -> str | None:
        return None if (column := table.column(*labels)) is None else person.row.text(column)

    group = cell(_GROUP)
    person = replace(person, section=cell(_SECTION), group="" if label(group or "") in _NO_GROUP and group else group)
    if kind == "moodle-worksheet":
        person = replace(person, blind_name=person.row.text(0).rstrip("0123456789 ."))
    if kind == "moodle-worksheet" or (kind == "canvas" and table.column("duedate")):
        extended = _EXTENDED.search(cell(("status",)) or "")
        texts = cell(("duedate",)) or "", extended[1] if extended else ""
        unreadable = next((text for text in texts if re.search(r"\d", text) and not read_time(text)), "")
        is_submitted = (cell(("status",)) or "").casefold().startswith("submitted")
        uploaded = read_time(cell(("lastmodifiedsubmission",)) or "") if is_submitted else None
        due, until = map(read_time, texts)
        person = replace(person, deadlines=LmsDeadlines(due, until, bool(cell(("excused",))), unreadable, uploaded))
    return person


def _key(key: str, cell: str, kind: Kind) -> str:
    if key == "participant":
        return found[1] if (found := re.search(r"(\d+)$", cell)) else ""
    if kind == "brightspace":
        return cell.removeprefix("#")
    return bare_key(cell)


def bare_key(cell: str) -> str:
    """`="0052"` is how a spreadsheet is told to keep zeros, and `52.0` is what a data frame makes of an id."""
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", cell)


def _is_demo_student(kind: Kind, name: str, keys: dict[str, str]) -> bool:
    """The account through which an instructor sees the course as a student. It has no student number."""
    names = {"canvas": "studenttest|teststudent", "brightspace": ".*(zzdemo|zzstudent|demostudent).*"}
    return kind in names and "number" not in keys and bool(re.fullmatch(names[kind], label(name)))


def _is_footer(student: str, name: str, table: Table) -> bool:
    """Whether the last row is a total, or a sentence under a list of ids."""
    is_prose = " " in student and not name and len(table.header) > 1
    return is_prose or (label(student) in ("total", "count") and not re.search(r"[^\d\W]", name))


def _is_furniture(row: TableRow, kind: Kind, name: str, keys: dict[str, str]) -> bool:
    """Whether a row without an id is part of the layout, such as Canvas's points row."""
    return not keys and (kind in ("canvas", "brightspace") or not name or label(row.cells[0]) == "total")
