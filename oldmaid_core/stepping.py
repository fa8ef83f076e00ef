"""`Game`: a match that its caller plays, one answer at a time."""

from collections.abc import Sequence
from copy import deepcopy

from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.pack import Cards
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import PublicRules, View
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.settings import Name
from oldmaid_core.reading.values import read_options
from oldmaid_core.running.in_process import MatchOptions, variant_named


class _Options(MatchOptions):
    players: int


class Game:
    """A match with no bots. While `question` is not None, `seat` sees `view` and must `answer`.

    `variant` is a name, a path or a loaded variant. `rounds` is 5 unless it is given. The same
    seed and answers give the same events as `play_match`.
    """

    def __init__(
        self,
        variant: Name | Variant = "classic",
        players: int = 4,
        rounds: int | None = None,
        seed: int = 0,
    ) -> None:
        options = read_options(_Options, players=players, rounds=rounds, seed=seed)
        seeds = Seeds.at(options.seed)
        self._match = Match(variant_named(variant), options.players, options.rounds, seeds)
        options.warn_if_ignored(self._match.variant)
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

    def copy(self, seed: int | None = None) -> "Game":
        """A game with the same cards, which goes its own way. With a seed, it has its own luck."""
        twin = deepcopy(self)
        if seed is not None:
            twin._match.reseed(_seeds(seed))
        return twin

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


def stacked_game(variant: Variant, hands: Sequence[Cards], seed: int) -> Game:
    """One round, in which seat 0 deals these hands. They are by seat."""
    game = Game.__new__(Game)
    game._match = Match(variant, len(hands), 1, _seeds(seed), hands=hands)
    game._go_to_question()
    return game


def _seeds(seed: int) -> Seeds:
    return Seeds.at(read_options(MatchOptions, seed=seed).seed)
