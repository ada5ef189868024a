"""Running one submission in its confined child, with or without working versions of its earlier functions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from neuronkit.judge.reference import ReferenceSolution
from neuronkit.runtime.calls import Call, Outcome, Step, Trial
from neuronkit.runtime.codec import Opaque
from neuronkit.sandbox.child import LimitError
from neuronkit.sandbox.runner import LoadState, Runner
from neuronkit.sandbox.sandbox import Sandbox
from neuronkit.source.submission import Source

_REMEMBERED_BYTES = 32 * 2**20
_LIMITS_PER_FUNCTION = 12  # all of a function's calls together may take this many time limits
_BLOW_UPS = 2
_NO_STEP_LIMIT = 10**15


class WorkingVersions:
    """The model solution, for a student's child to call back to.

    The student chooses the arguments, so it runs in a confined child of its own, under the same limits.
    """

    def __init__(self, sandbox: Sandbox, reference: ReferenceSolution) -> None:
        self._reference, self._is_stateless = reference, reference.source.program.is_stateless
        self._runner, self._program = Runner(sandbox, reference.assignment, self), LoadState(reference.source.program)
        self._replies: dict[bytes, bytes] = {}
        self._size = 0
        self._holds_state = False

    def describe(self, name: str) -> tuple[Sequence[str], bool]:
        return self._reference.parameters[name], self._is_stateless(name)

    def reply(self, request: bytes, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bytes:
        if request in self._replies:
            return self._replies[request]
        [(outcome, _)] = self._runner.try_each(self._program, frozenset(), [Trial(Call(name, args, kwargs))], False)
        if outcome.trouble == "timeout":
            raise LimitError("timeout")  # The student's call asked for it, and is the one that ran out of time.
        if outcome.trouble:
            outcome = Outcome(trouble="raised", error=outcome.error or "RuntimeError", message=outcome.message)
        reply = replace(outcome, trace=()).encoded(lambda opaque: Opaque(opaque.description))
        self._holds_state |= not self._is_stateless(name)
        if self._is_stateless(name) and not outcome.trouble:
            if self._size > _REMEMBERED_BYTES:
                self._replies, self._size = {}, 0
            self._replies[request] = reply
            self._size += len(request) + len(reply) + 200
        return reply

    def forget_state(self) -> None:
        if self._holds_state:
            self.close()

    def close(self) -> None:
        self._holds_state = False
        self._runner.close()


class SubmissionRunner:
    def __init__(self, runner: Runner, reference: ReferenceSolution, source: Source, working: WorkingVersions) -> None:
        self.source, self.runner = source, runner
        self._reference, self._working = reference, working
        self._program = LoadState(source.program)
        self._halted: dict[tuple[str, frozenset[str]], Outcome] = {}
        self._seconds: dict[str, float] = defaultdict(float)
        self._blow_ups: Counter[tuple[str, frozenset[str]]] = Counter()
        self._upstream: dict[str, frozenset[str]] = {}

    def with_source(self, source: Source) -> SubmissionRunner:
        """Other work of the same student's, such as a mended version, to run in the same child."""
        return SubmissionRunner(self.runner, self._reference, source, self._working)

    @cached_property
    def without_prelude(self) -> SubmissionRunner:
        """What a student is shown comes from this, since their code can read the hidden seed that a prelude sets."""
        source = self.source.without_prelude()
        return self if source is self.source else self.with_source(source)

    def upstream(self, name: str) -> frozenset[str]:
        """The graded functions that come before a function or an answer in the lesson, and that it may use."""
        if name not in self._upstream:
            functions = self._reference.assignment.functions
            earlier = functions[: functions.index(name)] if name in functions else functions
            self._upstream[name] = frozenset(filter(self._reference.can_stand_in, earlier)) & self.source.depends_on(
                name
            )
        return self._upstream[name]

    def needs_unfinished_code(self, name: str) -> bool:
        """Whether the name is made from something that a top-level statement ran out of time in setting."""
        lost = self._program.lost
        return any(lost[each].trouble == "timeout" for each in lost.keys() & self.source.depends_on(name))

    def is_stateless(self, name: str, replaced: frozenset[str]) -> bool:
        return self.source.program.is_stateless(name) and all(self._working.describe(each)[1] for each in replaced)

    def patched(
        self,
        replaced: Iterable[str] = (),
        step_limit: Callable[[Call], int] | None = None,
        edits: Sequence[Step] | None = None,
    ) -> PatchedSubmission:
        return PatchedSubmission(self, frozenset(replaced), step_limit, edits)

    def counting_steps(self) -> PatchedSubmission:
        """The work as it is written, with the lines that each call runs counted, and no limit on them."""
        return self.patched(step_limit=lambda call: _NO_STEP_LIMIT)

    def try_edits(self, name: str, replaced: frozenset[str], trials: Sequence[Trial]) -> Iterator[Outcome]:
        """Trials of edited code have limits of their own, since the code as it was written may have used its up."""
        return self.try_each(trials, replaced, f"{name}, edited")

    def answer(self, name: str, replaced: frozenset[str]) -> Outcome:
        return self.runner.answer(self._program, replaced, name)

    def try_each(self, trials: Sequence[Trial], replaced: frozenset[str], account: str) -> Iterator[Outcome]:
        """The outcomes. Once `account` has used up a limit nothing more is run for it: an endless loop costs one."""
        attempt, done = (account, replaced), 0
        may_write = not all(
            self.source.program.is_stateless(call.name) and not call.holds_objects for call, _, _ in trials
        )
        while done < len(trials) and attempt not in self._halted:
            for outcome, seconds in self.runner.try_each(self._program, replaced, trials[done:], may_write):
                self._charge(attempt, outcome, seconds)
                done += 1
                yield outcome
        yield from (self._halted[attempt] for _ in trials[done:])

    def _charge(self, attempt: tuple[str, frozenset[str]], outcome: Outcome, seconds: float) -> None:
        self._seconds[attempt[0]] += seconds
        self._blow_ups[attempt] += outcome.trouble in ("memory", "crash")
        if outcome.trouble == "timeout" or self._blow_ups[attempt] >= _BLOW_UPS:
            self._halted[attempt] = replace(outcome, message="", trace=())
        elif self._seconds[attempt[0]] > _LIMITS_PER_FUNCTION * self._reference.assignment.limits.cpu_seconds:
            self._halted[attempt] = Outcome(trouble="timeout")

    def clear(self) -> None:
        """End the child and wipe its files. Nothing that student code has seen outlives this."""
        self.runner.close()
        self._working.forget_state()
        self.runner.sandbox.clear_scratch()


class PatchedSubmission:
    """The submission with some functions replaced, for one run of tests or examples.

    Only an earlier function ever stands in for a later one's sake. Code that may hold state gets its calls one at a
    time, and is loaded afresh if an earlier run has called it. With a `step_limit`, lines are counted, and `edits` are
    run first.
    """

    def __init__(
        self,
        submission: SubmissionRunner,
        replaced: frozenset[str],
        step_limit: Callable[[Call], int] | None,
        edits: Sequence[Step] | None,
    ) -> None:
        self._submission, self._replaced, self._step_limit, self._edits = submission, replaced, step_limit, edits
        self._prepared: dict[bytes, list[Outcome]] = defaultdict(list)
        self._has_called = False
        self._holder: frozenset[str] | None = None  # The program stays loaded once it holds an object for the test.
        self._name = ""  # the function or class that was last called, to which work on its objects is charged

    def _replaced_for(self, name: str) -> frozenset[str]:
        if self._holder is not None:
            return self._holder
        return self._replaced and self._replaced & self._submission.upstream(name)

    def prepare(self, calls: Sequence[Call]) -> Sequence[Outcome]:
        """Make now those of these calls that cannot affect any other, and keep each outcome until it is asked for."""
        made = []
        for name, group in groupby(calls, key=lambda call: call.name):
            batch = [call for call in group if call.action == "call" and not call.holds_objects]
            if batch and not self._refusal(name) and self._submission.is_stateless(name, self._replaced_for(name)):
                for call, outcome in zip(batch, self._make(name, batch), strict=True):
                    self._prepared[call.request].append(outcome)
                    made.append(outcome)
        return made

    def _refusal(self, name: str) -> Outcome | None:
        # A patch may mend the forbidden line, and is confirmed on an edited source, which is checked in its turn.
        return self._submission.source.refusal(name) if self._edits is None else None

    def call(self, call: Call) -> Outcome:
        name = self._name = self._name if call.action == "operate" else call.name
        if refusal := self._refusal(name):
            return refusal
        if prepared := self._prepared.get(call.request):
            return prepared.pop(0)
        if not (self._has_called or self._submission.is_stateless(name, self._replaced_for(name))):
            self._has_called = True
            if self._holder is None and self._edits is None and name in self._submission.runner.called:
                self._submission.runner.unload()
        return next(self._make(name, [call]))

    def _make(self, name: str, calls: Sequence[Call]) -> Iterator[Outcome]:
        trials = [Trial(call, self._edits or (), self._step_limit(call) if self._step_limit else 0) for call in calls]
        submission, replaced = self._submission, self._replaced_for(name)
        is_edited = self._edits is not None
        for outcome in (
            submission.try_edits(name, replaced, trials) if is_edited else submission.try_each(trials, replaced, name)
        ):
            self._holder = replaced if outcome.holds_objects else self._holder
            yield outcome

    def answer(self, name: str) -> Outcome:
        return self._submission.answer(name, self._replaced_for(name))
