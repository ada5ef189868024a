"""One request: the class as it stands, who is asking, what they typed, and the replies that every page gives."""

import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast
from urllib.parse import quote, unquote, urlencode

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from werkzeug import Response

from neuronkit.gradebook.editor import GradeEditor, login_name
from neuronkit.gradebook.edits import Edit
from neuronkit.gradebook.history import describe
from neuronkit.gradebook.rows import Row
from neuronkit.model.errors import UserError
from neuronkit.review.site import ReviewSite

PAGE_SIZE = 100
_WHO, _HIDE_NAMES = "neuronkit-signature", "neuronkit-hide-names"  # cookies; forms.js sets the first too
_A_YEAR = 365 * 24 * 3600
pages = Blueprint("preferences", __name__)


@dataclass(frozen=True)
class ListPage[Listed]:
    items: Sequence[Listed]
    number: int
    count: int
    of: int  # items in all


class RequestContext:
    """Templates know it as `ctx`."""

    def __init__(self, site: ReviewSite) -> None:
        self.site, self.state = site, site.state()
        self.book, self.edit_state = self.state.book, self.state.edit_state
        self.typed_name = " ".join(unquote(request.cookies.get(_WHO, "")).split())[:60]
        self.login_name = login_name()
        self.names_hidden = bool(request.cookies.get(_HIDE_NAMES))

    @cached_property
    def editor(self) -> GradeEditor:
        """It overwrites nothing that has changed since the last edit that the form's author could see."""
        if (seen := request.form.get("seen", type=int)) is None:
            raise UserError("The form is incomplete. Reload the page.")
        return GradeEditor(self.book, self.typed_name or self.login_name, seen)

    def row(self, handle: str) -> Row:
        return self.state.by_handle.get(handle) or abort(404, "There is no such student. A file may have been settled.")

    def work_id(self, row: Row) -> str:
        """Stands for a student and the work of theirs that a form is about."""
        return f"{self.state.handle(row.student)}-{row.attempt.id}"

    def posted_rows(self) -> list[Row]:
        """The students whom the form is about, as long as their work is still what its author saw."""
        posted = {work: self.row(work.partition("-")[0]) for work in request.form.getlist("work")}
        if not posted:
            raise UserError("The form is incomplete. Reload the page.")
        if any(work != self.work_id(row) for work, row in posted.items()):
            abort(409, "Other work counts now, so nothing was saved. Reload the page and look at it first.")
        return list(posted.values())

    def name(self, student: str) -> str:
        if self.names_hidden:
            return f"Student {self.state.handle(student)[:5].upper()}"
        row = self.state.rows.get(student)
        return (row and row.grade.name) or student

    def distinct_name(self, student: str) -> str:
        shared = not self.names_hidden and student in self.state.namesakes
        return f"{self.name(student)} ({student})" if shared else self.name(student)

    def link(self, student: str, **more: str) -> str:
        return url_for("student_page.show", handle=self.state.handle(student), **more)  # type: ignore[arg-type]

    def describe(self, action: Sequence[Edit]) -> str:
        return describe(action, self.edit_state, self.distinct_name, files=not self.names_hidden)

    def discreet(self, text: str, row: Row) -> str:
        """With names hidden, the text without this student's name, id or file names."""
        if not self.names_hidden:
            return text
        files = [row.submission.origin, row.attempt.filename, *row.submission.candidates]
        others = [self.state.rows[each].grade.name for each in files if each in self.state.rows]
        words = [word for name in (row.grade.name, *others) for word in re.findall(r"\w{2,}", name)]
        telling = sorted(filter(None, [*files, row.student, *words]), key=len, reverse=True)
        pattern = "|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in telling)
        return re.sub(pattern, "•••", text, flags=re.IGNORECASE)

    def address(self, **changes: object) -> str:
        """This page's address, without the token or the news of the last edit."""
        if request.method != "GET":
            return back()
        kept = {key: value for key, value in request.args.items() if key not in ("token", "saved", "regraded")}
        return f"{request.script_root}{request.path}?{urlencode(kept | changes)}".rstrip("?")

    @property
    def just_saved(self) -> list[Edit]:
        return self.edit_state.actions.get(request.args.get("saved", 0, type=int), [])

    def page_of[Listed](self, items: Sequence[Listed]) -> ListPage[Listed]:
        count = max(1, -(-len(items) // PAGE_SIZE))
        number = min(max(request.args.get("page", 1, type=int), 1), count)
        return ListPage(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, count, len(items))


def context() -> RequestContext:
    return cast(RequestContext, g.context)


def typed(field: str) -> str:
    """What a form's field holds. Browsers send a line break as two characters."""
    return request.form.get(field, "").replace("\r\n", "\n").strip()


def back() -> str:
    """The page that a form was on. It is never another site's."""
    address = request.form.get("back", "")
    return address if re.fullmatch(r"/(?!/)[\w./?&=%+~:-]*", address, re.ASCII) else f"{request.script_root}/"


def saved(action: Sequence[Edit], then: str = "") -> Response:
    """Bring the files up to date, and go on to a page that says what was saved."""
    context().site.publish()
    return go(then, saved=action[0].number if action else 0)


def go(address: str = "", **news: object) -> Response:
    address = address or back()
    return redirect(f"{address}{'&' if '?' in address else '?'}{urlencode(news)}".rstrip("?&"), 303)


def download(content: bytes, filename: str) -> Response:
    name = "".join("_" if each in '/\\"' or unicodedata.category(each)[0] == "C" else each for each in filename)
    return send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name or "file")


@pages.post("/preferences")
def save() -> Response:
    response = go()
    for field, cookie in (("who", _WHO), ("hide_names", _HIDE_NAMES)):
        if field in request.form:
            response.set_cookie(cookie, quote(typed(field)[:60]), _A_YEAR, samesite="Lax")
    return response
