"""A notebook that is imported into a new course, and graded both by us and by the tool that it was written for."""

import collections
import contextlib
import json
import sqlite3

import pytest
from authoring.conftest import Instructor
from authoring.peer_notebooks import write_notebook
from integrations.tools import run

from neuronkit.judge.pool import Worker
from neuronkit.model.course import Course
from neuronkit.model.records import Work

CONFIG = "seed: 81726354\ndefault_assignment: old\nassignments:\n  old:\n    points: {f: 1}\n"


def new_course(folder):
    (folder / "course").mkdir()
    (folder / "course/grading_config.yml").write_text(CONFIG)
    return Instructor(folder / "course")


class Imported:
    def __init__(self, folder, source, cells):
        self.folder, self.cells, self.instructor = folder, cells, new_course(folder)
        self.output = self.instructor.run("import", write_notebook(folder / source, cells), "--name", "lab")
        self.assignment = Course(self.instructor.root).assignment("lab")

    def judge(self, works):
        with contextlib.closing(Worker(self.assignment)) as worker:
            return {name: worker.judge(Work("lab.ipynb", text.encode())).judgement for name, text in works.items()}

    def scores(self, judgement):
        points = self.assignment.points
        return {name: round(points[name] * result.credit(0), 2) for name, result in judgement.exercises.items()}

    def released_by_nbgrader(self):
        pytest.importorskip("nbgrader")
        run(["nbgrader", "generate_assignment", "lab"], self.folder)
        return self.folder / "release/lab/lab.ipynb"

    def nbgraders_scores(self, works):
        for name, text in works.items():
            (self.folder / f"submitted/{name}/lab").mkdir(parents=True)
            (self.folder / f"submitted/{name}/lab/lab.ipynb").write_text(text)
        run(["nbgrader", "autograde", "lab"], self.folder)
        scores = collections.defaultdict(dict)
        with contextlib.closing(sqlite3.connect(self.folder / "gradebook.db")) as database:
            for student, cell, score in database.execute(
                "SELECT a.student_id, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id "
                "JOIN submitted_notebook n ON n.id = g.notebook_id "
                "JOIN submitted_assignment a ON a.id = n.assignment_id"
            ):
                scores[student][cell] = score or 0
        return scores

    def released_by_otter(self):
        pytest.importorskip("otter")
        run(["otter", "assign", "lab.ipynb", "../dist", "--no-run-tests", "--no-pdfs"], self.folder / "source")
        return self.folder / "dist/student/lab.ipynb"

    def otters_scores(self, works, filename="lab.ipynb"):
        scores, [grader] = {}, self.folder.glob("dist/autograder/*.zip")
        for name, text in works.items():
            (self.folder / filename).write_text(text)
            run(["otter", "run", filename, "-a", grader], self.folder)
            tests = json.loads((self.folder / "results.json").read_text())["tests"]
            scores[name] = {test["name"]: test["score"] for test in tests if "score" in test}
        return scores
