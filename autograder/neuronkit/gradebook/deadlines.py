"""Each student's own deadline: from the config and its file of extensions, their section, and the LMS."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.lms.identity import Directory
from neuronkit.lms.roster import STUDENT_LABELS, Person, bare_key
from neuronkit.lms.table import Table, TableRow, read_table
from neuronkit.model.config import CONFIG_NAME, Extension, LateSettings
from neuronkit.model.dates import as_deadline, read_extension, read_span
from neuronkit.model.errors import UserError

_MINUTE = timedelta(minutes=1)
_DATES = (
    *("until", "extendeduntil", "extendedto", "newdue", "newduedate", "newdeadline", "extendedduedate"),
    *("extendeddeadline", "extension", "extensiondate", "due", "duedate", "deadline", "date"),
)
_SPANS = {"days": "days", "extradays": "days", "extensiondays": "days", "hours": "hours", "extrahours": "hours"}


def listed_extensions(policy: LateSettings | None, root: Path) -> dict[str, Extension]:
    """New deadlines and spans, by student or section as typed."""
    if policy is None:
        return {}
    deadlines = dict(policy.extensions)
    if policy.extensions_file:
        for place, student, deadline in _read_list(root / policy.extensions_file, policy):
            if deadlines.setdefault(student, deadline) != deadline:
                raise UserError(f"{place}: `{student}` already has an extension. Keep one.")
    return deadlines


def section_extensions(edits: EditState) -> dict[str, Extension]:
    """What staff have given to sections, by the label of each one's name."""
    given = ((edit.subject, edit.text, read_span(edit.text)) for edit in edits.of_kind("section") if edit.text)
    return {section: datetime.fromisoformat(text) if span is None else span for section, text, span in given}


def _read_list(path: Path, policy: LateSettings) -> Iterator[tuple[str, str, Extension]]:
    if not path.is_file():
        raise UserError(f"{CONFIG_NAME} names the extensions file {path}, which does not exist.")
    table = read_table(
        path.name, path.read_bytes(), _is_header, "a `student_id` column and an `until` or `days` column"
    )
    earliest = min([policy.due, *policy.sections.values()])
    for row in table.rows:
        place = f"{path.name}, line {row.line}"
        student, text = _subject(table, row), _deadline_text(table, row, place)
        if not student or not text:
            raise UserError(f"{place}: an extension needs both a student and a date.")
        try:
            yield place, student, read_span(text) or read_extension(text, earliest, policy.time_zone, policy.date_order)
        except ValueError as error:
            raise UserError(f"{place}: {error}.") from None


def _subject(table: Table, row: TableRow) -> str:
    return bare_key(row.text(table.column(*STUDENT_LABELS))) or row.text(table.column("section"))


def _is_header(labels: list[str]) -> bool:
    return not set(labels).isdisjoint([*STUDENT_LABELS, "section"]) and not set(labels).isdisjoint([*_DATES, *_SPANS])


def _deadline_text(table: Table, row: TableRow, place: str) -> str:
    date = row.text(table.column(*_DATES))
    given = [f"{date} {row.text(table.column('time', 'duetime'))}".strip()] if date else []
    for label, unit in _SPANS.items():
        if count := row.text(table.column(label)):
            given.append(count if count[-1].isalpha() else f"{count} {unit}")
    if len(given) > 1:
        raise UserError(f"{place}: the extension could be `{given[0]}` or `{given[1]}`. Keep one.")
    return given[0] if given else ""


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None  # the student's own, before any extension
    extension: datetime | None = None

    def after(self, edit: Edit | None) -> datetime | None:
        """The extension in force. An edit replaces what was listed when it was made, but not a longer one since."""
        if edit is None or not edit.text or self.due is None:
            return self.extension
        ends = [datetime.fromisoformat(edit.text)]
        if self.extension and edit.deadline and self.extension > edit.deadline:
            ends.append(self.extension)
        return max((end for end in ends if end >= self.due), default=self.extension)


def find_deadlines(
    policy: LateSettings | None,
    extensions: Mapping[str, Extension],
    students: Collection[str],
    people: Mapping[str, Person],
    edits: EditState,
) -> tuple[dict[str, Deadline], list[str]]:
    """Each student's deadline, and the extensions and sections in the config that match nobody, or too many."""
    if policy is None:
        return {}, []
    granted, unknown = _by_student(extensions, students, people, edits.former)
    for section, extension in section_extensions(edits).items():
        for student in (student for student, person in people.items() if person.is_in(section)):
            granted[student].append(extension)
    unknown += [name for name in policy.sections if not any(person.is_in(name) for person in people.values())]
    in_lms = {student: each.deadlines for student, each in people.items() if each.deadlines}
    lms_dues = {student: as_deadline(each.due, policy.time_zone) for student, each in in_lms.items() if each.due}
    # An earlier date in the LMS is an exception for that student only if the config's date is the LMS's usual one.
    agrees = any(abs(due - policy.due) < _MINUTE for due in lms_dues.values())
    deadlines = {}
    for student in students:
        person = people.get(student)
        sections = [due for name, due in policy.sections.items() if person and person.is_in(name)]
        due = max(sections, default=policy.due)
        if (own := lms_dues.get(student)) and abs(own - policy.due) >= _MINUTE:
            due = own if agrees and not sections else max(own, due)
        ends = [due + each if isinstance(each, timedelta) else each for each in granted[student]]
        if student in in_lms and (until := in_lms[student].extension):
            ends.append(as_deadline(until, policy.time_zone))
        deadlines[student] = Deadline(due, max((end for end in ends if end >= due), default=None))
    return deadlines, unknown


def _by_student(
    extensions: Mapping[str, Extension],
    students: Collection[str],
    people: Mapping[str, Person],
    former: Mapping[str, str],
) -> tuple[defaultdict[str, list[Extension]], list[str]]:
    """An extension is for one student, by any identifier, or else for a section."""
    granted, unknown, directory = defaultdict[str, list[Extension]](list), [], Directory(people.values())
    for typed, extension in extensions.items():
        fits = [typed] if typed in students else [person.id for person in directory.fitting(typed)]
        fits = fits or [student for student in students if student.casefold() == typed.casefold()]
        fits = fits or [new for old, new in former.items() if old.casefold() == typed.casefold()]
        section = [student for student, person in people.items() if not fits and person.is_in(typed)]
        if len(fits) != 1 and not section:
            unknown.append(typed)
            continue
        for student in section or fits:
            granted[student].append(extension)
    return granted, unknown
