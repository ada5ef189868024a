"""Downloading the gradebook, an LMS's import file, or its bundle of feedback."""

import secrets
from typing import get_args

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from neuronkit.gradebook.editor import read_points
from neuronkit.gradebook.exporting import export_feedback, export_grades, learn_from
from neuronkit.lms.export import Controls, Exported, LeftOut, Options, Target
from neuronkit.lms.feedback_zip import DELIVERING
from neuronkit.lms.roster import Roster, read_roster
from neuronkit.lms.table import MAX_TABLE_BYTES
from neuronkit.model.errors import UserError
from neuronkit.review.request_context import context, download, go

pages = Blueprint("export", __name__)
_FORMATS = {kind: {"csv": "CSV", "xlsx": "Excel"}.get(kind, kind.title()) for kind in get_args(Target)}
_CONTROLS = Controls(
    "“Gradebook export”",
    "“Grade column”",
    "“Out of”",
    "“Write 0 for missing work”",
    "“Canvas has no late policy”",
    "“Canvas grades group members individually”",
)


@pages.get("/export")
def form() -> str:
    """An LMS's file is tried first, so that the page can say who would be left out of it."""
    roster = context().book.roster()
    lms = roster.system if roster else ""
    kind = _kind(lms if lms in _FORMATS else "csv")
    try:
        return _page(kind, None if kind in ("csv", "xlsx") else _export(kind))
    except UserError as error:
        return _page(kind, fault=str(error))


def _page(kind: Target, preview: Exported | None = None, fault: str = "") -> str:
    return render_template(
        "export.html",
        formats=_FORMATS,
        kind=kind,
        preview=preview,
        fault=fault,
        bundled=DELIVERING,
        without_feedback=_without_feedback(kind) if kind in DELIVERING else [],
        uploaded=_uploaded(),
        megabytes=MAX_TABLE_BYTES >> 20,
    )


def _without_feedback(kind: Target) -> list[LeftOut]:
    """Whom the zip of feedback would leave out. No page is made to find that out."""
    try:
        return export_feedback(context().book, kind, empty=True).left_out
    except UserError:  # it would be empty, and the download says why
        return []


@pages.post("/export/upload")
def upload() -> Response | tuple[str, int]:
    """The file serves the page that this leads to. The class list keeps its members."""
    kind, file, key = _kind("canvas"), request.files.get("roster"), secrets.token_hex(8)
    try:
        if not file or not file.filename:
            raise UserError(f"Choose a file under {_CONTROLS.roster} first.")
        learn_from(context().book, kind, roster := read_roster(file.filename, file.read()))
        context().site.uploads.append((key, roster))
    except UserError as error:
        return _page(kind, fault=str(error)), 400
    return go(url_for("export.form", to=kind, upload=key))


def _uploaded() -> Roster | None:
    return dict(context().site.uploads.copy()).get(request.args.get("upload", ""))


@pages.get("/export/grades")
def grades() -> Response | tuple[str, int]:
    kind = _kind("csv")
    try:
        exported = _export(kind)
    except UserError as error:
        return _page(kind, fault=str(error)), 400
    return download(exported.content, exported.filename)


@pages.get("/export/feedback")
def feedback() -> Response:
    exported = export_feedback(context().book, _kind("canvas"))
    return download(exported.content, exported.filename)


def _kind(default: str) -> Target:
    kinds: dict[str, Target] = {kind: kind for kind in get_args(Target)}
    return kinds.get(request.args.get("to", default)) or abort(404, "There is no such format.")


def _export(kind: Target) -> Exported:
    book, plain = context().book, kind in ("csv", "xlsx")
    column, out_of = ("" if plain else request.args.get(name, "").strip() for name in ("column", "out_of"))
    maximum = read_points(out_of, 0.01, 100_000, "the column's maximum") if out_of else None
    if (uploaded := _uploaded()) is None and "upload" in request.args:
        raise UserError(f"The site no longer holds the file that you chose. Choose it again under {_CONTROLS.roster}.")
    ticked = {name: name in request.args for name in ("zero_missing", "no_late_policy", "individual_grades")}
    options = Options(column or None, maximum, **ticked, controls=_CONTROLS)
    return export_grades(book, kind, options, uploaded, remember=request.endpoint == "export.grades")
