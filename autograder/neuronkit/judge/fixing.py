"""The fix search, on a submission in the sandbox.

It runs after everything that the student is shown has been gathered, since its children see scoring inputs. Of these
runs a student learns only which edit was chosen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from neuronkit.diagnosis.candidates import EditableCode, Slip
from neuronkit.diagnosis.evidence import Evidence
from neuronkit.diagnosis.explanation import UNWRITTEN
from neuronkit.diagnosis.observations import observe
from neuronkit.diagnosis.search import ExampleSifter, FixSearch, Progress, Sifter, step_limit
from neuronkit.judge.carrying import Verdict
from neuronkit.judge.suites import Run, Suites
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import ExerciseResult
from neuronkit.runtime.calls import Step
from neuronkit.sandbox.runner import NeverLoadsError
from neuronkit.source.document import UnreadableError
from neuronkit.source.submission import Source

_NOT_SEARCHED = ("import", "forbidden", "memory", "crash")


class SuiteSifter:
    """Sifts on the hidden tests, where no public example shows the fault. Only code that passes all is promising."""

    def __init__(self, suites: Suites, exercise: str, verdict: Verdict) -> None:
        self._suites, self._exercise, self._verdict = suites, exercise, verdict
        self._tests = suites.test_ids(exercise)

    def sift(self, patches: Sequence[Sequence[Step]], first: int | None) -> list[Progress]:
        return [self._sift(patch, first) for patch in patches]

    def _sift(self, patch: Sequence[Step], first: int | None) -> Progress:
        try:
            if first is not None and not (run := self._run(patch, self._tests[first])).passed:
                return _progress(run, 0, first)
            run = self._run(patch, "")
        except AuthorError:  # A test broke on what an edit gave, which is nobody's work.
            return Progress(0, first or 0)
        failing = [number for number, check in enumerate(run.checks) if not check.passed]
        return _progress(run, run.share, failing[0] if failing else 0)

    def _run(self, patch: Sequence[Step], only: str) -> Run:
        steps = self._suites.model_steps[self._exercise]
        subject = self._verdict.submission.patched(self._verdict.replaced, lambda call: step_limit(call, steps), patch)
        return self._suites.run(self._exercise, subject, only=only, brief=True)

    def nearness(self, progress: Progress) -> list[int]:
        return []


def _progress(run: Run, share: float, failing: int) -> Progress:
    stage = run.differences[0].kind if run.differences else "values"
    outcome = next((outcome for outcome in run.outcomes if outcome.trouble == stage), None)
    return Progress(share, failing, stage, outcome, run.passed, sum(outcome.steps for outcome in run.outcomes))


class FixFinder:
    """Finds the fixes of one submission, in the lesson's order, so that a slip in a shared helper is paid for once."""

    def __init__(self, suites: Suites, verdicts: Mapping[str, Verdict]) -> None:
        self._suites, self._reference, self._verdicts = suites, suites.reference, verdicts
        self._paid: list[Slip] = []

    def with_fix(self, exercise: str, result: ExerciseResult, evidence: Evidence | None) -> ExerciseResult:
        verdict, examples = self._verdicts[exercise], self._reference.examples
        # A variable, or a function with no parameters, is an answer, and an edit of it would be another answer.
        names = [name for name in self._names_of([exercise]) if name in examples and examples[name].parameters]
        if verdict.passed or not names or result.trouble in _NOT_SEARCHED:
            return result
        order = list(self._verdicts)
        failed = [each for each in order if not self._verdicts[each].passed]
        earlier, later = failed[: failed.index(exercise)], failed[failed.index(exercise) + 1 :]
        if result.trouble in ("syntax", *UNWRITTEN):  # Nothing shows which earlier functions such code uses.
            stand_ins = (name for name in self._names_of(earlier) if name in examples and name not in names)
            verdict = replace(verdict, replaced=frozenset(filter(self._reference.can_stand_in, stand_ins)))
        stubs = " ".join(examples[name].signature for name in names)
        code = EditableCode(verdict.submission.source, names, stubs, self._names_of(later))
        sifter = self._sifter(exercise, names, verdict, evidence)
        earned = 0.0 if verdict.spoils else verdict.run.share
        search = FixSearch(code, sifter, partial(self._share, exercise, verdict), earned, bool(result.diagnoses))
        if not (found := search.run([observe(evidence)[0]] if evidence else (), self._paid)):
            return result
        self._paid += (slip for slip in found[1] if not slip.is_paid)
        return replace(result, fix=found[0])

    def _names_of(self, exercises: Sequence[str]) -> list[str]:
        return [name for exercise in exercises for name in self._reference.assignment.names_of(exercise)]

    def _sifter(self, exercise: str, names: Sequence[str], verdict: Verdict, evidence: Evidence | None) -> Sifter:
        examples = evidence.examples if evidence else self._reference.examples[names[0]]
        if verdict.spoils or not examples.cases or (evidence and not evidence.first_fault):
            return SuiteSifter(self._suites, verdict.spoils or exercise, verdict)
        try_each = partial(verdict.submission.try_edits, examples.function, verdict.replaced)
        return ExampleSifter(examples, try_each, self._suites.model_steps[exercise])

    def _share(self, exercise: str, verdict: Verdict, mended: Source) -> float:
        """What the mended work earns as a submission of its own. If it spoilt a later exercise, that counts too."""
        try:
            submission, exercises = verdict.submission.with_source(mended), filter(None, [exercise, verdict.spoils])
            runs = (self._suites.run(each, submission.patched(verdict.replaced), brief=True) for each in exercises)
            return min(run.share for run in runs)
        except AuthorError, NeverLoadsError, UnreadableError:
            return 0.0
