"""The annotated source of an assignment: `# %%` cells of handout text, model solution and questions."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from neuronkit.model.assignment import Cell, Question, answer_heading
from neuronkit.model.errors import AuthorError
from neuronkit.model.personal_numbers import PLACEHOLDER, FigureRange, PersonalForm, filled
from neuronkit.model.solution_markers import BEGIN_SOLUTION, END_SOLUTION, CellError, MarkedCode, refuse_markers
from neuronkit.model.solution_script import SolutionScript
from neuronkit.model.validation import InvalidYamlError, Strict, YamlDocument

DEMO_GUARD = 'if __name__ == "__main__":'
_MARKERS = "code starts with `# %%` or `# %% folded`, text with `# %% [markdown]`, and a question with `# %% question`."
_CODE_MARKER = re.compile(r"|folded|ungraded|exercise (?P<exercise>\w+)(?:: *(?P<names>\w+(?:, *\w+)*))?")
_FORBIDDEN = re.compile(r"^ *# *forbidden:(.*)", re.MULTILINE | re.IGNORECASE)
_FOR_A_REVIEW = "# A TA marks this from your work. Add cells here if you need them."
_CELL = re.compile(r"^# %%(.*)\n((?:(?!# %%).*\n)*)", re.MULTILINE)


class _FigureHeader(Strict):
    usual: float
    low: float
    high: float
    step: float = Field(1, gt=0)


class _QuestionHeader(Strict):
    title: str
    ask: str
    kind: Literal["number", "choice", "written", "computed", "id", "text", "code", "plot", "review"] | None = None
    of: tuple[str, ...] = ()
    exercise: str = "questions"
    share: float = Field(1, gt=0)
    options: dict[str, str] = Field(default_factory=dict)
    wrong: dict[str, str] = Field(default_factory=dict)
    within: float = Field(0, ge=0)
    rubric: str = ""
    figures: dict[str, _FigureHeader] = Field(default_factory=dict)
    formula: str = ""


class _CheckHeader(Strict):
    reads: tuple[str, ...] = ()
    was: str = ""
    or_at_end: bool = False


def read_source(path: Path, *, personal_numbers: bool = False) -> tuple[tuple[Cell, ...], tuple[Question, ...]]:
    script = SolutionScript(path)
    text = script.text + "\n"
    cells: list[Cell] = []
    questions: list[Question] = []
    ranges: dict[str, FigureRange] = {}
    for match in _CELL.finditer(text):
        marker, body, line = match[1].strip(), match[2], text.count("\n", 0, match.start()) + 2
        kind, _, name = marker.partition(" ")
        try:
            if marker == "[markdown]":
                cells.append(_markdown_cell(body))
            elif kind == "question":
                for cell, question in _questions(body, name.strip(), script.locate(line), ranges):
                    cells.append(cell)
                    questions.append(question)
            elif marker == "before each cell":
                ast.parse(body)
                cells.append(Cell("prelude", body.strip(), stub=""))
            elif kind == "check":
                cells.append(_check_cell(body, name.strip(), script.locate(line), cells))
            elif not (code := _CODE_MARKER.fullmatch(marker)) or re.search(r"^# ask:", body, flags=re.MULTILINE):
                # Read as code, a question would go to students with its answer.
                raise AuthorError(f"{script.place(line - 1)}: {_MARKERS}")
            else:
                cells.append(_code_cell(body, code))
        except SyntaxError as error:
            raise AuthorError(f"{script.place(line + (error.lineno or 1) - 1)}: {error.msg.rstrip('.')}.") from None
        except InvalidYamlError as error:
            raise AuthorError(str(error)) from None
        _refuse_repeats(cells, questions, script.place(line))
    if personal_numbers:
        return tuple(cells), _with_personal_numbers(questions, path)
    ids = {question.name for question in questions if question.kind == "id"}
    usual = (replace(question, personal=None) for question in questions if question.name not in ids)
    return tuple(cell for cell in cells if cell.name not in ids), tuple(usual)


def _with_personal_numbers(questions: list[Question], path: Path) -> tuple[Question, ...]:
    """The id joins the group of the first question that needs it."""
    personal = [question for question in questions if question.personal]
    if not personal or sum(question.kind == "id" for question in questions) != 1:
        raise AuthorError(
            f"{path}: `personal_numbers: true` needs one question of `kind: id`, and at least one with a `formula`."
        )
    return tuple(replace(q, exercise=personal[0].exercise) if q.kind == "id" else q for q in questions)


def _refuse_repeats(cells: Sequence[Cell], questions: Sequence[Question], place: str) -> None:
    """Cells of code may share a name, and are then one exercise."""
    taken = {name for cell in cells if cell.kind == "exercise" for name in (cell.name, *cell.names)}
    for question in questions:
        if question.name in taken or (question.exercise in taken and question.kind != "written"):
            name = question.name if question.name in taken else question.exercise
            raise AuthorError(f"{place}: `{name}` is already the name of an exercise or a question.")
        taken.add(question.name)


def _markdown_cell(body: str) -> Cell:
    if code := re.search(r"^(?:#%%|# ask:|[ \t]*[^#\s])", body, flags=re.MULTILINE):
        raise CellError(f"this is inside a Markdown cell; {_MARKERS}", body.count("\n", 0, code.start()) + 1)
    refuse_markers(_uncommented(body))
    return Cell("markdown", _uncommented(body).strip())


def _check_cell(body: str, exercise: str, start: tuple[str, int], above: Sequence[Cell]) -> Cell:
    if ast.parse(body).body or not any(cell.kind == "exercise" and cell.name == exercise for cell in above):
        raise SyntaxError("`# %% check NAME` names an exercise above it, and holds no code")
    header = YamlDocument(_uncommented(body), *start).validate(_CheckHeader)
    return Cell("check", "", exercise, names=header.reads, peer_name=header.was or exercise, or_at_end=header.or_at_end)


def _uncommented(text: str) -> str:
    return re.sub(r"^# ?", "", text, flags=re.MULTILINE)


def _code_cell(body: str, marker: re.Match[str]) -> Cell:
    code, text, is_folded = MarkedCode(body), body.strip(), marker[0] == "folded"
    if not code.solutions and not marker["exercise"]:
        return Cell("demo" if text.startswith(DEMO_GUARD) else "code", text, folded=is_folded)
    if marker[0] == "ungraded":
        return Cell("code", text, stub=code.stub(code.results))
    names = tuple(re.findall(r"\w+", marker["names"] or "")) or code.results
    if not names or (len(names) > 1 and not marker["exercise"]):
        raise SyntaxError(
            f"the solutions in this cell define {', '.join(names) or 'nothing'}. Give each function, class or variable "
            "a cell of its own, or say what is graded: `# %% exercise NAME: first, second`, or `# %% ungraded`"
        )
    forbidden = tuple(name for listed in _FORBIDDEN.findall(body) for name in re.findall(r"\.?\w(?:\.?\w)*", listed))
    return Cell("exercise", text, marker["exercise"] or names[0], is_folded, code.stub(names), names, forbidden)


def _questions(
    body: str, name: str, start: tuple[str, int], ranges: dict[str, FigureRange]
) -> Iterator[tuple[Cell, Question]]:
    """A question's cell is a header in comments, and then the answer. Code may have comments after an empty line."""
    answers = ast.parse(body).body
    heading = "".join(body.splitlines(keepends=True)[: answers[0].lineno - 1]) if answers else body
    heading = re.split(r"(?m)^(?:#+ *BEGIN SOLUTION|$)", heading)[0] if name else heading
    refuse_markers(heading)
    document = YamlDocument(_uncommented(heading), *start)
    header = document.validate(_QuestionHeader)
    if (header.kind in ("code", "plot", "review")) != name.isidentifier():
        raise SyntaxError("a question of the kind code, plot or review, and no other, starts with `# %% question NAME`")
    if bool(answers) == (header.kind == "review"):
        raise SyntaxError("a question ends with `name = answer`, or with code. A review has no answer")
    if name:
        yield _code_question(name, header, "\n" * heading.count("\n") + body.removeprefix(heading))
    else:
        yield from _variable_questions(body, header, document, ranges)


def _code_question(name: str, header: _QuestionHeader, body: str) -> tuple[Cell, Question]:
    """With no marked solution, all of the code is the solution."""
    form: Any = header.kind
    question = Question(name, "written", header.title, header.ask, rubric=header.rubric, answer_in=form)
    if header.kind == "review":
        return Cell("question", "", name, stub=_FOR_A_REVIEW), replace(question, reviewed=header.of)
    text = body.strip() if MarkedCode(body).solutions else f"{BEGIN_SOLUTION}\n{body.strip()}\n{END_SOLUTION}"
    stub = f"# {answer_heading(name)}:\n{MarkedCode(text).stub(())}"
    return Cell("question", text, name, stub=stub), replace(question, model_text=body.strip())


def _variable_questions(
    body: str, header: _QuestionHeader, document: YamlDocument, ranges: dict[str, FigureRange]
) -> Iterator[tuple[Cell, Question]]:
    """Several answers under one set of options are a matching question, which is marked as a choice for each."""
    answers, lines = ast.parse(body).body, body.splitlines(keepends=True)
    matching, is_text = len(answers) > 1, header.kind == "text"
    kind = header.kind or ("choice" if header.options else "written" if header.rubric else "number")
    kind = "written" if is_text else kind
    for answer in answers:
        match answer:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if kind == "choice" or not matching:
                literal = str(value.value) if isinstance(value, ast.Constant) else ""
            case _:
                message = "a question ends with `name = answer`. A `# %%` may belong above this"
                raise CellError(message, answer.lineno)
        fields: dict[str, Any] = header.model_dump(exclude={"figures", "formula", "of"})
        fields |= {"kind": kind, "model_text": literal * (kind == "written")}
        fields["answer_in"] = "text" if is_text else "variable"
        if header.formula or header.figures:
            if kind != "number" or not header.formula:
                raise AuthorError(document.explain(("figures",), "figures are for a number question with a `formula`."))
            fields |= _personal_fields(header, document, ranges)
        right = set(re.findall("[A-Z]", literal))
        if matching:
            fields |= {"title": f"{header.title}: {name}", "ask": header.ask if answer is answers[0] else ""}
            fields["wrong"] = {letter: text for letter, text in header.wrong.items() if letter not in right}
        if kind == "choice" and set(header.options) != set(fields["wrong"]) ^ right:
            message = "each option is a capital letter that is either in the answer or explained under `wrong`."
            raise AuthorError(document.explain(("options",), message))
        text = "".join(lines[answer.lineno - 1 : answer.end_lineno]).strip()
        stub = f'{name} = ""' if kind in ("written", "id") else f"{name} = None"
        yield Cell("question", text, name, stub=stub), Question(name=name, **fields)


def _personal_fields(header: _QuestionHeader, document: YamlDocument, ranges: dict[str, FigureRange]) -> dict[str, Any]:
    """A question's personal form, and its words with the usual figures. `ranges` collects figures for later ones."""
    for name, figure in header.figures.items():
        if name in ranges or figure.low > figure.high:
            message = "a figure is listed once in the file, and its `low` is not above its `high`."
            raise AuthorError(document.explain(("figures", name), message))
        ranges[name] = FigureRange(**figure.model_dump())
    shown = {name: ranges[name] for name in PLACEHOLDER.findall(header.ask) if name in ranges}
    form = PersonalForm(header.ask, shown, header.formula, header.wrong)
    usual = form.figures("", "")
    try:
        form.answer(usual)
        return {"personal": form, "ask": filled(header.ask, usual), "wrong": form.wrong_answers(usual)}
    except (KeyError, NameError, SyntaxError, ArithmeticError, TypeError, ValueError) as error:
        advice = "Each figure must be listed under `figures`, here or above, and stand in `ask` as {{name}}."
        raise AuthorError(document.explain(("formula",), f"{type(error).__name__}: {error}. {advice}")) from None
