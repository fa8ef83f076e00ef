"""`oldmaid replay`."""

from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import (
    TournamentCommand,
    format_option,
    html_option,
    setting_options,
    targets_argument,
)
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.settings import OPTIONS
from oldmaid_core.report.saving import check_page

if TYPE_CHECKING:
    from oldmaid_core.tournament.replay import Replay


@click.command("replay", cls=TournamentCommand)
@targets_argument
@setting_options(*OPTIONS.keys() - {"cluster"})
@click.option("--match", metavar="N", help="Which match.  [default: a failed trial, or else 1]")
@click.option("--trial", metavar="BOT", help="That bot's trial match.")
@click.option("--round", metavar="N", help="Only this round.")
@click.option("--as", "viewer", metavar="BOT", help="Only what that bot saw, and what it printed.")
@click.option("--without", multiple=True, metavar="BOT", help="It was sitting out. Repeatable.")
@click.option(
    "--stand-in",
    "stand_ins",
    multiple=True,
    metavar="BOT",
    help="`random` took its seat. Repeatable.",
)
@click.option("--seat", "seats", multiple=True, metavar="BOT", help="Who sits next. Repeatable.")
@click.option("--deal", metavar="R.T", help="With --seat: the seeds of repetition R, table T.")
@click.option("--code", metavar="DIGEST", help="Warn if the bots or the variant have changed.")
@click.option("--pdb", is_flag=True, help="Open the debugger at a bot's exception.")
@html_option
@format_option("text", "json")
def command(pdb: bool, html: Path | None, format_: str, **typed: Any) -> None:
    """Play one match of a tournament again, and tell it card by card.

    Give it the run's results file, and any --variant; or else the arguments of the run, whose
    first variant it plays after the same trials.
    """
    from oldmaid_core.report.replay import format_replay

    check_page(html)
    replay, folder = _replay(typed)
    if html:
        from oldmaid_core.report.html.pages import replay_page

        console.save(html, replay_page(replay))
    if not html or format_ == "json":
        console.emit(format_replay(replay, format_))
    if pdb:
        with chdir(folder):
            replay.debug()
    if replay.fault:
        raise replay.fault.as_error()


def _replay(typed: dict[str, Any]) -> tuple["Replay", Path]:
    """The match that the options choose, and the folder in which it was played."""
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.reading.values import read_options
    from oldmaid_core.tournament.arguments import read_settings
    from oldmaid_core.tournament.plan import make_plan
    from oldmaid_core.tournament.replay import Selection, StoredRun, replay_match
    from oldmaid_core.tournament.results_file import is_results_file

    registry = Registry()
    chosen = read_options(Selection, **{key: typed.pop(key) for key in Selection.model_fields})
    if not any(is_results_file(Path(target)) for target in typed["targets"]):
        return replay_match(make_plan(read_settings(registry, **typed), registry), chosen), Path()

    (path, *others), variants = typed["targets"], typed["variants"]
    given = {key for key, value in typed.items() if value not in (None, ())}
    if others or variants[1:] or given - {"targets", "variants", "workers"}:
        raise ConfigError(
            "a results file holds the settings of its run. With it, give only one --variant "
            "and the options that choose a match."
        )
    stored = StoredRun.read(Path(path), next(iter(variants), None), registry)
    with chdir(folder := stored.folder):
        return replay_match(make_plan(stored.settings(), registry), chosen, stored), folder
