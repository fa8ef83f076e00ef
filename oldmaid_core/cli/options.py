"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from oldmaid_core.cli import console
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.settings import LISTS, OPTIONS, Settings

F = TypeVar("F", bound=Callable[..., Any])

_NAMED_BY = {"variants": "variant", "bots": "strategy", "against": "strategy"}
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


def setting_options(*keys: str, **helps: str) -> Callable[[F], F]:
    """The options of some of a run's `Settings`. Those in `helps` are explained in other words."""

    def add(command: F) -> F:
        for key in reversed([key for key in OPTIONS if key in (*keys, *helps)]):
            (flag, metavar, help_, *_), default = OPTIONS[key], getattr(Settings, key)
            if key in LISTS:
                help_ += " Repeatable."
            elif default is False:
                flag += flag.replace("--", "/--no-")
            elif default is not None:
                help_ += f"  [default: {default}]"
            command = click.option(
                flag,
                key,
                default=() if key in LISTS else None,
                multiple=key in LISTS,
                metavar=metavar,
                help=helps.get(key, help_),
                shell_complete=complete(_NAMED_BY[key]) if key in _NAMED_BY else None,
            )(command)
        return command

    return add


html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a self-contained page.",
)


targets_argument = click.argument(
    "targets", nargs=-1, metavar="[TOURNAMENT]", shell_complete=complete("tournament", "variant")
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
