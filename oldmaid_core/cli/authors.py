"""The commands for the authors of bots and rules: `check` and `new`."""

import sys
from typing import Any

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import complete, format_option, setting_options
from oldmaid_core.loading.settings import Limits

KINDS = ("bot", "variant", "rule", "tournament", "package")


@click.command("check")
@click.argument(
    "targets",
    nargs=-1,
    required=True,
    metavar="FILE...",
    shell_complete=complete("strategy", "variant", "tournament"),
)
@setting_options(
    *Limits._fields,
    variants="Try bots at this variant. Repeatable.  [default: all that are installed]",
)
@format_option()
def check(targets: tuple[str, ...], variants: tuple[str, ...], format_: str, **limits: Any) -> None:
    """Try bots, rules, variants and tournaments, and say what is wrong.

    FILE is a Python or YAML file, a folder, a zip, a glob, an installed name, or a program such as
    "program:node bot.js". The exit status is 1 if a bot or a rule failed, and 2 if a YAML file or
    an option was refused.
    """
    from oldmaid_core.kit.check import check_all
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.report.check import exit_status, format_checks

    with console.progress_bar() as progress:
        checks = check_all(targets, Registry(), limits, variants, progress)
    console.emit(format_checks(checks, format_), as_file=format_ != "table")
    sys.exit(exit_status(checks))


@click.command("new")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("name")
def new(kind: str, name: str) -> None:
    """Write a working example to start from, and say what to run next.

    NAME may start with a folder, as in bots/sly. Nothing is ever overwritten.
    """
    from oldmaid_core.kit.starter import write_starter
    from oldmaid_core.loading.registry import Registry

    console.emit(write_starter(kind, name, Registry()))
