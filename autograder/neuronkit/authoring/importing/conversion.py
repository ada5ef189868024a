"""From a lesson to an assignment of ours: the text of its solution.py and of its suite, and its points."""

import ast
import json
import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from neuronkit.authoring.importing.carrying_tests import (
    NotCarried,
    NotebookStatement,
    TestBody,
    body_of,
    free_names,
    needed_statements,
    statements_of,
    without_nose,
)
from neuronkit.authoring.importing.lesson import (
    Code,
    Lesson,
    ManualQuestion,
    NotebookError,
    Part,
    TestCell,
    TestGroup,
    Text,
)
from neuronkit.model.solution_markers import END_SOLUTION, MarkedCode, names_set_by, refuse_markers, without_markers
from neuronkit.model.solution_script import commented, without_magics
from neuronkit.source.magics import python_of
from neuronkit.source.statements import FUNCTIONS, IMPORTS, without_margin
from neuronkit.source.written_answers import draws

_FROM_THE_SUITE = {"prints": "prints", "isinstance": "is_instance as isinstance", "type": "type_of as type"}
_USES_NOTHING = "uses none of the student's functions or variables"
_LONGEST_NAME = 60
TestPart = tuple[int, Literal["whole", "visible"]]  # of the test in the cell with that number


@dataclass(frozen=True)
class UncarriedTest:
    """A test cell that could not be carried. If it has points, they go to a question that a TA marks."""

    test: TestCell
    reason: str
    question: str


@dataclass
class _CodeCell:
    code: str
    is_answer: bool = False
    exercise: str = ""
    names: list[str] = field(default_factory=list)  # that the exercise marks

    @property
    def sets(self) -> list[str]:
        return list(dict.fromkeys(name for node in ast.parse(self.code).body for name in names_set_by(node)))

    def __str__(self) -> str:
        marker = " ungraded" * bool(MarkedCode(self.code).solutions)
        marker = f" exercise {self.exercise}: {', '.join(self.names)}" if self.exercise else marker
        is_plain = (self.exercise,) == tuple(self.names) == MarkedCode(self.code).results
        marker = "" if is_plain else marker
        return f"# %%{marker}\n{without_nose(self.code)}"


@dataclass(frozen=True)
class _CarriedTest:
    test: TestCell
    whole: TestBody
    visible: TestBody | None  # of the part that students see


class Conversion:
    """Converts a lesson, part by part. `failures` has the reason for each test that is known not to work here.

    In a `trial`, no test is joined to others, and one of nbgrader's fails if it gives partial credit.
    """

    def __init__(self, lesson: Lesson, failures: Mapping[TestPart, str], *, trial: bool = False) -> None:
        self._tool, self._failures, self._is_trial = lesson.tool, failures, trial
        self._prelude, self._module_classes = lesson.prelude, lesson.module_classes
        self._cells: list[str | _CodeCell] = []
        self._above: list[NotebookStatement] = []
        self._hidden: set[NotebookStatement] = set()  # of `_above`
        self._answers: list[_CodeCell] = []
        self._since_tests: list[_CodeCell] = []
        codes = (each.code for each in (*lesson.parts, *lesson.tests) if isinstance(each, Code | TestCell))
        self._variables = {name for code in codes for each in statements_of(_python(code)) for name in each.binds}
        self._taken = {"questions"}
        self.suite: dict[str, str] = {}  # by exercise
        self.points: dict[str, float] = {}
        self.written_points: dict[str, float] = {}
        self.parts_by_check: dict[str, TestPart] = {}
        self.left_out: list[UncarriedTest] = []
        self.for_everyone: list[TestCell] = []  # No work can fail these.
        for part in lesson.parts:
            self._add(part)

    @property
    def source(self) -> str:
        prelude = [f"# %% before each cell\n{self._prelude}"] * bool(self._prelude)
        return "\n\n".join([*prelude, *map(str, self._cells)]) + "\n"

    def _add(self, part: Part) -> None:
        if isinstance(part, TestGroup):
            return self._add_tests(part)
        try:
            if isinstance(part, Text):
                refuse_markers(part.markdown)
                self._cells += [f"# %% [markdown]\n{commented(part.markdown.strip())}"] * bool(part.markdown.strip())
            elif isinstance(part, Code):
                self._add_code(part)
            else:
                self._add_question(part)
        except SyntaxError as error:
            raise NotebookError(part.cell, f"line {error.lineno}: {error.msg}.") from None

    def _add_code(self, part: Code) -> None:
        code = _python(part.code)
        if not part.is_answer and part.code.strip() and not _is_python(code):
            return self._add(Text(part.cell, f"```\n{part.code}\n```"))  # such as a shell script, or a planted error
        if code:
            MarkedCode(code)
            self._run_past(code, "answer" if part.is_answer else "given")
            self._cells.append(cell := _CodeCell(code, part.is_answer))
            self._answers += [cell] * part.is_answer
            self._since_tests += [cell] * part.is_answer

    def _run_past(self, code: str, origin: Literal["given", "answer"]) -> None:
        """Take note of the handout's code. What it needs from a visible test goes into the handout above it."""
        statements = statements_of(code)
        visible = [each for each in self._above if each not in self._hidden]
        needed = needed_statements(free_names(statements), visible)[0]
        if from_tests := [each for origin, each in visible if origin == "test" and each in needed]:
            self._cells.append(_CodeCell("\n".join(ast.unparse(each.node) for each in from_tests)))
            self._above += (NotebookStatement("given", each) for each in from_tests)
        for each in statements:
            is_class = isinstance(each.node, ast.ImportFrom) and each.binds & self._module_classes
            self._above.append(NotebookStatement("class" if is_class else origin, each))

    def _add_question(self, question: ManualQuestion) -> str:
        """Returns its name."""
        name = self._new_name(question.name, self._variables)
        self.written_points[name] = question.points
        refuse_markers(question.ask)
        header = {"title": _title(question.name), "ask": question.ask, "kind": question.kind, "of": question.reviewed}
        header["rubric"] = without_markers(question.rubric)
        if question.kind == "text":
            self._cells.append(f"# %% question\n{_header(header)}\n{name} = {without_markers(question.model)!r}")
        elif question.kind == "review":
            self._cells.append(f"# %% question {name}\n{_header(header)}")
        else:
            self._add_code_question(question, name, header)
        return name

    def _add_code_question(self, question: ManualQuestion, name: str, header: dict[str, Any]) -> None:
        code = _python(question.model)
        MarkedCode(code)
        code = code if statements_of(code) else code.replace(END_SOLUTION, f"pass\n{END_SOLUTION}", 1) or "pass"
        self._run_past(code, "answer")
        header["kind"] = "plot" if draws(code) else "code"
        self._cells.append(f"# %% question {name}\n{_header(header)}\n\n{without_nose(code)}")

    def _add_tests(self, group: TestGroup) -> None:
        carried, reasons = [], {}
        for test in group.tests:
            try:
                carried.append(self._carried(test))
            except NotCarried as reason:
                reasons[test] = str(reason)
            self._run_past_test(test, is_carried=test not in reasons)
        if not any(each.whole.names for each in carried):
            carried, reasons = [], {test: reasons.get(test, _USES_NOTHING) for test in group.tests}
        if group.all_or_nothing and reasons and not self._is_trial:
            together = "must pass together with one that could not be carried"
            carried, reasons = [], {test: reasons.get(test, together) for test in group.tests}
        if carried:
            self._add_exercise(group, carried)
        for test, why in reasons.items():
            self._leave_out(test, why)
        self._since_tests = []

    def _carried(self, test: TestCell) -> _CarriedTest:
        if reason := self._failures.get((test.cell, "whole")):
            raise NotCarried(reason)
        code, shown = _python(test.code), _python(test.visible_code)
        visible_above = [each for each in self._above if each not in self._hidden]
        whole = body_of(code, self._above, test.output, gives_points=self._is_trial and self._tool == "nbgrader")
        if not (whole.names or whole.is_constant):
            raise NotCarried(_USES_NOTHING)
        if not _is_python(shown) or (test.cell, "visible") in self._failures:
            return _CarriedTest(test, whole, None)
        visible = body_of(shown, visible_above, test.output, gives_points=False)
        return _CarriedTest(test, whole, visible if visible.names else None)

    def _run_past_test(self, test: TestCell, is_carried: bool) -> None:
        """Of a test that was not carried, later ones get only what they cannot have from anywhere else."""
        known = {name for each in self._above for name in each.statement.binds}
        visible = {each.text for each in statements_of(_python(test.visible_code))}
        for statement in statements_of(_python(test.code)):
            is_import = isinstance(statement.node, IMPORTS)
            if is_carried or not statement.binds & known:
                self._above.append(found := NotebookStatement("test", statement))
                self._hidden |= {found} if statement.text not in visible and not is_import else set()

    def _add_exercise(self, group: TestGroup, tests: list[_CarriedTest]) -> None:
        bodies = [body for each in tests for body in (each.whole, each.visible) if body]
        used = list(dict.fromkeys(name for body in bodies for name in body.names))
        cells = self._cells_marked_by(used)
        marked = [name for cell in cells for name in cell.names]
        is_one_function = self._tool == "nbgrader" and len(marked) == 1 and self._is_definition(marked[0])
        name = self._new_name(marked[0] if is_one_function and marked[0] not in self._taken else group.peer_name)
        for cell in cells:
            cell.exercise = name
        header = {"reads": [each for each in used if each not in marked], "was": group.peer_name}
        # otter tests at the check, or at the end if the check cannot run, as it cannot in a renamed notebook.
        at_end = "\n# or_at_end: true" * (self._tool == "otter")
        self._cells.append(f"# %% check {name}\n{_header(header)}{at_end}")
        self.for_everyone += (each.test for each in tests if each.whole.is_constant and not group.all_or_nothing)
        self.points[name] = sum(each.test.points for each in tests)
        self.suite[name] = self._suite_file(name, tests, bodies, group.all_or_nothing and not self._is_trial)

    def _cells_marked_by(self, used: list[str]) -> list[_CodeCell]:
        """The answer cells that tests with these names mark. Tests of earlier work get an empty one."""
        last = {name: cell for cell in self._answers for name in cell.sets if name in used}
        free = [cell for cell in self._answers if not cell.exercise and any(cell is each for each in last.values())]
        for cell in free:
            cell.names = [name for name in cell.sets if last.get(name) is cell]
        if not free:
            for cell in self._since_tests:
                cell.names = list(MarkedCode(cell.code).results)
            free = [cell for cell in self._since_tests if cell.names]
        if not free:
            free = [
                _CodeCell("# This marks your work above. There is nothing to write here.", names=list(last or used))
            ]
            self._cells += free
        return free

    def _is_definition(self, name: str) -> bool:
        nodes = [each.statement.node for each in self._above if name in each.statement.binds]
        return bool(nodes) and isinstance(nodes[-1], (*FUNCTIONS, ast.ClassDef))

    def _suite_file(self, exercise: str, tests: list[_CarriedTest], bodies: list[TestBody], as_one: bool) -> str:
        functions, names, has_points = [], [], any(each.test.points for each in tests)
        for number, each in enumerate(tests, start=1):
            test, name = each.test, _identifier(each.test.name)
            names.append(name := f"{name}_{number}" if name in names else name)
            self.parts_by_check[f"{exercise}.{name}"] = test.cell, "whole"
            self.parts_by_check[f"{exercise}.{name}_visible"] = test.cell, "visible"
            title = _first_words(test.visible_code) or f"Test {number}"
            is_visible = each.visible == each.whole
            if each.visible and not is_visible:
                functions.append(_function(f"{name}_visible", f"{title} (the visible part)", each.visible, 0, True))
            share = 0 if as_one else test.points if has_points else 1
            functions.append(_function(name, title, each.whole, share, is_visible))
        if as_one:
            calls = TestBody("\n".join(f"    test_{name}(student)" for name in names), (), ())
            functions.append(_function("all_together", "Passes every test", calls, 1, False))
        called = re.findall(r"(?<![\w.])(\w+)\(", "\n".join(functions))
        imported = ["notebook_test", "share", *(ours for name, ours in _FROM_THE_SUITE.items() if name in called)]
        stars = dict.fromkeys(line for body in bodies for line in body.star_imports)
        cells = ", ".join(str(each.test.cell) for each in tests)
        start = [f'"""Imported from {self._tool}: cell {cells}."""\n', *stars]
        start.append(f"from neuronkit.suite import {', '.join(sorted(imported))}")
        return "\n\n\n".join(["\n".join(start), *functions]) + "\n"

    def _leave_out(self, test: TestCell, reason: str) -> None:
        names = list(dict.fromkeys(name for cell in self._since_tests or self._answers[-1:] for name in cell.sets))
        rubric = f"Give the points if the work would pass this test:\n\n{test.code.strip()}"
        review = ManualQuestion(test.cell, test.name, test.points, "review", "", "", rubric, names)
        self.left_out.append(UncarriedTest(test, reason, self._add_question(review) if test.points else ""))

    def _new_name(self, wanted: str, variables: Iterable[str] = ()) -> str:
        name = _identifier(wanted)
        while name.lower() in self._taken or name in variables:
            name += "_"
        self._taken.add(name.lower())
        return name


def _python(code: str) -> str:
    """A cell's code without IPython's commands, and without a line that would start a cell of ours."""
    return re.sub(r"(?m)^# %%", "# -", without_magics(without_margin(python_of(code)))).strip("\n").rstrip()


def _is_python(code: str) -> bool:
    try:
        return bool(ast.parse(code) and code)
    except SyntaxError, ValueError:
        return False


def _identifier(text: str) -> str:
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text))[:_LONGEST_NAME]
    return name if name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" else f"q_{name}"


def _title(name: str) -> str:
    """nbgrader makes up ids such as cell-938593c4a215c6cc, which would mean nothing as a heading."""
    return f"Question {name[5:9]}" if re.fullmatch(r"cell-[0-9a-f]{16}", name) else name.replace("_", " ")


def _first_words(code: str) -> str:
    """The docstring or the comment that a test starts with."""
    found = re.match(r"""\s*(?:"{3}|'{3}|#+)\s*(\w.*?)[\s#]*(?:"{3}|'{3}|$)""", code, flags=re.MULTILINE)
    return found[1][:200] if found else ""


def _header(settings: Mapping[str, object]) -> str:
    kept = {key: value for key, value in settings.items() if value or key == "ask"}
    lists = "".join(f"{key}: [{', '.join(value)}]\n" for key, value in kept.items() if isinstance(value, list))
    texts = "".join(_yaml_text(key, value) for key, value in kept.items() if isinstance(value, str))
    return commented((lists + texts).rstrip("\n"))


def _yaml_text(key: str, text: str) -> str:
    style = "|" if "\n" in text else None
    return f"{key}: {yaml.safe_dump([text.strip()], default_style=style, allow_unicode=True, width=10**6)[2:]}"


def _function(name: str, title: str, body: TestBody, share: float, is_visible: bool) -> str:
    option = "visible=True" if is_visible else "for_everyone=True" * body.is_constant
    decorators = f"@share({share:.10g})\n@notebook_test({option})"
    docstring = f'    ""{json.dumps(title, ensure_ascii=False)}""\n'
    return f"{decorators}\ndef test_{name}(student):\n{docstring}{body.lines.replace(docstring, '', 1)}"
