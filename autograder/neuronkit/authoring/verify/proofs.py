"""Each proof yields the faults that it finds, so a sound assignment yields nothing."""

import ast
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

from pydantic import Field

from neuronkit.authoring.generate import generated_files, write_files
from neuronkit.authoring.release.leaks import find_leaks
from neuronkit.authoring.release.student import student_files
from neuronkit.authoring.verify.mutants import Mutant, mutants_of
from neuronkit.diagnosis.catalogue import Function
from neuronkit.diagnosis.evidence import Evidence
from neuronkit.judge.explaining import catalogued_mistake
from neuronkit.judge.judging import Judge
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.suites import Run, Suites
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import Work
from neuronkit.model.validation import InvalidYamlError, Strict, YamlDocument
from neuronkit.runtime.answers import read_number
from neuronkit.runtime.calls import Call, Outcome, Subject
from neuronkit.runtime.interpreter import serving
from neuronkit.sandbox.sandbox import Sandbox
from neuronkit.source.submission import Source

_SEARCHED_MUTANTS = 40
_IMPORTED_MUTANTS = 40  # They give only notes, and a large class has hundreds.
EQUIVALENTS = "equivalent_mutants.yml"
_RUN_EACH_STATEMENT = """
import ast, json, pathlib, traceback
errors, names, report = [], {"__name__": "__main__", "display": print}, pathlib.Path(".errors").resolve()
names["__file__"] = str(report.with_name("solution.py"))
for node in ast.parse(pathlib.Path(".source").read_bytes()).body:
    try:
        exec(compile(ast.Module([node], []), ".source", "exec"), names)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == ".source"]
        words = f"{type(error).__name__}: {error}"
        errors.append([[node.lineno, *lines][-1], isinstance(error, FileNotFoundError), words])
report.write_text(json.dumps(errors))
"""


class Note(str):
    """A weakness that an imported assignment brought with it. It is shown, and does not fail `verify`."""


class _Equivalents(Strict):
    equivalent: dict[str, str] = Field(default_factory=dict)


class _WrongVersion:
    """The model solution with one function changed. It is the author's code, so it runs in this process."""

    def __init__(self, reference: ReferenceSolution, name: str, wrong: Function) -> None:
        self._reference, self._name, self._wrong = reference, name, serving(name, wrong)
        reference.restart()
        self.prepare, self.answer = reference.prepare, reference.answer

    def call(self, call: Call) -> Outcome:
        with contextlib.redirect_stdout(io.StringIO()):
            return (self._wrong if call.name == self._name or call.action == "operate" else self._reference).call(call)


class Proofs:
    def __init__(self, suites: Suites, sandbox: Sandbox, stack: contextlib.ExitStack) -> None:
        self._suites, self._reference = suites, suites.reference
        self._assignment = suites.reference.assignment
        self._judge = Judge(suites, sandbox, stack)
        self.use_seed = self._judge.use_seed
        self._endless: set[Mutant] = set()  # Each would cost a time limit again on every further seed.
        self.alternatives = sorted(self._assignment.suite_folder.glob("alternatives/*.py"))

    def solution(self) -> Iterator[str]:
        yield from self._full_marks("the model solution", self._reference.script.text.encode())

    def stubs(self) -> Iterator[str]:
        for name in (f"{self._assignment.stem}.py", f"{self._assignment.stem}.ipynb"):
            judgement = self._judge.judge(Work(name, self._generated[name])).judgement
            if judgement.status != "graded":
                yield f"{name} is {judgement.status}: {judgement.message}"
            for exercise, result in judgement.exercises.items():
                kind = Note if exercise in self._reference.visible_tests else str
                passed = (check.id for check in result.checks if check.passed and check.share)
                yield from (kind(f"{name}, untouched, passes {check}") for check in passed)

    def other_solutions(self) -> Iterator[str]:
        for path in self.alternatives:
            content = self._over_solution(path.read_text("utf-8"))
            yield from self._full_marks(path.name, content)
            with self._judge.running(self._source(Work(path.name, content))) as submission:
                for function in self._assignment.functions:
                    evidence = Evidence(self._reference.examples[function], submission.patched())
                    if found := evidence.first_fault:
                        yield f"{path.name} fails public example {found[0] + 1} of {function}: {found[1].detail}"

    def mistakes(self) -> Iterator[str]:
        for known in self._reference.mistakes:
            for wrong in known.versions:
                subject = _WrongVersion(self._reference, known.function, wrong)
                if self._first_failure(
                    known.function, partial(_WrongVersion, self._reference, known.function, wrong)
                ).passed:
                    yield f"{known.diagnosis.id} keeps full marks: add a test that it fails"
                evidence = Evidence(self._reference.examples[known.function], subject)
                named = evidence.diagnose(partial(catalogued_mistake, self._reference, subject))
                if named is None:
                    yield f"{known.diagnosis.id} is not named: it must return something wrong on two public examples"
                elif named != known.diagnosis:
                    yield f"{known.diagnosis.id} is taken for {named.id}: add a public example on which they differ"
        for question in self._assignment.questions:
            for wrong_number in question.wrong if question.kind == "number" else ():
                if (
                    abs(read_number(wrong_number) - read_number(self._reference.answer(question.name).value))
                    <= question.within
                ):
                    yield f"{question.name} lists {wrong_number} as wrong, but accepts it"

    def surviving_mutants(self) -> Iterator[str]:
        excused = self.equivalents
        for mutant, source in (pair for pair in self.mutants if pair[0] not in self._endless):
            with self._judge.running(source) as submission:
                run = self._first_failure(mutant.function, submission.patched)
            survives = run.passed
            self._endless.update(mutant for outcome in run.outcomes if outcome.trouble == "timeout")
            if survives and mutant.name not in excused and self._is_imported(mutant.function):
                yield Note(f'"{mutant.name}" passes the imported tests')
            elif survives and mutant.name not in excused:
                yield f'"{mutant.name}" keeps full marks: add a test, or give the reason in {EQUIVALENTS}'
            if not survives and mutant.name in excused:
                yield f'"{mutant.name}" is listed in {EQUIVALENTS}, but loses points'
        unknown = set(excused) - {mutant.name for mutant, _ in self.mutants}
        yield from (f'"{name}" is listed in {EQUIVALENTS}, but there is no such mutant' for name in sorted(unknown))

    def located_mutants(self) -> tuple[int, int]:
        """How many mutants of an even sample the fix search mends in a line that was changed, and the sample's size."""
        examples, exercises = self._reference.examples, self._assignment.code_exercises
        wrong = [
            (mutant, source)
            for mutant, source in self.mutants
            if mutant.name not in self.equivalents
            and mutant not in self._endless
            and examples[mutant.function].parameters
        ]
        sample, located = wrong[:: len(wrong) // _SEARCHED_MUTANTS + 1], 0
        for mutant, source in sample:
            right = set(ast.unparse(self._reference.source.definitions(mutant.function)[-1].node).split("\n"))
            fix = self._judge.fix_of(source, next(each for each in exercises if mutant.function in exercises[each]))
            located += any(set(edit.before.split("\n")) - right for edit in (fix.edits if fix else ()))
        return located, len(sample)

    def generated(self) -> Iterator[str]:
        folder = self._assignment.root / "assignments" / self._assignment.name
        for name, content in self._generated.items():
            if not (folder / name).is_file() or (folder / name).read_bytes() != content:
                yield f"{folder / name} is out of date: run neuronkit generate --assignment {self._assignment.name}"

    def released_files(self) -> Iterator[str]:
        """The source, demos and all, is run where there is nothing but what students get."""
        script = self._reference.script
        with tempfile.TemporaryDirectory(prefix="neuronkit-") as folder:
            write_files(Path(folder), self._generated | {".source": script.text.encode()})
            environment = os.environ | {"MPLBACKEND": "agg"}
            command = [sys.executable, "-c", _RUN_EACH_STATEMENT]
            done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
            if done.returncode:
                yield f"The source made Python stop: {done.stderr.decode(errors='replace')[-300:]}"
                return
            errors = json.loads(Path(folder, ".errors").read_text())
        for line, is_about_a_file, error in errors:
            fault = f"{script.place(line)}: {error}"
            if is_about_a_file:
                yield f"{fault}\nA file goes out if it is beside the solution, and the handout names it or its folder."
            else:
                yield Note(fault) if self._reference.visible_tests else fault

    def release(self) -> Iterator[str]:
        yield from find_leaks(self._assignment, student_files(self._assignment))
        scoring = {call.request for each in self._assignment.exercises for call in self._suites.usual_calls(each)}
        for function, examples in self._reference.examples.items():
            for number, call in enumerate(examples.calls, start=1):
                if (call.args or call.kwargs) and call.request in scoring:
                    yield f"public example {number} of {function} is also a scoring input"

    @cached_property
    def mutants(self) -> list[tuple[Mutant, Source]]:
        nodes = (statement.node for statement in self._reference.source.program.kept)
        definitions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef))
        graded = (node for node in definitions if node.name in self._assignment.functions)
        mutants = [mutant for node in graded if self._passes_unchanged(node.name) for mutant in mutants_of(node)]
        imported = [each for each in mutants if self._is_imported(each.function) and each.name not in self.equivalents]
        skipped = set(imported) - set(imported[:: len(imported) // _IMPORTED_MUTANTS + 1])
        mutants = [mutant for mutant in mutants if mutant not in skipped]
        return [(mutant, self._source(Work("mutant.py", self._over_solution(mutant.code)))) for mutant in mutants]

    @cached_property
    def equivalents(self) -> dict[str, str]:
        path = self._assignment.suite_folder / EQUIVALENTS
        try:
            return (
                YamlDocument(path.read_text("utf-8"), str(path)).validate(_Equivalents).equivalent
                if path.exists()
                else {}
            )
        except InvalidYamlError as error:
            raise AuthorError(str(error)) from None

    @cached_property
    def _generated(self) -> dict[str, bytes]:
        return generated_files(self._assignment)

    def _is_imported(self, name: str) -> bool:
        return any(name in self._assignment.names_of(exercise) for exercise in self._reference.visible_tests)

    def _passes_unchanged(self, name: str) -> bool:
        """Mutants go at the end of the work. An imported test whose variables have changed by then fails them all."""
        if not self._is_imported(name):
            return True
        with self._judge.running(self._source(Work("mutant.py", self._over_solution("")))) as submission:
            return self._first_failure(name, submission.patched).passed

    def _first_failure(self, name: str, subject: Callable[[], Subject]) -> Run:
        """The first run to fail of the exercises that mark the name, or else the last."""
        for exercise in (each for each, names in self._assignment.code_exercises.items() if name in names):
            if not (run := self._suites.run(exercise, subject(), stop_at_failure=True)).passed:
                break
        return run

    def _over_solution(self, code: str) -> bytes:
        own = (each.text for each in self._reference.source.program.kept if not each.section.endswith(".py"))
        return "\n\n".join([*own, code]).encode()

    def _full_marks(self, label: str, content: bytes) -> Iterator[str]:
        judgement = self._judge.judge(Work(label, content)).judgement
        if judgement.status != "graded":
            yield f"{label} is {judgement.status}: {judgement.message}"
        yield from (f"{label}: {notice}" for notice in judgement.notices)
        for name, result in judgement.exercises.items():
            failed = [check for check in result.checks if not check.passed]
            yield from (f"{label} fails {check.id}: {check.evidence}" for check in failed[:1])
            yield from [f"{label}: {name}: {result.problem}"] if result.trouble == "syntax" else []

    def _source(self, work: Work) -> Source:
        return Source(self._assignment, work, self._reference.handed_out)
