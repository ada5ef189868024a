"""`neuronkit verify`."""

from typing import TYPE_CHECKING, Annotated

import typer

from neuronkit.cli.options import Unconfined, say

if TYPE_CHECKING:
    from neuronkit.authoring.verify import ProofResult


def verify(
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="One assignment, if not all of them.")] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="How many seeds to try, the config's first.")] = 1,
    unconfined: Unconfined = False,
) -> None:
    """Prove that right work gets full marks, that wrong work does not, and that nothing hidden is released."""
    from neuronkit.authoring.verify import verify_assignment
    from neuronkit.model.course import Course

    course = Course.find()
    faults: list[str] = []

    def report(claim: ProofResult) -> None:
        say(f"  {'FAILED' if claim.faults else 'note' if claim.findings else 'ok':6}  {claim.text}")
        for fault in claim.findings:
            say("          " + fault.replace("\n", "\n            "))
        faults.extend(claim.faults)

    for name in [assignment] if assignment else course.config.assignments:
        say(name + (f", on {seeds} seeds" if seeds > 1 else ""))
        verify_assignment(course.assignment(name), seeds, report, unconfined=unconfined)
    if faults:
        raise typer.Exit(1)
