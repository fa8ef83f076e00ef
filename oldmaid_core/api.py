"""Tournaments and duels from Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.settings import OPTIONS, BotClass, Name, as_list
from oldmaid_core.loading.variants.file import Changes, Plugins
from oldmaid_core.report.saving import check_output, save_text
from oldmaid_core.tournament.duel import play_duel
from oldmaid_core.tournament.plan import read_plan
from oldmaid_core.tournament.results import DuelResult, TournamentResult
from oldmaid_core.tournament.runner import run_plan

Bots = Name | BotClass | Iterable[Name | BotClass]


def run_tournament(
    tournament: Name | None = None,
    *,
    variants: Name | Variant | Iterable[Name | Variant] = (),
    bots: Bots | None = None,
    against: Bots = (),
    plugins: Plugins = (),
    settings: Changes = (),
    table_size: int | None = None,
    rounds: int | None = None,
    repetitions: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Name | None = None,
    strict: bool = False,
    html: Name | None = None,
    isolate: bool | None = None,
    schedule: str | None = None,
    update: bool = False,
) -> TournamentResult:
    """Play a tournament in supervised workers. The keywords are the options of `oldmaid run`."""
    keywords = _settings_among(locals())
    keywords["bots"] = as_list(() if bots is None else bots)
    if bots is not None and not keywords["bots"] and tournament is None:
        raise ConfigError("bots is empty. Leave it out to play the bots of the showcase.")
    results, page = (None if path is None else Path(path) for path in (out, html))
    check_output(page, results)
    plan = read_plan(targets=() if tournament is None else tournament, **keywords)
    result = run_plan(plan, out=results, update=update, strict=strict, detailed=bool(page))
    if page:
        from oldmaid_core.report.html.pages import tournament_page

        save_text(page, tournament_page(result))
    return result


def run_duel(
    a: Name | BotClass,
    b: Name | BotClass,
    *,
    variant: Name | Variant = "classic",
    against: Bots = (),
    plugins: Plugins = (),
    settings: Changes = (),
    margin: float | None = None,
    max_rounds: int | None = None,
    table_size: int | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    isolate: bool | None = None,
    workers: int | None = None,
) -> DuelResult:
    """Play two bots until it is known which is better. The keywords are those of `oldmaid duel`."""
    keywords = _settings_among(locals())
    return play_duel(
        variants=variant, bots=[a, b], margin=margin, max_rounds=max_rounds, **keywords
    )


def _settings_among(arguments: Mapping[str, object]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key in OPTIONS}
