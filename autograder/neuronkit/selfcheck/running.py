"""Running a student's code in this very process: in silence, within limits, and loaded as the grader loads it."""

import builtins
import contextlib
import importlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from neuronkit.model.assignment import Assignment
from neuronkit.model.records import Work
from neuronkit.runtime.calls import MAIN, Call, Outcome
from neuronkit.runtime.interpreter import Interpreter
from neuronkit.selfcheck.watchdog import OutOfTime, Watchdog
from neuronkit.source.submission import Source


class LocalProgram(Interpreter):
    """The student's code in this process, under a watchdog."""

    def __init__(self, assignment: Assignment, steps: Sequence[Any]) -> None:
        super().__init__(steps, assignment.functions, assignment.allowed_imports)
        self._watchdog = Watchdog(assignment.limits)
        # Looked up at each call, since a visible test may have replaced them.
        self._builtins["input"] = lambda *args: builtins.input(*args)
        self._builtins["print"] = lambda *args, **kwargs: builtins.print(*args, **kwargs)

    def before(self, number: int) -> None:
        self._watchdog.stop()  # Importing a helper module starts its steps inside one of ours.
        self._watchdog.start()

    def after(self, namespace: dict[str, Any]) -> None:
        self._watchdog.stop()

    def call(self, call: Call, step_limit: int = 0) -> Outcome:
        try:
            with self._watchdog.watching():
                outcome = super().call(call, step_limit)
        except (OutOfTime, MemoryError):
            self._watchdog.stop()  # It struck just as the call ended, and may have cut its own stopping short.
            return Outcome(trouble="timeout")
        return replace(outcome, trouble="timeout") if outcome.message == str(OutOfTime()) else outcome


def loaded(assignment: Assignment, source: Source) -> LocalProgram:
    for package in source.packages_used:
        # The grader does not charge for the time that an allowed package takes to import.
        with contextlib.suppress(ImportError):
            importlib.import_module(package)
    program = LocalProgram(assignment, source.program.steps)
    program.load()
    return program


def in_memory(assignment: Assignment, namespace: dict[str, Any]) -> LocalProgram:
    program = LocalProgram(assignment, [])
    program.namespaces[MAIN] = namespace
    return program


def work_in(folder: Path, filename: str, content: bytes) -> Work:
    """With those of the modules in the folder that it may import."""
    beside = {path.stem: path for path in folder.glob("*.py") if path.name not in (filename, "selfcheck.py")}
    helpers: dict[str, bytes] = {}
    while named := (beside.keys() - helpers.keys()) & _words(content, *helpers.values()):
        helpers.update({name: beside[name].read_bytes() for name in named})
    return Work(filename, content, helpers)


def _words(*contents: bytes) -> set[str]:
    return set(re.findall(r"\w+", b" ".join(contents).decode(errors="ignore").replace("\\n", " ")))


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """Student code may print, wait for typing or try to end Python, and the report must still appear."""
    saved = sys.stdin, sys.stdout, sys.stderr, os._exit
    with Path(os.devnull).open("r+", encoding="utf-8", errors="replace") as nowhere:
        sys.stdin = sys.stdout = sys.stderr = nowhere
        os._exit = sys.exit  # type: ignore[assignment]
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, os._exit = saved
