"""The notebook in autograded/: the student's cells, and every grade cell with our feedback as its output.

It is built afresh from the text of their cells. Their metadata is not trusted, and a fault in it would stop formgrader.
"""

import json
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from neuronkit.feedback.text import exercise_text, summary_text
from neuronkit.integrations.nbgrader import answer_id, cell_role, grade_id
from neuronkit.model.config import FeedbackSettings
from neuronkit.model.records import StudentGrade, Work
from neuronkit.source.document import UnreadableError, clean, read_document, source_text

_HEADING = "# From the autograder. Any marks or penalty added later are in the score at the top of the page."
_WIDTH = 100  # nbgrader's pages cut longer lines off
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
_METADATA = _KERNEL | {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}


@dataclass(frozen=True)
class Master:
    """An answer cell or a grade cell, as nbgrader's database has it."""

    source: str
    is_answer: bool
    points: float | None  # None if it is not graded


@dataclass(frozen=True)
class _Cell:
    kind: str
    source: str
    id: str = ""  # of its master


def autograded_notebook(
    grade: StudentGrade, work: Work | None, masters: Mapping[str, Master], feedback: FeedbackSettings
) -> str:
    theirs = list(_their_cells(work)) if work and grade.status == "graded" else []
    outputs = _outputs(grade, feedback)
    cells = [_as_json(_Cell("code", _HEADING), None, summary_text(grade, feedback))]
    cells += [_as_json(cell, masters.get(cell.id), outputs.get(cell.id, "")) for cell in _mended(theirs, masters)]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": _METADATA, "cells": cells}, indent=1)


def _outputs(grade: StudentGrade, feedback: FeedbackSettings) -> dict[str, str]:
    """A written answer is repeated as it was read, since its own cell may be gone or may not be the one that counts."""
    judgement = grade.judgement
    outputs = {grade_id(name, written=False): exercise_text(grade, name, feedback) for name in judgement.exercises}
    return outputs | {answer_id(name): text for name, text in judgement.written.items() if name in grade.marks}


def _their_cells(work: Work) -> Iterator[_Cell]:
    helpers = {name: code for name, code in work.helpers.items() if name != "selfcheck"}  # ours, and very long
    yield from (_Cell("code", f"# {name}.py\n{clean(source_text(code))}") for name, code in helpers.items())
    try:
        cells = [_read_cell(cell) for cell in json.loads(source_text(work.content), strict=False)["cells"]]
    except ValueError, LookupError, TypeError, RecursionError:  # a script, or an old kind of notebook
        try:
            cells = [_Cell("code", section.text) for section in read_document(work.filename, work.content).code]
        except UnreadableError:  # staff marked it by hand
            cells = []
    yield from cells


def _read_cell(cell: Any) -> _Cell:
    kind = cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw"
    source = clean("".join(cell.get("source") or ""))
    match cell:
        case {"cell_type": "code", "metadata": {"nbgrader": {"grade_id": str(identifier)}}}:
            return _Cell(kind, source, identifier)
    return _Cell(kind, source)


def _mended(theirs: list[_Cell], masters: Mapping[str, Master]) -> Iterator[_Cell]:
    """Each master's id exactly once: on the last cell that claims it, or else on a new one."""
    last = {cell.id: cell for cell in theirs if cell.id in masters}
    lost = {name: _Cell("code", master.source, name) for name, master in masters.items() if name not in last}
    for cell in theirs:
        if last.get(cell.id) is not cell:
            yield _Cell(cell.kind, cell.source)
        else:
            yield cell
            yield from [lost.pop(name) for name in list(lost) if answer_id(name) == cell.id]
    yield from (cell for cell in lost.values() if masters[cell.id].points is not None)


def _wrapped(text: str) -> str:
    lines = text.split("\n")
    indents = (" " * min(len(line) - len(line.lstrip()) + 2, 8) for line in lines)
    return "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent=i) for line, i in zip(lines, indents, strict=True))


def _as_json(cell: _Cell, master: Master | None, output: str) -> dict[str, Any]:
    made: dict[str, Any] = {"cell_type": cell.kind, "metadata": {}, "source": cell.source}
    if master:
        made["metadata"]["nbgrader"] = cell_role(cell.id, master.points, is_answer=master.is_answer)
    if cell.kind == "code":
        outputs = [{"output_type": "stream", "name": "stdout", "text": _wrapped(output)}] if output else []
        made |= {"execution_count": None, "outputs": outputs}
    return made
