"""Telling one Moodle assignment's files from another's, by the participant numbers that Moodle makes anew for each."""

from collections.abc import Iterable

from neuronkit.gradebook.attempts import AttemptStore
from neuronkit.gradebook.gradebook import Gradebook
from neuronkit.lms.identity import Claim
from neuronkit.lms.table import label
from neuronkit.model.errors import UserError


def refuse_other_numbers(
    book: Gradebook, source: str, claims: Iterable[Claim], *, is_exported_to: bool = False
) -> None:
    """Refuse a worksheet or download that has this assignment's students under other numbers.

    Two assignments may be graded from one Moodle assignment, but one's grades must not go into the other's worksheet.
    """
    name, given = book.assignment.name, _names_by_number(claims)
    if not given or not (stored := _stored(book, name)).keys().isdisjoint(given):
        return
    in_both = {*given.values()} & {*stored.values()} - {""}
    is_same_class = len(in_both) > max(1, min(len(given), len(stored)) / 2)  # One name in common may be a namesake's.
    if not (is_same_class or is_exported_to):
        return
    owner = next((each for each in book.store.assignments() if not _stored(book, each).keys().isdisjoint(given)), "")
    if is_same_class or owner:
        raise UserError(
            f"{source} is from another Moodle assignment than {name}'s, since its participant numbers differ. "
            f"Nothing was changed. Give `--assignment {owner or 'NAME'}`, or {name}'s own worksheet and download. "
            f"If {name} now has a new assignment in Moodle, give `grade` its worksheet with --amend."
        )


def _stored(book: Gradebook, assignment: str) -> dict[str, str]:
    """The numbers from the assignment's worksheets or, until it has one, from its downloads."""
    if listed := _names_by_number(map(Claim.of, book.rosters.class_list().people(assignment).values())):
        return listed
    attempts = AttemptStore(book.store, assignment).history().attempts.values()
    return _names_by_number(claim for attempt in attempts for claim in attempt.claims)


def _names_by_number(claims: Iterable[Claim]) -> dict[str, str]:
    return {key: label(claim.name) for claim in claims for kind, key in claim.keys if kind == "participant"}
