"""The fast road: what `neuronkit grade` has stored, written into an nbgrader course."""

import contextlib
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from neuronkit.gradebook import Gradebook
from neuronkit.gradebook.attempts import Attempt
from neuronkit.gradebook.rows import Row
from neuronkit.gradebook.scoring import score
from neuronkit.integrations.nbgrader.course import edits_marker, folder_of, open_course, time_handed_in, write_step
from neuronkit.integrations.nbgrader.notebook import autograded_notebook
from neuronkit.model.dates import in_zone


@dataclass
class Transferred:
    written: list[str] = field(default_factory=list)
    unscored: list[str] = field(default_factory=list)  # written, as needing a manual grade
    without_page: list[str] = field(default_factory=list)  # our page would not show what staff added in nbgrader
    left_out: list[str] = field(default_factory=list)  # there is no telling who they are in nbgrader
    resubmitted: list[str] = field(default_factory=list)  # left alone, since nbgrader has newer work than our record


class Transfer:
    """Making one checks the course, so that a wrong call is refused before anything is graded. Close it after use."""

    def __init__(self, book: Gradebook, folder: Path) -> None:
        self._book, self._name, self._coursedir = book, book.assignment.name, open_course(folder)
        from nbgrader import api

        from neuronkit.integrations.nbgrader.recorder import Recorder

        with contextlib.chdir(self._coursedir.root):  # the database's path may be relative
            self._theirs = api.Gradebook(self._coursedir.db_url, self._coursedir.course_id)
        self._recorder = Recorder(self._theirs, book.assignment, book.settings, self._coursedir.config)

    def close(self) -> None:
        self._theirs.close()

    def write(self, rows: Iterable[Row]) -> Transferred:
        done = Transferred()
        for row in (row for row in rows if row.grade.status != "missing"):
            if not (student := self._their_id(row)):
                done.left_out.append(row.student)
                continue
            if self._has_newer_work(student, row):
                done.resubmitted.append(student)
                continue
            done.written.append(student)
            done.unscored += [student] if row.grade.status != "graded" or row.grade.holds else []
            done.without_page += [] if self._write(student, row) else [student]
        return done

    def _their_id(self, row: Row) -> str:
        """The name of their folder in submitted/, which a roster may have matched to another id."""
        parts = row.submission.origin.split("/")[:2] if row.submission.lms.get("system") == "nbgrader" else []
        names = [name for name in (*parts, row.student) if name.strip(".") and not {"/", "\\", "\0"} & set(name)]
        is_known = row.grade.status != "ambiguous" and row.student in names
        return next((name for name in names if self._folder("submitted", name).is_dir()), row.student * is_known)

    def _has_newer_work(self, student: str, row: Row) -> bool:
        ours = [time for attempt in row.attempts if (time := self._timestamp(attempt))]
        with contextlib.suppress(ValueError, OverflowError):
            return bool(ours and (theirs := time_handed_in(self._folder("submitted", student))) and theirs > max(ours))
        return False

    def _write(self, student: str, row: Row) -> bool:
        """Returns whether our feedback page was written."""
        book, grade, stem = self._book, row.grade, self._book.assignment.stem
        own_penalty = bool(book.settings.late or grade.late_penalty)
        page_is_whole = self._recorder.record(student, grade, self._timestamp(row.attempt), own_penalty=own_penalty)
        submitted, autograded, feedback = (self._folder(s, student) for s in ("submitted", "autograded", "feedback"))
        text = autograded_notebook(grade, book.work(row.student), self._recorder.masters, book.course.config.feedback)
        notebook = autograded / f"{stem}.ipynb"
        is_changed = not notebook.is_file() or notebook.read_text("utf-8") != text
        write_step(autograded, {notebook.name: text}, submitted)
        if self._is_as_autograde_gives(row):
            edits_marker(autograded).unlink(missing_ok=True)
        else:
            edits_marker(autograded).touch()
        if page_is_whole and not grade.pending and not grade.holds:
            write_step(feedback, {f"{stem}.html": self._page(row)}, submitted)
            return True
        if is_changed or self._holds_our_page(feedback / f"{stem}.html", row):
            shutil.rmtree(feedback, ignore_errors=True)  # while the folder is there, generate_feedback skips it
        return False

    def _is_as_autograde_gives(self, row: Row) -> bool:
        """`autograde` knows only the latest files, and no edits."""
        grade, is_latest = row.grade, not row.attempts or row.attempt.digest == row.attempts[-1].digest
        plain = score("", "", row.result.judgement if row.result else grade.judgement, self._book.settings)
        is_unedited = (grade.earned, grade.total) == (plain.earned, plain.total) and not grade.late_penalty
        return is_latest and is_unedited and not grade.holds

    def _page(self, row: Row) -> str:
        published = self._book.publisher.page_path(row.student)
        return published.read_text("utf-8") if published.is_file() else self._book.page(row.student)

    def _holds_our_page(self, path: Path, row: Row) -> bool:
        return path.is_file() and path.read_text("utf-8") == self._page(row)

    def _timestamp(self, attempt: Attempt) -> datetime | None:
        time = attempt.submission.submitted_at
        return in_zone(time, self._book.zone).astimezone(UTC).replace(tzinfo=None) if time else None

    def _folder(self, step: str, student: str) -> Path:
        return folder_of(self._coursedir, step, student, self._name)
