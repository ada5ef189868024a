"""The answers that a TA marks: words, code and plots."""

import base64
import hashlib
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager

from neuronkit.judge.submission_runner import SubmissionRunner
from neuronkit.model.assignment import Question
from neuronkit.model.solution_markers import names_set_by
from neuronkit.runtime.answers import is_blank
from neuronkit.runtime.calls import Call
from neuronkit.runtime.compare import show
from neuronkit.source.document import clean
from neuronkit.source.magics import python_of, repair
from neuronkit.source.statements import Statement, split
from neuronkit.source.submission import Source
from neuronkit.source.survey import is_attempt
from neuronkit.source.written_answers import FoundAnswer

Running = Callable[[Source], AbstractContextManager[SubmissionRunner]]
_LONGEST_TEXT, _MOST_PLOTS, _LONGEST_PLOT = 20_000, 4, 3 * 2**20
_DRAWING = """\
def {name}():
    global {names}
    import io as _io, matplotlib.pyplot as _plt
    _plt.close("all")
    _plt.close = lambda *args: None
{code}
    _files = [_io.BytesIO() for _ in _plt.get_fignums()[:{most}]]
    [_plt.figure(number).savefig(file, format="png") for number, file in zip(_plt.get_fignums(), _files)]
    return [file.getvalue() for file in _files]
"""


def written_answer(question: Question, submission: SubmissionRunner, running: Running) -> FoundAnswer:
    """A plot that the file does not hold, as a script cannot, is drawn by running its code in a child of its own."""
    if question.answer_in == "review":
        return FoundAnswer(_reviewed_code(question, submission.source)[:_LONGEST_TEXT])
    value = submission.patched().answer(question.name).value if question.answer_in in ("variable", "text") else None
    text, plots = submission.source.answers.find(question) if is_blank(value) else FoundAnswer(_as_text(value))
    text = clean(text[:_LONGEST_TEXT]).strip()
    if question.answer_in == "plot" and text and not plots:
        with running(submission.source.with_cell(_drawing(question.name, text))) as drawer:
            drawn = drawer.patched().call(Call(question.name)).value
        files = drawn if isinstance(drawn, list) else ()
        plots = tuple(base64.b64encode(file).decode() for file in files if isinstance(file, bytes))
    if plots := tuple(png for png in plots if len(png) <= _LONGEST_PLOT)[:_MOST_PLOTS]:
        # Equal answers are marked together, and the same code can draw different things.
        text += f"\n\n(With plot {hashlib.sha256(ascii(plots).encode()).hexdigest()[:8]}.)"
    return FoundAnswer(text, plots)


def _reviewed_code(question: Question, source: Source) -> str:
    """Every statement that sets one of the names. With no names, the work may be anywhere, so it is never blank."""
    if not question.reviewed:
        return source.answers.additions() or "Nothing was added to the handout."
    statements = (each for each in source.program.statements if set(names_set_by(each.node)) & set(question.reviewed))
    broken = (each.text for each in source.program.broken if each.name in question.reviewed)
    return "\n\n".join(dict.fromkeys([*(each.text for each in statements if is_attempt(each)), *broken]))


def _drawing(name: str, code: str) -> str:
    """A function that runs the code as if it stood at the end of the work, and returns its figures."""
    statements = [each for each in split("", python_of(code), repair) if isinstance(each, Statement)]
    names = ", ".join(sorted({name}.union(*(each.binds for each in statements))))
    texts = (textwrap.dedent(text) for text in dict.fromkeys(each.text for each in statements))
    return _DRAWING.format(name=name, names=names, code=textwrap.indent("\n".join(texts), "    "), most=_MOST_PLOTS)


def _as_text(value: object) -> str:
    parts = value if isinstance(value, list | tuple) else [value]
    return " ".join(part if isinstance(part, str) else show(part) for part in parts)
