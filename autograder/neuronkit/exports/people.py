"""Which person on the instructor's roster each standing belongs to. Where that is not sure, the standing stays out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from neuronkit.exports.result import LeftOut
from neuronkit.intake.identity import Claim, Directory
from neuronkit.intake.naming import personal_part
from neuronkit.intake.roster import Person, Roster
from neuronkit.records import Standing


@dataclass
class Pairing:
    standings: dict[Person, Standing] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    in_doubt: set[Person] = field(default_factory=set)  # who may be the author of work that was left out
    strangers: list[str] = field(default_factory=list)  # whose work matches nobody


def pair(assignment_name: str, standings: Sequence[Standing], roster: Roster, graded_with: Roster) -> Pairing:
    directory, known, pairing = Directory(roster), {person.id: person for person in graded_with.people}, Pairing()
    claimants: dict[Person, list[Standing]] = defaultdict(list)
    for standing in standings:
        claim = Claim.from_store(standing.student, standing.lms) or _claim(standing, known, assignment_name)
        match = directory.match(claim)
        for person in match.people:
            claimants[person].append(standing)
        if not match.people:
            _leave_out(standing, match.candidates, pairing)
            if standing.status != "missing":
                pairing.strangers.append(standing.student)
                pairing.in_doubt |= {*match.candidates, *directory.resembling(claim)}
    for person, theirs in claimants.items():
        working = [standing for standing in theirs if standing.status != "missing"] or theirs[:1]
        if len(working) == 1:
            pairing.standings[person] = working[0]
            continue
        pairing.in_doubt.add(person)
        reason = f"{' and '.join(each.student for each in working)} each match {person.id} on the roster"
        pairing.left_out += [LeftOut(each.student, each.name, reason) for each in working]
    return pairing


def _claim(standing: Standing, known: dict[str, Person], assignment_name: str) -> Claim:
    if person := known.get(standing.student):
        return Claim(person.id, person.name, tuple(person.keys.items()))
    return Claim.typed(standing.student, personal_part(standing.student, assignment_name))


def _leave_out(standing: Standing, candidates: Sequence[Person], pairing: Pairing) -> None:
    ids = " or ".join(person.id for person in candidates)
    reason = f"not surely on the roster; may be {ids}" if candidates else "not on the roster"
    pairing.left_out.append(LeftOut(standing.student, standing.name, reason))
