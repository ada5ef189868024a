"""One list of students for the whole course, kept up to date from the rosters that are given with its assignments."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from neuronkit.lms.identity import UNMISTAKABLE, Claim, Directory
from neuronkit.lms.roster import LmsDeadlines, Person, Roster
from neuronkit.lms.table import TableRow
from neuronkit.model.errors import UserError
from neuronkit.model.wording import listed

# What a roster is to the stored class: a later list of the same people, more people, or everyone.
RosterRole = Literal["update", "section", "whole class"]
_MANY = 3  # fewer withdrawals than this are never questioned


class UnclearRosterError(UserError):
    """A roster that may not be a later list of the stored class. Staff must say what it is."""

    def __init__(self, finding: str) -> None:
        super().__init__(
            f"{finding} Nothing was stored. Say what this roster is:\n"
            "  Another section of this class:  add --add-section\n"
            "  The whole class as it is now:   add --replace-roster, and those whom it lacks are withdrawn\n"
            "  Next year's class:              give another --results folder"
        )
        self.finding = finding


@dataclass(frozen=True)
class Listing:
    """Someone as one assignment knows them. Ids, sections and groups may change during a term, but not in hindsight."""

    person: Person
    roster: int = 0  # the stored roster that says so, or 0 if the assignment was given none that lists them


@dataclass(frozen=True)
class Member:
    person: Person  # all that the rosters have said of them, and that holds for the whole course
    roster: int  # the last stored roster that listed them
    listings: dict[str, Listing] = field(default_factory=dict)  # by assignment


@dataclass(frozen=True)
class ClassList:
    """Members are only ever added, so a member's position identifies them whatever their id becomes."""

    members: tuple[Member, ...] = ()
    # Assignments from a record of format 1, which keep to their own rosters until they are given a download.
    separate: tuple[str, ...] = ()

    def people(self, assignment: str) -> dict[int, Person]:
        """Everyone who is or was in the class, by position, under the id that they have in this assignment."""
        people, taken = {}, set()
        for position, member in sorted(enumerate(self.members), key=lambda each: _precedence(each[1], assignment)):
            listing = member.listings.get(assignment)
            if listing is None and assignment in self.separate:
                continue
            person = listing.person if listing else member.person
            if assignment not in self.separate:
                person = replace(person, name=member.person.name, keys=person.keys | member.person.keys)
            student = person.id
            while student in taken:
                student += "-earlier" if member.person.withdrawn else "-other"
            taken.add(student)
            people[position] = replace(person, id=student, withdrawn=member.person.withdrawn)
        return people

    def rosters(self, assignment: str | None = None) -> set[int]:
        """The stored rosters that are still the last word on somebody, for one assignment or for the course."""
        enrolled = [member for member in self.members if not member.person.withdrawn]
        if assignment is None:
            return {member.roster for member in enrolled}
        return {member.listings[assignment].roster for member in enrolled if assignment in member.listings} - {0}

    def fixed_for(self, assignment: str) -> ClassList:
        """The list with everyone's present id, section and group recorded for this assignment."""
        members = (replace(each, listings={assignment: Listing(each.person)} | each.listings) for each in self.members)
        return ClassList(tuple(members), tuple(name for name in self.separate if name != assignment))

    def with_places_from(self, before: ClassList, assignment: str) -> ClassList:
        """The list with the sections and groups that this assignment had `before`."""
        members = list(self.members)
        for position, was in before.people(assignment).items():
            member, listing = members[position], members[position].listings[assignment]
            kept = replace(listing, person=replace(listing.person, section=was.section, group=was.group))
            members[position] = replace(member, listings=member.listings | {assignment: kept})
        return replace(self, members=tuple(members))

    def with_later_dates(self, worksheet: Roster, assignment: str) -> ClassList:
        """The list with any later extension or upload that Moodle's worksheet shows for its members."""
        members = list(self.members)
        for person, position in self._positions(worksheet, assignment, "update").items():
            if person.deadlines and (listing := members[position].listings.get(assignment)):
                dates = _later(listing.person.deadlines or person.deadlines, person.deadlines)
                listings = {assignment: replace(listing, person=replace(listing.person, deadlines=dates))}
                members[position] = replace(members[position], listings=members[position].listings | listings)
        return replace(self, members=tuple(members))

    def updated(self, roster: Roster, number: int, assignment: str, role: RosterRole) -> ClassList:
        """The list after a roster that is stored as `number`. Raises UnclearRosterError rather than guess."""
        known = self._positions(roster, assignment, role)
        leaving = self._leaving(roster, set(known.values()), role)
        members = [
            replace(member, person=replace(member.person, withdrawn=True)) if position in leaving else member
            for position, member in enumerate(self.members)
        ]
        for listed_person in roster.people:
            person = replace(listed_person, row=TableRow(0, ()))
            if (position := known.get(listed_person)) is None:
                members.append(Member(_for_course(person), number, {assignment: Listing(person, number)}))
            else:
                members[position] = _relisted(members[position], person, number, assignment)
        return replace(self, members=tuple(members))

    def _positions(self, roster: Roster, assignment: str, role: RosterRole) -> dict[Person, int]:
        """The member whom each person on the roster is: by an identifier that both have, or else by name."""
        people = replace(self, separate=()).people(assignment)
        directory, position = Directory(people.values()), {person: each for each, person in people.items()}
        matches = {person: directory.match_person(Claim.of(person)) for person in roster.people}
        found = _one_to_one(
            {new: match.people[0] for new, match in matches.items() if match.people and not match.by_name}
        )
        taken = set(found.values())
        rest = {new: match for new, match in matches.items() if new not in found}
        guesses = {new: match.people[0] for new, match in rest.items() if match.by_name}
        for new in (person for person in rest if person not in guesses):
            namesakes, same_id = directory.named(new.name), directory.people.get(new.id)
            if role == "whole class" and len(namesakes) == 1 and _may_be(new, namesakes[0]):
                guesses[new] = namesakes[0]  # under a new kind of id
            elif (
                role == "update" and 2 * len(found) > len(rest) and same_id and not namesakes and _may_be(new, same_id)
            ):
                guesses[new] = same_id  # under a new name
        guesses = _one_to_one({new: old for new, old in guesses.items() if old not in taken})
        # Two sections may each have someone of one name. A name tells only where the lists are of the same people.
        shared = [position[old] for old in (found | guesses).values()]
        same = self._mostly_relisted(roster, shared) if role != "section" or len(shared) > 1 else set()
        found |= {new: old for new, old in guesses.items() if self.members[position[old]].roster in same}
        return {new: position[old] for new, old in found.items()}

    def _mostly_relisted(self, roster: Roster, positions: Iterable[int]) -> set[int]:
        """The stored rosters that share most of their people with this one, which lists the members at `positions`."""
        listed_again = set(positions)
        counted = [each for at, each in enumerate(self.members) if at in listed_again or not each.person.withdrawn]
        sizes = Counter(member.roster for member in counted)
        kept = Counter(self.members[position].roster for position in listed_again)
        return {each for each, count in kept.items() if 2 * count > min(sizes[each], len(roster.people))}

    def _leaving(self, roster: Roster, staying: set[int], role: RosterRole) -> set[int]:
        """Who has withdrawn. Sections may have rosters of their own, and a roster speaks only for its own."""
        enrolled = {position: each for position, each in enumerate(self.members) if not each.person.withdrawn}
        if role != "update" or not enrolled:
            return enrolled.keys() - staying if role == "whole class" else set()
        if not staying:
            raise UnclearRosterError(f"{roster.table.filename} shares nobody with the stored class.")
        kept = Counter(member.roster for position, member in enrolled.items() if position in staying)
        replaced = self._mostly_relisted(roster, staying & enrolled.keys()) | {each for each, _ in kept.most_common(1)}
        leaving = {position for position, member in enrolled.items() if member.roster in replaced} - staying
        left = Counter(enrolled[position].person.section for position in leaving)
        remaining = {member.person.section for position, member in enrolled.items() if position not in leaving}
        is_section = any(section and count > 1 and section not in remaining for section, count in left.items())
        if is_section or len(leaving) >= max(_MANY, sum(kept[each] for each in replaced)):
            names = listed(sorted(enrolled[position].person.id for position in leaving), 6)
            raise UnclearRosterError(f"{roster.table.filename} lacks {len(leaving)} of the stored class: {names}.")
        return leaving


def _precedence(member: Member, assignment: str) -> tuple[bool, int]:
    """Of two members with one id, it stays with the one whom this assignment's newest roster gives it to."""
    listing = member.listings.get(assignment)
    return listing is None, -listing.roster if listing else 0


def _later(old: LmsDeadlines, new: LmsDeadlines) -> LmsDeadlines:
    def last(*times: datetime | None) -> datetime | None:
        return max(filter(None, times), key=datetime.timestamp, default=None)

    return replace(
        old, extension=last(old.extension, new.extension), last_upload=last(old.last_upload, new.last_upload)
    )


def _one_to_one(pairs: Mapping[Person, Person]) -> dict[Person, Person]:
    uses = Counter(pairs.values())
    return {new: old for new, old in pairs.items() if uses[old] == 1}


def _may_be(new: Person, old: Person) -> bool:
    return all(new.keys[kind] == old.keys[kind] for kind in UNMISTAKABLE if kind in new.keys and kind in old.keys)


def _for_course(person: Person) -> Person:
    """Without what holds for one assignment only, such as Moodle's participant number."""
    keys = {kind: key for kind, key in person.keys.items() if kind != "participant"}
    return replace(person, keys=keys, deadlines=None, blind_name="")


def _relisted(member: Member, person: Person, number: int, assignment: str) -> Member:
    course = _merged(member.person, _for_course(person))
    if "participant" in person.keys:
        course = replace(course, id=member.person.id)
    listing = _merged(member.listings.get(assignment, Listing(member.person)).person, person)
    return Member(course, number, member.listings | {assignment: Listing(listing, number)})


def _merged(old: Person, new: Person) -> Person:
    """What the newer roster says, and the older where it is silent. Files may still be named by a replaced id."""
    replaced = {kind: key for kind, key in old.keys.items() if new.keys.get(kind, key) != key and kind != "participant"}
    return replace(
        new,
        name=new.name or old.name,
        keys=old.keys | {f"earlier {kind}": key for kind, key in replaced.items()} | new.keys,
        section=old.section if new.section is None else new.section,
        group=old.group if new.group is None else new.group,
        deadlines=new.deadlines or old.deadlines,
        blind_name=new.blind_name or old.blind_name,
    )
