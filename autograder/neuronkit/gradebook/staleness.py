"""The fingerprint of all that a judgement depends on. A result is stale exactly when that has changed."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from neuronkit.gradebook.database import Store
from neuronkit.model.assignment import ENGINE, Assignment, Question

_JUDGING_CODE = (
    "source",
    "runtime",
    "diagnosis",
    "sandbox",
    "judge",
    "suite.py",
    "model/personal_numbers.py",
    "model/handout_files.py",
)
# The fields of an assignment that are not hashed as they stand. Any field that is added later is.
_NOT_SETTINGS = ("root", "cells", "questions", "others", "points")
_WITH_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def judging_files(assignment: Assignment) -> list[Path]:
    """The course's files that a judgement may depend on, the solution among them."""
    places = (assignment.solution_path.parent, assignment.suite_folder, assignment.root / "datasets")
    return [path for place in places for path in _files_in(place)]


def fingerprint(assignment: Assignment, store: Store) -> str:
    """A hash of the course's part, and one of the software's, with a colon between them.

    Parsing all the code takes a tenth of a second, so the store remembers the outcome for the same bytes.
    """
    settings = [
        (each.name, getattr(assignment, each.name)) for each in fields(assignment) if each.name not in _NOT_SETTINGS
    ]
    questions = [asdict(_as_judged(question)) for question in assignment.questions]
    # Comments say these, and comments are not hashed.
    graded = assignment.code_exercises, assignment.forbidden, assignment.checks
    course = [("", repr((settings, questions, graded)).encode(), False), *_course_sources(assignment)]
    software = [("", repr((_versions(assignment), sys.version_info[:3])).encode(), False), *_engine_sources()]
    raw = _digest(*(part for name, content, _ in course + software for part in (name.encode(), content)))
    known = json.loads(store.recall(assignment.name, "fingerprint") or "{}")
    if raw not in known:
        meanings = (
            [part for each in half for part in (each[0].encode(), _meaning(*each))] for half in (course, software)
        )
        known = {raw: ":".join(_digest(*parts) for parts in meanings)}
        store.remember(assignment.name, "fingerprint", json.dumps(known))
    return str(known[raw])


def tests_have_changed(before: str, now: str) -> bool:
    """Whether the course has changed between two fingerprints. Across versions of the software it cannot be told."""
    return before != now and before.partition(":")[2] == now.partition(":")[2]


def _course_sources(assignment: Assignment) -> Iterator[tuple[str, bytes, bool]]:
    """Each source's name and content, and whether its docstrings count. A test's docstring is its title."""
    code = (cell.text for cell in assignment.cells if cell.kind not in ("markdown", "demo"))
    yield "solution.py", "\n".join(code).encode(), False
    for path in judging_files(assignment):
        if path != assignment.solution_path:
            name = ascii(path.relative_to(assignment.root).as_posix())[1:-1]
            yield name, path.read_bytes(), path.is_relative_to(assignment.suite_folder)


def _engine_sources() -> Iterator[tuple[str, bytes, bool]]:
    for path in (path for part in _JUDGING_CODE for path in _files_in(ENGINE / part)):
        yield path.relative_to(ENGINE).as_posix(), path.read_bytes(), False


def _files_in(place: Path) -> list[Path]:
    """Without what tools leave there: caches, hidden files and editors' backups."""
    found = [place] if place.is_file() else []
    for folder, folders, names in os.walk(place):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        found += [Path(folder, name) for name in sorted(names) if not name.startswith(".") and not name.endswith("~")]
    return [path for path in found if path.is_file()]


def _meaning(name: str, content: bytes, docstrings_count: bool) -> bytes:
    """A file without its comments, layout and kind of line ending."""
    if name.endswith(".py"):
        try:
            tree = ast.parse(content)
        except SyntaxError, ValueError:
            return content
        if not docstrings_count:
            _drop_docstrings(tree)
        return ascii(ast.dump(tree)).encode()
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def _drop_docstrings(node: ast.AST) -> None:
    if isinstance(node, _WITH_DOCSTRINGS) and ast.get_docstring(node, clean=False) is not None:
        del node.body[0]
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # which holds no statement, and makes up most of the tree
            _drop_docstrings(child)


def _as_judged(question: Question) -> Question:
    """Without the words that only the handout or a TA sees."""
    personal = question.personal and replace(question.personal, ask="")
    options = dict.fromkeys(question.options, "")
    return replace(question, ask="", rubric="", model_text="", options=options, personal=personal)


def _versions(assignment: Assignment) -> list[tuple[str, list[str]]]:
    return [(name, _versions_of(name)) for name in sorted({"numpy", *assignment.allowed_imports})]


def _versions_of(module: str) -> list[str]:
    try:
        return [metadata.version(module)]
    except metadata.PackageNotFoundError:  # not installed or, like sklearn, installed under another name
        if module in sys.stdlib_module_names or find_spec(module) is None:
            return []
        return sorted(map(metadata.version, metadata.packages_distributions().get(module, ())))


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
