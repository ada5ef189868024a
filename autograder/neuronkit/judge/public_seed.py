"""A failing input to show, where the public examples all pass: the failed test runs again on a public seed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neuronkit.diagnosis.explanation import example_of, with_example
from neuronkit.judge.carrying import Verdict
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.suites import Run, Suites
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import Example, ExerciseResult
from neuronkit.runtime.calls import Call, Outcome, Subject
from neuronkit.runtime.codec import Opaque, encode
from neuronkit.runtime.compare import show
from neuronkit.runtime.examples import CHANGED
from neuronkit.runtime.tables import is_table

_PUBLIC_SEEDS = (1, 2, 3)
_MOST_TESTS = 3
_MOST_LINES = 12
_TELLING_ENTRIES = 4
_LARGEST_COMMON = 100


class _NeedsScoringInputError(Exception):
    """The test cannot go on without showing the submission a scoring input."""


def with_new_example(
    suites: Suites, exercise: str, name: str, result: ExerciseResult, verdict: Verdict
) -> ExerciseResult:
    """The result with an example whose inputs differ from every scoring input, if one can be found."""
    scoring = [*suites.usual_calls(exercise), *(call for call, _ in verdict.run.record if isinstance(call, Call))]
    hidden, has_objects = _ScoringInputs(scoring), any(call.action == "operate" for call in scoring)
    # Code with no parameters is an answer, and the model's result is that answer.
    if not suites.reference.is_callable(name) or not (suites.reference.parameters[name] or has_objects):
        return result
    failed = [check.id for check in verdict.run.checks if not check.passed][:_MOST_TESTS]
    for seed, test in ((seed, test) for seed in _PUBLIC_SEEDS if seed != suites.seed for test in failed):
        subject = _PublicInputsOnly(verdict.shown(), suites.reference, hidden, has_objects)
        try:
            run = suites.run(exercise, subject, only=test, seed=seed)
        except AuthorError, _NeedsScoringInputError:
            continue  # The suites are proved only on the course's seed, and no score depends on this run.
        if found := _failing_call(run, subject.asked):
            call, outcome = found
            example = _example(suites.reference, run, subject.asked, call, outcome)
            return with_example(result, verdict.submission.source, name, outcome, example, run.differences[0])
    return result


class _ScoringInputs:
    """A call is among these if it passes the same, or if its data is largely theirs, as a shuffled table's is."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self._requests = set(map(_inputs, calls))
        self._entries = set().union(*(_entries(value) for call in calls for value in _arguments(call)))

    def __contains__(self, call: Call) -> bool:
        data = (entries for entries in map(_entries, _arguments(call)) if len(entries) >= _TELLING_ENTRIES)
        return _inputs(call) in self._requests or any(2 * len(each & self._entries) > len(each) for each in data)


def _inputs(call: Call) -> bytes:
    """What a call passes, whichever objects and functions those are."""
    return encode((call.name, call.args, call.kwargs), hold=lambda value: Opaque(""))


def _arguments(call: Call) -> tuple[Any, ...]:
    return *call.args, *call.kwargs.values()


def _entries(value: Any) -> set[Any]:
    """The different fractions and words in a value. Small whole numbers turn up in any input."""
    if isinstance(value, np.ndarray) or is_table(value):
        value = np.asarray(value).ravel().tolist()
    if isinstance(value, list | tuple | set | dict):
        return set().union(*map(_entries, value.items() if isinstance(value, dict) else value))
    is_common = isinstance(value, int | float) and abs(value) < _LARGEST_COMMON and value % 1 == 0
    return {value} if isinstance(value, str | int | float) and not is_common else set()


def _holds_data(call: Call) -> bool:
    return any(isinstance(each, np.ndarray | list | tuple | dict | set) or is_table(each) for each in _arguments(call))


class _PublicInputsOnly:
    """A submission that never sees a scoring input. The model solution answers such a call, or the test is given up."""

    def __init__(
        self, subject: Subject, reference: ReferenceSolution, hidden: _ScoringInputs, has_objects: bool
    ) -> None:
        self._subject, self._reference, self._hidden, self._has_objects = subject, reference, hidden, has_objects
        self.answer, self.prepare = subject.answer, reference.prepare
        self.asked: list[tuple[Call, Outcome]] = []

    def call(self, call: Call) -> Outcome:
        is_hidden = call in self._hidden
        if is_hidden and not self._has_objects:
            return self._reference.call(call)
        # An object must get every call. Making one and naming its methods give nothing away, but its data would.
        if is_hidden and _holds_data(call):
            raise _NeedsScoringInputError
        outcome = self._subject.call(call)
        self.asked.append((call, outcome))
        return outcome


def _failing_call(run: Run, asked: Sequence[tuple[Call, Outcome]]) -> tuple[Call, Outcome] | None:
    if not run.differences or not asked:
        return None
    if run.differences[0].kind == CHANGED.kind:
        return next(((call, outcome) for call, outcome in asked if outcome.changed), None)
    return asked[-1] if run.record[-1][0] is asked[-1][0] else None


def _example(
    reference: ReferenceSolution, run: Run, asked: Sequence[tuple[Call, Outcome]], call: Call, outcome: Outcome
) -> Example:
    fault = run.differences[0]
    if call.action != "operate":
        examples, model = reference.examples[call.name], reference.call(call)
        is_one_of_many = any(case.rules and not case.extreme for case in examples.cases)
        expected = model.error or f"{'for example, ' * is_one_of_many}{show(model.value)}"
        return example_of(call, examples.parameters, expected, outcome, fault)
    example = example_of(call, (), "what the failed check describes", outcome, fault)
    return Example(_script(asked), example.expected, example.actual, example.difference)


def _script(asked: Sequence[tuple[Call, Outcome]]) -> str:
    """Calls on objects, as the lines of Python that would make them."""
    names: dict[Opaque, str] = {}
    lines: list[str] = []
    for call, outcome in asked:
        args = [names[arg] if isinstance(arg, Opaque) and arg in names else show(arg) for arg in call.args]
        args += (f"{key}={show(value)}" for key, value in call.kwargs.items())
        text = f"{args[0]}({', '.join(args[1:])})" if call.name == "call" else f"{call.name}({', '.join(args)})"
        if call.action == "operate" and call.name == "getattr":
            text = f"{args[0]}.{call.args[1]}"
        if isinstance(outcome.value, Opaque) and outcome.value not in names:
            is_method = call.name == "getattr"
            names[outcome.value] = text if is_method else f"made_{len(lines) + 1}"
            lines += [] if is_method else [f"{names[outcome.value]} = {text}"]
        else:
            lines.append(text)
    return "\n".join(lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 2], "# …", lines[-1]])
