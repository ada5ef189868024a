"""Trying a student's work on the visible tests of an imported exercise."""

from collections.abc import Iterator
from typing import Any

from neuronkit.model.records import Example
from neuronkit.runtime.calls import MAIN, Call
from neuronkit.runtime.compare import describe_failure
from neuronkit.runtime.visible_tests import FailedStatement, VisibleTest
from neuronkit.selfcheck.findings import Finding
from neuronkit.selfcheck.public_spec import PublicSpec
from neuronkit.selfcheck.running import LocalProgram, loaded
from neuronkit.source.submission import Source

_UNSET = object()


class _LocalStudent:
    """What a test's `student` is when the student's names are in this process."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        vars(self).update(_namespace=namespace, _replaced={}, names=self)

    _namespace: dict[str, Any]
    _replaced: dict[str, Any]

    def __setattr__(self, name: str, value: Any) -> None:
        self._replaced.setdefault(name, self._namespace.get(name, _UNSET))
        self._namespace[name] = value

    def __enter__(self) -> "_LocalStudent":
        return self

    def __exit__(self, *error: object) -> None:
        """Put back the globals that the test set."""
        self._namespace.update(self._replaced)
        for name in (name for name, value in self._replaced.items() if value is _UNSET):
            del self._namespace[name]

    def __getattr__(self, name: str) -> Any:
        if name not in self._namespace:
            raise NameError(f"name {name!r} is not defined")
        return self._namespace[name]


def visible_tests_finding(spec: PublicSpec, exercise: str, program: LocalProgram, source: Source | None) -> Finding:
    tests = spec.visible_tests[exercise]
    findings = []
    for each in _programs(spec, exercise, program, source):
        if not (failed := next(filter(None, (_failure(exercise, test, each) for test in tests)), None)):
            return Finding(exercise, "passed", f"passes the visible test{'s' * (len(tests) > 1)}.")
        findings.append(failed)
    return findings[0]


def _programs(spec: PublicSpec, exercise: str, program: LocalProgram, source: Source | None) -> Iterator[LocalProgram]:
    """As in the grader: the work as it stands at the check, with every statement that could matter, and at its end."""
    at_check = source and source.at_check(exercise)
    yield loaded(spec.assignment, at_check) if at_check and at_check is not source else program
    if at_check and program.is_loaded and (fuller := at_check.thorough(spec.assignment.names_used_by(exercise))):
        yield loaded(spec.assignment, fuller.at_check(exercise))
    if at_check is not source and spec.assignment.checks[exercise].or_at_end:
        yield program


def _failure(exercise: str, test: VisibleTest, program: LocalProgram) -> Finding | None:
    failures: list[FailedStatement | None] = []
    with _LocalStudent(program.namespaces[MAIN]) as student:
        outcome = program.call(Call("call", [lambda: failures.append(test.run(student))], action="operate"))
    if outcome.trouble:
        return Finding(exercise, "failed", describe_failure(outcome).detail, trouble=outcome.trouble)
    if not (failed := failures[0]):
        return None
    if isinstance(failed.error, NotImplementedError):
        return Finding(exercise, "unwritten", "not written yet.", trouble="blank")
    if isinstance(failed.error, ModuleNotFoundError):
        return Finding(exercise, "waiting", f"cannot be checked, since {failed.error.name} is not installed.")
    return Finding(exercise, "failed", f"fails a visible test: {test.title}", example=Example(*failed[1:], ""))
