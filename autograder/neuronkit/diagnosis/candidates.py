"""A student's code with a few small edits: which to try first, how to run one, and which lines it changes."""

import ast
import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from neuronkit.diagnosis.code_text import ADVICE, CodeEdit, CodeText, as_block, called_name
from neuronkit.diagnosis.operator_edits import operator_edits
from neuronkit.diagnosis.statement_edits import statement_edits
from neuronkit.diagnosis.syntax_edits import syntax_edits, syntax_error_in
from neuronkit.diagnosis.value_edits import QUOTED_WORD, value_edits
from neuronkit.model.records import LineEdit
from neuronkit.runtime.calls import MAIN, Line, Outcome, Step
from neuronkit.source.program import compile_code
from neuronkit.source.slicing import reach
from neuronkit.source.statements import FUNCTIONS, IMPORTS, Broken, Statement
from neuronkit.source.submission import Source
from neuronkit.source.survey import is_attempt

_LONGEST_STATEMENT = 8_000  # characters; a longer one is not searched
_MOST_STATEMENTS = 12
_SAME_SLIP_AT_MOST = 3  # places, unless they look alike or it is a name
# For each thing that was seen, the kinds of slip that it points to.
_POINTS_TO = {
    "negated": ("sign", "order"),
    "scaled": ("factor", "function", "extra", "brackets"),
    "rounded": ("extra",),
    "reordered": ("order",),
    "transposed": ("shape",),
    "single": ("extra",),
    "shape": ("shape", "function", "off by one", "indentation"),
    "type": ("return", "shape", "type"),
    "nothing": ("return", "case", "statement"),
    "changed": ("copy",),
    "warning": ("guard",),
    "finite": ("guard",),
    "blank": ("line",),
    "whole numbers": ("type",),
    "NameError": ("name",),
    "UnboundLocalError": ("name", "case", "position"),
    "AttributeError": ("name", "function"),
    "IndexError": ("case", "off by one"),
}


@dataclass(frozen=True)
class Clues:
    """What is known of how the code fails."""

    signs: tuple[str, ...] = ()  # keys of `_POINTS_TO`, among others
    trace: tuple[Line, ...] = ()  # of the exception or the warning
    right_results: tuple[bool, ...] = ()  # for each of several results, whether it was right

    def with_outcome(self, stage: str, outcome: Outcome) -> "Clues":
        if "Cannot cast" in outcome.message:  # The line that raises is right; the array was made wrongly before it.
            return Clues((*self.signs, "whole numbers"))
        if "'NoneType'" in outcome.message:  # Likewise: something before it gave nothing back.
            return Clues((*self.signs, "nothing"))
        return replace(self, signs=(*self.signs, stage, outcome.error), trace=outcome.trace)


class Slip(NamedTuple):
    statement: Line  # where the statement that it is in starts
    kind: str
    change: str
    text: str  # of that statement, once this slip and those before it are mended
    is_paid: bool = False  # by an earlier exercise that uses the same helper


@dataclass(frozen=True)
class Candidate:
    slips: tuple[Slip, ...] = ()
    cost: float = 0.0
    texts: dict[Line, str] = field(default_factory=dict)  # each statement that has changed

    def after(self, slip: Slip, cost: float = 0.0) -> "Candidate":
        return Candidate((*self.slips, slip), self.cost + cost, self.texts | {slip.statement: slip.text})

    @property
    def charged(self) -> int:
        """How many distinct slips there are to pay for."""
        return len({slip.change for slip in self.slips if not slip.is_paid})


class EditableCode:
    """The statements that the student wrote for one exercise. `handout` is its stub's first line."""

    def __init__(self, source: Source, names: Sequence[str], handout: str, also_failing: Sequence[str] = ()) -> None:
        """A helper that the `also_failing` functions use too is the likeliest place for the slip."""
        self.source = source
        keys = (key for each in source.program.kept for key in QUOTED_WORD.findall(each.text) if each.reads_later)
        self._context = " ".join([handout, *dict.fromkeys(keys)])
        self._shared = {
            (each.section, each.first_line) for name in also_failing for each in source.own_statements(name)
        }
        own: list[Statement | Broken] = [each for name in names for each in source.own_statements(name)]
        self.start = Candidate()
        for name in names:
            if broken := source.syntax_error(name):
                own = [*(each for each in own if broken.name not in getattr(each, "binds", ())), broken]
            elif not any(map(is_attempt, source.definitions(name))) and (near := source.near_miss(name)):
                own = [*(each for each in own if name not in getattr(each, "binds", ())), near]
                self.start = self.start.after(_renaming(near, name))
        # The exercise's own definition comes first, and then its helpers.
        own.sort(key=lambda each: not getattr(each, "binds", set()) & set(names))
        kept = (each for each in own[:_MOST_STATEMENTS] if len(each.text) <= _LONGEST_STATEMENT)
        self._originals = {(each.section, each.first_line): each for each in kept}
        statements = source.program.statements
        self._known = list(dict.fromkeys(["np", *(name for each in statements for name in sorted(each.binds))]))
        self._functions = [name for each in statements if isinstance(each.node, FUNCTIONS) for name in each.binds]
        self._modules = {"np", *(name for each in statements if isinstance(each.node, IMPORTS) for name in each.binds)}
        self._loaded = {"np", *(name for each in source.program.kept for name in each.binds)}
        self._unloaded = re.compile(
            "|".join(rf"\b{name}\b" for name in self._known if name not in self._loaded) or "$^"
        )

    def text_of(self, statement: Line, candidate: Candidate) -> str:
        return candidate.texts.get(statement) or self._originals[statement].text.rstrip()

    def with_paid_slips(self, earlier: Iterable[Slip]) -> Candidate:
        """The starting point, with what earlier exercises have mended in the helpers that this one shares."""
        candidate = self.start
        for slip in (slip for slip in earlier if slip.statement in self._originals):
            candidate = candidate.after(slip._replace(is_paid=True))
        return candidate

    def is_real_attempt(self) -> bool:
        """False for a stub, and for code that gives constants or hands an argument straight back."""
        for statement, original in self._originals.items():
            if isinstance(original, Broken):
                return "return" in original.text or "print" in original.text
            if (code := self._read(self.text_of(statement, self.start))) and _computes_something(code):
                return True
        return False

    def _read(self, text: str) -> CodeText | None:
        try:
            return CodeText(text, self._known, self._functions, self._modules)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    def unreadable(self, candidate: Candidate) -> tuple[Line, SyntaxError] | None:
        broken = (statement for statement, original in self._originals.items() if isinstance(original, Broken))
        errors = ((statement, syntax_error_in(self.text_of(statement, candidate))) for statement in broken)
        return next(((statement, error) for statement, error in errors if error), None)

    def neighbours(self, candidate: Candidate, clues: Clues) -> Iterator[Candidate]:
        """The candidates that are one edit further, the likeliest first."""
        if found := self.unreadable(candidate):
            statement, text = found[0], self.text_of(found[0], candidate)
            ranked = [(edit.cost, statement, edit) for edit in syntax_edits(text, found[1])]
        else:
            ranked = [each for statement in self._originals for each in self._ranked(statement, candidate, clues)]
        for cost, statement, edit in sorted(ranked, key=lambda each: each[0]):
            text = edit.applied_to(self.text_of(statement, candidate))
            yield candidate.after(Slip(statement, edit.kind, edit.change, text), cost)

    def _ranked(self, statement: Line, candidate: Candidate, clues: Clues) -> Iterator[tuple[float, Line, CodeEdit]]:
        if not (code := self._read(self.text_of(statement, candidate))):
            return
        lines = [line - statement[1] for section, line in clues.trace if section == statement[0]]
        suspect = next((line for line in reversed(lines) if 0 <= line < len(code.lines)), None)
        pointed_to = {kind for sign in clues.signs for kind in _POINTS_TO.get(sign, ())}
        movable = [text for each in self._originals.values() if (text := _movable(each, code))]
        cleared = _behind_right_results(code, clues.right_results)
        edits: list[CodeEdit] = []
        # No edit of what is only printed can matter, unless printing it is what fails.
        for node in (
            node for node in code.nodes if node not in code.printing or getattr(node, "lineno", 0) - 2 == suspect
        ):
            edits += (*operator_edits(code, node), *value_edits(code, node, self._context))
            edits += statement_edits(code, node, movable)
        for edit in (*_same_slips(edits), *edits):
            cost = edit.cost - (3.5 if edit.kind == "guard" else 1.5) * (edit.kind in pointed_to)
            cost -= 2 * (statement in self._shared)
            offset = edit.splices[0][0]
            cost += 2 * any(start <= offset <= end for start, end in cleared)
            if suspect is not None:
                line = code.line_of(offset + 1)
                cost += -1 if line == suspect else 0.5 if line < suspect else 1.5
            yield cost, statement, edit

    def patch(self, candidate: Candidate) -> list[Step] | None:
        """The steps that turn the loaded program into the candidate, or None if Python cannot read it."""
        steps = []
        for (section, line), text in candidate.texts.items():
            try:
                code = compile_code(as_block(text, line), section)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return None
            original = self._originals[section, line]
            module = section.removesuffix(".py") if section.endswith(".py") else MAIN
            steps.append(Step(0, module, code, tuple(getattr(original, "binds", ()))))
        needs_more = any(slip.kind in ("name", "syntax", "brackets", "indentation") for slip in candidate.slips)
        wanted = (
            {name for text in candidate.texts.values() for name in self._unloaded.findall(text)} if needs_more else ()
        )
        return [*self.source.program.further_steps(frozenset(wanted)), *steps] if wanted else steps

    def line_edits(self, candidate: Candidate) -> tuple[LineEdit, ...]:
        edits = []
        for statement, text in sorted(candidate.texts.items(), key=lambda each: list(self._originals).index(each[0])):
            old = self.text_of(statement, Candidate()).split("\n")
            own = [slip for slip in candidate.slips if slip.statement == statement]
            touched = [(slip, {n for span, _ in _hunks(old, slip.text.split("\n")) for n in span}) for slip in own]
            for span, new in _hunks(old, text.split("\n")):
                slip = next((slip for slip, lines in touched if lines & set(span)), own[-1])
                place = self.source.place(statement[0], statement[1] + span.start)
                assert place
                before = self.source.lines_at(place, len(span))
                edits.append(LineEdit(place, before, "\n".join(new), ADVICE[slip.kind]))
        return tuple(edits)


def _renaming(definition: Statement, name: str) -> Slip:
    old = min(definition.binds)
    text = re.sub(rf"\b{old}(?=\s*\()", name, definition.text)
    return Slip((definition.section, definition.first_line), "name", f"`{name}` for `{old}`", text)


def _computes_something(code: CodeText) -> bool:
    """Whether an argument goes into an operation, other than one that only asks for its size."""
    for node in code.nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            parent = code.parent[node]
            is_size = (
                called_name(parent) in ("len", "zeros_like", "ones_like") or getattr(parent, "attr", "") == "shape"
            )
            is_passed_on = isinstance(parent, ast.Return | ast.Tuple | ast.List | ast.Expr)
            is_data = node.id in code.parameters(node) or code.is_outside_data(node)
            if is_data and not (is_size or is_passed_on or getattr(parent, "func", None) is node):
                return True
    return False


def _behind_right_results(code: CodeText, are_right: Sequence[bool]) -> list[tuple[int, int]]:
    """The spans of the right results, and of the assignments behind them. A slip there would have spoilt them."""
    last = code.tree.body[-1] if isinstance(code.tree, ast.FunctionDef) else None
    results = getattr(getattr(last, "value", None), "elts", ())
    if len(results) != len(are_right):
        return []
    assignments = [
        node for node in code.nodes if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    ]

    def names_in(node: ast.AST) -> set[str]:
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

    def sources(name: str) -> set[str]:
        return set().union(*(names_in(node.value) for node in assignments if code.of(node.targets[0]) == name))

    right = list(itertools.compress(results, are_right))
    used = reach(set().union(*map(names_in, right)), sources)
    return [*map(code.span, right), *(code.span(node) for node in assignments if code.of(node.targets[0]) in used)]


def _movable(original: Statement | Broken, code: CodeText) -> str:
    is_assignment = isinstance(original, Statement) and isinstance(original.node, ast.Assign)
    is_read = any(code.reads[name] for name in getattr(original, "binds", ()))
    return original.text.strip() if is_assignment and is_read and "\n" not in original.text else ""


def _same_slips(edits: Sequence[CodeEdit]) -> Iterator[CodeEdit]:
    """One slip that is made in several places: in all that look alike, or in the only few where it could be."""
    groups: dict[tuple[str, str | None], list[CodeEdit]] = defaultdict(list)
    for edit in edits:
        groups[edit.change, edit.pattern].append(edit)
        groups[edit.change, None].append(edit)
    for (_, pattern), group in groups.items():
        if len(group) > 1 and (pattern is not None or len(group) <= _SAME_SLIP_AT_MOST):
            splices = sorted(splice for edit in group for splice in edit.splices)
            if all(first[1] <= second[0] for first, second in itertools.pairwise(splices)):
                cost = max(edit.cost for edit in group) + (0.3 if pattern is not None else 0.8)
                yield group[0]._replace(cost=cost, splices=tuple(splices))


def _hunks(old: list[str], new: list[str]) -> list[tuple[range, list[str]]]:
    """Each run of old lines that changes, and what it becomes. An insertion takes in a line beside it."""
    spans: list[list[int]] = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "insert":
            # After a docstring, the line below says more about the place than the line above does.
            takes_next = start < len(old) and (not start or old[start - 1].rstrip().endswith((":", '"""')))
            span = [start, end + 1, new_start, new_end + 1] if takes_next else [start - 1, end, new_start - 1, new_end]
        else:
            span = [start, end, new_start, new_end]
        if tag != "equal" and spans and span[0] <= spans[-1][1]:
            spans[-1][1::2] = span[1::2]
        elif tag != "equal":
            spans.append(span)
    return [(range(start, end), new[new_start:new_end]) for start, end, new_start, new_end in spans]
