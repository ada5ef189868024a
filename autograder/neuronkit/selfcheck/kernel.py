"""The self-check inside a notebook, where the work is in memory and there may be no file."""

import contextlib
import json
import os
import sys
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from neuronkit.runtime.imports import is_allowed
from neuronkit.selfcheck.examiner import Examiner
from neuronkit.selfcheck.findings import Finding, State, figures_finding, report, report_html
from neuronkit.selfcheck.public_spec import PublicSpec
from neuronkit.selfcheck.running import hushed, in_memory, loaded, work_in
from neuronkit.source.document import UnreadableError
from neuronkit.source.statements import imported_modules
from neuronkit.source.submission import Source

_STATES = "_self_check_states"  # the name, in the notebook's namespace, of each exercise's latest state


def check_namespace(spec: PublicSpec, namespace: dict[str, Any], exercise: str | None) -> None:
    question = spec.assignment.id_question
    if question and exercise == question.name:
        _show([figures_finding(spec.assignment, question.name, namespace.get(question.name))], {}, namespace)
    elif exercise is None or exercise in spec.exercises:
        with hushed(), _nothing_displayed(namespace):
            session = _Session(spec, namespace)
            findings = [session.examine(name) for name in ([exercise] if exercise else spec.exercises)]
        states = namespace.setdefault(_STATES, {})
        states.update({finding.exercise: finding.state for finding in findings})
        _show(findings, {name: states.get(name, "unwritten") for name in spec.exercises}, namespace)
    else:
        print(f"This self-check is for {spec.assignment.name}, whose exercises are {', '.join(spec.exercises)}.")


def _show(findings: list[Finding], progress: dict[str, State], namespace: dict[str, Any]) -> None:
    """A notebook shows the HTML, and a terminal the text."""
    text = report(findings)
    if os.environ.get("NBGRADER_VALIDATING"):  # nbgrader's Validate notices a failure only on stderr
        print(text, file=sys.stdout if all(finding.passed for finding in findings) else sys.stderr)
    elif "get_ipython" in namespace:
        from IPython.display import display

        display({"text/plain": text, "text/html": report_html(findings, progress)}, raw=True)  # type: ignore[no-untyped-call]
    else:
        print(text)


def _nothing_displayed(namespace: dict[str, Any]) -> Any:
    """A function that plots would otherwise bury the result under a figure for each example."""
    if "get_ipython" not in namespace:
        return contextlib.nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)


class _Session:
    def __init__(self, spec: PublicSpec, namespace: dict[str, Any]) -> None:
        self._spec, self._source = spec, _history(spec, namespace)
        self._memory = Examiner(spec, in_memory(spec.assignment, namespace), self._source)

    def examine(self, exercise: str) -> Finding:
        """What is in memory decides, except where the grader's way of loading makes a difference.

        The grader forgives a name that a demo overwrote, or an import that failed; and it withholds other imports.
        """
        finding = self._memory.examine(exercise)
        if self._source and (finding.trouble in ("missing", "raised") or self._imports_more(self._source)):
            second = self._replayed.examine(exercise)
            if second.trouble == "import" or (finding.trouble and (second.passed or second.trouble == finding.trouble)):
                return second
        if finding.trouble == "missing" and not finding.details:
            return replace(finding, details=("Has its cell been run since the kernel started?",))
        return finding

    @cached_property
    def _replayed(self) -> Examiner:
        assert self._source
        return Examiner(self._spec, loaded(self._spec.assignment, self._source), self._source)

    def _imports_more(self, source: Source) -> bool:
        modules = imported_modules(source.program.kept)
        return not all(is_allowed(module, self._spec.assignment.allowed_imports) for module in modules)


def _history(spec: PublicSpec, namespace: dict[str, Any]) -> Source | None:
    """The cells that have been run, as one notebook, each under the number that Jupyter shows beside it."""
    try:
        inputs = namespace["get_ipython"]().history_manager.input_hist_raw[1:]
        content = json.dumps({"cells": [{"cell_type": "code", "source": text} for text in inputs]})
        return Source(spec.assignment, work_in(Path.cwd(), "history.ipynb", content.encode()), spec.data)
    except (KeyError, AttributeError, UnreadableError):
        return None
