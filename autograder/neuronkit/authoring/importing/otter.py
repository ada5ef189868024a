"""Reading a notebook that is written for `otter assign`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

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
from neuronkit.model.solution_script import markdown_of

_BOUNDARY = re.compile(r"#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)", re.IGNORECASE)
_FENCED = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##", re.IGNORECASE)
_IGNORED_LINES = re.compile(r"^[ \t]*#\s*BEGIN\s*IGNORE(?s:.*?)# END IGNORE *$\n?|^.*# (?:IGNORE|SEED) *$\n?", re.M)
_OTTER_LINES = re.compile(r"^(?:import otter\b|grader *= *otter\.|otter\.\w+.*\)$|grader\.\w+\(.*\)$).*\n?", re.M)
_TEST_CONFIG = re.compile(r"\A.*#\s*BEGIN\s*TEST\s*CONFIG.*\n((?s:.*?))^.*#\s*END\s*TEST\s*CONFIG.*\n?", re.I | re.M)
_LOOK_UP = re.compile(r"\benv(?:\[|\.get\()'([^\W\d]\w*)'|'([^\W\d]\w*)' in env\b")
_SEEDING = "import numpy as _numpy\nimport random as _random\n\n_numpy.random.seed({0})\n_random.seed({0})"


class _Piece(NamedTuple):
    """A cell, or one part of a text cell that holds otter's settings in fences."""

    cell: int
    kind: str
    text: str
    output: str = ""


@dataclass
class _Question:
    cell: int
    settings: dict[str, Any]
    pieces: list[tuple[str, _Piece]] = field(default_factory=list)  # each with the block that holds it


def is_otter(notebook: Any) -> bool:
    return any(piece.kind == "raw" and _BOUNDARY.match(piece.text) for piece in _pieces(notebook))


def read_otter(notebook: Any, folder: Path) -> Lesson:
    parts: list[Part] = []
    config: dict[str, Any] = {}
    question, block = None, ""
    for piece in _pieces(notebook):
        boundary = _BOUNDARY.match(piece.text) if piece.kind == "raw" else None
        match [(word or "").lower() for word in boundary.groups()] if boundary else None:
            case None if question:
                question.pieces.append((block, piece))
            case None:
                parts.append(_handout_part(piece, config))
            case ["", ""]:
                config |= _assignment_config(piece, folder)
            case ["begin", "question"] if not question:
                question = _Question(piece.cell, _settings(piece.cell, piece.text))
            case ["end", "question"] if question and not block:
                parts += _question_parts(question, config)
                question = None
            case ["begin", name] if question and not block and name != "question":
                block = name
            case ["end", name] if name == block:
                block = ""
            case _:
                raise NotebookError(piece.cell, f"`{piece.text.splitlines()[0]}` does not fit the blocks above it.")
    if question:
        raise NotebookError(question.cell, "this question has no `# END QUESTION`.")
    given, hidden = ([*map(str, config.get(key) or ())] for key in ("files", "autograder_files"))
    return Lesson("otter", parts, [*given, *map(str, config.get("student_files") or ())], hidden, _seeding(config))


def _seeding(config: dict[str, Any]) -> str:
    """What otter's grader runs before each cell."""
    match config:
        case {"seed": {"variable": str(name), "autograder_value": int(seed)}} if name.isidentifier():
            return f"{name} = {seed}"
        case {"generate": {"seed_variable": str(name), "seed": int(seed)}} if name.isidentifier():
            return f"{name} = {seed}"
        case {"generate": {"seed": int(seed)}}:
            return _SEEDING.format(seed)
    return ""


def _pieces(notebook: Any) -> Iterator[_Piece]:
    for number, cell in enumerate(notebook.cells, start=1):
        if _IGNORED_CELL.match(cell.source) or "otter_ignore" in cell.metadata.get("tags", ()):
            continue
        if cell.cell_type == "markdown":
            texts = enumerate(_FENCED.split(markdown_of(cell)))
            yield from (_Piece(number, "raw" if n % 2 else "markdown", text) for n, text in texts if text.strip())
        else:
            outputs = cell.get("outputs", ())
            shown = "".join(each.get("text", "") + each.get("data", {}).get("text/plain", "") for each in outputs)
            yield _Piece(number, cell.cell_type, cell.source, shown)


def _settings(cell: int, text: str) -> dict[str, Any]:
    try:
        if isinstance(settings := yaml.safe_load(text) or {}, dict):
            return settings
    except yaml.YAMLError, RecursionError:
        pass
    raise NotebookError(cell, "its settings are not `key: value` lines of YAML.")


def _assignment_config(piece: _Piece, folder: Path) -> dict[str, Any]:
    config = _settings(piece.cell, piece.text)
    if name := config.get("config_file"):
        config = _settings(piece.cell, (folder / str(name)).read_text("utf-8")) | config
    return config


def _handout_part(piece: _Piece, config: dict[str, Any], is_answer: bool = False) -> Part:
    """Seeds are as in the notebook that otter releases."""
    text = _IGNORED_LINES.sub("", piece.text)
    if piece.kind != "code":
        return Text(piece.cell, text)
    match config.get("seed"):
        case {"variable": str(name), "student_value": int(value)}:
            text = re.sub(rf"(?m)^(\s*{re.escape(name)}\s*=\s*).*", rf"\g<1>{value}", text)
    return Code(piece.cell, _OTTER_LINES.sub("", text), is_answer or "SOLUTION" in text)


def _question_parts(question: _Question, config: dict[str, Any]) -> Iterator[Part]:
    name, is_manual = str(question.settings.get("name") or f"q{question.cell}"), question.settings.get("manual")
    tests = [piece for block, piece in question.pieces if block == "tests" and piece.kind == "code"]
    answers = [(block, piece) for block, piece in question.pieces if block in ("prompt", "solution")]
    in_code = [piece for block, piece in answers if block == "solution" and piece.kind == "code"]
    by_hand = in_code if is_manual and not tests else []
    last = answers[-1][1] if answers else None
    for block, piece in question.pieces:
        is_words = piece.kind != "code" and (block == "solution" or (block == "prompt" and is_manual))
        if block != "tests" and not is_words and piece not in by_hand:
            yield _handout_part(piece, config, block == "solution")
        if piece is last and is_manual and (not tests or not in_code):
            yield _manual_question(question, name, by_hand, 0 if tests else question.settings.get("points", 1), config)
    if is_manual and not answers and not tests:
        yield _manual_question(question, name, [], question.settings.get("points", 1), config)
    if tests:
        is_doctest = (config.get("tests") or {}).get("ok_format", True)
        cells = [_test(piece, f"{name}_{number}", is_doctest) for number, piece in enumerate(tests, start=1)]
        yield TestGroup(name, _with_points(question, cells), bool(question.settings.get("all_or_nothing")))


def _manual_question(
    question: _Question, name: str, in_code: list[_Piece], points: Any, config: dict[str, Any]
) -> ManualQuestion:
    prompt, words = (
        "\n\n".join(piece.text for block, piece in question.pieces if block == wanted and piece.kind != "code")
        for wanted in ("prompt", "solution")
    )
    worth = _number(question.cell, 1 if points is None else points)
    if not in_code:
        return ManualQuestion(question.cell, name, worth, "text", words, prompt)
    code = "\n\n".join(part.code for piece in in_code if isinstance(part := _handout_part(piece, config), Code))
    return ManualQuestion(in_code[0].cell, name, worth, "code", code, prompt, words)


def _test(piece: _Piece, name: str, is_doctest: bool) -> tuple[TestCell, Any]:
    """The test, and the points that its own settings give it."""
    code, settings = piece.text, {}
    if hidden := re.match(r"\s*#.*\bhidden\b.*\n?", code, flags=re.IGNORECASE):
        code = code[hidden.end() :]
    if found := _TEST_CONFIG.match(code):
        code, settings = code[found.end() :], _settings(piece.cell, found[1])
    code = re.sub(r"(?m) *# IGNORE *$", "", code)
    code = code if is_doctest else _with_its_call(piece.cell, code)
    visible = "" if settings.get("hidden", hidden) else code
    return TestCell(piece.cell, name, 0, code, visible, piece.output if is_doctest else None), settings.get("points")


def _with_its_call(cell: int, code: str) -> str:
    """otter calls a test function with the student's values of its parameters' names, and with all as `env`."""
    try:
        match ast.parse(code).body:
            case [ast.FunctionDef(name=name, args=parameters, end_lineno=end) as test, *_]:
                arguments = (_environment(test) if each.arg == "env" else each.arg for each in parameters.args)
                call = f"{name}({', '.join(arguments)})"
                return "\n".join([*code.split("\n")[:end], "", call])
    except SyntaxError, ValueError:
        pass
    raise NotebookError(cell, "with `ok_format: false`, a test starts with a function.")


def _environment(test: ast.FunctionDef) -> str:
    """Code for a test's `env`: the globals that it looks up by name or, if it does anything else with it, all."""
    code = "\n".join(map(ast.unparse, test.body))
    if re.search(r"\benv\b", _LOOK_UP.sub("", code)):
        return "vars()"
    names = dict.fromkeys("".join(found) for found in _LOOK_UP.findall(code))
    return f"dict({', '.join(f'{name}={name}' for name in names)})"


def _with_points(question: _Question, tests: list[tuple[TestCell, Any]]) -> list[TestCell]:
    """As otter shares them out: tests that have no points of their own divide what is left of the question's."""
    total: Any = question.settings.get("points")
    given = [points for _, points in tests]
    if isinstance(total, dict):
        total = _number(question.cell, total.get("each", 1)) * len(tests)
    if isinstance(total, list):
        total, given = None, total
    own = [None if points is None else _number(question.cell, points) for points in given]
    taken = sum(filter(None, own))
    left = (taken or 1) - taken if total is None else _number(question.cell, total) - taken
    if left < -1e-9 or len(own) != len(tests):
        raise NotebookError(question.cell, "the question's points do not fit those of its tests.")
    shares = (max(left, 0) / own.count(None) if points is None else points for points in own)
    return [replace(test, points=points) for (test, _), points in zip(tests, shares, strict=True)]


def _number(cell: int, points: Any) -> float:
    if not isinstance(points, int | float) or not 0 <= points <= 10_000:
        raise NotebookError(cell, f"the points, `{points}`, are not a number from 0 to 10,000.")
    return float(points)
