"""Students with no work of their own, who must not be given 0 along with the rest."""

from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import datetime

from neuronkit.gradebook.edits import EditState
from neuronkit.gradebook.holds import held
from neuronkit.gradebook.rosters import RosterStore
from neuronkit.gradebook.rows import Row
from neuronkit.lms.grade_column import asked_for, grade_columns, maybe_excused, named_like
from neuronkit.lms.identity import Claim, Directory
from neuronkit.lms.roster import Roster
from neuronkit.model.records import Hold

NOT_ON_THE_ROSTER = "Not on the roster"  # the text of an edit that leaves such work as it is
_BY_NAME = "To give one of them 0, run `neuronkit decide missing zero STUDENT`."
_AGAIN = "Run `neuronkit decide missing blank STUDENT`, or `zero` in place of `blank` to let the 0 stand."
IN_A_GROUP = Hold(
    "group",
    "Work was handed in by groups whose members are not known, so they may not be missing.",
    f"Set `group_work: true`, and grade with a roster that has a `Group` column. {_BY_NAME}",
)
MAYBE_THE_AUTHOR = Hold(
    "author",
    "Work that matches nobody on the roster came under a name that could be anybody's, so they may not be missing.",
    f"Say whose it is with `neuronkit settle FILE STUDENT`, giving its own id if it is nobody's. {_BY_NAME}",
)
WITHDRAWN_NAMESAKE = Hold(
    "author",
    "Someone of the same name handed in work and has left the roster, so they may only have new ids.",
    f"If the work is theirs, run `neuronkit settle FILE STUDENT`. {_BY_NAME}",
)
EXCUSED = Hold("excused", "They are excused in the LMS, or were not set this work.", _BY_NAME)
MAYBE_EXCUSED = Hold("excused", "The LMS's gradebook excuses them from work that may be this assignment.", _BY_NAME)
EXCUSED_SINCE = Hold("excused", "They were given 0 for missing work, and the LMS may have excused them since.", _AGAIN)


def excused_in(
    rosters: RosterStore, roster: Roster, assignment: str, last_column: str, directory: Directory
) -> set[str]:
    """The ids of those whom the LMS's gradebook may excuse from this assignment, in any export that was seen."""
    known, columns = rosters.with_every_column(roster)
    if ours := asked_for(columns, last_column) + named_like(columns, assignment):
        people = maybe_excused(known, ours)
    else:
        people = maybe_excused(roster, grade_columns(roster))
    return {person.id for each in people for person in directory.match_person(Claim.of(each)).people}


def with_missing_holds(
    rows: dict[str, Row],
    withdrawn: Mapping[str, Row],
    edits: EditState,
    directory: Directory,
    in_gradebook: Container[str],
    group_work: bool,
) -> dict[str, Row]:
    """`in_gradebook` are those whom the LMS's gradebook may excuse."""
    unnamed, unclaimed = _has_unnamed_members(rows, directory, group_work), _unclaimed_work(rows, directory, edits)
    gone = (row.grade.name for row in withdrawn.values() if row.attempts)
    checked, namesakes = dict(rows), {person.id for name in gone for person in directory.named(name)}
    for row in (row for row in rows.values() if row.submission.status == "missing"):
        is_excused = bool(row.person and row.person.deadlines and row.person.deadlines.excused)
        grade, decided = row.grade, edits.current.get(("missing", row.student, ""))
        if grade.status == "missing":
            grade = replace(grade, left_blank=bool(decided and decided.seen))  # Removing a 0 decides nothing.
            doubts = [MAYBE_EXCUSED] * (row.student in in_gradebook) + [IN_A_GROUP] * unnamed
            doubts += [MAYBE_THE_AUTHOR] * bool(unclaimed) + [WITHDRAWN_NAMESAKE] * (row.student in namesakes)
            doubts = [EXCUSED] if is_excused else doubts
        elif decided and decided.points == 0:  # Only what has come to light since staff gave the 0 is a doubt.
            doubts = [EXCUSED_SINCE] * ((is_excused or row.student in in_gradebook) and not decided.excused)
            doubts += [MAYBE_THE_AUTHOR] * bool(decided.at and unclaimed and decided.at < unclaimed)
        else:
            continue
        checked[row.student] = replace(row, grade=held(grade, doubts))
    return checked


def _has_unnamed_members(rows: Mapping[str, Row], directory: Directory, group_work: bool) -> bool:
    attempts = [attempt for row in rows.values() for attempt in row.attempts]
    if directory.groups or any(len(attempt.claims) > 1 for attempt in attempts):
        return False
    claims = {claim for attempt in attempts for claim in attempt.claims}
    return (group_work and bool(claims)) or any(map(directory.names_a_group, claims))


def _unclaimed_work(rows: Mapping[str, Row], directory: Directory, edits: EditState) -> datetime | None:
    """When the newest work came that could be anybody's, and that staff have not placed. Edits count in seconds."""
    if not directory.people:
        return None
    left_alone = (edit for edit in edits.of_kind("dismiss") if edit.text == NOT_ON_THE_ROSTER)
    decided = {work for edit in (*edits.of_kind("settle"), *left_alone) for work in edit.seen.items()}
    unlisted = (row for row in rows.values() if not row.person and row.submission.status != "missing")
    # Where the roster suggests authors, it is they who are held.
    strangers = (row for row in unlisted if directory.people.keys().isdisjoint(row.submission.candidates))
    attempts = (row.attempt for row in strangers if (row.student, row.attempt.digest) not in decided)
    times = (each.received for each in attempts if any(map(directory.could_be_anyone, each.claims)))
    return max((time.replace(microsecond=0) for time in times if time), default=None)
