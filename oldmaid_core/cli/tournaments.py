"""The commands that play bots against each other: `run`, `duel`, `replay` and `report`."""

from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from oldmaid_core.cli import console
from oldmaid_core.cli.options import complete, format_option, html_option, setting_options
from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.loading.settings import OPTIONS
from oldmaid_core.report.saving import check_output

targets_argument = click.argument(
    "targets", nargs=-1, metavar="[TOURNAMENT]", shell_complete=complete("tournament", "variant")
)

if TYPE_CHECKING:
    from oldmaid_core.tournament.results import TournamentResult


class TournamentCommand(click.Command):
    """Catches `--against *.py`, whose other files would enter as bots."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.split("=", word.startswith("--"))]
        for flag, *files in zip(words, words[1:], words[2:], strict=False):
            are_files = all(file.lower().endswith(".py") for file in files)
            if flag in ("--against", "--plugin") and are_files and not ctx.resilient_parsing:
                raise ConfigError(
                    f"{flag} takes one file, so it is not clear what {files[1]} is. "
                    f"Put {flag} or --bot before each file, or put a glob in quotes."
                )
        return super().parse_args(ctx, args)


@click.command("run", cls=TournamentCommand)
@targets_argument
@setting_options(*OPTIONS)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep the results here. The same command then resumes, or extends, the run.",
)
@click.option(
    "--update",
    is_flag=True,
    help="With --out and --against: play new and changed entrants, and drop those that are gone.",
)
@html_option
@click.option("--strict", is_flag=True, help="Stop at the first fault.")
@format_option()
def run(
    out: Path | None, update: bool, html: Path | None, strict: bool, format_: str, **typed: Any
) -> None:
    """Play a tournament and print the standings.

    TOURNAMENT is a built-in name or a YAML file, and is `showcase` if left out. A variant or
    bot files may stand in its place. Options override the file.
    """
    from oldmaid_core.tournament.plan import read_plan
    from oldmaid_core.tournament.runner import run_plan

    check_output(html, out)
    plan = read_plan(**typed)
    with console.progress_bar() as progress:
        result = run_plan(
            plan, out=out, update=update, strict=strict, detailed=bool(html), progress=progress
        )
    _publish(result, format_, html)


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
def duel(format_: str, **typed: Any) -> None:
    """Play two bots until it is known which is better, or that they are even.

    A and B are each a name, a file or file.py:Class, then any :option=value.
    """
    from oldmaid_core.report.standings import format_duel
    from oldmaid_core.tournament.duel import play_duel

    with console.progress_bar() as progress:
        result = play_duel(progress=progress, **typed)
    console.emit(format_duel(result, format_), as_file=format_ != "table")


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
def replay(pdb: bool, html: Path | None, format_: str, **typed: Any) -> None:
    """Play one match of a tournament again, and tell it card by card.

    Give it the run's results file, and any --variant; or else the arguments of the run, whose
    first variant it plays after the same trials.
    """
    from oldmaid_core.report.story import format_replay
    from oldmaid_core.tournament.replay import replay_of

    check_output(html)
    match, folder = replay_of(**typed)
    if html:
        from oldmaid_core.report.html.pages import replay_page

        console.save(html, replay_page(match))
    if not html or format_ == "json":
        console.emit(format_replay(match, format_))
    if pdb and match.fault and match.fault.kind == "error":
        from oldmaid_core.running.play import debug

        with chdir(folder):
            debug(match.job)
    elif pdb:
        warn("--pdb: no bot raised an exception in this match, so there is nowhere to stop.")
    if match.fault:
        raise match.fault.as_error()


@click.command("report")
@click.argument("results", type=click.Path(path_type=Path))
@html_option
@click.option(
    "--csv", type=click.Path(dir_okay=False, path_type=Path), help="Write the rows here, as CSV."
)
@click.option(
    "--matches", is_flag=True, help="Give a row for each seat in each match, as CSV or JSON."
)
@click.option(
    "--bot", metavar="NAME", help="Make the page for that bot's author, naming no others."
)
@click.option("--public", is_flag=True, help="Make the page for everybody: no tracebacks or paths.")
@format_option()
def report(
    results: Path, html: Path | None, csv: Path | None, matches: bool, format_: str, **reader: Any
) -> None:
    """Print the standings or the matches in a results file, or make a page of them.

    RESULTS is a file written by `oldmaid run --out`, finished or not. No bot is run.
    """
    from oldmaid_core.tournament.results_file import read_results

    check_output(html, results)
    check_output(csv, results, "csv")
    readers = (reader["bot"] is not None) + reader["public"]
    if matches and (html or readers):
        raise ConfigError("--matches makes no page, so leave out --html, --bot and --public.")
    if matches:
        _publish_matches(results, format_, csv)
    elif not readers:
        _publish(read_results(results), format_, html, csv)
    elif html is None or csv or readers > 1:
        raise ConfigError(
            "--bot and --public each make a page. Give one of them, with --html FILE and no --csv."
        )
    else:
        from oldmaid_core.report.html.pages import tournament_page

        console.save(html, tournament_page(read_results(results), **reader))


def _publish_matches(results: Path, format_: str, csv: Path | None) -> None:
    from oldmaid_core.report.standings import format_matches
    from oldmaid_core.tournament.results_file import ResultsFile

    if click.get_current_context().get_parameter_source("format_") == ParameterSource.DEFAULT:
        format_ = "csv"
    if format_ != "csv" and (csv or format_ != "json"):
        gives = "with --csv writes CSV" if csv else "gives csv or json"
        raise ConfigError(f"--matches {gives}, so it cannot take --format {format_}.")
    pieces = format_matches(ResultsFile(results), format_)
    if csv:
        console.save(csv, (f"{piece}\n" for piece in pieces))
    else:
        for piece in pieces:
            console.emit(piece, as_file=True)


def _publish(
    result: "TournamentResult", format_: str, html: Path | None, csv: Path | None = None
) -> None:
    """Print the standings, and write any files that were asked for."""
    from oldmaid_core.report.standings import caveats, format_standings

    try:
        console.emit(format_standings(result, format_), as_file=format_ != "table")
        for caveat in caveats(result) if format_ in ("json", "csv") else ():
            console.tell(f"warning: {caveat}")
    finally:  # a closed pipe must not cost the files
        if csv:
            console.save(csv, format_standings(result, "csv") + "\n")
        if html:
            from oldmaid_core.report.html.pages import tournament_page

            console.save(html, tournament_page(result))
