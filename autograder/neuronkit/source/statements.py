"""Splitting source into top-level statements, so that a syntax error costs only the statement that holds it."""

import ast
import bisect
import re
import symtable
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

MAX_STATEMENTS = 3_000
MAX_UNREADABLE_LINES = 20_000
_MAX_LINES_REREAD = 5_000_000  # A bracket or a quote that is left open has the parser read on to the end.
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
Repair = Callable[[str], str]
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b|\.\.\.[ :])[^\s#)\]}]| (?:def|class) ")
_DEFINES = re.compile(r"^ ?(?:(?:def|class)\s+(\w+)|(\w+)\s*[=(])", re.MULTILINE)
_CUT_SHORT = re.compile(r"never closed|unterminated triple|unexpected EOF")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class TooLongError(Exception):
    """The text says which limit the code is past."""


TOO_MANY_STATEMENTS = f"The code has more than {MAX_STATEMENTS:,} top-level statements."


@dataclass(frozen=True, eq=False)
class Statement:
    section: str
    node: ast.stmt
    first_line: int
    text: str  # the whole lines that it is on
    binds: frozenset[str]
    reads: frozenset[str]  # as it runs
    reads_later: frozenset[str]  # when a function that it defines is called
    binds_later: frozenset[str]  # through `global`


@dataclass(frozen=True)
class Broken:
    """A statement that Python cannot read, and the name that it seems to define."""

    section: str
    line: int
    message: str
    name: str
    first_line: int
    text: str


def split(section: str, source: str, repair: Repair) -> list[Statement | Broken]:
    """`repair` gets a second try at text that is not Python; it must keep the lines where they are."""
    lines = source.split("\n")
    found: list[Statement | Broken] = []
    statements = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for item in _recover(section, lines, repair):
            items = [item] if isinstance(item, Broken) else [_analyse(section, node, lines) for node in _flatten(item)]
            found += items
            statements += sum(isinstance(each, Statement) for each in items)
            if statements > MAX_STATEMENTS:
                raise TooLongError(TOO_MANY_STATEMENTS)
    return found


def imported_modules(statements: Iterable[Statement]) -> Iterator[str]:
    """Every module that the statements import, inside their functions too."""
    for node in (node for each in statements if "import" in each.text for node in ast.walk(each.node)):
        if isinstance(node, IMPORTS):
            yield from (getattr(node, "module", None) or alias.name for alias in node.names)


def _parse(text: str, first_line: int) -> list[ast.stmt] | SyntaxError:
    """The statements of text that comes after `first_line` other lines."""
    try:
        module = ast.parse(text)
    except _UNREADABLE as error:
        return _moved_down(error, first_line)
    return ast.increment_lineno(module, first_line).body if first_line else module.body


def _moved_down(error: Exception, lines: int) -> SyntaxError:
    if not isinstance(error, SyntaxError):
        return SyntaxError("it is nested too deeply, or is not text")
    error.lineno = error.lineno and error.lineno + lines
    error.msg = re.sub(r"(?<= line )\d+", lambda number: str(int(number[0]) + lines), error.msg)
    return error


def _recover(section: str, lines: list[str], repair: Repair) -> Iterator[ast.stmt | Broken]:
    """The statements, one piece at a time if need be. Python's parser finds each error; only the cuts are ours."""
    if not isinstance(whole := _parse("\n".join(lines), 0), SyntaxError):
        yield from whole
        return
    cuts = [n for n, line in enumerate(lines) if _STARTS_STATEMENT.match(line) and not lines[n - 1].startswith("@")]
    cuts = sorted({0, *cuts, len(lines)})
    start = reread = errors = 0
    while start < len(lines):
        end = next_cut = cuts[bisect.bisect_right(cuts, start)]
        nodes = _parse("\n".join(lines[start:end]), start)
        if isinstance(nodes, SyntaxError) and _CUT_SHORT.search(nodes.msg):
            nodes, end = _readable_from(lines, cuts, start)
            reread += len(lines) - start
        if isinstance(nodes, SyntaxError) or end == start:
            end, errors = next_cut, errors + 1
            yield from _second_try(section, "\n".join(lines[start:end]), start, repair)
        else:
            yield from nodes
        if reread > _MAX_LINES_REREAD or errors > MAX_UNREADABLE_LINES:
            raise TooLongError("The file has many thousands of lines that are not Python.")
        start = end


def _readable_from(lines: list[str], cuts: list[int], start: int) -> tuple[list[ast.stmt], int]:
    """The statements from `start` up to the next one that is unreadable, and the line where they end."""
    end = len(lines)
    while isinstance(nodes := _parse("\n".join(lines[start:end]), start), SyntaxError):
        line = min(max((nodes.lineno or end) - 1, start), end - 1)
        end = cuts[bisect.bisect_right(cuts, line) - 1]
    return nodes, end


def without_margin(text: str) -> str:
    """The text without the indentation of its first line of code, on every line that has it, as Jupyter runs it."""
    margin = re.search(r"^([ \t]*)[^\s#]", text, flags=re.MULTILINE)
    return re.sub(f"(?m)^{margin[1]}", "", text) if margin and margin[1] else text


def _second_try(section: str, text: str, first_line: int, repair: Repair) -> Iterator[ast.stmt | Broken]:
    flush = without_margin(text)
    nodes = _parse(flush, first_line)
    if isinstance(nodes, SyntaxError) and (repaired := repair(flush)) != flush:
        nodes = _parse(repaired, first_line)
    if not isinstance(nodes, SyntaxError):
        yield from nodes
        return
    defined = _DEFINES.search(flush)
    line = min(nodes.lineno or first_line + 1, first_line + text.rstrip().count("\n") + 1)
    yield Broken(section, line, nodes.msg, (defined[1] or defined[2]) if defined else "", first_line + 1, text)


def _flatten(node: ast.stmt) -> Iterator[ast.stmt]:
    """Each import on its own, and the body of a main guard as top-level statements."""
    match node:
        case ast.If(
            test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()], comparators=[ast.Constant("__main__")])
        ):
            for inner in node.body:
                yield from _flatten(inner)
        case ast.Import(names=names):
            yield from (ast.copy_location(ast.Import([name]), node) for name in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            yield from (ast.copy_location(ast.ImportFrom(module, [name], level), node) for name in names)
        case ast.Try(body=[_, _, *_] | [ast.Import(names=[_, _, *_])]):
            # An absent module must not take the block's other imports with it, so each is first tried alone.
            for single in (single for inner in node.body if isinstance(inner, IMPORTS) for single in _flatten(inner)):
                ignore = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
                yield ast.fix_missing_locations(ast.copy_location(ast.Try([single], [ignore], [], []), single))
            yield node
        case _:
            yield node


def _analyse(section: str, node: ast.stmt, lines: list[str]) -> Statement | Broken:
    first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    text = "\n".join(lines[first - 1 : node.end_lineno])
    try:
        top = _symbols(node, text)
    except _UNREADABLE as error:
        line = first + (getattr(error, "lineno", None) or 1) - 1
        return Broken(
            section, line, getattr(error, "msg", "it is nested too deeply"), getattr(node, "name", ""), first, text
        )
    outer = top.get_symbols()
    inner = [symbol for table in _nested(top) for symbol in table.get_symbols() if symbol.is_global()]
    binds = frozenset(symbol.get_name() for symbol in outer if symbol.is_assigned() or symbol.is_imported())
    reads = frozenset(symbol.get_name() for symbol in outer if symbol.is_referenced())
    # The name in `except … as name` is gone when its block ends, so it ties no two statements together.
    handlers = ast.walk(node) if "except" in text and not isinstance(node, FUNCTIONS) else ()
    caught = {each.name for each in handlers if isinstance(each, ast.ExceptHandler)}
    binds, reads = binds - caught, reads - caught
    reads_later = frozenset(symbol.get_name() for symbol in inner)
    binds_later = frozenset(symbol.get_name() for symbol in inner if symbol.is_assigned() or symbol.is_imported())
    return Statement(
        section,
        node,
        first,
        text,
        binds,
        reads if isinstance(node, FUNCTIONS) else reads | reads_later,
        reads_later,
        binds_later,
    )


def _symbols(node: ast.stmt, text: str) -> symtable.SymbolTable:
    if isinstance(node, FUNCTIONS):
        try:
            return symtable.symtable(text, "", "exec")
        except SyntaxError:
            pass  # It was indented or repaired, so its own text will not do. Unparsing is slower, but always works.
    return symtable.symtable(ast.unparse(node), "", "exec")


def _nested(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _nested(child)
