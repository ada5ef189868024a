"""What a course's nbgrader_config.py calls: our versions of `autograde`, `generate_assignment` and `export`.

Preprocessors alone would not do. nbgrader decides before it calls any that a renamed notebook or a script is missing
work, and by then it has opened its database five times for the student, which takes longer than grading them.
nbgrader has no setting for what `install` replaces, so tests/integrations/test_internals.py fails if they move.
"""

import glob
import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Grade, Gradebook, GradeCell, SubmittedAssignment, SubmittedNotebook
from nbgrader.apps import api, autogradeapp, exportapp, generateassignmentapp
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import ClearSolutions

from neuronkit.integrations.nbgrader import suites_of
from neuronkit.model.errors import KitError


def install() -> None:
    """Put our subclasses behind the commands and formgrader. No setting of the course's is touched."""
    autogradeapp.Autograde = api.Autograde = KitAutograde
    generateassignmentapp.GenerateAssignment = api.GenerateAssignment = KitGenerateAssignment
    exportapp.ExportApp._plugin_class_default = lambda app: KitCsvExport


class KitAutograde(Autograde):  # type: ignore[misc]
    """Our assignments go to the judge, on all cores, and the rest to nbgrader's own converter."""

    assignments: dict[str, list[str]]

    def init_notebooks(self) -> None:
        self._ours: dict[str, list[str]] = defaultdict(list)
        submitted = partial(self.coursedir.format_path, self.coursedir.submitted_directory)
        pattern = submitted("(?P<student>.*)", "(?P<assignment>.*)", escape=True)
        folders = glob.glob(submitted(self.coursedir.student_id, self.coursedir.assignment_id))  # noqa: PTH207
        others = set(folders)
        for found in filter(None, (re.match(pattern, folder) for folder in sorted(folders))):
            if suites_of(self.coursedir.root, found["assignment"]).is_dir():
                self._ours[found["assignment"]].append(found["student"])
                others.remove(found.string)
        if others or not self._ours:
            super().init_notebooks()
        self.assignments = {folder: notebooks for folder, notebooks in self.assignments.items() if folder in others}

    def convert_notebooks(self) -> None:
        faults = []
        for name, students in self._ours.items():
            try:
                faults += self._grade(name, students)
            except KitError as error:
                faults.append(f"{name}: {error}")
        for fault in faults:
            self.log.error("%s", fault)
        super().convert_notebooks()
        if faults:
            raise NbGraderException("\n".join(faults))

    def _grade(self, name: str, students: list[str]) -> list[str]:
        # Every nbgrader command loads this module, and only this one needs the engine.
        from neuronkit.integrations.nbgrader.batch import Batch

        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as book:
            return Batch(self, book, name).grade(students)


class KitClearSolutions(ClearSolutions):  # type: ignore[misc]
    """Puts in our stubs. nbgrader's own would make each unanswered question raise an error."""

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        if "stub" not in cell.metadata.get("neuronkit", {}):
            return tuple(super().preprocess_cell(cell, resources, cell_index))
        cell.source = cell.metadata.neuronkit.pop("stub")
        return cell, resources


class KitGenerateAssignment(GenerateAssignment):  # type: ignore[misc]
    preprocessors: list[Any]

    def start(self) -> None:
        self.preprocessors = [KitClearSolutions if each is ClearSolutions else each for each in self.preprocessors]
        super().start()


class KitCsvExport(CsvExportPlugin):  # type: ignore[misc]
    """Leaves cells empty in place of the 0.0 that nbgrader gives to work that we could not grade."""

    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        if unscored := self._unscored(gradebook):
            path = Path(self.to or "grades.csv")
            path.write_text("".join(self._blanked(line, unscored) for line in path.read_text().splitlines(True)))

    def _unscored(self, gradebook: Any) -> set[tuple[str, str]]:
        """Each assignment of ours and student with an item that has no score, or that staff must look at again."""
        waiting = (
            gradebook.db.query(Assignment.name, SubmittedAssignment.student_id)
            .select_from(Grade)
            .join(GradeCell, GradeCell.id == Grade.cell_id)
            .join(SubmittedNotebook, SubmittedNotebook.id == Grade.notebook_id)
            .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
            .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
            .filter(Grade.auto_score.is_(None) | Grade.needs_manual_grade)
            .filter(Grade.manual_score.is_(None) | (Grade.needs_manual_grade & SubmittedNotebook.flagged))
            .filter(GradeCell.max_score > 0)
        )
        return {(name, student) for name, student in waiting if suites_of(self.parent.coursedir.root, name).is_dir()}

    def _blanked(self, line: str, unscored: set[tuple[str, str]]) -> str:
        # Cells are never quoted, so they are counted from the two ends: the names between may hold commas.
        cells = line.split(",")
        if len(cells) < 11 or (cells[0], cells[3]) not in unscored:
            return line
        self.log.warning("%s has no score for %s yet: it needs a manual grade.", cells[3], cells[0])
        return ",".join([*cells[:-4], "", "", "", cells[-1]])
