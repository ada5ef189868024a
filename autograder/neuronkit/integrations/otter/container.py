"""What the zip's `run_autograder` runs, on Gradescope and under `otter grade`.

It does not go through otter's runner, which gives up on a second notebook, a damaged one or a helper beside a script.
"""

import json
import sys
import traceback
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from neuronkit.integrations.otter.grading import NOT_GRADED, grade_folder, notice, results_json
from neuronkit.model.errors import KitError
from neuronkit.model.files import write_atomically

_KEPT = "The results of your earlier submission stand for now."
_ZERO = "The 0 is not a mark for your work."


def main(root: Path, assignment_name: str) -> None:
    (root / "results" / "results.json").unlink(missing_ok=True)
    path = root / "submission_metadata.json"
    # otter's Dockerfile leaves the metadata empty.
    if path.is_file() and b"created_at" in (metadata := path.read_bytes()):
        _for_gradescope(root, assignment_name, json.loads(metadata).get("previous_submissions") or [])
    else:
        _for_otter_grade(root, assignment_name)


def _for_gradescope(root: Path, assignment_name: str, previous: list[dict[str, Any]]) -> None:
    """A fault leaves no results and exits non-zero, which Gradescope reports as a failed run.

    Gradescope shows nothing of a result that has no score, and keeps the score of the last upload.
    """
    try:
        graded = replace(grade_folder(root, assignment_name), is_in_doubt=False)
    except KitError as error:
        sys.exit(f"Error: {error}")
    results = results_json(graded)
    if graded.is_blank and (earlier := _last_scored(previous)):
        cause = graded.problem or graded.files
        tests = [test for test in earlier["tests"] if test.get("name") != NOT_GRADED]
        results |= {
            "score": earlier["score"],
            "output": f"NOT GRADED. {cause} {_KEPT}",
            "tests": [notice(cause), *tests],
        }
    elif graded.problem:
        results |= {"score": 0, "output": f"{results['output']} {_ZERO}"}
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=2))


def _last_scored(previous: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The results of the latest upload that earned any points."""
    in_order = sorted(previous, key=lambda each: datetime.fromisoformat(each["submission_time"]), reverse=True)
    results = (each.get("results") or {} for each in in_order)
    return next((each for each in results if each.get("score") and each.get("tests")), None)


def _for_otter_grade(root: Path, assignment_name: str) -> None:
    """A fault is reported as a result with no score, since otter gives a failed run a total of 0."""
    graded, cause = None, ""
    try:
        graded = grade_folder(root, assignment_name)
        write_atomically(root / "results" / "results.json", json.dumps(results_json(graded), indent=2))
    except Exception as error:
        cause = str(error) if isinstance(error, KitError) else traceback.format_exc()
        print(f"Error: {cause}", file=sys.stderr)
    # Imported only now: otter brings pandas, and until here the memory was needed for the student's code.
    from neuronkit.integrations.otter.plugin import no_score, otter_results, pickled

    write_atomically(root / "results" / "results.pkl", pickled(otter_results(graded) if graded else no_score(cause)))
