"""Gradebooks and LMS import files, made from stored standings."""

from collections.abc import Sequence

from neuronkit.errors import UserError
from neuronkit.exports.plain import gradebook_csv
from neuronkit.exports.result import Exported, LeftOut, Options, Target
from neuronkit.intake.roster import Roster
from neuronkit.records import Standing

__all__ = ["Exported", "LeftOut", "Options", "Target", "export"]


def export(
    kind: Target, assignment_name: str, standings: Sequence[Standing], roster: Roster | None, options: Options
) -> Exported:
    if kind != "csv":
        raise UserError(f"There is no export to {kind} yet.")
    return Exported(gradebook_csv(standings), f"{assignment_name}.csv", len(standings))
