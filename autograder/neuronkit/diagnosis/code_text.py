"""One statement of a student's, as text with its syntax tree, and the record of one small change to that text."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

Splice = tuple[int, int, str]  # a start, an end, and the text that takes their place

# Each kind of slip, and what the student is told. None gives the mended line away.
ADVICE = {
    "sign": "Check the signs in this line.",
    "operator": "Check the operators in this line.",
    "condition": "Check the comparison or condition in this line.",
    "constant": "Check the fixed values in this line.",
    "off by one": "Check this line for a count or a position that is off by one.",
    "name": "Check the names in this line.",
    "brackets": "Check the brackets in this line.",
    "order": "Check the order of the values in this line.",
    "factor": "Check this line for a factor or a term that is missing.",
    "extra": "Check this line for something that should not be there.",
    "line": "Check whether this part should be here at all.",
    "shape": "Check the shape of what this line computes: a transpose, an axis, an index or a sum.",
    "size": "Check whether this line should take a value's size, without its sign.",
    "type": "Check what kind of value this line makes.",
    "copy": "Check whether this line changes, or shares, something that it should copy.",
    "guard": "Check what this line does with extreme values.",
    "function": "Check that this line calls the function that you mean.",
    "indentation": "Check how far this line is indented.",
    "position": "Check whether this line is in the right place among the others.",
    "statement": "Check what this line does with its result, and what happens after it.",
    "return": "Check what is returned here.",
    "case": "Check for a case that is not handled here.",
    "syntax": "Check this line for a small slip of typing.",
}
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare)
_LOOSE = (*_OPERATIONS, ast.IfExp, ast.Lambda, ast.NamedExpr, ast.Tuple, ast.Starred)
SCOPES = (ast.FunctionDef, ast.Lambda)


class CodeEdit(NamedTuple):
    cost: float  # from 1, for a slip that is made every day, to about 6
    kind: str  # a key of ADVICE
    change: str  # in words for staff, and the same wherever this slip is made
    splices: tuple[Splice, ...]
    pattern: str = ""  # what was changed, without its names, to find the same slip elsewhere

    def applied_to(self, text: str) -> str:
        for start, end, replacement in sorted(self.splices, reverse=True):
            text = text[:start] + replacement + text[end:]
        return text


def as_block(text: str, first_line: int = 2) -> str:
    """The statement as Python can read it on its own, starting on that line, whether or not it is indented."""
    if text[:1] in " \t":
        return "\n" * (first_line - 2) + f"if 1:\n{text}"
    return "\n" * (first_line - 1) + text


class CodeText:
    """`known` are the names that the rest of the program defines, its `functions` and `modules` among them.

    Raises SyntaxError if the text is not Python.
    """

    def __init__(self, text: str, known: Collection[str], functions: Collection[str], modules: Collection[str]) -> None:
        self.text, self.known, self.functions, self.modules = text, known, functions, modules
        self.lines = text.split("\n")
        self._starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]
        self.tree = ast.parse(as_block(text)).body[0]
        self.tree = self.tree.body[0] if text[:1] in " \t" and isinstance(self.tree, ast.If) else self.tree
        self.parent: dict[ast.AST, Any] = {self.tree: None}
        self.nodes: list[Any] = [self.tree]
        for node in self.nodes:
            for child in () if isinstance(node, ast.JoinedStr | ast.arg) or is_docstring(node) else _children(node):
                self.parent[child] = node
                self.nodes.append(child)
        self._scopes: dict[ast.AST, list[str]] = {}
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self._patterns: dict[ast.AST, str] = {}

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 2]
        return self._starts[line - 2] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def span(self, node: Any) -> tuple[int, int]:
        if node not in self._spans:
            start, end = self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)
            self._spans[node] = start, end
        return self._spans[node]

    def bracketed_span(self, node: ast.AST) -> tuple[int, int]:
        """The span with any round brackets that enclose just this node."""
        start, end = self.span(node)
        parent = self.parent[node]
        outer = self.span(parent) if isinstance(parent, ast.Call) and node is not parent.func else (-1, -1)
        while (before := self.text[:start].rstrip()).endswith("(") and (after := re.match(r"\s*\)", self.text[end:])):
            if end + after.end() == outer[1]:
                break  # Those are the call's own.
            start, end = len(before) - 1, end + after.end()
        return start, end

    def of(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def atom(self, node: ast.AST) -> str:
        """The node's text, in a form that any operator may be put next to."""
        return f"({self.of(node)})" if isinstance(node, _LOOSE) else self.of(node)

    def edit(self, cost: float, kind: str, change: str, node: ast.AST, text: str, *, loose: bool = False) -> CodeEdit:
        """Put `text` in the node's place. If it is `loose`, it holds an operator, and gets brackets where needed."""
        start, end = self.span(node)
        parent = self.parent[node]
        binds_tighter = isinstance(parent, (ast.BinOp, ast.UnaryOp, ast.Attribute)) or (
            isinstance(parent, ast.Subscript) and parent.value is node
        )
        if loose and binds_tighter and self.bracketed_span(node) == (start, end):
            text = f"({text})"
        return CodeEdit(cost, kind, change, ((start, end, text),), self.pattern(node))

    def pattern(self, node: ast.AST) -> str:
        return self._patterns.get(node) or self._patterns.setdefault(node, re.sub(r"[\w.]+ *", "_", self.of(node)))

    def line_of(self, offset: int) -> int:
        """The line that holds an offset, counted from 0."""
        return self.text.count("\n", 0, offset)

    def line_span(self, node: Any) -> tuple[int, int]:
        """The span of the node's whole lines, without the last line's end."""
        return self._starts[node.lineno - 2], self._starts[node.end_lineno - 1] - 1

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        while node := self.parent[node]:
            yield node

    def function_of(self, node: ast.AST) -> Any:
        return next((each for each in self.ancestors(node) if isinstance(each, SCOPES)), None)

    def parameters(self, node: ast.AST) -> list[str]:
        scopes = (each for each in self.ancestors(node) if isinstance(each, SCOPES))
        return [arg.arg for scope in scopes for arg in (*scope.args.args, *scope.args.kwonlyargs)]

    def settings(self, node: ast.AST) -> list[str]:
        """The parameters that have a number as their default, such as a rate or a margin."""
        scopes = (each.args for each in self.ancestors(node) if isinstance(each, SCOPES))
        pairs = (pair for args in scopes for pair in zip(args.args[::-1], args.defaults[::-1], strict=False))
        return [arg.arg for arg, default in pairs if type(getattr(default, "value", None)) is float]

    def variables(self, node: ast.AST) -> list[str]:
        """The parameters and local variables of the functions round a node."""
        scope = self.function_of(node)
        if scope not in self._scopes:
            scopes = {each for each in self.ancestors(node) if isinstance(each, SCOPES)}
            stored = (n for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            own = [name.id for name in sorted(stored, key=self.span) if self.function_of(name) in scopes]
            self._scopes[scope] = list(dict.fromkeys([*self.parameters(node), *own]))
        return self._scopes[scope]

    @cached_property
    def reads(self) -> Counter[str]:
        """How often each name is read."""
        return Counter(n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))

    @cached_property
    def attributes(self) -> dict[str, bool]:
        """Each attribute that is set on `self`, and whether it is ever read."""
        own = [node for node in self.nodes if isinstance(node, ast.Attribute) and self.of(node.value) == "self"]
        read = {node.attr for node in own if isinstance(node.ctx, ast.Load)}
        return {node.attr: node.attr in read for node in own if isinstance(node.ctx, ast.Store)}

    @cached_property
    def inner_functions(self) -> list[str]:
        return [node.name for node in self.nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]

    def is_defined(self, name: str, node: ast.AST) -> bool:
        is_local = name in self.variables(node) or name in self.inner_functions
        return is_local or name in self.known or hasattr(builtins, name)

    def is_outside_data(self, node: ast.Name) -> bool:
        """Whether the name is a variable from outside the function, is not defined, or is a built-in used as data."""
        name = node.id
        is_used_as_data = isinstance(self.parent[node], ast.For | ast.BinOp | ast.Subscript | ast.Return)
        is_code = name in self.functions or name in self.modules or name in self.inner_functions
        return not (is_code or name in self.variables(node) or (hasattr(builtins, name) and not is_used_as_data))

    @cached_property
    def printing(self) -> set[ast.AST]:
        """The arguments of `print`, and conditions that decide only whether to print."""
        prints = [node for node in self.nodes if isinstance(node, ast.Expr) and called_name(node.value) == "print"]
        tests = (
            node.test for node in self.nodes if isinstance(node, ast.If) and set(node.body + node.orelse) <= set(prints)
        )
        return {inner for outer in (*(node.value for node in prints), *tests) for inner in ast.walk(outer)}

    @cached_property
    def numpy(self) -> str:
        """What the code calls NumPy, or "" if it uses none."""
        return next((name for name in ("np", "numpy") if name in self.known and name in self.reads), "")


def _children(node: ast.AST) -> Iterator[ast.AST]:
    annotations = (getattr(node, "returns", None), getattr(node, "annotation", None))
    kinds = ast.expr_context | ast.operator | ast.cmpop | ast.unaryop | ast.boolop
    return (child for child in ast.iter_child_nodes(node) if not isinstance(child, kinds) and child not in annotations)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def called_name(node: ast.AST) -> str:
    """The last part of the name that a call calls: `max` for both `max(a)` and `np.max(a)`."""
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))
