"""The plots on a student's page, which the suite's figures.py makes from their code's results on public inputs."""

import contextlib
from collections.abc import Mapping
from functools import cached_property

from neuronkit.judge.carrying import Verdict
from neuronkit.judge.reference import ReferenceSolution
from neuronkit.judge.student import Student
from neuronkit.judge.submission_runner import SubmissionRunner
from neuronkit.model.records import Figure

Figures = tuple[Figure, ...]
_STEPS_FOR_A_FIGURE = 200_000


class FigureMaker:
    def __init__(self, reference: ReferenceSolution) -> None:
        module = reference.module("figures")
        self._reference, self._figures = reference, getattr(module, "figures", lambda student: ())
        self._same_for_right_work = bool(getattr(module, "SAME_FOR_RIGHT_WORK", False))

    def before_scoring(self, submission: SubmissionRunner) -> Figures | None:
        """Made before the child has seen a scoring input, so that right work needs no second child."""
        if self._same_for_right_work:
            return None
        subject = submission.without_prelude.patched(step_limit=lambda call: _STEPS_FOR_A_FIGURE, edits=())
        return self._made(Student(self._reference, subject))

    def after_scoring(
        self, submission: SubmissionRunner, verdicts: Mapping[str, Verdict], early: Figures | None
    ) -> Figures:
        """From the student's own code if it runs, since seeing what a mistake does is the point."""
        # One that was scored with more statements may be wrong without them.
        runners = [submission, *(verdict.submission for verdict in verdicts.values())]
        fullest = max(runners, key=lambda each: len(each.source.program.kept))
        if early is not None and fullest is submission:
            return early
        names_of = self._reference.assignment.names_of
        by_name = {name: verdict for each, verdict in verdicts.items() for name in names_of(each)}
        right = {name for name, verdict in by_name.items() if verdict.passed and not verdict.replaced}
        if self._same_for_right_work and self._of_the_model[1] <= right:
            return self._of_the_model[0]
        stoppers = frozenset(name for name, verdict in by_name.items() if verdict.stopped)
        failed = frozenset(name for name, verdict in by_name.items() if not verdict.run.passed)
        subjects = map(fullest.without_prelude.patched, dict.fromkeys([stoppers, failed]))
        students = (Student(self._reference, subject) for subject in subjects)
        return next((figures for figures in map(self._made, students) if figures is not None), ())

    @cached_property
    def _of_the_model(self) -> tuple[Figures, set[str]]:
        """The model solution's figures, and the names that they come from."""
        model = Student(self._reference, self._reference)
        figures = self._made(model) or ()
        asked = {each if isinstance(each, str) else each.name for each, _ in model.record}
        return figures, asked.intersection(self._reference.assignment.graded_names)

    def _made(self, student: Student) -> Figures | None:
        with self._reference.blaming_the_author(), contextlib.suppress(AssertionError):
            return tuple(self._figures(student))
        return None
