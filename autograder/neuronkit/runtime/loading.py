"""Running a program's steps one by one, so that a step that fails costs only the names that it defines."""

import builtins
import marshal
import random
import sys
import traceback
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from neuronkit.runtime.calls import FILE_PREFIX, MAIN, MAX_TRACE, ONE_ENTRY, Outcome, Step
from neuronkit.runtime.failure_kind import FailureKind
from neuronkit.runtime.imports import DisallowedImport, Placeholder, is_allowed, package_of, use_plain_progress_bars

# NumPy 2 dropped these, and a student may well have NumPy 1.
_OLD_NUMPY_NAMES = {"float_": np.float64, "Inf": np.inf, "infty": np.inf, "NaN": np.nan, "product": np.prod}
_OLD_NUMPY_NAMES |= {"asfarray": partial(np.asarray, dtype=float), "row_stack": np.vstack}


class OutOfSteps(BaseException):
    """More lines ran than were allowed. It is no Exception, so that a broad `except` does not swallow it."""


_FAILURE_KINDS: dict[type, FailureKind] = {
    NotImplementedError: "blank",
    MemoryError: "memory",
    DisallowedImport: "import",
    OutOfSteps: "steps",
}


def failure(error: BaseException) -> Outcome:
    """An exception as an outcome, with the lines of the student's own code that it passed through."""
    frames = ((frame.f_code.co_filename, line or 0) for frame, line in traceback.walk_tb(error.__traceback__))
    trace = tuple((file.removeprefix(FILE_PREFIX), line) for file, line in frames if file.startswith(FILE_PREFIX))
    trouble = next((name for kind, name in _FAILURE_KINDS.items() if isinstance(error, kind)), None) or "raised"
    built_in = [kind for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind]
    others = tuple(repr(kind) for kind in type(error).__mro__ if kind not in built_in)
    return Outcome(None, trouble, built_in[0].__name__, str(error)[:500], trace[-MAX_TRACE:], error_classes=others)


def _one_entry(value: Any) -> Any:
    """The argument of `float` or `int`. Before NumPy 2.4 they took an array of one entry, as the student's may."""
    return value.reshape(()) if isinstance(value, np.ndarray) and value.size == 1 else value


def seed_randomness() -> None:
    """Start the shared random generators afresh, so that the same file always gets the same grade."""
    random.seed(0)
    np.random.seed(0)


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


class Loader:
    """Loads the steps of a `Program`. Subclasses may watch each step through `before` and `after`."""

    def __init__(self, steps: Iterable[Sequence[Any]], functions: Collection[str], allowed: Collection[str]) -> None:
        self._steps, self._functions, self._allowed = [Step(*step) for step in steps], functions, allowed
        self._optional_imports: set[tuple[str, int]] = set()
        self._modules: dict[str, ModuleType] = {}
        self.namespaces: dict[str, dict[str, Any]] = {}
        self.failures: dict[str, Outcome] = {}  # for each name whose last definition failed
        for old, new in _OLD_NUMPY_NAMES.items():
            vars(np).setdefault(old, new)
        notebook_names = {"display": print, "exit": sys.exit, "quit": sys.exit, "get_ipython": _nothing}
        ours = {"breakpoint": _nothing, "__import__": self._import, ONE_ENTRY: _one_entry}
        self._builtins = vars(builtins) | notebook_names | ours

    @property
    def is_loaded(self) -> bool:
        """Whether the names came from steps, and were not in memory already."""
        return MAIN in self._modules

    def before(self, number: int) -> None:
        pass

    def after(self, namespace: dict[str, Any]) -> None:
        pass

    def load(self, name: str = MAIN) -> ModuleType:
        module = self._modules[name] = ModuleType(name)
        module.__file__ = str(Path.cwd() / f"{name}.py")
        self.namespaces[name] = vars(module)
        # Dataclasses look their module up by name.
        displaced, sys.modules[name] = sys.modules.get(name), module
        try:
            self._fill(name, vars(module))
        finally:
            del sys.modules[name]
            sys.modules.update({name: displaced} if displaced else {})
        return module

    def _fill(self, name: str, namespace: dict[str, Any]) -> None:
        # The handout's own import, for work that was pasted into a new file without it.
        namespace.update(__builtins__=self._builtins, np=np)
        retries: list[Step] = []
        functions: dict[str, Any] = {}
        for step in (step for step in self._steps if step.module == name):
            before = {key: namespace.get(key, self._builtins.get(key)) for key in step.binds}
            at_risk = (key for key in step.binds if key in self._functions or key in step.shadows)
            functions |= {key: before[key] for key in at_risk if callable(before[key])}
            retries = [earlier for earlier in retries if not set(earlier.binds) & set(step.binds)]
            self.before(step.number)
            if self.run_step(step, namespace) == "NameError":
                retries.append(step)  # What it needs may be in a cell further down.
        for step in retries:
            self.before(step.number)
            self.run_step(step, namespace)
        # A demo such as `gradients = gradients(X, y, w, b)` does not take the function away.
        namespace.update({key: old for key, old in functions.items() if not callable(namespace.get(key))})
        self.after(namespace)

    def run_step(self, step: Step, namespace: dict[str, Any]) -> str:
        """Run one step. Returns the name of the exception that ended it, if one did."""
        code = marshal.loads(step.code)
        self._optional_imports |= {(code.co_filename, line) for line in step.optional_imports}
        try:
            exec(code, namespace)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, DisallowedImport):
                namespace.update({name: Placeholder(str(error)) for name in step.binds if name != "np"})
            self.failures.update(dict.fromkeys(step.binds, self._first_cause(error)))
            return type(error).__name__
        else:
            for name in step.binds:
                self.failures.pop(name, None)
            return ""
        finally:
            self.after(namespace)

    def _first_cause(self, error: BaseException) -> Outcome:
        """A name that is not defined because its own statement raised is not the news. That exception is."""
        earlier = self.failures.get(error.name or "") if isinstance(error, NameError) else None
        return earlier if earlier and earlier.trouble == "raised" else failure(error)

    def _import(self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name in self._modules and name != MAIN:
            return self._modules[name]
        is_library = name in sys.modules and is_allowed(name, self._allowed)  # A kernel has the helpers there too.
        if not is_library and any(step.module == name for step in self._steps):
            return self.load(name)
        if is_allowed(name, self._allowed):
            if package_of(name) == "tqdm":
                use_plain_progress_bars()
            return __import__(name, None, None, fromlist)
        caller = sys._getframe(1)
        if (caller.f_code.co_filename, caller.f_lineno) in self._optional_imports:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return Placeholder(name.partition(".")[0])
