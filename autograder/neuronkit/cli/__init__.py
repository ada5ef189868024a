"""The command line. Each command imports its machinery when it runs, so that `--help` is quick."""

import sys

import typer

from neuronkit.errors import KitError

app = typer.Typer(
    help="Grade the single-neuron exercises, review the class and export a gradebook.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app()
    except (KitError, OSError) as error:
        sys.exit(f"Error: {error}")
