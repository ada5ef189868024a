"""A notebook of nbgrader's or otter's, read into parts that are the same for both."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Text:
    cell: int
    markdown: str


@dataclass(frozen=True)
class Code:
    cell: int
    code: str  # with its solutions between our markers
    is_answer: bool = False  # the student works in it


@dataclass(frozen=True)
class ManualQuestion:
    cell: int
    name: str
    points: float
    kind: Literal["text", "code", "review"]
    model: str  # the model answer
    ask: str = ""
    rubric: str = ""
    reviewed: list[str] = field(default_factory=list)  # the names whose code a review is of


@dataclass(frozen=True)
class TestCell:
    cell: int
    name: str
    points: float
    code: str  # all of it
    visible_code: str  # the part that students see
    output: str | None = None  # that otter expects


@dataclass(frozen=True)
class TestGroup:
    """Tests that run at one place in the notebook. They become one exercise."""

    peer_name: str  # otter's question, or the id of nbgrader's first cell
    tests: list[TestCell]
    all_or_nothing: bool = False


Part = Text | Code | ManualQuestion | TestGroup


@dataclass(frozen=True)
class Lesson:
    tool: Literal["nbgrader", "otter"]
    parts: list[Part]
    files: list[str] = field(default_factory=list)  # that its settings give to students
    hidden_files: list[str] = field(default_factory=list)
    prelude: str = ""  # hidden code that the grader runs before each cell
    module_classes: frozenset[str] = frozenset()  # that the modules beside the notebook define

    @property
    def tests(self) -> list[TestCell]:
        return [test for part in self.parts if isinstance(part, TestGroup) for test in part.tests]


class NotebookError(Exception):
    """What is wrong in one cell of the notebook."""

    def __init__(self, cell: int, message: str) -> None:
        super().__init__(f"cell {cell}: {message}")
