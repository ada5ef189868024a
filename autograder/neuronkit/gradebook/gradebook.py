"""The stored record of one assignment, scored with today's rubric and late policy."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any

from neuronkit.gradebook.attempts import Attempt, AttemptStore
from neuronkit.gradebook.best_attempt import best_of, score_each
from neuronkit.gradebook.counting import Counted, CountingRules, Settlement, count
from neuronkit.gradebook.database import Store
from neuronkit.gradebook.deadlines import Deadline, find_deadlines, listed_extensions
from neuronkit.gradebook.edit_log import EditLog
from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.gradebook.holds import CHANGED_WORK, by_hold, find_holds, held
from neuronkit.gradebook.lateness import lateness
from neuronkit.gradebook.missing_work import excused_in, with_missing_holds
from neuronkit.gradebook.publisher import Publisher
from neuronkit.gradebook.repairs import repair_holds, with_repairs
from neuronkit.gradebook.results import Results, StoredResult
from neuronkit.gradebook.rosters import RosterStore
from neuronkit.gradebook.rows import Row, judgement_of, needs_judging
from neuronkit.gradebook.scoring import maxima, score
from neuronkit.gradebook.staleness import fingerprint
from neuronkit.gradebook.typed_ids import with_id_holds
from neuronkit.gradebook.ungraded_files import file_holds
from neuronkit.lms.identity import Directory
from neuronkit.lms.roster import Person, Roster
from neuronkit.lms.table import label
from neuronkit.model.assignment import Assignment
from neuronkit.model.config import LateSettings
from neuronkit.model.course import Course
from neuronkit.model.errors import UserError
from neuronkit.model.records import StudentGrade, Work
from neuronkit.model.validation import suggestion
from neuronkit.model.wording import listed


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The whole class at one moment."""

    revision: int
    rows: dict[str, Row]  # of everyone who is on the class list or handed something in, by id
    withdrawn: dict[str, Row]  # of those who have left, and are in no figure or export
    edit_state: EditState
    deadlines: dict[str, Deadline]  # before any extension that staff gave to one student
    unknown_extensions: list[str]


class Gradebook:
    def __init__(self, course: Course, assignment: Assignment, results_folder: Path, *, create: bool = False) -> None:
        self.course, self.assignment = course, assignment
        settings = course.settings(assignment)
        in_lesson_order = {name: settings.points[name] for name in assignment.exercises}
        self.settings = settings.model_copy(update={"points": in_lesson_order})
        self.maxima = maxima(self.settings)
        self.zone: tzinfo = settings.late.time_zone if settings.late else UTC
        self.listed_extensions = listed_extensions(settings.late, course.root)
        self._open(results_folder, create)
        self.rules = fingerprint(assignment, self.store)

    def _open(self, folder: Path, create: bool = False) -> None:
        name = self.assignment.name
        self.store = Store(folder, create=create)
        self.attempts, self.rosters = AttemptStore(self.store, name), RosterStore(self.store)
        self.results, self.edit_log = Results(self.store, name), EditLog(self.store, name)
        self.publisher = Publisher(self.store, self.results, name, self.course.config.feedback)
        self._snapshot: Snapshot | None = None
        self._directory: tuple[object, Directory] = None, Directory()
        self._counted: tuple[object, dict[str, Counted]] = None, {}
        self._scored: dict[tuple[str, int], tuple[object, StudentGrade]] = {}

    def graded_assignments(self) -> list[str]:
        """The course's assignments that have grades in this results folder, in the config's order."""
        stored = self.store.assignments()
        return [name for name in self.course.config.assignments if name in stored]

    def sibling(self, name: str) -> Gradebook:
        """The gradebook of another assignment in the same results folder."""
        return Gradebook(self.course, self.course.assignment(name), self.store.folder)

    def grades(self) -> list[StudentGrade]:
        """Everyone who is on the class list or handed something in, by id."""
        return [row.grade for row in self.snapshot().rows.values()]

    def row(self, student: str) -> Row:
        snapshot = self.snapshot()
        if (row := snapshot.rows.get(student) or snapshot.withdrawn.get(student)) is None:
            raise UserError(f"{self.assignment.name} has no student `{student}`.{suggestion(student, snapshot.rows)}")
        return row

    def directory(self) -> Directory:
        """The class list, under the ids that people have in this assignment."""
        if (class_list := self.rosters.class_list()) is not self._directory[0]:
            people = class_list.people(self.assignment.name).values()
            # Moodle's worksheet names groups only where they hand in together.
            grouped = (
                person if self.settings.group_work or "participant" in person.keys else replace(person, group=None)
                for person in people
            )
            self._directory = class_list, Directory(grouped)
        return self._directory[1]

    def roster(self, system: str = "") -> Roster | None:
        """The newest stored roster that this assignment can be exported into, of this LMS if one is named."""
        found = self.rosters.latest(self.assignment.name, system)
        return found[0] if found else None

    def last_export(self, assignment: str, system: str) -> dict[str, Any]:
        """The column of this LMS that an assignment last went into, and how that was chosen."""
        return dict(json.loads(self.store.recall(assignment, f"{system} column") or "{}"))

    def section(self, name: str) -> list[str]:
        """The ids of those in a section, or none if there is no such section."""
        return [student for student, row in self.snapshot().rows.items() if row.person and row.person.is_in(name)]

    def identify(self, typed: str, roster: Roster | None = None) -> str:
        """The id of the one student whom this id, login, address or name fits. If it fits nobody, it is unchanged."""
        counted, directory = self.counted(), Directory(roster.people) if roster else self.directory()
        if typed in (directory.people if roster else counted):
            return typed
        fits = {person.id: person.name for person in directory.fitting(typed.strip())}
        if not fits and label(typed):
            attempts = ((student, each.contenders[-1]) for student, each in counted.items())
            fits = {student: each.submission.name for student, each in attempts if _is_called(each, typed)}
        if len(fits) > 1:
            people = listed(f"{student} ({name})" for student, name in fits.items())
            raise UserError(f"`{typed}` could be {people}. Give the id.")
        return next(iter(fits), self.edit_log.edit_state().former.get(typed, typed))

    def page(self, student: str) -> str:
        return self.publisher.render(self.row(student))

    def work(self, student: str) -> Work | None:
        return self.attempts.work(self.row(student).attempt)

    def publish(self, *, pages: bool = True) -> dict[str, str]:
        """Bring the derived files up to date. Returns the cause for each student whose page could not be written."""
        self.snapshot()  # which notices a restored record, and then makes a new publisher
        return self.publisher.publish(lambda: self.snapshot().rows, pages=pages)

    def settlements(self, edit_state: EditState | None = None) -> list[Settlement]:
        """What staff have said of files, oldest first."""
        edits = sorted((edit_state or self.edit_log.edit_state()).of_kind("settle"), key=lambda edit: edit.id)
        return [
            Settlement(edit.subject, edit.text, edit.seen.get(edit.text, ""), edit.newest_attempt, bool(edit.item))
            for edit in edits
        ]

    def counted(self, edit_state: EditState | None = None) -> dict[str, Counted]:
        """Which attempt counts for each student, those who have withdrawn included."""
        with self.store.reading():
            directory, settlements = self.directory(), self.settlements(edit_state)
            if (basis := (self.attempts.version, directory, settlements)) != self._counted[0]:
                rules = CountingRules(self.zone, self.settings.group_work, self.settings.attempt == "best")
                self._counted = basis, count(self.attempts.history(), directory, settlements, rules)
            return self._counted[1]

    def choices(self, row: Row) -> list[tuple[str, str]]:
        """The ways to settle a doubt, each a file and a student. The student is "" if it could be anyone."""
        people, origin = self.directory().people, row.submission.origin
        choices = [(origin, each) if each in people else (each, row.student) for each in row.submission.candidates]
        if any(student != row.student for _, student in choices):
            choices.append((origin, row.student))  # it is by none of them
        return choices or [(origin, "")]

    def warnings(self) -> list[str]:
        """What staff should know before they rely on the totals."""
        snapshot = self.snapshot()
        rows = snapshot.rows
        edited = {edit.subject for edit in snapshot.edit_state.of_kind("override", "comment", "extension")}
        findings: dict[str, Collection[str]] = {
            "Run `neuronkit grade`, since these were graded with other tests, settings or software": [
                id_ for id_, row in rows.items() if row.grade.stale
            ],
            "Check the staff edits for these students, whose work or maximum has changed since": [
                id_ for id_, row in rows.items() if row.grade.flagged and CHANGED_WORK not in row.grade.holds
            ],
            "These students have no total until their written answers are marked": [
                id_ for id_, row in rows.items() if row.grade.pending
            ],
            "These extensions or sections match no student, or more than one": snapshot.unknown_extensions,
            "There are staff edits for ids that are no longer in the class": sorted(
                edited - {*rows, *snapshot.withdrawn}
            ),
        }
        holds = by_hold(row.grade for row in rows.values())
        return [
            *(f"No total for {listed(students)}. {hold.reason} {hold.action}" for hold, students in holds.items()),
            *(f"{finding}: {listed(students)}." for finding, students in findings.items() if students),
        ]

    def snapshot(self) -> Snapshot:
        if not self.store.writing and self.store.was_replaced():
            self._open(self.store.folder)
        with self.store.reading():
            revision = self.store.revision
            if self._snapshot is None or self._snapshot.revision != revision:
                self._snapshot = self._load(revision, self.edit_log.edit_state())
            return self._snapshot

    def preview(self, edit: Edit) -> Snapshot:
        """The class as it would be after this edit. Nothing is stored."""
        with self.store.reading():
            return self._load(self.store.revision, self._edits_with(edit))

    def _edits_with(self, edit: Edit) -> EditState:
        now = self.edit_log.edit_state()
        return EditState([*now.history, replace(edit, id=now.last + 1)], now.former)

    def _load(self, revision: int, edit_state: EditState) -> Snapshot:
        counted, directory, results = self.counted(edit_state), self.directory(), self.results.by_work()
        people = directory.people
        deadlines, unknown = find_deadlines(self.settings.late, self.listed_extensions, counted, people, edit_state)
        rows, withdrawn = dict[str, Row](), dict[str, Row]()
        for student, outcome in counted.items():
            contenders = self._contenders(outcome, people.get(student), results, edit_state, deadlines)
            row = self._counting(contenders, edit_state)
            (withdrawn if row.person and row.person.withdrawn else rows)[student] = row
        if any(row.submission.status == "missing" for row in rows.values()):
            roster, name = self.roster(), self.assignment.name
            column = self.last_export(name, roster.system).get("column", "") if roster else ""
            excused = excused_in(self.rosters, roster, name, column, directory) if roster else ()
            rows = with_missing_holds(rows, withdrawn, edit_state, directory, excused, self.settings.group_work)
        return Snapshot(revision, with_id_holds(rows, edit_state), withdrawn, edit_state, deadlines, unknown)

    def rejudged(self, snapshot: Snapshot, student: str) -> Row:
        """One row with its newest results, without loading the class again."""
        row = snapshot.rows.get(student) or snapshot.withdrawn[student]
        results = self.results.by_work(attempt.work_key for attempt in row.counted.contenders)
        edits = self.edit_log.edit_state()
        return self._counting(self._contenders(row.counted, row.person, results, edits, snapshot.deadlines), edits)

    def penalised_by(self, penalty: Edit) -> Row:
        """The best of the student's attempts that this penalty, which is not stored, would reach."""
        row = self.row(penalty.subject)
        results = self.results.by_work(attempt.work_key for attempt in row.counted.contenders)
        edit_state = self._edits_with(replace(penalty, seen={}, untimed=False))
        rows = self._contenders(row.counted, row.person, results, edit_state, self.snapshot().deadlines)
        return best_of([each for each in rows if each.grade.penalty_by_hand], None, edit_state.without_penalties)

    def _counting(self, rows: list[Row], edit_state: EditState) -> Row:
        """The one of a student's contenders that counts."""
        row = rows[0] if len(rows) == 1 else best_of(rows, self._policy(rows[0].due), edit_state)
        doubts = *file_holds(row, rows, self.zone), *repair_holds(row, edit_state, self.assignment)
        holds = edit_state.undecided(doubts, row.student, row.attempt.digest)
        return replace(row, grade=held(row.grade, holds)) if holds else row

    def _policy(self, due: datetime | None) -> LateSettings | None:
        """The late policy, with one student's own due date."""
        policy = self.settings.late
        return policy.model_copy(update={"due": due}) if policy and due and due != policy.due else policy

    def _contenders(
        self,
        outcome: Counted,
        person: Person | None,
        results: Mapping[str, StoredResult],
        edit_state: EditState,
        deadlines: Mapping[str, Deadline],
    ) -> list[Row]:
        """A row for each attempt that may count."""
        student = outcome.contenders[0].student
        deadline = deadlines.get(student, Deadline())
        policy = self._policy(deadline.due)
        extension = deadline.after(edit_state.current.get(("extension", student, "")))
        unjudged = tuple(a for a in outcome.contenders if needs_judging(a, results.get(a.work_key), self.rules))

        def row(attempt: Attempt, edits: EditState) -> Row:
            result, name = results.get(attempt.work_key), (person and person.name) or attempt.submission.name
            grade = self._grade(attempt, name, result, edits, policy, extension)
            return Row(grade, attempt, result, extension, deadline.due, person, outcome, unjudged)

        return score_each(outcome.contenders, row, edit_state)

    def _grade(
        self,
        attempt: Attempt,
        name: str,
        result: StoredResult | None,
        edit_state: EditState,
        policy: LateSettings | None,
        extension: datetime | None,
    ) -> StudentGrade:
        student, judgement = attempt.student, judgement_of(attempt, result, self.rules)
        staff = edit_state.staff(student, judgement, attempt.digest, self.maxima)
        staff = with_repairs(staff, student, judgement, edit_state, self.assignment.questions)
        # An edit touches a few students, so the rest keep the grade that they had.
        inputs = (attempt, name, result, staff, policy, extension)
        before, grade = self._scored.get((student, attempt.id), (None, None))
        if grade is None or before != inputs:
            late = lateness(attempt.submission, policy, extension)
            grade = score(student, name, judgement, self.settings, staff=staff, late=late)
            stale = result is not None and result.rules != self.rules and judgement is result.judgement
            grade = replace(grade, lms=attempt.submission.lms, stale=stale)
            self._scored[student, attempt.id] = inputs, grade
        return held(grade, find_holds(grade, attempt, edit_state, policy, extension))


def _is_called(attempt: Attempt, typed: str) -> bool:
    """Whether this is the name, or a number or login, under which the download lists the work."""
    keys = (key for claim in attempt.claims if len(attempt.claims) == 1 for _, key in claim.keys)
    return label(typed) == label(attempt.submission.name) or typed.casefold() in map(str.casefold, keys)
