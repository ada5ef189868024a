"""The pytest plugin: it collects an assignment's suites once, and then runs an exercise's tests on any subject."""

import contextlib
import hashlib
import inspect
import os
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pytest

from neuronkit.judge.questions import WrongAnswer
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.student import Stopped, Student
from neuronkit.judge.suite_lint import refuse_silent_slips, refuse_wrong_numbers_in_words
from neuronkit.model.errors import AuthorError, GraderError, KitError
from neuronkit.model.records import Check
from neuronkit.runtime.calls import Call, Outcome, Subject
from neuronkit.runtime.compare import Difference, Mismatch, describe_failure, show
from neuronkit.runtime.tables import is_table

Record = list[tuple[Call | str, Outcome]]

_UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin setuponly setupplan stepwise "
    "terminal terminalprogress threadexception unraisableexception warnings"
)


@dataclass(frozen=True)
class Run:
    """One exercise's tests on one subject."""

    checks: tuple[Check, ...]
    record: Record
    differences: tuple[Difference, ...]  # that the failed tests found, where it was one of our comparisons
    blamed: tuple[str, ...] = ()  # the names that the first failed test used, the last first

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for _, outcome in self.record]

    @property
    def earned(self) -> float:
        return sum(check.share for check in self.checks if check.passed)

    @property
    def share(self) -> float:
        return 1.0 if self.passed else self.earned / sum(check.share for check in self.checks)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


@dataclass
class _Test:
    item: pytest.Function
    passing: Check
    usual_calls: list[Call] = field(default_factory=list)  # what it asks of the model solution
    # Set once pytest has run it with no fixtures but ours. It is then called directly, which takes a fifth as long.
    parameters: tuple[str, ...] | None = None


class Suites:
    """A pytest plugin. It lives for the length of `with_suites`."""

    def __init__(self, reference: ReferenceSolution) -> None:
        self.reference, self.seed = reference, reference.assignment.seed
        self.model_steps: dict[str, int] = {}  # the most lines that one call of the model solution runs, by exercise
        self._tests: dict[str, list[_Test]] = {name: [] for name in reference.assignment.exercises}
        self._student = Student(reference, reference)
        self._stream: list[int] = []
        self._given: list[object] = []
        self._errors: list[BaseException] = []
        self._is_proving = False
        # Right work, however it is written, gives one of a few sets of results. Its code is always run to get them.
        self._passing_replies: set[bytes] = set()

    @pytest.fixture
    def student(self) -> Student:
        return self._student

    @pytest.fixture
    def rng(self) -> np.random.Generator:
        self._given.append(generator := np.random.default_rng(self._stream))
        return generator

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "share(weight): the test's weight within its exercise")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "question" in metafunc.fixturenames:
            group, asked = _exercise_of(metafunc.definition), self.reference.assignment.questions
            questions = [q for q in asked if q.exercise == group and q.kind in ("number", "choice")]
            metafunc.parametrize("question", questions, ids=[question.name for question in questions])

    def pytest_runtest_call(self, item: pytest.Function) -> None:
        ours = {name: [self._student, *self._given] for name in ("student", "rng")}
        expected = ours | {name: [value] for name, value in _parameters_of(item).items()}
        is_plain = all(any(item.funcargs.get(n) is each for each in expected.get(n, ())) for n in item.fixturenames)
        takes_all = set(item.fixturenames) == set(inspect.signature(item.function).parameters)
        if is_plain and takes_all and item.cls is None and not inspect.iscoroutinefunction(item.function):
            test = next(test for test in self._tests[_exercise_of(item)] if test.item is item)
            test.parameters = tuple(item.fixturenames)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep the exception, and make a report without the traceback, which costs more than the test does."""
        self._errors += [call.excinfo.value] if call.excinfo else []
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, when)

    def adopt(self, items: list[Any]) -> None:
        assignment = self.reference.assignment
        with self.reference.blaming_the_author():
            refuse_silent_slips(assignment.suite_folder)
        for question in assignment.questions:
            refuse_wrong_numbers_in_words(question, self.reference.place_in_solution(question.name, Outcome()))
        for item in items:
            if _exercise_of(item) not in self._tests:
                raise AuthorError(f"{item.path}: a suite is named test_<exercise>.py, and there is no such exercise.")
            self._tests[_exercise_of(item)].append(_Test(item, _passing_check(item)))
        order = {f"{q.exercise}.{q.name}": number for number, q in enumerate(assignment.questions)}
        for exercise, tests in self._tests.items():
            tests.sort(key=lambda test: order.get(test.passing.id, len(order)))
            if not any(test.passing.share for test in tests):
                raise AuthorError(
                    f"{assignment.suite_folder / f'test_{exercise}.py'} is missing, or has no test with a share."
                )

    def prove(self, seed: int, model: Callable[[str], Subject]) -> None:
        """Take up a seed. No student is judged by a test that the model solution fails, so that is tried first."""
        self.seed, self._is_proving, assignment = seed, True, self.reference.assignment
        self._passing_replies.clear()
        try:
            for exercise, tests in self._tests.items():
                for test in tests:
                    test.usual_calls = []
                run = self.run(exercise, model(exercise))
                for check in (check for check in run.checks if not check.passed):
                    raise AuthorError(f"The model solution fails {check.id}, with seed {seed}:\n{check.evidence}")
                self.model_steps[exercise] = max(outcome.steps for outcome in run.outcomes)
                asked = [name for name, _ in run.record]
                for q in (q for q in assignment.questions if q.exercise == exercise and q.name not in asked):
                    if q.kind not in ("written", "id"):
                        suite = assignment.suite_folder / f"test_{exercise}.py"
                        raise AuthorError(f"{suite}: no test marks the question {q.name}.")
        finally:
            self._is_proving = False

    def test_ids(self, exercise: str) -> list[str]:
        return [test.passing.id for test in self._tests[exercise]]

    def error_of(self, exercise: str, test_id: str, subject: Subject) -> str:
        """Why one test is of no use on the subject, in a line for its author, or "" if it passes."""
        self._student = Student(self.reference, subject)
        error = self._invoke(next(test for test in self._tests[exercise] if test.passing.id == test_id), None)
        if error is None:
            return "" if self._student.record else "it never calls or reads it"
        folder, frames = str(self.reference.assignment.suite_folder), traceback.extract_tb(error.__traceback__)
        places = [f", at `{frame.line}`" for frame in frames if frame.filename.startswith(folder)]
        return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")[:160] + "".join(places[-1:])[:120]

    def usual_calls(self, exercise: str) -> list[Call]:
        """Every call that the exercise's tests make of the model solution."""
        return [call for test in self._tests[exercise] for call in test.usual_calls]

    def run(
        self,
        exercise: str,
        subject: Subject,
        *,
        stop_at_failure: bool = False,
        only: str = "",
        seed: int | None = None,
        brief: bool = False,
    ) -> Run:
        """Run the exercise's tests, or `only` the one with that id. Another `seed` gives them other inputs.

        A `brief` run leaves out the evidence for staff, which can take longer to write than the test takes to run.
        """
        self._student = Student(self.reference, subject)
        tests = [test for test in self._tests[exercise] if only in ("", test.passing.id)]
        # pytest is told which test comes next, and keeps fixtures for it, so its own run cannot be cut short.
        stop_at_failure &= all(test.parameters is not None for test in tests)
        if seed is not None or stop_at_failure or only:
            return self._run_tests(tests, seed, stop_at_failure, prepares=seed is None and not only, brief=brief)
        calls = self.usual_calls(exercise)
        outcomes = subject.prepare(calls)
        replies = _digest(exercise, outcomes)
        if replies in self._passing_replies:
            return Run(tuple(test.passing for test in tests), list(zip(calls, outcomes, strict=True)), ())
        run = self._run_tests(tests, None, stop_at_failure=False, prepares=False, brief=brief)
        if run.passed and self._rests_only_on(run, tests, calls, outcomes):
            self._passing_replies.add(replies)
        return run

    def _rests_only_on(self, run: Run, tests: list[_Test], calls: list[Call], outcomes: Sequence[Outcome]) -> bool:
        """Whether the tests had nothing to go by but these replies, so that the same bytes must pass them again."""
        asked = [(getattr(call, "request", None), outcome.reply) for call, outcome in run.record]
        return (
            len(calls) == len(outcomes)
            and asked == [(call.request, outcome.reply) for call, outcome in zip(calls, outcomes, strict=True)]
            and all(outcome.reply and not outcome.holds_objects for outcome in outcomes)
            and all(test.parameters is not None for test in tests)
            and all(map(self.reference.is_stateless, calls))
        )

    def _run_tests(
        self, tests: list[_Test], seed: int | None, stop_at_failure: bool, prepares: bool, brief: bool
    ) -> Run:
        subject = self._student.subject
        checks, differences, blamed = [], [], list[str]()
        for index, test in enumerate(tests):
            if prepares:
                subject.prepare(test.usual_calls)
            # Each test has its own stream, so that adding a test changes no other test's inputs.
            self._stream = [self.seed if seed is None else seed, zlib.crc32(test.passing.id.encode())]
            following = next((later.item for later in tests[index + 1 :] if later.parameters is None), None)
            start = len(self._student.record)
            check, found = self._run_test(test, following, brief)
            if not check.passed and not blamed:
                blamed = [call.name for call, _ in reversed(self._student.record[start:]) if isinstance(call, Call)]
            checks.append(check)
            differences += [found] if found else []
            if stop_at_failure and not check.passed:
                break
        return Run(tuple(checks), self._student.record, tuple(differences), tuple(blamed))

    def _run_test(self, test: _Test, following: pytest.Function | None, brief: bool) -> tuple[Check, Difference | None]:
        item, student = test.item, self._student
        calls, names_used = len(student.record), student.names_used
        error = self._invoke(test, following)
        record = student.record[calls:]
        if error is None and not record:
            raise AuthorError(f"{_place_of(item)}: {item.name} asks nothing of the student, so it cannot earn points.")
        if error is None:
            if self._is_proving:
                test.usual_calls = [call for call, _ in record if isinstance(call, Call)]
            return test.passing, None
        self._refuse_faults_of_the_suite(item, error)
        # The model solution passes this test, so these can come only from what the student's code gave.
        lacks_a_label = isinstance(error, KeyError) and any(is_table(outcome.value) for _, outcome in record)
        is_the_students = lacks_a_label or student.names_used > names_used
        if not (isinstance(error, AssertionError | pytest.fail.Exception | Stopped) or is_the_students):
            raise AuthorError(f"{self.reference.place_of(error)}: {item.name} raised {type(error).__name__}: {error}")
        difference = _difference_behind(error, record)
        failed = replace(
            test.passing,
            passed=False,
            reason=self._without_hidden_keys(difference) if difference else "",
            evidence="" if brief else self._evidence(error, record),
            blank=bool(difference and difference.kind == "blank"),
            hint=error.hint if isinstance(error, WrongAnswer) else "",
        )
        return failed, difference

    def _invoke(self, test: _Test, following: pytest.Function | None) -> BaseException | None:
        """Run one test. Returns the exception that ended it, if one did, and raises a fault of the engine's."""
        self._errors, self._given = [], []
        if test.parameters is None:
            test.item.ihook.pytest_runtest_protocol(item=test.item, nextitem=following)
        else:
            self._call_directly(test.item, test.parameters)
        self._student.raise_engine_fault()
        return next(iter(self._errors), None)

    def _call_directly(self, item: pytest.Function, parameters: Sequence[str]) -> None:
        given = {"student": self._student, **_parameters_of(item)}
        try:
            item.function(**{n: given[n] if n in given else np.random.default_rng(self._stream) for n in parameters})
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._errors.append(error)

    def _refuse_faults_of_the_suite(self, item: pytest.Function, error: BaseException) -> None:
        if isinstance(error, KitError):
            raise error
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            raise AuthorError(f"{_place_of(item)}: a hidden test may not be skipped. Mend it or remove it.")
        if isinstance(error, pytest.FixtureLookupError):
            ours = "Ours are student, rng and question."
            raise AuthorError(f"{_place_of(item)}: {item.name} asks for `{error.argname}`. {ours}")

    def _without_hidden_keys(self, difference: Difference) -> str:
        """The summary, less any key of a dict that the handout does not name, since it may come from the inputs."""
        summary = difference.summary
        for key in difference.keys:
            if not (isinstance(key, str) and key in self.reference.public_words):
                summary = summary.replace(f"[{key!r}]", "[…]").replace(f" {key!r}.", " for one of the inputs.")
        return summary

    def _evidence(self, error: BaseException, record: Record) -> str:
        place = self.reference.place_of(error).removeprefix(f"{self.reference.assignment.suite_folder}{os.sep}")
        lines = [place, (str(error) if isinstance(error, AssertionError) else repr(error))[:600]]
        for asked, outcome in record[-1:]:
            if self._is_proving:
                lines.insert(1, self.reference.place_in_solution(getattr(asked, "name", str(asked)), outcome))
            if isinstance(asked, Call):
                given = [
                    *(show(arg, 80) for arg in asked.args),
                    *(f"{k}={show(v, 80)}" for k, v in asked.kwargs.items()),
                ]
                asked = f"{asked.name}({', '.join(given)})"
            lines.append(asked if outcome.trouble else f"{asked} gave {show(outcome.value, 200)}")
        return "\n".join(filter(None, lines))


def _digest(exercise: str, outcomes: Sequence[Outcome]) -> bytes:
    """A reply starts with its own length, so no two lists of them run together into the same bytes."""
    return hashlib.sha256(b"".join([exercise.encode(), b"\0", *(outcome.reply for outcome in outcomes)])).digest()


def _difference_behind(error: BaseException, record: Record) -> Difference | None:
    if isinstance(error, Mismatch):
        return error.difference
    if record and record[-1][1].trouble and not isinstance(error, AssertionError):
        return describe_failure(record[-1][1])
    if isinstance(error, KeyError):
        return Difference("type", "The result lacks a key, a column or a row.", f"The result has no {error}.")
    return None


def _parameters_of(item: pytest.Item) -> dict[str, Any]:
    return getattr(getattr(item, "callspec", None), "params", {})


def _exercise_of(item: pytest.Item) -> str:
    return item.path.stem.removeprefix("test_")


def _place_of(item: pytest.Item) -> str:
    return f"{item.path}, line {(item.location[1] or 0) + 1}"


def _passing_check(item: pytest.Function) -> Check:
    if question := _parameters_of(item).get("question"):
        return Check(f"{question.exercise}.{question.name}", question.title, question.share, True)
    title = " ".join((item.function.__doc__ or "").split("\n\n")[0].split())
    title = title or item.originalname.removeprefix("test_").replace("_", " ").capitalize()
    mark = item.get_closest_marker("share")
    weight = mark.args[0] if mark else 1
    if not isinstance(weight, int | float) or not 0 <= weight < float("inf"):
        raise AuthorError(f"{_place_of(item)}: a share must be a number, 0 or more.")
    return Check(f"{_exercise_of(item)}.{item.name.removeprefix('test_')}", title, float(weight), True)


def with_suites[T](reference: ReferenceSolution, body: Callable[[Suites], T]) -> T:
    """Collect the suites, and call `body` while pytest is alive."""
    if not __debug__:
        raise GraderError("Python was started with -O, which would make every `assert` in the suites pass.")
    suites, folder = Suites(reference), reference.assignment.suite_folder
    # pytest would swallow what its hooks raise or return, so it is carried out in these.
    errors: list[BaseException] = []
    results: list[T] = []

    class Session:
        @pytest.hookimpl(wrapper=True)
        def pytest_collection(self) -> Iterator[None]:
            with reference.importing(), reference.beside_its_files():
                return (yield)

        def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
            if isinstance(node, pytest.Collector) and call.excinfo:
                error = call.excinfo.value.__cause__ or call.excinfo.value
                errors.append(AuthorError(f"{reference.place_of(error)}: {type(error).__name__}: {error}"))

        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.skipped:
                errors.append(AuthorError(f"{folder / report.nodeid}: a suite may not be skipped."))

        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            try:
                if not errors:
                    suites.adopt(session.items)
                    with reference.beside_its_files():
                        results.append(body(suites))
            except BaseException as error:
                errors.append(error)
            return True

    if not folder.is_dir():
        raise AuthorError(f"{folder} is missing.")
    with contextlib.chdir(folder):  # In a path that it is given, pytest would read brackets as a test's parameters.
        _run_pytest([suites, Session()])
    if errors or not results:
        raise errors[0] if errors else AuthorError(f"pytest could not load {folder}.")
    return results[0]


def _run_pytest(plugins: list[object]) -> None:
    # Nothing in the instructor's environment may select, skip or reorder tests.
    options = [".", "-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--assert=plain"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(name, raising=False)
        pytest.main(options, plugins)
