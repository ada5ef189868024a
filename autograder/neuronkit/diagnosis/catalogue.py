"""Known mistakes: each is a wrong function, with words for the student."""

import contextlib
import io
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from neuronkit.model.records import Diagnosis
from neuronkit.runtime.examples import Examples, Prediction
from neuronkit.runtime.interpreter import serving

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    diagnosis: Diagnosis
    versions: tuple[Function, ...]
    recognise: Function | None
    place: str = ""  # its file and line
    floor: float = 0.0
    cap: float = 1.0
    _predictions: list[Prediction] = field(default_factory=list)

    @property
    def function(self) -> str:
        return self.diagnosis.id.partition(".")[0]

    def predictions(self, examples: Examples) -> list[Prediction]:
        """For each wrong version, its results on the function's public examples."""
        # A function with no parameters is an answer, and a nearly right one would give the right one away.
        if not self._predictions and examples.parameters:
            programs = (serving(self.function, wrong) for wrong in self.versions)
            with contextlib.redirect_stdout(io.StringIO()):
                self._predictions.extend(examples.predict([*map(program.call, examples.calls)]) for program in programs)
        return self._predictions


@dataclass(frozen=True)
class Symptoms:
    """A mistake as the self-check knows it: what its wrong versions give, and nothing of their code."""

    diagnosis: Diagnosis
    results: list[Prediction]

    def predictions(self, examples: Examples) -> list[Prediction]:
        return self.results


def mistake(
    id: str,
    *,
    what: str,
    why: str,
    hint: str,
    variants: Sequence[Mapping[str, Any]] = ({},),
    recognise: Function | None = None,
    floor: float = 0.0,
    cap: float = 1.0,
) -> Callable[[Function], Mistake]:
    """Catalogue the decorated function as a wrong version of the function that `id` starts with.

    It is named when a student's results on the public examples are those of the wrong version, called with any one
    of `variants` as keywords. For a whole family of behaviours, `recognise(function, evidence)` decides instead.
    Work that is found to make it earns at least `floor`, and at most `cap`, of the exercise's points.
    """
    if not 0 <= floor <= cap <= 1:
        raise ValueError("`floor` and `cap` are shares from 0 to 1, and the floor may not be above the cap.")
    caller = sys._getframe(1)
    place = f"{caller.f_code.co_filename}, line {caller.f_lineno}"
    return lambda wrong: Mistake(
        Diagnosis(id, what, why, hint), tuple(partial(wrong, **v) for v in variants), recognise, place, floor, cap
    )


CHANGES_ARGUMENTS = Diagnosis(
    "any.mutates-arguments",
    "Your function returns the right result, but it changes an argument that it was given.",
    "Arrays and lists are shared, not copied, so the caller's data is now different and later results go wrong.",
    "Look for `+=`, `out=` or `[...] =` applied to an argument. Work on a new array, or on a copy.",
)
RETURNS_NOTHING = Diagnosis(
    "any.returns-nothing",
    "Your function gives back nothing: calling it results in None.",
    "`print` shows a value to you, but only `return` hands it to the code that called the function.",
    "Make sure that every path through the function ends in `return`, indented inside the function.",
)


def reads_global(names: Sequence[str]) -> Diagnosis:
    listed = " and ".join(f"`{name}`" for name in names)
    return Diagnosis(
        "any.reads-global",
        f"Your function reads {listed} from outside itself, where it should use what it was given.",
        "That works while your notebook holds the same data, and fails on any other.",
        "Check that each name in the function is a parameter, or is computed from one inside the function.",
    )


def wrong_name(function: str, found: str) -> Diagnosis:
    return Diagnosis(
        "any.wrong-name",
        f"You wrote a function called `{found}`, but the name that is graded is `{function}`.",
        "Other code, the grader included, finds a function by its exact name, capitals and underscores too.",
        f"Rename it to `{function}`, and take out any unfinished function of that name.",
    )


def in_markdown(function: str) -> Diagnosis:
    return Diagnosis(
        "any.in-markdown-cell",
        f"`{function}` is in a text cell, not in a code cell.",
        "Markdown and raw cells are shown but never run, so Python does not know the function.",
        "Change the cell's type to Code, then restart and run all cells.",
    )
