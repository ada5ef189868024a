"""One student's files, in the folder where another tool has put them."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from neuronkit.lms.archives import list_folder
from neuronkit.lms.submitted_file import SubmittedFile
from neuronkit.lms.work_finder import Surveyor, WorkFinder
from neuronkit.model.records import Judgement, Work


@dataclass(frozen=True)
class HandedIn:
    work: Work
    unread: tuple[str, ...]  # the files beside it that may hold more work


def find_work(surveyor: Surveyor, folder: Path, not_theirs: Collection[str]) -> HandedIn | Judgement:
    """The work, or else why there is none. `not_theirs` names what the tool itself put at the top of the folder."""
    entries = [entry for entry in list_folder(folder) if entry.parts[0] not in not_theirs]
    if not entries:
        problem = "No file was handed in."
    else:
        files = [SubmittedFile(entry, entry.path, entry.parts[-1], claims=()) for entry in entries]
        choice = WorkFinder(surveyor, files).choose()
        if choice.work:
            return HandedIn(choice.work, choice.unread)
        problem = choice.message
    # A doubt between files counts as unreadable too: these tools have no place where staff could settle it.
    return Judgement("unreadable", f"{problem} Hand in your work again, as one .ipynb or .py file.")
