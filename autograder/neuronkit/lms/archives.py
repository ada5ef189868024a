"""Folders and zips as one kind of listing. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from neuronkit.source.document import MAX_FILE_BYTES

MAX_ZIP_BYTES = 512 * 2**20  # of a student's own zip
MAX_ENTRIES = 100_000  # in one student's work
MAX_DOWNLOAD_ENTRIES = 1_000_000
MAX_FOLDER_DEPTH = 40
CODE = (".py", ".ipynb")
TOOL_FILES = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db", "desktop.ini"}
TOOL_FILE = "a hidden file, or one that a tool made"
RESULTS_FOLDER = "a results folder"
_TOO_DEEP = f"is nested deeper than the limit of {MAX_FOLDER_DEPTH} folders"
_LINK = "is a link, and links are not followed"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class RefusedError(Exception):
    """A file that cannot or may not be read. The message continues a sentence that starts with the file's name."""


@dataclass(frozen=True)
class FileEntry:
    """A file. A folder is listed only if it is empty or was not entered, and its last part is then ""."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] = io.BytesIO
    size: int = 0
    problem: str = ""  # why it cannot be read
    clutter: str = ""  # why it is nobody's work

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        if self.problem:
            raise RefusedError(self.problem)
        if self.size > limit:
            raise RefusedError(f"is larger than the limit of {limit >> 20} MB")
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)  # bounded, since a zip can lie about sizes
        except _ZIP_FAULTS as error:
            raise RefusedError(f"cannot be read ({getattr(error, 'strerror', None) or error})") from None

    def content(self) -> bytes:
        """Empty if it cannot be read. For a look at a file, not for grading it."""
        try:
            return self.read()
        except RefusedError:
            return b""

    def inside(self, *folders: str) -> FileEntry:
        return replace(self, parts=(*folders, *self.parts))


def split_suffix(filename: str) -> tuple[str, str]:
    """The stem, and the extension in lower case."""
    stem, _, suffix = filename.rpartition(".")
    return (stem, f".{suffix.lower()}") if stem else (filename, "")


def printable(name: str) -> str:
    """One spelling on every file system: macOS decomposes accents, and Linux allows bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="backslashreplace"))


def list_file(path: Path) -> FileEntry:
    return FileEntry((printable(path.name),), lambda: path.open("rb"), path.stat().st_size)


def list_folder(folder: Path) -> list[FileEntry]:
    with os.scandir(folder) as items:
        entries = [entry for item in items for entry in _walk(item, ())]
    return sorted(entries, key=lambda entry: entry.parts)


def _walk(item: os.DirEntry[str], above: tuple[str, ...]) -> Iterator[FileEntry]:
    parts = (*above, printable(item.name))
    is_folder = item.is_dir(follow_symlinks=False)
    try:
        if _is_tool_file(item.name):
            yield FileEntry((*parts, "") if is_folder else parts, clutter=TOOL_FILE)
        elif item.is_symlink():
            yield FileEntry((*parts, "") if item.is_dir() else parts, problem=_LINK)
        elif is_folder:
            yield from _walk_folder(item, parts)
        elif item.is_file():
            yield replace(list_file(Path(item.path)), parts=parts)
        else:
            yield FileEntry(parts, problem="is not an ordinary file")
    except OSError as error:
        yield FileEntry((*parts, "") if is_folder else parts, problem=f"cannot be read ({error.strerror})")


def _walk_folder(folder: os.DirEntry[str], parts: tuple[str, ...]) -> Iterator[FileEntry]:
    with os.scandir(folder) as listing:
        items = list(listing)
    names = [item.name for item in items]
    if "grades.db" in names and not any(name.lower().endswith(CODE) for name in names):
        yield FileEntry((*parts, ""), clutter=RESULTS_FOLDER)
    elif len(parts) > MAX_FOLDER_DEPTH:
        yield FileEntry((*parts, ""), problem=_TOO_DEEP)
    elif not items:
        yield FileEntry((*parts, ""))
    else:
        for item in items:
            yield from _walk(item, parts)


def _is_tool_file(name: str) -> bool:
    return name.startswith((".", "~$")) or name in TOOL_FILES


def list_students_zip(content: bytes) -> list[FileEntry]:
    # Each entry has one such mark, and counting them is far quicker than reading a huge directory.
    if content.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise RefusedError(f"holds more than the limit of {MAX_ENTRIES:,} entries")
    return list_zip(io.BytesIO(content))


def list_zip(source: Path | IO[bytes]) -> list[FileEntry]:
    try:
        archive = zipfile.ZipFile(source)  # stays open for as long as its entries are in use
    except _ZIP_FAULTS as error:
        raise RefusedError(f"is not a readable zip ({error})") from None
    if len(archive.infolist()) > MAX_DOWNLOAD_ENTRIES:
        raise RefusedError(f"holds more than the limit of {MAX_DOWNLOAD_ENTRIES:,} entries")
    entries = sorted({_member(archive, member): None for member in archive.infolist()}, key=lambda entry: entry.parts)
    following = [entry.parts for entry in entries[1:]] + [()]
    return [entry for entry, after in zip(entries, following, strict=False) if not _is_filled_folder(entry, after)]


def _is_filled_folder(entry: FileEntry, following: tuple[str, ...]) -> bool:
    folder = entry.parts[:-1]
    return entry.parts[-1] == "" and (not folder or following[: len(folder)] == folder)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> FileEntry:
    name = _member_name(member).replace("\\", "/")
    *folders, last = name.split("/")
    parts = (*(part for part in folders if part not in ("", ".")), last)
    if ".." in parts:
        # Whatever folder it names first is answerable for it; it never lands in the folder that it points to.
        return FileEntry(parts, problem="has a path that leads out of its folder")
    for depth, part in enumerate(parts, start=1):
        if _is_tool_file(part):
            return FileEntry(parts if depth == len(parts) else (*parts[:depth], ""), clutter=TOOL_FILE)
    if len(parts) > MAX_FOLDER_DEPTH + 1:
        return FileEntry((*parts[:MAX_FOLDER_DEPTH], ""), problem=_TOO_DEEP)
    return FileEntry(parts, partial(archive.open, member), member.file_size, _member_problem(member))


def _member_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & 0x800:
        return printable(member.filename)
    try:  # Many programs write UTF-8 names without setting the flag that says so.
        return printable(member.filename.encode("cp437").decode())
    except UnicodeError:
        return printable(member.filename)


def _member_problem(member: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return _LINK
    if member.flag_bits & 0x1:
        return "is protected by a password"
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return "is compressed by an unusual method; zip it again with the standard one (Deflate)"
    return ""
