"""A file in a download, with what the download says about it."""

from dataclasses import dataclass, field
from datetime import datetime

from neuronkit.lms.archives import FileEntry
from neuronkit.lms.identity import Claim


@dataclass(frozen=True, eq=False)
class SubmittedFile:
    entry: FileEntry
    origin: str  # its path from the top of the download
    filename: str  # as the student named it
    claims: tuple[Claim, ...]  # several for a group
    submitted_at: datetime | None = None
    is_attempt: bool = False  # whether `submitted_at` tells one attempt from another
    marked_late: bool = False
    lms: dict[str, str] = field(default_factory=dict)  # "system", and "return": the name to hand feedback back under
    incidental: bool = False  # a stray file, which counts as work only if its name is that of a student

    @classmethod
    def named(cls, entry: FileEntry, flat_name: str | None, claim: Claim, lms: dict[str, str]) -> SubmittedFile:
        """`flat_name` is the student's own name for a file that the LMS renamed instead of putting it in a folder."""
        filename = flat_name if flat_name and len(entry.parts) == 1 else entry.parts[-1]
        return cls(entry, entry.path, filename, (claim,), lms=lms)


@dataclass(frozen=True)
class SkippedFile:
    """A file that is nobody's work, or several alike."""

    origin: str
    reason: str
    routine: bool = False  # it needs nobody's attention
    count: int = 1


@dataclass
class DownloadContents:
    files: list[SubmittedFile] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    from_zip: bool = False  # whether a class's files came in one zip
