"""A notebook's test cell as the body of a test function: what it needs from the cells above, and then its own code."""

import ast
import builtins
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from neuronkit.model.solution_markers import names_set_by
from neuronkit.source.slicing import reach, root_name
from neuronkit.source.statements import FUNCTIONS, IMPORTS, Broken, Statement, split

_NOSE = re.compile(r"^([ \t]*)from nose\.tools import (\([^)]*\)|[\w, ]+)", re.MULTILINE)
_NOSE_NAMES = {"eq_": "assert_equal", "ok_": "assert_true"}
_READS_SOURCE = {"getsource", "getsourcelines", "__code__", "get_ipython", "In", "_ih", "Bytecode", "get_instructions"}
_READS_MEMORY = {"shares_memory", "may_share_memory", "OWNDATA", "owndata", "__dict__"}
_PATCHES = {"patch", "setattr", "delattr", "globals"}
_CONSOLE = ("sys.stdout", "builtins.input", "builtins.print")  # A test's replacements of these reach the student.
_CLOCKS = re.compile(r"time\.time(_ns)?|(\w+\.)*(perf_counter|process_time|monotonic|timeit|default_timer)(_ns)?")
_ASKS_IF_DEFINED = re.compile(r"""(["'](\w+)["'] +(?:not +)?in +)(?:vars|locals|globals|dir)\(\)""")
_PURE_BUILT_INS = set(vars(builtins)) - {"open", "input", "eval", "exec", "__import__"}
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.ClassDef, *FUNCTIONS, *IMPORTS)  # they surely bind their names


class NotCarried(Exception):
    """The text completes "The test …"."""


class NotebookStatement(NamedTuple):
    origin: Literal["given", "answer", "test", "class"]  # A class is one that is imported from the handout's module.
    statement: Statement


@dataclass(frozen=True)
class TestBody:
    lines: str  # indented for a function
    names: tuple[str, ...]  # that it takes from the student
    star_imports: tuple[str, ...]  # which Python allows only at the top of the file
    is_constant: bool = False  # nothing that a student does can change its result


def statements_of(code: str) -> list[Statement]:
    return [each for each in split("", code, lambda text: text) if isinstance(each, Statement)]


def body_of(code: str, above: Sequence[NotebookStatement], output: str | None, *, gives_points: bool) -> TestBody:
    """Raises NotCarried. With `gives_points`, the test also fails if it ends in a number, as partial credit does."""
    if "AUTOTEST" in code:
        raise NotCarried("is made by nbgrader's autotest")
    if broken := next((each for each in split("", code, lambda text: text) if isinstance(each, Broken)), None):
        raise NotCarried(f"is not plain Python ({broken.message})")
    code = _ASKS_IF_DEFINED.sub(r"\1vars()", code)
    own = statements_of(code)
    wanted = free_names(own) | {name for _, name in _ASKS_IF_DEFINED.findall(code)}
    shared = _globals_read_by(needed_statements(wanted, above)[1], above)
    origins = {name: origin for origin, statement in above for name in statement.binds}
    needed, names = needed_statements(wanted | {name for name in shared if origins.get(name) == "test"}, above)
    _refuse_what_needs_one_process([*needed, *own], above)
    stars = [each for each in (*(each.statement for each in above), *own) if _is_star_import(each.node)]
    code = _with_last_line_checked(re.sub(r"(?m)^from [\w.]+ import \*.*", "", code), output, gives_points)
    fetched = [f"{name} = student.names.{name}" for name in names]
    repeated = "\n".join(ast.unparse(each.node) for each in needed)
    as_main = '__name__ = "__main__"' * bool(re.search(r"(?<!\.)__name__", repeated + code))
    repeated, code = (_with_globals_set(text, shared) for text in (repeated, code.strip("\n")))
    start = "\n".join(filter(None, [as_main, *fetched, repeated]))
    lines = indented(without_nose(f"{start}\n\n{code}".strip("\n")))
    is_constant = wanted <= _PURE_BUILT_INS and not (names or needed or re.search(r"\bimport\b", code))
    return TestBody(lines, tuple(names), tuple(dict.fromkeys(ast.unparse(each.node) for each in stars)), is_constant)


def _globals_read_by(names: Iterable[str], above: Sequence[NotebookStatement]) -> set[str]:
    """The variables that the solution's code behind these names reads when it is called."""
    handout = [statement for origin, statement in above if origin != "test"]
    code = (each for each in handout if _is_import(each.node) or isinstance(each.node, (*FUNCTIONS, ast.ClassDef)))

    def used_by(name: str) -> set[str]:
        return {read for each in handout if name in each.binds for read in each.reads | each.reads_later}

    behind = reach(names, used_by)
    read = {name for each in handout if each.binds & behind for name in each.reads_later}
    return read - {name for each in code for name in each.binds}


def _with_globals_set(code: str, shared: Collection[str]) -> str:
    """In a notebook, a test's variables are the student's globals. The shared ones are set there as they change."""

    def setting(names: Iterable[str]) -> list[ast.stmt]:
        return ast.parse("\n".join(f"student.names.{name} = {name}" for name in names if name in shared)).body

    def extended(body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for node in body:
            yield node
            if not hasattr(node, "body"):
                yield from setting(dict.fromkeys([*names_set_by(node), *_receivers_in(node)]))
            elif not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                for block in (node, *getattr(node, "handlers", ())):
                    for part in (getattr(block, field, []) for field in ("body", "orelse", "finalbody")):
                        part[:] = list(extended(part))
                if isinstance(node, ast.For):
                    node.body[:0] = setting(names_set_by(node.target))

    changed = ast.unparse(ast.Module(list(extended(ast.parse(code).body)), []))
    return code if changed == ast.unparse(ast.parse(code)) else changed


def _receivers_in(statement: ast.stmt) -> Iterator[str]:
    """The names on which a method is called only for its effect."""
    for node in ast.walk(statement):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                yield from root_name(method)


def needed_statements(wanted: Iterable[str], above: Sequence[NotebookStatement]) -> tuple[list[Statement], list[str]]:
    """The statements to repeat on the trusted side so that the names are there, and the names that are the student's.

    Imports, the handout's own functions and what earlier tests made are repeated. All else is the student's.
    """
    live, repeated, theirs = set(wanted), list[Statement](), set[str]()
    for index, (origin, statement) in reversed(list(enumerate(above))):
        is_helper = origin == "given" and isinstance(statement.node, FUNCTIONS) and not statement.binds_later
        if origin == "class" or not (origin == "test" or is_helper or _is_import(statement.node)):
            theirs |= live & statement.binds
            live -= statement.binds
        elif live & statement.binds or (origin == "test" and _changes_what_a_test_made(statement, live, above[:index])):
            repeated.append(statement)
            live -= statement.binds if isinstance(statement.node, _SIMPLE) else set()
            live |= free_names([statement])
        elif origin == "test" and _calls_a_method_of(live, statement, above[:index]):
            # As in a notebook, what it did to the object stays, and its failure is not this test's.
            guarded = f"try:\n{indented(ast.unparse(statement.node))}\nexcept Exception:\n    pass"
            repeated += statements_of(guarded)
            live |= free_names([statement])
    return repeated[::-1], sorted(theirs)


def _changes_what_a_test_made(statement: Statement, live: set[str], above: Sequence[NotebookStatement]) -> bool:
    changed = {*names_set_by(statement.node), *_receivers_in(statement.node)}
    binders = ([each for each in above if name in each.statement.binds] for name in changed & live)
    return any(found and found[-1].origin == "test" and not _is_import(found[-1].statement.node) for found in binders)


def _calls_a_method_of(live: set[str], statement: Statement, above: Sequence[NotebookStatement]) -> bool:
    """Whether it may change an object of the student's class that a test made, as `assert model.fit(X)` does."""
    last = {name: each for each in above for name in each.statement.binds}
    classes = {
        name for name, (origin, each) in last.items() if origin == "class" or isinstance(each.node, ast.ClassDef)
    }
    objects = {name for name, (origin, each) in last.items() if origin == "test" and each.reads & classes}
    methods = (node.func for node in ast.walk(statement.node) if isinstance(node, ast.Call))
    return any(live & objects & set(root_name(each)) for each in methods if isinstance(each, ast.Attribute))


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, IMPORTS) or (isinstance(node, ast.Try) and all(map(_is_import, node.body)))


def _is_star_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def free_names(statements: Sequence[Statement]) -> set[str]:
    """The names that the statements use before they give them a value."""
    free, bound = set[str](), set[str]()
    for statement in statements:
        uses = statement.reads - statement.binds
        first = dict(reversed(list(_in_running_order(statement.node))))
        free |= (uses | {name for name in statement.binds if first.get(name)}) - bound
        bound |= statement.binds
    return free | {name for statement in statements for name in statement.reads_later} - bound


def _in_running_order(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is read there. A function's body runs later, and is left out."""
    match node:
        case ast.Name(id=name, ctx=context):
            yield name, not isinstance(context, ast.Store)
        case ast.AugAssign(target=ast.Name(id=name)):
            yield name, True
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.ExceptHandler(name=str(name)):
            yield name, False
        case ast.alias(name=module, asname=alias):
            yield alias or module.partition(".")[0], False
    if not isinstance(node, FUNCTIONS):
        first = [getattr(node, field) for field in ("value", "iter") if isinstance(getattr(node, field, None), ast.AST)]
        first += getattr(node, "generators", ())
        for child in (*first, *(child for child in ast.iter_child_nodes(node) if child not in first)):
            yield from _in_running_order(child)


def _refuse_what_needs_one_process(statements: Sequence[Statement], above: Sequence[NotebookStatement]) -> None:
    """Such a test could pass for every student, since what it does here never reaches their code."""
    handout = [each.statement for each in above if each.origin != "test"]
    functions = {name for each in handout if isinstance(each.node, FUNCTIONS) for name in each.binds}
    variables = {name for each in handout for name in each.binds}
    modules = {name for each in (*handout, *statements) if _is_import(each.node) for name in each.binds}
    for statement in statements:
        text = _ASKS_IF_DEFINED.sub(lambda asks: asks[0] * (asks[2] not in variables), ast.unparse(statement.node))
        if re.search(r"(?<![\w.])(?:vars|locals|dir)\(\)", text):
            raise NotCarried("looks through the student's globals")
        for node in ast.walk(statement.node):
            word = getattr(node, "attr", None) or getattr(node, "id", None)
            if word in _READS_SOURCE:
                raise NotCarried(f"reads the student's source, with `{word}`")
            if word in _READS_MEMORY:
                raise NotCarried(f"looks at how the student's values are stored, with `{word}`")
            match node:
                case ast.Call(func=ast.Name(id="vars"), args=[_]):
                    raise NotCarried("looks at how the student's values are stored, with `vars`")
                case ast.Name(id=name, ctx=ast.Del()) if name in variables:
                    raise NotCarried(f"deletes the global `{name}`")
                case ast.Attribute(ctx=ast.Store()) if ast.unparse(node) in _CONSOLE:
                    pass
                case ast.Call(args=[ast.Constant(value=target), *_]) if target in _CONSOLE:
                    pass
                case ast.Attribute(ctx=ast.Store() | ast.Del()) if modules.intersection(root_name(node)):
                    raise NotCarried(f"replaces `{ast.unparse(node)}`")
                case ast.Call(func=function) if _PATCHES.intersection(ast.unparse(function).split(".")):
                    raise NotCarried(f"reaches into the student's globals, with `{ast.unparse(function)}`")
                case ast.Call(func=function) if _CLOCKS.fullmatch(ast.unparse(function)):
                    raise NotCarried(f"reads the clock, with `{ast.unparse(function)}`")
        if statement not in handout and (replaced := statement.binds & functions):
            raise NotCarried(f"replaces the function `{min(replaced)}`")


def _with_last_line_checked(code: str, output: str | None, gives_points: bool) -> str:
    """otter compares what the last statement shows. In nbgrader, a number at the end is the cell's points."""
    last = next(reversed(ast.parse(code).body), None)
    if last is None or not (output or (isinstance(last, ast.Expr) and (gives_points or output is not None))):
        return code
    lines = code.split("\n")
    above = "\n".join([*lines[: last.lineno - 1], lines[last.lineno - 1].encode()[: last.col_offset].decode()])
    statement = ast.unparse(last)
    if output is None:
        return f"{above}assert type(({statement})) not in (int, float), 'it ends in a number, for partial credit'"
    statement = f"display({ast.unparse(last.value)})" if isinstance(last, ast.Expr) else statement
    return f"{above.rstrip('; ')}\nwith prints({output.strip()!r}) as display:\n{indented(statement)}"


def indented(code: str) -> str:
    """One level further in, except for the inside of a string of several lines, which must stay as it is."""
    strings = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant | ast.JoinedStr))
    inside = {line for node in strings for line in range(node.lineno + 1, (node.end_lineno or 0) + 1)}
    lines = enumerate(code.split("\n"), start=1)
    return "\n".join(line if number in inside else textwrap.indent(line, "    ") for number, line in lines)


def without_nose(code: str) -> str:
    """nose does not run on today's Pythons. Its assertions were unittest's under other names."""

    def replacement(found: re.Match[str]) -> str:
        lines = ["from unittest import TestCase"]
        for name, alias in re.findall(r"(\w+)(?: +as +(\w+))?", found[2]):
            words = _NOSE_NAMES.get(name, name).replace("equals", "equal").replace("regexp", "regex").split("_")
            lines.append(f"{alias or name} = TestCase().{words[0]}{''.join(map(str.title, words[1:]))}")
        return "\n".join(found[1] + line for line in lines)

    return _NOSE.sub(replacement, code)
