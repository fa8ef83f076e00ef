"""`play_match`: a match in this process, with nothing watching over the bots."""

import os
import pickle
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from oldmaid_core.game.errors import ConfigError, quoted
from oldmaid_core.game.events import Event, RoundRecord, split_rounds
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import BotClass, Name
from oldmaid_core.loading.variants.file import load_variant, read_variant
from oldmaid_core.notebook import html_table
from oldmaid_core.reading.values import Count, read_options
from oldmaid_core.running.play import play

T = TypeVar("T")
AnyBot = Name | BotClass


@dataclass(frozen=True, repr=False)
class MatchResult:
    """How a match went."""

    points: tuple[float, ...]
    """By seat."""
    winners: tuple[int, ...]
    """The seats in first place."""
    rounds: tuple[RoundRecord, ...]
    """The events of each round, with nothing hidden."""
    bots: tuple[Strategy, ...] = field(compare=False)
    """The instances, to see what they learned."""
    places: tuple[float, ...] = ()
    """By seat, from 1. Seats that tie share the mean of their places."""
    names: tuple[str, ...] = ()
    """By seat."""

    def __repr__(self) -> str:
        rounds = f"{len(self.rounds)} round{'s' * (len(self.rounds) != 1)}"
        return f"<MatchResult of {rounds}: points {self.points}, winners {self.winners}>"

    def _repr_html_(self) -> str:
        losers = [record.loser for record in self.rounds]
        rows = (
            {"seat": seat, "bot": name, "points": points, "maids": losers.count(seat), "place": at}
            for seat, (name, points, at) in enumerate(
                zip(self.names, self.points, self.places, strict=False)
            )
        )
        return html_table(f"Rounds played: {len(self.rounds)}. Points are penalties.", rows)

    def __getstate__(self) -> dict[str, Any]:
        # `pickle` could not find the class of a bot from a file, which is run for each match.
        from oldmaid_core.loading.code.pickle_by_value import dumps

        return vars(self) | {"bots": dumps(self.bots)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, bots=pickle.loads(state["bots"]))


class MatchOptions(BaseModel):
    """What `play_match`, `Game` and `oldmaid play` all take."""

    rounds: Count = 5
    seed: int = 0

    def warn_if_ignored(self, table: Variant) -> None:
        """Warn if a number of rounds was given to a variant that takes no notice of it."""
        if "rounds" in self.model_fields_set:
            table.warn_of_rounds()


def play_match(
    variant: Name | Variant,
    bots: Sequence[AnyBot],
    *,
    rounds: int | None = None,
    seed: int = 0,
) -> MatchResult:
    """Play one match here and now. A bot is a reference, a class or a `partial` of one.

    `rounds` is 5 unless it is given.
    Nothing is supervised: a bot that fails raises PluginError, and one that hangs, hangs.
    """
    options = read_options(MatchOptions, rounds=rounds, seed=seed)
    if isinstance(bots, str):
        raise ConfigError(f"bots is a list with one item for each seat, not {quoted(bots)}.")
    variant = variant_named(variant)
    seated = bots_named(bots, variant)
    options.warn_if_ignored(variant.at(len(seated)))
    events: list[Event] = []
    seeds = Seeds.at(options.seed)
    match, strategies = play(variant, seated, options.rounds, seeds, listeners=[events.append])
    return MatchResult(
        match.points,
        match.winners,
        split_rounds(events),
        tuple(strategies),
        tuple(match.places),
        tuple(bot.name for bot in seated),
    )


def variant_named(variant: Name | Variant) -> Variant:
    """A variant, which is loaded again only if one of its files has changed."""
    if isinstance(variant, str | os.PathLike):
        variant = _cached(_load_variant, os.fspath(variant))
    return load_variant(variant)


def bots_named(bots: Iterable[AnyBot], variant: Variant) -> list[Bot]:
    """The same for the bots of one match, which are ready to be seated in this process."""
    found: list[Bot] = []
    for bot in bots:
        if isinstance(bot, str | os.PathLike):
            found += _cached(_load_bots, os.fspath(bot), variant.plugins)
        else:
            found.append(Bot.of(bot))
    return found


def _cached(load: Callable[..., tuple[T, Iterable[Path]]], *typed: Hashable) -> T:
    """Loading takes many times as long as a round, and people call `play_match` in loops."""
    loads = _loads(load, typed, os.getcwd(), *sys.path)  # all that decides what a name means
    if not loads or any(_read(path) != was for path, was in loads[0][1].items()):
        registry = Registry()
        value, paths = load(*typed, registry)
        loads[:] = [(value, {path: _read(path) for path in (*paths, *registry.paths_found)})]
    return cast("T", loads[0][0])


@lru_cache(maxsize=256)
def _loads(*key: Hashable) -> list[tuple[object, dict[Path, object]]]:
    """Room for the latest value that was loaded for a key, with the contents of its files."""
    return []


def _load_variant(text: str, registry: Registry) -> tuple[Variant, list[Path]]:
    variant = read_variant(text, registry)
    options = (value for rule in variant.all_rules for _, value in rule)
    return variant, [value for value in options if isinstance(value, Path)]


def _load_bots(
    text: str, plugins: tuple[Any, ...], registry: Registry
) -> tuple[list[Bot], list[Path]]:
    bots = load_bots([text], registry.with_plugins(plugins))
    return bots, [path for bot in bots if bot.source for path in bot.source.paths()]


def _read(path: Path) -> object:
    """A file's contents. Its modification time would miss two edits within one clock tick."""
    try:
        return path.read_bytes()
    except OSError:
        return object()  # equal to nothing, so a folder or a glob is listed at every call
