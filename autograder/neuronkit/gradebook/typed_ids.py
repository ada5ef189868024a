"""Personal numbers are marked against the id that a student typed. Here the total waits if that id is not theirs."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from neuronkit.gradebook.edits import EditState
from neuronkit.gradebook.holds import held
from neuronkit.gradebook.rows import Row
from neuronkit.lms.identity import Claim
from neuronkit.model.personal_numbers import read_id
from neuronkit.model.records import Hold

_ACTION = "Override the questions' score if you need to, and then run `neuronkit decide id keep [STUDENT...]`."
_hold = partial(Hold, "id", action=_ACTION, basis="student-id:")
NO_ID = _hold("No student id was typed, so the answers were marked against the usual figures.")
OTHERS_ID = _hold("The answers were marked against the figures of another student's id.")
SHARED_ID = _hold("Another student typed the same id, and so had the same figures.")
UNKNOWN_ID = _hold("The id that was typed is not one that the roster or the download gives this student.")


def with_id_holds(rows: dict[str, Row], edits: EditState) -> dict[str, Row]:
    judged = ((student, row.grade.judgement.typed_id) for student, row in rows.items())
    typed = {student: _comparable(text) for student, text in judged if text is not None}
    if not typed:
        return rows
    owners, typists = _owners(rows), defaultdict(set)
    for student, text in typed.items():
        typists[text].add(student)
    checked = dict(rows)
    for student, text in typed.items():
        row = rows[student]
        hold = _doubt({student, *row.teammates}, owners.get(text, set()), typists[text]) if text else NO_ID
        if hold:
            checked[student] = replace(row, grade=held(row.grade, edits.undecided([hold], student, row.attempt.digest)))
    return checked


def _doubt(team: set[str], owners: set[str], typists: set[str]) -> Hold | None:
    if owners and not owners & team:
        return OTHERS_ID
    if typists - team:
        return SHARED_ID
    return None if owners else UNKNOWN_ID


def _owners(rows: Mapping[str, Row]) -> dict[str, set[str]]:
    """The students to whom each id, login, address or name belongs."""
    owners = defaultdict(set)
    for student, row in rows.items():
        claim = Claim.from_store(student, row.submission.lms) or Claim(student)
        listed = row.person.keys.values() if row.person else ()
        for text in filter(None, (student, row.grade.name, *listed, *dict(claim.keys).values())):
            for form in (text, text.partition("@")[0]):
                owners[_comparable(form)].add(student)
    return owners


def _comparable(text: str) -> str:
    """Typed as a number, an id loses its leading zeros."""
    text = read_id(text)
    return text.lstrip("0") or text
