"""Reading an nbgrader source notebook."""

import re
from typing import Any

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
from neuronkit.model.solution_markers import BEGIN_SOLUTION, END_SOLUTION
from neuronkit.model.solution_script import markdown_of

_SETS_A_NAME = re.compile(r"^[^#\n]*?(?:\w\]?\s*[-+*/]?=(?!=)|\bdef |\bclass )", re.MULTILINE)


def is_nbgrader(notebook: Any) -> bool:
    return any(cell.metadata.get("nbgrader", {}).get(role) for cell in notebook.cells for role in ("grade", "solution"))


def read_nbgrader(notebook: Any) -> Lesson:
    parts: list[Part] = []
    group: TestGroup | None = None  # that the next test joins, if no code has changed a name since
    for number, cell in enumerate(notebook.cells, start=1):
        roles = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "code" and roles.get("grade") and not roles.get("solution"):
            test = _test(number, cell.source, roles)
            if not group:
                parts.append(group := TestGroup(test.name, []))
            group.tests.append(test)
        elif cell.cell_type == "code":
            parts.append(_code(number, cell.source, roles))
            group = None if roles.get("solution") or _SETS_A_NAME.search(cell.source) else group
        else:
            parts += _text(number, markdown_of(cell), roles)
    return Lesson("nbgrader", parts)


def _test(number: int, code: str, roles: Any) -> TestCell:
    visible, _ = _split(number, code, "HIDDEN TESTS")
    whole = re.sub(r"(?m)^.*(?:BEGIN|END) HIDDEN TESTS.*\n?", "", code)
    return TestCell(number, _name(number, roles), _points(number, roles), whole, visible)


def _code(number: int, code: str, roles: Any) -> Part:
    code, _ = _split(number, code, "HIDDEN TESTS")
    if not roles.get("solution"):
        return Code(number, code)
    if "checksum" in roles and "YOUR CODE HERE" in code and "BEGIN SOLUTION" not in code:
        raise NotebookError(number, "this is the notebook that students get. Import the one in nbgrader's source/.")
    code = re.sub(r"(?m)^([ \t]*).*((?:BEGIN|END) SOLUTION).*$", r"\1# \2", code)
    if BEGIN_SOLUTION not in code:
        code = f"{BEGIN_SOLUTION}\n{code}\n{END_SOLUTION}"
    if roles.get("grade"):
        return ManualQuestion(number, _name(number, roles), _points(number, roles), "code", code)
    return Code(number, code, is_answer=True)


def _text(number: int, markdown: str, roles: Any) -> list[Part]:
    markdown, scheme = _split(number, markdown, "MARK SCHEME")
    shown, model = _split(number, markdown, "SOLUTION")
    name, points = _name(number, roles), _points(number, roles) if roles.get("grade") or roles.get("task") else 0.0
    if roles.get("task"):
        return [Text(number, shown), ManualQuestion(number, name, points, "review", "", rubric=f"{scheme}\n{model}")]
    if roles.get("solution"):
        return [ManualQuestion(number, name, points, "text", model or markdown, shown * bool(model), scheme)]
    return [Text(number, shown)]


def _split(number: int, text: str, region: str) -> tuple[str, str]:
    """What lies outside the regions of that name, and what lies inside them."""
    pattern = re.compile(rf"^[^\n]*BEGIN {region}[^\n]*\n(.*?)^[^\n]*END {region}[^\n]*\n?", re.MULTILINE | re.DOTALL)
    outside = pattern.sub("", text)
    if re.search(f"(?:BEGIN|END) {region}", outside):
        raise NotebookError(number, f"each `BEGIN {region}` needs its `END {region}`, on a later line.")
    return outside.strip("\n"), "".join(pattern.findall(text)).strip("\n")


def _name(number: int, roles: Any) -> str:
    return str(roles.get("grade_id") or f"cell_{number}")


def _points(number: int, roles: Any) -> float:
    try:
        if 0 <= (points := float(roles.get("points") or 0)) <= 10_000:
            return points
    except TypeError, ValueError:
        pass
    raise NotebookError(number, f"its points, `{roles['points']}`, are not a number from 0 to 10,000.")
