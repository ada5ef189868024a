"""A program in a confined child. Whatever the program does, a call gives an `Outcome`."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from neuronkit.model.assignment import Assignment
from neuronkit.model.errors import KitError
from neuronkit.runtime.calls import Call, Outcome, Trial, read_message
from neuronkit.runtime.codec import MalformedError
from neuronkit.runtime.failure_kind import FailureKind
from neuronkit.runtime.interpreter import read_answer, serving
from neuronkit.sandbox.channel import order
from neuronkit.sandbox.child import Child, LimitError
from neuronkit.sandbox.sandbox import Sandbox
from neuronkit.source.program import Program

_FULL_LIMITS = 3  # After this many steps have been lost, each of the others gets a tenth of the time limit.
_MOST_LOST_STEPS = 30


class NeverLoadsError(KitError):
    """So many top-level statements hang or stop Python that loading was given up."""


class StandIns(Protocol):
    """The working versions that a child may call back to."""

    def describe(self, name: str) -> tuple[Sequence[str], bool]:
        """The function's parameters, and whether it is stateless."""

    def reply(self, request: bytes, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bytes:
        """The encoded outcome of a child's call, which `request` holds as it was sent."""


class LoadState:
    """A program's steps, less those that were found to hang or to stop Python, and its answers once they are read."""

    def __init__(self, program: Program) -> None:
        self.program, self.steps = program, list(program.steps)
        self.lost: dict[str, Outcome] = {}
        self.answers: dict[frozenset[str], dict[str, Outcome]] = {}  # by the functions that were replaced
        self._losses = 0

    @property
    def time_share(self) -> float:
        return 1.0 if self._losses < _FULL_LIMITS else 0.1

    def drop(self, number: int | None, trouble: FailureKind) -> None:
        self._losses += 1
        doomed = next((step for step in self.steps if step.number == number), None)
        if doomed is None or self._losses > _MOST_LOST_STEPS:
            raise NeverLoadsError
        self.lost |= dict.fromkeys(doomed.binds, Outcome(trouble=trouble))
        self.steps.remove(doomed)


class Runner:
    """One confined child at a time, with one program loaded in it.

    Loading takes a tenth as long as starting a child, so the same child takes the next program, or the same one with
    other functions replaced, unless what it has run may have changed the process itself. `on_load` hears of each load.
    """

    def __init__(
        self, sandbox: Sandbox, assignment: Assignment, stand_ins: StandIns, on_load: Callable[[], None] = lambda: None
    ) -> None:
        self.sandbox, self._assignment, self._stand_ins, self._on_load = sandbox, assignment, stand_ins, on_load
        self._child: Child | None = None
        self._loaded: tuple[LoadState, frozenset[str]] | None = None
        self._replaced = frozenset[str]()
        self._last_run: Program | None = None  # in this child
        self._steps_begun: list[int] = []
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._is_calling_back = False
        self.called: set[str] = set()  # the names that have been called since the program was loaded

    def answer(self, program: LoadState, replaced: frozenset[str], name: str) -> Outcome:
        """A variable as it stands when the program has just loaded, before any call."""
        while replaced not in program.answers:
            self._load(program, replaced, [question.name for question in self._assignment.questions])
        outcome = program.answers[replaced][name]
        return program.lost.get(name, outcome) if outcome.value is None else outcome

    def unload(self) -> None:
        """Have the next call find its program freshly loaded."""
        self._loaded = None

    def try_each(
        self, program: LoadState, replaced: frozenset[str], trials: Sequence[Trial], may_write: bool = True
    ) -> list[tuple[Outcome, float]]:
        """Each outcome and the seconds that it took, as far as the first call that costs the child its life.

        The calls are sent together because switching between two processes costs more than a typical call does.
        """
        while self._child is None or self._loaded != (program, replaced):
            self._load(program, replaced, [])
        child = self._child
        results: list[tuple[Outcome, float]] = []
        request = order("trials", [(call.request, [*map(tuple, patch)], limit) for call, patch, limit in trials])
        for call, _, _ in trials:
            self._callbacks |= call.callbacks
            self.called.update([call.name] if call.action != "read" else [])
            try:
                outcome = _as_outcome(self._exchange(child, request))
                if may_write and len(results) + 1 == len(trials):
                    child.require_room_for_files()  # or else a later, slower function would be the one to pay
            except (LimitError, MalformedError) as error:
                outcome = Outcome(trouble=self._bury(child, error))
            if outcome.trouble == "missing":
                outcome = program.lost.get(call.name, outcome)
            results.append((outcome, child.seconds_used))
            if outcome.trouble == "memory":
                self.close()  # It may still hold that memory.
            if self._child is not child:
                break
            request = b""
        return results

    def _load(self, program: LoadState, replaced: frozenset[str], questions: list[str]) -> None:
        if self._is_calling_back or (self._child and self._last_run and self._last_run.alters_process):
            self.close()
        child = self._child = self._child or Child(self.sandbox)
        self._loaded, self._replaced, self._last_run = None, replaced, program.program
        self._steps_begun, self.called = [], set()
        self._on_load()
        stand_ins = {name: self._stand_ins.describe(name) for name in sorted(replaced)}
        assignment, steps = self._assignment, [*map(tuple, program.steps)]
        setup = steps, assignment.functions, assignment.allowed_imports, stand_ins, questions
        try:
            reply = self._exchange(child, order("load", setup), 2 * len(program.steps), program.time_share)
            answers = dict(zip(questions, _as_answers(reply, len(questions)), strict=True))
        except (LimitError, MalformedError) as error:
            program.drop(self._steps_begun[-1] if self._steps_begun else None, self._bury(child, error))
        else:
            self._loaded = program, replaced
            program.answers.update({replaced: answers} if questions else {})

    def _exchange(self, child: Child, request: bytes, steps: int = 0, share: float = 1.0) -> Any:
        if not self._is_calling_back:
            child.start_clock()
        child.channel.send(request)
        while True:
            frame = child.channel.receive()
            match read_message(frame):
                case ("call", str(name), tuple(args), dict(kwargs)) if name in self._replaced:
                    child.channel.send(order("reply", self._stand_ins.reply(frame, name, args, kwargs)))
                case ("call", int(handle), tuple(args), dict(kwargs)) if handle in self._callbacks:
                    child.channel.send(order("reply", self._call_back(child, handle, args, kwargs)))
                case ("step", int(number)) if len(self._steps_begun) < steps:
                    self._steps_begun.append(number)
                    child.start_clock(share)
                case result:
                    return result

    def _call_back(self, child: Child, handle: int, args: Sequence[Any], kwargs: dict[str, Any]) -> bytes:
        """Run a test's own function here, on the student's time. An exception in it goes to the student's code."""
        faults: list[KitError] = []

        def function(*args: Any, **kwargs: Any) -> Any:
            try:
                return self._callbacks[handle](*args, **kwargs)
            except KitError as error:
                faults.append(error)
                raise

        started, was_calling_back, self._is_calling_back = time.process_time(), self._is_calling_back, True
        try:
            reply = serving("function", function).run(Call("function", args, kwargs).request)
        finally:
            self._is_calling_back = was_calling_back
        if faults:
            raise faults[0]
        child.seconds_used += time.process_time() - started
        return reply

    def _bury(self, child: Child, error: Exception) -> FailureKind:
        if child is self._child:
            self._child = None
            child.end(went_silent=isinstance(error, MalformedError))
        if not isinstance(error, LimitError):
            return "crash"
        if error.trouble == "memory":
            self.sandbox.clear_scratch()
        return error.trouble

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()


def _as_outcome(message: object) -> Outcome:
    if not isinstance(message, Outcome):
        raise MalformedError("not an outcome")
    return message


def _as_answers(message: object, count: int) -> list[Outcome]:
    match message:
        case ("answers", list(frames)) if len(frames) == count:
            return [read_answer(_as_outcome(read_message(frame))) for frame in frames]
    raise MalformedError("not the answers")
