"""`oldmaid odds`."""

from typing import Any

import click

from oldmaid_core.cli import console, options


@click.command("odds", short_help="Each position's chances and points under blind play.")
@click.argument(
    "variants",
    nargs=-1,
    required=True,
    metavar="VARIANT...",
    shell_complete=options.complete("variant"),
)
@click.option(
    "--players",
    metavar="N",
    help="A number, or a range such as 2-6.  [default: the variant's range, up to 6]",
)
@options.setting_options("plugins", "settings", "seed")
@click.option(
    "--method",
    type=click.Choice(("auto", "exact", "fast", "engine"), case_sensitive=False),
    default="auto",
    show_default=True,
    help="Solve, sample quickly, or play real rounds. auto takes the first that applies.",
)
@click.option(
    "--rounds",
    metavar="N",
    help="How many rounds to sample.  [default: 250,000 for fast, or 40,000]",
)
@click.option(
    "--fairest",
    is_flag=True,
    help="Search for a small change that evens the odds, and print it as a variant file.",
)
@click.option(
    "--keep",
    metavar="KEY",
    multiple=True,
    help="A setting that --fairest may not change, such as pickup.opener or deck. Repeatable.",
)
@options.format_option()
def command(variants: tuple[str, ...], format_: str, **keywords: Any) -> None:
    """Each position's chances of being left with the maid and of going out first, and its mean
    points, when every choice is made at random.

    Name several variants, or repeat a key of --set, to compare them.
    """
    from oldmaid_core.odds.api import seat_odds
    from oldmaid_core.report.odds import format_odds

    with console.progress_bar() as progress:
        result = seat_odds(variants, progress=progress, **keywords)
    console.emit(format_odds(result, format_), as_file=format_ != "table" or keywords["fairest"])
