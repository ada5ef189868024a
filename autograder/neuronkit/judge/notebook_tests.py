"""Tests that were a notebook's cells. They run here, on the trusted side, as if beside the student's names."""

import contextlib
import functools
import inspect
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.student import Stopped, Student, StudentFunction, StudentObject, class_names
from neuronkit.model.records import Example, ExerciseResult
from neuronkit.runtime.calls import Call, Outcome, Subject

Test = Callable[[Student], None]
_SET_RANDOMNESS = "import random\nnp.random.set_state(ours[0].get_state())\nrandom.setstate(ours[1].getstate())"
_READ_RANDOMNESS = """\
import random
both = np.random.RandomState(0), random.Random(0)
both[0].set_state(np.random.get_state()), both[1].setstate(random.getstate())
both"""


def notebook_test(*, visible: bool = False, for_everyone: bool = False) -> Callable[[Test], Test]:
    """Mark a test that was a notebook's cell, and that uses only `student.names`.

    A `visible` one is also released, as part of the self-check. One `for_everyone` may ask nothing of the student.
    """

    def decorate(test: Test) -> Test:
        code = inspect.getsource(test)

        @functools.wraps(test)
        def in_a_notebook(student: Student) -> None:
            assignment = student.reference.assignment
            with _as_in_a_notebook(student, code, assignment.seed, assignment.prelude):
                test(student)
            if for_everyone:
                student.record.append((test.__name__, Outcome()))

        return in_a_notebook

    return decorate


@contextlib.contextmanager
def _as_in_a_notebook(student: Student, code: str, seed: int, prelude: str = "") -> Iterator[None]:
    """Silence, the modules beside the notebook, and random numbers that are the same for every student."""
    subject = student.subject
    random.seed(seed)
    np.random.seed(seed % 2**32)
    exec(prelude, {"np": np})
    student.subject = _SharedRandomness(subject) if "seed(" in code + prelude else subject
    try:
        with student.notebook.for_one_test(), student.reference.importing():
            yield
    finally:
        student.subject = subject


class _SharedRandomness:
    """A subject whose calls draw from the test's own global generators, which the test may have seeded for them."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._name = subject, ""
        self.prepare, self.answer = subject.prepare, subject.answer

    def call(self, call: Call) -> Outcome:
        self._name = self._name if call.action == "operate" else call.name
        if "call" not in (call.action, call.name):
            return self._subject.call(call)
        ours = np.random.RandomState(0), random.Random(0)
        ours[0].set_state(np.random.get_state())
        ours[1].setstate(random.getstate())
        self._subject.call(Call(self._name, [_SET_RANDOMNESS], {"ours": ours}, action="script"))
        outcome = self._subject.call(call)
        match self._subject.call(Call(self._name, [_READ_RANDOMNESS], action="script")).value:
            case (np.random.RandomState() as for_numpy, random.Random() as for_python):
                np.random.set_state(for_numpy.get_state(legacy=False))
                random.setstate(for_python.getstate())
        return outcome


def is_instance(value: Any, kinds: Any) -> bool:
    """`isinstance`, which also knows a student's object of a library's class, such as a fitted model."""
    if isinstance(kinds, tuple):
        return any(is_instance(value, kind) for kind in kinds)
    if isinstance(value, StudentObject) and isinstance(kinds, type):
        return repr(kinds) in class_names(value)
    return isinstance(value, kinds)


class _ClassOfObject:
    """The class of an object that stays with the student. It equals any class of the same module and name."""

    def __init__(self, value: StudentObject) -> None:
        self._text = class_names(value)[0]
        self.__name__ = self._text.rstrip("'>").rpartition("'")[2].rpartition(".")[2]

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        if isinstance(other, StudentFunction):
            return self._text == repr(other.as_object())
        return isinstance(other, type | StudentObject | _ClassOfObject) and self._text == repr(other)

    def __hash__(self) -> int:
        return hash(self._text)


def type_of(value: Any) -> Any:
    """`type`, which also knows a student's object."""
    return _ClassOfObject(value) if isinstance(value, StudentObject) else type(value)


def with_visible_test(
    result: ExerciseResult, reference: ReferenceSolution, exercise: str, subject: Subject
) -> ExerciseResult:
    """The result with the first statement of a visible test that fails. The subject has seen no scoring input."""
    student = Student(reference, subject)
    # A test may have passed only thanks to the prelude, which is not run here.
    passed = {check.id for check in result.checks if check.passed}
    for test in (test for test in reference.visible_tests[exercise] if f"{exercise}.{test.name}" not in passed):
        with contextlib.suppress(Stopped), _as_in_a_notebook(student, test.code, 0):
            failed = test.run(student, isinstance=is_instance, type=type_of)
            student.raise_engine_fault()
            if failed:
                problem = f"It fails a visible test: {test.title}"
                return replace(result, problem=problem, example=Example(*failed[1:], problem))
    return result
