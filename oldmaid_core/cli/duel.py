"""`oldmaid duel`."""

from typing import Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import (
    complete,
    format_option,
    setting_options,
)
from oldmaid_core.loading.settings import OPTIONS


@click.command("duel")
@click.argument("bots", nargs=2, metavar="A B", shell_complete=complete("strategy"))
@setting_options(
    *OPTIONS.keys() - {"bots", "repetitions", "schedule", "cluster"},
    variants="A name or a YAML file.  [default: classic]",
    table_size="Seats at a table.  [default: as few as can play]",
)
@click.option(
    "--margin",
    default="0.02",
    show_default=True,
    metavar="POINTS",
    help="Bots that differ by less than this in a round are even.",
)
@click.option(
    "--max-rounds", default="1000000", show_default=True, metavar="N", help="When to give up."
)
@format_option()
def command(margin: str, max_rounds: str, format_: str, **typed: Any) -> None:
    """Play two bots until it is known which is better, or that they are even.

    A and B are each a name, a file or file.py:Class, then any :option=value.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.reading.values import read_options
    from oldmaid_core.report.duel import format_duel
    from oldmaid_core.tournament.arguments import read_settings
    from oldmaid_core.tournament.duel import StoppingRule, play_duel

    registry = Registry()
    stop = read_options(StoppingRule, margin=margin, max_rounds=max_rounds)
    settings = read_settings(registry, **typed)
    with console.progress_bar() as progress:
        result = play_duel(settings, registry, stop, progress)
    console.emit(format_duel(result, format_), as_file=format_ != "table")
