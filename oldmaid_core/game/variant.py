"""A variant: one rule for each stage, and the few settings that are not rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.events import Event
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.pack import Pack
from oldmaid_core.game.referee import Referee
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.stage import Stage
from oldmaid_core.game.turns import Turns
from oldmaid_core.game.view import Fan, PublicRules

MIN_PLAYERS = 2
MAX_PLAYERS = 16

Direction = Literal["clockwise", "anticlockwise"]
Listener = Callable[[Event], None]


@dataclass(frozen=True, kw_only=True)
class Variant:
    """A complete set of house rules. Making one proves that each round has exactly one maid."""

    name: str
    description: str = ""
    min_players: int = MIN_PLAYERS
    max_players: int = MAX_PLAYERS
    direction: Direction = "clockwise"
    fan: Fan = "arranged"
    rules: Mapping[str, Rule] = field(hash=False)
    """By stage."""
    modifiers: tuple[Rule, ...] = ()
    plugins: tuple[str, ...] = field(default=(), compare=False)
    """Absolute paths of the plugin files that were loaded with it."""
    listeners: tuple[Listener, ...] = field(default=(), compare=False, repr=False)

    stages: Mapping[str, Stage] = field(init=False, compare=False, repr=False)
    pack: Pack = field(init=False, compare=False, repr=False)
    _referees: dict[int, Referee] = field(init=False, compare=False, repr=False)
    _turns: dict[tuple[int, int], Turns] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        stages = {stage: Stage(stage, self.rules[stage], self.modifiers) for stage in STAGES}
        derived = {
            "rules": MappingProxyType(dict(self.rules)),
            "stages": MappingProxyType(stages),
            "pack": Pack(stages["deck"], stages["removal"], stages["pairing"]),
            "_referees": {},
            "_turns": {},
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)

    @property
    def maid_is_wanted(self) -> bool:
        """Whether the scoring rule, or a modifier of it, makes it good to end with the maid."""
        return any(rule.maid_is_wanted for rule in self.stages["scoring"].rules)

    @property
    def player_range(self) -> str:
        """`2 to 6`, or `4`."""
        return " to ".join(map(str, sorted({self.min_players, self.max_players})))

    def check_players(self, players: int) -> None:
        """Refuse a table that this variant is not for."""
        if not self.min_players <= players <= self.max_players:
            raise ConfigError(f"{self.name} is for {self.player_range} players, not {players}.")

    def nearest_table(self, players: int) -> int:
        """The size of table that this variant allows, nearest to the one that is wanted."""
        return min(max(players, self.min_players), self.max_players)

    def referee(self, players: int) -> Referee:
        """The rules at one size of table. It is kept, since it remembers their answers."""
        if players not in self._referees:
            self.check_players(players)
            self._referees[players] = Referee(self.stages, players)
        return self._referees[players]

    def turns(self, dealer: int, players: int) -> Turns:
        """The order of play when that seat deals. It is kept for the same reason."""
        if (dealer, players) not in self._turns:
            seat_at = self.seats_from(dealer, players)
            self._turns[dealer, players] = Turns(self.referee(players), seat_at)
        return self._turns[dealer, players]

    def seats_from(self, dealer: int, players: int) -> list[int]:
        """The seat at each position."""
        step = 1 if self.direction == "clockwise" else -1
        return [(dealer + step * position) % players for position in range(players)]

    def public_rules(self, players: int) -> PublicRules:
        """What everyone at such a table knows."""
        return PublicRules(
            players=players,
            deck=self.pack.deck,
            fan=self.fan,
            maid_is_wanted=self.maid_is_wanted,
            _kind_of=dict(self.pack.kind_of),
            _maid_codes=frozenset([card.code for card in self.pack.possible_maids]),
        )
