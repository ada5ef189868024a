"""Where an export may be written: under a name that suits its content, and over nothing that cannot be made again."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from neuronkit.lms.feedback_zip import SIGNATURE
from neuronkit.model.errors import UserError

_WELL_KNOWN = {
    *(".csv", ".tsv", ".txt", ".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".json", ".xml", ".yml", ".yaml"),
    *(".toml", ".db", ".sqlite", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".py", ".ipynb"),
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".md", ".html", ".htm", ".png", ".jpg", ".jpeg"),
}


def check_extension(target: Path, content: str, *also: str) -> None:
    """`content` is the extension that the file's content would usually have, and `also` others that it goes by."""
    suffix = target.suffix.lower()
    if suffix in _WELL_KNOWN and suffix not in (content, *also):
        raise UserError(
            f"{target} would hold {content[1:].upper()}, which is not what {target.suffix} stands for. "
            f"Choose another name, such as {target.with_suffix(content)}."
        )


def check_replaceable(target: Path, kept: Mapping[Path, str], rosters: list[tuple[str, bytes]]) -> None:
    """`kept` says what each file or folder is that must stay. `rosters` are known by name or by content."""
    real = target.resolve()  # `new/../a.zip` does not exist until writing it makes the folder
    if not real.exists():
        return
    if not real.is_file():
        raise UserError(f"{target} is not an ordinary file. Choose another name.")
    for path, what in kept.items():
        if path.exists() and any(path.samefile(place) for place in (real, *real.parents)):
            raise UserError(f"{target} is {f'in {path}, ' if path.is_dir() else ''}{what}. Choose another name.")
    for name, content in rosters:
        if real.name == name or (real.stat().st_size == len(content) and real.read_bytes() == content):
            raise UserError(
                f"{target} is the roster, which holds grades that this file would not. Choose another name."
            )


def check_no_other_zip(target: Path) -> None:
    """The record does not know a download that has been moved, or graded into another results folder."""
    try:
        with zipfile.ZipFile(target.resolve()) as archive:
            ours = archive.comment == SIGNATURE
    except FileNotFoundError, zipfile.BadZipFile:
        return
    if not ours:
        raise UserError(f"{target} is not earlier feedback, and may hold students' work. Choose another name.")
