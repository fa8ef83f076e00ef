"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from oldmaid_core.loading.settings import LISTS, OPTIONS, Settings

F = TypeVar("F", bound=Callable[..., Any])

_NAMED_BY = {"variants": "variant", "bots": "strategy", "against": "strategy"}
TABLE_FORMATS = ("table", "json", "csv", "markdown")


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
