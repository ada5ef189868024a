"""Finding a course folder and loading what it holds."""

import re
from pathlib import Path

from neuronkit.model.assignment import Assignment, Limits, solution_path
from neuronkit.model.config import CONFIG_NAME, AssignmentSettings, Config
from neuronkit.model.errors import UserError
from neuronkit.model.files import decode
from neuronkit.model.solution_file import read_source
from neuronkit.model.validation import InvalidYamlError, Keys, YamlDocument, suggestion


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        try:
            self._document = YamlDocument(decode((self.root / CONFIG_NAME).read_bytes()), CONFIG_NAME)
            self.config = self._document.validate(Config)
        except InvalidYamlError as error:
            raise UserError(str(error)) from None
        default, names = self.config.default_assignment, self.config.assignments
        if default not in names:
            raise self._fault(("default_assignment",), f"`{default}` is not an assignment.{suggestion(default, names)}")

    @classmethod
    def find(cls) -> Course:
        """The course that holds the working folder."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / CONFIG_NAME).is_file():
                return cls(folder)
        raise UserError(f"There is no {CONFIG_NAME} here or above. Go to a course, or make one: neuronkit init DIR")

    def settings(self, assignment: Assignment) -> AssignmentSettings:
        return self.config.assignments[assignment.name]

    def assignment(self, name: str | None = None) -> Assignment:
        name, known = name or self.config.default_assignment, self.config.assignments
        if name not in known:
            raise UserError(
                f"{CONFIG_NAME} has no assignment `{name}`, only {', '.join(known)}.{suggestion(name, known)}"
            )
        if not solution_path(self.root, name).is_file():
            folders = (path.name for path in self.root.glob("solutions/*"))
            raise self._fault(
                ("assignments", name), f"solutions/{name}/solution.py is missing.{suggestion(name, folders)}"
            )
        settings = known[name]
        cells, questions = read_source(solution_path(self.root, name), personal_numbers=settings.personal_numbers)
        others = {other: self._defined_in(other) for other in known if other != name}
        limits = Limits(**self.config.limits.model_dump())
        points = settings.points | settings.written_points
        allowed = self.config.allowed_imports if settings.allowed_imports is None else settings.allowed_imports
        assignment = Assignment(name, self.root, cells, questions, self.config.seed, allowed, limits, others, points)
        self._check_rubric(assignment)
        return assignment

    def _defined_in(self, name: str) -> tuple[str, ...]:
        # Not `read_source`: a half-written assignment must not stop the grading of a finished one.
        path = solution_path(self.root, name)
        text = path.read_text("utf-8") if path.is_file() else ""
        return tuple(re.findall(r'^(?: +")?(?:def|class) (\w+)', text, flags=re.MULTILINE))  # A notebook quotes lines.

    def _check_rubric(self, assignment: Assignment) -> None:
        settings, keys = self.settings(assignment), ("assignments", assignment.name)
        written = tuple(question.name for question in assignment.questions if question.kind == "written")
        tables = [
            ("points", settings.points, assignment.exercises),
            ("written_points", settings.written_points, written),
        ]
        for table, given, known in tables:
            for key in given:
                if key not in known:
                    raise self._fault((*keys, table, key), f"the assignment has no such item.{suggestion(key, known)}")
        for exercise in assignment.exercises:
            if exercise not in settings.points:
                raise self._fault(
                    (*keys, "points"), f"`{exercise}` has no points. Add a line for it, with 0 if need be."
                )
        if not any(settings.points.values()):
            raise self._fault((*keys, "points"), "at least one exercise needs points.")

    def _fault(self, keys: Keys, message: str) -> UserError:
        return UserError(self._document.explain(keys, message))
