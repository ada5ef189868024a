"""Finding, in a notebook or a script, the text, code or plot that a student gave as an answer for a TA to mark."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuronkit.model.assignment import Assignment, Question, answer_heading
from neuronkit.model.handout_files import public_text
from neuronkit.model.records import Section
from neuronkit.source.document import OTTER_ANSWER, Document, squeezed

# Lines that we, nbgrader and otter leave where an answer goes.
_PLACEHOLDER = re.compile(
    r"^[^\w\n]*(?:(?:YOUR (?:ANSWER|CODE) HERE|_?Type your answer here, replacing this text\._?"
    r"|raise NotImplementedError|Replace th(?:is|e next) line with your code|(?:BEGIN|END) QUESTION)[^\w\n]*|\.\.\.)$",
    re.MULTILINE,
)
_COMMENT = re.compile(r"<!--.*?-->")
# Three words in a row, on a line that does not start as a statement does.
_SENTENCE = re.compile(r"(?! *(?:for|if|elif|while|import|from|return|with|assert)\b).*?\b(?:[^\W\d]+,? +){2}[^\W\d]")
_CHECK = re.compile(r"self_check\(|grader\.(?:check|export)")
_DRAWS = re.compile(r"\b(?:plt|sns|ax\w*)\.\w|plot\w*[.(]|\.(?:scatter|hist|imshow|bar|contour)\w*\(")
_ENOUGH_TO_KNOW_A_CELL = 60


class FoundAnswer(NamedTuple):
    text: str = ""
    plots: tuple[str, ...] = ()  # PNGs in base64


def draws(code: str) -> bool:
    """Whether the code seems to draw a plot."""
    return bool(_DRAWS.search(code))


class AnswerFinder:
    def __init__(self, assignment: Assignment, document: Document) -> None:
        self._assignment, self._document, self._prose = assignment, document, set(document.prose)
        self._handout = squeezed(public_text(assignment))
        script = (Section("", text) for section in document.code for text in re.split(r"(?m)^# %%.*", section.text))
        self._cells: Sequence[Section] = document.cells or list(script)

    def find(self, question: Question) -> FoundAnswer:
        cells = self._cells_of(question)
        if cells is None:
            return self._read(question, [] if question.answer_in == "variable" else self._possible_answers(question))
        found = self._read(question, cells)
        return found if found.text else self._read(question, self._misplaced(question, cells[0]))

    def _cells_of(self, question: Question) -> list[Section] | None:
        """The question's cell and the student's own cells beside it, or None if nothing shows where they are."""
        return (self._near_variable if question.answer_in == "variable" else self._answer_cells)(question)

    def _read(self, question: Question, cells: list[Section]) -> FoundAnswer:
        if question.answer_in == "variable":
            texts = (cell.text if cell in self._prose else self._words_in_code(question, cell) for cell in cells)
            return FoundAnswer("\n\n".join(filter(None, map(str.strip, texts))))
        plots = tuple(png for cell in cells for png in self._document.plots.get(cell.label, ()))
        text = _without_placeholders("\n\n".join(cell.text for cell in cells), question)
        stub = next(cell.public_text for cell in self._assignment.cells if cell.name == question.name)
        ask = question.ask * (question.answer_in == "text")  # nbgrader and otter have it in the answer's own cell.
        is_untouched = squeezed(text) in (squeezed(_without_placeholders(each, question)) for each in ("", stub, ask))
        return FoundAnswer() if is_untouched else FoundAnswer(text, plots)

    def _words_in_code(self, question: Question, cell: Section) -> str:
        """The student's sentences that are not the variable's value: in a comment, say, or without quotation marks."""
        names = "|".join(each.name for each in self._assignment.questions)
        pieces = re.split(rf"(?m)^(?= *(?:{names}) *=)", cell.text)
        piece = next((each for each in pieces if re.match(rf" *{question.name} *=", each)), pieces[0])
        lines = (line for line in piece.split("\n") if _SENTENCE.match(line))
        return "\n".join(line for line in lines if squeezed(line) not in self._handout)

    def additions(self) -> str:
        return "\n\n".join(cell.text.strip() for cell in self._changed_cells())

    def _changed_cells(self) -> list[Section]:
        return [cell for cell in self._cells if squeezed(cell.text) not in self._handout]

    def _possible_answers(self, question: Question) -> list[Section]:
        """Where its place is gone, a TA is shown whatever could be the answer, so that it gets no 0 unseen."""
        is_words = question.answer_in == "text"
        cells = [cell for cell in self._changed_cells() if (cell in self._prose) == is_words]
        return list(filter(self._draws, cells)) if question.answer_in == "plot" else cells

    def _misplaced(self, question: Question, place: Section) -> list[Section]:
        """Where its place is blank, a TA is shown what may be the answer in another cell, if no question has that."""
        at = self._cells.index(place) if place in self._cells else len(self._cells)
        prompt, added = self._cells[:at][-1:], list(filter(self._is_added, self._cells[at:]))
        code = [cell for cell in added if cell not in self._prose]
        if question.answer_in == "plot":
            cells = self._possible_answers(question)
        elif question.answer_in == "code":
            cells = code
        else:
            cells = [cell for cell in (*prompt, *added) if cell in self._prose and any(self._own_lines(cell))]
            if question.answer_in == "variable" and self._document.cells:
                cells += code
        others = (each for each in self._assignment.questions if cells and each.kind == "written")
        taken = {cell for other in others if other.answer_in != "review" for cell in self._cells_of(other) or ()}
        return [cell for cell in cells if cell not in taken]

    def _is_added(self, cell: Section) -> bool:
        if cell.label in self._document.given or cell.label in self._document.names:
            return False
        # Where the handout's cells are marked, one that starts with a heading can be the student's too.
        return self._is_own(cell) or (cell in self._prose and bool(self._document.given))

    def _own_lines(self, cell: Section) -> Iterator[str]:
        """Those that are neither the handout's, nor a heading or a comment."""
        lines = _PLACEHOLDER.sub("", _COMMENT.sub("", cell.text)).split("\n")
        return (line for line in lines if squeezed(line) not in self._handout and not line.startswith("#"))

    def _draws(self, cell: Section) -> bool:
        has_own_plot = cell.label not in self._document.given and bool(self._document.plots.get(cell.label))
        return has_own_plot or any(map(draws, self._own_lines(cell)))

    def _near_variable(self, question: Question) -> list[Section] | None:
        cells, variable = self._cells, re.compile(rf"^ *{question.name} *=", re.MULTILINE)
        code = [(n, cell) for n, cell in enumerate(cells) if cell not in self._prose]
        named = (n for n, cell in code if self._document.names.get(cell.label) == question.name)
        if (at := next((n for n, cell in code if variable.search(cell.text)), next(named, None))) is None:
            return None
        # The self-check's cell may stand between the variable and the answer.
        later = itertools.dropwhile(lambda cell: _CHECK.match(cell.text), cells[at + 1 :])
        above = reversed(list(itertools.takewhile(self._is_own_text, reversed(cells[:at]))))
        return [*above, cells[at], *itertools.takewhile(self._is_own_text, later)]

    def _answer_cells(self, question: Question) -> list[Section] | None:
        heading = re.compile(rf"{answer_heading(question.name)}\b")
        if not self._document.cells:
            starts = ((cell.text, re.search(f"# {heading.pattern}", cell.text)) for cell in self._cells)
            return [Section("", text[start.start() :]) for text, start in starts if start][-1:] or None
        names = self._document.names
        # An imported name that did not start with a letter was given one.
        spellings = {squeezed(question.name), squeezed(question.name.removeprefix("q_"))} - {""}
        named = [
            number
            for number, cell in enumerate(self._cells)
            if heading.search(cell.text) or squeezed(names.get(cell.label, "-")) in spellings
        ]
        if (at := named[-1] if named else self._after_prompt(question)) is None:
            return None
        later = self._cells[at:]
        first = (
            later[:1] if named else [*itertools.takewhile(lambda cell: names.get(cell.label) == OTTER_ANSWER, later)]
        )
        return [*first, *itertools.takewhile(self._is_own, later[len(first) :])] or None

    def _after_prompt(self, question: Question) -> int | None:
        """Where the cells go on after the handout's text above the question. otter gives an answer's cell no name."""
        above = itertools.takewhile(lambda cell: cell.name != question.name, self._assignment.cells)
        prompts = [squeezed(cell.text) for cell in above if cell.kind == "markdown"]
        ending = prompts[-1][-4 * _ENOUGH_TO_KNOW_A_CELL :] if prompts else ""
        found = [n for n, cell in enumerate(self._cells) if ending and ending in squeezed(cell.text)]
        # The handout may ask several times in the same words.
        turn = sum(ending in prompt for prompt in prompts)
        if not 0 < turn <= len(found):
            return None
        start = found[turn - 1] + 1
        given = {squeezed(cell.text) for cell in self._assignment.cells if cell.kind == "code"}
        return start + len(list(itertools.takewhile(lambda cell: squeezed(cell.text) in given, self._cells[start:])))

    def _is_own(self, cell: Section) -> bool:
        text = squeezed(_COMMENT.sub("", cell.text))
        if cell in self._prose:
            return text[:_ENOUGH_TO_KNOW_A_CELL] not in self._handout and not cell.text.lstrip().startswith(("#", "<!"))
        return text not in self._handout and not _CHECK.match(cell.text) and cell.label not in self._document.names

    def _is_own_text(self, cell: Section) -> bool:
        return cell in self._prose and self._is_own(cell)


def _without_placeholders(text: str, question: Question) -> str:
    return _PLACEHOLDER.sub("", re.sub(rf"(?:\*\*|# ){answer_heading(question.name)}\b[:*]*", "", text)).strip()
