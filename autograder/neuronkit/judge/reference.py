"""An assignment's hidden material, loaded: the model solution, the public examples and the known mistakes."""

import ast
import contextlib
import importlib
import inspect
import io
import random
import re
import sys
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from neuronkit.diagnosis.catalogue import Mistake
from neuronkit.judge.suite_lint import first_mention
from neuronkit.model.assignment import Assignment
from neuronkit.model.errors import AuthorError, KitError
from neuronkit.model.files import write_atomically
from neuronkit.model.handout_files import files_in, handout_files, public_text
from neuronkit.model.records import Work
from neuronkit.model.solution_markers import names_set_by
from neuronkit.model.solution_script import SolutionScript
from neuronkit.runtime.calls import FILE_PREFIX, Call, Outcome
from neuronkit.runtime.codec import encode
from neuronkit.runtime.compare import describe_failure
from neuronkit.runtime.examples import Case, Examples, read_example
from neuronkit.runtime.interpreter import Interpreter
from neuronkit.runtime.loading import seed_randomness
from neuronkit.runtime.visible_tests import VisibleTest
from neuronkit.source.submission import Source

HIDDEN_FILES = "files"  # in a suite's folder: data and modules that tests find beside the handout's
_REMEMBERED_CALLS = 2_000


class ReferenceSolution:
    """The model solution runs in this process, beside a copy of the handout's files."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.handed_out = assignment, handout_files(assignment)
        self.script = SolutionScript(assignment.solution_path)
        self.source = self._read()
        self._folder = tempfile.TemporaryDirectory(prefix="neuronkit-")
        hidden = {name: path.read_bytes() for name, (path, _) in files_in(assignment.suite_folder / HIDDEN_FILES)}
        for name, content in (self.handed_out | hidden).items():
            write_atomically(Path(self._folder.name, name), content)
        self._randomness: Any = None
        self._first_copy, self.solution = self._load()
        self._stateful_copy: Interpreter | None = None  # for calls that may leave something behind
        self._postponed: list[Call] = []
        self._outcomes: dict[bytes, Outcome] = {}
        self._checked: set[str] = set()
        self.returns = {name: self._result_names(name) for name in assignment.functions}

    def _read(self) -> Source:
        text, cells = self.script.text, self.assignment.cells
        plots = {question.name for question in self.assignment.questions if question.answer_in == "plot"}
        rest = (cell.text for cell in cells if cell.kind not in ("markdown", "demo") and cell.name not in plots)
        used = {*re.findall(r"\w+", " ".join(rest)), *self.assignment.loaded_names}
        # A plot's cell is skipped like a demo, unless it also sets a name that something else uses.
        skipped = (cell for cell in cells if cell.name in plots and used.isdisjoint(names_set_by(ast.parse(cell.text))))
        for demo in (cell.text for cell in (*skipped, *(cell for cell in cells if cell.kind == "demo"))):
            text = text.replace(demo, "\n" * demo.count("\n"))
        source = Source(self.assignment, Work("solution.py", text.encode()), self.handed_out)
        return source.thorough(self.assignment.loaded_names) or source

    def _load(self) -> tuple[Interpreter, ModuleType]:
        interpreter = Interpreter(self.source.program.steps, self.assignment.functions, self.assignment.allowed_imports)
        self._randomness = None
        with self._as_in_a_child():
            return interpreter, interpreter.load()

    @contextlib.contextmanager
    def _as_in_a_child(self) -> Iterator[None]:
        """Give the solution the handout's files, silence, and random generators that nothing else draws from."""
        outside = random.getstate(), np.random.get_state()
        _set_randomness(self._randomness) if self._randomness else seed_randomness()
        try:
            with self.beside_its_files(), contextlib.redirect_stdout(io.StringIO()):
                yield
        finally:
            self._randomness = random.getstate(), np.random.get_state()
            _set_randomness(outside)

    def beside_its_files(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.chdir(self._folder.name)

    def close(self) -> None:
        self._folder.cleanup()

    def is_stateless(self, call: Call) -> bool:
        return not call.holds_objects and call.action != "script" and self.source.program.is_stateless(call.name)

    def restart(self) -> None:
        """Have the next call that depends on state find the solution freshly loaded."""
        self._stateful_copy, self._postponed = None, []

    def keep_in_step(self, call: Call) -> None:
        """Take note of a call whose result is not wanted. It is made only if a later result may depend on it."""
        if not self.is_stateless(call):
            self._postponed.append(call)

    def prepare(self, calls: Sequence[Call]) -> Sequence[Outcome]:
        """Do nothing: the model solution runs in this process."""
        return ()

    def call(self, call: Call) -> Outcome:
        """What the model solution gives. The suites ask the same for every student, so what can be is remembered."""
        if call.request in self._outcomes:
            return self._outcomes[call.request]
        if self.is_stateless(call):
            with contextlib.redirect_stdout(io.StringIO()):
                outcome = self._first_copy.call(call)
            if not outcome.holds_objects:
                if len(self._outcomes) > _REMEMBERED_CALLS:
                    self._outcomes.clear()
                return self._outcomes.setdefault(call.request, outcome)
        self._stateful_copy = self._stateful_copy or self._load()[0]
        with self._as_in_a_child():
            while self._postponed:
                self._stateful_copy.call(self._postponed.pop(0))
            return self._stateful_copy.call(call)

    def answer(self, name: str) -> Outcome:
        return self._first_copy.answer(name)

    def value_of(self, name: str, outcome: Outcome) -> Any:
        """The value of one of the model solution's outcomes, or an AuthorError."""
        if outcome.trouble:
            detail = describe_failure(outcome).detail
            raise AuthorError(f"{self.place_in_solution(name, outcome)}: {name} failed. {detail}")
        return outcome.value

    def place_in_solution(self, name: str, outcome: Outcome) -> str:
        """The line that raised, or else the line where the function or the answer starts."""
        lines = [line for section, line in outcome.trace if outcome.trouble and not section]
        lines = lines or [definition.node.lineno for definition in self.source.definitions(name)]
        return self.script.place(lines[-1]) if lines else str(self.assignment.solution_path)

    def is_callable(self, name: str) -> bool:
        return callable(getattr(self.solution, name, None))

    def is_definition(self, name: str) -> bool:
        """Whether it is a function or a class, and not an object, even one that can be called."""
        value = getattr(self.solution, name, None)
        return inspect.isfunction(value) or inspect.isclass(value)

    def is_exception_class(self, name: str) -> bool:
        value = getattr(self.solution, name, None)
        return inspect.isclass(value) and issubclass(value, Exception)

    def can_stand_in(self, name: str) -> bool:
        """Only a function can. One with no parameters is an answer: standing in, it would hand that answer over."""
        return bool(self.parameters[name]) and not inspect.isclass(getattr(self.solution, name))

    @cached_property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(self._signature(name).parameters) for name in self.assignment.functions}

    def _signature(self, name: str) -> inspect.Signature:
        self.require_defined(name)
        try:
            return inspect.signature(getattr(self.solution, name))
        except AttributeError, TypeError, ValueError:
            return inspect.Signature()

    def require_defined(self, name: str) -> None:
        """Raise an AuthorError that says why, if the solution did not get as far as defining the name."""
        if not hasattr(self.solution, name):
            self.value_of(name, self._first_copy.call(Call(name, action="read")))

    def _result_names(self, function: str) -> tuple[str, ...]:
        """Messages call the results what the solution's last line calls them: `return dw, db`, or `return grads`."""
        match [definition.node for definition in self.source.definitions(function)]:
            case [*_, ast.FunctionDef(body=[*_, ast.Return(value=ast.Tuple(elts=parts))])]:
                return tuple(part.id for part in parts if isinstance(part, ast.Name))
            case [*_, ast.FunctionDef(body=[*_, ast.Return(value=ast.Name(id=name))])] if name in self.public_words:
                return (name,)
        return ()

    @cached_property
    def public_words(self) -> set[str]:
        """Every word of the handout."""
        return set(re.findall(r"\w+", public_text(self.assignment)))

    @cached_property
    def examples(self) -> dict[str, Examples]:
        listed = getattr(self.module("examples"), "EXAMPLES", {})
        listed = listed if isinstance(listed, dict) else self._by_graded_name(listed)
        if unknown := set(listed) - set(self.assignment.functions):
            raise AuthorError(f"{self._place_of_examples(min(unknown))}: {min(unknown)} is not an exercise.")
        return {name: self._examples(name, listed.get(name, ())) for name in self.assignment.functions}

    def _by_graded_name(self, listed: Sequence[str | Case]) -> dict[str, list[Case]]:
        """An example that is text belongs to the last, in the lesson, of the graded names that it uses."""
        cases: dict[str, list[Case]] = {}
        for number, example in enumerate(listed, start=1):
            try:
                with self.beside_its_files():
                    name, case = read_example(example, self.assignment.functions)
            except Exception as error:
                place = self.assignment.suite_folder / "examples.py"
                raise AuthorError(f"{place}: example {number}: {type(error).__name__}: {error}") from None
            cases.setdefault(name, []).append(case)
        return cases

    def _place_of_examples(self, name: str) -> str:
        return first_mention(self.assignment.suite_folder / "examples.py", name)

    def _examples(self, name: str, listed: Sequence[Any]) -> Examples:
        cases = tuple(
            case if isinstance(case, Case) else Case(case if isinstance(case, tuple) else (case,)) for case in listed
        )
        self.restart()
        with self.blaming_the_author():
            model = [self.call(case.call(name)) for case in cases]
        # Under rules the model's values are one answer among many, and may be the very answer that is graded.
        shown = tuple(_blanked(it.value) if case.rules else it.value for case, it in zip(cases, model, strict=True))
        # Having no parameters makes a function an answer, whose mistakes stay hidden. A class's methods have some.
        parameters = self.parameters[name] or ("self",) * inspect.isclass(getattr(self.solution, name, None))
        examples = Examples(name, parameters, self.returns[name], cases, shown, *self._stub_of(name))
        for index, outcome in enumerate(model):
            if fault := _fault_of_model(examples, index, outcome):
                where = f" See {self.place_in_solution(name, outcome)}." if outcome.trouble else ""
                raise AuthorError(f"{self._place_of_examples(name)}: example {index + 1} of {name} {fault}{where}")
        return examples

    def _stub_of(self, name: str) -> tuple[str, dict[str, Any]]:
        """The first line of the function in the handout, and its default arguments."""
        line = re.search(rf"(?ms)^def {name}\(.*?:(?=\s*(?:#[^\n]*)?$)", public_text(self.assignment))
        defaults = {}
        for parameter in self._signature(name).parameters.values() if line else ():
            with contextlib.suppress(TypeError):  # It has no default, or one that is not plain data.
                encode(parameter.default)
                defaults[parameter.name] = parameter.default
        return " ".join(line[0].split()) if line else "", defaults

    @cached_property
    def visible_tests(self) -> dict[str, tuple[VisibleTest, ...]]:
        """For each exercise that has tests from a notebook, those of them that students may see."""
        paths = {name: self.assignment.suite_folder / f"test_{name}.py" for name in self.assignment.code_exercises}
        texts = {name: path.read_text("utf-8-sig") for name, path in paths.items() if path.is_file()}
        return {name: tuple(_visible_tests(text)) for name, text in texts.items() if "@notebook_test" in text}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        modules = [self.module(path.stem) for path in sorted(self.assignment.suite_folder.glob("mistakes*.py"))]
        found = [value for module in modules for value in vars(module).values() if isinstance(value, Mistake)]
        for known in found:
            if known.function not in self.assignment.functions:
                raise AuthorError(f"{known.place}: the id {known.diagnosis.id} must start with an exercise's name.")
        return found

    def mistakes_in(self, function: str) -> list[Mistake]:
        """The function's known mistakes, whose wrong versions have been seen to run."""
        found, examples = [known for known in self.mistakes if known.function == function], self.examples[function]
        for known in found if function not in self._checked and examples.cases else ():
            with self.beside_its_files():
                predictions = known.predictions(examples)
            for outcomes, _ in () if known.recognise else predictions:
                if all(outcome.trouble for outcome in outcomes):
                    detail = describe_failure(outcomes[0]).detail
                    raise AuthorError(f"{known.place}: {known.diagnosis.id} fails on every example. {detail}")
        self._checked.add(function)
        return found

    def module(self, name: str) -> ModuleType:
        """A file of the suite folder, or an empty module if there is none."""
        if not (self.assignment.suite_folder / f"{name}.py").is_file():
            return ModuleType(name)
        with self.importing(), self.beside_its_files(), self.blaming_the_author():
            return importlib.import_module(name)

    @cached_property
    def _module_names(self) -> set[str]:
        folders = self.assignment.suite_folder, Path(self._folder.name)
        return {"solution", *(file.stem for folder in folders for file in folder.glob("*.py"))}

    @contextlib.contextmanager
    def importing(self) -> Iterator[None]:
        """Let suite files import `solution` and each other, without clashing with another assignment's files."""
        folder, path, ours = self.assignment.suite_folder, list(sys.path), self._module_names
        set_aside = {name: sys.modules.pop(name) for name in ours if name in sys.modules}
        sys.modules["solution"] = self.solution
        sys.path[:0] = [str(folder), self._folder.name]
        try:
            yield
        finally:
            sys.path[:] = path
            for name in ours:
                sys.modules.pop(name, None)
            sys.modules.update(set_aside)

    @contextlib.contextmanager
    def blaming_the_author(self) -> Iterator[None]:
        try:
            yield
        except KitError:
            raise
        except Exception as error:
            raise AuthorError(f"{self.place_of(error)}: {type(error).__name__}: {error}") from None

    def place_of(self, error: BaseException) -> str:
        """The last line of the author's own files that the error passed through."""
        folder = self.assignment.suite_folder
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 0))
        own = [(file, line) for file, line in frames if file.startswith(str(folder)) or file == FILE_PREFIX]
        if not own:
            return str(folder)
        file, line = own[-1]
        return self.script.place(line or 1) if file == FILE_PREFIX else f"{file}, line {line}"


def _visible_tests(suite: str) -> Iterator[VisibleTest]:
    """Each is only its function and the file's imports, so that nothing else of the suite can be released with it."""
    statements, lines = ast.parse(suite).body, suite.split("\n")
    imports = [ast.unparse(node) for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    for node in (node for node in statements if isinstance(node, ast.FunctionDef)):
        if "notebook_test(visible=True)" in map(ast.unparse, node.decorator_list):
            code = [*(line for line in imports if "neuronkit" not in line), *lines[node.lineno - 1 : node.end_lineno]]
            title = (ast.get_docstring(node) or node.name).partition("\n")[0]
            yield VisibleTest(node.name.removeprefix("test_"), title, "\n".join(code))


def _fault_of_model(examples: Examples, index: int, model: Outcome) -> str:
    try:
        fault = examples.fault(index, model)
    except Exception as error:
        return f"has a rule that raises {type(error).__name__}: {error}"
    if model.holds_objects and examples.cases[index].script:
        return "ends in an object, which cannot be compared. End it with a result or an attribute."
    return f"fails the model solution. {fault.detail}" if fault else ""


def _blanked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _blanked(item) for key, item in value.items()}
    return tuple(map(_blanked, value)) if isinstance(value, tuple) else np.zeros_like(value)


def _set_randomness(states: Any) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
