"""The first step of `grade`: storing a download, a roster or a table of times. It is stored whole or not at all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from neuronkit.gradebook.attempts import Attempt, AttemptStore, Content, Download
from neuronkit.gradebook.counting import owners_in
from neuronkit.gradebook.deadlines import section_extensions
from neuronkit.gradebook.edit_log import EditLog
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.gradebook.moodle_numbers import refuse_other_numbers
from neuronkit.gradebook.published_pages import PublishedPages
from neuronkit.gradebook.uploads import UploadReader
from neuronkit.lms.class_list import ClassList, RosterRole, UnclearRosterError
from neuronkit.lms.download import DownloadReader
from neuronkit.lms.identity import Claim, Directory
from neuronkit.lms.roster import Person, Roster
from neuronkit.lms.submitted_file import DownloadContents, SkippedFile
from neuronkit.lms.table import label
from neuronkit.lms.times_file import read_times
from neuronkit.lms.work_finder import Surveyor
from neuronkit.model.dates import in_zone
from neuronkit.model.errors import UserError
from neuronkit.model.validation import suggestion
from neuronkit.model.wording import listed

_SAMPLE = 25  # files that are looked into to tell which assignment a download is for
_A_CLASS = 3  # fewer stored students than this may be a trial, which no roster needs to list


@dataclass
class IntakeReport:
    students: list[str] = field(default_factory=list)  # who has something in the download, and has not withdrawn
    outdated: list[Attempt] = field(default_factory=list)  # in the download, but another attempt counts
    skipped: list[SkippedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take_in(
    book: Gradebook,
    paths: Sequence[Path],
    roster: Path | None = None,
    only: Collection[str] = (),
    *,
    role: RosterRole = "update",
    amend: bool | None = None,
    times: Path | None = None,
) -> IntakeReport:
    """Store every attempt under `paths`, or those of the students in `only`, and the roster and times if given."""
    intake = Intake(book)
    with book.store.transaction():
        intake.add_roster((roster.name, roster.read_bytes()) if roster else None, role, amend)
        if paths:
            download = DownloadReader(book.assignment, book.directory()).read(paths)
            intake.add_download(download, tuple(str(path.resolve()) for path in paths), only)
        if times:
            intake.add_times(times.name, times.read_bytes())
    return intake.report


def find_file(book: Gradebook, name: str) -> Attempt:
    """The stored file that staff mean by an origin: the version that was seen last, unless `#NUMBER` names another."""
    history = book.attempts.history()
    seen = [history.attempts[number] for download in history.downloads for number in download.attempts]
    attempts = [attempt for attempt in (*history.attempts.values(), *seen) if attempt.origin]
    named = [attempt for attempt in attempts if name in (attempt.origin, f"{attempt.origin}#{attempt.id}")]
    # Format 1 kept only the names of files that were in doubt, so those are read from their download.
    unread = [attempt for attempt in attempts if name in (attempt.origin, *attempt.submission.candidates)]
    if unread and unread[-1].submission.status == "ambiguous" and not any(each.digest for each in named):
        if gone := [source for source in unread[-1].sources if not Path(source).exists()]:
            raise UserError(f"{gone[0]} has moved. Run `neuronkit grade` on it where it is now, then settle again.")
        take_in(book, list(map(Path, unread[-1].sources)), only=[unread[-1].student, unread[-1].claims[0].id])
        named = [attempt for attempt in book.attempts.history().attempts.values() if attempt.origin == name]
    if not named:
        raise UserError(f"No download held a file `{name}`.{suggestion(name, {each.origin for each in attempts})}")
    return named[-1]


class Intake:
    """The steps of one run. Call them inside one transaction, starting with `add_roster`."""

    def __init__(self, book: Gradebook) -> None:
        self._book, self._name, self._surveyor = book, book.assignment.name, Surveyor(book.assignment)
        self._roster: Roster | None = None
        self.report = IntakeReport()

    def add_roster(self, file: tuple[str, bytes] | None, role: RosterRole, amend: bool | None = None) -> None:
        """Bring the class list up to date. With no file, this assignment takes the course's list as it is.

        `amend` says whether the roster corrects what this assignment was graded with. If that matters, it must be said.
        """
        rosters, before = self._book.rosters, self._book.rosters.class_list()
        if file:
            self._roster = rosters.parse(*file)
            if role == "update" and not amend:
                refuse_other_numbers(self._book, file[0], map(Claim.of, self._roster.people))
            self._check_roster(self._roster, before, role)
            lacking = rosters.lacking_excusals(self._roster)
            rosters.add(self._name, *file, role, again=bool(amend))
            self.report.notes += self._disagreements(self._roster, {student for student, _ in lacking})
        rosters.save(rosters.class_list().fixed_for(self._name))
        if amend is False:
            rosters.save(rosters.class_list().with_places_from(before, self._name))
        elif amend is None and self._roster:
            self._refuse_moves(self._roster, before, rosters.class_list())
        if (after := rosters.class_list()) is before:
            return
        for assignment in self._book.store.assignments():
            self._follow_new_ids(assignment, before, after)
        was, now = before.people(self._name), after.people(self._name)
        if gone := [now[each].id for each, person in was.items() if now[each].withdrawn and not person.withdrawn]:
            self.report.notes.append(
                f"These students are no longer on the roster, and leave the figures and exports: {listed(gone, 20)}. "
                "Their record is kept, and a roster that lists them brings them back."
            )

    def _disagreements(self, roster: Roster, were_excused: Collection[str]) -> Iterator[str]:
        """Where a roster that was just stored differs from the record, and may be older than what that holds."""
        name, amend = roster.table.filename, "If this roster is the newer, give it again with --amend."
        if were_excused:
            are_kept = self._book.rosters.lacking_excusals(roster)
            outcome = f"They stay excused. {amend}" if are_kept else "They are no longer excused."
            yield f"{name} lacks an excusal that was seen before, for: {listed(sorted(were_excused))}. {outcome}"
        withdrawn = {each.id for each in self._book.directory().people.values() if each.withdrawn}
        if gone := [each.id for each in roster.people if each.id in withdrawn]:
            yield f"{name} was given before, so these stay withdrawn, although it lists them: {listed(gone)}. {amend}"

    def _check_roster(self, roster: Roster, before: ClassList, role: RosterRole) -> None:
        name, directory = roster.table.filename, Directory(roster.people)
        if role == "update" and not before.members:
            stores = (AttemptStore(self._book.store, each) for each in self._book.store.assignments())
            owners = [each for store in stores for each in owners_in(store.history(), directory, ()).values()]
            if len(owners) >= _A_CLASS and all(each.unlisted and not each.candidates for each in owners):
                raise UnclearRosterError(f"{name} shares nobody with the stored class.")
        if role == "section":
            after = before.updated(roster, len(self._book.rosters.files()) + 1, self._name, role).people(self._name)
            was = before.people(self._name)
            if taken := [
                each.id for at, each in was.items() if each.id in directory.people and after[at].id != each.id
            ]:
                raise UserError(
                    f"{name} gives ids of the stored class to other people: {listed(taken)}. Nothing was stored. "
                    "Give each person an id of their own, or grade this section into another --results folder."
                )

    def _refuse_moves(self, roster: Roster, before: ClassList, after: ClassList) -> None:
        """A new group or deadline for stored work may be a correction, or may be meant for later assignments."""
        if roster.people[0].deadlines or not self._book.attempts.downloads():
            return  # The LMS made the roster for this assignment, or nothing has been graded.
        settings, was, now = self._book.settings, before.people(self._name), after.people(self._name)
        extended = section_extensions(self._book.edit_log.edit_state())
        dated = [*settings.late.sections, *self._book.listed_extensions, *extended] if settings.late else []

        def has_moved(old: Person, new: Person) -> bool:
            regrouped = settings.group_work and old.group is not None and label(old.group) != label(new.group or "")
            changed_section = old.section not in (None, new.section)
            return regrouped or (changed_section and any(old.is_in(name) != new.is_in(name) for name in dated))

        if moved := [now[position].id for position, person in was.items() if has_moved(person, now[position])]:
            raise UserError(
                f"{roster.table.filename} gives another group, or a section with another deadline, than {self._name} "
                f"was graded with, to: {listed(moved)}. Nothing was stored. Say what is meant:\n"
                f"  They have moved since, and {self._name} stays as it is:  add --no-amend\n"
                f"  It corrects {self._name} too, whose totals may change:   add --amend"
            )

    def _follow_new_ids(self, assignment: str, before: ClassList, after: ClassList) -> None:
        """When a roster gives people new ids, their edits and last totals follow. Their files do so by themselves."""
        store, was, now = self._book.store, before.people(assignment), after.people(assignment)
        ids = {person.id: now[position].id for position, person in was.items()}
        history = AttemptStore(store, assignment).history()
        owners_now = defaultdict(set)
        for student, files in owners_in(history, Directory(now.values()), ()).items():
            for number in files.attempts:
                owners_now[number].add(student)
        for student, files in owners_in(history, Directory(was.values()), ()).items():
            if files.unlisted and len(found := set.intersection(*(owners_now[each] for each in files.attempts))) == 1:
                ids[student] = found.pop()
        if ids := {old: new for old, new in ids.items() if old != new}:
            EditLog(store, assignment).rename(ids)
            PublishedPages(store, assignment).rename(ids)
            changes = listed((f"{old} -> {new}" for old, new in ids.items()), 6)
            self.report.notes.append(f"The roster gives new ids in {assignment}, and edits have followed: {changes}.")

    def add_download(self, download: DownloadContents, sources: tuple[str, ...], only: Collection[str] = ()) -> None:
        book, directory = self._book, self._book.directory()
        refuse_other_numbers(book, "This download", (claim for file in download.files for claim in file.claims))
        reader = UploadReader(download, self._surveyor, directory, self._worksheet(download), self._worksheet_is())
        counting = {student: each.contenders[-1].digest for student, each in book.counted().items()}
        numbers = book.attempts.add(reader.attempts(only), sources)
        book.attempts.add_download(Download(sources, tuple(numbers), download.from_zip))
        owners = owners_in(book.attempts.history(), directory, book.settlements())
        held, new = set(numbers), dict[str, list[Attempt]]()
        for student, files in sorted(owners.items()):
            if theirs := [attempt for attempt in files.attempts.values() if attempt.id in held]:
                new[student] = [attempt for attempt in theirs if attempt.chosen] or theirs
        if not new:
            skipped = "".join(f"\n  {file.origin}: {file.reason}" for file in download.skipped[:10])
            raise UserError(f"There is no work by {', '.join(only) or 'any student'} in {', '.join(sources)}.{skipped}")
        if any(counting.get(student, "") not in ("", *(a.digest for a in theirs)) for student, theirs in new.items()):
            self._refuse_another_assignment([theirs[-1] for theirs in new.values()])
        self._look_into_rivals()
        self._report(download, new)
        self.report.notes += _findings(
            directory, [each for each in new if owners[each].unlisted and not owners[each].candidates]
        )

    def _worksheet(self, download: DownloadContents) -> Roster | None:
        if not any(file.lms.get("system") == "moodle" for file in download.files):
            return None
        roster = self._roster if self._worksheet_is() == "given" else self._book.roster("moodle")
        return roster if roster and roster.kind == "moodle-worksheet" else None

    def _worksheet_is(self) -> Literal["given", "remembered"]:
        return "given" if self._roster and self._roster.kind == "moodle-worksheet" else "remembered"

    def _refuse_another_assignment(self, attempts: Sequence[Attempt]) -> None:
        """One wrong file, or a few in a class, are the students' mistakes. Most of a download is the instructor's."""
        with_work = [attempt for attempt in attempts if attempt.digest]
        works = map(self._book.attempts.work, with_work[:: len(with_work) // _SAMPLE + 1])
        found = [self._surveyor.survey(work).other_assignment for work in works if work]
        if (others := Counter(filter(None, found))).total() > max(1, len(found) / 2):
            other = others.most_common(1)[0][0]
            raise UserError(
                f"This download looks like work for {other}, and not for {self._name}. "
                f"Nothing was stored. Give `--assignment {other}`."
            )

    def _look_into_rivals(self) -> None:
        """Where a student has several files, note which are blank, alike, or for another assignment."""
        store = self._book.attempts
        known = set(store.history().contents)
        for outcome in self._book.counted().values():
            for attempt in outcome.attempts if len({each.digest for each in outcome.attempts}) > 1 else ():
                if attempt.work_key not in known and (work := store.work(attempt)):
                    survey = self._surveyor.survey(work)
                    if survey.other_assignment:
                        store.note_content(attempt, Content("other assignment"))
                    else:
                        kind: Literal["work", "blank"] = "work" if survey.attempted or survey.problem else "blank"
                        store.note_content(attempt, Content(kind, survey.essence))
                    known.add(attempt.work_key)

    def _report(self, download: DownloadContents, new: Mapping[str, list[Attempt]]) -> None:
        counted, report = self._book.counted(), self.report
        for student, theirs in new.items():
            contenders = counted[student].contenders
            if contenders[-1].submission.status == "ambiguous" or not contenders[-1].origin:
                continue
            counting = {attempt.digest or attempt.origin for attempt in contenders}
            idle = [each for each in theirs if each.origin and (each.digest or each.origin) not in counting]
            reason = f"an attempt by {student} with no code in it, so another one counts"
            report.skipped += [SkippedFile(each.origin, reason) for each in idle if each.no_code]
            if len(idle) == len(theirs):
                origins = {each.origin: each.digest for each in idle if not each.no_code}
                report.outdated += [a for a in counted[student].attempts if origins.get(a.origin) == a.digest][-1:]
        people = self._book.directory().people
        if gone := [student for student in new if student in people and people[student].withdrawn]:
            report.notes.append(f"They have withdrawn, so their work is kept but not graded: {listed(gone, 20)}.")
        report.students += [student for student in new if student not in gone]
        report.skipped += download.skipped
        report.notes += download.notes
        taken = {attempt.origin for theirs in new.values() for attempt in theirs}
        self._book.attempts.note_skipped(report.skipped, taken)

    def add_times(self, filename: str, content: bytes) -> None:
        """Give a time to each student's latest upload, unless the LMS gave it one."""
        book, times, unknown = self._book, defaultdict[str, list[datetime]](list), []
        counted, attempts, by_staff = book.counted(), book.attempts.history().attempts, book.attempts.timed_by_staff()
        for typed, time in read_times(filename, content, book.settings.late):
            if (student := book.identify(typed)) in counted:
                times[student].append(time)
            else:
                unknown.append(typed)
        borrowed = []
        for student, theirs in times.items():
            outcome, time = counted[student], max(theirs, key=lambda each: in_zone(each, book.zone))
            untimed = [n for n in outcome.latest_files if n in by_staff or not attempts[n].submission.submitted_at]
            digests = {attempts[number].digest for number in outcome.latest_files}
            if any(each.submission.submitted_at == time and each.digest not in digests for each in outcome.attempts):
                borrowed.append(student)
            else:
                book.attempts.note_time(untimed, time)
        findings = {"match no student": unknown, "are those of earlier work, and were not used again": borrowed}
        self.report.notes += [f"Times in {filename} that {why}: {listed(who)}." for why, who in findings.items() if who]


def _findings(directory: Directory, unlisted: list[str]) -> Iterator[str]:
    if directory.people and unlisted:
        yield f"These are not on the roster, so they are graded but left out of LMS files: {listed(unlisted, 20)}."
    alike = defaultdict(list)
    for student in () if directory.people else unlisted:
        alike[student.casefold()].append(student)
    for students in alike.values():
        if len(students) > 1:
            yield f"These ids differ only by case, and were graded as different students: {listed(students)}."
