"""Students whose work shares something rare. It is for staff to look at, and never changes a score."""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from flask import Blueprint, render_template

from neuronkit.gradebook.edits import digest_of
from neuronkit.gradebook.rows import Row
from neuronkit.review.groups import NOT_ATTEMPTED
from neuronkit.review.request_context import context
from neuronkit.review.site import ClassState, once_per_state

pages = Blueprint("identical", __name__)
_RARE_STUDENTS, _RARE_SHARE = 3, 0.02  # what more than both of these share is no evidence
_FEWEST_WORDS = 12
# Nodes of syntax. Shorter code is too easily the same by chance, above all when it holds a well-known mistake.
_FEWEST_NODES, _FEWEST_IF_DIAGNOSED = 20, 50


@dataclass(frozen=True)
class Likeness:
    kind: Literal["file", "code", "sentence"]
    item: str
    fingerprint: str


@dataclass
class IdenticalWork:
    """A few students, and all that they alone share, with each one's own text for it."""

    rows: list[Row]
    shared: dict[Likeness, list[str]] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return digest_of(repr(sorted(row.attempt.digest for row in self.rows)))

    @property
    def same_file(self) -> bool:
        return any(likeness.kind == "file" for likeness in self.shared)


@once_per_state
def identical_work(state: ClassState) -> list[IdenticalWork]:
    """The strongest evidence first."""
    # The members of a group have one file between them.
    uploads = {(row.submission.origin, row.attempt.digest): row for row in state.rows.values()}
    holders: dict[Likeness, dict[str, str]] = defaultdict(dict)
    given = {sentence for cell in state.book.assignment.cells for sentence in _sentences(cell.text)}
    given |= {sentence for question in state.book.assignment.questions for sentence in _sentences(question.ask)}
    for row in uploads.values():
        for likeness, text in _likenesses(row, state.book.assignment.functions):
            if likeness.fingerprint not in given:
                holders[likeness][row.student] = text
    rare, found = max(_RARE_STUDENTS, math.floor(_RARE_SHARE * len(uploads))), dict[tuple[str, ...], IdenticalWork]()
    for likeness, texts in holders.items():
        if len(texts) > 1 and (len(texts) <= rare or likeness.kind == "file"):
            work = found.setdefault(tuple(texts), IdenticalWork([state.rows[student] for student in texts]))
            work.shared[likeness] = list(texts.values())
    return sorted(found.values(), key=lambda work: (not work.same_file, -len(work.shared), work.key))


def _likenesses(row: Row, functions: tuple[str, ...]) -> Iterator[tuple[Likeness, str]]:
    judgement = row.grade.judgement
    for item, result in judgement.exercises.items():
        if result.trouble not in NOT_ATTEMPTED and any(not each.passed and not each.blank for each in result.checks):
            yield Likeness("file", "", row.attempt.digest), ""
            fewest = _FEWEST_IF_DIAGNOSED if result.diagnoses else _FEWEST_NODES
            if item in functions and (shape := _shape(result.code, fewest)):
                yield Likeness("code", item, shape), result.code
    for item, text in judgement.written.items():
        yield from ((Likeness("sentence", item, words), sentence) for words, sentence in _sentences(text).items())


@lru_cache(maxsize=2**14)
def _sentences(text: str) -> dict[str, str]:
    """Each long sentence, by its bare words."""
    words = {sentence.strip(): re.findall(r"\w+", sentence.casefold()) for sentence in re.split(r"[.!?]\s|\n\n", text)}
    return {" ".join(found): sentence for sentence, found in words.items() if len(found) >= _FEWEST_WORDS}


@lru_cache(maxsize=2**14)
def _shape(code: str, fewest_nodes: int) -> str:
    """Equal for code that differs only in its own names, comments and layout. It is empty for short code."""
    try:
        tree = ast.parse(code)
        _make_anonymous(tree)
        size = sum(isinstance(node, ast.expr | ast.stmt | ast.operator) for node in ast.walk(tree))
        return digest_of(ast.dump(tree)) if size >= fewest_nodes else ""
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ""


def _make_anonymous(tree: ast.AST) -> None:
    """Drop docstrings and annotations, and number the variables in the order in which they are first set."""
    numbers: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
            node.returns = None
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = numbers.setdefault(node.arg, str(len(numbers))), None
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            numbers.setdefault(node.id, str(len(numbers)))
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)


@pages.get("/identical")
def listing() -> str:
    return render_template("identical.html", page=context().page_of(identical_work(context().state)))
