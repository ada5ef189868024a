"""Small changes to constants, names and calls, and to what is done to a value. They know nothing of any assignment."""

import ast
import builtins
import difflib
import itertools
import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from neuronkit.diagnosis.code_text import CodeEdit, CodeText, called_name
from neuronkit.diagnosis.operator_edits import swapped

# Functions and attributes that are taken for one another.
_LOOK_ALIKES = (
    "sum mean",
    "max min",
    "max maximum",
    "min minimum",
    "maximum minimum",
    "max sum mean norm",
    "argmax argmin max",
    "log log2 log10 log1p",
    "exp expm1 exp2",
    "zeros ones empty",
    "zeros_like ones_like",
    "dot multiply outer matmul",
    "sqrt square abs",
    "any all",
    "std var",
    "rand randn",
    "floor ceil round",
    "append extend",
    "remove pop",
    "sort sorted",
    "int float",
    "list tuple",
    "size shape ndim",
    "keys values items",
    "vstack hstack",
)
_BUILT_IN_OR_NUMPY = ("max", "min", "sum", "abs", "any", "all", "round")
_METHODS = sorted({name for kind in (list, dict, str, set, np.ndarray) for name in dir(kind) if name[0] != "_"})
_NUMPY_NAMES = [name for name in dir(np) if name[0] != "_"]
_COMMON_BUILT_INS = [name for name in dir(builtins) if name.islower() or name in ("True", "False", "None")]
_SPECIAL_METHODS = ("__init__", "__call__", "__repr__", "__str__", "__len__", "__getitem__", "__iter__", "__next__")
_DEFINED_NAME = re.compile(r"def\s+(\w+)")
_SELDOM_WANTED = ("round", "around", "squeeze", "flatten", "ravel", "reshape", "astype", "int", "abs", "float32")
QUOTED_WORD = re.compile(r"""(?<=[\[{, ])["']\w{1,20}["']""")
_VALUES = (ast.Name, ast.BinOp, ast.Call, ast.Subscript, ast.Attribute, ast.UnaryOp)


def value_edits(code: CodeText, node: ast.AST, context: str) -> Iterator[CodeEdit]:
    """`context` has numbers and words that may have been miscopied: the stub's first line, and keys used elsewhere."""
    match node:
        case ast.Constant():
            yield from _constants(code, node, context)
        case ast.Name():
            yield from _names(code, node)
        case ast.Attribute():
            yield from _attributes(code, node)
        case ast.Call():
            yield from _arguments(code, node)
            yield from _unwrapped(code, node)
        case ast.Subscript():
            yield from _subscripts(code, node)
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if 2 <= len(parts) <= 4:
            yield from _orders(code, parts, 1.5 if isinstance(code.parent[node], ast.Return) else 2.5, "values")
        case ast.Tuple(elts=[]) | ast.List(elts=[]):
            yield code.edit(
                3, "type", "a list for a tuple, or the reverse", node, "[]" if code.of(node) == "()" else "()"
            )
        case ast.FunctionDef(name=name) if isinstance(code.parent[node], ast.ClassDef):
            yield from _special_methods(code, node, name)
        case ast.arguments(args=parameters, defaults=defaults):
            yield from _orders(code, parameters[: len(parameters) - len(defaults)][:4], 4.2, "parameters")
    if isinstance(node, _VALUES) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and _is_value(code, node):
        yield from _wrapped(code, node)
        yield from _missing_terms(code, node)


def _special_methods(code: CodeText, node: ast.FunctionDef, name: str) -> Iterator[CodeEdit]:
    # Python normalises a name, so it may not be spelt as in the text.
    written = _DEFINED_NAME.match(code.text, code.span(node)[0])
    for other in difflib.get_close_matches(f"__{name.strip('_')}__", _SPECIAL_METHODS, n=1, cutoff=0.85):
        if written and other not in code.inner_functions:
            yield CodeEdit(0.5, "name", f"`{other}` for `{name}`", ((*written.span(1), other),))


def _is_value(code: CodeText, node: ast.AST) -> bool:
    """False for a module, for what is about to be called, and for a call that is made only for its effect."""
    parent = code.parent[node]
    is_module = isinstance(node, ast.Name) and node.id in code.modules
    is_part = isinstance(node, ast.Attribute) and isinstance(parent, ast.Attribute | ast.Subscript) and node.attr != "T"
    return not (is_module or is_part or getattr(parent, "func", None) is node or isinstance(parent, ast.Expr))


def _is_position(code: CodeText, node: ast.AST) -> bool:
    parent = code.parent[node]
    is_index = isinstance(parent, ast.Slice) or (isinstance(parent, ast.Subscript) and parent.slice is node)
    return is_index or called_name(parent) == "range"


def _lengths(code: CodeText, node: ast.AST) -> Iterator[tuple[float, str]]:
    """The ways to say how long an argument is."""
    for index, name in enumerate(name for name in code.parameters(node) if name != "self"):
        is_used = any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(node))
        if index < 3 or is_used:
            yield 0.2 * min(index, 1 if is_used else 2), f"len({name})"
        if index == 0 and code.numpy:
            yield 0.1, f"{name}.shape[1]"


def _constants(code: CodeText, node: ast.Constant, context: str) -> Iterator[CodeEdit]:
    value, text, parent = node.value, code.of(node), code.parent[node]
    others: dict[str, float] = {}
    if isinstance(value, bool):
        others[str(not value)] = 2
        made = (name for name in code.variables(node) if name not in code.parameters(node))
        others |= {f"bool({name})": 4 for name in made if isinstance(parent, ast.Return)}
    elif isinstance(value, int | float):
        others |= dict.fromkeys(map(repr, (0, 1, 2)), 3) | {repr(value + 1): 2.5, repr(value - 1): 2.5}
        if isinstance(value, int) and not _is_position(code, node):
            yield code.edit(2.8, "type", "a float for a whole number", node, f"{value}.0")
        others |= {repr(value * scale): 3.5 for scale in (1e-3, 1e-6)} if 0 < value < 0.05 else {}
        others |= {repr(value * 10): 3} if value >= 5 else {}
        others |= dict.fromkeys(re.findall(r"(?<==)\d[\d.e-]*", context), 1 if isinstance(parent, ast.arguments) else 4)
    elif isinstance(value, str):
        words = difflib.get_close_matches(value.lower(), re.findall(r"""["'](\w+)["']""", context + code.text), n=2)
        others |= dict.fromkeys((f'"{word}"' for word in (*words, value.lower()) if word.isidentifier()), 1.5)
    if value in (None, 1) and called_name(parent) in ("clip", "min", "minimum"):
        for name in code.settings(node):
            yield code.edit(2.5, "guard", f"`1 - {name}` for `{text}`", node, f"1 - {name}")
    if isinstance(value, str) and isinstance(parent, ast.Subscript | ast.Compare):
        keys = dict.fromkeys(QUOTED_WORD.findall(f"{code.text} {context}"))
        others = dict.fromkeys(itertools.islice(keys, 10), 2.2) | others
    if isinstance(parent, ast.Return) and not isinstance(value, bool):
        others = {"0": 2.5, "False": 3, "[]": 3.5} | others
    for other, cost in others.items():
        if other != text:
            yield code.edit(cost, "constant", f"`{other}` for `{text}`", node, other, loose=other[0] == "-")
    if not isinstance(value, bool | str) and not isinstance(parent, ast.arguments):
        is_typed_in = value not in (0, 1, None)
        named = [*_lengths(code, node), *((0.5 - _unused(code, name), name) for name in code.variables(node))]
        named += [(-2, f"self.{name}") for name, is_read in code.attributes.items() if not is_read]
        for extra, other in named:
            yield code.edit(4.5 - 1.5 * is_typed_in + extra, "constant", f"`{other}` for `{text}`", node, other)


def _unused(code: CodeText, name: str) -> float:
    """A variable that is never read was probably meant to be."""
    return 1.5 * (not code.reads[name] and name not in ("_", "self", "verbose"))


def _names(code: CodeText, node: ast.Name) -> Iterator[CodeEdit]:
    name, parent, variables = node.id, code.parent[node], code.variables(node)
    is_undefined = not code.is_defined(name, node)
    others: dict[str, float] = {}
    if is_undefined:
        known = [*variables, *code.inner_functions, *code.known, *_COMMON_BUILT_INS]
        others |= {other: 0.5 for other in known if other.lower() == name.lower()}
        others |= dict.fromkeys(difflib.get_close_matches(name, known, n=3), 0.8)
        others |= {f"np.{name}": 0.6} if name in _NUMPY_NAMES and "np" in code.known else {}
        others |= {f"self.{name}": 0.6} if "self" in variables else {}
        others |= {"np": 0.5} if name in ("numpy", "math") else {}
    if getattr(parent, "func", None) is node:
        yield from _other_functions(code, node, name, "")
        others = dict.fromkeys(code.functions if name in code.functions else (), 4.5) | others
    elif name == "math" and "np" in code.known:
        others["np"] = 1.5
    elif (is_outside := code.is_outside_data(node)) or name in variables:
        cost = 1.5 if is_outside else 3.7 if isinstance(node.ctx, ast.Load) else 4.7
        others = {other: cost - _unused(code, other) - _is_alike(name, other) for other in variables} | others
        others = {other: cost + 0.5 + extra for extra, other in _lengths(code, node) if is_outside} | others
        others |= {f"self.{name}": 0.6} if is_outside and name in code.attributes else {}
    for other, cost in others.items():
        if other != name:
            yield code.edit(cost, "name", _renaming(name, other), node, other)


def _renaming(old: str, new: str) -> str:
    """The change in words. `new_w` for `w` and `new_b` for `b` are one slip."""
    shorter, longer = sorted((old, new), key=len)
    if longer.endswith(f"_{shorter}") or longer.startswith(f"{shorter}_"):
        affix = f"{longer.removesuffix(shorter)}…" if longer.endswith(f"_{shorter}") else f"…{longer[len(shorter) :]}"
        return f"`{affix}` {'added to' if new == longer else 'taken off'} a name"
    return f"`{new}` for `{old}`"


def _is_alike(name: str, other: str) -> float:
    """As `w` and `new_w` are, and less so `w` and `dw`, or `dw` and `db`."""
    if other.endswith(f"_{name}") or name.endswith(f"_{other}"):
        return 2
    return 0.5 * (name.lower() in other.lower() or other.lower() in name.lower() or (name[:1] == other[:1]))


@cache
def _look_alikes(name: str) -> dict[str, float]:
    groups = [group.split() for group in reversed(_LOOK_ALIKES) if name in group.split()]
    return {other: 1.5 if len(group) == 2 else 2.5 for group in groups for other in group if other != name}


def _other_functions(code: CodeText, node: ast.expr, name: str, prefix: str) -> Iterator[CodeEdit]:
    """`prefix` is "np." or the like, or "" for a built-in function."""
    numpy = prefix or f"{code.numpy or 'np'}."
    others = {f"{numpy}{other}": cost for other, cost in _look_alikes(name).items() if hasattr(np, other)}
    if not prefix:
        built_in = {other: cost - 0.1 for other, cost in _look_alikes(name).items() if hasattr(builtins, other)}
        others = built_in | (others if "np" in code.known else {})
    if name in _BUILT_IN_OR_NUMPY and (prefix or "np" in code.known):
        others[name if prefix else f"{numpy}{name}"] = 2.5
    for other, cost in others.items():
        yield code.edit(cost, "function", f"`{other}` for `{prefix}{name}`", node, other)


def _attributes(code: CodeText, node: ast.Attribute) -> Iterator[CodeEdit]:
    owner, name, parent = code.of(node.value), node.attr, code.parent[node]
    own = [each.attr for each in code.nodes if isinstance(each, ast.Attribute) and code.of(each.value) == owner]
    known = _NUMPY_NAMES if owner == code.numpy else dir(math) if owner == "math" else _METHODS
    others: dict[str, float] = {}
    if owner == "self":
        others = dict.fromkeys([*own, *code.inner_functions], 3.5 if own.count(name) > 1 else 1.5)
    elif name not in known:
        others = dict.fromkeys(difflib.get_close_matches(name, known, n=3), 1)
    if owner == code.numpy:
        yield from _other_functions(code, node, name, f"{owner}.")
    else:
        others |= {other: cost for other, cost in _look_alikes(name).items() if other in known}
    end = code.span(node)[1]
    for other, cost in others.items():
        if other != name:
            kind = "function" if getattr(parent, "func", None) is node else "name"
            yield CodeEdit(cost, kind, f"`.{other}` for `.{name}`", ((end - len(name), end, other),))
    if owner == "self" and name in code.functions:
        yield code.edit(0.8, "name", "`self.` taken off a function", node, name)
    if name == "random" and owner == code.numpy:
        for other in code.parameters(node):
            yield code.edit(3 - _unused(code, other), "name", f"`{other}` for the shared generator", node, other)
    if name == "T":
        yield code.edit(2, "shape", "a transpose taken out", node, code.atom(node.value))
    elif getattr(parent, "func", None) is not node and any(callable(getattr(k, name, 0)) for k in (list, np.ndarray)):
        yield code.edit(1, "brackets", f"`.{name}` called", node, f"{code.of(node)}()")
    elif name in ("shape", "size") and not isinstance(parent, ast.Subscript):
        for axis in (0, 1):
            yield code.edit(2.5, "shape", f"`.shape[{axis}]` for `.{name}`", node, f"{owner}.shape[{axis}]")


def _orders(code: CodeText, parts: list[Any], cost: float, what: str) -> Iterator[CodeEdit]:
    for first, second in itertools.combinations(range(len(parts)), 2):
        if code.of(parts[first]) != code.of(parts[second]):
            change = f"{what} {first + 1} and {second + 1} swapped"
            yield swapped(code, cost + 0.3 * (second - first - 1), change, parts[first], parts[second])
    for shift in (1, len(parts) - 1) if len(parts) > 2 else ():
        splices = tuple((*code.span(part), code.of(parts[n - shift])) for n, part in enumerate(parts))
        yield CodeEdit(cost + 0.5, "order", f"{what} put in another order", splices)


def _arguments(code: CodeText, node: ast.Call) -> Iterator[CodeEdit]:
    name, given, (start, end) = called_name(node), [*node.args, *node.keywords], code.span(node)
    function, texts = code.atom(node.func), [code.of(each) for each in given]

    def called(cost: float, kind: str, change: str, *arguments: str) -> CodeEdit:
        return code.edit(cost, kind, change, node, f"{function}({', '.join(arguments)})")

    yield from _orders(code, node.args[:5], 2.5, f"`{name}`'s arguments")
    for index, each in enumerate(given if len(given) > 1 else ()):
        cost = 2 if isinstance(each, ast.keyword) or name == "range" else 4
        yield called(cost, "extra", f"`{texts[index]}` taken out of `{name}`", *texts[:index], *texts[index + 1 :])
    for other in code.parameters(node) if name in code.functions else ():
        if not code.reads[other]:
            yield called(2, "name", f"`{other}` passed on", *texts, f"{other}={other}" if node.keywords else other)
    if name in ("sum", "mean", "max", "min", "argmax", "argmin", "std", "var") and isinstance(node.func, ast.Attribute):
        for option in ("axis=0", "axis=1", "keepdims=True"):
            if not any(text.startswith(option[:5]) for text in texts):
                yield called(3, "shape", f"`{option}` added", *texts, option)
    if name in ("sort", "sorted") and not any(text.startswith("reverse") for text in texts):
        yield called(2, "order", "`reverse=True` added", *texts, "reverse=True")
    if name in ("array", "asarray", "zeros_like", "empty_like", "ones_like", "full_like") and not node.keywords:
        yield called(2.5, "type", "`dtype=float` added", *texts, "dtype=float")
    if name in ("zeros", "ones") and len(node.args) == 1 and isinstance(node.args[0], ast.Name):
        yield code.edit(2, "function", f"`{name}_like` for `{name}`", node.func, f"{function}_like")
    if name in ("zeros", "ones", "max", "min", "sum", "array") and len(node.args) > 1 and not node.keywords:
        yield called(2, "brackets", f"`{name}`'s arguments as one", f"({', '.join(texts)})")
    if len(node.args) == 1 and not node.keywords:
        yield from _other_uses_of_brackets(code, node, (start, end))
        yield from _guards(code, name, node.args[0])


def _other_uses_of_brackets(code: CodeText, node: ast.Call, span: tuple[int, int]) -> Iterator[CodeEdit]:
    argument, parent, function = node.args[0], code.parent[node], code.of(node.func)
    opening = code.text.index("(", code.bracketed_span(node.func)[1])
    is_variable = isinstance(node.func, ast.Name) and function in code.variables(node)
    if is_variable or called_name(node) == "shape" or not isinstance(node.func, ast.Name | ast.Attribute):
        yield CodeEdit(0.5, "operator", "`*` before a bracket", ((opening, opening, " * "),))
        yield CodeEdit(
            1, "brackets", "square brackets for round", ((opening, opening + 1, "["), (span[1] - 1, span[1], "]"))
        )
    if isinstance(argument, ast.BinOp):  # f(a - b) for f(a) - b
        end = code.bracketed_span(argument.left)[1]
        yield CodeEdit(3, "brackets", "a bracket closed earlier", ((end, end, ")"), (span[1] - 1, span[1], "")))
    if isinstance(parent, ast.BinOp):  # f(a) - b for f(a - b), and 1 - f(a) for f(1 - a)
        inner, (outer_start, outer_end) = code.atom(argument), code.span(parent)
        text = code.text[outer_start : span[0]] + inner + code.text[span[1] : outer_end]
        yield code.edit(2.5, "brackets", f"more taken inside `{function}`", parent, f"{function}({text})")


def _guards(code: CodeText, name: str, argument: ast.expr) -> Iterator[CodeEdit]:
    """Against the overflow of an exponential, and the logarithm of zero."""
    if code.numpy and name == "exp":
        yield code.edit(
            4.5, "guard", "the power clipped", argument, f"{code.numpy}.clip({code.of(argument)}, -500, 500)"
        )
    if code.numpy and name == "log":
        text = f"{code.numpy}.maximum({code.of(argument)}, 1e-12)"
        yield code.edit(4.5, "guard", "the logarithm kept from zero", argument, text)


def _unwrapped(code: CodeText, node: ast.Call) -> Iterator[CodeEdit]:
    name, function = called_name(node), node.func
    is_method = isinstance(function, ast.Attribute) and code.of(function.value) not in (code.numpy, "math")
    inner = getattr(function, "value", None) if is_method else next(iter(node.args), None)
    if inner and not isinstance(code.parent[node], ast.Expr):
        cost = 1.8 if name in _SELDOM_WANTED else 3.5
        edit = code.edit(cost, "extra", f"`{name}` taken out", node, code.of(inner), loose=isinstance(inner, ast.BinOp))
        yield edit._replace(pattern=name)
    if name == "len" and inner:
        yield code.edit(3, "shape", "`.shape[1]` for `len`", node, f"{code.atom(inner)}.shape[1]")


def _subscripts(code: CodeText, node: ast.Subscript) -> Iterator[CodeEdit]:
    owner, index = code.atom(node.value), code.of(node.slice)
    # `np.r_` takes any index, so without one it is a sequence that never ends, where no line is counted.
    if isinstance(node.ctx, ast.Load) and owner.partition(".")[0] not in code.modules:
        yield code.edit(3.5, "extra", "an index taken out", node, owner)
    if index == ":" and isinstance(node.ctx, ast.Load):
        yield code.edit(1, "copy", "`.copy()` for `[:]`", node, f"{owner}.copy()")
    elif not isinstance(node.slice, ast.Slice | ast.Tuple):
        if code.numpy:
            yield code.edit(4, "shape", "a column for a row", node, f"{owner}[:, {index}]")
        if isinstance(node.value, ast.Attribute) or owner in code.functions or hasattr(builtins, owner):
            yield code.edit(3, "brackets", "round brackets for square", node, f"{owner}({index})")


def _wrapped(code: CodeText, node: ast.AST) -> Iterator[CodeEdit]:
    """The value with one thing done to it."""
    text, atom, parent, numpy = code.of(node), code.atom(node), code.parent[node], code.numpy or "np"
    is_whole = isinstance(parent, ast.Assign | ast.Return | ast.Tuple | ast.AugAssign)
    is_argument = isinstance(parent, ast.Call)
    is_factor = isinstance(getattr(parent, "op", 0), ast.MatMult | ast.Mult) or called_name(parent) in ("dot", "matmul")
    forms: list[tuple[float, str, str, str]] = []
    if is_whole or is_argument:
        is_difference = isinstance(getattr(node, "op", 0), ast.Sub)
        forms.append((2 if is_difference else 4, "size", "abs", f"abs({text})"))
    if is_whole or is_factor or isinstance(node, ast.Call):
        forms += [(3.5 + (not is_whole), "shape", f"np.{name}", f"{numpy}.{name}({text})") for name in ("sum", "mean")]
    if is_whole:
        forms += [(4, "shape", f"np.{name}", f"{numpy}.{name}({text})") for name in ("max", "ravel", "squeeze")]
        forms += [(4, "type", name, f"{name}({text})") for name in ("list", "tuple", "len")]
        forms.append((4.2, "condition", "> 0", f"({atom} > 0)"))
        forms.append((4, "type", "np.array", f"{numpy}.array({text}, dtype=float)"))
    if is_whole or is_factor:
        forms.append((2.5 if is_factor and isinstance(node, ast.Name) else 4, "shape", ".T", f"{atom}.T"))
    if isinstance(node, ast.Name) and (isinstance(parent, ast.Assign | ast.For) or called_name(parent) == "append"):
        forms.append((1.5, "copy", ".copy()", f"{atom}.copy()"))
    if called_name(node) in (*code.functions, *code.inner_functions) or (isinstance(node, ast.Name) and is_whole):
        forms += [(2.5 + 2 * isinstance(node, ast.Name), "shape", f"[{n}]", f"{atom}[{n}]") for n in (0, 1)]
    if isinstance(parent, ast.For) or called_name(parent) == "range":
        forms += [(3, "type", name, f"{name}({text})") for name in ("len", "range")]
        forms.append((3, "type", "range(len())", f"range(len({text}))"))
    for cost, kind, name, form in forms:
        if code.numpy or not name.startswith(("np.", ".T")) or ("np" in code.known and cost < 4):
            yield code.edit(cost, kind, f"`{name}` added", node, form)


def _missing_terms(code: CodeText, node: ast.AST) -> Iterator[CodeEdit]:
    text, atom, parent = code.of(node), code.atom(node), code.parent[node]
    is_whole = isinstance(parent, ast.Assign | ast.Return | ast.Tuple | ast.AugAssign)
    if _is_position(code, node) or is_whole or isinstance(parent, ast.Compare):
        cost = 2.5 if _is_position(code, node) else 4 if code.numpy else 2.5
        for sign in "+-":
            yield code.edit(cost, "off by one", f"`{sign} 1` added", node, f"{text} {sign} 1", loose=True)
    is_whole |= isinstance(parent, ast.IfExp) and node is not parent.test
    is_term = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub) and node is parent.right
    is_divisor = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Div) and node is parent.right
    forms: list[tuple[float, str]] = []
    if is_whole or is_term or is_divisor:
        forms += [(3, "2 * {}"), (3.5, "{} / 2"), (4, "{} ** 2")]
        forms += [(3 + extra, f"{{}} / {length}") for extra, length in _lengths(code, node) if extra in (0, 0.2)]
        for name in code.variables(node):
            cost = 5 - _unused(code, name) - 0.5 * is_term - 1.8 * (name in code.settings(node))
            forms += [(cost, f"{name} * {{}}"), (cost + 0.2, f"{{}} / {name}")]
            forms += [(cost + 0.2, f"{{}} + {name}"), (cost + 0.6, f"{{}} - {name}")] if is_whole else []
    if is_divisor and code.numpy:
        forms.append((4, f"{code.numpy}.sqrt({{}})"))
    if isinstance(node, ast.Name) and (is_whole or isinstance(parent, ast.Call | ast.BinOp)) and code.numpy:
        forms.append((4, "1 - {}"))
    is_product = isinstance(getattr(node, "op", 0), ast.Mult | ast.Div)
    for cost, form in forms:
        operand = text if is_product and "**" not in form else atom
        edit = code.edit(cost, "factor", f"`{form.format('…')}`", node, form.format(operand), loose=True)
        # A factor that all of the results lack is one slip, however unlike they look.
        yield edit._replace(pattern="results") if isinstance(parent, ast.Tuple) else edit
