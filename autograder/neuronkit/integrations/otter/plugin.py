"""The plugin that the zip's otter_config.json names, and all else that touches otter.

Two things here are not otter's public interface: replacing `grade_notebook`, and making test files by hand.
tests/integrations/test_internals.py fails if either moves.

otter imports this while it stands in the student's folder, which is on the import path of an interactive Python.
So until that folder is left, nothing may be imported that otter has not imported already.
"""

import math
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dill
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.runners import python_runner
from otter.test_files import GradingResults, TestCase, TestFile
from otter.test_files.abstract_test import TestCaseResult
from otter.test_files.exception_test import ExceptionTestFile

if TYPE_CHECKING:
    from neuronkit.integrations.otter.grading import Graded
    from neuronkit.model.records import Mark


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        root = Path(self.submission_path).parents[1]
        # Next, otter would unpickle any .OTTER_LOG in the working folder. It goes back to its own folder afterwards.
        os.chdir(root / "source")
        results = _grade(root, self.plugin_config["assignment"])
        # No event of otter's can call off its kernel, which would take longer to start than grading takes.
        python_runner.grade_notebook = partial(_instead_of_the_kernel, python_runner.grade_notebook, self, results)

    def identify(self) -> Plugin:
        """An event of our own, by which a collection of plugins shows whether it holds this one."""
        return self


def _instead_of_the_kernel(stock: Any, plugin: Plugin, results: GradingResults, path: str, **options: Any) -> Any:
    """Stands in for one call. Should otter have failed before making it, the next call is another zip's."""
    python_runner.grade_notebook = stock
    plugins = options["plugin_collection"]
    return results if plugins and plugin in plugins.run("identify") else stock(path, **options)


def _grade(root: Path, assignment_name: str) -> GradingResults:
    from neuronkit.integrations.otter.grading import grade_folder, results_json

    graded = grade_folder(root, assignment_name)
    results = otter_results(graded, _Results)
    results.as_json = results_json(graded)
    return results


class _Results(GradingResults):  # type: ignore[misc]
    """otter's own JSON has no way to ask for plain text, nor to show results at once."""

    as_json: dict[str, Any]

    def to_gradescope_dict(self, ag_config: Any) -> dict[str, Any]:
        return self.as_json


def otter_results(graded: Graded, kind: type[GradingResults] = GradingResults) -> GradingResults:
    """The result as otter's own objects, so that it can be unpickled where neuronkit is not installed."""
    from neuronkit.feedback.text import exercise_text, summary_text

    grade, feedback = graded.grade, graded.feedback
    if graded.problem:
        return no_score(graded.problem, kind)
    files = [
        _test_file(name, grade.marks[name], exercise_text(grade, name, feedback), result.passed)
        for name, result in grade.judgement.exercises.items()
    ]
    results = kind(files)
    results.set_output(summary_text(grade, feedback))
    return results


def no_score(cause: str, kind: type[GradingResults] = GradingResults) -> GradingResults:
    """A failed result whose total is not a number, and so an empty cell in final_grades.csv. otter's own has 0."""
    # dill stores a class that is made here by value, so that it too can be read without neuronkit.
    unscored: type[GradingResults] = type("NoScore", (kind,), {"total": math.nan, "percent": math.nan})
    return unscored.without_results(ValueError(f"Not graded. {cause}"))


def pickled(results: GradingResults) -> bytes:
    """results.pkl, as `otter grade` reads it."""
    return bytes(dill.dumps(results))


def _test_file(name: str, mark: Mark, text: str, passed: bool) -> TestFile:
    case = TestCase(name, body="", hidden=False, points=mark.max, success_message=None, failure_message=None)
    file = ExceptionTestFile(name, name, [case], all_or_nothing=False)
    file.test_case_results = [TestCaseResult(case, text, passed)]
    file.update_score(mark.score)
    return file
