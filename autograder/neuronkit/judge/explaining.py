"""From an exercise's verdict to what its student is told. Every child here is fresh, and sees no scoring input."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from neuronkit.diagnosis import catalogue
from neuronkit.diagnosis.evidence import Evidence
from neuronkit.diagnosis.explanation import UNWRITTEN, explain_by_examples, explain_by_reading
from neuronkit.judge.carrying import Verdict
from neuronkit.judge.notebook_tests import with_visible_test
from neuronkit.judge.public_seed import with_new_example
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.student import Student, StudentFunction
from neuronkit.judge.suites import Run, Suites
from neuronkit.model.records import Diagnosis, ExerciseResult
from neuronkit.runtime.answers import is_blank
from neuronkit.runtime.calls import Outcome, Subject
from neuronkit.runtime.compare import describe_failure, show
from neuronkit.runtime.examples import CHANGED

_LONGEST_ANSWER = 2_000
_UNFINISHED = "It is worked out by code that did not finish within the time limit."


def explain(suites: Suites, exercise: str, verdict: Verdict) -> tuple[ExerciseResult, Evidence | None]:
    """The result, and the function's results on the public examples if they were needed."""
    reference, source = suites.reference, verdict.submission.source
    carried = tuple(name for name in reference.assignment.functions if name in verdict.replaced and verdict.helped)
    result = ExerciseResult(verdict.checks(exercise), carried=carried)
    if verdict.passed:
        return result, None
    if exercise not in reference.assignment.code_exercises:
        return _with_behaviour(_explain_answers(reference, exercise, result, verdict)), None
    name = name_at_fault(reference.assignment.names_of(exercise), verdict.run)
    result = explain_by_reading(_from_scoring(replace(result, code=source.code_of(name)), verdict), source, name)
    if not reference.is_definition(name) and verdict.submission.needs_unfinished_code(name):
        result = replace(result, trouble="timeout", problem=_UNFINISHED)
    if refusal := source.refusal(name):
        result = replace(result, problem=describe_failure(refusal).detail, place=source.place(*refusal.trace[0]))
    if result.trouble == "syntax":
        result = replace(result, checks=tuple(replace(check, reason="", evidence="") for check in result.checks))
    is_unwritten = result.trouble in UNWRITTEN and result.diagnoses
    if result.trouble in ("syntax", "timeout", "forbidden") or is_unwritten or verdict.spoils:
        return _with_behaviour(result), None
    subject = verdict.shown()
    is_imported = exercise in reference.visible_tests  # Its tests take no `rng`, so no seed gives them public inputs.
    if is_imported and result.trouble not in UNWRITTEN:
        result = with_visible_test(result, reference, exercise, subject)
    evidence = Evidence(reference.examples[name], subject)
    result = explain_by_examples(result, source, evidence, partial(catalogued_mistake, reference, subject))
    if not evidence.first_fault and not is_imported and result.trouble not in UNWRITTEN:
        result = with_new_example(suites, exercise, name, result, verdict)
    known = next((known for known in reference.mistakes if known.diagnosis in result.diagnoses), None)
    result = replace(result, floor=known.floor, cap=known.cap) if known else result
    return _with_behaviour(result, evidence.seen), evidence


def name_at_fault(names: Sequence[str], run: Run) -> str:
    """Of an exercise's graded names, the one that the first failed test used last."""
    return next((name for name in run.blamed if name in names), names[-1])


def catalogued_mistake(reference: ReferenceSolution, subject: Subject, evidence: Evidence) -> Diagnosis | None:
    """The first of the assignment's known mistakes that the function shows."""
    for known in reference.mistakes_in(evidence.examples.function):
        if known.recognise is None:
            if evidence.fits(known):
                return known.diagnosis
            continue
        with reference.blaming_the_author(), contextlib.suppress(AssertionError):
            if known.recognise(StudentFunction(Student(reference, subject), known.function), evidence):
                return known.diagnosis
    return None


def _from_scoring(result: ExerciseResult, verdict: Verdict) -> ExerciseResult:
    """Of the scoring runs a student learns only the kind of failure: a line or an error could spell out an input."""
    kinds = {difference.kind for difference in verdict.run.differences}
    if kinds == {CHANGED.kind} and verdict.run.earned:
        result = replace(result, diagnoses=(catalogue.CHANGES_ARGUMENTS,))
    troubled = [outcome for outcome in verdict.run.outcomes if outcome.trouble in kinds]
    if not troubled:
        return replace(result, problem=next(check.reason for check in result.checks if not check.passed))
    worst = next((outcome for outcome in troubled if outcome.trouble == "timeout"), troubled[0])
    return replace(result, trouble=worst.trouble, problem=describe_failure(worst).summary)


def _explain_answers(
    reference: ReferenceSolution, exercise: str, result: ExerciseResult, verdict: Verdict
) -> ExerciseResult:
    source, names = verdict.submission.source, reference.assignment.names_of(exercise)
    failed = [check.id for check in result.checks if not check.passed]
    given = {name: outcome.value for name, outcome in verdict.run.record if isinstance(name, str)}
    answers = {name: _as_json(given.get(name)) for name in names if f"{exercise}.{name}" in failed}
    result = replace(
        result,
        code="\n".join(filter(None, map(source.code_of, names)))[:20_000],
        answers={name: answer for name, answer in answers.items() if not is_blank(answer)},
    )
    if broken := next(filter(None, map(source.syntax_error, names)), None):
        problem = f"Python cannot read your answer to {broken.name}: {broken.message.rstrip('.')}."
        return replace(result, trouble="syntax", problem=problem, place=source.place(broken.section, broken.line))
    if all(outcome.value is None and not outcome.trouble for outcome in verdict.run.outcomes):
        return replace(result, trouble="blank", problem="Nothing is answered yet.")
    verb = "is" if len(failed) == 1 else "are"
    return replace(result, problem=f"{len(failed)} of the {len(result.checks)} answers {verb} not right yet.")


def _as_json(answer: Any) -> object:
    """The answer as text, a number or lists of those, or None if it is long or anything else."""

    def simpler(value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        return value.tolist() if isinstance(value, np.ndarray) else float(value)

    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if len(text := json.dumps(answer, default=simpler, allow_nan=False)) <= _LONGEST_ANSWER:
            return json.loads(text)
    return None


def _with_behaviour(result: ExerciseResult, seen: Sequence[Outcome] = ()) -> ExerciseResult:
    failures = [(check.id, check.reason) for check in result.checks if not check.passed]
    failures += [(result.example.call, result.example.actual)] if result.example and not seen else []
    values = [(outcome.trouble, outcome.error, show(outcome.value, digits=4)) for outcome in seen]
    text = repr((result.trouble, failures, values))
    return replace(result, behaviour=hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16])
