"""Whose each stored file is: a pure function of all the attempts, the class list and what staff settled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from neuronkit.gradebook.attempts import Attempt
from neuronkit.lms.identity import Claim, Directory, Match
from neuronkit.lms.roster import Person

# The student whom staff chose for an origin and a digest. The digest is "" if that holds for every version.
Settled = Mapping[tuple[str, str], str]


@dataclass
class StudentFiles:
    """All that one student ever handed in."""

    name: str
    attempts: dict[int, Attempt] = field(default_factory=dict)
    unlisted: Claim | None = None  # set when only the download says who this is
    candidates: tuple[Person, ...] = ()  # set when it is not sure who this is
    moved: set[int] = field(default_factory=set)  # the attempts that staff took from another student's account


def settled_on(attempt: Attempt, settled: Settled) -> str | None:
    return settled.get((attempt.origin, attempt.digest)) or settled.get((attempt.origin, ""))


def find_owners(attempts: Iterable[Attempt], directory: Directory, settled: Settled) -> dict[str, StudentFiles]:
    """The files of each student who has any, by id."""
    claimed: dict[Claim, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        for claim in attempt.claims:
            claimed[claim].append(attempt)
    matches = _matches(claimed, directory, settled)
    owners: dict[str, StudentFiles] = {}
    unsure: dict[Claim, list[Attempt]] = defaultdict(list)
    for claim, match in matches.items():
        known = [person.id for person in match.people] if directory.people else [claim.id]
        # Once staff have placed one file of an unknown person, the others follow it.
        placed = {settled[each.origin, ""] for each in claimed[claim] if (each.origin, "") in settled}
        default = known or (list(placed) if len(placed) == 1 else [])
        is_shared_out = not placed and any(settled_on(each, settled) for each in claimed[claim])
        for attempt in claimed[claim]:
            decided = settled_on(attempt, settled)
            is_moved = decided is not None and decided not in known and not (known and len(attempt.claims) > 1)
            for student in [decided] if decided and is_moved else default:
                files = _files_of(student, claim, owners, directory)
                files.attempts[attempt.id] = attempt
                files.moved |= {attempt.id} if is_moved and known else set()
            if not (is_moved or default or attempt.incidental or (is_shared_out and not attempt.chosen)):
                unsure[claim].append(attempt)
    # Only now is it known who has handed in nothing, and so might be behind a name that matches nobody.
    absent = {student for student, person in directory.people.items() if student not in owners and not person.withdrawn}
    for claim, theirs in unsure.items():
        near = (person for person in directory.resembling(claim) if person.id in absent)
        files = owners.setdefault(_own_id(claim, directory), StudentFiles(claim.name, unlisted=claim))
        files.attempts |= {attempt.id: attempt for attempt in theirs}
        files.candidates = tuple(dict.fromkeys([*files.candidates, *matches[claim].candidates, *near]))
    return owners


def _matches(claimed: Mapping[Claim, list[Attempt]], directory: Directory, settled: Settled) -> dict[Claim, Match]:
    matches = {}
    for claim, attempts in claimed.items():
        match = directory.match(claim)
        # `syllabus.pdf` in the class's folder is nobody's, but `ada.pdf` is Ada's if there is an Ada.
        if match.people or any(not attempt.incidental or settled_on(attempt, settled) for attempt in attempts):
            matches[claim] = match
    # Two accounts in one LMS cannot both be the one person of that name on the roster, unless staff said whose one is.
    accounts = {
        (match.people[0], *claim.keys[0])
        for claim, match in matches.items()
        if match.people and claim.name and claim.keys
        if all(settled_on(each, settled) in (None, match.people[0].id) for each in claimed[claim])
    }
    uses = Counter((person, kind) for person, kind, _ in accounts)
    for claim, match in matches.items():
        if match.by_name and claim.name and claim.keys:
            person, (kind, value) = match.people[0], claim.keys[0]
            if uses[person, kind] > 1 or ((person, kind, value) not in accounts and uses[person, kind]):
                matches[claim] = Match(candidates=match.people)
    return matches


def _files_of(student: str, claim: Claim, owners: dict[str, StudentFiles], directory: Directory) -> StudentFiles:
    person = directory.people.get(student)
    files = owners.setdefault(student, StudentFiles(person.name if person else ""))
    if not person and student == _own_id(claim, directory):
        files.name, files.unlisted = claim.name or files.name, claim if claim.name else files.unlisted or claim
    return files


def _own_id(claim: Claim, directory: Directory) -> str:
    """The id of someone who is not on the roster, which must not be that of someone who is."""
    student = claim.id
    while student in directory.people:
        student += "-unmatched"
    return student
