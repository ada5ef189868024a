"""Small changes to whole statements: their indentation, their order, and what they return."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from neuronkit.diagnosis.code_text import CodeEdit, CodeText, called_name, is_docstring
from neuronkit.diagnosis.operator_edits import ALTERNATIVES, SYMBOLS, as_one_item, between

_LOOPS = (ast.For, ast.While)
_IN_PLACE_METHODS = ("append", "extend", "insert", "remove", "sort", "reverse", "add", "update")


def statement_edits(code: CodeText, node: ast.AST, movable: list[str]) -> Iterator[CodeEdit]:
    """`movable` are the one-line statements outside the function that set variables which it reads."""
    if not isinstance(node, ast.stmt) or is_docstring(node):
        return
    match node:
        case ast.Assign():
            yield from _assignments(code, node)
        case ast.AugAssign():
            yield from _updates(code, node)
        case ast.Expr(value=value):
            yield from _discarded(code, node, value)
        case ast.Return():
            yield from _returns(code, node)
        case ast.Break() | ast.Continue():
            other = "continue" if isinstance(node, ast.Break) else "break"
            yield code.edit(2.5, "statement", f"`{other}` for `{code.of(node)}`", node, other)
        case ast.If():
            yield from _branches(code, node)
        case ast.FunctionDef():
            yield from _additions(code, node, movable)
    if code.parent[node] and _is_on_its_own_lines(code, node):
        yield from _moves(code, node)


def _is_on_its_own_lines(code: CodeText, node: ast.stmt) -> bool:
    (first, last), (start, end) = code.line_span(node), code.span(node)
    is_alone = not code.text[first:start].strip() and code.text[end:last].strip()[:1] in ("", "#")
    return is_alone and not code.text.startswith("elif", start)


def _margin(code: CodeText, node: ast.AST) -> str:
    line = code.text[code.line_span(node)[0] :]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _block_of(code: CodeText, node: ast.stmt) -> list[Any]:
    blocks = (getattr(code.parent[node], name, []) for name in ("body", "orelse", "finalbody"))
    return next((block for block in blocks if node in block), [node])


def _with_margin(code: CodeText, node: ast.stmt, margin: str) -> str:
    return re.sub(f"(?m)^{_margin(code, node)}", margin, code.text[slice(*code.line_span(node))])


def _assignments(code: CodeText, node: ast.Assign) -> Iterator[CodeEdit]:
    target, value = code.of(node.targets[0]), node.value
    start, end = between(code, "=", node.targets[-1], value)
    if code.text[end] in "+-":
        symbol = code.text[end]
        yield CodeEdit(0.5, "operator", f"`{symbol}=` for `={symbol}`", ((start, end + 1, f"{symbol}="),))
    if any(isinstance(each, _LOOPS) for each in code.ancestors(node)) and not isinstance(node.targets[0], ast.Tuple):
        for symbol in "+-":
            yield CodeEdit(3, "operator", f"`{symbol}=` for `=`", ((start, end, f"{symbol}="),), code.pattern(node))
    if code.parent[node] is code.function_of(node) and isinstance(value, ast.Subscript | ast.Name) and not code.numpy:
        yield code.edit(4, "constant", "an empty list to start with", value, "[]")
    if called_name(value) in _IN_PLACE_METHODS:
        yield code.edit(1, "statement", "the result of an in-place method not kept", node, code.of(value))
    if isinstance(node.targets[0], ast.Name) and isinstance(value, ast.Call):
        for names in (f"{target}, _", f"_, {target}") if called_name(value) in code.functions else ():
            yield code.edit(2, "shape", "the results unpacked", node.targets[0], names)


def _updates(code: CodeText, node: ast.AugAssign) -> Iterator[CodeEdit]:
    symbol, target = SYMBOLS.get(type(node.op), ""), code.of(node.target)
    start, end = between(code, f"{symbol}=", node.target, node.value)
    for other, cost in (ALTERNATIVES.get(symbol, {}) | {"": 3}).items():
        if other not in ("**", "@"):
            kind = "sign" if {symbol, other} == {"+", "-"} else "operator"
            yield CodeEdit(cost, kind, f"`{other}=` for `{symbol}=`", ((start, end, f"{other}="),), code.pattern(node))
    is_product = isinstance(getattr(node.value, "op", 0), ast.Mult | ast.Div) and symbol in "+-"
    value = code.of(node.value) if is_product else code.atom(node.value)
    yield code.edit(2.5, "copy", f"a new value in place of `{symbol}=`", node, f"{target} = {target} {symbol} {value}")
    if symbol == "+":
        yield from as_one_item(code, node.value)


def _discarded(code: CodeText, node: ast.Expr, value: ast.expr) -> Iterator[CodeEdit]:
    """A value that is computed, or printed, and then lost."""
    if isinstance(value, ast.Call) and called_name(value) == "print":
        results = [code.of(each) for each in value.args if not isinstance(getattr(each, "value", 0), str)]
        if results:
            yield code.edit(2.5, "return", "`return` for `print`", node, f"return {', '.join(results)}")
        return
    yield code.edit(2.5, "return", "`return` added", node, f"return {code.of(value)}")
    names = (each.id for each in ast.walk(value) if isinstance(each, ast.Name) and each.id in code.variables(node))
    for name in dict.fromkeys(names) if called_name(value) not in _IN_PLACE_METHODS else ():
        yield code.edit(1.5, "statement", "a result kept", node, f"{name} = {code.of(value)}")
    block = _block_of(code, node)
    if code.of(node)[0] in "+-" and (index := block.index(node)) and isinstance(block[index - 1], ast.Assign):
        splice = code.span(block[index - 1])[1], code.span(node)[0], " "
        yield CodeEdit(0.5, "statement", "a line joined to the one before", (splice,))
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield CodeEdit(
            0.5, "operator", "`=` for `==`", ((*between(code, "==", value.left, value.comparators[0]), "="),)
        )


def _returns(code: CodeText, node: ast.Return) -> Iterator[CodeEdit]:
    parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value] if node.value else []
    texts = [code.of(part) for part in parts]
    for name in (name for name in code.variables(node) if name not in texts):
        cost = 4.5 - (name not in code.parameters(node)) - 0.5 * (not code.reads[name])
        for index in range(len(texts) + 1):
            results = ", ".join([*texts[:index], name, *texts[index:]])
            yield code.edit(cost if texts else 2, "return", f"`{name}` returned", node, f"return {results}")
    if node.value and len(parts) == 1 and not code.numpy and code.parent[node] is not code.function_of(node):
        for result in ("0", *(f"len({name})" for name in code.parameters(node))):
            yield code.edit(3.5, "return", f"`{result}` returned", node.value, result)
    for index in range(len(texts) if len(texts) > 1 else 0):
        results = ", ".join([*texts[:index], *texts[index + 1 :]])
        yield code.edit(4, "return", "one result fewer", node, f"return {results}")
    if isinstance(node.value, ast.Call) and called_name(node.value) == "print":
        yield code.edit(1, "return", "`print` taken out", node.value, ", ".join(map(code.of, node.value.args)))
    if isinstance(node.value, ast.Call) and called_name(node.value) in _IN_PLACE_METHODS:
        call = f"{code.of(node.value)}\n{_margin(code, node)}return {code.of(getattr(node.value.func, 'value', node))}"
        yield code.edit(1, "return", "the list returned, and not what its method gives", node, call)


def _branches(code: CodeText, node: ast.If) -> Iterator[CodeEdit]:
    start, block = code.span(node)[0], _block_of(code, node)
    if code.text.startswith("elif", start):
        yield CodeEdit(3.5, "statement", "`if` for `elif`", ((start, start + 4, "if"),))
    elif (index := block.index(node)) and isinstance(block[index - 1], ast.If):
        yield CodeEdit(2.5, "statement", "`elif` for `if`", ((start, start + 2, "elif"),))
    loop = next((each for each in code.ancestors(node) if isinstance(each, _LOOPS)), None)
    last_resort = node.orelse[0] if len(node.orelse) == 1 and isinstance(node.orelse[0], ast.Return) else None
    if loop and last_resort and code.span(last_resort)[1] == code.span(loop)[1]:
        # An `else: return` inside a loop gives up after the first turn.
        splice = (
            code.line_span(node.body[-1])[1],
            code.line_span(loop)[1],
            f"\n{_margin(code, loop)}{code.of(last_resort)}",
        )
        yield CodeEdit(1.5, "indentation", "`else: return` moved after the loop", (splice,))


def _additions(code: CodeText, node: ast.FunctionDef, movable: list[str]) -> Iterator[CodeEdit]:
    """A first line or a last line that is missing."""
    body = [statement for statement in node.body if not is_docstring(statement)]
    if not body or not _is_on_its_own_lines(code, body[0]):
        return
    margin, start, end = _margin(code, body[0]), code.line_span(body[0])[0], code.line_span(body[-1])[1]
    parameters = [name for name in code.parameters(body[0]) if name != "self"]
    firsts = [(2.0, "position", "a variable started afresh in each call", line) for line in movable]
    updated = (each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign))
    for name in dict.fromkeys(map(code.of, updated)):
        if name.isidentifier() and not re.search(rf"\b{name}\b *[=,)]", code.text):
            firsts += [(2, "case", "a variable given its first value", f"{name} = {empty}") for empty in ("0", "[]")]
    for name in parameters[:4]:
        firsts.append((4, "copy", "an argument copied", f"{name} = {name}.copy()"))
        for extra, result in enumerate(() if code.numpy else ("0", "[]", "False", name)):
            line = f"if len({name}) == 0:\n{margin}    return {result}"
            firsts.append((3 + 0.3 * extra, "case", "an empty input handled", line))
    for cost, kind, change, line in firsts:
        yield CodeEdit(cost, kind, change, ((start, start, f"{margin}{line}\n"),))
    if not isinstance(body[-1], ast.Return):
        made = [name for name in code.variables(body[0]) if name not in parameters][::-1]
        plain = ["0", "False", "True", *(f"len({name})" for name in parameters[:4]), *parameters[:4]]
        # Names that are set together are often what is to be returned together.
        targets = (each.targets[0] for each in body if isinstance(each, ast.Assign))
        made += dict.fromkeys(code.of(each) for each in targets if isinstance(each, ast.Tuple))
        for number, result in enumerate([*made, *plain]):
            kind = "return" if result in made else "case"
            yield CodeEdit(
                2.5 + 0.05 * number, kind, "a last `return` added", ((end, end, f"\n{margin}return {result}"),)
            )


def _moves(code: CodeText, node: ast.stmt) -> Iterator[CodeEdit]:
    block, parent, (first, last) = _block_of(code, node), code.parent[node], code.line_span(node)
    index, removal = block.index(node), (first - 1, last, "")
    if len(block) > 1 and not isinstance(node, ast.FunctionDef):
        # Where taking a line out will do, that says more than an edit which merely stops it from having an effect.
        cost = 0.9 if isinstance(node, ast.If | ast.Raise) or _is_overwriting(code, node) else 3.5
        yield CodeEdit(cost, "line", f"`{code.lines[node.lineno - 2].strip()}` taken out", (removal,))
    elif isinstance(node, ast.Return | ast.Break) and not isinstance(parent, ast.FunctionDef):
        yield code.edit(4, "line", f"`{code.of(node)}` taken out", node, "pass")
    if len(block) > 1 and not isinstance(parent, ast.FunctionDef | ast.ClassDef):
        yield from _moves_out(code, node, index == len(block) - 1)
    if not isinstance(node, ast.FunctionDef):
        yield from _moves_among(code, node, block, index)


def _is_overwriting(code: CodeText, node: ast.stmt) -> bool:
    names = (each for target in getattr(node, "targets", ()) for each in ast.walk(target) if isinstance(each, ast.Name))
    return any(name.id in code.parameters(node) for name in names)


def _moves_out(code: CodeText, node: ast.stmt, is_last: bool) -> Iterator[CodeEdit]:
    first, last = code.line_span(node)
    for depth, outer in enumerate(code.ancestors(node)):
        if isinstance(outer, ast.FunctionDef) or depth > 1:
            return
        if isinstance(outer, ast.stmt) and not code.text.startswith("elif", code.span(outer)[0]):
            text, (start, end) = _with_margin(code, node, _margin(code, outer)), code.line_span(outer)
            if is_last and end == last:
                yield CodeEdit(1.5 + depth, "indentation", "a line indented less", ((first, last, text),))
                continue
            change = "a line moved out of its block"
            yield CodeEdit(3 + depth, "indentation", change, ((first - 1, last, ""), (end, end, f"\n{text}")))
            yield CodeEdit(3 + depth, "position", change, ((start, start, f"{text}\n"), (first - 1, last, "")))


def _moves_among(code: CodeText, node: ast.stmt, block: list[Any], index: int) -> Iterator[CodeEdit]:
    first, last = code.line_span(node)
    for place, other in enumerate(block):
        if other is node or is_docstring(other) or not _is_on_its_own_lines(code, other):
            continue
        (start, end), text, distance = code.line_span(other), code.text[first:last], abs(place - index)
        target = (start, start, f"{text}\n") if place < index else (end, end, f"\n{text}")
        if place != index - 1 and not isinstance(other if place > index else node, ast.Return):
            yield CodeEdit(3.3 + 0.2 * distance, "position", "a line moved", ((first - 1, last, ""), target))
        if isinstance(other, (*_LOOPS, ast.If)) and _is_on_its_own_lines(code, other.body[0]):
            inner, top = _with_margin(code, node, _margin(code, other.body[0])), code.line_span(other.body[0])[0]
            if place == index - 1:
                yield CodeEdit(2.5, "indentation", "a line indented more", ((first, last, inner),))
            elif place > index and isinstance(other, _LOOPS):
                splices = (first - 1, last, ""), (top, top, f"{inner}\n")
                yield CodeEdit(3 + 0.2 * distance, "position", "a line moved into the loop", splices)
