"""`neuronkit review`."""

from typing import Annotated

import typer

from neuronkit.cli.options import RESULTS, AssignmentName, Results, Unconfined, open_gradebook, say


def review(
    results: Results = RESULTS,
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")] = 0,
    assignment: AssignmentName = None,
    unconfined: Unconfined = False,
) -> None:
    """Serve the review site on this machine, and print its address."""
    from neuronkit.review.app import serve
    from neuronkit.review.site import Site

    site = Site(open_gradebook(results, assignment), unconfined=unconfined)
    serve(site, port, lambda address: say(f"Open {address}\nAnyone with this address can change grades. Ctrl-C stops."))
