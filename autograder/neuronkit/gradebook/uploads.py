"""From a download's files to the attempts that are stored. Every script and notebook is kept, not only the work."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Literal

from neuronkit.gradebook.attempts import Attempt
from neuronkit.lms.archives import RefusedError
from neuronkit.lms.identity import Claim, Directory
from neuronkit.lms.moodle import worksheet_entry
from neuronkit.lms.roster import Person, Roster
from neuronkit.lms.submitted_file import DownloadContents, SkippedFile, SubmittedFile
from neuronkit.lms.work_finder import Choice, Surveyor, WorkFinder, could_be_work
from neuronkit.model.dates import spell
from neuronkit.model.errors import UserError
from neuronkit.model.records import Submission, Work
from neuronkit.model.wording import listed
from neuronkit.source.document import MAX_FILE_BYTES

MAX_STUDENTS = 50_000
_NOT_THE_WORK = "not the work"
_TYPED = (".html", ".txt")  # how the LMSs save a link, or text that was typed into them
_EACH_UP_TO = 5  # skipped files of one name, across the class, that get a line each
_MOST_PER_STUDENT = 20


class UploadReader:
    """Use it once. It adds to the download's skipped files and notes, which are complete when `attempts` ends."""

    def __init__(
        self,
        download: DownloadContents,
        surveyor: Surveyor,
        directory: Directory,
        worksheet: Roster | None = None,
        worksheet_is: Literal["given", "remembered"] = "given",
    ) -> None:
        self._download, self._surveyor, self._directory = download, surveyor, directory
        self._worksheet, self._worksheet_is = worksheet, worksheet_is
        self._participants = Directory(worksheet.people if worksheet else ())
        self._seen: set[Person] = set()  # the participants who have files in the download
        self._unreadable: dict[str, str] = {}  # a date in the worksheet, by participant
        self._unused: dict[SkippedFile, list[tuple[str, str]]] = defaultdict(list)  # alike files, and whose each is

    def attempts(self, only: Collection[str] = ()) -> Iterator[tuple[Attempt, Work | None]]:
        """`only` narrows it to the students with these ids."""
        for student, files in self._by_student():
            if only and student not in only:
                continue
            if all(file.incidental for file in files) and student not in self._directory.people:
                self._download.skipped += [SkippedFile(file.origin, "not a .py, .ipynb or .zip file") for file in files]
            uploads = _by_time(files)
            for index, upload in enumerate(uploads):
                # Some students send each file on its own, so a module may be in an earlier upload.
                yield from self._read(student, upload, spare=list(chain(*reversed(uploads[:index]))))
        if not only:
            yield from self._not_downloaded()
        self._download.skipped += self._unused_files()
        if self._unreadable:
            self._download.notes.append(
                f"The worksheet has dates that cannot be read for certain, such as `{min(self._unreadable.values())}`, "
                f"for {listed(self._unreadable)}. Use it as Moodle wrote it, in English."
            )

    def _by_student(self) -> list[tuple[str, list[SubmittedFile]]]:
        """The files that belong together, as far as today's roster tells. Whose they are is decided later."""
        students: dict[tuple[Claim, ...], tuple[str, object]] = {}
        files: dict[tuple[str, object], list[SubmittedFile]] = defaultdict(list)
        for file in self._download.files:
            if file.claims not in students:
                students[file.claims] = self._student(file.claims)
            files[students[file.claims]].append(file)
        if len(files) > MAX_STUDENTS:
            raise UserError(
                f"These paths hold {len(files):,} students, over the limit of {MAX_STUDENTS:,} for one run."
            )
        return [(student, theirs) for (student, _), theirs in files.items()]

    def _student(self, claims: tuple[Claim, ...]) -> tuple[str, object]:
        """Their id, and what keeps their files apart from those of a namesake's account or of a group."""
        match = self._directory.match(claims[0])
        is_sure = len(claims) == 1 and len(match.people) <= 1 and not (match.by_name and claims[0].name)
        return match.people[0].id if match.people else claims[0].id, bool(match.people) if is_sure else claims

    def _read(
        self, student: str, files: list[SubmittedFile], spare: list[SubmittedFile]
    ) -> Iterator[tuple[Attempt, Work | None]]:
        finder = WorkFinder(self._surveyor, files, spare)
        choice = finder.choose()
        chosen = choice.candidates or ([choice.source.origin] if choice.work else [])
        if not chosen:
            no_code = not any(map(could_be_work, files))
            source = next((file for file in files if no_code and not file.entry.clutter), choice.source)
            attempt = self._attempt(source, Submission("", status=choice.status, message=choice.message))
            attempt = replace(attempt, typed_text=_typed_text(source) if no_code else "")
            yield replace(attempt, no_code=no_code, incidental=all(file.incidental for file in files)), None
        for file, work in finder.every_work():
            attempt = replace(self._attempt(file, Submission("")), unread=choice.unread)
            yield replace(attempt, filename=work.filename, digest=work.digest, chosen=file.origin in chosen), work
        self._note_unused(student, choice)

    def _attempt(self, file: SubmittedFile, submission: Submission) -> Attempt:
        submission = replace(
            submission, origin=file.origin, submitted_at=file.submitted_at, marked_late=file.marked_late, lms=file.lms
        )
        attempt = Attempt(submission, claims=file.claims, incidental=file.incidental)
        return self._timed_by_worksheet(attempt) if file.lms.get("system") == "moodle" else attempt

    def _timed_by_worksheet(self, attempt: Attempt) -> Attempt:
        """Moodle's download has no times, but its grading worksheet does."""
        people = self._participants.match(attempt.claims[0]).people
        if not (self._worksheet and people):
            return attempt
        entries = [worksheet_entry(self._worksheet, person) for person in people]
        if any(entry.is_draft for entry in entries) and people[0] not in self._seen:
            self._download.notes.append(f"Moodle lists the work of {people[0].id} as a draft that was not submitted.")
        self._seen.update(people)
        self._unreadable |= {
            each.id: entry.unreadable for each, entry in zip(people, entries, strict=True) if entry.unreadable
        }
        time = next((entry.submitted_at for entry in entries if entry.submitted_at), None)
        timed = replace(attempt.submission, submitted_at=time, marked_late=any(entry.is_late for entry in entries))
        return replace(attempt, submission=timed, worksheet=self._worksheet_is)

    def _not_downloaded(self) -> Iterator[tuple[Attempt, None]]:
        """Those whom the worksheet shows to have handed in are not missing, though the download is too old for it."""
        if not (self._worksheet and self._seen):
            return
        for person in self._worksheet.people:
            entry = worksheet_entry(self._worksheet, person)
            if entry.is_submitted and entry.submitted_at and person not in self._seen:
                message = (
                    f"Moodle lists work that was handed in on {spell(entry.submitted_at)}, but no download holds it. "
                    "Download the submissions again."
                )
                submission = Submission("", status="unreadable", message=message)
                yield Attempt(submission, claims=(Claim.of(person),), no_code=True), None

    def _note_unused(self, student: str, choice: Choice) -> None:
        for file, fault in choice.unused[:_MOST_PER_STUDENT]:
            name, reason = file.filename or f"{file.entry.parts[-2]}/", fault or file.entry.clutter or _NOT_THE_WORK
            self._unused[SkippedFile(name, reason, routine=not fault)].append((file.origin, student))
        if rest := choice.unused[_MOST_PER_STUDENT:]:
            origin = f"{rest[0][0].origin} and {len(rest) - 1} more"
            self._unused[SkippedFile(origin, _NOT_THE_WORK, routine=True, count=len(rest))].append((origin, student))

    def _unused_files(self) -> Iterator[SkippedFile]:
        """The files beside students' work, without a line for every README in the class."""
        for kind, files in self._unused.items():
            if len(files) > _EACH_UP_TO:
                name = f"{kind.origin} ({len(files)} files of this name)"
                yield SkippedFile(name, f"{kind.reason}; each lies beside a student's work", kind.routine, len(files))
                continue
            for origin, student in files:
                yield replace(kind, origin=origin, reason=f"{kind.reason}; it lies beside the work of {student}")


def _typed_text(file: SubmittedFile) -> str:
    with suppress(RefusedError):
        if file.origin.lower().endswith(_TYPED):
            return hashlib.sha256(file.entry.read(MAX_FILE_BYTES)).hexdigest()
    return ""


def _by_time(files: Sequence[SubmittedFile]) -> list[list[SubmittedFile]]:
    """One student's uploads, oldest first. Without times that tell them apart, all their files are one upload."""
    timed: dict[datetime, list[SubmittedFile]] = defaultdict(list)
    for file in files:
        if not (file.is_attempt and file.submitted_at):
            return [list(files)]
        timed[file.submitted_at].append(file)
    comparable = len({time.tzinfo is None for time in timed}) == 1
    return [timed[time] for time in sorted(timed)] if comparable else [list(files)]
