"""An nbgrader course's settings, read as its own commands would read them, and its students' folders."""

import contextlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from neuronkit.model.errors import UserError
from neuronkit.model.files import decode, write_atomically

CONFIG_NAME = "nbgrader_config.py"
# The exchange writes these beside a submission, and needs them beside its feedback.
RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def open_course(folder: Path) -> Any:
    """Its `CourseDirectory`, which also carries the whole config."""
    try:
        from nbgrader.apps.baseapp import NbGrader
        from nbgrader.coursedir import CourseDirectory
    except ModuleNotFoundError:
        raise UserError("This needs nbgrader. Install neuronkit with its extra: neuronkit[nbgrader]") from None
    if not (folder / CONFIG_NAME).is_file():
        raise UserError(f"{folder} has no {CONFIG_NAME}. Make a course there: neuronkit release --for nbgrader")
    with contextlib.chdir(folder):
        app = NbGrader(raise_config_file_errors=True)
        try:
            app.load_config_file(suppress_errors=False)
            coursedir = CourseDirectory(config=app.config)
        except Exception as error:
            raise UserError(f"{folder / CONFIG_NAME} cannot be loaded. {type(error).__name__}: {error}") from None
        coursedir.root = str(Path(coursedir.root).resolve())
    return coursedir


def folder_of(coursedir: Any, step: str, student: str, assignment_name: str) -> Path:
    """`step` is "source", "submitted", "autograded" or "feedback", which a course may call something else."""
    return Path(coursedir.format_path(getattr(coursedir, f"{step}_directory"), student, assignment_name))


def time_handed_in(submitted: Path) -> datetime | None:
    """In UTC, with no zone, or None if the folder has no receipt. Raises ValueError or OverflowError."""
    from nbgrader.utils import parse_utc

    path = submitted / RECEIPTS[0]
    return parse_utc(decode(path.read_bytes()).strip()) if path.is_file() else None


def edits_marker(autograded: Path) -> Path:
    """A file that exists while a student's scores hold what only our record knows. `autograde` empties their folder."""
    return autograded.with_name(f".{autograded.name}.neuronkit")


def write_step(folder: Path, files: Mapping[str, str], submitted: Path) -> None:
    """The student's other files are not copied along: nothing here runs them, and a link could lead to the suites."""
    receipts = [path for name in RECEIPTS if (path := submitted / name).is_file() and not path.is_symlink()]
    for path in receipts:
        write_atomically(folder / path.name, path.read_bytes())
    for name, text in files.items():
        write_atomically(folder / name, text)
