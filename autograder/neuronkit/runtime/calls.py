"""One model of a call: what is asked of a program, and what came of it."""

import builtins
import dataclasses
import itertools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from neuronkit.runtime.codec import MalformedError, Opaque, decode, encode
from neuronkit.runtime.failure_kind import FailureKind
from neuronkit.runtime.tables import is_table

MAIN = "__main__"  # the module that a notebook or script becomes
FILE_PREFIX = "<student>"  # starts the file name of all code compiled from a submission
ONE_ENTRY = "__one_entry__"  # what compiled code passes the argument of `float` and `int` through
MAX_TRACE = 8
MAX_PRINTED = 100_000  # characters of one call's output
_MAX_ERROR_CLASSES = 20

Action = Literal["call", "read", "operate", "script"]
Line = tuple[str, int]  # a section of the submission, and a line in it

_callback_handles = itertools.count(-1, -1)  # A program's own objects have the handles above 0.
_REPORTED = ("", "missing", "blank", "import", "raised", "memory", "steps")  # The rest are the trusted side's to find.


class Step(NamedTuple):
    """One compiled top-level statement, as it is handed to the process that runs it."""

    number: int
    module: str
    code: bytes
    binds: tuple[str, ...]
    optional_imports: tuple[int, ...] = ()  # lines inside a `try`, where a disallowed import is simply absent
    shadows: tuple[str, ...] = ()  # helpers and built-ins that it rebinds, and that functions still need to call


class Call:
    """A request to a program.

    It is to call the function or class `name`, to read the variable `name`, or to operate: to apply the function
    `name` of Python's `operator` or `builtins`, such as getattr, which is how a program's objects are used.
    A script's one argument is code, with the keywords as its variables. It gives the value of its last line.
    `variables` are globals to set for the length of the call. A function among the arguments stays on this side.
    What the call prints is discarded, unless it `keeps_output`.
    """

    def __init__(
        self,
        name: str,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        *,
        action: Action = "call",
        variables: Mapping[str, Any] | None = None,
        keeps_output: bool = False,
    ) -> None:
        self.name, self.action, self.args, self.kwargs = name, action, args, dict(kwargs or {})
        self.callbacks: dict[int, Callable[..., Any]] = {}
        self.holds_objects = False  # a function or a handle is among the arguments
        message = action, name, list(args), self.kwargs, dict(variables or {}), keeps_output
        self.request = encode(message, hold=self._hold)

    def _hold(self, function: Any) -> Opaque:
        self.holds_objects = True
        if isinstance(function, Opaque):
            return function
        if not callable(function):
            raise TypeError(f"a {type(function).__name__} cannot be passed to student code")
        handle = next(_callback_handles)
        self.callbacks[handle] = function
        return Opaque("a function", handle)


class Trial(NamedTuple):
    """A call, with the steps to run on top of the program first, and the most lines that may run (0 for any number)."""

    call: Call
    patch: Sequence[Step] = ()
    step_limit: int = 0


@dataclass(frozen=True)
class Outcome:
    """What came of a call."""

    value: Any = None
    trouble: FailureKind = ""  # why there is no value
    error: str = ""  # the built-in class of the exception
    message: str = ""
    trace: tuple[Line, ...] = ()  # the student's lines that the exception passed through, or where NumPy first warned
    warned: bool = False  # NumPy met an overflow or an invalid value
    after: dict[int | str, Any] = field(default_factory=dict)  # each argument that changed, by position or keyword
    steps: int = 0  # lines of the student's code that ran, if they were counted
    argument_returned: int | str | None = None  # the position or keyword of the argument that `value` itself is
    error_classes: tuple[str, ...] = ()  # the `repr` of each class of the exception that is not built in
    printed: str = ""  # if the call was to keep its output
    holds_objects: bool = False  # there is an Opaque somewhere in `value` or `after`
    reply: bytes = field(default=b"", repr=False, compare=False)  # the message that it was read from, if any

    @property
    def changed(self) -> list[int | str]:
        """The arguments that were not left alone. Drawing from a random generator is what it is passed for."""
        return [key for key, value in self.after.items() if not is_generator(value)]

    def encoded(self, hold: Callable[[Any], Opaque]) -> bytes:
        """The outcome as a message, or TooLargeError."""
        details = tuple(vars(self).values())[1:-2]
        return encode(("done", self.value, *(details if details != _USUAL else ())), hold=hold, limited=True)

    @classmethod
    def from_fields(cls, fields: Sequence[Any], holds_objects: bool, reply: bytes = b"") -> "Outcome":
        """An outcome from the fields of a message that student code may have written, or MalformedError."""
        match fields:
            case [value]:
                return cls(value, holds_objects=holds_objects, reply=reply)
            case [
                value,
                str(trouble),
                str(error),
                str(message),
                tuple(trace),
                bool(warned),
                dict(after),
                int(steps),
                int() | str() | None as same,
                tuple(classes),
                str(printed),
            ] if trouble in _REPORTED and all(map(_is_line, trace)):
                if all(type(key) in (int, str) for key in after) and all(type(each) is str for each in classes):
                    kind: Any = trouble
                    error, value = error and builtin_error(error).__name__, None if trouble else value
                    message, printed = _writable(message[:500]), _writable(printed[:MAX_PRINTED])
                    details = error, message, trace[-MAX_TRACE:], warned, after, max(steps, 0), same
                    return cls(value, kind, *details, classes[:_MAX_ERROR_CLASSES], printed, holds_objects, reply)
        raise MalformedError("not an outcome")


_USUAL = dataclasses.astuple(Outcome())[1:-2]


def _is_line(entry: object) -> bool:
    return isinstance(entry, tuple) and tuple(map(type, entry)) == (str, int)


def _writable(text: str) -> str:
    """The text without any lone surrogate, which no file could hold."""
    return text.encode(errors="replace").decode()


def read_message(frame: bytes) -> Any:
    """A message from a program: an Outcome, or else the plain data that it holds."""
    objects: list[Opaque] = []

    def note(opaque: Opaque) -> Opaque:
        objects.append(opaque)
        return opaque

    match decode(frame, find=note):
        case ("done", *fields):
            return Outcome.from_fields(fields, bool(objects), frame)
        case message:
            return message


class Subject(Protocol):
    """A program that takes calls: a submission, the model solution, or a wrong version from the catalogue."""

    def prepare(self, calls: Sequence[Call]) -> Sequence[Outcome]:
        """Take note that these calls are about to be made. It must not change what any call gives.

        Returns the outcomes of those that it has made early, in order.
        """

    def call(self, call: Call) -> Outcome: ...

    def answer(self, name: str) -> Outcome:
        """The value of a question's variable."""


def builtin_error(name: str) -> type[BaseException]:
    """The built-in exception of that name, or else Exception."""
    kind = getattr(builtins, name, None)
    return kind if isinstance(kind, type) and issubclass(kind, BaseException) else Exception


def raised_again(outcome: Outcome) -> BaseException:
    """The exception of a failed call, as the nearest built-in class that a message alone can make."""
    for kind in builtin_error(outcome.error).__mro__:
        try:
            error: BaseException = kind(outcome.message)
        except TypeError:
            continue
        break
    return error


def is_generator(value: Any) -> bool:
    return isinstance(value, np.random.Generator | np.random.RandomState | random.Random)


def replace_within(value: Any, replacement: Callable[[Any], Any]) -> Any:
    """The value with `replacement` applied to everything in its lists, tuples and dicts."""
    if isinstance(value, list | tuple):
        items = [replace_within(item, replacement) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {key: replace_within(item, replacement) for key, item in value.items()}
    return replacement(value)


def by_place(args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[int | str, Any]:
    """The arguments of a call, each under its position or its keyword."""
    return dict([*enumerate(args), *kwargs.items()])


def write_back(args: Sequence[Any], kwargs: Mapping[str, Any], after: Mapping[int | str, Any]) -> None:
    """Change the caller's arguments as the call changed its copies of them."""
    given = by_place(args, kwargs)
    for key in given.keys() & after.keys():
        _overwrite(given[key], after[key])


def _overwrite(old: Any, new: Any) -> Any:
    """Make `old` equal to `new` where it can change in place. Returns the one that now holds the value."""
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray) and (old.shape, old.dtype) == (new.shape, new.dtype):
        old[...] = new
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return tuple(map(_overwrite, old, new))
    elif isinstance(old, list) and isinstance(new, list):
        # An entry that was only moved must not be overwritten by what took its place, since it may be shared.
        unshared = len(old) == len(new) and all(isinstance(item, np.ndarray) for item in old)
        old[:] = map(_overwrite, old, new) if unshared and len(set(map(id, old))) == len(old) else new
    elif isinstance(old, dict) and isinstance(new, dict):
        entries = {key: _overwrite(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(entries)
    elif isinstance(old, set) and isinstance(new, set):
        old.intersection_update(new)
        old.update(new)
    elif type(old) is not type(new):
        return new
    elif is_generator(old):
        _copy_state(old, new)
    elif is_table(old) and hasattr(old, "iloc"):
        old.__init__(new)
    else:
        return new
    return old


def _copy_state(old: Any, new: Any) -> None:
    if isinstance(old, np.random.Generator):
        old.bit_generator.state = new.bit_generator.state
    elif isinstance(old, np.random.RandomState):
        old.set_state(new.get_state(legacy=False))
    else:
        old.setstate(new.getstate())
