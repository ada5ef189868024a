"""Errors carried forward: an exercise keeps its best score, with or without working versions of what went before."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from neuronkit.judge.submission_runner import PatchedSubmission, SubmissionRunner
from neuronkit.judge.suites import Run, Suites
from neuronkit.model.records import Check
from neuronkit.runtime.failure_kind import STOPPERS

_MIXED_UP_TO = 4  # with more failed functions than this, trying each mixture would take too long
_SHARE_FOR_LATER_USE = 0.25  # beside 1 for all of a function's own tests


@dataclass(frozen=True)
class Verdict:
    """How one exercise was scored."""

    submission: SubmissionRunner
    run: Run
    replaced: frozenset[str]
    helped: bool  # it did better than with the student's own earlier functions
    spoils: str = ""  # a later exercise that fails because of this one, although this one passes its own tests

    @property
    def stopped(self) -> bool:
        return any(outcome.trouble in STOPPERS for outcome in self.run.outcomes)

    @property
    def passed(self) -> bool:
        return self.run.passed and not self.spoils

    def shown(self) -> PatchedSubmission:
        """The work as it was scored, for runs whose results its student may see."""
        return self.submission.without_prelude.patched(self.replaced)

    def checks(self, exercise: str) -> tuple[Check, ...]:
        if not self.spoils:
            return self.run.checks
        share = _SHARE_FOR_LATER_USE * self.run.earned
        reason = f"Your `{self.spoils}` fails with your `{exercise}`, and passes with a working one."
        title = "Works for the later functions that use it"
        return *self.run.checks, Check(f"{exercise}.later_use", title, share, False, reason)


def judge_exercise(
    suites: Suites, submission: SubmissionRunner, exercise: str, earlier: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    """The exercise's verdict, and a new one for an earlier function if that turns out to be at fault."""
    assignment = suites.reference.assignment
    names = assignment.names_of(exercise)
    # The earlier exercise that last marked each name. What this exercise marks never gives way.
    owners = {name: each for each in earlier if each != exercise for name in assignment.names_of(each)}
    upstream = frozenset[str]().union(*map(submission.upstream, names)).intersection(owners).difference(names)
    failed = frozenset(name for name in upstream if not earlier[owners[name]].passed)
    stoppers = frozenset(name for name in failed if earlier[owners[name]].stopped)
    best = _without_the_failed(suites, submission, exercise, failed, stoppers)
    raised = any(outcome.trouble for outcome in best.run.outcomes)
    if best.run.passed or best.stopped or upstream == failed or (raised and not failed):
        return {exercise: best}
    # An earlier function can pass and still be the cause: it may be built round a wrong one's habits, or be rounded
    # finely enough for its own tests and too coarsely for this use. With none that failed, only a full cure counts.
    run = suites.run(exercise, submission.patched(upstream), stop_at_failure=not failed)
    if failed or not run.passed:
        return {exercise: Verdict(submission, run, upstream, True) if failed and run.earned > best.run.earned else best}
    cured, cause = _cured_by_the_fewest(suites, submission, exercise, upstream)
    # No handout promises that a function will serve for whatever a student computes an answer with.
    if exercise not in assignment.code_exercises:
        return {exercise: cured}
    return {exercise: cured, owners[cause]: replace(earlier[owners[cause]], spoils=exercise)}


def _cured_by_the_fewest(
    suites: Suites, submission: SubmissionRunner, exercise: str, upstream: frozenset[str]
) -> tuple[Verdict, str]:
    """The verdict and the cause: the first function that cures the exercise when it is replaced, with those before."""
    ordered = [name for name in suites.reference.assignment.functions if name in upstream]
    for count, cause in enumerate(ordered, start=1):  # noqa: B007
        run = suites.run(exercise, submission.patched(ordered[:count]), stop_at_failure=count < len(ordered))
        if run.passed:
            break
    return Verdict(submission, run, frozenset(ordered[:count]), True), cause


def _without_the_failed(
    suites: Suites, submission: SubmissionRunner, exercise: str, failed: frozenset[str], stoppers: frozenset[str]
) -> Verdict:
    # Running a function that is known to hang would only cost another time limit.
    own = suites.run(exercise, submission.patched(stoppers), stop_at_failure=failed != stoppers)
    if own.passed or failed == stoppers:
        return Verdict(submission, own, stoppers, bool(stoppers))
    best = Verdict(submission, suites.run(exercise, submission.patched(failed)), failed, True)
    return best if best.run.passed else _best_mixture(suites, exercise, best, stoppers)


def _best_mixture(suites: Suites, exercise: str, best: Verdict, stoppers: frozenset[str]) -> Verdict:
    """A student may lean on one of their wrong functions, say its order of results, and be let down by another."""
    optional = sorted(best.replaced - stoppers)
    sizes = range(len(optional) if len(optional) <= _MIXED_UP_TO and not best.stopped else 1)
    own = None
    for replaced in (stoppers.union(chosen) for size in sizes for chosen in combinations(optional, size)):
        run = suites.run(exercise, best.submission.patched(replaced))
        own = own or run
        if run.earned > best.run.earned:
            best = replace(best, run=run, replaced=replaced)
        if run.passed:
            break
    return replace(best, helped=bool(stoppers) or (own is not None and best.run.earned > own.earned))
