"""`oldmaid report`."""

from pathlib import Path

import click

from oldmaid_core.cli.options import format_option
from oldmaid_core.cli.run_options import check_page, html_option, publish


@click.command("report")
@click.argument("results", type=click.Path(path_type=Path))
@html_option
@format_option()
def command(results: Path, html: Path | None, format_: str) -> None:
    """Print the standings in a results file, or make a page of them.

    RESULTS is a file written by `oldmaid run --out`, finished or not. No bot is run.
    """
    from oldmaid_core.tournament.store import read_results

    check_page(html, results)
    publish(read_results(results), format_, html)
