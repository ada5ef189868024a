"""Downloading the gradebook, an LMS's import file, or its bundle of feedback."""

from typing import get_args

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from neuronkit.errors import UserError
from neuronkit.exports import Exported, Options, Target, export
from neuronkit.exports.bundles import DELIVERING, feedback_bundle
from neuronkit.grading.desk import read_points
from neuronkit.report.text import render_text
from neuronkit.review.replies import download
from neuronkit.review.visit import visit

pages = Blueprint("exports", __name__)
_FORMATS = {kind: {"csv": "CSV", "xlsx": "Excel"}.get(kind, kind.title()) for kind in get_args(Target)}


@pages.get("/export")
def form() -> str:
    """An LMS's file is tried first, so that the page can say who would be left out of it."""
    roster = visit().book.roster()
    lms = roster.kind.partition("-")[0] if roster else ""
    kind = _kind(lms if lms in _FORMATS else "csv")
    preview, fault = None, ""
    try:
        preview = None if kind in ("csv", "xlsx") else _export(kind)
    except UserError as error:
        fault = str(error)
    return render_template("export.html", formats=_FORMATS, kind=kind, preview=preview, fault=fault, bundled=DELIVERING)


@pages.get("/export/grades")
def grades() -> Response:
    exported = _export(_kind("csv"))
    return download(exported.content, exported.filename)


@pages.get("/export/feedback")
def feedback() -> Response:
    book = visit().book
    exported = feedback_bundle(
        _kind("canvas"),
        book.assignment.name,
        book.standings(),
        lambda standing: book.page(standing.student),
        lambda standing: render_text(standing, book.course.config.feedback),
    )
    return download(exported.content, exported.filename)


def _kind(default: str) -> Target:
    kinds: dict[str, Target] = {kind: kind for kind in get_args(Target)}
    return kinds.get(request.args.get("to", default)) or abort(404, "There is no such format.")


def _export(kind: Target) -> Exported:
    book, plain = visit().book, kind in ("csv", "xlsx")
    column, out_of = ("" if plain else request.args.get(name, "").strip() for name in ("column", "out_of"))
    maximum = read_points(out_of, 0.01, 100_000, "the column's maximum") if out_of else None
    options = Options(column=column or None, out_of=maximum, zero_missing="zero_missing" in request.args)
    return export(kind, book.assignment.name, book.standings(), book.roster(), options)
