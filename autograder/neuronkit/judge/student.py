"""The `student` fixture: proxies whose functions and objects live somewhere else, and give back checked values."""

import copy
import itertools
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from neuronkit.judge.notebook_state import NotebookState
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.runtime.answers import is_blank
from neuronkit.runtime.calls import (
    Action,
    Call,
    Outcome,
    Subject,
    builtin_error,
    by_place,
    replace_within,
    write_back,
)
from neuronkit.runtime.codec import Opaque
from neuronkit.runtime.compare import TOLERANCE, Mismatch, conform, describe_failure, expect
from neuronkit.runtime.examples import CHANGED, WARNED
from neuronkit.runtime.tables import is_table
from neuronkit.runtime.visible_tests import StudentsText

_MOST_ITEMS = 100_000  # that a test may draw from one of the student's iterators
_OWN_NAMES = ("__name__", "__qualname__")
_WATCHED_COPIES = 32  # the latest attributes that a test has read, and may change in place


def require(condition: object, reason: str) -> None:
    """Like `assert`, and the student is shown the reason. Keep scoring inputs and answers out of it."""
    if not condition:
        raise Mismatch("values", reason)


class Stopped(BaseException):
    """Through `student.names`, code was stopped at a limit. It is no Exception, so that a test cannot expect it."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(describe_failure(outcome).detail)


class Student:
    """One exercise's view of a subject. It keeps every call, as evidence."""

    def __init__(self, reference: ReferenceSolution, subject: Subject) -> None:
        self.reference, self.subject = reference, subject
        self.record: list[tuple[Call | str, Outcome]] = []
        self.objects: dict[object, StudentObject] = {}  # one proxy for each, so that `model.fit(X) is model` holds
        self.copies: deque[_AttributeCopy] = deque(maxlen=_WATCHED_COPIES)
        self.names_used = 0
        self.notebook = NotebookState(reference.assignment.allowed_imports)
        self._fault: Exception | None = None

    def from_engine[T](self, request: Callable[..., T], *args: Any) -> T:
        """Make a request of the engine. What the student's code does is an outcome, so an exception is our fault."""
        try:
            return request(*args)
        except Exception as error:
            self._fault = self._fault or error
            raise

    def raise_engine_fault(self) -> None:
        """Call this after a test, whose own `except` may have taken our fault for the student's exception."""
        if self._fault:
            raise self._fault

    def __getattr__(self, name: str) -> _Proxy:
        if name not in self.reference.assignment.functions:
            raise AttributeError(f"{name} is not an exercise of {self.reference.assignment.name}")
        return StudentFunction(self, name) if self.reference.is_callable(name) else _Variable(self, name)

    def answer(self, name: str) -> Any:
        """The value of a question's variable, as plain data of any form. A blank one fails the test."""
        outcome = self.from_engine(self.subject.answer, name)
        self.record.append((name, outcome))
        if not outcome.trouble and is_blank(outcome.value):
            raise Mismatch("blank", "It is not answered yet.")
        return _with_checked_keys(_value_of(outcome))

    def variable(self, name: str) -> Any:
        """The value that a graded variable has now, in any form."""
        return _Variable(self, name).unchecked()

    @property
    def names(self) -> StudentNames:
        """The student's functions, classes and variables, which behave as if they were in the test's own process."""
        return StudentNames(self)


class StudentNames:
    """Results come back unchecked, arguments change in place, and exceptions are raised again as they were."""

    def __init__(self, student: Student) -> None:
        vars(self)["_student"] = student

    _student: Student

    def __setattr__(self, name: str, value: Any) -> None:
        self._student.notebook.variables[name] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        student = self._student
        is_error = student.reference.is_exception_class(name)
        if name in student.reference.parameters and student.reference.is_definition(name) and not is_error:
            return StudentFunction(student, name, direct=True)
        value = _Variable(student, name, direct=True)()
        return student.notebook.error_class(value, _lineage(value)) if is_error else value


class _Proxy:
    """Something of the student's that a test can call. `direct` is for what was reached through `student.names`."""

    def __init__(self, student: Student, name: str, direct: bool = False) -> None:
        vars(self).update(_student=student, _name=name, _direct=direct, _keywords={})

    _student: Student
    _name: str
    _direct: bool
    _keywords: dict[str, Any]

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool) -> Call | None:
        """The call to make of the student's code or of the model's, which may have no counterpart to call."""
        raise NotImplementedError

    def _request(
        self, action: Action, name: str, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool
    ) -> Call | None:
        notebook = self._student.notebook
        try:
            given, keywords, variables = self._handles((args, kwargs, notebook.globals()), for_model)
        except LookupError:
            return None
        return Call(name, given, keywords, action=action, variables=variables, keeps_output=notebook.reads_output)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """The result, which has the model solution's types and shapes and is finite, or else the test fails."""
        if self._direct:
            return self._directly(args, kwargs)
        any_shape = kwargs.pop("any_shape", False)
        outcome, model = self._run(args, kwargs, with_model=True)
        value = _value_of(outcome)
        if model and self._expected(model) is not None:
            value = conform(value, model.value, self._result_names, any_shape=any_shape)
        return self._with_proxies(value, outcome, model)

    def matches(
        self, /, *args: Any, any_shape: bool = False, quiet: bool = False, tolerance: float = TOLERANCE, **kwargs: Any
    ) -> Any:
        """The result, which also has the model solution's values.

        `any_shape` forgives axes of length 1. `quiet` fails a NumPy overflow or invalid-value warning.
        """
        outcome, model = self._run(args, kwargs, with_model=True)
        value = _value_of(outcome)
        if model is None:
            raise TypeError(f"the model solution has nothing in the place of this {self._name} to compare with")
        if model.holds_objects:
            raise TypeError(f"{self._name} gives an object, which cannot be compared. Use `matches` on a method of it")
        value = expect(value, self._expected(model), *self._result_names, any_shape=any_shape, tolerance=tolerance)
        if quiet and outcome.warned:
            raise Mismatch(WARNED.kind, WARNED.summary)
        return self._with_proxies(value, outcome, model)

    def unchecked(self, /, *args: Any, **kwargs: Any) -> Any:
        """The result in any form, for when right answers differ in shape."""
        outcome, model = self._run(args, kwargs)
        return _with_checked_keys(self._with_proxies(_value_of(outcome), outcome, model))

    def raises(self, error: type[BaseException], /, *args: Any, **kwargs: Any) -> None:
        """Fail unless the call raises that built-in exception, or one that derives from it."""
        outcome = self.observe(*args, **kwargs)
        if outcome.trouble not in ("", "raised"):
            _value_of(outcome)
        if not (outcome.trouble and issubclass(builtin_error(outcome.error), error)):
            seen = f"it raised {outcome.error}" if outcome.trouble else "it raised nothing"
            raise Mismatch(
                "values", f"It should raise {error.__name__}.", f"It should raise {error.__name__}, but {seen}."
            )

    def observe(self, /, *args: Any, **kwargs: Any) -> Outcome:
        """Everything about a call, even one that fails."""
        return self._run(args, kwargs)[0]

    def with_keywords(self, /, **keywords: Any) -> Any:
        """The same, with keywords for the student's code that are named like options of `matches`."""
        other = copy.copy(self)
        vars(other)["_keywords"] = self._keywords | keywords
        return other

    def left_its_arguments_alone(self) -> None:
        """Fail if any call so far, in any test of this exercise, changed an argument or anything inside one."""
        if any(outcome.changed for _, outcome in self._student.record):
            raise Mismatch(CHANGED.kind, CHANGED.summary)

    @property
    def _result_names(self) -> tuple[str, ...]:
        return self._student.reference.returns.get(self._name, ())

    def _expected(self, model: Outcome) -> Any:
        return self._student.from_engine(self._student.reference.value_of, self._name, model)

    def _run(
        self, args: Sequence[Any], kwargs: Mapping[str, Any], with_model: bool = False
    ) -> tuple[Outcome, Outcome | None]:
        """The student's outcome, and the model's if it is wanted or has objects to pair with the student's."""
        student, kwargs = self._student, self._keywords | dict(kwargs)
        call = self._call(args, kwargs, False)
        assert call
        outcome = student.from_engine(student.subject.call, call)
        student.record.append((call, outcome))
        twin = None if self._direct else self._call(args, kwargs, True) if student.objects else call
        if twin and (with_model or outcome.holds_objects):
            return outcome, student.from_engine(student.reference.call, twin)
        if twin:
            student.reference.keep_in_step(twin)
        return outcome, None

    def _handles(self, value: Any, for_model: bool) -> Any:
        """The value with each proxy in it as its handle. Raises LookupError for one that the model lacks."""

        def handle(item: Any) -> Any:
            return vars(item)["_handles_by_side"][for_model] if isinstance(item, StudentObject) else item

        return replace_within(value, handle) if self._student.objects else value

    def _with_proxies(self, value: Any, outcome: Outcome, model: Outcome | None) -> Any:
        return self._proxies_in(value, model and model.value) if outcome.holds_objects else value

    def _proxies_in(self, value: Any, twin: Any) -> Any:
        if isinstance(value, Opaque):
            proxy = StudentObject(self._student, self._name, value, twin, self._direct)
            return self._student.objects.setdefault((vars(proxy)["_handles_by_side"], self._direct), proxy)
        if isinstance(value, dict):
            twins = twin if isinstance(twin, dict) else {}
            return {key: self._proxies_in(item, twins.get(key)) for key, item in value.items()}
        if isinstance(value, list | tuple):
            others = itertools.chain(twin if isinstance(twin, list | tuple) else (), itertools.repeat(None))
            return type(value)(map(self._proxies_in, value, others, strict=False))
        return value

    def _directly(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        self._student.names_used += 1
        for attribute in self._student.copies:
            attribute.send_if_changed()
        outcome = self.observe(*args, **kwargs)
        write_back(args, kwargs, self._with_proxies(outcome.after, outcome, None))
        if outcome.printed:
            sys.stdout.write(StudentsText(outcome.printed))
        if outcome.trouble:
            _raise_again(self._name, outcome, self._student.notebook)
        if outcome.argument_returned in (given := by_place(args, kwargs)):
            return given[outcome.argument_returned]
        return self._with_proxies(outcome.value, outcome, None)


class StudentFunction(_Proxy):
    """A graded function or class."""

    # A test that asks for a docstring must see the student's, and not the one above.
    __doc__ = property(lambda self: self.as_object().__doc__)

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool) -> Call | None:
        return self._request("call", self._name, args, kwargs, for_model)

    def __getattr__(self, name: str) -> Any:
        """Through `student.names`, a class's own attributes can be read."""
        if (name.startswith("_") and name not in _OWN_NAMES) or not self._direct:
            raise AttributeError(name)
        return getattr(self.as_object(), name)

    def as_object(self) -> Any:
        """The function or class itself, as an object that stays with the student."""
        return _Variable(self._student, self._name, self._direct).unchecked()

    def __dir__(self) -> list[str]:
        return dir(self.as_object())

    def __instancecheck__(self, value: object) -> bool:
        kind = self.as_object()
        return bool(_Operation(self._student, self._name, "isinstance", self._direct).unchecked(value, kind))


class _Variable(_Proxy):
    """A graded variable. It is used like a function with no parameters."""

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool) -> Call | None:
        return Call(self._name, action="read")


class _Operation(_Proxy):
    """One of Python's operators or built-in functions, applied where the objects are, to `first` and the arguments."""

    def __init__(self, student: Student, name: str, operator: str, direct: bool, *first: Any) -> None:
        super().__init__(student, name, direct)
        self._operator, self._first = operator, first

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool) -> Call | None:
        return self._request("operate", self._operator, [*self._first, *args], kwargs, for_model)

    def value(self, *args: Any) -> Any:
        return self._directly(args, {}) if self._direct else self.unchecked(*args)


class StudentObject(_Proxy):
    """An object that stays in the student's process, such as an instance of their class or one of its methods.

    Whatever is done to it is also done to the model solution's object, so that `matches` can compare the two.
    """

    __doc__ = property(lambda self: self._operation("getattr", self, "__doc__").value())

    def __init__(self, student: Student, name: str, handle: Opaque, twin: Any, direct: bool) -> None:
        super().__init__(student, name, direct)
        vars(self)["_handles_by_side"] = (handle, twin) if isinstance(twin, Opaque) else (handle,)

    def _operation(self, operator: str, *first: Any) -> _Operation:
        return _Operation(self._student, self._name, operator, self._direct, *first)

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any], for_model: bool) -> Call | None:
        return self._operation("call", self)._call(args, kwargs, for_model)

    @property
    def _result_names(self) -> tuple[str, ...]:
        return ()

    def _directly(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return self._operation("call")._directly([self, *args], kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in _OWN_NAMES:
            raise AttributeError(name)
        reading = self._operation("getattr", self, name)
        try:
            value = reading.value()
        except Mismatch as mismatch:
            if self._student.record[-1][1].error != "AttributeError":
                raise
            raise _NoAttribute("type", f"It has no attribute `{name}`.", mismatch.difference.detail) from None
        if self._direct and (isinstance(value, np.ndarray | list | dict | set) or is_table(value)):
            self._student.copies.append(_AttributeCopy(self, name, value))
        return value

    def __deepcopy__(self, memo: object) -> Any:
        return self._operation("deepcopy", self).value()

    def __setattr__(self, name: str, value: Any) -> None:
        self._operation("setattr", self, name).value(value)

    def __iter__(self) -> Iterator[Any]:
        following = self._operation("next", self._operation("iter", self).value())
        for _ in range(_MOST_ITEMS):
            if (item := following.value(...)) is ...:
                return
            yield item
        raise Mismatch("values", "It never stops giving items.")

    def __hash__(self) -> int:
        return int(self._operation("hash", self).value())


class _AttributeCopy:
    """An attribute's value on the test's side. A change such as `layer.W[0] += h` must reach the student's object."""

    def __init__(self, owner: StudentObject, name: str, value: Any) -> None:
        self._owner, self._name, self._value = owner, name, value
        self._sent = self._encoded()

    def _encoded(self) -> bytes:
        return Call(self._name, [self._owner._handles(self._value, for_model=False)]).request

    def send_if_changed(self) -> None:
        if (now := self._encoded()) != self._sent:
            self._sent = now
            self._owner._operation("overwrite", self._owner, self._name).value(self._value)


class _MissingKey(Mismatch, KeyError):
    """It fails the test, unless the test expects a KeyError."""


class _CheckedDict(dict[Any, Any]):
    def __missing__(self, key: Any) -> NoReturn:
        raise _MissingKey("type", f"The result has no key {key!r}.", keys=(key,))


def _with_checked_keys(value: Any) -> Any:
    """The value with dicts in which looking up a missing key fails the test, and is no fault of the suite's."""
    if isinstance(value, dict):
        return _CheckedDict({key: _with_checked_keys(item) for key, item in value.items()})
    return type(value)(map(_with_checked_keys, value)) if isinstance(value, list | tuple) else value


def class_names(value: StudentObject) -> list[str]:
    """The `repr` of the object's class, and of each class that it derives from."""
    return _lineage(value._operation("type", value).value())


def _lineage(kind: StudentObject) -> list[str]:
    return [repr(each) for each in kind._operation("getattr", kind).value("__mro__")]


class _NoAttribute(Mismatch, AttributeError):
    """It fails the test, unless `hasattr` asked."""


def _forwarded(operator: str, reflected: bool = False) -> Callable[..., Any]:
    def method(self: StudentObject, *args: Any) -> Any:
        return self._operation(operator).value(*((*args, self) if reflected else (self, *args)))

    return method


for (
    _name
) in "len bool str repr dir float int abs round next contains getitem setitem delitem neg eq ne lt le gt ge".split():  # noqa: SIM905
    setattr(StudentObject, f"__{_name}__", _forwarded(_name))
for _name in "add sub mul truediv floordiv mod pow matmul and or xor".split():  # noqa: SIM905
    setattr(StudentObject, f"__{_name}__", _forwarded(f"__{_name}__"))
    setattr(StudentObject, f"__r{_name}__", _forwarded(f"__{_name}__", reflected=True))


def _value_of(outcome: Outcome) -> Any:
    if outcome.trouble:
        failure = describe_failure(outcome)
        raise Mismatch(failure.kind, failure.summary, failure.detail)
    return outcome.value


def _raise_again(name: str, outcome: Outcome, notebook: NotebookState) -> NoReturn:
    if outcome.trouble == "missing":
        raise NameError(f"name {name!r} is not defined")
    if outcome.trouble in ("raised", "blank") and issubclass(builtin_error(outcome.error), Exception):
        raise notebook.error_of(outcome)
    raise Stopped(outcome)
