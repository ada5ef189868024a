"""One assignment's submissions in an nbgrader course, from submitted/ to the database and autograded/."""

import fnmatch
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, Student

from neuronkit.gradebook.holds import held
from neuronkit.gradebook.rows import UNFINISHED
from neuronkit.gradebook.scoring import score
from neuronkit.gradebook.ungraded_files import unread_holds
from neuronkit.integrations.handed_in import HandedIn, find_work
from neuronkit.integrations.nbgrader import suites_of
from neuronkit.integrations.nbgrader.course import RECEIPTS, edits_marker, folder_of, time_handed_in, write_step
from neuronkit.integrations.nbgrader.notebook import autograded_notebook
from neuronkit.integrations.nbgrader.recorder import Recorder
from neuronkit.judge.pool import cores, judge_all
from neuronkit.lms.work_finder import Surveyor
from neuronkit.model.course import Course
from neuronkit.model.records import Hold, Judgement, StudentGrade, Work

_JOBS = min(cores(), 4)  # more would only wait for nbgrader's database
_EDITED = Hold(
    "changed",
    "Their scores came from neuronkit's record, with edits, penalties or doubts that autograde does not know.",
    "Run `neuronkit grade submitted --nbgrader COURSE` again.",
)


class Batch:
    def __init__(self, converter: Any, book: Gradebook, name: str) -> None:
        self._converter, self._book, self._name, self._log = converter, book, name, converter.log
        course = Course(suites_of(converter.coursedir.root, name))
        self._assignment, self._feedback = course.assignment(name), course.config.feedback
        self._settings = course.settings(self._assignment)
        self._recorder = Recorder(book, self._assignment, self._settings, converter.config)
        self._faults: list[str] = []

    def grade(self, students: list[str]) -> list[str]:
        """Returns our own faults. Those students have no score and no autograded folder, so the next run retries."""
        if not fnmatch.fnmatch(self._assignment.stem, self._converter.coursedir.notebook_id):
            return [f"{self._name} has no notebook `{self._converter.coursedir.notebook_id}`."]
        waiting = dict.fromkeys(filter(self._is_wanted, students))
        try:
            with closing(judge_all(self._assignment, self._works(waiting), jobs=_JOBS)) as results:
                for (student, found), result in results:
                    self._finish(student, found, result.judgement)
                    del waiting[student]
        finally:
            # Otherwise they would be exported as students who handed nothing in, or with an earlier attempt's score.
            for student in waiting:
                with self._alone(student):
                    self._record(score(student, "", UNFINISHED, self._settings))
        return self._faults

    def _is_wanted(self, student: str) -> bool:
        if not self._converter.create_student and not self._book.db.query(Student.id).filter_by(id=student).first():
            self._faults.append(f"No student with ID '{student}' exists in the database.")
            return False
        with self._alone(student):
            self._converter.notebooks = [str(self._folder("submitted", student) / f"{self._assignment.stem}.ipynb")]
            return bool(self._converter.init_destination(self._name, student))
        return False

    def _works(self, waiting: dict[str, None]) -> Iterator[tuple[tuple[str, HandedIn], Work]]:
        surveyor = Surveyor(self._assignment)
        for student in list(waiting):
            with self._alone(student):
                self._run_hook(self._converter.run_pre_convert_hook, student)
                found = find_work(surveyor, self._folder("submitted", student), RECEIPTS)
                if isinstance(found, HandedIn):
                    yield (student, found), found.work
                else:
                    self._finish(student, None, found)
                    del waiting[student]

    def _finish(self, student: str, found: HandedIn | None, judgement: Judgement) -> None:
        with self._alone(student):
            grade = score(student, "", judgement, self._settings)
            grade = held(grade, unread_holds(grade, found.unread if found else ()))
            grade = held(grade, [_EDITED] * edits_marker(self._folder("autograded", student)).exists())
            self._record(grade)
            if grade.status == "grader_error":
                self._faults.append(f"The grader failed on {student}, who has no score. {grade.judgement.message}")
                return
            notebook = autograded_notebook(grade, found.work if found else None, self._recorder.masters, self._feedback)
            files = {f"{self._assignment.stem}.ipynb": notebook}
            write_step(self._folder("autograded", student), files, self._folder("submitted", student))
            self._converter.set_permissions(self._name, student)
            self._run_hook(self._converter.run_post_convert_hook, student)
            if grade.status != "graded":
                self._log.warning("%s has no score, and needs a manual grade. %r", student, judgement.message)
            elif _EDITED in grade.holds:
                self._log.warning("%s needs a manual grade. %s %s", student, _EDITED.reason, _EDITED.action)
            elif found and grade.holds:
                self._log.warning("%s needs a manual grade. %s %r", student, grade.holds[0].reason, found.unread)

    def _record(self, grade: StudentGrade) -> None:
        self._log.info("Recording %s for %s", self._name, grade.student)
        self._recorder.record(grade.student, grade, self._timestamp(grade.student), own_penalty=False)

    def _timestamp(self, student: str) -> datetime | None:
        folder = self._folder("submitted", student)
        try:
            return time_handed_in(folder)
        except ValueError, OverflowError:
            self._log.warning("%s holds no readable time, so that work's lateness is unknown.", folder / RECEIPTS[0])
            return None

    def _run_hook(self, hook: Any, student: str) -> None:
        self._converter.notebooks = sorted(map(str, self._folder("submitted", student).glob("*.ipynb")))
        hook()

    def _folder(self, step: str, student: str) -> Path:
        return folder_of(self._converter.coursedir, step, student, self._name)

    @contextmanager
    def _alone(self, student: str) -> Iterator[None]:
        """Whatever goes wrong with one student does not stop the others."""
        try:
            yield
        except Exception:
            self._book.db.rollback()
            self._faults.append(f"The work of {student} could not be processed.\n{traceback.format_exc()}")
