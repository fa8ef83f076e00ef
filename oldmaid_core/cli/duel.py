"""`oldmaid duel`."""

from typing import Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import (
    against_option,
    complete,
    format_option,
    isolate_option,
    memory_option,
    plugin_option,
    rounds_option,
    seed_option,
    set_option,
    timeout_option,
    variant_option,
    workers_option,
)


@click.command("duel")
@click.argument("bots", nargs=2, metavar="A B", shell_complete=complete("strategy"))
@variant_option("A name or a YAML file.  [default: classic]")
@against_option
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
@plugin_option
@set_option
@click.option("--table-size", metavar="N", help="Seats at a table.  [default: as few as can play]")
@rounds_option
@seed_option
@timeout_option
@memory_option
@isolate_option
@workers_option
@format_option()
def command(margin: str, max_rounds: str, format_: str, **typed: Any) -> None:
    """Play two bots until it is known which is better, or that they are even.

    A and B are each a name, a file or file.py:Class, then any :option=value.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.reading.values import read_options
    from oldmaid_core.report.duel import format_duel
    from oldmaid_core.tournament.duel import StoppingRule, play_duel
    from oldmaid_core.tournament.settings import read_settings

    registry = Registry()
    stop = read_options(StoppingRule, margin=margin, max_rounds=max_rounds)
    settings = read_settings(registry, **typed)
    with console.progress_bar() as progress:
        result = play_duel(settings, registry, stop, progress)
    console.emit(format_duel(result, format_), as_file=format_ != "table")
