"""`neuronkit import`: a notebook of nbgrader's or otter's becomes an assignment, which is tried before it is added."""

import contextlib
import importlib.util
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from neuronkit.authoring.generate import generated_files, write_files
from neuronkit.authoring.generate.images import with_pasted_images_as_files, without_missing_images
from neuronkit.authoring.importing.conversion import Conversion, TestPart
from neuronkit.authoring.importing.lesson import Code, Lesson, ManualQuestion, NotebookError, TestGroup, Text
from neuronkit.authoring.importing.nbgrader import is_nbgrader, read_nbgrader
from neuronkit.authoring.importing.otter import is_otter, read_otter
from neuronkit.authoring.new import Settings, add_assignment, check_name, with_entry
from neuronkit.judge.judging import Judge
from neuronkit.judge.reference import HIDDEN_FILES, ReferenceSolution
from neuronkit.judge.suites import Suites, with_suites
from neuronkit.model.config import CONFIG_NAME
from neuronkit.model.course import Course
from neuronkit.model.errors import AuthorError, UserError
from neuronkit.model.files import decode
from neuronkit.model.handout_files import files_in, named_files
from neuronkit.model.records import Judgement, Work
from neuronkit.model.solution_script import read_notebook
from neuronkit.runtime.imports import package_of
from neuronkit.sandbox.sandbox import Sandbox
from neuronkit.source.document import UnreadableError

_IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)[\w.]* +import|import +([\w., ]+))", re.MULTILINE)
_NOT_FOR_GRADED_CODE = {"IPython", "ipywidgets", "nbgrader", "neuronkit", "nose", "otter", "pytest"}


@dataclass(frozen=True)
class ImportReport:
    lesson: Lesson
    conversion: Conversion
    files: list[str]  # that came along
    notes: list[str]
    blank_points: float  # that the untouched handout earns


def import_notebook(course: Course, path: Path, name: str, *, unconfined: bool = False) -> ImportReport:
    """Runs the notebook's code. The course is changed only once the solution has earned full marks."""
    check_name(course, name)
    try:
        importer = _NotebookImporter(course, path, name, unconfined)
        conversion = importer.converted(importer.failures())
        blank_points = importer.blank_points(conversion)
    except NotebookError as error:
        raise UserError(f"{path}, {error}\nNothing was changed.") from None
    except UnreadableError as error:
        raise UserError(f"{path}: {error}\nNothing was changed.") from None
    except AuthorError as error:
        cause = re.sub(r"\S*neuronkit-import-\w+/", "", str(error))  # The folder is gone by now.
        raise UserError(f"{cause.strip()}\nNothing was changed.") from None
    add_assignment(course, name, importer.files_of(conversion), importer.settings_of(conversion))
    files = [*importer.given, *importer.hidden]
    tool = importer.lesson.tool
    notes = [
        f"No work can fail cell {test.cell}, so everyone gets its points ({test.points:.4g}), as in {tool}."
        for test in conversion.for_everyone
        if test.points
    ]
    return ImportReport(importer.lesson, conversion, files, importer.notes + notes, blank_points)


def _read_lesson(path: Path) -> Lesson:
    notebook = read_notebook(path)
    if str(notebook.metadata.get("kernelspec", {}).get("language", "python")).lower()[:6] != "python":
        raise AuthorError(f"{path} is not in Python.")
    if not (is_otter(notebook) or is_nbgrader(notebook)):
        raise AuthorError(
            f"{path} has neither nbgrader's graded cells nor otter's `# BEGIN QUESTION` cells. Give the notebook in "
            "nbgrader's source/, or the one that you give to `otter assign`, in the format of otter 4 or later."
        )
    lesson = read_otter(notebook, path.parent) if is_otter(notebook) else read_nbgrader(notebook)
    if not lesson.tests:
        raise AuthorError(f"{path} has no test cells, so there is nothing to grade by machine.")
    if not any(
        isinstance(part, ManualQuestion) or (isinstance(part, Code) and part.is_answer) for part in lesson.parts
    ):
        raise AuthorError(
            f"{path} has no cell that is marked as an answer, so nothing shows what students are to write. "
            f"Mark the cells that hold your solutions, as {lesson.tool} needs too, and import it again."
        )
    return lesson


class _NotebookImporter:
    def __init__(self, course: Course, path: Path, name: str, unconfined: bool) -> None:
        self._course, self._path, self._name, self._unconfined = course, path, name, unconfined
        lesson = _read_lesson(path)
        self.notes: list[str] = []
        self._pasted: dict[str, bytes] = {}
        self.lesson = self._with_points(self._with_present_images(lesson))
        self.given, self.hidden = self._files_beside()
        classes = re.findall(r"(?m)^class +(\w+)", "\n".join(self._modules()))
        self.lesson = replace(self.lesson, module_classes=frozenset(classes))
        self._allowed = self._packages()

    def _with_present_images(self, lesson: Lesson) -> Lesson:
        def present(markdown: str) -> str:
            text, missing = without_missing_images(markdown, self._path.parent)
            self.notes += (f"The picture {name} is not beside the notebook, so it was left out." for name in missing)
            return with_pasted_images_as_files(text, self._pasted)

        parts = [replace(p, markdown=present(p.markdown)) if isinstance(p, Text) else p for p in lesson.parts]
        parts = [replace(p, ask=present(p.ask)) if isinstance(p, ManualQuestion) else p for p in parts]
        return replace(lesson, parts=parts)

    def _with_points(self, lesson: Lesson) -> Lesson:
        if not any(test.points for test in lesson.tests):
            self.notes.append("No test has any points in the notebook, so each was given 1.")
            for group in (part for part in lesson.parts if isinstance(part, TestGroup)):
                group.tests[:] = (replace(test, points=1.0) for test in group.tests)
        return lesson

    def _texts(self) -> Iterator[str]:
        """All that the notebook says, except in its hidden tests."""
        for part in self.lesson.parts:
            match part:
                case Text(markdown=text) | Code(code=text):
                    yield text
                case ManualQuestion():
                    yield f"{part.ask}\n{part.model * (part.kind == 'code')}"
        yield from (test.visible_code for test in self.lesson.tests)

    def _files_beside(self) -> tuple[dict[str, bytes], dict[str, bytes]]:
        """The files that the notebook names: those for students, and those for hidden tests alone."""
        in_config = self.lesson.files, self.lesson.hidden_files
        listed, secret = ("".join(f' "{name.rstrip("/")}"' for name in names) for names in in_config)
        hidden_tests = "\n".join(test.code for test in self.lesson.tests)
        public = "\n".join([*self._texts(), listed])
        # Folders that the notebook never names, such as otter's dist/, hold copies with the same names.
        words = set(re.findall(r"[\w-]+(?=[/\"'`.])", f"{public}\n{hidden_tests}\n{secret}"))
        beside = {
            name: found
            for name, found in files_in(self._path.parent)
            if not self._is_a_notebook(name) and words.issuperset(re.findall(r"([\w-]+)/", name))
        }
        given = named_files(beside, public)
        given = {name: given[name] for name in sorted(given.keys() - named_files(beside, secret).keys())}
        hidden = named_files(beside, f"{hidden_tests}\n{secret}")
        return given, {name: content for name, content in hidden.items() if name not in given}

    def _is_a_notebook(self, name: str) -> bool:
        """Jupytext keeps a copy of the notebook, solutions and all, as a script of the same name."""
        twin = self._path.with_name(name) if name == f"{self._path.stem}.py" else None
        return name.endswith(".ipynb") or bool(twin and b"# %%" in twin.read_bytes())

    def _modules(self) -> list[str]:
        return [content.decode(errors="replace") for name, content in self.given.items() if name.endswith(".py")]

    def _packages(self) -> list[str]:
        """The course's allowed imports, and every other installed package that the handout imports."""
        cells = (part.code for part in self.lesson.parts if isinstance(part, Code))
        answers = (part.model for part in self.lesson.parts if isinstance(part, ManualQuestion) and part.kind == "code")
        code = "\n".join([*cells, *answers, *self._modules()])
        listed = (found[1] or found[2] for found in _IMPORT.finditer(code))
        names = {package_of(each.split()[0]) for text in listed for each in text.split(",") if each.strip()}
        local = {Path(name).parts[0].removesuffix(".py") for name in self.given}
        wanted = sorted(names - local - _NOT_FOR_GRADED_CODE - sys.stdlib_module_names - {""})
        installed = [name for name in wanted if importlib.util.find_spec(name)]
        if missing := [name for name in wanted if name not in installed]:
            self.notes.append(f"These are not installed here, so nothing can use them: {', '.join(missing)}.")
        return list(dict.fromkeys([*self._course.config.allowed_imports, *installed]))

    def converted(self, failures: Mapping[TestPart, str], *, trial: bool = False) -> Conversion:
        conversion = Conversion(self.lesson, failures, trial=trial)
        if not any(conversion.points.values()):
            reasons = (f"  cell {each.test.cell}: the test {each.reason}." for each in conversion.left_out)
            raise AuthorError(
                "\n".join([f"No test with points in {self._path} could be carried:", *reasons, *self.notes])
            )
        return conversion

    def files_of(self, conversion: Conversion) -> dict[str, bytes]:
        solution, suite = f"solutions/{self._name}", f"autograder/suites/{self._name}"
        files = {f"{solution}/{name}": content for name, content in (self.given | self._pasted).items()}
        files |= {f"{suite}/{HIDDEN_FILES}/{name}": content for name, content in self.hidden.items()}
        files |= {f"{suite}/test_{name}.py": text.encode() for name, text in conversion.suite.items()}
        # A file is released only if the handout names it, and perhaps only a solution or a test did.
        names = ", ".join(f"`{name}`" for name in self.given if not re.search(r"\.(?:png|jpe?g|gif|svg)$", name))
        listing = f"\n# %% [markdown]\n# These files come with the assignment: {names}.\n" if names else ""
        return files | {f"{solution}/solution.py": (conversion.source + listing).encode()}

    def settings_of(self, conversion: Conversion) -> Settings:
        allowed = self._allowed if tuple(self._allowed) != self._course.config.allowed_imports else []
        settings = {"points": conversion.points, "written_points": conversion.written_points}
        return {key: value for key, value in settings.items() if value} | (
            {"allowed_imports": allowed} if allowed else {}
        )

    def failures(self) -> dict[TestPart, str]:
        """Why the notebook's own solution fails each test that it does."""
        failures: dict[TestPart, str] = {}
        while True:  # Leaving a test out changes what the later ones are given.
            trial = self.converted(failures, trial=True)
            found = dict(self._trying(trial, _Unproved, _failed_checks))
            if not found:
                return failures
            failures |= {trial.parts_by_check[check]: reason for check, reason in found.items()}

    def blank_points(self, conversion: Conversion) -> float:
        """Raises AuthorError unless the solution earns full marks."""

        def judge_blank(judge: Judge, suites: Suites) -> Judgement:
            assignment = suites.reference.assignment
            return judge.judge(Work("blank", generated_files(assignment)[f"{assignment.stem}.ipynb"])).judgement

        results = self._trying(conversion, Judge, judge_blank).exercises
        return sum(conversion.points[name] * result.fraction for name, result in results.items())

    def _trying[T](self, conversion: Conversion, kind: type[Judge], body: Callable[[Judge, Suites], T]) -> T:
        """Call `body` on the assignment, in a course of its own that is then thrown away."""
        with contextlib.ExitStack() as stack:
            root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="neuronkit-import-")))
            config = decode((self._course.root / CONFIG_NAME).read_bytes())
            config = with_entry(config, self._name, self.settings_of(conversion))
            write_files(root, self.files_of(conversion) | {CONFIG_NAME: config.encode()})
            assignment = Course(root).assignment(self._name)
            sandbox = stack.enter_context(contextlib.closing(Sandbox(assignment, unconfined=self._unconfined)))
            solution = _UnprovedSolution if kind is _Unproved else ReferenceSolution
            reference = stack.enter_context(contextlib.closing(solution(assignment)))
            return with_suites(reference, lambda suites: body(kind(suites, sandbox, stack), suites))


class _Unproved(Judge):
    """A judge for tests that the model solution may fail."""

    def use_seed(self, seed: int) -> None:
        pass


class _UnprovedSolution(ReferenceSolution):
    """A solution in which a cell may fail. That costs only the tests that need what the cell was to define."""

    def require_defined(self, name: str) -> None:
        pass


def _failed_checks(judge: Judge, suites: Suites) -> list[tuple[str, str]]:
    failed = []
    for exercise in suites.reference.assignment.exercises:
        with judge.running(suites.reference.source.at_check(exercise)) as model:
            subject = model.counting_steps()  # as slowly as when a worker proves it
            for check in suites.test_ids(exercise):
                if error := suites.error_of(exercise, check, subject):
                    failed.append((check, f"fails here with the notebook's own solution ({error})"))
    return failed
