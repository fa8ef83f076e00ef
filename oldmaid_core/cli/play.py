"""`oldmaid play`."""

import secrets

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import complete, setting_options

DEFAULT_BOTS = ("learner", "bluffer", "hider")


@click.command("play")
@click.argument("variant", default="classic", shell_complete=complete("variant"))
@setting_options(
    "plugins",
    "settings",
    bots=f"An opponent, by name or path. Repeatable.  [default: {', '.join(DEFAULT_BOTS)}]",
    rounds="How many rounds to play.  [default: 5]",
    seed="The seed of every random choice.",
)
def command(
    variant: str,
    bots: tuple[str, ...],
    rounds: str | None,
    seed: str | None,
    plugins: tuple[str, ...],
    settings: tuple[str, ...],
) -> None:
    """Play against bots at the terminal.

    VARIANT is a name or a YAML file, and is classic if left out. At any prompt, Enter leaves the
    choice to chance, ? shows the rules, and q leaves the table. Without --seed, every match is
    different.
    """
    from oldmaid_core.loading.bots.strategies import load_bots
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.loading.variants.file import read_variant
    from oldmaid_core.reading.values import read_options
    from oldmaid_core.running.in_process import MatchOptions
    from oldmaid_core.terminal.match import fitted, play_at_terminal

    any_seed = secrets.randbelow(1_000_000)
    options = read_options(MatchOptions, rounds=rounds, seed=any_seed if seed is None else seed)
    registry = Registry().with_plugins(plugins)
    rules = read_variant(variant, registry, settings)
    opponents = load_bots(bots or fitted(DEFAULT_BOTS, rules), registry)
    registry.warn_of_unused_files()
    play_at_terminal(rules, opponents, options, registry, console.output())
