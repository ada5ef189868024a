"""The annotated source of an assignment: `# %%` cells of handout text, model solution and questions."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from neuronkit.course.assignment import Cell, Question
from neuronkit.course.validation import Document, InvalidYamlError, Strict
from neuronkit.errors import AuthorError

BEGIN_SOLUTION, END_SOLUTION = "# BEGIN SOLUTION", "# END SOLUTION"
DEMO_GUARD = 'if __name__ == "__main__":'
_CELL = re.compile(r"^# %%(.*)\n((?:(?!# %%).*\n)*)", re.MULTILINE)


class _QuestionHeader(Strict):
    title: str
    ask: str
    kind: Literal["number", "choice", "written", "computed"] | None = None
    exercise: str = "questions"
    share: float = Field(1, gt=0)
    options: dict[str, str] = Field(default_factory=dict)
    wrong: dict[str, str] = Field(default_factory=dict)
    within: float = Field(0, ge=0)
    rubric: str = ""


def read_source(path: Path) -> tuple[tuple[Cell, ...], tuple[Question, ...]]:
    if not path.is_file():
        raise AuthorError(f"{path} is missing.")
    text = path.read_text("utf-8-sig") + "\n"
    cells, questions = [], []
    for match in _CELL.finditer(text):
        marker, body, line = match[1].strip(), match[2], text.count("\n", 0, match.start()) + 2
        try:
            if marker == "[markdown]":
                cells.append(Cell("markdown", _uncommented(body).strip()))
            elif marker == "question":
                for cell, question in _questions(body, path, line):
                    cells.append(cell)
                    questions.append(question)
            else:
                cells.append(_code_cell(body, f"{path}, line {line}"))
        except SyntaxError as error:
            raise AuthorError(f"{path}, line {line + (error.lineno or 1) - 1}: {error.msg}.") from None
        except InvalidYamlError as error:
            raise AuthorError(str(error)) from None
    return tuple(cells), tuple(questions)


def _uncommented(text: str) -> str:
    return re.sub(r"^# ?", "", text, flags=re.MULTILINE)


def _code_cell(body: str, place: str) -> Cell:
    statements = ast.parse(body).body
    if BEGIN_SOLUTION not in body and END_SOLUTION not in body:
        return Cell("demo" if body.lstrip().startswith(DEMO_GUARD) else "code", body.strip())
    markers = re.findall(f"^ *({BEGIN_SOLUTION}|{END_SOLUTION})$", body, flags=re.MULTILINE)
    functions = [node.name for node in statements if isinstance(node, ast.FunctionDef)]
    if markers != [BEGIN_SOLUTION, END_SOLUTION] or len(functions) != 1:
        raise AuthorError(
            f"{place}: an exercise cell holds one function, one `{BEGIN_SOLUTION}` and one `{END_SOLUTION}`."
        )
    return Cell("exercise", body.strip(), functions[0])


def _questions(body: str, path: Path, line: int) -> Iterator[tuple[Cell, Question]]:
    """Several answers under one set of options are a matching question, which is marked as a choice for each."""
    answers, lines = ast.parse(body).body, body.splitlines(keepends=True)
    misshapen = AuthorError(f"{path}, line {line}: a question ends with `name = answer`; a matching one, with several.")
    if not answers:
        raise misshapen
    document = Document(_uncommented("".join(lines[: answers[0].lineno - 1])), str(path), line)
    header, matching = document.validate(_QuestionHeader), len(answers) > 1
    kind = header.kind or ("choice" if header.options else "written" if header.rubric else "number")
    for answer in answers:
        match answer:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if kind == "choice" or not matching:
                literal = str(value.value) if isinstance(value, ast.Constant) else ""
            case _:
                raise misshapen
        fields: dict[str, Any] = header.model_dump() | {
            "kind": kind,
            "model_text": literal if kind == "written" else "",
        }
        right = set(re.findall("[A-Z]", literal))
        if matching:
            fields |= {"title": f"{header.title}: {name}", "ask": header.ask if answer is answers[0] else ""}
            fields["wrong"] = {letter: text for letter, text in header.wrong.items() if letter not in right}
        if kind == "choice" and set(header.options) != set(fields["wrong"]) ^ right:
            message = "each option is a capital letter that is either in the answer or explained under `wrong`."
            raise AuthorError(document.explain(("options",), message))
        text = "".join(lines[answer.lineno - 1 : answer.end_lineno]).strip()
        yield Cell("question", text, name), Question(name=name, **fields)
