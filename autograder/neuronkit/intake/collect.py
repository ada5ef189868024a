"""Turning the paths given to `grade` into submissions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from neuronkit.course.assignment import Assignment
from neuronkit.intake.roster import Roster
from neuronkit.records import Submission, Work


@dataclass(frozen=True)
class Intake:
    submissions: Iterable[Submission]  # lazy; a student's attempts come together, and the last one counts
    count: int
    ignored: list[tuple[str, str]]  # the origin of each file that belongs to nobody, and the reason
    notes: list[str] = field(default_factory=list)  # for staff, such as work by someone who is not on the roster


def collect(
    paths: Sequence[Path], assignment: Assignment, roster: Roster | None, decisions: Mapping[str, str]
) -> Intake:
    files = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    code = {file.stem: file for file in files if file.suffix in (".py", ".ipynb")}
    names = {person.id: person.name for person in roster.people} if roster else {}
    submissions = (
        Submission(student, names.get(student, ""), Work(file.name, file.read_bytes()), origin=file.name)
        if (file := code.get(student))
        else Submission(student, names[student], status="missing", message="Nothing was handed in.")
        for student in names | code
    )
    ignored = [(file.name, "not a script or a notebook") for file in files if code.get(file.stem) != file]
    return Intake(submissions, len(names | code), ignored)
