"""The marks round a solution, as we, otter and nbgrader write them, and the code that students get in its place."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

BEGIN_SOLUTION, END_SOLUTION = "# BEGIN SOLUTION", "# END SOLUTION"
_BEGIN = re.compile(r"[ \t]*#+ *BEGIN SOLUTION( NO PROMPT)?[ #]*")
_END = re.compile(r"[ \t]*#+ *END SOLUTION[ #]*")
_ONE_LINE = re.compile(r"[ \t]*[^#\s].*# ?SOLUTION( NO PROMPT)?\b.*")
_PROMPT_FENCE = re.compile(r".*# (?:BEGIN|END) PROMPT *")  # otter's text for students, which is inside a string
# Whatever else either tool hides. In small letters, only a comment or a tag that says nothing more counts.
_ANY_MARKER = re.compile(
    r"\b(?:BEGIN|END)[ _]+(?:SOLUTION|HIDDEN[ _]+TESTS?|TESTS?|MARK SCHEME|IGNORE)\b|\*\*SOLUTION:?\*\*"
    r"|#+ *(?:(?:SOLUTION|HIDDEN(?: TESTS?)?|SEED|IGNORE)\W*$|(?:HASHED )?AUTOTEST\b)"
    r"|(?i:(?:#|<!--)[ #]*(?:begin|end)[ _]+(?:solution|hidden[ _]+tests?)\W*$)"
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OWN_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class CellError(SyntaxError):
    """A fault at one line of a cell."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.lineno = line


class _Span(NamedTuple):
    """Lines that students do not get, counted from 1."""

    first: int
    last: int
    is_silent: bool  # nothing takes its place
    statement: ast.stmt | None = None  # if it is one statement that `# SOLUTION` marks


def refuse_markers(text: str) -> None:
    """Raise CellError if text that students will read marks anything as hidden."""
    for number, line in enumerate(text.split("\n"), start=1):
        if found := _ANY_MARKER.search(line):
            raise CellError(
                f"`{found[0].strip()}` hides nothing here, so students would see what it marks. A solution goes "
                f"between `{BEGIN_SOLUTION}` and `{END_SOLUTION}` in a code cell, a model answer in a question, and "
                "a test in the suite. `neuronkit import` converts a whole nbgrader or otter notebook",
                number,
            )


def without_markers(text: str) -> str:
    """For text that stays hidden as a whole, such as a rubric."""
    return "\n".join(_ANY_MARKER.sub("", line) for line in text.split("\n")).strip()


class MarkedCode:
    """The code of one cell. Raises SyntaxError if it is not Python, or if its markers are not in order."""

    def __init__(self, text: str) -> None:
        self._lines, self._tree = text.split("\n"), ast.parse(text)
        found = sorted([*self._blocks(), *self._marked_statements()], key=lambda span: (span.first, -span.last))
        self._spans = [s for n, s in enumerate(found) if all(earlier.last < s.last for earlier in found[:n])]
        hidden = {number for span in self._spans for number in range(span.first, span.last + 1)}
        refuse_markers("\n".join("" if n in hidden else line for n, line in enumerate(self._lines, start=1)))

    def _blocks(self) -> Iterator[_Span]:
        first, is_silent = 0, False
        for number, line in enumerate(self._lines, start=1):
            if begin := _BEGIN.fullmatch(line):
                if first:
                    break
                first, is_silent = number, bool(begin[1])
            elif _END.fullmatch(line):
                if not first:
                    raise CellError(f"this `{END_SOLUTION}` has no `{BEGIN_SOLUTION}` above it", number)
                yield _Span(first, number, is_silent)
                first = 0
        if first:
            raise CellError(f"this `{BEGIN_SOLUTION}` needs an `{END_SOLUTION}`, on a line of its own", first)

    def _marked_statements(self) -> Iterator[_Span]:
        for number, line in enumerate(self._lines, start=1):
            if (marked := _ONE_LINE.fullmatch(line)) and (around := self._around(number, number)):
                yield _Span(around[-1].lineno, around[-1].end_lineno or number, bool(marked[1]), around[-1])

    def _around(self, first: int, last: int) -> list[ast.stmt]:
        """The statements that hold all of these lines, from the outermost inwards."""
        statements = (node for node in ast.walk(self._tree) if isinstance(node, ast.stmt))
        return [node for node in statements if node.lineno <= first and last <= (node.end_lineno or 0)]

    def _touching(self, span: _Span) -> list[ast.stmt]:
        """The top-level statements that lie in the span, wholly or in part."""
        return [node for node in self._tree.body if node.lineno <= span.last and span.first <= (node.end_lineno or 0)]

    @property
    def solutions(self) -> list[str]:
        return ["\n".join(self._lines[span.first - 1 : span.last]) for span in self._spans]

    @property
    def results(self) -> tuple[str, ...]:
        """What the solutions are for: the function or class round each, or else what its last assignment sets."""
        lasts = (next(filter(None, map(names_set_by, reversed(self._touching(span)))), []) for span in self._spans)
        return tuple(dict.fromkeys(name for names in lasts for name in names))

    def stub(self, graded: Collection[str]) -> str:
        """The code for students. It names the graded functions and variables that a solution defines."""
        lines = list(self._lines)
        for span in reversed(self._spans):
            hidden = lines[span.first - 1 : span.last]
            indent = re.sub(r"\S.*", "", next((line for line in hidden if line.strip()[:1] not in "#"), hidden[0]))
            lines[span.first - 1 : span.last] = [indent + line for line in self._in_place_of(span, graded)]
        return "\n".join(line for line in lines if not _PROMPT_FENCE.fullmatch(line)).strip()

    def _in_place_of(self, span: _Span, graded: Collection[str]) -> list[str]:
        around = [node for node in self._around(span.first, span.last) if node is not span.statement]
        if span.is_silent:
            return []
        if isinstance(span.statement, ast.Assign):
            return [" = ".join([*map(ast.unparse, span.statement.targets), "..."])]
        if around and not hasattr(around[-1], "body"):
            return ["..."]  # It is part of an expression.
        if self._is_in_a_definition(span):
            return ["# Replace the next line with your code.", "raise NotImplementedError"]
        inside = (node for node in ast.walk(self._tree) if span.first <= getattr(node, "lineno", 0) <= span.last)
        # What is unpacked along with a graded name is part of the same answer, which later cells may read.
        unpacked = (names_set_by(node) for node in self._touching(span) if isinstance(node, ast.Assign))
        graded = {*graded, *(name for names in unpacked if set(names) & set(graded) for name in names)} - {"_"}
        # A variable that the solution only changes keeps the value that the handout gave it.
        bound = (node for node in inside if isinstance(node, (*_DEFINITIONS, ast.Name)))
        last = {name: node for node in reversed(list(bound)) for name in names_set_by(node) if name in graded}
        stubs = [
            line
            for name, node in sorted(last.items(), key=lambda each: (each[1].lineno, each[1].col_offset))
            for line in _stub_of(name, node)
        ]
        return stubs or ["...  # Replace this line with your code."]

    def _is_in_a_definition(self, span: _Span) -> bool:
        """Python takes a definition to end at its last statement, which is above the comment that ends a block."""
        starts = (node for node in ast.walk(self._tree) if isinstance(node, _DEFINITIONS) and node.lineno < span.first)
        return any(span.first <= (node.end_lineno or 0) for node in starts)


def _stub_of(name: str, node: ast.AST) -> list[str]:
    if isinstance(node, ast.ClassDef):
        return [f"class {name}:", "    ..."]
    if isinstance(node, ast.FunctionDef):
        return [f"def {name}({ast.unparse(node.args)}):", "    raise NotImplementedError"]
    return [f"{name} = ..."]


def names_set_by(node: ast.AST) -> list[str]:
    """The names that a statement defines, assigns, or assigns to a part of, in its own scope."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
            return [name]
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return [part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)][:1]
        case ast.For(body=body) | ast.With(body=body):
            parts: list[ast.AST] = list(body)
        case _:
            parts = [] if isinstance(node, _OWN_SCOPES) else list(ast.iter_child_nodes(node))
    return list(dict.fromkeys(name for part in parts for name in names_set_by(part)))
