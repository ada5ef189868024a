"""An assignment as the judge needs it: plain data, quick to import and to send to a worker."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from neuronkit.model.personal_numbers import PersonalForm

ENGINE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float
    memory_mb: int
    file_mb: int


@dataclass(frozen=True)
class Question:
    """A variable that the student fills in. The model answer is that variable's value in the solution."""

    name: str
    kind: Literal["number", "choice", "written", "computed", "id"]
    title: str
    ask: str
    exercise: str = "questions"
    share: float = 1.0
    options: dict[str, str] = field(default_factory=dict)
    wrong: dict[str, str] = field(default_factory=dict)  # an option or a number, and why it is wrong
    within: float = 0.0
    rubric: str = ""
    model_text: str = ""  # of a written question
    personal: PersonalForm | None = None  # with personal numbers on; `ask` and `wrong` keep the usual figures
    answer_in: Literal["variable", "text", "code", "plot", "review"] = "variable"
    reviewed: tuple[str, ...] = ()  # for a review, the names whose code the TA reads


@dataclass(frozen=True)
class Cell:
    """One cell of the annotated source. Markdown has lost its comment marks; a question's text is its assignment."""

    kind: Literal["markdown", "code", "exercise", "demo", "question", "check", "prelude"]
    text: str
    name: str = ""  # the exercise or question that the student works on here
    folded: bool = False  # a notebook shows only its first line
    stub: str | None = None  # what students get in place of the text, if it holds a solution or an answer
    names: tuple[str, ...] = ()  # the graded names of an exercise, or what else a check reads
    forbidden: tuple[str, ...] = ()  # what those may not use
    peer_name: str = ""  # of a check: what nbgrader or otter calls the tests that stood in its place
    or_at_end: bool = False  # of a check: the work also counts as it stands at its end, if that earns more

    @property
    def public_text(self) -> str:
        return self.text if self.stub is None else self.stub


@dataclass(frozen=True)
class Assignment:
    name: str
    root: Path  # the course folder
    cells: tuple[Cell, ...]
    questions: tuple[Question, ...]
    seed: int
    allowed_imports: tuple[str, ...]
    limits: Limits
    others: dict[str, tuple[str, ...]]  # the functions of the course's other assignments
    points: dict[str, float] = field(default_factory=dict)  # for the handout to print; judging never reads them

    @property
    def stem(self) -> str:
        return self.name.replace("-", "_")

    @property
    def solution_path(self) -> Path:
        return solution_path(self.root, self.name)

    @property
    def suite_folder(self) -> Path:
        return self.root / "autograder" / "suites" / self.name

    @cached_property
    def code_exercises(self) -> dict[str, tuple[str, ...]]:
        """The graded names of each exercise that is code. Usually there is one, and the exercise is named after it."""
        exercises: dict[str, tuple[str, ...]] = {}
        for cell in (cell for cell in self.cells if cell.kind == "exercise"):
            exercises[cell.name] = tuple(dict.fromkeys([*exercises.get(cell.name, ()), *cell.names]))
        return exercises

    @cached_property
    def functions(self) -> tuple[str, ...]:
        """The graded functions, classes and variables, in the lesson's order."""
        return tuple(dict.fromkeys(name for names in self.code_exercises.values() for name in names))

    @cached_property
    def checks(self) -> dict[str, Cell]:
        """For an exercise that is marked as the work stands at one place, and not at its end, the cell there."""
        return {cell.name: cell for cell in self.cells if cell.kind == "check"}

    @cached_property
    def prelude(self) -> str:
        """Hidden code that the grader runs before each cell of the work, such as a seed."""
        return "\n".join(cell.text for cell in self.cells if cell.kind == "prelude")

    @cached_property
    def forbidden(self) -> dict[str, tuple[str, ...]]:
        """What each graded name may not use, if there is anything."""
        return {name: cell.forbidden for cell in self.cells if cell.forbidden for name in cell.names}

    @cached_property
    def exercises(self) -> tuple[str, ...]:
        """Everything that the suites score: the code, then each group of questions."""
        groups = (question.exercise for question in self.questions if question.kind != "written")
        return tuple(dict.fromkeys([*self.code_exercises, *groups]))

    @cached_property
    def id_question(self) -> Question | None:
        """Where the student types the id that their figures are drawn from. There is none without personal numbers."""
        return next((question for question in self.questions if question.kind == "id"), None)

    def names_of(self, exercise: str) -> tuple[str, ...]:
        """The graded names that an exercise's tests mark."""
        questions = (question.name for question in self.questions if question.exercise == exercise)
        return self.code_exercises.get(exercise) or tuple(questions)

    def names_used_by(self, exercise: str) -> tuple[str, ...]:
        """The names that it marks, and any others of the student's that its tests read."""
        return (*self.names_of(exercise), *(self.checks[exercise].names if exercise in self.checks else ()))

    @cached_property
    def loaded_names(self) -> tuple[str, ...]:
        """Every name of a submission that a test may ask for."""
        return (*self.graded_names, *(name for check in self.checks.values() for name in check.names))

    @cached_property
    def graded_names(self) -> tuple[str, ...]:
        return (*self.functions, *(question.name for question in self.questions))


def solution_path(root: Path, name: str) -> Path:
    """solution.py, or the notebook that stands in its place."""
    script, notebook = (root / "solutions" / name / f"solution.{suffix}" for suffix in ("py", "ipynb"))
    return notebook if notebook.is_file() and not script.is_file() else script


def answer_heading(question: str) -> str:
    """The words that start the cell in which a student answers with text, code or a plot."""
    return f"Your answer to {question}"
