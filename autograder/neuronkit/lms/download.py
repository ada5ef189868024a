"""Reading the paths given to `grade`: whether each is a class or one student, and in which layout."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from neuronkit.lms.archives import (
    CODE,
    TOOL_FILE,
    FileEntry,
    RefusedError,
    list_file,
    list_folder,
    list_zip,
    printable,
    split_suffix,
)
from neuronkit.lms.download_root import WORK, DownloadRoot, unit_of, why_nobodys
from neuronkit.lms.gradescope import METADATA, read_gradescope
from neuronkit.lms.identity import Claim, Directory
from neuronkit.lms.naming import names_a_class, personal_part
from neuronkit.lms.nbgrader import is_nbgrader, read_nbgrader
from neuronkit.lms.submitted_file import DownloadContents, SkippedFile, SubmittedFile
from neuronkit.lms.systems import by_lms_name
from neuronkit.lms.work_finder import defines_ours
from neuronkit.model.assignment import Assignment
from neuronkit.model.errors import UserError
from neuronkit.model.wording import listed

# A listing this small may be one student's, and is looked into to tell.
_FEW_FILES, _FEW_BYTES = 30, 64 * 2**20


@dataclass(frozen=True)
class DownloadReader:
    assignment: Assignment
    directory: Directory

    def read(self, paths: Sequence[Path]) -> DownloadContents:
        paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100 (keeps links' names)
        parts: list[tuple[Path, DownloadContents]] = []
        loose: dict[Path, list[FileEntry]] = defaultdict(list)  # students' own files and folders, by where they lie
        for path in paths:
            found = self._open(path, alone=len(paths) == 1)
            if isinstance(found, DownloadRoot):
                parts.append((path, self._read_layout(found)))
            else:
                loose[path.parent] += found
        parts += [(folder, self._read_layout(DownloadRoot("", entries))) for folder, entries in loose.items()]
        download = _joined(parts)
        download.from_zip = any(place.is_file() for place, _ in parts)
        if len(paths) == 1 and loose:  # a file that was asked for by name is no stray
            download.files = [replace(file, incidental=False) for file in download.files]
        return download

    def _open(self, path: Path, *, alone: bool) -> DownloadRoot | list[FileEntry]:
        """The top of a class's download, or else the entries of one student."""
        name = printable(path.name)
        if path.is_dir():
            top = DownloadRoot(name, list_folder(path))
            if self._is_students_folder(top, alone=alone):
                return [entry.inside(name) for entry in top.entries] or [FileEntry((name, ""))]
            return self._class_in_folder(top)
        if not path.is_file():
            raise UserError(f"There is no file or folder {path}.")
        file, (stem, suffix) = list_file(path), split_suffix(name)
        if suffix == ".zip" and not self._has_lms_names([file]):
            try:
                archive = DownloadRoot(stem, list_zip(path))
                if self._is_on_roster(stem):
                    self._refuse_others_files(archive, path)
                    return [file]
                return self._class_in_zip(archive, alone=alone) or [file]
            except RefusedError as error:
                if names_a_class(name):
                    raise UserError(f"{path} {error}. Download it again.") from None
        return [file]

    def _refuse_others_files(self, archive: DownloadRoot, path: Path) -> None:
        """`2.zip` may be student 2's work, or the second week's download."""
        files = (file for top in archive.inward() for file in by_lms_name(top.entries, self.directory.has_key).values())
        inside = {person for file in files for claim in file.claims for person in self.directory.match(claim).people}
        if others := inside.difference(self.directory.match(self._typed(archive.name)).people):
            raise UserError(
                f"{path} is named after one student, and holds files that the LMS named after "
                f"{listed(sorted(person.id for person in others))}. If it is the class's download, rename it to "
                "submissions.zip. If it is that student's work, put it in a folder and grade the folder."
            )

    def _is_students_folder(self, top: DownloadRoot, *, alone: bool) -> bool:
        if self._has_lms_names([FileEntry((top.name, ""))]):
            return True
        if self._is_on_roster(top.name):
            return not (self._has_layout(top) or self._holds_a_class(top, likely_one=True))
        # As in `grade class/*`, where a folder with only `hw1.py` in it is not a class of one student called hw1.
        return not (alone or names_a_class(top.name) or self._has_layout(top) or any(self._people_in(top).values()))

    def _class_in_folder(self, folder: DownloadRoot) -> DownloadRoot:
        tops = folder.inward()
        named = [top for top in tops if top is folder or names_a_class(top.name)]
        return next(filter(self._has_layout, tops), named[-1])

    def _class_in_zip(self, archive: DownloadRoot, *, alone: bool) -> DownloadRoot | None:
        tops = archive.inward()
        if top := next(filter(self._has_layout, tops), None):
            return top
        for top in tops:
            is_named = names_a_class(top.name) and not any(map(names_a_class, top.children))
            if self._holds_a_class(top, likely_one=not alone) or (is_named and self._people_in(top)):
                return top
        return None

    def _holds_a_class(self, top: DownloadRoot, *, likely_one: bool) -> bool:
        people = self._people_in(top)
        if any(map(self._is_on_roster, people)):
            return True
        if likely_one or any(split_suffix(child)[0] == self.assignment.stem for child in top.children):
            return sum(people.values()) > 1
        return len(people) > 1

    def _people_in(self, top: DownloadRoot) -> dict[str, bool]:
        """The names that could be people's, not `hw1` or an imported module, and whether each may hold a solution."""
        work = [entry for entry in top.entries if not why_nobodys(entry) and entry.path.lower().endswith(WORK)]
        names = {unit for unit in map(unit_of, work) if personal_part(unit, self.assignment.name)}
        if len(work) > _FEW_FILES or sum(entry.size for entry in work) > _FEW_BYTES:
            return dict.fromkeys(names, True)
        code = {entry: entry.content() for entry in work if entry.path.lower().endswith(CODE)}
        imported = {name.decode() for text in code.values() for name in re.findall(rb"(?:from|import) +(\w+)", text)}
        solved = {unit_of(each) for each in work if each not in code or defines_ours(code[each], self.assignment)}
        return {name: name in solved for name in names - imported}

    def _has_layout(self, top: DownloadRoot) -> bool:
        if any(entry.path == METADATA for entry in top.entries) or self._has_lms_names(top.entries):
            return True
        return is_nbgrader(top.name, top.entries, self.assignment) and "submitted" not in top.children

    def _has_lms_names(self, entries: list[FileEntry]) -> bool:
        return bool(by_lms_name(entries, self.directory.has_key))

    def _read_layout(self, top: DownloadRoot) -> DownloadContents:
        if any(entry.path == METADATA for entry in top.entries):
            download, rest = read_gradescope(top.entries), []
        elif named := by_lms_name(top.entries, self.directory.has_key):
            download, rest = (
                DownloadContents(list(named.values())),
                [entry for entry in top.entries if entry not in named],
            )
        elif is_nbgrader(top.name, top.entries, self.assignment):
            download, rest = read_nbgrader(top.entries, self.assignment)
        else:
            download, rest = DownloadContents(), top.entries
        prefix = top.repository_prefix()
        download.files += [self._plain(entry, *prefix) for entry in rest if not why_nobodys(entry)]
        nobodys = ((entry, why_nobodys(entry)) for entry in rest)
        download.skipped += [SkippedFile(entry.path, why, why == TOOL_FILE) for entry, why in nobodys if why]
        outside = {entry.parts[0] + "/" * (len(entry.parts) > 1) for entry in top.outside}
        download.skipped += [SkippedFile(origin, "outside the folder of submissions") for origin in sorted(outside)]
        return download

    def _plain(self, entry: FileEntry, slug: str, is_classroom: bool) -> SubmittedFile:
        unit = unit_of(entry)
        claim = self._typed(unit or split_suffix(entry.path)[0].removesuffix(".tar"))
        if slug and unit.startswith(slug) and (account := unit.removeprefix(slug)):
            claim = Claim.typed(account, unit) if is_classroom else Claim.typed(unit, account)
        return SubmittedFile(entry, entry.path, entry.parts[-1], (claim,), incidental=not unit)

    def _is_on_roster(self, name: str) -> bool:
        return bool(self.directory.match(self._typed(name)).people)

    def _typed(self, name: str) -> Claim:
        return Claim.typed(name, personal_part(name, self.assignment.name))


def _joined(parts: list[tuple[Path, DownloadContents]]) -> DownloadContents:
    """An origin must name one file, even if two sections, or two entries of a zip, have the same path."""
    uses = Counter(origin for _, part in parts for origin in {file.origin for file in part.files})
    whole, seen = DownloadContents(), Counter[str]()
    for place, part in sorted(parts, key=lambda each: each[0]):
        for file in part.files:
            origin = f"{printable(place.name)}/{file.origin}" if uses[file.origin] > 1 else file.origin
            seen[origin] += 1
            origin += f" ({seen[origin]})" if seen[origin] > 1 else ""
            whole.files.append(file if origin == file.origin else replace(file, origin=origin))
        whole.skipped += part.skipped
        whole.notes += part.notes
    return whole
