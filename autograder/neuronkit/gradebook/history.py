"""The log of staff edits, in words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from neuronkit.gradebook.edits import Edit, EditState
from neuronkit.gradebook.rows import Row
from neuronkit.model.dates import read_span, spell


def actions_about(row: Row, edit_state: EditState) -> list[Sequence[Edit]]:
    """Every action that reaches this student or once did, oldest first."""
    keys = {edit.key for edit in edit_state.shared(row.student, row.grade.judgement, row.attempt.digest)}
    keys |= {edit.key for edit in edit_state.history if edit.student == row.student or row.student in edit.seen}
    sections = (edit for edit in edit_state.history if edit.kind == "section")
    keys |= {edit.key for edit in sections if row.person and row.person.is_in(edit.subject)}
    return [action for action in edit_state.actions.values() if any(edit.key in keys for edit in action)]


def students_of(action: Sequence[Edit]) -> list[str]:
    """Those for whom the edits of an action were made one by one."""
    named = (edit.seen if edit.kind == "dismiss" else [edit.student] for edit in action)
    return list(dict.fromkeys(student for students in named for student in students if student))


def describe(
    action: Sequence[Edit], edit_state: EditState, name: Callable[[str], str] = str, *, files: bool = True
) -> str:
    """What the edits that were saved together did. `name` is for students who were left out of a group."""
    if action[0].undoes:
        undone = edit_state.action_of(action[0].undoes)
        return f"undid edit {undone[0].id}, which {describe(undone, edit_state, name, files=files)}"
    if action[0].kind == "answer":  # they all got one mark
        action = [replace(action[0], about="” and “".join(edit.about for edit in action))]
    done = "; ".join(dict.fromkeys(_describe(edit, name, files) for edit in action))
    return f"redid edit {action[0].redoes}, which {done}" if action[0].redoes else done


def _describe(edit: Edit, name: Callable[[str], str], files: bool) -> str:
    said, about = f": “{edit.text}”" if edit.text else "", f" “{edit.about}”" if edit.about else ""
    bonus = ", with bonus points" if edit.bonus else ""
    match edit.kind:
        case "override" if edit.points is None:
            return f"removed the override of {edit.item}"
        case "override":
            return f"set {edit.item} to {edit.points:g}{bonus}"
        case "missing" if not edit.seen:
            return "removed the 0 for missing work"
        case "missing":
            return "gave 0 for missing work" if edit.points == 0 else "left missing work blank"
        case "comment":
            on = edit.item or "the whole work"
            return f"commented on {on}{said}" if said else f"cleared the comment on {on}"
        case "extension":
            until = edit.text and spell(datetime.fromisoformat(edit.text))
            return f"extended the deadline to {until}" if until else "removed the extension"
        case "section" if read_span(edit.text) is not None:
            return f"extended the deadline of section {edit.about} by {edit.text}"
        case "section" if edit.text:
            return f"extended the deadline of section {edit.about} to {spell(datetime.fromisoformat(edit.text))}"
        case "section":
            return f"removed the extension of section {edit.about}"
        case "group":
            change = f", {edit.points:+g} points{bonus}" if edit.points else ""
            spared = f"leaving out {', '.join(map(name, edit.left_out)) or 'nobody'}"
            verb = "answered" if edit.points or edit.text else "cleared the answer to"
            return f"{verb} the group{about} of {len(edit.seen)} on {edit.item}, {spared}{change}{said}"
        case "answer":
            mark = "read" if edit.points is None else f"gave {edit.points:g} of {edit.out_of:g} to"
            return f"{mark} the answer{about} on {edit.item}{f', with the comment{said}' if said else ''}"
        case "void":
            return f"voided {edit.subject}"
        case "accept":
            return f"accepted {edit.text} as right for {edit.subject}"
        case "settle":
            return f"settled that {edit.subject if files else 'a file'} counts"
        case "dismiss":
            where = ", ".join(filter(None, [edit.text.lower(), edit.item, edit.origin if files else ""]))
            return f"accepted as it stands: {where}{about}"
