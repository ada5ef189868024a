"""A gradebook, or an LMS's import file: who goes into it, in which column, and with what grade."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from neuronkit.lms.grade_column import asked_for, grade_columns, is_excused, is_unassigned, named_like
from neuronkit.lms.grade_sheet import Column, read_amount
from neuronkit.lms.identity import Claim, Directory, Match
from neuronkit.lms.naming import personal_part
from neuronkit.lms.roster import Person, Roster
from neuronkit.lms.spreadsheets import as_csv, gradebook_rows, number, why_no_total, with_zeros
from neuronkit.lms.systems import SYSTEMS
from neuronkit.lms.table import tidy
from neuronkit.model.errors import UserError
from neuronkit.model.records import StudentGrade
from neuronkit.model.wording import listed

Target = Literal["csv", "xlsx", "canvas", "moodle", "blackboard", "brightspace"]
OUTDATED = "The tests have changed since their work was graded. Run `neuronkit grade` first."
SPLIT_GROUP = (
    "Canvas would give this grade to their whole group, whose grades differ or are left out. "
    "Tick `Assign grades to each student individually` there"
)


@dataclass(frozen=True)
class Controls:
    """What messages call each option, so that they name what the reader has in front of them."""

    roster: str = "--roster"
    column: str = "--column"
    out_of: str = "--out-of"
    zero_missing: str = "--zero-missing"
    no_late_policy: str = "--no-canvas-late-policy"
    individual_grades: str = "--individual-grades"


@dataclass(frozen=True)
class Options:
    column: str | None = None  # the grade column of the roster, when the assignment's name does not find it
    out_of: float | None = None  # that column's maximum, when the roster does not state it
    zero_missing: bool = False
    # Two of Canvas's settings change a grade as it is imported, and its export shows neither.
    no_late_policy: bool = False
    individual_grades: bool = False  # the members of a group are graded one by one
    controls: Controls = Controls()


@dataclass(frozen=True)
class AssignmentGrades:
    """One assignment's grades, and what the record knows that helps to place them."""

    name: str
    grades: Sequence[StudentGrade]
    options: Options = Options()
    people: Mapping[str, Person] = field(default_factory=dict)  # the class list, by the ids of these grades
    last_column: str = ""  # the one that they were last exported into
    column_was_chosen: bool = True  # by staff, and not for being the only one
    outdated: Collection[str] = ()  # who were graded before the assignment's tests were changed
    others: Collection[str] = ()  # the names and the columns of the course's other assignments
    roster_is_older: bool = False  # it came with another assignment, so it cannot show who is excused from this one
    excused_before: Collection[tuple[str, int]] = ()  # a person and a column, by an export other than this roster
    roster_is_shared: bool = False  # with other assignments, so a lone column in it need not be this one's
    without_work: Collection[str] = ()  # who handed in nothing, whatever staff gave them
    teammates: Mapping[str, Collection[str]] = field(default_factory=dict)
    late_twice: Collection[str] = ()  # whom the late policy penalised, for work that this LMS may penalise too
    worksheet: Roster | None = None  # Moodle's, which states the maximum that its gradebook export does not


@dataclass(frozen=True)
class LeftOut:
    student: str
    name: str
    reason: str


@dataclass(frozen=True)
class Exported:
    content: bytes
    filename: str  # a suggestion
    count: int  # of the students in the file
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: tuple[Column, ...] = ()  # of the LMS, one for each assignment


@dataclass(frozen=True)
class FilledColumn:
    column: Column
    cells: dict[Person, str]
    grades: dict[Person, StudentGrade]
    left_out: list[LeftOut]
    notes: list[str]


def export(kind: Target, assignments: Sequence[AssignmentGrades], roster: Roster | None) -> Exported:
    """An LMS's file has a column for each of the assignments. A plain gradebook is for one."""
    options, stem = assignments[0].options, assignments[0].name if len(assignments) == 1 else "term"
    if not any(each.grades for each in assignments):
        raise UserError(f"There are no results for {assignments[0].name}. Run `neuronkit grade` first.")
    if kind in ("csv", "xlsx"):
        if options.column or options.out_of is not None:
            controls = options.controls
            raise UserError(f"{controls.column} and {controls.out_of} are for an LMS's file, not for {kind}.")
        return _plain(kind, stem, assignments[0])
    if roster is None or roster.system != kind:
        given = f"{roster.table.filename} is not one" if roster else "there is none"
        raise UserError(
            f"A file for {kind.title()} starts from {kind.title()}'s own gradebook export, and {given}. "
            f"Download it ({SYSTEMS[kind].EXPORT_MENU}) and give it with {options.controls.roster}."
        )
    filled = [fill_column(each, roster) for each in assignments]
    if kind == "canvas":
        filled = list(map(_safe_for_canvas, filled, assignments, strict=True))
    return _for_lms(roster, stem, filled)


def _plain(kind: Target, stem: str, assignment: AssignmentGrades) -> Exported:
    grades = with_zeros(assignment.grades) if assignment.options.zero_missing else assignment.grades
    if kind == "csv":
        return Exported(as_csv(gradebook_rows(grades)), f"{stem}.csv", len(grades))
    from neuronkit.lms.workbook import workbook

    return Exported(workbook(stem, grades), f"{stem}.xlsx", len(grades))


def _for_lms(roster: Roster, stem: str, filled: Sequence[FilledColumn]) -> Exported:
    left_out = [
        replace(each, reason=f"In `{tidy(column.column.header)}`: {each.reason}") if len(filled) > 1 else each
        for column in filled
        for each in column.left_out
    ]
    columns = tuple(each.column for each in filled)
    if len(set(columns)) < len(columns):
        raise UserError(f"Two assignments would go into one column of {roster.table.filename}. Export each on its own.")
    # An empty cell would erase a grade, so someone with no total in one assignment keeps what the roster shows.
    cells = {
        person: [each.cells.get(person, person.row.text(each.column.index)) for each in filled]
        for person in roster.people
        if any(person in each.cells for each in filled)
    }
    if not cells:
        reasons = "".join(f"\n  {each.student}: {each.reason}" for each in left_out[:10])
        raise UserError(f"Nobody in {roster.table.filename} has a grade to export.{reasons}")
    sheet = SYSTEMS[roster.system].write_sheet(roster, columns, cells)
    notes = [note for each in filled for note in (*each.notes, *_changes(each, roster))]
    notes += filter(None, [sheet.advice])
    return Exported(sheet.content, f"{stem}-{roster.system}.csv", len(cells), left_out, notes, columns)


def fill_column(assignment: AssignmentGrades, roster: Roster) -> FilledColumn:
    """The grade of everyone on an LMS's roster who surely has one, scaled to the column's maximum."""
    column = _find_column(assignment, roster)
    maximum = _maximum(assignment, roster, column)
    pairing, cells, left_out = _pair(assignment, roster), dict[Person, str](), list[LeftOut]()
    for person in roster.people:
        grade = pairing.grades.get(person)
        protected = _protected(person, roster, column, assignment.excused_before)
        if reason := protected or _why_not(person, grade, pairing, assignment, column):
            left_out.append(LeftOut(person.id, person.name, reason))
        elif grade:
            cells[person] = _scaled(grade, maximum, roster)
    notes = [f"The column is `{column.header}`, out of {number(maximum)}."]
    return FilledColumn(column, cells, pairing.grades, left_out + pairing.left_out, notes)


def _find_column(assignment: AssignmentGrades, roster: Roster) -> Column:
    columns, wanted = grade_columns(roster), assignment.options.column
    if not columns:
        raise UserError(
            f"{roster.table.filename} has no grade column. Create the assignment in the LMS, marked in points, "
            "and export the gradebook again."
        )
    if wanted:
        found, problem = asked_for(columns, wanted), f"has no single grade column `{wanted}`"
    else:
        last, named = asked_for(columns, assignment.last_column), named_like(columns, assignment.name)
        found = (last or named) if assignment.column_was_chosen else (named or last)
        problem = f"does not make clear which column is {assignment.name}"
        is_anothers = any(asked_for(columns, other) or named_like(columns, other) for other in assignment.others)
        is_doubtful = is_anothers or assignment.roster_is_shared or _is_marked(columns[0], roster)
        if not found and (roster.kind == "moodle-worksheet" or not is_doubtful):
            found = columns
    if len(found) == 1:
        return found[0]
    listing, controls = (
        "".join(f"\n  {tidy(column.header)}" for column in found or columns),
        assignment.options.controls,
    )
    raise UserError(
        f"{roster.table.filename} {problem}. Give a newer export with {controls.roster}, "
        f"or choose one with {controls.column}:{listing}"
    )


def _is_marked(column: Column, roster: Roster) -> bool:
    """Whether most of a class have a grade there already, as they do in the column of an earlier quiz."""
    marked = sum(read_amount(person.row.text(column.index)) is not None for person in roster.people)
    return marked > max(2, len(roster.people) / 2)


def _maximum(assignment: AssignmentGrades, roster: Roster, column: Column) -> float:
    options, stated = assignment.options, column.maximum
    if options.out_of is not None and not 0 < options.out_of < 1e9:
        raise UserError(f"{options.controls.out_of} must be a number above 0.")
    if roster.kind == "moodle" and assignment.worksheet:
        stated = next((each.maximum for each in SYSTEMS["moodle"].grade_columns(assignment.worksheet)), "")
    if maximum := options.out_of or read_amount(stated):
        return maximum
    found = f"gives `{stated}` as the maximum" if stated else "does not state the maximum"
    raise UserError(
        f"{roster.table.filename} {found} of `{column.header}`. Give the points with {options.controls.out_of}."
    )


def _scaled(grade: StudentGrade, maximum: float, roster: Roster) -> str:
    amount = number((grade.total or 0.0) * maximum / grade.max)
    # Moodle skips a grade above the maximum. The others take bonus points, but rounding alone must not make any.
    may_exceed = roster.system != "moodle" and (grade.total or 0.0) > grade.max
    return amount if may_exceed or float(amount) <= maximum else f"{maximum:.12g}"


@dataclass
class _Pairing:
    """Which person on the roster each grade belongs to. Where that is not sure, the grade stays out."""

    grades: dict[Person, StudentGrade] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    in_doubt: set[Person] = field(default_factory=set)  # who may be the author of work that was left out
    withdrawn: set[Person] = field(default_factory=set)

    def give(self, person: Person, grades: list[StudentGrade]) -> None:
        if len(grades) == 1:
            self.grades[person] = grades[0]
            return
        self.in_doubt.add(person)
        reason = f"The ids {' and '.join(each.student for each in grades)} each match {person.id} on the roster."
        self.left_out += [LeftOut(each.student, each.name, reason) for each in grades]

    def leave_out(self, grade: StudentGrade, candidates: Sequence[Person], resembling: Sequence[Person]) -> None:
        ids = " or ".join(person.id for person in candidates)
        reason = (
            f"The roster does not settle who they are. They may be {ids}." if ids else "They are not on the roster."
        )
        self.left_out.append(LeftOut(grade.student, grade.name, reason))
        if grade.status != "missing":
            self.in_doubt |= {*candidates, *resembling}


def _pair(assignment: AssignmentGrades, roster: Roster) -> _Pairing:
    directory, pairing = Directory(roster.people), _Pairing()
    known = assignment.people or directory.people
    claimants: dict[Person, list[StudentGrade]] = defaultdict(list)
    members = {student: directory.match_person(Claim.of(person)) for student, person in known.items()}
    # These are surely other members, such as a namesake in another section, so no name can point to them.
    identified = {person for match in members.values() if not match.by_name for person in match.people}
    for grade in assignment.grades:
        claim = Claim.from_store(grade.student, grade.lms)
        if claim is None and grade.student in known:
            claim, match = Claim.of(known[grade.student]), members[grade.student]
            if match.by_name and match.people[0] in identified:
                match = Match()
        else:
            claim = claim or Claim.typed(grade.student, personal_part(grade.student, assignment.name))
            match = directory.match(claim)
            pairing.in_doubt.update(roster.people if directory.names_a_group(claim) else ())
        for person in match.people:
            claimants[person].append(grade)
        if not match.people:
            others = identified if grade.student in assignment.people else ()
            near = (
                [each for each in group if each not in others]
                for group in (match.candidates, directory.resembling(claim))
            )
            pairing.leave_out(grade, *near)
    for person, theirs in claimants.items():
        pairing.give(person, [grade for grade in theirs if grade.status != "missing"] or theirs[:1])
    gone = (match for student, match in members.items() if known[student].withdrawn)
    pairing.withdrawn = {person for match in gone for person in match.people}
    return pairing


def _why_not(
    person: Person, grade: StudentGrade | None, pairing: _Pairing, assignment: AssignmentGrades, column: Column
) -> str:
    options = assignment.options
    is_zero = grade and (grade.total == 0 or (options.zero_missing and grade.is_plainly_missing))
    if grade and is_zero and assignment.roster_is_older and grade.student in assignment.without_work:
        return (
            "They handed in nothing, and may have been excused since the roster was given. "
            f"To give them 0, add a fresh export with {options.controls.roster}."
        )
    if grade is None and person in pairing.withdrawn:
        return "They have withdrawn."
    if grade and grade.student in assignment.outdated:
        return OUTDATED
    if grade and not grade.is_plainly_missing:
        return why_no_total(grade)
    if person in pairing.in_doubt:
        return "They may be the author of work that could not be matched. Settle whose it is first."
    if grade is None:
        return "They are not in the results. If they handed in nothing, run `neuronkit grade` with this roster."
    if options.zero_missing and read_amount(held := person.row.text(column.index)):
        return f"Their work is missing, but they already have the grade {held}, which a zero would replace."
    return "" if options.zero_missing else f"Their work is missing. To give 0, use {options.controls.zero_missing}."


def _protected(person: Person, roster: Roster, column: Column, excused_before: Collection[tuple[str, int]]) -> str:
    if is_excused(person, column):
        return "They are excused in the LMS."
    if (person.id, column.index) in excused_before:
        return "Another export excused them. If that was taken back, run `neuronkit grade --roster FILE --amend`."
    if is_unassigned(person, roster, column):
        return "They were not assigned this work in Canvas, or anonymous grading hides them."
    if person.row.text(roster.table.column("gradecanbechanged")).casefold() == "no":
        return "Their grade is locked in Moodle."
    return ""


def _safe_for_canvas(filled: FilledColumn, assignment: AssignmentGrades) -> FilledColumn:
    """The column without the grades that Canvas might change as it imports them."""
    options, students = assignment.options, {filled.grades[person].student: person for person in filled.cells}
    late = (
        "Their total includes a late penalty, and a late policy in Canvas would deduct again. "
        f"If Canvas has none, use {options.controls.no_late_policy}. `neuronkit push canvas` deducts once either way."
    )
    split = f"{SPLIT_GROUP}, and then use {options.controls.individual_grades}."
    reasons = {each: late for each in students if each in assignment.late_twice and not options.no_late_policy}
    sent = {student: filled.cells[person] for student, person in students.items() if student not in reasons}
    reached = {grade.student for person, grade in filled.grades.items() if not is_excused(person, filled.column)}
    if not options.individual_grades:
        reasons |= dict.fromkeys(in_split_groups(sent, assignment.teammates, reached), split)
    left_out = [LeftOut(students[student].id, students[student].name, why) for student, why in reasons.items()]
    cells = {person: filled.cells[person] for student, person in students.items() if student not in reasons}
    return replace(filled, cells=cells, left_out=filled.left_out + left_out)


def in_split_groups[K](
    sent: Mapping[K, object], teammates: Mapping[K, Collection[K]], reached: Collection[K]
) -> list[K]:
    """Those whose grade Canvas would also give to a teammate who is to have another grade, or none.

    `reached` holds all whom a group's grade can change, which leaves out the excused.
    """
    return [
        student
        for student, grade in sent.items()
        if any(sent.get(each) != grade for each in teammates.get(student, ()) if each in reached)
    ]


def _changes(filled: FilledColumn, roster: Roster) -> Iterator[str]:
    cells = filled.cells
    held = {person: read_amount(person.row.text(filled.column.index)) for person in cells}
    grades = {person.id: filled.grades[person] for person in cells}
    findings = {
        "A different grade that is already in the LMS will be replaced for": [
            person.id for person, amount in cells.items() if held[person] not in (None, float(amount))
        ],
        "Moodle takes no grade above the maximum, so bonus points are cut off for": [
            student for student, each in grades.items() if roster.system == "moodle" and (each.total or 0) > each.max
        ],
        "These totals already include a late penalty, so the LMS must not deduct one too": [
            student for student, grade in grades.items() if roster.system == "canvas" and grade.late_penalty
        ],
        "These students get 0 for missing work": [
            student for student, each in grades.items() if each.status == "missing"
        ],
    }
    return (f"{finding}: {listed(students)}." for finding, students in findings.items() if students)
