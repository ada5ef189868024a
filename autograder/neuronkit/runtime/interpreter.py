"""Carrying out calls on a loaded program, in the process that holds it."""

import ast
import builtins
import contextlib
import copy
import io
import operator
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import numpy as np

from neuronkit.runtime.calls import (
    FILE_PREFIX,
    MAIN,
    MAX_PRINTED,
    Call,
    Outcome,
    Step,
    Trial,
    by_place,
    read_message,
    write_back,
)
from neuronkit.runtime.codec import Opaque, TooLargeError, decode, encode
from neuronkit.runtime.imports import DisallowedImport, Placeholder
from neuronkit.runtime.loading import Loader, OutOfSteps, failure

_TOO_LARGE = Opaque("something that is too large or too deep")
_FAULTS = ("overflow enc", "invalid value enc")
_AS_THEY_ARE = contextlib.nullcontext()
_OPERATIONS = {**vars(builtins), **vars(operator), "deepcopy": copy.deepcopy}
_OPERATIONS["call"] = lambda function, /, *args, **kwargs: function(*args, **kwargs)
_OPERATIONS["overwrite"] = lambda owner, name, new: write_back([getattr(owner, name)], {}, {0: new})


class Interpreter(Loader):
    """A loaded program that takes calls. Objects that are not plain data stay here, each under a handle."""

    def __init__(self, steps: Iterable[Sequence[Any]], functions: Collection[str], allowed: Collection[str]) -> None:
        super().__init__(steps, functions, allowed)
        self._objects: dict[int, Any] = {}
        self._handles: dict[int, Opaque] = {}  # by id(), which is safe since `_objects` keeps each one alive
        self._patch: Sequence[Any] = ()
        self._unpatched: list[tuple[dict[str, Any], dict[str, Any]]] = []

    def prepare(self, calls: Sequence[Call]) -> Sequence[Outcome]:
        """Do nothing: in one process, nothing is gained by knowing of calls early."""
        return ()

    def call(self, call: Call, step_limit: int = 0) -> Outcome:
        for handle, function in call.callbacks.items():
            self._keep(function, Opaque("a function", handle))
        outcome: Outcome = read_message(self.run(call.request, step_limit))
        return outcome

    def try_each(self, trials: Sequence[Trial]) -> list[Outcome]:
        outcomes = []
        for call, patch, step_limit in trials:
            self.patch(patch, step_limit)
            outcomes.append(self.call(call, step_limit))
        self.patch(())
        return outcomes

    def answer(self, name: str) -> Outcome:
        return read_answer(self.call(Call(name, action="read")))

    def run(self, request: bytes, step_limit: int = 0) -> bytes:
        """The encoded outcome of an encoded call. With a `step_limit`, no more lines than that may run."""
        action, name, args, kwargs, variables, keeps_output = message = decode(request, find=self._find)
        with self._variables_set(variables) if variables else _AS_THEY_ARE, _StepCounter(step_limit) as counter:
            outcome = (self._with_output if keeps_output else self._perform)(action, name, args, kwargs)
        try:
            if encode(message, hold=self._hold) != request:
                outcome = replace(outcome, after=self._changed_arguments(request, args, kwargs))
            for key, argument in by_place(args, kwargs).items():
                if argument is outcome.value is not None:
                    outcome = replace(outcome, argument_returned=key)
            return (replace(outcome, steps=counter.steps) if step_limit else outcome).encoded(self._hold)
        except (TooLargeError, RecursionError):
            return Outcome(_TOO_LARGE).encoded(self._hold)
        except (Exception, DisallowedImport) as error:  # Reading a value can run the student's code.
            return failure(error).encoded(self._hold)

    def _with_output(self, action: str, name: str, args: list[Any], kwargs: dict[str, Any]) -> Outcome:
        with contextlib.redirect_stdout(_LimitedOutput()) as output:
            outcome = self._perform(action, name, args, kwargs)
        return replace(outcome, printed=output.getvalue()[:MAX_PRINTED])

    def _perform(self, action: str, name: str, args: list[Any], kwargs: dict[str, Any]) -> Outcome:
        if action == "operate":
            return _observe(_OPERATIONS[name], args, kwargs)
        namespace = self.namespaces[MAIN]
        if action == "script" and namespace.get(name, ...) is not ...:
            graded = {key: namespace[key] for key in (name, *self._functions) if key in namespace}
            outcome = _observe(run_script, [*args, {"np": np, **graded, **kwargs}], {})
            unset = outcome.trouble == "blank"
        elif action != "call":
            outcome = Outcome(namespace[name]) if name in namespace else Outcome(trouble="missing")
            unset = outcome.value is None or outcome.value is Ellipsis
            if outcome.value is Ellipsis and name in self._functions:
                outcome = Outcome(trouble="blank")
        else:
            function = namespace.get(name)
            outcome = _observe(function, args, kwargs) if callable(function) else Outcome(trouble="missing")
            unset = outcome.trouble in ("missing", "blank")
        # When the last definition failed to load, that is the news, not that the stub is still there.
        return self.failures.get(name, outcome) if unset else outcome

    def _changed_arguments(self, request: bytes, args: list[Any], kwargs: dict[str, Any]) -> dict[int | str, Any]:
        _, _, old_args, old_kwargs, *_ = decode(request, find=self._find)
        old, new = by_place(old_args, old_kwargs), by_place(args, kwargs)
        return {key: value for key, value in new.items() if self._differs(old[key], value)}

    def _differs(self, old: Any, new: Any) -> bool:
        if isinstance(old, list | tuple) and type(old) is type(new):
            return len(old) != len(new) or any(map(self._differs, old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            return old.keys() != new.keys() or any(self._differs(item, new[key]) for key, item in old.items())
        if isinstance(old, set):
            return bool(old != new)
        if encode(old, hold=self._hold) == encode(new, hold=self._hold):
            return False
        # A nudge that is taken back leaves a rounding error. Not `np.allclose`, which the code may have replaced.
        are_floats = all(isinstance(v, float | np.ndarray) and np.asarray(v).dtype.kind == "f" for v in (old, new))
        return not (are_floats and np.shape(old) == np.shape(new) and np.all(abs(old - new) <= 1e-12))

    def _hold(self, value: Any) -> Opaque:
        if isinstance(value, Placeholder):
            value.refuse()
        if isinstance(value, Opaque):
            return value
        kind = type(value).__name__
        description = f"{'an' if kind[:1].lower() in 'aeiou' else 'a'} {kind}"
        return self._handles.get(id(value)) or self._keep(value, Opaque(description, len(self._objects) + 1))

    def _keep(self, value: Any, opaque: Opaque) -> Opaque:
        self._objects[opaque.handle], self._handles[id(value)] = value, opaque
        return opaque

    def _find(self, opaque: Opaque) -> Any:
        return self._objects.get(opaque.handle, opaque)

    @contextlib.contextmanager
    def _variables_set(self, variables: dict[str, Any]) -> Iterator[None]:
        namespace = self.namespaces[MAIN]
        hidden = {name: namespace[name] for name in variables if name in namespace}
        namespace.update(variables)
        try:
            yield
        finally:
            for name in variables:
                namespace.pop(name, None)
            namespace.update(hidden)

    def patch(self, steps: Sequence[Any], step_limit: int = 0) -> None:
        """Run more steps on top of the program as it was loaded, in place of any earlier patch."""
        if list(steps) == list(self._patch):
            return
        for names, unpatched in self._unpatched:
            names.clear()
            names.update(unpatched)
        self._patch = steps
        self._unpatched = [(names, dict(names)) for names in (self.failures, *self.namespaces.values()) if steps]
        with _StepCounter(step_limit):
            for step in (Step(*fields) for fields in steps):
                if step.module in self.namespaces:
                    self.run_step(step, self.namespaces[step.module])


def serving(name: str, function: Callable[..., Any]) -> Interpreter:
    """A program that consists of one function of our own."""
    interpreter = Interpreter((), (), ())
    interpreter.namespaces[MAIN] = {name: function}
    return interpreter


def run_script(code: str, names: dict[str, Any]) -> Any:
    """Run lines of Python, and return the value of the last, which is an expression."""
    *statements, last = ast.parse(code).body
    exec(compile(ast.Module(statements, []), "<example>", "exec"), names)
    return eval(ast.unparse(last), names)


def read_answer(outcome: Outcome) -> Outcome:
    """The outcome of reading a variable, as an answer: one that is not defined is simply not given."""
    return Outcome() if outcome.trouble == "missing" else outcome


def _observe(function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Outcome:
    # `np.seterr(over="ignore")` is honoured, as `np.errstate` is. A warning filter only hides what still happens.
    modes: Any = {kind: "ignore" if mode == "ignore" else "warn" for kind, mode in np.geterr().items()}
    with warnings.catch_warnings(record=True) as caught, np.errstate(**modes):
        warnings.simplefilter("default")
        try:
            value = function(*args, **kwargs)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return failure(error)
    if not caught:
        return Outcome(value)
    numeric = [each for each in caught if " encountered in " in str(each.message)]
    own = [each for each in numeric if each.filename.startswith(FILE_PREFIX) and "underflow" not in str(each.message)]
    trace = tuple((each.filename.removeprefix(FILE_PREFIX), each.lineno) for each in own[:1])
    return Outcome(value, trace=trace, warned=any(str(each.message).startswith(_FAULTS) for each in numeric))


class _LimitedOutput(io.StringIO):
    """It stops growing, so that a loop that prints does not run out of memory."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < MAX_PRINTED else len(text)


class _StepCounter:
    """Counts the lines of student code that run, unless the limit is 0. Unlike time, that is the same anywhere."""

    def __init__(self, limit: int) -> None:
        self._limit, self.steps = limit, 0

    def __enter__(self) -> "_StepCounter":
        if self._limit:
            self._earlier = sys.gettrace()
            sys.settrace(self._enter_frame)
        return self

    def __exit__(self, *error: object) -> None:
        if self._limit:
            sys.settrace(self._earlier)

    def _enter_frame(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._step if frame.f_code.co_filename.startswith(FILE_PREFIX) else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        if self.steps > self._limit:
            raise OutOfSteps
        return self._step
