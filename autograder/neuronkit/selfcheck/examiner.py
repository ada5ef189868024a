"""Trying a student's functions on the public examples, and seeing that their answers can be read."""

import re
from dataclasses import replace
from importlib.util import find_spec

from neuronkit.diagnosis.candidates import EditableCode
from neuronkit.diagnosis.evidence import Evidence
from neuronkit.diagnosis.explanation import UNWRITTEN, explain_by_examples, explain_by_reading
from neuronkit.diagnosis.observations import observe
from neuronkit.diagnosis.search import ExampleSifter, FixSearch
from neuronkit.model.assignment import Question
from neuronkit.model.records import Diagnosis, ExerciseResult
from neuronkit.runtime.answers import UNQUOTED, UnreadableAnswer, is_blank, read_choice, read_number
from neuronkit.runtime.calls import Call, Outcome
from neuronkit.runtime.compare import describe_failure
from neuronkit.runtime.examples import SEVERAL
from neuronkit.runtime.failure_kind import STOPPERS
from neuronkit.runtime.imports import package_of
from neuronkit.selfcheck.findings import Finding
from neuronkit.selfcheck.public_spec import PublicSpec
from neuronkit.selfcheck.running import LocalProgram, loaded
from neuronkit.selfcheck.visible_tests import visible_tests_finding
from neuronkit.source.submission import Source
from neuronkit.source.survey import is_attempt

_NOT_SEARCHED = (*STOPPERS, "import", "forbidden")
_MODEL_STEPS = 500  # taken for the lines that a solution runs in one call, since the self-check has none to measure
_UNANSWERED = "Not answered yet."


class Examiner:
    def __init__(self, spec: PublicSpec, program: LocalProgram, source: Source | None) -> None:
        """Without the `source`, only behaviour can be looked at."""
        self._spec, self._program, self._source = spec, program, source
        self._findings: dict[str, Finding] = {}
        self._usable: set[str] = set()  # functions whose values are right on ordinary inputs, whatever else is wrong

    def examine(self, exercise: str) -> Finding:
        if exercise not in self._spec.assignment.code_exercises:
            return self._questions(exercise)
        findings = list(map(self._examine_name, self._spec.assignment.names_of(exercise)))
        found = next((finding for finding in findings if not finding.passed), findings[-1])
        if self._spec.visible_tests.get(exercise) and found.trouble not in ("syntax", "forbidden"):
            tried = visible_tests_finding(self._spec, exercise, self._program, self._source)
            # A later exercise may have blanked a variable that was right where this one is checked.
            found = tried if found.passed or (tried.passed and found.trouble != "missing") else found
        about = f"`{found.exercise}`: " * (found.exercise != exercise and not found.passed)
        return replace(found, exercise=exercise, headline=about + found.headline)

    def _examine_name(self, name: str) -> Finding:
        if name not in self._findings:
            self._findings[name] = self._forbidden(name) or self._function(name)
        return self._findings[name]

    def _forbidden(self, name: str) -> Finding | None:
        if not self._source or not (refusal := self._source.refusal(name)):
            return None
        code, place = self._source.code_of(name), self._source.place(*refusal.trace[0])
        return Finding(name, "failed", describe_failure(refusal).detail, (), refusal.trouble, code=code, place=place)

    def _function(self, name: str) -> Finding:
        # The grader swaps a wrong earlier function for a working one. We have none, so we cannot say whose fault it is.
        earlier = list(self._spec.examples)[: list(self._spec.examples).index(name)]
        used = self._source.depends_on(name) if self._source else earlier
        failing = [found for other in earlier if other in used and not (found := self._examine_name(other)).passed]
        if not any(found.trouble in STOPPERS for found in failing):
            evidence = self._evidence(name)
            cases = zip(evidence.examples.cases, evidence.faults, strict=True)
            is_right = not any(fault for case, fault in cases if not case.extreme)
            if is_usable := is_right and not any(outcome.changed for outcome in evidence.seen):
                self._usable.add(name)
            # What fails only at the extremes may do so through an earlier function that does.
            failing = [found for found in failing if found.exercise not in self._usable or is_usable]
            if not failing or not evidence.first_fault or self._is_unwritten(name, evidence):
                return self._finding(name, evidence)
        headline = f"cannot be checked until {failing[0].exercise} passes, since it builds on that."
        return Finding(name, "waiting", headline, trouble=max((f.trouble for f in failing), key=STOPPERS.__contains__))

    def _evidence(self, name: str) -> Evidence:
        """As in the grader, a function that fails is tried again with all the statements that could matter to it."""
        evidence = Evidence(self._spec.examples[name], self._program)
        sliced = self._source if self._program.is_loaded else None
        if sliced and evidence.first_fault and (thorough := sliced.thorough([name])):
            second = Evidence(evidence.examples, loaded(self._spec.assignment, thorough))
            return evidence if second.first_fault else second
        return evidence

    def _is_unwritten(self, name: str, evidence: Evidence) -> bool:
        trouble = evidence.seen[0].trouble
        if not self._source or trouble == "missing":
            return trouble in UNWRITTEN
        is_stub = trouble == "blank" and not any(map(is_attempt, self._source.definitions(name)[-1:]))
        return is_stub or bool(self._source.syntax_error(name))

    def _finding(self, name: str, evidence: Evidence) -> Finding:
        if evidence.seen and not evidence.first_fault:
            return Finding(name, "passed", f"passes the public example{'s' * (len(evidence.seen) > 1)}.")
        outcome = evidence.seen[evidence.first_fault[0]] if evidence.first_fault else self._without_examples(name)
        result = ExerciseResult((), trouble=outcome.trouble, code=self._source.code_of(name) if self._source else "")
        result = explain_by_reading(result, self._source, name) if self._source else result
        if result.trouble == "syntax":
            return self._failed(name, result.problem, self._with_fix(name, result, evidence))
        if result.trouble in UNWRITTEN:
            return self._unwritten(name, result)
        if package := self._not_installed(outcome):
            advice = f"The grader has it. To get it here: python -m pip install {package}"
            return Finding(name, "waiting", f"cannot be checked, since {package} is not installed.", (advice,))
        if not evidence.seen and outcome.trouble:
            return self._failed(name, describe_failure(outcome).detail, result)
        if not evidence.seen:
            return Finding(name, "passed", "is written. There are no public examples to try it on.")
        result = explain_by_examples(result, self._source, evidence, self._catalogued)
        headline = result.example.difference if result.example and self._spec.show_examples else result.problem
        return self._failed(name, headline, self._with_fix(name, result, evidence))

    def _with_fix(self, name: str, result: ExerciseResult, evidence: Evidence) -> ExerciseResult:
        """The grader's search, with the public examples in the place of the hidden suite."""
        examples, source = evidence.examples, self._source
        is_searchable = examples.parameters and len(examples.cases) >= SEVERAL and result.trouble not in _NOT_SEARCHED
        if not (source and is_searchable and self._spec.show_hints):
            return result
        # A program of its own, so that no edit is tried among the names of a student's running notebook.
        sifter = ExampleSifter(examples, loaded(self._spec.assignment, source).try_each, _MODEL_STEPS)

        def share(evidence: Evidence) -> float:
            return 1 - evidence.failures / len(examples.cases)

        def confirm(mended: Source) -> float:
            return share(Evidence(examples, loaded(self._spec.assignment, mended)))

        found = FixSearch(
            EditableCode(source, [name], examples.signature), sifter, confirm, share(evidence), bool(result.diagnoses)
        )
        fix = found.run([observe(evidence)[0]])
        return replace(result, fix=fix[0]) if fix else result

    def _without_examples(self, name: str) -> Outcome:
        if (outcome := self._program.call(Call(name, action="read"))).trouble:
            return outcome
        is_stub = self._source and not any(map(is_attempt, self._source.definitions(name)))
        return Outcome(trouble="blank" if is_stub else "")

    def _catalogued(self, evidence: Evidence) -> Diagnosis | None:
        known = self._spec.mistakes[evidence.examples.function]
        return next((mistake.diagnosis for mistake in known if evidence.fits(mistake)), None)

    def _unwritten(self, name: str, result: ExerciseResult) -> Finding:
        finding = self._failed(name, "Nothing of this name is defined.", replace(result, observation=result.problem))
        return (
            replace(finding, state="unwritten", headline="not written yet.") if result.trouble == "blank" else finding
        )

    def _failed(self, name: str, headline: str, result: ExerciseResult) -> Finding:
        details = [*(f"{known.what} {known.why}" for known in result.diagnoses), result.observation]
        if result.trouble == "import":
            details.append(f"Allowed: {', '.join([*self._spec.assignment.allowed_imports, 'the standard library'])}.")
        hints = tuple(known.hint for known in result.diagnoses if self._spec.show_hints)
        example = result.example if self._spec.show_examples else None
        example = replace(example, actual="") if example and result.trouble else example
        told, edits = tuple(filter(None, details)), result.fix.edits if result.fix else ()
        return Finding(name, "failed", headline, told, result.trouble, hints, example, result.code, result.place, edits)

    def _not_installed(self, outcome: Outcome) -> str:
        """The allowed package, if any, whose absence from this machine caused the error."""
        quoted = re.findall(r"'(\w+)", outcome.message)[:1]
        if outcome.error == "NameError" and quoted and self._source:
            quoted = re.findall(r"\w+", " ".join(found.text for found in self._source.definitions(quoted[0])))
        elif outcome.error != "ModuleNotFoundError":
            return ""
        allowed = self._spec.assignment.allowed_imports
        return next((name for name in map(package_of, quoted) if name in allowed and not find_spec(name)), "")

    def _syntax_error(self, name: str) -> str:
        if not self._source or not (broken := self._source.syntax_error(name)):
            return ""
        place = self._source.place(broken.section, broken.line)
        return f"{broken.message.rstrip('.')}, at {place}: {place.text}" if place else broken.message

    def _questions(self, group: str) -> Finding:
        questions = [q for q in self._spec.assignment.questions if q.exercise == group and q.answer_in == "variable"]
        problems = {question.name: text for question in questions if (text := self._problem(question))}
        blank = [name for name, text in problems.items() if text == _UNANSWERED]
        details = [f"{name}: {text}" for name, text in problems.items() if name not in blank]
        if len(blank) == len(questions):
            return Finding(group, "unwritten", "not answered yet.", trouble="blank")
        listed = (f"Not answered yet: {', '.join(blank)}.",) * bool(blank)
        if details:
            return Finding(group, "failed", "Not every answer can be read.", (*details, *listed), "raised")
        # No test marks an answer in the student's own words, so its absence is only pointed out.
        if any(question.name in blank and question.kind != "written" for question in questions):
            return Finding(group, "unwritten", "not finished yet.", listed, "blank")
        return Finding(group, "passed", "the answers can be read. Whether they are right is not checked here.", listed)

    def _problem(self, question: Question) -> str:
        outcome = self._program.answer(question.name)
        if outcome.trouble == "blank":
            return "It uses a function that is not written yet."
        if outcome.trouble:
            unquoted = question.kind == "choice" and outcome.error == "NameError"
            return describe_failure(outcome).detail + f". {UNQUOTED}" * unquoted
        if is_blank(outcome.value):
            syntax = self._syntax_error(question.name)
            return f"Python cannot read it: {syntax}" if syntax else _UNANSWERED
        try:
            if question.kind == "choice":
                read_choice(outcome.value, "".join(question.options))
            elif question.kind == "number":
                read_number(outcome.value)
        except UnreadableAnswer as error:
            return str(error)
        return ""
