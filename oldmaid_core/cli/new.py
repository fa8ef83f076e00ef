"""`oldmaid new`."""

import click

from oldmaid_core.cli import console
from oldmaid_core.kit.starter import KINDS, write_starter


@click.command("new")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("name")
def command(kind: str, name: str) -> None:
    """Write a working starter, and say what to run next.

    NAME may have a folder before it. Nothing is ever overwritten.
    """
    console.emit(write_starter(kind, name))
