"""The code in a notebook or script, whatever the file is called."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from neuronkit.model.records import Section

MAX_FILE_BYTES = 64 * 2**20
MAX_CODE_CHARACTERS = 1_000_000
MAX_CELLS = 5_000
OTTER_ANSWER = "otter_answer_cell"  # the one name that otter gives every cell for an answer
_RESUBMIT = "Open your work, check that it is all there, save it as .ipynb or .py, and hand in that file."
_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "an archive or an Office document", b"{\\rtf": "rich text (RTF)"}


class UnreadableError(Exception):
    """The message is for the student: the cause, and what to do."""

    def __init__(self, cause: str, advice: str = _RESUBMIT) -> None:
        super().__init__(f"{cause} {advice}")


@dataclass(frozen=True)
class Document:
    code: tuple[Section, ...]
    prose: tuple[Section, ...] = ()
    cells: tuple[Section, ...] = ()  # both kinds, in a notebook's order
    names: dict[str, str] = field(default_factory=dict)  # that we, nbgrader or otter gave a cell, by its label
    plots: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the PNGs saved under a cell, by its label
    given: frozenset[str] = frozenset()  # the labels of the cells that are marked as part of the handout


def source_text(content: bytes) -> str:
    # Python source and notebooks are Unicode by definition, so nothing is guessed. A stray byte sits in a comment.
    return content.decode(json.detect_encoding(content), errors="replace")


def read_document(filename: str, content: bytes) -> Document:
    if len(content) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise UnreadableError(
            f"The file is larger than {limit} MB.", "Clear its outputs, save it, and hand it in again."
        )
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UnreadableError(f"The file is {kind}, not a notebook or a script.")
    text = source_text(content).strip("\0")
    start = text.lstrip()[:100].lower()
    if not start:
        raise UnreadableError("The file is empty.")
    if start.startswith(("<!doctype", "<html")):
        raise UnreadableError("The file is a web page, not a notebook or a script.")
    document = _notebook(text) if start.startswith("{") else Document((Section("", clean(text)),))
    if sum(len(section.text) for section in document.code) > MAX_CODE_CHARACTERS:
        cause = f"The file holds more than {MAX_CODE_CHARACTERS:,} characters of code."
        raise UnreadableError(cause, "Take out any pasted data, and hand it in again.")
    return document


def clean(text: str) -> str:
    """One kind of line ending, and nothing that Python, a database or a page cannot hold."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def squeezed(text: str) -> str:
    """Only the letters and digits, which stay the same however an editor wraps or escapes the text."""
    return re.sub(r"[\W_]", "", text)


def _notebook(text: str) -> Document:
    try:
        cells = _cells(json.loads(text, strict=False))
        if len(cells) > MAX_CELLS:
            raise UnreadableError(f"The notebook has more than {MAX_CELLS:,} cells.")
        sections = [
            (cell.get("cell_type"), Section(f"cell {number}", clean("".join(cell.get("source") or ""))))
            for number, cell in enumerate(cells, start=1)
        ]
    except (json.JSONDecodeError, RecursionError):
        cause = "has unresolved merge conflicts" if "\n<<<<<<< " in text else "is cut short or damaged"
        raise UnreadableError(f"The notebook {cause}: it is not valid JSON.") from None
    except (LookupError, TypeError, AttributeError, ValueError):
        raise UnreadableError("The file is JSON, but not a notebook that Jupyter could open.") from None
    code = tuple(section for kind, section in sections if kind == "code" and section.text.strip())
    prose = tuple(section for kind, section in sections if kind != "code")
    by_label = {section.label: cell for (_, section), cell in zip(sections, cells, strict=True)}
    names = {label: name for label, cell in by_label.items() if (name := _name_of(cell))}
    plots = {label: _plots_of(cell) for label, cell in by_label.items() if cell.get("outputs")}
    filled = tuple(section for _, section in sections if section.text.strip())
    given = frozenset(label for label, cell in by_label.items() if _is_given(cell))
    return Document(code, prose, filled, names, plots, given)


def _is_given(cell: dict[str, Any]) -> bool:
    match cell.get("metadata"):
        case {"neuronkit": _} | {"editable": False}:
            return True
    return False


def _name_of(cell: dict[str, Any]) -> str:
    match cell.get("metadata"):
        case {"neuronkit": {"kind": "exercise", "name": str(name)}}:
            return f"the code of {name}"  # The bare name is for its check.
        case {"neuronkit": {"name": str(name)}} | {"nbgrader": {"grade_id": str(name)}}:
            return name
        case {"tags": list(tags)} if OTTER_ANSWER in tags:
            return OTTER_ANSWER
    return ""


def _plots_of(cell: dict[str, Any]) -> tuple[str, ...]:
    plots = []
    for output in cell["outputs"] if isinstance(cell["outputs"], list) else ():
        match output:
            case {"data": {"image/png": str() | list() as png}}:
                plots.append((png if isinstance(png, str) else "".join(map(str, png))).replace("\n", ""))
    return tuple(plots)


def _cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    # nbformat takes longer to import than a submission takes to grade, and its upgrade rejects slightly damaged files.
    if "worksheets" not in notebook:
        return list(notebook["cells"])
    return [{"source": cell.get("input"), **cell} for sheet in notebook["worksheets"] for cell in sheet["cells"]]
