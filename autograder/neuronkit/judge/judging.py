"""Judging one piece of work: read it, score it, and then, in fresh children, gather what its student is shown."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from neuronkit.judge.carrying import Verdict, judge_exercise
from neuronkit.judge.explaining import explain
from neuronkit.judge.figures import FigureMaker
from neuronkit.judge.fixing import FixFinder
from neuronkit.judge.questions import typed_id
from neuronkit.judge.student import Student
from neuronkit.judge.submission_runner import SubmissionRunner, WorkingVersions
from neuronkit.judge.suites import Suites
from neuronkit.judge.written_answers import written_answer
from neuronkit.model.errors import AuthorError
from neuronkit.model.records import Display, Fix, Judgement, Result, Work
from neuronkit.runtime.codec import Opaque
from neuronkit.sandbox.runner import NeverLoadsError, Runner
from neuronkit.sandbox.sandbox import Sandbox
from neuronkit.source.document import UnreadableError
from neuronkit.source.submission import Source

_MOST_NOTICES = 5
_NEVER_LOADS = (
    "Too many statements outside any function never finish, or make Python stop, for the work to be loaded. "
    "Take out what is not part of the work, and hand it in again."
)


class Judge:
    def __init__(self, suites: Suites, sandbox: Sandbox, stack: contextlib.ExitStack) -> None:
        """`stack` closes the further sandboxes that are started for students who use other packages."""
        self._suites, self._reference, self._stack = suites, suites.reference, stack
        self._assignment = suites.reference.assignment
        self._sandboxes = {frozenset[str](): sandbox}
        self._unconfined, self._preloaded = sandbox.method == "unconfined", sandbox.packages
        working = WorkingVersions(self._sandbox_for(self._reference.source), self._reference)
        self._working = stack.enter_context(contextlib.closing(working))
        # Past this much of the judge's own CPU time, a test or the reader must be stuck.
        self.own_seconds = 60 + 24 * self._assignment.limits.cpu_seconds
        self._figures = FigureMaker(self._reference)
        self.use_seed(self._assignment.seed)
        # Loaded now, so that an author's slip stops the run before any student is judged.
        _ = self._reference.examples, self._reference.mistakes

    def use_seed(self, seed: int) -> None:
        """Raise AuthorError unless the model solution earns full marks on the seed, in the sandbox, as a submission."""
        path = self._assignment.solution_path
        try:
            with contextlib.ExitStack() as stack:
                model = stack.enter_context(self.running(self._reference.source))
                self._suites.prove(seed, lambda name: self._at_check(model, name, stack).counting_steps())
        except NeverLoadsError:
            raise AuthorError(f"{path} does not load within the config's limits.") from None

    @contextlib.contextmanager
    def running(self, source: Source) -> Iterator[SubmissionRunner]:
        runner = Runner(self._sandbox_for(source), self._assignment, self._working, self._restart_the_model)
        submission = SubmissionRunner(runner, self._reference, source, self._working)
        try:
            yield submission
        finally:
            submission.clear()

    def _restart_the_model(self) -> None:
        """Whatever state the model solution keeps starts afresh whenever the submission's does."""
        self._reference.restart()
        self._working.forget_state()

    def _at_check(self, submission: SubmissionRunner, exercise: str, stack: contextlib.ExitStack) -> SubmissionRunner:
        source = submission.source.at_check(exercise)
        return submission if source is submission.source else stack.enter_context(self.running(source))

    def _sandbox_for(self, source: Source) -> Sandbox:
        # matplotlib takes longer to import than ten submissions take to grade, and would slow every other fork.
        packages = source.packages_used - self._preloaded
        if packages not in self._sandboxes:
            sandbox = Sandbox(self._assignment, unconfined=self._unconfined, preload=packages)
            self._sandboxes[packages] = self._stack.enter_context(contextlib.closing(sandbox))
        return self._sandboxes[packages]

    def judge(self, work: Work) -> Result:
        try:
            source = Source(self._assignment, work, self._reference.handed_out)
            with contextlib.ExitStack() as stack:
                return self._judge(stack.enter_context(self.running(source)), stack)
        except UnreadableError as error:
            return Result(Judgement("unreadable", str(error)))
        except NeverLoadsError:
            return Result(Judgement("unreadable", _NEVER_LOADS))

    def fix_of(self, source: Source, exercise: str) -> Fix | None:
        """The fix for one exercise of work in which all the others are right."""
        with self.running(source) as submission:
            verdicts = {
                exercise: Verdict(submission, self._suites.run(exercise, submission.patched()), frozenset(), False)
            }
            explained = explain(self._suites, exercise, verdicts[exercise])
            return FixFinder(self._suites, verdicts).with_fix(exercise, *explained).fix

    def _judge(self, submission: SubmissionRunner, stack: contextlib.ExitStack) -> Result:
        by_hand = [question for question in self._assignment.questions if question.kind == "written"]
        shown = submission.without_prelude
        answers = {question.name: written_answer(question, shown, self.running) for question in by_hand}
        student_id = typed_id(Student(self._reference, shown.patched()))
        early = self._figures.before_scoring(submission)
        verdicts: dict[str, Verdict] = {}
        for exercise in self._assignment.exercises:
            verdicts |= self._score(submission, exercise, verdicts, stack)
        for each in {submission, *(verdict.submission for verdict in verdicts.values())}:
            each.clear()
        explained = {name: explain(self._suites, name, verdict) for name, verdict in verdicts.items()}
        figures, source = self._figures.after_scoring(submission, verdicts, early), submission.source
        finder = FixFinder(self._suites, verdicts)
        exercises = {name: finder.with_fix(name, *explained[name]) for name in verdicts}
        titles = {question.name: question.title for question in by_hand}
        written = {name: answer.text for name, answer in answers.items()}
        plots = {name: answer.plots for name, answer in answers.items() if answer.plots}
        judgement = Judgement("graded", "", exercises, written, self._notices(source), student_id, titles)
        return Result(judgement, Display(source.sections, figures, plots))

    def _score(
        self, submission: SubmissionRunner, exercise: str, earlier: Mapping[str, Verdict], stack: contextlib.ExitStack
    ) -> dict[str, Verdict]:
        """The work as it stands at the exercise's check or, where the check allows and it does better, at its end."""
        at_check = self._at_check(submission, exercise, stack)
        verdicts = self._score_fully(at_check, exercise, earlier, stack, lambda source: source.at_check(exercise))
        if verdicts[exercise].passed or at_check is submission or not self._assignment.checks[exercise].or_at_end:
            return verdicts
        at_end = self._score_fully(submission, exercise, earlier, stack, lambda source: source)
        gain, model = at_end[exercise].run.earned - verdicts[exercise].run.earned, self._reference.source
        # Unless the lesson itself reuses the names, later code is a further attempt, and is the one to explain.
        if gain < 0 or (gain == 0 and model.at_check(exercise) is not model):
            return verdicts
        verdicts[exercise].submission.clear()
        return at_end

    def _score_fully(
        self,
        submission: SubmissionRunner,
        exercise: str,
        earlier: Mapping[str, Verdict],
        stack: contextlib.ExitStack,
        marked_part: Callable[[Source], Source],
    ) -> dict[str, Verdict]:
        """Work that fails is run again with every statement that could matter, so that slicing costs it nothing."""
        verdicts = judge_exercise(self._suites, submission, exercise, earlier)
        first, names = verdicts[exercise], self._assignment.names_used_by(exercise)
        if first.passed and len(verdicts) == 1:
            return verdicts
        if not all(map(submission.source.program.is_stateless, names)):
            submission.runner.sandbox.require_disk_space()
        if not (source := submission.source.thorough(names)):
            return verdicts
        try:
            fuller = stack.enter_context(self.running(marked_part(source)))
            others = judge_exercise(self._suites, fuller, exercise, earlier)
        except NeverLoadsError:
            return verdicts
        second = others[exercise]
        second.submission.clear()
        gain = (second.run.earned - first.run.earned, first.stopped - second.stopped)
        # Where it fails in the same way, the feedback and the search can do without the further statements.
        return others if gain > (0, 0) or (gain == (0, 0) and _seen(first) != _seen(second)) else verdicts

    def _notices(self, source: Source) -> tuple[str, ...]:
        """Syntax errors that no exercise reports."""
        reported = set(map(source.syntax_error, self._assignment.graded_names))
        written = {question.name for question in self._assignment.questions if question.kind == "written"}
        others = [broken for broken in source.program.broken if broken not in reported or broken.name in written]
        return tuple(
            f"Python cannot read {source.place(broken.section, broken.line)} ({broken.message}), so it was skipped."
            for broken in others[:_MOST_NOTICES]
        )


def _seen(verdict: Verdict) -> list[bytes]:
    return [outcome.encoded(lambda opaque: Opaque(opaque.description)) for outcome in verdict.run.outcomes]
