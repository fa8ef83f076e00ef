"""`oldmaid list`."""

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import format_option, setting_options


@click.command("list")
@setting_options("plugins")
@format_option()
def command(plugins: tuple[str, ...], format_: str) -> None:
    """List the variants, rules, bots and tournaments.

    Each is listed with the package or file that it comes from. `oldmaid show NAME` says more.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.report.reference import listing

    registry = Registry().with_plugins(plugins)
    console.emit(listing(registry, format_, console.width()), as_file=format_ != "table")
