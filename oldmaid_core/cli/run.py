"""`oldmaid run`."""

from pathlib import Path
from typing import Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import (
    TournamentCommand,
    format_option,
    html_option,
    publish,
    setting_options,
    targets_argument,
)
from oldmaid_core.loading.settings import OPTIONS
from oldmaid_core.report.saving import check_page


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
def command(
    out: Path | None, update: bool, html: Path | None, strict: bool, format_: str, **typed: Any
) -> None:
    """Play a tournament and print the standings.

    TOURNAMENT is a built-in name or a YAML file, and is `showcase` if left out. A variant or
    bot files may stand in its place. Options override the file.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.tournament.arguments import read_settings
    from oldmaid_core.tournament.plan import make_plan
    from oldmaid_core.tournament.runner import run_plan

    check_page(html, out)
    registry = Registry()
    plan = make_plan(read_settings(registry, **typed), registry)
    with console.progress_bar() as progress:
        result = run_plan(
            plan,
            registry,
            out=out,
            update=update,
            strict=strict,
            detailed=html is not None,
            progress=progress,
        )
    publish(result, format_, html)
