"""Small changes to operators, signs, comparisons and brackets. They know nothing of any assignment."""

import ast
import itertools
import re
from collections.abc import Iterator

from neuronkit.diagnosis.code_text import CodeEdit, CodeText, called_name

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
}
# For each operator, what it is written in place of, and how unlikely that slip is.
ALTERNATIVES: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 3.5},
    "-": {"+": 1, "*": 5},
    "*": {"/": 2.5, "@": 2, "+": 3.5, "**": 3},
    "/": {"*": 2, "//": 3.5},
    "//": {"/": 1, "%": 3},
    "%": {"//": 3},
    "**": {"*": 3},
    "@": {"*": 3},
    "^": {"**": 0},
    "&": {"|": 2},
    "|": {"&": 2},
    "and": {"or": 2},
    "or": {"and": 2},
    "<": {"<=": 1, ">": 2, ">=": 3, "==": 3},
    "<=": {"<": 1, ">=": 2, ">": 3, "==": 2},
    ">": {">=": 1, "<": 2, "<=": 3, "==": 3, "!=": 2.5},
    ">=": {">": 1, "<=": 2, "<": 3, "==": 2, "!=": 3},
    "==": {"!=": 2, "<=": 2.5, ">=": 2.5, "<": 3.5, ">": 3.5, "in": 4},
    "!=": {"==": 2, "<": 3.5, ">": 3.5},
    "is": {"==": 1, "is not": 2},
    "is not": {"!=": 1, "is": 2},
    "in": {"not in": 2, "==": 4},
    "not in": {"in": 2},
}
_NUMERIC = (ast.BinOp, ast.Call, ast.Name, ast.Subscript, ast.Attribute)


def operator_edits(code: CodeText, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.BinOp():
            yield from _arithmetic(code, node)
            yield from _brackets(code, node)
        case ast.Compare(left=left, ops=operators, comparators=rest):
            for operator, before, after in zip(operators, [left, *rest], rest, strict=False):
                yield from _other_operators(code, node, operator, before, after, "condition")
            yield from _emptiness(code, node)
        case ast.BoolOp(op=operator, values=values):
            for before, after in itertools.pairwise(values):
                yield from _other_operators(code, node, operator, before, after, "condition")
            yield from _conditions(code, node)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield code.edit(1, "sign", "a minus sign taken out", node, code.atom(operand))
        case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand):
            yield code.edit(2, "condition", "a `not` taken out", node, code.of(operand), loose=True)
        case ast.IfExp(body=body, orelse=orelse):
            yield swapped(code, 2.5, "the two sides of `if … else` swapped", body, orelse)
    if isinstance(node, ast.If | ast.While | ast.IfExp) and isinstance(node.test, ast.Call | ast.Name):
        yield code.edit(3, "condition", "a `not` added", node.test, f"not {code.of(node.test)}")
    yield from _minus(code, node)


def swapped(code: CodeText, cost: float, change: str, first: ast.AST, second: ast.AST) -> CodeEdit:
    are_operands = isinstance(code.parent[first], ast.BinOp | ast.IfExp)
    text = code.atom if are_operands else code.of
    span = code.bracketed_span if are_operands else code.span
    splices = (*span(first), text(second)), (*span(second), text(first))
    return CodeEdit(cost, "order", change, splices, f"{code.pattern(first)} {code.pattern(second)}")


def as_one_item(code: CodeText, node: ast.expr) -> Iterator[CodeEdit]:
    for form in ("[{}]", "({},)"):
        yield code.edit(3.5, "type", "one item added, and not its parts", node, form.format(code.of(node)))


def between(code: CodeText, symbol: str, before: ast.AST, after: ast.AST) -> tuple[int, int]:
    """The span of the operator that stands between two nodes."""
    start, end = code.span(before)[1], code.span(after)[0]
    found = re.compile(re.escape(symbol).replace(r"\ ", r"\s+")).search(code.text, start, end)
    return found.span() if found else (start, start)


def _other_operators(
    code: CodeText, node: ast.AST, operator: ast.AST, before: ast.AST, after: ast.AST, kind: str
) -> Iterator[CodeEdit]:
    symbol = SYMBOLS.get(type(operator), "")
    start, end = between(code, symbol, before, after)
    for other, cost in ALTERNATIVES.get(symbol, {}).items():
        # A power of a variable can take longer to compute than any limit on lines would notice.
        if other != "**" or isinstance(after, ast.Constant):
            text = f" {other} " if other[0].isalpha() and code.text[end] != " " else other
            of_kind = "sign" if {symbol, other} == {"+", "-"} else kind
            yield CodeEdit(cost, of_kind, f"`{other}` for `{symbol}`", ((start, end, text),), code.pattern(node))


def _arithmetic(code: CodeText, node: ast.BinOp) -> Iterator[CodeEdit]:
    left, right, symbol = node.left, node.right, SYMBOLS.get(type(node.op), "")
    yield from _other_operators(code, node, node.op, left, right, "operator")
    if symbol in ("-", "/", "@", "//", "%", "+"):
        cost = {"-": 1, "@": 2, "+": 4.5}.get(symbol, 3)
        yield swapped(code, cost, f"the two sides of `{symbol}` swapped", left, right)
    if symbol == "+" and not code.numpy and isinstance(right, ast.Name | ast.Subscript):
        yield from as_one_item(code, right)
    for kept, dropped in ((left, right), (right, left)):
        is_simple = isinstance(dropped, ast.Constant | ast.Name | ast.Call | ast.Subscript)
        cost = 2 if isinstance(dropped, ast.Constant) else 3 if is_simple else 3.5
        change = f"`{symbol} {code.of(dropped)}` taken out"
        yield code.edit(
            cost + 0.5 * (kept is right), "extra", change, node, code.of(kept), loose=isinstance(kept, ast.BinOp)
        )


def _brackets(code: CodeText, node: ast.BinOp) -> Iterator[CodeEdit]:
    span, bracketed = code.span(node), code.bracketed_span(node)
    parent = code.parent[node]
    if bracketed != span and isinstance(parent, ast.BinOp | ast.UnaryOp):
        splices = (bracketed[0], span[0], ""), (span[1], bracketed[1], "")
        yield CodeEdit(2.5, "brackets", "brackets taken out", splices, code.pattern(node))
    if isinstance(parent, ast.BinOp) and bracketed == span:
        return
    operands = list(_operands(code, node))
    for first, last in itertools.combinations(range(len(operands)), 2):
        start, end = code.bracketed_span(operands[first])[0], code.bracketed_span(operands[last])[1]
        after_minus = start + code.text.startswith("-", start)
        for opening in dict.fromkeys([start, after_minus]):
            if not any(code.span(inner) == (opening, end) for inner in ast.walk(node) if isinstance(inner, ast.BinOp)):
                pattern = re.sub(r"[\w.]+ *", "_", code.text[opening:end])
                yield CodeEdit(1.5, "brackets", "brackets added", ((opening, opening, "("), (end, end, ")")), pattern)


def _operands(code: CodeText, node: ast.BinOp) -> Iterator[ast.AST]:
    """What a chain of operators joins, as far as it is written without brackets."""
    for side in (node.left, node.right):
        if isinstance(side, ast.BinOp) and code.bracketed_span(side) == code.span(side):
            yield from _operands(code, side)
        else:
            yield side


def _minus(code: CodeText, node: ast.AST) -> Iterator[CodeEdit]:
    parent = code.parent[node]
    is_number = isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value != 0
    if not (is_number or (isinstance(node, _NUMERIC) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load))):
        return
    if isinstance(parent, ast.Return | ast.Assign | ast.Lambda):
        cost = 1.5
    elif isinstance(parent, ast.Call) and node in parent.args:
        cost = 1.2 if called_name(parent) == "exp" else 2 if len(parent.args) == 1 else 3.5
    elif isinstance(parent, ast.Tuple | ast.List | ast.IfExp | ast.Subscript) and node is not getattr(
        parent, "value", 0
    ):
        cost = 3
    elif isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub) and node is parent.left:
        cost = 2.5
    else:
        return
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div | ast.MatMult)
    if not (is_product and code.of(node).startswith("-")):
        yield code.edit(
            cost, "sign", "a minus sign added", node, f"-{code.of(node) if is_product else code.atom(node)}"
        )


def _emptiness(code: CodeText, node: ast.Compare) -> Iterator[CodeEdit]:
    """`items == ()` is false for an empty list."""
    if len(node.ops) == 1 and code.of(node.comparators[0]) in ("()", "[]", "{}", "''", '""', "None", "False"):
        test = "==" if isinstance(node.ops[0], ast.Eq | ast.Is) else "!="
        yield code.edit(2, "condition", "a test of the length", node, f"len({code.of(node.left)}) {test} 0")


def _conditions(code: CodeText, node: ast.BoolOp) -> Iterator[CodeEdit]:
    word, texts = SYMBOLS[type(node.op)], [code.text[slice(*code.bracketed_span(value))] for value in node.values]
    for index, value in enumerate(node.values):
        others = [*texts[:index], *texts[index + 1 :]]
        yield code.edit(3, "condition", f"one side of `{word}` taken out", node, f" {word} ".join(others))
        if index:
            yield code.edit(
                3, "order", f"the sides of `{word}` swapped", node, f" {word} ".join([texts[index], *others])
            )
        first = node.values[0]
        if index and isinstance(first, ast.Compare) and not isinstance(value, ast.Compare):
            # `x == 1 or 2` compares only once.
            start = code.text[code.span(first)[0] : code.bracketed_span(first.comparators[0])[0]]
            yield code.edit(1.5, "condition", f"a comparison on each side of `{word}`", value, start + code.of(value))
