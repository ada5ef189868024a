"""Which attempt counts for each student, and when it came: a pure function of all that was ever seen.

1. An upload with no code, or with work for another assignment, counts only if the student has nothing else.
2. Of two uploads that the LMS dates or numbers, the later counts, in whatever order they were graded.
3. Otherwise the one graded last counts. Grading a class again does not displace a file that was added by hand.
4. What staff settled counts until an upload comes that they had not seen, and that rules 1 to 3 put last.
5. Where this leaves different solutions, or a blank after real work, the student is `ambiguous`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from itertools import chain

from neuronkit.gradebook.attempts import Attempt, AttemptHistory, Content, Download
from neuronkit.gradebook.ownership import StudentFiles, find_owners, settled_on
from neuronkit.lms.identity import Directory
from neuronkit.model.dates import in_zone
from neuronkit.model.records import Submission
from neuronkit.model.wording import listed

_OLD_DOWNLOAD = (
    "The worksheet gives a later time than it gave for the same download, so newer work may be missing. "
    "Download the submissions again, or settle on this file if it is still the latest."
)


@dataclass(frozen=True)
class Settlement:
    """Staff's word that a file is a student's, and is the one that counts."""

    origin: str
    student: str
    digest: str = ""
    newest_attempt: int = 0  # the last that was stored when they decided
    only_this_version: bool = False  # the file's name says nothing of its author, so another may be anybody's


@dataclass(frozen=True)
class CountingRules:
    zone: tzinfo = UTC  # of times that name none
    group_work: bool = False
    best: bool = False


@dataclass(frozen=True)
class Counted:
    """The outcome for one student. In every attempt here, `submission.student` is their id."""

    contenders: tuple[Attempt, ...]  # the one that counts or, under `attempt: best`, those of which the best does
    attempts: tuple[Attempt, ...] = ()  # each distinct one that they or their group handed in, oldest first
    latest_files: tuple[int, ...] = ()  # the ids of all the files in their latest upload
    teammates: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Upload:
    """What one student handed in at one time, as one download shows it."""

    files: tuple[Attempt, ...]
    download: Download
    class_size: int  # the students in that download
    time: datetime | None
    stored: int  # the id of its newest file

    @cached_property
    def work(self) -> list[Attempt]:
        return [file for file in self.files if file.chosen] or list(self.files)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(file.digest or file.origin for file in self.work)

    @cached_property
    def number(self) -> int:
        """Canvas's zip gives no time, but numbers its uploads in order. Elsewhere it is 0."""
        numbers = [file.submission.lms.get("attachment", "") for file in self.work]
        return max(map(int, numbers)) if all(map(str.isdecimal, numbers)) else 0

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for the same upload in another download."""
        return self.content, self.time, self.number

    @property
    def is_by_hand(self) -> bool:
        return not self.download.from_zip and not any(file.submission.lms for file in self.files)

    def is_after(self, other: _Upload) -> bool:
        return self.time > other.time if self.time and other.time else self.number > other.number > 0


def count(
    history: AttemptHistory, directory: Directory, settlements: Sequence[Settlement], rules: CountingRules
) -> dict[str, Counted]:
    """The outcome for all who are on the class list or handed something in, by id. `settlements` are oldest first."""
    owners = owners_in(history, directory, settlements)
    uploads, counted = _uploads(history, owners, rules.zone), {}
    last_settled = {settlement.student: index for index, settlement in enumerate(settlements)}
    for team in _teams(directory, owners, rules):
        decided = max((last_settled[student] for student in team if student in last_settled), default=None)
        theirs = {student: _dated(uploads[student]) for student in team if student in owners}
        files = [attempt for student in theirs for attempt in owners[student].attempts.values()]
        chooser = _AttemptChooser(history, theirs, files, None if decided is None else settlements[decided])
        contenders = chooser.contenders(rules.best)
        outcome = Counted(contenders, chooser.distinct_attempts(contenders), chooser.latest_files())
        for student in team:
            teammates = tuple(other for other in team if other != student and not directory.people[other].withdrawn)
            counted[student] = _for_student(student, owners.get(student), replace(outcome, teammates=teammates))
    counted |= _unidentified(owners, counted)
    return dict(sorted(counted.items()))


def owners_in(
    history: AttemptHistory, directory: Directory, settlements: Iterable[Settlement]
) -> dict[str, StudentFiles]:
    settled = {(each.origin, each.digest if each.only_this_version else ""): each.student for each in settlements}
    downloaded = {number for download in history.downloads for number in download.attempts}
    attempts = (each for each in history.attempts.values() if each.id in downloaded or settled_on(each, settled))
    return find_owners(attempts, directory, settled)


def _teams(directory: Directory, owners: Collection[str], rules: CountingRules) -> list[list[str]]:
    """The groups, and a team of one for everybody else. A group keeps the work of a member who has since withdrawn."""
    members = directory.groups_with(owners).values() if rules.group_work else ()
    groups = [[person.id for person in group] for group in members]
    grouped = set(chain(*groups))
    return groups + [[student] for student in dict.fromkeys([*directory.people, *owners]) if student not in grouped]


def _uploads(history: AttemptHistory, owners: dict[str, StudentFiles], zone: tzinfo) -> dict[str, list[_Upload]]:
    """Each student's uploads, in the order in which they were graded."""
    students_of, uploads = defaultdict(list), defaultdict(list)
    for student, files in owners.items():
        for number in files.attempts:
            students_of[number].append(student)
    for download in history.downloads:
        found = defaultdict(list)
        for number in download.attempts:
            for student in students_of[number]:
                found[student].append(replace(history.attempts[number], sources=download.sources))
        for student, theirs in found.items():
            times = [file.submission.submitted_at and in_zone(file.submission.submitted_at, zone) for file in theirs]
            times = times if all(times) else [None] * len(times)
            for time in sorted(set(times), key=lambda each: each.timestamp() if each else 0):
                together = tuple(file for file, at in zip(theirs, times, strict=True) if at == time)
                stored = max(file.id for file in together)
                uploads[student].append(_Upload(together, download, len(found), time, stored))
    return uploads


def _dated(uploads: list[_Upload]) -> list[_Upload]:
    """The uploads, each with the time that is truly its own, from whichever download told it."""
    first_at, own = dict[datetime, _Upload](), []
    for upload in uploads:
        first = first_at.setdefault(upload.time, upload) if upload.time else upload
        if first.content != upload.content and upload.work[0].worksheet == "remembered":  # that time was other work's
            files = (replace(file, submission=replace(file.submission, submitted_at=None)) for file in upload.files)
            upload = replace(upload, files=tuple(files), time=None)
        own.append(upload)
    told: dict[tuple[frozenset[str], int], _Upload] = {}
    on_time = {(each.content, each.number) for each in own if each.work[0].on_time_in_canvas}
    for index, upload in enumerate(own):
        if upload.time and (upload.content, upload.number) in on_time:
            own[index] = replace(upload, files=tuple(replace(file, on_time_in_canvas=True) for file in upload.files))
    for upload in sorted(own, key=lambda each: (each.time.timestamp() if each.time else 0, each.number)):
        if upload.time or upload.number:
            told[upload.content, upload.number] = told[upload.content, 0] = upload
    copies = (upload if upload.time else told.get((upload.content, upload.number), upload) for upload in own)
    return [replace(each, files=copy.files, time=copy.time) for each, copy in zip(own, copies, strict=True)]


class _AttemptChooser:
    """Applies the rules to one student's uploads, or to those of all the members of a group."""

    def __init__(
        self,
        history: AttemptHistory,
        uploads: dict[str, list[_Upload]],
        files: list[Attempt],
        settlement: Settlement | None,
    ) -> None:
        self._history, self._files, self._settlement = history, files, settlement
        self._all = list(chain(*uploads.values()))
        self._seen = [upload for upload in self._all if settlement and upload.stored <= settlement.newest_attempt]
        real = [upload for upload in self._all if any(map(self._is_for_this, upload.work))] or self._all
        self._real = {student: [each for each in theirs if each in real] for student, theirs in uploads.items()}
        self._latest = {student: _latest(theirs) for student, theirs in self._real.items() if theirs}

    def contenders(self, best: bool) -> tuple[Attempt, ...]:
        latest, settled = list(chain(*self._latest.values())), self._settled()
        if settled and all(self._was_seen(upload, settled) for upload in latest):
            return (settled,)
        if not latest:
            return ()
        if len(solutions := self._solutions(latest)) > 1:
            return (self._doubt(solutions, self._why_several(solutions)),)
        if self._is_from_old_download(latest[-1]):
            return (self._doubt(solutions, _OLD_DOWNLOAD),)
        earlier = [each for each in chain(*self._real.values()) if self._kind(self._solutions([each])[0]) == "work"]
        if best and earlier:
            return self._each_solution(earlier, settled)
        if earlier and self._kind(solutions[0]) == "blank":
            before = self._solutions(_latest(earlier))
            message = f"The latest attempt, {solutions[0].origin}, fills in nothing, but {before[0].origin} does."
            return (self._doubt([*before, *solutions], message),)
        return (solutions[0],)

    def _each_solution(self, uploads: list[_Upload], settled: Attempt | None) -> tuple[Attempt, ...]:
        found = []
        for upload in {upload.key: upload for upload in uploads}.values():
            solutions = self._solutions([upload])
            solutions = [each for each in solutions if settled and each.digest == settled.digest] or solutions
            if len(solutions) > 1:
                return (self._doubt(solutions, self._why_several(solutions)),)
            found += solutions
        return tuple(found)

    def _settled(self) -> Attempt | None:
        if (settlement := self._settlement) is None:
            return None
        files = chain(self._files, *(upload.files for upload in self._seen))
        named = [file for file in files if file.origin == settlement.origin and settlement.digest in ("", file.digest)]
        return max(reversed(named), key=lambda file: bool(file.digest), default=None)

    def _was_seen(self, upload: _Upload, settled: Attempt) -> bool:
        """Whether staff had this upload before them when they settled. Format 1 kept only the names of rival files."""
        names = sorted(file.origin for file in upload.work) if settled.digest in upload.content else None
        by_name = (each for each in self._seen if sorted(each.work[0].submission.candidates) == names)
        return any(each.key == upload.key for each in self._seen) or any(each.time == upload.time for each in by_name)

    def _solutions(self, uploads: Sequence[_Upload]) -> list[Attempt]:
        """The different things that these uploads could be graded on. Of two alike, the first to come is kept."""
        in_order = sorted(uploads, key=lambda upload: upload.time.timestamp() if upload.time else float("inf"))
        files = [file for upload in in_order for file in upload.work]
        files = [file for file in files if self._is_for_this(file)] or files[-1:]
        files = [file for file in files if self._kind(file) == "work"] or files[:1]
        distinct: dict[str, Attempt] = {}
        for file in files:
            distinct.setdefault(self._content(file).essence or file.digest or file.origin, file)
        return list(distinct.values())

    def _why_several(self, solutions: list[Attempt]) -> str:
        names, latest = listed(sorted(each.name_among(self._files) for each in solutions), 6), self._latest.values()
        if len({frozenset(upload.content for upload in theirs) for theirs in latest}) > 1:
            return f"Members of the group handed in different work: {names}."
        if all(len(theirs) == 1 for theirs in latest):
            return f"{len(solutions)} files hold different solutions: {names}."
        places = listed(f"{each.name_among(self._files)} in {', '.join(each.sources)}" for each in solutions)
        advice = " The worksheet gives them one time: download it afresh with the submissions."
        return f"It cannot be told which came last: {places}.{advice if solutions[-1].worksheet else ''}"

    def _is_from_old_download(self, upload: _Upload) -> bool:
        """Whether the same files, for the whole class, were graded with a worksheet that had an earlier time."""
        others = {each.time for each in self._all if each.content != upload.content}
        earlier = [each for each in self._all if upload.is_after(each) and each.time not in others]
        if not (earlier and upload.work[0].worksheet):
            return False
        now = {self._files_in(each.download) for each in self._all if each.key == upload.key}
        return now <= {self._files_in(each.download) for each in earlier}

    def _files_in(self, download: Download) -> frozenset[tuple[str, str]]:
        attempts = (self._history.attempts[number] for number in download.attempts)
        return frozenset((attempt.origin, attempt.digest) for attempt in attempts if attempt.origin)

    def _doubt(self, solutions: list[Attempt], message: str) -> Attempt:
        return _ambiguous(solutions[-1], message, [each.name_among(self._files) for each in solutions])

    def _content(self, file: Attempt) -> Content:
        return self._history.contents.get(file.work_key, Content("work"))

    def _kind(self, file: Attempt) -> str:
        return "no code" if file.no_code else self._content(file).kind

    def _is_for_this(self, file: Attempt) -> bool:
        return self._kind(file) in ("work", "blank")

    def distinct_attempts(self, contenders: tuple[Attempt, ...]) -> tuple[Attempt, ...]:
        in_order = sorted(self._all, key=lambda each: (each.time.timestamp() if each.time else 0, each.number))
        uploads = in_order if all(each.time or each.number for each in in_order) else self._all
        files = chain(*(upload.work for upload in uploads), (each for each in contenders if each.id > 0))
        distinct = {(file.digest or file.origin, file.submission.submitted_at): file for file in files}
        return tuple(file for file in distinct.values() if file.origin)

    def latest_files(self) -> tuple[int, ...]:
        return tuple(file.id for upload in chain(*self._latest.values()) for file in upload.files)


def _latest(uploads: list[_Upload]) -> list[_Upload]:
    """The last of one student's uploads, or several if it cannot be told which that is."""
    distinct = {upload.key: upload for upload in uploads}.values()
    outdated = {upload.key for upload in distinct if any(other.is_after(upload) for other in distinct)}
    latest, seen = list[_Upload](), dict[object, _Upload]()
    for upload in (each for each in uploads if each.key not in outdated):
        is_back = upload.key in seen and latest[-1].key != upload.key
        added = latest[-1] if is_back and _was_added_by_hand(latest[-1], upload) else None
        # One file was surely added to the class. A folder of a few may as well be an earlier copy of the class.
        latest = [upload] if added is None else [added] if added.class_size == 1 else [upload, added]
        seen[upload.key] = upload
    if not (latest and latest[-1].time and latest[-1].work[0].worksheet):
        return latest or list(distinct)
    # A worksheet's time belongs to only one upload, and not to one that a worksheet has given an earlier time.
    tied = [upload for upload in seen.values() if upload.time == latest[-1].time]
    earlier = {upload.content for upload in distinct if upload.key in outdated}
    return [upload for upload in tied if upload.content not in earlier] or tied


def _was_added_by_hand(upload: _Upload, regraded: _Upload) -> bool:
    is_small = upload.class_size == 1 or 2 * upload.class_size <= regraded.class_size
    is_asked_for = regraded.is_by_hand and regraded.download.sources[-1].endswith(regraded.work[0].origin)
    return upload.is_by_hand and is_small and upload.download.sources != regraded.download.sources and not is_asked_for


def _for_student(student: str, files: StudentFiles | None, outcome: Counted) -> Counted:
    """The outcome under this student's id, with the LMS's details for handing feedback back to them."""
    files = files or StudentFiles("")
    own = [each for each in files.attempts.values() if each.id not in files.moved and each.chosen]
    handback = next((each.submission.lms for each in reversed(own) if each.submission.lms), {})
    received = {each.digest: each.received for each in reversed(files.attempts.values()) if each.digest}

    def theirs(attempt: Attempt) -> Attempt:
        number, lms = abs(attempt.id), attempt.submission.lms
        # Feedback must not go back to the account of somebody else who uploaded this student's work.
        lms = handback if number in files.moved or not lms else lms if number in files.attempts else handback or lms
        lms = lms | files.unlisted.to_store() if lms and files.unlisted else lms
        submission = replace(attempt.submission, student=student, name=files.name, lms=lms)
        return replace(attempt, submission=submission, received=received.get(attempt.digest, attempt.received))

    missing = Attempt(Submission(student, status="missing"))
    contenders, attempts = (tuple(map(theirs, each)) for each in (outcome.contenders, outcome.attempts))
    return replace(outcome, contenders=contenders or (missing,), attempts=attempts)


def _unidentified(owners: dict[str, StudentFiles], counted: dict[str, Counted]) -> dict[str, Counted]:
    """The outcome for work whose author is in doubt, and for those who may be its author and so are not missing."""
    doubts, maybe_theirs = {}, defaultdict(list)
    for student, files in owners.items():
        if files.candidates:
            attempt = counted[student].contenders[-1]
            people = listed((f"{each.id} ({each.name})" if each.name else each.id for each in files.candidates), 6)
            message = f"The roster does not settle whose work {attempt.origin} is. It may be by {people}."
            doubts[student] = _ambiguous(attempt, message, [each.id for each in files.candidates])
            for person in files.candidates:
                maybe_theirs[person.id].append(attempt)
    for student, attempts in maybe_theirs.items():
        if not counted[student].attempts:
            origins = [attempt.origin for attempt in attempts]
            attempt = replace(attempts[-1], submission=Submission(student, origin=origins[-1]))
            doubts[student] = _ambiguous(attempt, f"This may be their work: {listed(origins)}.", origins)
    return {student: replace(counted[student], contenders=(doubt,)) for student, doubt in doubts.items()}


def _ambiguous(attempt: Attempt, message: str, candidates: list[str]) -> Attempt:
    """An attempt with nothing to grade until staff choose. Its id is negative, since it is not a stored one."""
    submission = replace(attempt.submission, status="ambiguous", message=message, candidates=tuple(candidates))
    return replace(attempt, submission=submission, filename="", digest="", files={}, id=-abs(attempt.id))
