"""Matches in this process: `Game`, which its caller plays, and `play_match`, which bots play."""

import os
import pickle
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from oldmaid_core.game.errors import ConfigError, IllegalAnswer, quoted
from oldmaid_core.game.events import Event, RoundRecord, split_rounds
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import PublicRules, Strategy, View
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_bots, load_strategy
from oldmaid_core.loading.references import BotClass, Name, Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.variants.file import load_variant, read_variant
from oldmaid_core.notebook import html_table
from oldmaid_core.reading.values import Count, read_options
from oldmaid_core.running.play import play

T = TypeVar("T")
AnyBot = Name | BotClass


class _Options(BaseModel):
    players: int
    rounds: Count = 5
    seed: int


class Game:
    """A match with no bots. While `question` is not None, `seat` sees `view` and must `answer`.

    `variant` is a name, a path or a loaded variant. `rounds` is 5 unless it is given. The same
    seed and answers give the same events as `play_match`.
    """

    def __init__(
        self,
        variant: str | os.PathLike[str] | Variant = "classic",
        players: int = 4,
        rounds: int | None = None,
        seed: int = 0,
    ) -> None:
        options = read_options(_Options, players=players, rounds=rounds, seed=seed)
        seeds = Seeds.at(options.seed)
        self._match = Match(load_variant(variant), options.players, options.rounds, seeds)
        if rounds is not None:
            self._match.variant.warn_of_rounds()
        self._go_to_question()

    @property
    def question(self) -> Question | None:
        """The name of the `Strategy` method that would be asked, or None if the match is over."""
        return self._match.round.question if self._match.round else None

    @property
    def seat(self) -> int | None:
        """The seat that must answer."""
        return self._match.round.seat if self._match.round else None

    @property
    def view(self) -> View | None:
        """What that seat may see."""
        return self._match.round.view if self._match.round else None

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened since the last answer, or since the start, with nothing hidden."""
        return self._events

    @property
    def rules(self) -> PublicRules:
        """What a bot would find in `self.rules`."""
        return self._match.variant.public_rules(len(self.points), self._match.agreed_rounds)

    @property
    def points(self) -> tuple[float, ...]:
        """By seat: the points of the rounds that have ended."""
        return self._match.points

    @property
    def places(self) -> tuple[float, ...]:
        """By seat, from 1. Seats that tie share the mean of their places."""
        return self._match.places

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats in first place. Until the match is over, they are the leaders."""
        return self._match.winners

    def answer(self, answer: object) -> None:
        """Answer the question. An illegal answer raises IllegalAnswer, and changes nothing."""
        if self._match.round is None:
            raise IllegalAnswer(f"answered {quoted(answer)}, but the match is over")
        self._match.round.answer(answer)
        self._go_to_question()

    def copy(self) -> "Game":
        """A game that has the same cards and the same luck to come, and goes its own way."""
        return deepcopy(self)

    def __repr__(self) -> str:
        name, round_ = self._match.variant.name, self._match.round
        if round_ is None:
            return f"<Game of {name}, over, with points {self.points}>"
        return f"<Game of {name}, round {round_.number}, seat {round_.seat} to {round_.question}>"

    def _go_to_question(self) -> None:
        match = self._match
        round_ = match.round or match.next_round()
        while round_ is not None and round_.question is None:
            round_ = match.next_round()
        self._events = tuple(match.events)
        match.events.clear()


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


class _MatchOptions(BaseModel):
    rounds: Count = 5
    seed: int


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
    options = read_options(_MatchOptions, rounds=rounds, seed=seed)
    if isinstance(bots, str):
        raise ConfigError(f"bots is a list with one item for each seat, not {quoted(bots)}.")
    place = (os.getcwd(), *sys.path)
    if isinstance(variant, str | os.PathLike):
        variant = _cached(_load_variant, place, os.fspath(variant)).get()
    variant = load_variant(variant)
    if rounds is not None:
        variant.at(len(bots)).warn_of_rounds()
    seated: list[Bot] = []
    for bot in bots:
        if isinstance(bot, str | os.PathLike):
            loaded = _cached(_load_bots, place, os.fspath(bot), variant.plugins).get()
            seated += map(_with_own_options, loaded)
        else:
            seated.append(Bot.of(bot))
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


class _Cached(Generic[T]):
    """A loaded variant or list of bots, which is loaded again only if one of its files has changed.

    Loading takes many times as long as a round, and people call `play_match` in loops.
    """

    def __init__(self, load: Callable[[Registry], tuple[T, Iterable[Path]]]) -> None:
        self._load = load
        self._files: dict[Path, object] | None = None

    def get(self) -> T:
        if self._files is None or any(_read(at) != was for at, was in self._files.items()):
            self._files = None
            registry = Registry()
            self._value, paths = self._load(registry)
            self._files = {path: _read(path) for path in (*paths, *registry.paths_found)}
        return self._value


@lru_cache(maxsize=256)
def _cached(
    load: Callable[..., tuple[T, Iterable[Path]]], place: Hashable, *typed: Hashable
) -> _Cached[T]:
    """`place` is what else decides the meaning of a name: the current folder and `sys.path`."""
    return _Cached(partial(load, *typed))


def _load_variant(text: str, registry: Registry) -> tuple[Variant, list[Path]]:
    variant = read_variant(Reference(text), registry)
    options = (value for rule in variant.all_rules for _, value in rule)
    return variant, [value for value in options if isinstance(value, Path)]


def _load_bots(
    text: str, plugins: tuple[Any, ...], registry: Registry
) -> tuple[list[Bot], list[Path]]:
    registry = registry.with_plugins(plugins)
    bots = [
        bot if bot.source or bot.program else replace(bot, strategy=load_strategy(bot, registry))
        for bot in load_bots([text], registry)
    ]
    return bots, [path for bot in bots if bot.source for path in bot.source.paths()]


def _with_own_options(bot: Bot) -> Bot:
    """A bot may change a list that it was given, and the next match must not see that."""
    return replace(bot, strategy=deepcopy(bot.strategy)) if bot.strategy and bot.options else bot


def _read(path: Path) -> object:
    """A file's contents. Its modification time would miss two edits within one clock tick."""
    try:
        return path.read_bytes()
    except OSError:
        return object()  # equal to nothing, so a folder or a glob is listed at every call
