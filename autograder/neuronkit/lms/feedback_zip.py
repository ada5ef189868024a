"""The zip of feedback that an LMS takes back and hands to each student."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from neuronkit.lms.archives import split_suffix
from neuronkit.lms.export import OUTDATED, Exported, LeftOut, Target
from neuronkit.lms.spreadsheets import why_no_total
from neuronkit.model.errors import UserError
from neuronkit.model.records import StudentGrade

Render = Callable[[StudentGrade], str]
DELIVERING = ("canvas", "moodle", "brightspace")
SIGNATURE = b"neuronkit feedback"  # in the zip's comment: it has the same names inside as the download
_PAGE = "feedback.html"


def feedback_bundle(
    kind: Target,
    assignment_name: str,
    grades: Sequence[StudentGrade],
    page: Render,
    text: Render,
    outdated: Container[str] = (),
) -> Exported:
    """`page` and `text` give one student's feedback as HTML and as plain text. The `outdated` get none."""
    if kind not in DELIVERING:
        raise UserError(
            "Only Canvas, Moodle and Brightspace take feedback files back in bulk. "
            "The pages are in the results folder, under feedback/."
        )
    uploads, left_out = _by_upload(kind, grades, outdated)
    if not uploads:
        reasons = "".join(f"\n  {each.student}: {each.reason}" for each in left_out[:10])
        raise UserError(f"There is no feedback that {kind.title()} could hand back.{reasons}")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        bundle.comment = SIGNATURE
        for name, (grade, *_) in uploads.items():
            if kind == "canvas":
                bundle.writestr(name, _under_extension(split_suffix(name)[1], grade, page, text))
            else:
                bundle.writestr(f"{name}/{_PAGE}", page(grade))
    count = sum(map(len, uploads.values()))
    return Exported(buffer.getvalue(), f"{assignment_name}-{kind}-feedback.zip", count, left_out)


def _by_upload(
    kind: Target, grades: Sequence[StudentGrade], outdated: Container[str]
) -> tuple[dict[str, list[StudentGrade]], list[LeftOut]]:
    """Who gets feedback under each name from the download: one student, or a group."""
    sharing, uploads, left_out = defaultdict(list), defaultdict(list), []
    for grade in grades:
        sharing[grade.lms.get("return", "") if grade.lms.get("system") == kind else ""].append(grade)
    for name, group in sharing.items():
        differs = bool(name) and any(_personal(each) != _personal(group[0]) for each in group)
        for grade in group:
            reason = OUTDATED if grade.student in outdated else _why_not(grade, name, kind, differs_in_group=differs)
            if reason:
                left_out.append(LeftOut(grade.student, grade.name, reason))
            else:
                uploads[name].append(grade)
    return uploads, sorted(left_out, key=lambda each: each.student)


def _personal(grade: StudentGrade) -> tuple[object, ...]:
    return grade.status, grade.marks, grade.comments, grade.total, grade.late_note


def _why_not(grade: StudentGrade, name: str, kind: Target, *, differs_in_group: bool) -> str:
    if grade.total is None and (grade.status != "unreadable" or grade.holds):
        return why_no_total(grade)
    if not name:
        return f"{kind.title()} attaches feedback to an upload, and no download held one of theirs."
    if differs_in_group:
        return "The whole group would get one page, but its members' marks or comments differ."
    if kind == "canvas" and split_suffix(name)[1] not in (".py", ".ipynb", ".zip", ".txt", ".html"):
        return "Canvas would hand the feedback back as a file of the type they uploaded, which would not open."
    return ""


def _under_extension(suffix: str, grade: StudentGrade, page: Render, text: Render) -> str | bytes:
    """Canvas gives the feedback the name of the student's upload, so it must open as that kind of file."""
    if suffix == ".html":
        return page(grade)
    if suffix == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as inner:
            inner.writestr(_PAGE, page(grade))
        return buffer.getvalue()
    if suffix == ".ipynb":  # a raw cell is shown as it is, so nothing in it is taken for markup
        cell = {"cell_type": "raw", "metadata": {}, "source": text(grade)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)
    if suffix == ".py":
        return "".join(f"# {line}".rstrip() + "\n" for line in text(grade).splitlines())
    return text(grade)
