"""The commands for house rules: `odds`, `play`, `show` and `list`."""

import gc
import os
import secrets
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import complete, format_option, html_option, setting_options
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.reading.values import read_options, read_value
from oldmaid_core.report.saving import check_output

DEFAULT_BOTS = ("learner", "bluffer", "hider")


@click.command("odds", short_help="Each position's chances and points under blind play.")
@click.argument(
    "variants",
    nargs=-1,
    required=True,
    metavar="VARIANT...",
    shell_complete=complete("variant"),
)
@click.option(
    "--players",
    metavar="N",
    help="A number, or a range such as 2-6.  [default: the variant's range, up to 6]",
)
@click.option("--match", is_flag=True, help="Add each seat's chances of winning a whole match.")
@click.option(
    "--match-rounds",
    metavar="N",
    help="How many rounds a match is agreed to last. Implies --match.  [default: 5]",
)
@setting_options(
    "plugins",
    "settings",
    "seed",
    workers="How many processes share the work.  [default: all cores]",
)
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
    help="The size of each sample.  [default: 250,000 or 40,000 rounds, and 10,000 matches]",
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
@format_option()
@html_option
def odds(
    variants: tuple[str, ...], workers: str | None, html: Path | None, format_: str, **keywords: Any
) -> None:
    """Each position's chances of being left with the maid and of going out first, and its mean
    points, when every choice is made at random. With --match, also each seat's chances of winning
    a whole match, and how long that lasts.

    Name several variants, or repeat a key of --set, to compare them.
    """
    from oldmaid_core.odds.workers import Workers
    from oldmaid_core.running.process import ONE_THREAD

    check_output(html)
    if keywords["match"] and variants[-1].isdigit():
        raise ConfigError(f"--match takes no number. Write --match-rounds {variants[-1]}.")
    with closing(Workers.of(workers)) as cores, console.progress_bar() as progress:
        cores.start_early()  # a helper takes about as long to start as these imports do
        os.environ.update(ONE_THREAD | os.environ)
        from oldmaid_core.odds.api import seat_odds
        from oldmaid_core.report.odds import format_odds, warn_of_small_sample

        gc.freeze()  # or the collector goes through all those modules again and again
        result = seat_odds(variants, workers=cores, progress=progress, **keywords)
    if keywords["rounds"] and format_ in ("table", "markdown"):
        warn_of_small_sample(read_value(keywords["rounds"], int))
    console.emit(format_odds(result, format_), as_file=format_ != "table" or keywords["fairest"])
    if html:
        from oldmaid_core.report.html.odds import odds_page

        console.save(html, odds_page(result))


@click.command("play")
@click.argument("variant", default="classic", shell_complete=complete("variant"))
@setting_options(
    "plugins",
    "settings",
    bots=f"An opponent, by name or path. Repeatable.  [default: {', '.join(DEFAULT_BOTS)}]",
    rounds="How many rounds to play.  [default: 5]",
    seed="The seed of every random choice.",
)
@click.option("--web", is_flag=True, help="Play in a browser.")
@click.option("--people", metavar="N", help="With --web, how many people play.  [default: 1]")
@click.option("--port", metavar="N", help="With --web, the port.  [default: a free one]")
@click.option(
    "--host",
    metavar="ADDRESS",
    help="With --web, where to serve. 0.0.0.0 lets phones join.  [default: 127.0.0.1]",
)
def play(
    variant: str,
    bots: tuple[str, ...],
    rounds: str | None,
    seed: str | None,
    plugins: tuple[str, ...],
    settings: tuple[str, ...],
    web: bool,
    **serving: str | None,
) -> None:
    """Play at the terminal, or with other people in a browser.

    VARIANT is a name or a YAML file, and is classic if left out. Without --seed, every match is
    different. At the terminal, Enter leaves a choice to chance, ? shows the rules, and q leaves
    the table. With --web, each person gets a link, and bots fill the table up to four.
    """
    from oldmaid_core.loading.bots.strategies import load_bots
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.loading.variants.file import read_variant
    from oldmaid_core.people.browser import Host, WebOptions
    from oldmaid_core.people.person import Party, fitted
    from oldmaid_core.people.terminal import play_at_terminal
    from oldmaid_core.running.in_process import MatchOptions

    if not web and (given := [key for key, value in serving.items() if value is not None]):
        raise ConfigError(f"--{given[0]} is for the table in a browser. Add --web.")
    site = read_options(WebOptions, **serving)
    any_seed = secrets.randbelow(1_000_000)
    options = read_options(MatchOptions, rounds=rounds, seed=any_seed if seed is None else seed)
    registry = Registry().with_plugins(plugins)
    rules = read_variant(variant, registry, settings)
    opponents = load_bots(bots or fitted(DEFAULT_BOTS, rules, site.people), registry)
    registry.warn_of_unused_files()
    party = Party(rules, site.people, opponents, options)
    if web:
        from oldmaid_core.people.server import serve

        serve(Host(party), site, options.seed, console.emit, console.tell)
    else:
        play_at_terminal(party, options.seed, console.output())


@click.command("show")
@click.argument("name", shell_complete=complete("variant", "strategy", "tournament"))
@setting_options("plugins", "settings")
@html_option
@format_option("text", "yaml", "markdown")
def show(
    name: str, plugins: tuple[str, ...], settings: tuple[str, ...], html: Path | None, format_: str
) -> None:
    """Explain a variant, a rule, a bot or a tournament.

    For a variant, given by name or by path, this prints its rules in plain words. --format yaml
    prints all its settings. --format markdown and --html make a rule sheet to print, with each
    seat's odds and any picture or word cards to cut out.

    A rule or a bot is shown with its options. If several things are called NAME, all are shown.
    To see only one, put its kind first, as in dealer.random or bot.random.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.loading.variants.file import dump_variant
    from oldmaid_core.report.printed_sheet import html_sheet, markdown_sheet, text_sheet
    from oldmaid_core.report.reference import a_noun, look_up, reference_page
    from oldmaid_core.report.text import listed

    check_output(html)
    registry = Registry().with_plugins(plugins)
    variant, others = look_up(name, registry, settings)
    given = {f"--format {format_}": format_ != "text", "--html": html, "--set": settings}
    if not variant and (option := next(filter(given.get, given), None)):
        what = listed(dict.fromkeys(a_noun(offer) for offer in others))
        raise ConfigError(f'{option} is for a variant, and "{name}" is {what}. Leave it out.')
    if variant and html:
        with console.progress_bar() as progress:
            page = html_sheet(variant, progress)
        console.save(html, page)
    if variant and format_ == "markdown":
        with console.progress_bar() as progress:
            page = markdown_sheet(variant, progress)
        console.emit(page, as_file=True)
    elif variant and format_ == "yaml":
        console.emit(dump_variant(variant).removesuffix("\n"), as_file=True)
    elif not html:
        pages = [text_sheet(variant, console.width())] if variant else []
        pages += [reference_page(offer, registry, console.width()) for offer in others]
        console.emit("\n\n\n".join(pages))


@click.command("list")
@setting_options("plugins")
@format_option()
def list_(plugins: tuple[str, ...], format_: str) -> None:
    """List the variants, rules, bots and tournaments.

    Each is listed with the package or file that it comes from. `oldmaid show NAME` says more.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.report.reference import listing

    registry = Registry().with_plugins(plugins)
    console.emit(listing(registry, format_, console.width()), as_file=format_ != "table")
