"""The typed records that pass between stages: work goes in, a judgement comes out."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from neuronkit.runtime.failure_kind import FailureKind

Status = Literal["graded", "missing", "unreadable", "ambiguous", "grader_error"]
_DEFINITION = re.compile(r" ?(?:def|class) +\w+|\w+ *=(?!=)")
HoldKind = Literal[
    "late", "untimed", "deadline", "group", "excused", "author", "changed", "penalty", "id", "files", "repair"
]


@dataclass(frozen=True)
class Work:
    """The exact bytes to grade: one notebook or script, and the modules beside it, by module name."""

    filename: str
    content: bytes
    helpers: dict[str, bytes] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        parts = [("", self.content), *sorted(self.helpers.items())]
        listing = [(name, hashlib.sha256(content).hexdigest()) for name, content in parts]
        return hashlib.sha256(repr(listing).encode()).hexdigest()


@dataclass(frozen=True)
class Submission:
    """What a download says of one attempt. If there is nothing to grade, `status` and `message` say why."""

    student: str
    name: str = ""
    status: Status | None = None
    message: str = ""
    origin: str = ""  # where in the download it was found
    candidates: tuple[str, ...] = ()  # when ambiguous: the files or the students that staff must choose between
    submitted_at: datetime | None = None  # from the LMS; naive when the LMS gives no zone
    marked_late: bool = False
    lms: dict[str, str] = field(default_factory=dict)  # what is needed to hand feedback back


@dataclass(frozen=True)
class Check:
    """The outcome of one hidden test."""

    id: str
    title: str
    share: float
    passed: bool
    reason: str = ""  # for the student: never holds a scoring input, or text from their code
    evidence: str = ""  # for staff only
    blank: bool = False  # it failed because nothing is written yet
    hint: str = ""  # the end of `reason`, where it explains a wrong answer


@dataclass(frozen=True)
class Diagnosis:
    """A mistake from the catalogue."""

    id: str
    what: str
    why: str
    hint: str


@dataclass(frozen=True)
class Place:
    """A line of the student's own code. `section` is "cell 4", "helpers.py", or "" in a script."""

    section: str
    line: int
    text: str
    anchor: str = ""  # how the definition at or above it starts, such as "def sigmoid", or else how its section does
    below_anchor: int = 0

    def __str__(self) -> str:
        """As a student can find it. A notebook numbers its cells by when they ran, and not by where they stand."""
        if self.anchor and self.section.startswith("cell "):
            return f"line {self.line} of the cell with `{self.anchor}`"
        return self.position

    @property
    def position(self) -> str:
        """As a program can find it in the file."""
        return f"{self.section}, line {self.line}" if self.section else f"line {self.line}"


@dataclass(frozen=True)
class Example:
    """A public input on which the function goes wrong, run in a process that never saw a scoring input."""

    call: str
    expected: str
    actual: str
    difference: str


@dataclass(frozen=True)
class LineEdit:
    """Whole lines exactly as the student wrote them, and what replaces them. `place` is the first of them."""

    place: Place
    before: str
    after: str
    advice: str  # the kind of slip, which does not give the mended line away: "Check the brackets in this line."


@dataclass(frozen=True)
class Fix:
    """The smallest change found that mends the student's own code."""

    edits: tuple[LineEdit, ...]
    slips: int  # the distinct slips that this exercise pays for; 0 if an earlier exercise has paid for them all
    share: float = 1.0  # of the exercise's tests, that the mended code earns
    change: str = ""  # for staff, and equal for students whose fixes are alike: "`*` for `/`"


@dataclass(frozen=True)
class ExerciseResult:
    """Safe to show the student, except each check's `evidence`, `behaviour`, and a fix's `after` and `change`."""

    checks: tuple[Check, ...]
    diagnoses: tuple[Diagnosis, ...] = ()
    trouble: FailureKind = ""  # set when the function did not get as far as returning a value
    problem: str = ""  # the first useful difference, as a sentence
    place: Place | None = None
    example: Example | None = None
    carried: tuple[str, ...] = ()  # earlier functions that were replaced by working versions
    behaviour: str = ""  # equal for two students whose failing code behaves alike
    code: str = ""  # their source for this exercise, kept when it failed
    fix: Fix | None = None
    observation: str = ""  # what was proved of a wrong result: "The result is 3 times too large."
    floor: float = 0.0  # the least share that the diagnosed mistake earns
    cap: float = 1.0  # the greatest share that it earns
    # The value of each question's variable whose check failed: text, a number, or lists of those. None in old results.
    answers: dict[str, object] | None = field(default=None, hash=False)

    def credit(self, slip_credit: float) -> float:
        """The share of the points: the better of the tests' and the fix's, within the mistake's floor and cap."""
        mended = slip_credit**self.fix.slips * self.fix.share if self.fix and slip_credit else 0.0
        return min(max(self.fraction, mended, self.floor), self.cap)

    @property
    def fraction(self) -> float:
        return sum(check.share for check in self.checks if check.passed) / sum(check.share for check in self.checks)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


@dataclass(frozen=True)
class Judgement:
    """What the suites found. It holds no points, so a change of rubric needs no new run."""

    status: Status
    message: str = ""  # why the status is not "graded"; for "grader_error" it is for staff only
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # answers in the student's own words, by question
    notices: tuple[str, ...] = ()  # for the student, about the file as a whole
    typed_id: str | None = None  # that the figures were drawn from: "" if none was typed, None without personal numbers
    titles: dict[str, str] = field(default_factory=dict)  # of the written questions


@dataclass(frozen=True)
class Series:
    """One thing drawn in a figure. A "level" is a horizontal line at y[0]."""

    kind: Literal["line", "reference", "level", "dots", "crosses"]
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class Figure:
    """A plot as data, so that reports can draw it without the suites. The caption is also its text alternative."""

    title: str
    caption: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Section:
    """A code cell, a script or a helper module, as the student wrote it."""

    label: str
    text: str

    def place(self, line: int) -> Place | None:
        lines = self.text.split("\n")
        if not 0 < line <= len(lines):
            return None
        upwards = ((number, _DEFINITION.match(lines[number])) for number in reversed(range(line)))
        first = next((number for number in range(line) if lines[number].strip()), line - 1)
        start = first, lines[first].strip().partition("`")[0][:40]
        number, anchor = next(((number, found[0]) for number, found in upwards if found), start)
        return Place(self.label, line, lines[line - 1].strip()[:200], anchor.strip(), line - 1 - number)


@dataclass(frozen=True)
class Display:
    """The bulky part of a result, which only the pages about this one student need."""

    code: tuple[Section, ...] = ()
    figures: tuple[Figure, ...] = ()
    plots: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the student's PNGs in base64, by written question


@dataclass(frozen=True)
class Result:
    judgement: Judgement
    display: Display = Display()


@dataclass(frozen=True)
class Mark:
    """The points for one exercise or written answer. `score` is None until there is one."""

    score: float | None
    max: float
    machine: float | None = None  # before any override or adjustment
    comments: tuple[str, ...] = ()  # from staff, for the student
    overridden: bool = False  # staff set this student's score by hand


@dataclass(frozen=True)
class Hold:
    """A doubt that keeps a student's total back until staff decide. Its words are for staff only."""

    kind: HoldKind
    reason: str  # why the right total cannot be known, as a sentence
    action: str  # what settles it, as a sentence that gives the command
    # Of a doubt that staff can accept as it is: what it rests on, so that another doubt needs another decision.
    basis: str = field(default="", compare=False)


@dataclass(frozen=True)
class StudentGrade:
    """One student's row: a judgement scored against the rubric, with what staff added. Every view derives from it."""

    student: str
    name: str
    judgement: Judgement
    marks: dict[str, Mark]  # exercises in the lesson's order, then written answers that carry points
    total: float | None  # None unless graded, with no hold and no written answer pending
    max: float
    late_penalty: float = 0.0
    late_note: str = ""
    pending: tuple[str, ...] = ()  # written answers that carry points and are not marked yet
    comments: tuple[str, ...] = ()
    lms: dict[str, str] = field(default_factory=dict)
    stale: bool = False  # judged before something that it depends on changed; the next `grade` judges it again
    flagged: tuple[str, ...] = ()  # items whose override or comment was made on other work, or another maximum
    holds: tuple[Hold, ...] = ()
    unread: tuple[str, ...] = ()  # written answers that carry no points, and that staff have not marked yet
    penalty_by_hand: bool = False  # staff set or waived the late penalty
    left_blank: bool = False  # their work is missing, and staff have decided to give them no grade

    @property
    def is_plainly_missing(self) -> bool:
        """Whether they may be given 0 along with all the others who handed in nothing."""
        return self.status == "missing" and not self.holds and not self.left_blank

    @property
    def earned(self) -> float:
        """The points so far, before any late penalty."""
        return round(sum(mark.score or 0.0 for mark in self.marks.values()), 2)

    @property
    def status(self) -> Status:
        return self.judgement.status
