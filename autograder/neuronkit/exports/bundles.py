"""The zip of feedback that an LMS takes back and hands to each student."""

import io
import json
import zipfile
from collections.abc import Callable, Sequence

from neuronkit.errors import UserError
from neuronkit.exports.result import Exported, LeftOut, Target
from neuronkit.intake.entries import split_suffix
from neuronkit.records import Standing

Render = Callable[[Standing], str]
DELIVERING = ("canvas", "moodle", "brightspace")
_PAGE = "feedback.html"


def feedback_bundle(
    kind: Target, assignment_name: str, standings: Sequence[Standing], page: Render, text: Render
) -> Exported:
    """`page` and `text` give one student's feedback as HTML and as plain text."""
    if kind not in DELIVERING:
        raise UserError(
            "Only Canvas, Moodle and Brightspace take feedback files back in bulk. "
            "The pages are in the results folder, under feedback/."
        )
    buffer, left_out, names = io.BytesIO(), list[LeftOut](), set[str]()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for standing in standings:
            name = standing.lms.get("return", "") if standing.lms.get("system") == kind else ""
            if reason := _why_not(standing, name, names, kind):
                left_out.append(LeftOut(standing.student, standing.name, reason))
                continue
            names.add(name)
            if kind == "canvas":
                bundle.writestr(name, _under_extension(split_suffix(name)[1], standing, page, text))
            else:
                bundle.writestr(f"{name}/{_PAGE}", page(standing))
    if not names:
        raise UserError(f"There is no feedback to hand back: no graded work came from a {kind.title()} download.")
    return Exported(buffer.getvalue(), f"{assignment_name}-{kind}-feedback.zip", len(names), left_out)


def _why_not(standing: Standing, name: str, taken: set[str], kind: Target) -> str:
    if standing.status not in ("graded", "unreadable"):
        return standing.status
    if standing.pending:
        return "written answers are not marked yet"
    if not name:
        return f"has no upload in a {kind.title()} download to return feedback on"
    if name in taken:
        return "shares an upload with another member of the group, whose page the LMS hands to all of them"
    if kind == "canvas" and split_suffix(name)[1] not in (".py", ".ipynb", ".zip", ".txt", ".html"):
        return "Canvas would hand the feedback back as a file of the type they uploaded, which would not open"
    return ""


def _under_extension(suffix: str, standing: Standing, page: Render, text: Render) -> str | bytes:
    """Canvas gives the feedback the name of the student's upload, so it must open as that kind of file."""
    if suffix == ".html":
        return page(standing)
    if suffix == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as inner:
            inner.writestr(_PAGE, page(standing))
        return buffer.getvalue()
    if suffix == ".ipynb":  # a raw cell is shown as it is, so nothing in it is taken for markup
        cell = {"cell_type": "raw", "metadata": {}, "source": text(standing)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)
    if suffix == ".py":
        return "".join(f"# {line}".rstrip() + "\n" for line in text(standing).splitlines())
    return text(standing)
