"""A match in this process, with nothing watching over the bots."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from oldmaid_core.game.chance import derive_seed
from oldmaid_core.game.errors import ConfigError, own_traceback, quoted
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Player, Seeds, winners
from oldmaid_core.game.record import RoundRecord, split_rounds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.admission import admit
from oldmaid_core.loading.arguments import read_argument
from oldmaid_core.loading.bot_names import named
from oldmaid_core.loading.bots import Bot, Entry, find_entries
from oldmaid_core.loading.global_chance import GlobalChance
from oldmaid_core.loading.references import BotReference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.sources import read_source
from oldmaid_core.loading.strategies import load_strategy, look_into
from oldmaid_core.loading.tournament import Count
from oldmaid_core.loading.variant_file import load_variant

AnyBot = str | os.PathLike[str] | type[Strategy] | partial[Any]


@dataclass(frozen=True)
class MatchResult:
    """How a match went."""

    points: tuple[float, ...]
    """By seat."""
    winners: tuple[int, ...]
    """The seats with the fewest points."""
    rounds: tuple[RoundRecord, ...]
    """The events of each round, with nothing hidden."""
    bots: tuple[Strategy, ...]
    """The instances, to see what they learned."""


def play_match(
    variant: str | os.PathLike[str] | Variant,
    bots: Sequence[AnyBot],
    *,
    rounds: int = 5,
    seed: int = 0,
) -> MatchResult:
    """Play one match here and now. A bot is a reference, a class or a `partial` of one.

    Nothing is supervised: a bot that fails raises PluginError, and one that hangs, hangs.
    """
    variant = load_variant(variant)
    rounds, seed = read_argument("rounds", rounds, Count), read_argument("seed", seed, int)
    if isinstance(bots, str):
        raise ConfigError(f"bots is a list with one item for each seat, not {quoted(bots)}.")
    registry = Registry(read_source(Path(path)) for path in variant.plugins)
    players = [player for bot in bots for player in _players(bot, registry)]
    events: list[Event] = []
    with seeded_match(variant, players, Seeds.at(seed), listeners=[events.append]) as match:
        for _ in range(rounds):
            match.play_round()
    return MatchResult(match.points, winners(match.points), split_rounds(events), match.bots)


@contextmanager
def seeded_match(
    variant: Variant, players: Sequence[Player], seeds: Seeds, **options: Any
) -> Iterator[Match]:
    """A `Match` during which the global generators follow its seeds too."""
    with GlobalChance() as chance:

        def load(seat: int) -> type[Strategy] | partial[Any]:
            chance.seed(derive_seed(seeds.play, "file", seat))
            strategy = players[seat].load()
            # Again, since a module that is imported only once may have drawn from them.
            chance.seed(derive_seed(seeds.play, "global", seat))
            return strategy

        seated = [Player(player.name, partial(load, seat)) for seat, player in enumerate(players)]
        yield Match(variant, seated, seeds, **options)


def players_for(bots: Iterable[str], registry: Registry) -> list[Player]:
    """A named player for each bot that some references mean. Their files are run here."""
    entries = find_entries(map(BotReference, bots), registry)
    return [player_of(bot) for bot in named([each for e in entries for each in _admitted(e)])]


def player_of(bot: Bot) -> Player:
    """A player that loads this bot when it is seated."""
    return Player(bot.name, partial(load_strategy, bot))


def _admitted(entry: Entry) -> list[Entry]:
    try:
        with GlobalChance():
            contents = look_into(entry.bot)
    except (Exception, SystemExit) as error:
        raise ConfigError(
            f"{entry.bot.origin} cannot be imported:\n{own_traceback(error)}"
        ) from None
    return admit(entry, contents)


def _players(bot: AnyBot, registry: Registry) -> list[Player]:
    if isinstance(bot, str | os.PathLike):
        return players_for([os.fspath(bot)], registry)
    kind = bot.func if isinstance(bot, partial) else bot
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise ConfigError(
            f"{quoted(bot)} is not a bot. Give a name, a path, a Strategy class (not an "
            "instance) or a functools.partial of one."
        )
    return [Player(kind.__name__, lambda: bot)]
