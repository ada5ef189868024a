"""Writing one assignment's scores into nbgrader's database. What staff entered there is never changed."""

from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import load_only

from neuronkit.gradebook.scoring import maxima
from neuronkit.integrations.nbgrader import grade_id
from neuronkit.integrations.nbgrader.notebook import Master
from neuronkit.model.assignment import Assignment
from neuronkit.model.config import AssignmentSettings
from neuronkit.model.errors import UserError
from neuronkit.model.records import StudentGrade


class Recorder:
    def __init__(self, book: api.Gradebook, assignment: Assignment, settings: AssignmentSettings, config: Any) -> None:
        """`config` is nbgrader's."""
        self._book, self._name = book, assignment.name
        self._late = AssignLatePenalties(config=config)
        self._late.init_plugin()
        # The assignment's cells are needed for every student, and would be loaded again after every commit.
        book.db().expire_on_commit = False
        self._notebook = _find_notebook(book, assignment)
        self.masters = _masters(self._notebook)
        wanted = {grade_id(item, written=item not in settings.points): item for item in maxima(settings)}
        points = {name: master.points for name, master in self.masters.items() if master.points is not None}
        if points != {name: maxima(settings)[item] for name, item in wanted.items()}:
            raise UserError(
                f"nbgrader's points for {assignment.name} are not those of grading_config.yml. Run `neuronkit release "
                f"--for nbgrader` again, and then `nbgrader generate_assignment {assignment.name} --force`."
            )
        self._items = {cell.id: wanted[cell.name] for cell in self._notebook.grade_cells}

    def record(self, student: str, grade: StudentGrade, timestamp: datetime | None, *, own_penalty: bool) -> bool:
        """Returns whether nbgrader now holds just what `grade` says, with nothing of its own added."""
        submission, notebook = self._submission(student)
        is_new_work, submission.timestamp = submission.timestamp != timestamp, timestamp
        # nbgrader's indexes start with the cell, so naming the cells saves a scan of the whole course.
        cell_grades = self._rows(api.Grade, notebook_id=notebook.id).filter(api.Grade.cell_id.in_(self._items)).all()
        for cell_grade in cell_grades:
            score = grade.marks[self._items[cell_grade.cell_id]].score
            if cell_grade.manual_score is None:
                cell_grade.needs_manual_grade = score is None or bool(grade.holds)
            elif is_new_work or grade.holds or cell_grade.auto_score != score:
                # The manual grade stays, and staff look again. A script that sets one may leave it needed, too, so
                # the flag is what tells the export that it is out of date.
                cell_grade.needs_manual_grade = notebook.flagged = True
            cell_grade.auto_score = score
        penalty = grade.late_penalty if own_penalty else self._penalty(student, submission, notebook)
        notebook.late_submission_penalty = penalty or None
        self._book.db.commit()
        by_hand = any(cell_grade.manual_score is not None or cell_grade.extra_credit for cell_grade in cell_grades)
        comments = self._book.db.query(api.Comment.manual_comment).filter_by(notebook_id=notebook.id)
        comments = comments.filter(api.Comment.cell_id.in_([cell.id for cell in self._notebook.solution_cells]))
        return not by_hand and not any(text for (text,) in comments) and penalty == grade.late_penalty

    def _rows(self, table: Any, **where: str) -> Any:
        """Without the computed columns: nbgrader works out each total with a scan of every grade in the course."""
        stored = [getattr(table, column.key) for column in table.__table__.columns]
        return self._book.db.query(table).options(load_only(*stored)).filter_by(**where)

    def _submission(self, student: str) -> tuple[Any, Any]:
        if not self._rows(api.Student, id=student).first():
            self._book.add_student(student)
        where = {"student_id": student, "assignment_id": self._notebook.assignment_id}
        submission = self._rows(api.SubmittedAssignment, **where).first()
        submission = submission or self._book.add_submission(self._name, student)
        where = {"assignment_id": submission.id, "notebook_id": self._notebook.id}
        return submission, self._rows(api.SubmittedNotebook, **where).one()

    def _penalty(self, student: str, submission: Any, notebook: Any) -> float:
        """By the nbgrader course's due date, extensions and late policy."""
        if submission.total_seconds_late <= 0:
            return 0.0
        earned = self._book.db.query(api.SubmittedNotebook.score).filter_by(id=notebook.id).scalar()
        penalty = self._late.plugin_inst.late_submission_penalty(student, earned, submission.total_seconds_late)
        return float(min(max(penalty or 0.0, 0.0), earned))


def _find_notebook(book: api.Gradebook, assignment: Assignment) -> Any:
    try:
        notebook = book.find_notebook(assignment.stem, assignment.name)
    except api.MissingEntry:
        raise UserError(f"nbgrader does not know {assignment.name} yet. Run `nbgrader generate_assignment`.") from None
    if len(notebook.assignment.notebooks) > 1 or notebook.task_cells:
        raise UserError(f"{assignment.name} has notebooks or tasks that are not ours. Move them to another assignment.")
    return notebook


def _masters(notebook: Any) -> dict[str, Master]:
    points = {cell.name: cell.max_score for cell in notebook.grade_cells}
    answers = {cell.name for cell in notebook.solution_cells}
    return {
        cell.name: Master(cell.source, cell.name in answers, points.get(cell.name))
        for cell in notebook.source_cells
        if cell.name in answers or cell.name in points
    }
