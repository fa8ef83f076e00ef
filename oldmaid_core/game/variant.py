"""A variant: one rule for each stage, and the few settings that are not rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, Literal

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import stream
from oldmaid_core.game.errors import ConfigError, PluginError, blaming, quoted, warn
from oldmaid_core.game.events import Event
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.pack import Pack
from oldmaid_core.game.referee import Referee
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.settings import read_only, rule_settings
from oldmaid_core.game.stage import RuleManager, Stage, StageError, title
from oldmaid_core.game.strategy import Fan, PublicRules
from oldmaid_core.game.turns import TurnOrder

MIN_PLAYERS = 2
MAX_PLAYERS = 16

Direction = Literal["clockwise", "anticlockwise"]
Listener = Callable[[Event], None]
Pictures = Mapping[str, tuple[str, str]]
"""By a card's name: its emoji and its caption."""


@dataclass(frozen=True, kw_only=True)
class Variant:
    """A complete set of house rules. Making one proves that each round has exactly one maid."""

    name: str
    description: str = ""
    source: tuple[str, ...] = field(default=(), compare=False)
    also_called: tuple[str, ...] = field(default=(), compare=False)
    min_players: int = MIN_PLAYERS
    max_players: int = MAX_PLAYERS
    direction: Direction = "clockwise"
    fan: Fan = "arranged"
    rules: Mapping[str, Rule] = field(hash=False)
    """By stage."""
    modifiers: tuple[Rule, ...] = ()
    tables: Mapping[int, "Variant"] = field(default_factory=dict, hash=False, repr=False)
    """The variant at each size of table, if its rules depend on that. See `at`."""
    plugins: tuple[str | type[Rule], ...] = field(default=(), compare=False)
    """The absolute path of each plugin file that was loaded with it, and each Rule class."""
    listeners: tuple[Listener, ...] = field(default=(), compare=False, repr=False)

    stages: Mapping[str, Stage] = field(init=False, compare=False, repr=False)
    pack: Pack = field(init=False, compare=False, repr=False)
    _turns: dict[int, TurnOrder] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        manager = RuleManager()
        stages = {name: Stage(name, self.rules[name], self.modifiers, manager) for name in STAGES}
        derived = {
            "rules": MappingProxyType(dict(self.rules)),
            "stages": MappingProxyType(stages),
            "pack": Pack(stages["deck"], stages["removal"], stages["pairing"]),
            "_turns": {},
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)
        self._check_opener()
        if self.may_end_early:
            self.pack.check_early_end()

    def __deepcopy__(self, memo: object) -> "Variant":
        return self

    @property
    def maid_is_wanted(self) -> bool:
        """Whether the scoring rule, or a modifier of it, makes it good to end with the maid."""
        return any(rule.maid_is_wanted for rule in self.stages["scoring"].rules)

    @property
    def may_end_early(self) -> bool:
        """Whether the rules say that going out can end a round."""
        return any(rule.may_end_round for rule in self.stages["go_out"].rules)

    @cached_property
    def has_interludes(self) -> bool:
        """Whether hands might be swapped."""
        return not all(rule.never_swaps for rule in self.stages["interlude"].rules)

    @cached_property
    def ranks_by_place(self) -> bool:
        """Whether seats may play unequal rounds, so that points a round cannot rank them."""
        return not all(rule.plays_agreed_rounds for rule in self.stages["match"].rules)

    @property
    def ignores_rounds(self) -> bool:
        """Whether the agreed number of rounds means nothing here."""
        return self.rules["match"].ignores_rounds

    @cached_property
    def pictures(self) -> Pictures:
        """What the deck draws on its picture cards."""
        deck, pictures = self.rules["deck"], {}
        with blaming(who := f"{title(deck)}: card_pictures"):
            answer: object = deck.card_pictures()
        for entry in answer.items() if isinstance(answer, Mapping) else [None]:
            match entry:
                case (Card(rank, None), (str(emoji), str(caption))):
                    pictures[rank] = emoji, caption
                case _:
                    raise PluginError(
                        f"{who} gave {quoted(entry or answer)}. "
                        "It must map each Card, which has no suit, to (emoji, caption)."
                    )
        return pictures

    @cached_property
    def lives(self) -> int | None:
        """How many lost rounds put a player out of the match, if the match rule says."""
        match, *modifiers = self.stages["match"].rules
        with blaming(f"{title(match)}: starting_lives"):
            lives = None if modifiers else match.starting_lives()  # they may give or take lives
            return None if lives is None else int(lives)

    @cached_property
    def settings(self) -> Mapping[str, Any]:
        """Every key of its file but `extends`, `plugins` and `by_players`, with JSON values."""
        return {
            "name": self.name,
            "description": self.description,
            "source": list(self.source),
            "also_called": list(self.also_called),
            "players": {"min": self.min_players, "max": self.max_players},
            "direction": self.direction,
            "fan": self.fan,
            **{stage: rule_settings(self.rules[stage]) for stage in STAGES},
            "modifiers": [rule_settings(rule) for rule in self.modifiers],
        }

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        """The rule of each stage, and then the modifiers."""
        return (*self.rules.values(), *self.modifiers)

    @property
    def table_sizes(self) -> range:
        """Every number of players that this variant is for."""
        return range(self.min_players, self.max_players + 1)

    @property
    def player_range(self) -> str:
        """`2 to 6`, or `4`."""
        return " to ".join(map(str, sorted({self.min_players, self.max_players})))

    def check_players(self, players: int) -> None:
        """Refuse a table that this variant is not for."""
        if not self.min_players <= players <= self.max_players:
            raise ConfigError(f"{self.name} is for {self.player_range} players, not {players}.")

    def at(self, players: int) -> "Variant":
        """This variant at one size of table."""
        return self.tables.get(players, self)

    def warn_of_rounds(self, option: str = "`rounds`") -> None:
        """The user has asked for a number of rounds. Warn if that will be ignored."""
        if self.ignores_rounds:
            rule = self.rules["match"].name
            warn(f'{self.name} ignores {option}, since its match rule is "{rule}".')

    def nearest_table(self, players: int) -> int:
        """The size of table that this variant allows, nearest to the one that is wanted."""
        return min(max(players, self.min_players), self.max_players)

    def referee(self, players: int) -> Referee:
        """Asks the rules, and checks their answers, at a table that this variant is for."""
        self.check_players(players)
        return self.at(players).turns(players).referee

    def turns(self, players: int) -> TurnOrder:
        """The order of play among this many. It is kept, since it caches the rules' answers."""
        if players not in self._turns:
            self._turns[players] = TurnOrder(
                Referee(self.stages, self.pack, players), partial(self.turns, players)
            )
        return self._turns[players]

    def seats_from(self, dealer: int, players: int) -> list[int]:
        """The seat at each position."""
        step = 1 if self.direction == "clockwise" else -1
        return [(dealer + step * position) % players for position in range(players)]

    def public_rules(self, players: int, rounds: int = 1) -> PublicRules:
        """What everyone at such a table knows. Nothing in it is shared with the variant."""
        table = self.at(players)
        return PublicRules(
            players=players,
            deck=table.pack.deck,
            fan=table.fan,
            maid_is_wanted=table.maid_is_wanted,
            rounds=rounds,
            settings=read_only(table.settings),
            _kind_and_mate=dict(table.pack.kind_and_mate),
            _maid_codes=frozenset([card.code for card in table.pack.possible_maids]),
            lives=table.lives,
            pictures=read_only(table.pictures),
        )

    def _check_opener(self) -> None:
        """Refuse a pickup rule that starts from the last card dealt, if the deal cannot say."""
        if any(rule.needs_next_in_turn for rule in self.stages["pickup"].rules):
            rng = stream("trial deal")
            deal = self.turns(self.min_players).referee.deal(self.pack.shuffled(rng)[0], rng)
            if deal.next_in_turn is None:
                raise StageError(
                    "pickup",
                    "`next_in_turn` needs to know who was dealt the last card, and this deal does "
                    "not say. Choose another opener, or have the deal answer `Hands`.",
                )
