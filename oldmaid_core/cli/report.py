"""`oldmaid report`."""

from pathlib import Path

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import format_option, html_option, publish
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.report.saving import check_page


@click.command("report")
@click.argument("results", type=click.Path(path_type=Path))
@html_option
@click.option(
    "--bot", metavar="NAME", help="Make the page for that bot's author, naming no others."
)
@click.option("--public", is_flag=True, help="Make the page for everybody: no tracebacks or paths.")
@format_option()
def command(results: Path, html: Path | None, bot: str | None, public: bool, format_: str) -> None:
    """Print the standings in a results file, or make a page of them.

    RESULTS is a file written by `oldmaid run --out`, finished or not. No bot is run.
    """
    from oldmaid_core.tournament.results_file import read_results

    check_page(html, results)
    if bot is None and not public:
        publish(read_results(results), format_, html)
    elif html is None or (bot is not None and public):
        raise ConfigError(
            "--bot and --public each make a page. Give one of them, with --html FILE."
        )
    else:
        from oldmaid_core.report.html.pages import tournament_page

        console.save(html, tournament_page(read_results(results), bot=bot, public=public))
