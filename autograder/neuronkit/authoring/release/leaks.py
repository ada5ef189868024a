"""Searching what students will get for anything that must stay hidden."""

import contextlib
import html
import io
import json
import re
import tokenize
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from neuronkit.authoring.release.selfcheck_file import engine_modules
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.model.assignment import Assignment
from neuronkit.model.handout_files import public_text
from neuronkit.model.solution_markers import BEGIN_SOLUTION, MarkedCode
from neuronkit.source.document import source_text

# Shorter text, such as `return a, z`, is no secret and turns up by chance.
_DISTINCTIVE = 14
_SHORTEST = 7  # of a whole solution
_DISTINCTIVE_DIGITS = 3
_LONG_SEED = 10**6
_MAX_NESTING = 5
_FULL_OF_NUMBERS = (".csv", "selfcheck.py", ".png", ".jpg", ".jpeg", ".gif", ".svg")  # any one turns up by chance
_CODE = (tokenize.NAME, tokenize.OP, tokenize.NUMBER)
_MARKER = re.compile(r"#+ *(?:BEGIN |END )?SOLUTION.*")
Secret = tuple[str, str]  # what it is, and its text


def find_leaks(assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """One sentence for each secret in each file. What the handout or the self-check's own code says is no secret."""
    handout, key = public_text(assignment), ReferenceSolution(assignment)
    handout += "".join(test.code for tests in key.visible_tests.values() for test in tests)
    public = _squeezed("\n".join([handout, *engine_modules().values()]))
    secrets = [*_solutions(assignment), *_suite_code(assignment), *_answers(key), *_explanations(assignment)]
    # In a notebook's JSON, every line seems to end in a comma.
    needles = {needle: (what, text) for what, text in secrets if (needle := _squeezed(text).rstrip(",")) not in public}
    numbers = [(name, pattern) for name, pattern in _numeric_answers(key) if not re.search(pattern, handout)]
    leaks = []
    for place, text in (found for name, content in files.items() for found in _texts(name, content)):
        squeezed = _squeezed(text)
        leaks += [f"{place} holds {what}: {line}" for needle, (what, line) in needles.items() if needle in squeezed]
        if re.search(_seed_pattern(assignment.seed), text):
            leaks.append(f"{place} holds the seed.")
        if not place.endswith(_FULL_OF_NUMBERS):
            leaks += [f"{place} holds the answer to {name}." for name, pattern in numbers if re.search(pattern, text)]
    return list(dict.fromkeys(leaks))


def _squeezed(text: str) -> str:
    """Without what re-indenting, wrapping, commenting out or quoting would change."""
    return re.sub(r"""\\+n|[\s\\#'"]""", "", text)


def _seed_pattern(seed: int) -> str:
    number = rf"(?<![\d.]){seed}(?!\d)"
    return number if seed >= _LONG_SEED else rf"(?i)seed\W{{1,4}}{number}"


def _solutions(assignment: Assignment) -> Iterator[Secret]:
    yield "a solution marker", BEGIN_SOLUTION
    for cell in (cell for cell in assignment.cells if cell.stub is not None):
        for solution in MarkedCode(cell.text).solutions:
            lines = [code for line in solution.split("\n") if (code := _MARKER.sub("", line).strip())]
            texts = [line for line in lines if len(_squeezed(line)) >= _DISTINCTIVE] or ["\n".join(lines)]
            yield from (
                (f"the solution of {cell.name or 'an ungraded cell'}", text)
                for text in texts
                if len(_squeezed(text)) >= _SHORTEST
            )


def _suite_code(assignment: Assignment) -> Iterator[Secret]:
    """Lines of code, since a suite's titles and messages are meant for students, as are its public examples."""
    for path in sorted(assignment.suite_folder.rglob("*.py")):
        if path != assignment.suite_folder / "examples.py":
            where = f"text of {path.relative_to(assignment.suite_folder).as_posix()}"
            yield from ((where, line) for line in _code_lines(path.read_text("utf-8-sig")))


def _code_lines(source: str) -> Iterator[str]:
    sizes: dict[int, int] = {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        sizes[token.start[0]] = sizes.get(token.start[0], 0) + len(token.string) * (token.type in _CODE)
    for number, line in enumerate(map(str.strip, source.split("\n")), start=1):
        # Any program may have the same imports, and any solution the same first line.
        is_common = re.match(r"import |from |def (?!test)|@pytest|@notebook_test", line)
        if sizes.get(number, 0) >= _DISTINCTIVE and not is_common:
            yield line


def _answers(key: ReferenceSolution) -> Iterator[Secret]:
    for cell in (cell for cell in key.assignment.cells if cell.kind == "question" and cell.text.startswith(cell.name)):
        what, written = f"the answer to {cell.name}", cell.text.partition("=")[2].strip()
        for answer in filter(_squeezed, dict.fromkeys([written, str(key.answer(cell.name).value)])):
            yield from ((what, f"{cell.name} {sign} {answer}") for sign in "=:")
            if len(_squeezed(answer)) >= _DISTINCTIVE and not re.fullmatch(r"[-+\d.e]+", answer):
                yield what, answer


def _numeric_answers(key: ReferenceSolution) -> Iterator[tuple[str, str]]:
    for question in (question for question in key.assignment.questions if question.kind == "number"):
        value = key.answer(question.name).value
        if isinstance(value, int | float) and len(re.sub(r"\D", "", f"{value:g}").strip("0")) >= _DISTINCTIVE_DIGITS:
            yield question.name, rf"(?<![\w.#-]){re.escape(f'{round(value, 4):g}')}(?!\w|\.\d)"


def _explanations(assignment: Assignment) -> Iterator[Secret]:
    for question in assignment.questions:
        texts = [*question.wrong.values(), question.rubric]
        texts += [question.personal.formula, *question.personal.wrong] if question.personal else []
        yield from ((f"marking notes for {question.name}", t) for t in texts if len(_squeezed(t)) >= _DISTINCTIVE)


def _texts(name: str, content: bytes, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The place and the text of a file, or of each file inside it."""
    if zipfile.is_zipfile(io.BytesIO(content)) and depth < _MAX_NESTING:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for entry in archive.infolist():
                yield from _texts(f"{name}/{entry.filename}", archive.read(entry), depth + 1)
        return
    text = re.sub(r";base64,[\w+/=]+", "", source_text(content))
    yield name, text
    if name.endswith((".ipynb", ".json")):
        with contextlib.suppress(ValueError):
            yield name, "\n".join(_strings(json.loads(text)))
    if name.endswith((".html", ".htm", ".ipynb")):
        yield name, html.unescape(re.sub(r"</?\w[^<>]*>", "", text))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    else:
        yield str(value)
