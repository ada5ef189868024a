"""Gradebooks and LMS import files, made from stored standings."""

from collections.abc import Sequence

from neuronkit.errors import UserError
from neuronkit.exports.lms import export_lms
from neuronkit.exports.plain import gradebook_csv, with_zeros
from neuronkit.exports.result import Controls, Exported, LeftOut, Options, Target
from neuronkit.intake.roster import Roster
from neuronkit.records import Standing

__all__ = ["Controls", "Exported", "LeftOut", "Options", "Target", "export"]


def export(
    kind: Target, assignment_name: str, standings: Sequence[Standing], roster: Roster | None, options: Options
) -> Exported:
    if not standings:
        raise UserError(f"There are no results for {assignment_name}. Run `neuronkit grade` first.")
    if kind not in ("csv", "xlsx"):
        return export_lms(kind, assignment_name, standings, roster, options)
    if options.column or options.out_of is not None:
        raise UserError(
            f"{options.controls.column} and {options.controls.out_of} are for an LMS's file, not for {kind}."
        )
    standings = with_zeros(standings) if options.zero_missing else standings
    if kind == "csv":
        return Exported(gradebook_csv(standings), f"{assignment_name}.csv", len(standings))
    from neuronkit.exports.workbook import workbook

    return Exported(workbook(assignment_name, standings), f"{assignment_name}.xlsx", len(standings))
