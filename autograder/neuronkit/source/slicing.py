"""Choosing the statements that the graded names seem to depend on, so that demos cost no time.

This is only a first try. Work that fails is run again with all that `state.py` says could matter.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from neuronkit.source.statements import FUNCTIONS, IMPORTS, Statement

_CAN_BIND_ANYTHING = frozenset({"exec", "globals", "locals", "vars"})
_SETTINGS = frozenset({"seed", "seterr", "setrecursionlimit"})
T = TypeVar("T")
_ONLY_SHOWS = frozenset({"print", "display", "help", "check", "plt"})


def reach(start: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    found = set(start)
    waiting = list(found)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found


class Slicer:
    """A backward pass over one module's statements, tracking the names whose values are still needed."""

    def __init__(self, statements: Sequence[Statement], graded: Collection[str]) -> None:
        self._statements, self._graded = statements, frozenset(graded)
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                self.binders[name].append(statement)
        self._effects, self._is_only_called = cache(self._find_effects), cache(self._find_only_called)
        self._changes = {statement: self._find_changes(statement) for statement in statements}
        self._built_from: dict[str, set[str]] = defaultdict(set)
        self._calls_read: dict[str, set[str]] = defaultdict(set)
        for statement in statements:
            for name in self.sets(statement):
                self._built_from[name] |= statement.reads
                self._calls_read[name] |= statement.reads_later
        built_into: dict[str, set[str]] = defaultdict(set)
        for name, parts in self._built_from.items():
            for part in parts:
                built_into[part].add(name)
        # Plain data reads nothing when it is used, so long chains of it need no following.
        self._hold_code = reach((name for name, read in self._calls_read.items() if read), built_into.__getitem__)

    def used_by(self, name: str) -> set[str]:
        return self._built_from[name] | self._calls_read[name]

    def sets(self, statement: Statement) -> frozenset[str]:
        """The names that the statement binds, or whose values it may alter."""
        return statement.binds | self._changes[statement]

    def needed_by(self, names: Iterable[str]) -> set[str]:
        """The names, and all that they may read when they are called."""
        related = reach(names, lambda name: self._built_from[name] & self._hold_code | self._calls_read[name])
        return set(names).union(*(self._calls_read[name] for name in related))

    def keep(self, wanted: Collection[str], forced: Collection[Statement] = ()) -> list[Statement]:
        """The statements that the wanted names need, with the `forced` ones and all that those need."""
        kept, unbound = self._sweep(wanted, forced)
        # Cells are often run out of order, so a name that nothing above binds may come from below.
        below = unbound - self.needed_by(wanted)
        return self._sweep({*wanted, *below}, forced)[0] if any(self.binders[name] for name in below) else kept

    def _sweep(self, wanted: Collection[str], forced: Collection[Statement]) -> tuple[list[Statement], set[str]]:
        live, kept = self.needed_by(wanted), []
        for statement in reversed(self._statements):
            if live & self.sets(statement) or statement in forced or _always_runs(statement):
                kept.append(statement)
                if isinstance(statement.node, ast.Assign):
                    live -= statement.binds - self._graded - self.only_called(statement)
                live |= self.needed_by(statement.reads)
        return kept[::-1], live

    def only_called(self, statement: Statement) -> set[str]:
        """Helpers and built-ins that the statement rebinds, although functions do nothing with them but call them.

        A demo's `loss = 0.3` or `max = 5` came after the student had tried the function that calls `loss` or `max`.
        """
        if isinstance(statement.node, (*FUNCTIONS, *IMPORTS, ast.ClassDef)):
            return set()
        return {name for name in statement.binds if self._is_only_called(name)}

    def _find_only_called(self, name: str) -> bool:
        if not hasattr(builtins, name) and not any(
            isinstance(b.node, (*FUNCTIONS, *IMPORTS)) for b in self.binders[name]
        ):
            return False
        users = (found.node for found in self._statements if name in found.reads_later)
        nodes = [node for user in users for node in ast.walk(user)]
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        uses = [id(node) in called for node in nodes if isinstance(node, ast.Name) and node.id == name]
        return bool(uses) and all(uses)

    def _find_changes(self, statement: Statement) -> frozenset[str]:
        """The names whose values running this statement may alter without binding them."""
        node = statement.node
        parts: list[ast.AST] = list(node.decorator_list) if isinstance(node, FUNCTIONS) else [node]
        if not parts or isinstance(node, IMPORTS):
            return frozenset()
        helpers = reach(statement.reads - self._graded, self._helpers_called)
        changed = {name for part in parts for name in self._altered_in(part)}
        changed.update(*(self._effects(helper)[0] for helper in helpers))
        if isinstance(node, FUNCTIONS):
            changed |= {name for part in parts if isinstance(part, ast.Attribute) for name in root_name(part)}
        if any(self._effects(helper)[1] for helper in helpers):
            calls = (each for part in parts for each in _possible_alterations(part) if isinstance(each, ast.Call))
            given = (each for call in calls for each in call.args)
            changed |= set(filter(self._is_mutable, statement.reads))
            changed |= {each.id for each in given if isinstance(each, ast.Name) and self._is_class(each.id)}
        return frozenset(reach(changed, self._aliases))

    def _helpers_called(self, name: str) -> set[str]:
        return {read for binder in self.binders[name] for read in binder.reads | binder.reads_later} - self._graded

    def _find_effects(self, helper: str) -> tuple[set[str], bool]:
        """The globals that calling a helper may alter, and whether it may alter its arguments."""
        names: set[str] = set()
        alters_arguments = False
        for binder in self.binders[helper]:
            if isinstance(binder.node, (*FUNCTIONS, ast.ClassDef)):
                altered = set(self._altered_in(binder.node))
                names |= binder.binds_later | (altered & binder.reads_later)
                alters_arguments |= bool(altered and altered & _parameters_in(binder.node) - {"self"})
        return names, alters_arguments

    def _altered_in(self, tree: ast.AST) -> Iterator[str]:
        for node in _possible_alterations(tree):
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                    yield from root_name(node)
                case ast.Call(func=ast.Name(id="setattr"), args=[target, *_]) | ast.AugAssign(target=target):
                    yield from root_name(target)
                case ast.Call(func=ast.Attribute() as method):
                    yield from (name for name in root_name(method) if self._is_mutable(name) or self._is_class(name))
                case ast.Expr(value=ast.Call(func=function, args=args, keywords=keywords)):
                    # A library call whose result is thrown away is there for what it does to its arguments.
                    if all(self._is_import(name) and name not in _ONLY_SHOWS for name in root_name(function)):
                        given = [*args, *(keyword.value for keyword in keywords)]
                        yield from (
                            name for argument in given for name in root_name(argument) if self._is_mutable(name)
                        )

    def _is_import(self, name: str) -> bool:
        return any(isinstance(binder.node, (*IMPORTS, ast.Try)) for binder in self.binders[name])

    def _is_class(self, name: str) -> bool:
        return any(isinstance(binder.node, ast.ClassDef) for binder in self.binders[name])

    def _is_mutable(self, name: str) -> bool:
        binders = self.binders[name]
        if not binders:
            return name != "np" and not hasattr(builtins, name)
        return name != "np" and not all(_binds_no_data(binder.node) for binder in binders)

    def _aliases(self, name: str) -> Iterator[str]:
        for binder in self.binders[name]:
            if isinstance(binder.node, ast.Assign):
                yield from filter(self._is_mutable, root_name(binder.node.value))


@lru_cache(maxsize=512)  # The handout's own statements are the same objects for the whole class.
def _possible_alterations(tree: ast.AST) -> list[ast.AST]:
    nodes = (node for node in ast.walk(tree) if not isinstance(getattr(node, "ctx", None), ast.Load))
    return [
        node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.AugAssign | ast.Expr)
    ]


@lru_cache(maxsize=512)
def _parameters_in(tree: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def _binds_no_data(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant | ast.Lambda)
    if isinstance(node, ast.Try):
        return any(isinstance(inner, IMPORTS) for inner in node.body)
    return isinstance(node, (*FUNCTIONS, *IMPORTS, ast.ClassDef))


def root_name(node: ast.AST) -> list[str]:
    """`a` in `a.b[c].d`, as a list of one name or none."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _always_runs(statement: Statement) -> bool:
    match statement.node:
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return True
        case ast.Expr(value=ast.Call(func=function)) | ast.Assign(value=ast.Call(func=function)):
            if getattr(function, "attr", getattr(function, "id", "")) in _SETTINGS:
                return True
    return bool(statement.reads & _CAN_BIND_ANYTHING)
