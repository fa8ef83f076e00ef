"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from oldmaid_core.cli import console
from oldmaid_core.game.errors import ConfigError

F = TypeVar("F", bound=Callable[..., Any])

TABLE_FORMATS = ("table", "json", "csv", "markdown")

if TYPE_CHECKING:
    from oldmaid_core.tournament.results import TournamentResult


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, which arrives as `format_`. The first choice is the default."""
    choices = formats or TABLE_FORMATS
    return click.option(
        "--format",
        "format_",
        type=click.Choice(choices, case_sensitive=False),
        default=choices[0],
        show_default=True,
        help="How to print the result.",
    )


def complete(*kinds: str) -> Callable[[click.Context, click.Parameter, str], list[Any]]:
    """Shell completion for installed names (`variant`, `strategy`, `tournament`), else files."""

    def suggest(ctx: click.Context, param: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from oldmaid_core.loading.registry import Registry

        registry = Registry()
        names = [offer.name for kind in kinds for offer in registry.offers(kind)]
        found: list[Any] = sorted(name for name in names if name.startswith(typed))
        return found or [CompletionItem(typed, type="file")]

    return suggest


def variant_option(help_: str) -> Callable[[F], F]:
    """`--variant`, which arrives as `variants`."""
    return click.option(
        "--variant",
        "variants",
        multiple=True,
        metavar="VARIANT",
        shell_complete=complete("variant"),
        help=help_,
    )


plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE",
    help="Load a Python file, so that its rules and bots can be named. Repeatable.",
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change a variant's setting, as in deal.first=0. Repeatable.",
)
seed_option = click.option("--seed", metavar="N", help="The seed of every random choice.")
workers_option = click.option(
    "--workers", metavar="N", help="How many processes play matches at once.  [default: all cores]"
)


against_option = click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    shell_complete=complete("strategy"),
    help="A fixed opponent, which every entrant meets in place of the others. Repeatable.",
)
html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a self-contained page.",
)
rounds_option = click.option("--rounds", metavar="N", help="Rounds in a match.  [default: 50]")
timeout_option = click.option(
    "--timeout", metavar="SECONDS", help="For one decision.  [default: 2]"
)
memory_option = click.option("--memory", metavar="MB", help="For one worker.  [default: 1024]")

isolate_option = click.option(
    "--isolate/--no-isolate",
    default=None,
    help="Give each bot from a file a process of its own, which holds no hidden card.",
)

_OPTIONS = (
    click.argument(
        "targets",
        nargs=-1,
        metavar="[TOURNAMENT]",
        shell_complete=complete("tournament", "variant"),
    ),
    variant_option("A name or a YAML file. Repeatable."),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="BOT",
        shell_complete=complete("strategy"),
        help="A name, file, file.py:Class, glob, folder or zip, then any :option=value; or "
        "program:COMMAND. Repeatable.",
    ),
    against_option,
    plugin_option,
    set_option,
    click.option("--table-size", metavar="N", help="Seats at a table.  [default: up to 4]"),
    rounds_option,
    click.option(
        "--repetitions", metavar="N", help="More of them narrow the intervals.  [default: 30]"
    ),
    seed_option,
    timeout_option,
    memory_option,
    click.option(
        "--schedule", metavar="[balanced|ring]", help="Who sits next to whom.  [default: balanced]"
    ),
    isolate_option,
)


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


def tournament_options(command: F) -> F:
    """Add the arguments that `read_settings` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def publish(result: "TournamentResult", format_: str, html: Path | None) -> None:
    """Print the standings, and write the page if one was asked for."""
    from oldmaid_core.report.standings import caveats, format_standings

    try:
        console.emit(format_standings(result, format_), as_file=format_ != "table")
        for caveat in caveats(result) if format_ in ("json", "csv") else ():
            console.tell(f"warning: {caveat}")
    finally:  # a closed pipe must not cost the page
        if html:
            from oldmaid_core.report.html.pages import tournament_page

            console.save(html, tournament_page(result))
