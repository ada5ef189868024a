"""Finding on a roster the person whom a download names. A match is sure, or it is a doubt with candidates."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from neuronkit.lms.roster import Person
from neuronkit.lms.table import label, tidy

# Keys that name one person wherever they appear. Any other key may be equal by chance, so the names must agree too.
UNMISTAKABLE = ("canvas", "username", "email", "github")
# Numbers that an LMS uses inside itself. They say nothing about a roster's ids unless the names agree.
_INTERNAL = ("participant", "brightspace")
_TYPED = ("label", "alias")  # a file's name, and that name without words such as "hw1"
IsKnown = Callable[[str], bool]  # whether the roster has this key
_LMS_NUMBERS = (*_INTERNAL, "canvas", "anonymous")
_GROUP_WORD = re.compile("team|group|grupp|grupo|equip")
_KEY_PREFIX = "key."
_COMMON = 5  # a word that more people than this share points to nobody


@dataclass(frozen=True)
class Claim:
    """Whose work a download says this is. `id` is the student's id when no roster says better."""

    id: str
    name: str = ""
    keys: tuple[tuple[str, str], ...] = ()  # kind and value, as in Person.keys
    group: str = ""  # the group that they handed in for, where the download says

    @classmethod
    def typed(cls, text: str, alias: str = "") -> Claim:
        return cls(text, keys=(("label", text), ("alias", alias)) if alias and alias != text else (("label", text),))

    @classmethod
    def of(cls, person: Person) -> Claim:
        return cls(person.id, person.name, tuple(person.keys.items()))

    @classmethod
    def from_store(cls, student: str, lms: Mapping[str, str]) -> Claim | None:
        keys = tuple(
            (key.removeprefix(_KEY_PREFIX), value) for key, value in lms.items() if key.startswith(_KEY_PREFIX)
        )
        return cls(student, lms["name"], keys) if "name" in lms else None

    def to_store(self) -> dict[str, str]:
        """For `Submission.lms`, so that an export can still look for someone whom no roster has identified."""
        return {"name": self.name} | {_KEY_PREFIX + kind: value for kind, value in self.keys}


@dataclass(frozen=True)
class Match:
    people: tuple[Person, ...] = ()  # several only for a group
    candidates: tuple[Person, ...] = ()  # when it is not sure
    by_name: bool = False


class Directory:
    """The people of a class, indexed by every identifier and spelling of their names."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people = {person.id: person for person in people}
        self._by_key: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in self.people.values():
            for kind, value in person.keys.items():
                self._by_key[kind, value.casefold()].append(person)
        self._kinds = sorted({kind for kind, _ in self._by_key})

    def match(self, claim: Claim) -> Match:
        """The person, or the group, whom a download names."""
        keys = dict(claim.keys)
        group = self.groups.get(label(claim.name or keys.get("alias") or claim.id), [])
        if group and "participant" in keys:  # Moodle numbers groups and people alike
            return Match(tuple(group))
        found = self.match_person(claim)
        return Match(tuple(group)) if group and not found.people else found

    def match_person(self, claim: Claim) -> Match:
        if not self.people:
            return Match()
        keys = dict(claim.keys)
        found = self._by_same_kind(keys) or self._by_any_kind(keys)
        if len(found) == 1 and self._confirms(claim, found[0]):
            return Match((found[0],))
        namesakes = self.named(claim.name) or [each for kind in _TYPED for each in self.named(keys.get(kind, ""))]
        namesakes = list(dict.fromkeys(namesakes))
        # Someone who has this kind of key, but not this key, is somebody else of the same name.
        if len(namesakes) == 1 and len(found) < 2 and keys.keys().isdisjoint(namesakes[0].keys):
            return Match((namesakes[0],), by_name=True)
        return Match(candidates=tuple(dict.fromkeys([*found, *namesakes])))

    def names_a_group(self, claim: Claim) -> bool:
        """Whether the work is a group's, though the download gives the id of only one member."""
        if claim.group or not claim.name or "canvas" not in dict(claim.keys) or self.named(claim.name):
            return bool(claim.group)
        holders = [person for person in self._holding("canvas", dict(claim.keys)["canvas"]) if person.name]
        is_not_theirs = any(not _names_overlap(claim.name, person.name) for person in holders)
        return is_not_theirs or bool(_GROUP_WORD.search(_unaccented(claim.name)))

    def fitting(self, text: str) -> list[Person]:
        """The people with this identifier of any kind or, if there are none, with this name."""
        holders = [person for kind in self._kinds for person in self._holding(kind, text)]
        return list(dict.fromkeys(holders or [*self._by_mailbox.get(text.casefold(), []), *self.named(text)]))

    def has_key(self, value: str) -> bool:
        return any(self._holding(kind, value) for kind in self._kinds)

    def could_be_anyone(self, claim: Claim) -> bool:
        """Whether it has neither a person's name nor a kind of key by which the roster would have known them."""
        return not claim.name and not any(kind in self._kinds for kind, _ in claim.keys)

    def resembling(self, claim: Claim) -> list[Person]:
        """People whom a slip of the keyboard, a lost zero or a part of a name could have meant."""
        keys = dict(claim.keys)
        if any(kind in self._kinds for kind in keys):
            return []
        texts = [claim.name, *(keys.get(kind, "") for kind in (*_TYPED, "username"))]
        groups = (self._by_trace.get(trace, []) for text in texts for trace in sorted(_traces(text)))
        return list(dict.fromkeys(person for group in groups if len(group) <= _COMMON for person in group))

    def _holding(self, kind: str, value: str) -> list[Person]:
        people = self._by_key.get((kind, value.casefold()), [])
        return [person for person in people if person.keys[kind] == value] or people

    def _by_same_kind(self, keys: dict[str, str]) -> list[Person]:
        groups = [group for kind, value in keys.items() if (group := self._holding(kind, value))]
        anyone = list(dict.fromkeys(person for group in groups for person in group))
        return [person for person in anyone if all(person in group for group in groups)] or anyone

    def _by_any_kind(self, keys: dict[str, str]) -> list[Person]:
        for kind, value in keys.items():
            if kind in _TYPED and (person := self.people.get(value)) and person.keys.get("id") == value:
                return [person]
            others = [other for other in self._kinds if other != "participant" or kind in _TYPED]
            others = ["id", "number"] if kind in _LMS_NUMBERS else others
            found = [person for other in others for person in self._holding(other, value)]
            if found := found or self._by_mailbox.get(value.casefold(), []):
                return list(dict.fromkeys(found))
        return []

    def _confirms(self, claim: Claim, person: Person) -> bool:
        shared = [kind for kind, value in claim.keys if person.keys.get(kind, "").casefold() == value.casefold()]
        words = {(kind, key.casefold()) for kind, key in person.keys.items() if not key.isdigit()}
        alike = [(kind, other) for kind, value in claim.keys for other, word in words if word == value.casefold()]
        if any(kind in UNMISTAKABLE for kinds in (shared, *alike) for kind in kinds):
            return True
        if not (claim.name and person.name):
            return bool(shared) or any(kind not in _INTERNAL for kind, _ in claim.keys)
        if namesakes := self.named(claim.name):
            return person in namesakes
        blind = "participant" in shared and label(person.blind_name) == label(claim.name)
        return blind or _names_overlap(claim.name, person.name)

    def named(self, name: str) -> list[Person]:
        if not (spelling := label(name)):
            return []
        return self._by_name.get(spelling) or self._by_name.get("~" + _unaccented(spelling), [])

    @cached_property
    def _by_name(self) -> dict[str, list[Person]]:
        """Each name, run together and starting from each of its words: Canvas writes `ortizlundzoë`."""
        index = defaultdict(list)
        for person in self.people.values():
            words = _words(person.name)[:12]
            spellings = {"".join(words[start:] + words[:start]) for start in range(len(words))}
            for spelling in spellings | {"~" + _unaccented(each) for each in spellings}:
                index[spelling].append(person)
        return index

    @cached_property
    def _by_mailbox(self) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people.values():
            for mailbox in {key.partition("@")[0].casefold() for key in person.keys.values() if "@" in key}:
                index[mailbox].append(person)
        return index

    @cached_property
    def _by_trace(self) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people.values():
            texts = [person.name, *(key.partition("@")[0] for key in person.keys.values())]
            for trace in set().union(*map(_traces, texts)):
                index[trace].append(person)
        return index

    @cached_property
    def groups(self) -> dict[str, list[Person]]:
        """The members of each group who have not withdrawn, by its name's label."""
        return self.groups_with(())

    def groups_with(self, withdrawn: Container[str]) -> dict[str, list[Person]]:
        """The groups, in which those with these ids are kept even if they have withdrawn."""
        index = defaultdict(list)
        for student, person in self.people.items():
            if (student in withdrawn or not person.withdrawn) and (group := label(person.group or "")):
                index[group].append(person)
        return dict(index)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", tidy(text).casefold())


def _unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def _names_overlap(claimed: str, listed: str) -> bool:
    words = _words(_unaccented(claimed))
    joined = "".join(words)
    return any(
        word in words or (len(word) > 2 and (joined.startswith(word) or joined.endswith(word)))
        for word in _words(_unaccented(listed))
    )


def _traces(text: str) -> set[str]:
    """What two spellings of one id or name have in common: a word, a number, or all the letters but one."""
    words = _words(_unaccented(text))
    whole = "".join(words)
    traces = {word.lstrip("0") for word in [whole, *words] if len(word) > 2 or word == whole}
    if whole.isalpha() and 4 <= len(whole) <= 40:
        traces |= {whole[:gap] + whole[gap + 1 :] for gap in range(len(whole))}
    return traces - {""}
