"""Reading the paths given to `grade`: finding the top of each download, and its layout."""

import io
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from neuronkit.course.assignment import Assignment
from neuronkit.errors import UserError
from neuronkit.intake import entries as listing
from neuronkit.intake.entries import CODE, Entry, RefusedError, printable, split_suffix
from neuronkit.intake.gradescope import METADATA, read_gradescope
from neuronkit.intake.handin import Download, Handin
from neuronkit.intake.identity import Claim, Directory
from neuronkit.intake.lms_names import by_lms_name
from neuronkit.intake.naming import names_a_class, personal_part, shared_start
from neuronkit.intake.nbgrader import is_nbgrader, read_nbgrader

_WORK = (*CODE, ".zip")


@dataclass(frozen=True)
class Reader:
    assignment: Assignment
    directory: Directory

    def read(self, paths: Sequence[Path]) -> Download:
        paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100 (keeps links' names)
        parts = [(path, self._read_path(path, alone=len(paths) == 1)) for path in paths]
        uses = Counter(origin for _, part in parts for origin in {handin.origin for handin in part.handins})
        whole, seen = Download(), Counter[str]()
        for path, part in parts:
            for handin in part.handins:
                # An origin must name one file, even if two sections or two entries of a zip have the same path.
                place = path.parent.name if handin.entry.parts[0] == path.name else path.name
                origin = f"{printable(place)}/{handin.origin}" if uses[handin.origin] > 1 else handin.origin
                seen[origin] += 1
                origin += f" ({seen[origin]})" if seen[origin] > 1 else ""
                whole.handins.append(handin if origin == handin.origin else replace(handin, origin=origin))
            whole.ignored += part.ignored
            whole.notes += part.notes
        return whole

    def _read_path(self, path: Path, *, alone: bool) -> Download:
        name = printable(path.name)
        if path.is_dir():
            return self._read_folder(name, listing.list_folder(path), alone=alone)
        if not path.is_file():
            raise UserError(f"There is no file or folder {path}.")
        file = listing.list_file(path)
        if split_suffix(name)[1] == ".zip" and not self._names_a_student(file):
            try:
                if download := self._read_class_zip(name, listing.list_zip(path)):
                    return download
            except RefusedError as error:
                if names_a_class(name):
                    raise UserError(f"{path} {error}. Download it again.") from None
        download = self._read_layout("", [file])
        return replace(
            download, handins=[replace(each, incidental=each.incidental and not alone) for each in download.handins]
        )

    def _read_folder(self, name: str, entries: list[Entry], *, alone: bool) -> Download:
        as_student = Entry((name, ""))
        impersonal = not self._personal_units(entries)
        if by_lms_name([as_student]) or (
            impersonal and (self._names_a_student(as_student) or not (alone or names_a_class(name)))
        ):
            return self._read_layout("", [entry.inside(name) for entry in entries] or [as_student])
        top = _Top(name, entries)
        for inner in top.inward():
            if self._has_layout(inner) or names_a_class(inner.name):
                top = inner
            if self._has_layout(top):
                break
        return self._read_top(top)

    def _read_class_zip(self, name: str, entries: list[Entry]) -> Download | None:
        """None if this is one student's zip."""
        tops = _Top(split_suffix(name)[0], entries).inward()
        if top := next(filter(self._has_layout, tops), None):
            return self._read_top(top)
        for top in tops:
            units = self._personal_units(top.entries)
            if any(self.directory.match(self._typed(unit)).people for unit in units) or len(units) > 1:
                return self._read_top(top)
        named = (top for top in tops if self._personal_units(top.entries) and names_a_class(top.name))
        if top := next((top for top in named if not names_a_class(min(top.units))), None):
            return self._read_top(top)
        return None

    def _read_top(self, top: "_Top") -> Download:
        download = self._read_layout(top.name, top.entries)
        download.ignored += [
            (entry.path, entry.clutter or "outside the folder of submissions") for entry in top.outside
        ]
        return download

    def _has_layout(self, top: "_Top") -> bool:
        if any(entry.path == METADATA for entry in top.entries) or bool(by_lms_name(top.entries)):
            return True
        return is_nbgrader(top.name, top.entries, self.assignment) and "submitted" not in top.units

    def _read_layout(self, name: str, entries: list[Entry]) -> Download:
        if any(entry.path == METADATA for entry in entries):
            return read_gradescope(entries)
        named = by_lms_name(entries)
        download, rest = Download(list(named.values())), [entry for entry in entries if entry not in named]
        if not named and is_nbgrader(name, entries, self.assignment):
            download, rest = read_nbgrader(entries, self.assignment)
        slug, is_classroom = _repository_prefix(name, rest)
        for entry in rest:
            if reason := _nobodys(entry):
                download.ignored.append((entry.path, reason))
                continue
            unit = _unit(entry)
            claim = self._typed(unit or split_suffix(entry.path)[0].removesuffix(".tar"))
            if slug and unit.startswith(slug):
                account = unit.removeprefix(slug)
                claim = Claim.typed(account, unit) if is_classroom else Claim.typed(unit, account)
            download.handins.append(Handin(entry, entry.path, entry.parts[-1], (claim,), incidental=not unit))
        return download

    def _names_a_student(self, entry: Entry) -> bool:
        return bool(by_lms_name([entry]) or self.directory.match(self._typed(_unit(entry))).people)

    def _typed(self, text: str) -> Claim:
        return Claim.typed(text, personal_part(text, self.assignment.name))

    def _personal_units(self, entries: list[Entry]) -> set[str]:
        """The top-level names that could be people's: not `hw1`, a folder without code, or an imported module."""
        code = [entry for entry in entries if not _nobodys(entry) and entry.path.lower().endswith(_WORK)]
        units = {unit for unit in map(_unit, code) if personal_part(unit, self.assignment.name)}
        if 1 < len(code) <= 12:
            text = b"\n".join(_code_of(entry) for entry in code).decode(errors="replace")
            units -= set(re.findall(r"\b(?:from|import) +(\w+)", text))
        return units


@dataclass(frozen=True)
class _Top:
    """A folder that may be the top of the download."""

    name: str
    entries: list[Entry]
    outside: tuple[Entry, ...] = ()

    @cached_property
    def units(self) -> set[str]:
        return {entry.parts[0] for entry in self.entries if not _nobodys(entry) and _unit(entry)}

    def inward(self) -> list["_Top"]:
        """This folder, then each that it merely wraps."""
        tops = [self]
        while len(tops) < 8 and (inner := tops[-1]._wrapped()):
            tops.append(inner)
        return tops

    def _wrapped(self) -> "_Top | None":
        is_course = "submitted" in self.units and not self.units.isdisjoint({"source", "release", "nbgrader_config.py"})
        if len(self.units) != 1 and not is_course:
            return None
        name = "submitted" if is_course else min(self.units)
        within = [entry for entry in self.entries if entry.parts[0] == name]
        outside = (*self.outside, *(entry for entry in self.entries if entry.parts[0] != name))
        if len(within[0].parts) > 1:
            return _Top(name, [replace(entry, parts=entry.parts[1:]) for entry in within if entry.parts[1]], outside)
        if name.lower().endswith(".zip") and names_a_class(name):
            with suppress(RefusedError):
                content = within[0].read(listing.MAX_ZIP_BYTES)
                return _Top(split_suffix(name)[0], listing.list_zip(io.BytesIO(content)), outside)
        return None


def _unit(entry: Entry) -> str:
    """The id of the student that a top-level folder or file stands for, or "" if it is not of a kind that does."""
    if len(entry.parts) > 1:
        return entry.parts[0]
    stem, suffix = split_suffix(entry.path)
    if suffix in (".txt", ".json") and split_suffix(stem)[1] in CODE:  # what a browser makes of a download
        return split_suffix(stem)[0]
    return stem if suffix in _WORK else ""


def _nobodys(entry: Entry) -> str:
    """Why this entry makes nobody a student, or ""."""
    if entry.parts[0] == "..":
        return entry.problem
    is_top = len(entry.parts) == 1 or entry.parts[1] == ""
    return entry.clutter if is_top or entry.clutter == listing.RESULTS_FOLDER else ""


def _code_of(entry: Entry) -> bytes:
    with suppress(RefusedError):
        return entry.read() if entry.path.lower().endswith(CODE) else b""
    return b""


def _repository_prefix(folder_name: str, entries: list[Entry]) -> tuple[str, bool]:
    """The `<assignment>-` that cloned repositories' names start with, and whether GitHub Classroom made the folder."""
    folders = {entry.parts[0] for entry in entries if len(entry.parts) > 1 and not _nobodys(entry)}
    slug = folder_name.removesuffix("submissions")
    if folder_name.endswith("-submissions") and any(folder.startswith(slug) for folder in folders):
        return slug, True
    clones = sorted({entry.parts[0] for entry in entries if entry.parts[1:2] == (".git",)})
    return shared_start(clones, "-"), False
