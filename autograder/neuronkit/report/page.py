"""A student's feedback as one self-contained HTML page."""

import hashlib
import re
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from neuronkit.course.config import FeedbackSettings
from neuronkit.records import Display, Section, Standing
from neuronkit.report.feedback import Feedback, feedback_for
from neuronkit.report.figures import blank_axes, figure_address
from neuronkit.report.highlight import HIGHLIGHT_CSS, highlighted_lines

_HERE = Path(__file__).parent
_SOURCES = sorted([*_HERE.glob("*.py"), *_HERE.glob("templates/*")])
PAGE_VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:16]


def render_page(
    assignment_name: str, standing: Standing, display: Display, feedback: FeedbackSettings, figures: Path
) -> str:
    told = feedback_for(standing, feedback)
    # The plots set the student's results beside the right ones, which makes them examples.
    plots = display.figures if told.items and feedback.examples else ()
    return _template().render(
        assignment=assignment_name,
        who=standing.name or standing.student,
        feedback=told,
        figures=[(figure, figure_address(figure, figures)) for figure in plots],
        code=[(section.label, _listing(section, told)) for section in display.code if told.items],
        highlight_css=HIGHLIGHT_CSS,
    )


def warm_up(*, plots: bool) -> None:
    """Do now what the first page would otherwise wait for."""
    _template()
    if plots:
        blank_axes()


def _listing(section: Section, told: Feedback) -> Markup:
    flagged = {item.place.line for item in told.items if item.place and item.place.section == section.label}
    lines = enumerate(highlighted_lines(section.text.rstrip()), start=1)
    return Markup(
        "".join(f'<span class="{"line flagged" if n in flagged else "line"}">{html}\n</span>' for n, html in lines)
    )


def _with_code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_HERE / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    environment.filters["prose"] = _with_code_spans
    return environment.get_template("page.html")
