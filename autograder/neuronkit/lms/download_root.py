"""The top of a download, which may be wrapped in folders, and the students that its plain names stand for."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from neuronkit.lms.archives import CODE, MAX_ZIP_BYTES, RESULTS_FOLDER, FileEntry, RefusedError, list_zip, split_suffix
from neuronkit.lms.naming import names_a_class, shared_start

WORK = (*CODE, ".zip")
_MOST_WRAPPERS = 8


@dataclass(frozen=True)
class DownloadRoot:
    """A folder that may be the top of the download. Its entries' paths start there."""

    name: str
    entries: list[FileEntry]
    outside: tuple[FileEntry, ...] = ()

    @cached_property
    def children(self) -> set[str]:
        """The names of the files and folders in it that could each be a student's."""
        return {entry.parts[0] for entry in self.entries if not why_nobodys(entry) and unit_of(entry)}

    def inward(self) -> list[DownloadRoot]:
        """This folder, then each that it merely wraps."""
        tops = [self]
        while len(tops) < _MOST_WRAPPERS and (inner := tops[-1]._wrapped()):
            tops.append(inner)
        return tops

    def repository_prefix(self) -> tuple[str, bool]:
        """The `<assignment>-` that cloned repositories' names start with, and whether GitHub Classroom made them."""
        slug = self.name.removesuffix("submissions")
        folders = (entry.parts[0] for entry in self.entries if len(entry.parts) > 1)
        if self.name.endswith("-submissions") and any(folder.startswith(slug) for folder in folders):
            return slug, True
        return shared_start(
            sorted({each.parts[0] for each in self.entries if each.parts[1:2] == (".git",)}), "-"
        ), False

    def _wrapped(self) -> DownloadRoot | None:
        is_course = "submitted" in self.children and bool(self.children & {"source", "release", "nbgrader_config.py"})
        if len(self.children) != 1 and not is_course:
            return None
        name = "submitted" if is_course else min(self.children)
        within = [entry for entry in self.entries if entry.parts[0] == name]
        outside = (*self.outside, *(entry for entry in self.entries if entry.parts[0] != name))
        if all(len(entry.parts) > 1 for entry in within) and not within[0].problem:
            return DownloadRoot(
                name, [replace(entry, parts=entry.parts[1:]) for entry in within if entry.parts[1]], outside
            )
        if len(within) == 1 and name.lower().endswith(".zip") and names_a_class(name):
            with suppress(RefusedError):
                return DownloadRoot(split_suffix(name)[0], list_zip(io.BytesIO(within[0].read(MAX_ZIP_BYTES))), outside)
        return None


def unit_of(entry: FileEntry) -> str:
    """The id of the student that a top-level folder or file stands for, or "" if it is not of a kind that does."""
    if len(entry.parts) > 1:
        return entry.parts[0]
    stem, suffix = split_suffix(entry.path)
    if suffix in (".txt", ".json") and split_suffix(stem)[1] in CODE:  # what a browser makes of a download
        return split_suffix(stem)[0]
    return stem if suffix in WORK else ""


def why_nobodys(entry: FileEntry) -> str:
    """Why this entry makes nobody a student, or ""."""
    if entry.parts[0] == "..":
        return entry.problem
    is_top = len(entry.parts) == 1 or entry.parts[1] == ""
    return entry.clutter if is_top or entry.clutter == RESULTS_FOLDER else ""
