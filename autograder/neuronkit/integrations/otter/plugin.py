"""The plugin that the zip's otter_config.json names.

otter imports this while it stands in the student's folder, which is on the import path of an interactive Python.
So until that folder is left, nothing may be imported that otter has not imported already.
"""

import os
from functools import partial
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.runners import python_runner
from otter.test_files import GradingResults


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        root = Path(self.submission_path).parents[1]
        # Next, otter would unpickle any .OTTER_LOG in the working folder. It goes back to its own folder afterwards.
        os.chdir(root / "source")
        results = _grade(root, self.plugin_config["assignment"])
        # No event of otter's can call off its kernel, which would take longer to start than grading takes.
        python_runner.grade_notebook = partial(_instead_of_the_kernel, python_runner.grade_notebook, self, results)


def _instead_of_the_kernel(stock: Any, plugin: Plugin, results: GradingResults, path: str, **options: Any) -> Any:
    """Stands in for one call. Should otter have failed before making it, the next call is another zip's."""
    python_runner.grade_notebook = stock
    is_ours = plugin in getattr(options["plugin_collection"], "_plugins", ())
    return results if is_ours else stock(path, **options)


def _grade(root: Path, assignment_name: str) -> GradingResults:
    from neuronkit.integrations.otter.gradescope import results_json
    from neuronkit.integrations.otter.grading import grade_folder
    from neuronkit.integrations.otter.results import otter_results

    graded = grade_folder(root, assignment_name)
    results = otter_results(graded, _Results)
    results.as_json = results_json(graded)
    return results


class _Results(GradingResults):  # type: ignore[misc]
    """otter's own JSON has no way to ask for plain text, nor to show results at once."""

    as_json: dict[str, Any]

    def to_gradescope_dict(self, ag_config: Any) -> dict[str, Any]:
        return self.as_json
