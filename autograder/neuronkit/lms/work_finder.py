"""Finding the work among one attempt's files, by what they hold. A student's own zips are opened in memory."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from neuronkit.lms.archives import CODE, MAX_ENTRIES, MAX_ZIP_BYTES, RefusedError, list_students_zip, split_suffix
from neuronkit.lms.submitted_file import SubmittedFile
from neuronkit.model.assignment import Assignment
from neuronkit.model.records import Status, Work
from neuronkit.model.wording import listed
from neuronkit.source.document import MAX_FILE_BYTES, UnreadableError, read_document, source_text

MAX_UNPACKED_BYTES = 1024 * 2**20  # of all that is read for one attempt; data files are never read
MAX_ZIP_DEPTH = 4
MAX_CODE_FILES = 300
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_DOCUMENTS = (".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".rtf", ".pages")


class OverLimitError(Exception):
    """The attempt as a whole is refused. The message continues "The submission ..."."""


def could_be_work(file: SubmittedFile) -> bool:
    suffix = split_suffix(file.filename)[1]
    named_as_code = re.search(r"(?i)\.(py|ipynb)\.(txt|json)$", file.filename)
    return not file.entry.clutter and bool(suffix in (*CODE, ".zip", *_OTHER_ARCHIVES) or named_as_code)


def is_document(filename: str) -> bool:
    """Whether it is of a kind that code may have been printed or pasted into."""
    return filename.lower().endswith(_DOCUMENTS)


class UnpackedFiles:
    def __init__(self, files: Sequence[SubmittedFile]) -> None:
        self.content: dict[SubmittedFile, bytes] = {}
        self.faults: dict[SubmittedFile, str] = {}  # files that might have been the work, and why they cannot be read
        self._bytes = self._entries = 0
        self.files = list(self._unpack(files, depth=0))

    def load(self, files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
        """Read these into `content`, and return those that could be read."""
        if len(files) > MAX_CODE_FILES:
            raise OverLimitError(f"holds more than the limit of {MAX_CODE_FILES} scripts and notebooks")
        for file in files:
            try:
                if file not in self.content:
                    self.content[file] = self.read(file)
            except RefusedError as error:
                self.faults[file] = str(error)
        return [file for file in files if file in self.content]

    def read(self, file: SubmittedFile, limit: int = MAX_FILE_BYTES) -> bytes:
        self._bytes += file.entry.size if file.entry.size <= limit else 0
        if self._bytes > MAX_UNPACKED_BYTES:
            raise OverLimitError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        return file.entry.read(limit)

    def _unpack(self, files: Sequence[SubmittedFile], depth: int) -> Iterator[SubmittedFile]:
        self._entries += len(files)
        if self._entries > MAX_ENTRIES:
            raise OverLimitError(f"holds more than the limit of {MAX_ENTRIES:,} files")
        for file in files:
            suffix = split_suffix(file.filename)[1]
            if file.entry.clutter:
                pass
            elif file.entry.problem and (could_be_work(file) or not suffix):
                self.faults[file] = file.entry.problem
            elif suffix in _OTHER_ARCHIVES:
                self.faults[file] = "is a kind of archive that is not opened; only .zip is"
            elif suffix == ".zip" and (inner := self._open_zip(file, depth)):
                yield from self._unpack(inner, depth + 1)
                continue
            yield file

    def _open_zip(self, file: SubmittedFile, depth: int) -> list[SubmittedFile]:
        try:
            if depth >= MAX_ZIP_DEPTH:
                raise RefusedError(f"is nested deeper than the limit of {MAX_ZIP_DEPTH} zips")
            entries = list_students_zip(self.read(file, MAX_ZIP_BYTES))
        except RefusedError as error:
            self.faults[file] = str(error)
            return []
        return [replace(file, entry=it, origin=f"{file.origin}/{it.path}", filename=it.parts[-1]) for it in entries]


if TYPE_CHECKING:
    from neuronkit.source.survey import Survey

_RENAMED = ("", ".txt", ".json")  # what code is called after a browser or an editor has saved it
READ_SUFFIXES = (*CODE, ".zip", *_RENAMED)  # no other kind of file is ever opened
_SELF_CHECK = re.compile(rb'"""The self-check (?:for|as tests)')  # how the release's two files of it start
_IMPORT = re.compile(r"(?:from[ \t]+([\w.]{1,200})[ \t]+)?import[ \t]+\(?([\w., \t*]{1,400})")


@dataclass(frozen=True)
class Choice:
    source: SubmittedFile  # the file chosen, or the one that the message is about
    work: Work | None = None
    status: Status | None = None
    message: str = ""
    candidates: tuple[str, ...] = ()
    unused: tuple[tuple[SubmittedFile, str], ...] = ()  # each other file, and why it cannot be read, if it cannot

    @property
    def unread(self) -> tuple[str, ...]:
        """The origins of the other files that may hold work."""
        visible = ((file, fault) for file, fault in self.unused if not file.entry.clutter)
        return tuple(f.origin for f, fault in visible if is_document(f.filename) or (fault and could_be_work(f)))


class Surveyor:
    """Surveys each distinct file once: the stub and the self-check are the same for the whole class."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._surveys: dict[str, Survey] = {}

    def survey(self, work: Work) -> Survey:
        from neuronkit.source.survey import survey  # slow to import, and a class of lone files needs none

        if (digest := work.digest) not in self._surveys:
            self._surveys[digest] = survey(self.assignment, work)
        return self._surveys[digest]


class WorkFinder:
    """Finds the work in one attempt. `spare` are other files that may be its modules."""

    def __init__(self, surveyor: Surveyor, files: Sequence[SubmittedFile], spare: Sequence[SubmittedFile] = ()) -> None:
        self._surveyor, self._assignment = surveyor, surveyor.assignment
        self._given, self._spare = files, spare
        self._helpers_of: dict[SubmittedFile, dict[str, SubmittedFile]] = {}
        self._code: list[SubmittedFile] = []

    def choose(self) -> Choice:
        try:
            return self._choose([file for file in self._unpacked.files if not file.entry.clutter])
        except OverLimitError as error:
            self._code = []
            return Choice(self._given[0], status="unreadable", message=f"The submission {error}.")

    def every_work(self) -> Iterator[tuple[SubmittedFile, Work]]:
        """Each script and notebook that `choose` could read, as it would be graded."""
        for file in self._code:
            with suppress(OverLimitError):  # met in the modules of a file that was not chosen
                yield file, self._work(file)

    @cached_property
    def _unpacked(self) -> UnpackedFiles:
        return UnpackedFiles(self._given)

    def _choose(self, files: list[SubmittedFile]) -> Choice:
        code = self._unpacked.load([file for file in files if split_suffix(file.filename)[1] in CODE])
        renamed = self._unpacked.load([file for file in files if self._is_renamed_code(file)])
        self._code = code + renamed
        code, renamed = ([file for file in each if not self._is_self_check(file)] for each in (code, renamed))
        faults = [(file, fault) for file, fault in self._unpacked.faults.items() if file in files]
        if code and not renamed and not faults and (only := self._unrivalled(code)):
            return self._chosen(only)
        if real := self._real(code) or self._real(renamed):
            return self._between(real)
        # With no work in sight, a file that cannot be read may be the work. The stub beside it must not earn a zero.
        for file, fault in faults:
            return Choice(file, status="unreadable", message=f"{file.origin} {fault}.")
        if code or renamed:
            return self._chosen(min(code or renamed, key=self._likeliest))
        if self._code:
            return Choice(self._code[0], status="unreadable", message="Only the self-check was handed in.")
        return self._nothing_to_grade()

    def _unrivalled(self, code: list[SubmittedFile]) -> SubmittedFile | None:
        """The usual case, told without a survey of the work itself: every other file is sound and fills in nothing."""
        content = self._unpacked.content
        *others, likeliest = sorted(
            code, key=lambda it: (defines_ours(content[it], self._assignment), len(content[it]))
        )
        rivals = (self._survey(file, alone=True) for file in others)
        if others and not defines_ours(content[likeliest], self._assignment):
            return None
        return None if any(rival.attempted or rival.problem for rival in rivals) else likeliest

    def _real(self, code: list[SubmittedFile]) -> list[SubmittedFile]:
        """The files that fill something in, or that gather what several modules fill in."""
        real = [file for file in code if self._survey(file, alone=True).attempted]
        most = max((len(self._survey(file).attempted) for file in real), default=0)
        return real + [file for file in code if file not in real and len(self._survey(file).attempted) > most]

    def _between(self, real: list[SubmittedFile]) -> Choice:
        leading = [file for file in real if not any(self._outranks(other, file) for other in real)] or real
        distinct: dict[str, SubmittedFile] = {}
        for file in sorted(leading, key=self._preference):
            distinct.setdefault(self._survey(file).essence, file)
        first, *others = distinct.values()
        if not others:
            return self._chosen(first)
        origins = tuple(sorted(file.origin for file in distinct.values()))
        message = f"{len(origins)} files hold different solutions: {listed(origins)}."
        return Choice(first, status="ambiguous", message=message, candidates=origins)

    def _outranks(self, file: SubmittedFile, other: SubmittedFile) -> bool:
        """Whether `other` is only a module that `file` builds on, or a single function beside a whole solution."""
        ours, theirs = self._survey(file, alone=True).attempted, self._survey(other, alone=True).attempted
        if other in self._helpers(file).values():
            taken = re.search(rf"from +[\w.]*\b{_module(other)} +import", source_text(self._unpacked.content[file]))
            return len(ours) >= len(theirs) or bool(taken and ours.isdisjoint(theirs))
        return len(theirs) == 1 and theirs < ours and ours >= set(self._assignment.functions)

    def _preference(self, file: SubmittedFile) -> tuple[bool, bool, int, str]:
        name = file.filename.lower()
        return (not name.endswith(".ipynb"), self._assignment.stem not in name, len(file.origin), file.origin)

    def _likeliest(self, file: SubmittedFile) -> tuple[object, ...]:
        """Among files that fill in nothing: a damaged notebook or the like, else the stub, else anything."""
        name = file.filename.lower()
        is_ours = defines_ours(self._unpacked.content[file], self._assignment) or self._assignment.stem in name
        is_damaged = self._survey(file).problem and (is_ours or name.endswith(".ipynb"))
        return (not is_damaged, not is_ours, *self._preference(file))

    def _chosen(self, file: SubmittedFile) -> Choice:
        used = {file, *self._helpers(file).values()}
        unused = tuple((each, self._fault(each)) for each in self._unpacked.files if each not in used)
        return Choice(file, self._work(file), unused=unused)

    def _fault(self, file: SubmittedFile) -> str:
        """Why a file beside the work cannot be read, if it cannot. An empty script is no sign of a failed upload."""
        if file in self._code and not self._is_self_check(file) and self._survey(file, alone=True).problem:
            try:
                read_document(file.filename, content := self._unpacked.content[file])
            except UnreadableError:
                return "is damaged" if content.strip() or file.filename.lower().endswith(".ipynb") else ""
        return self._unpacked.faults.get(file, "")

    def _nothing_to_grade(self) -> Choice:
        files = [file for file in self._unpacked.files if file.filename or file.entry.clutter]
        if not files and not any(map(could_be_work, self._given)):
            return Choice(self._given[0], status="missing", message="The folder is empty.")
        names = [file.filename for file in files if not file.entry.clutter] or [file.origin for file in files]
        message = f"There is no .py or .ipynb file, only {listed(names) or 'empty folders'}."
        return Choice(self._given[0], status="unreadable", message=message)

    def _is_self_check(self, file: SubmittedFile) -> bool:
        return bool(_SELF_CHECK.match(self._unpacked.content[file]))

    def _is_renamed_code(self, file: SubmittedFile) -> bool:
        if file.filename and split_suffix(file.filename)[1] in _RENAMED:
            with suppress(RefusedError):
                return could_be_work(file) or defines_ours(self._unpacked.read(file), self._assignment)
        return False

    def _work(self, file: SubmittedFile) -> Work:
        helpers = {name: self._unpacked.content[helper] for name, helper in self._helpers(file).items()}
        return Work(file.filename, self._unpacked.content[file], helpers)

    def _survey(self, file: SubmittedFile, *, alone: bool = False) -> Survey:
        return self._surveyor.survey(Work(file.filename, self._unpacked.content[file]) if alone else self._work(file))

    def _helpers(self, main: SubmittedFile) -> dict[str, SubmittedFile]:
        """The modules that the work imports, directly or through one another, by the names that it imports them as."""
        if main not in self._helpers_of:
            modules, helpers, waiting = self._modules_near(main), dict[str, SubmittedFile](), [main]
            while waiting and modules:
                for name in sorted(_imported(self._unpacked.content[waiting.pop()]) & modules.keys()):
                    for helper in self._unpacked.load([modules.pop(name)]):
                        helpers[name] = helper
                        waiting.append(helper)
            self._helpers_of[main] = helpers
        return self._helpers_of[main]

    def _modules_near(self, main: SubmittedFile) -> dict[str, SubmittedFile]:
        """Of two modules with one name, the one beside the work wins."""
        folder = main.origin.rpartition("/")[0]
        scripts = [file for file in (*self._unpacked.files, *self._spare) if _module(file) and file is not main]
        modules: dict[str, SubmittedFile] = {}
        for file in sorted(scripts, key=lambda file: file.origin.rpartition("/")[0] != folder):
            modules.setdefault(_module(file), file)
            modules.setdefault(file.origin.removeprefix(f"{folder}/").removesuffix(".py").replace("/", "."), file)
        taken = {_module(main), *self._assignment.allowed_imports}
        return {name: file for name, file in modules.items() if name not in taken}


def defines_ours(content: bytes, assignment: Assignment) -> bool:
    """A glance, far quicker than a survey: true of a stub too."""
    return any(f"{word} {name}".encode() in content for name in assignment.functions for word in ("def", "class"))


def _module(file: SubmittedFile) -> str:
    stem, suffix = split_suffix(file.filename)
    return stem if suffix == ".py" and stem.isidentifier() and not file.entry.clutter else ""


def _imported(content: bytes) -> set[str]:
    """Read from the text, so that a file with a syntax error keeps its modules. A name too many does no harm."""
    names = set()
    for package, listing in _IMPORT.findall(source_text(content)):
        members = [member.split()[0] for member in listing.split(",") if member.strip()]
        package = package.lstrip(".")
        names |= {package, *(f"{package}.{member}" for member in members)} if package else set(members)
    return names
