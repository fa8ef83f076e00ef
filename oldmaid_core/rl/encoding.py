"""What one seat sees, as an array, and what an action means. Environments and `Policy` share it."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import Any, cast

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from oldmaid_core.game.answers import whole_number
from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import shuffle
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Discarded, Drew, Event, RoundStarted
from oldmaid_core.game.strategy import PublicRules, View
from oldmaid_core.game.variant import MAX_PLAYERS

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

QUESTIONS = ("choose_target", "arrange", "raise_card", "pick", "call_swap")
HISTORY_COLUMNS = ("drawer", "offerer", "index", "fan_size", "raised", "paired", "suspect")
HISTORY_ROWS = 32

_NONE = -1
_LARGEST = 10_000
"""Rounds and scores are cut off here, so that every part of an observation has bounds."""


class Layout(dict[str, slice]):
    """Where each part of an observation is: `observation[layout["hand_sizes"]]`.

    It depends on the deck alone, so a policy can move between sizes of table. Seats are counted
    from the observer's own, which is 0. A value that is absent or unknown is -1.
    """

    def __init__(self, deck: tuple[Card, ...]) -> None:
        self.cards = tuple(sorted(set(deck)))
        """The order of `hand` and `discards`."""
        self.actions = max(len(deck), MAX_PLAYERS) + 1
        """How many actions there are."""
        most, copies = self.actions - 1, max(Counter(deck).values())
        parts = {  # the size, the lowest value and the highest
            "question": (len(QUESTIONS), 0, 1),
            "opponent": (1, _NONE, MAX_PLAYERS),
            "fan_size": (1, 0, most),
            "raised": (1, _NONE, most),
            "dealer": (1, 0, MAX_PLAYERS),
            "round": (1, 0, _LARGEST),
            "rounds": (1, 0, _LARGEST),
            "players": (1, 0, MAX_PLAYERS),
            "maid_is_wanted": (1, 0, 1),
            "hand_sizes": (MAX_PLAYERS, 0, most),
            "scores": (MAX_PLAYERS, -_LARGEST, _LARGEST),
            "pairs": (MAX_PLAYERS, 0, most),
            "history": (HISTORY_ROWS * len(HISTORY_COLUMNS), _NONE, most),
            "suspects": (len(deck), 0, 1),
            "hand": (len(self.cards), 0, copies),
            "discards": (len(self.cards), 0, copies),
        }
        self.size = 0
        for name, (size, _, _) in parts.items():
            self[name] = slice(self.size, self.size + size)
            self.size += size
        sizes, *bounds = zip(*parts.values(), strict=True)
        self._low, self._high = np.repeat(np.array(bounds, np.float32), sizes, axis=1)

    def observation_space(self) -> Space[Observation]:
        """The bounds of an observation."""
        return cast("Space[Observation]", Box(self._low, self._high))


def read_action(action: Any) -> int:
    """An integer of any type, or an array of one. Raises IllegalAnswer for anything else."""
    if isinstance(action, int):  # True too, as in Gymnasium's `Discrete`
        return int(action)
    number = action
    with suppress(AttributeError, ValueError, RuntimeError):  # no array, or not one of one item
        number = action.item()
    if (number := whole_number(number)) is None:
        raise IllegalAnswer(
            f"got the action {quoted(action)}, which is neither an integer nor an array of one"
        )
    return number


class Encoder:
    """One seat's side of a match. It is given only what a bot in that seat would be given."""

    HEEDS = (Drew, Discarded, RoundStarted)
    """The kinds of event that `observe` uses."""

    def __init__(self, layout: Layout, rules: PublicRules, seat: int) -> None:
        self._layout, self._seat, self._players = layout, seat, rules.players
        self._suspects = {card.code for card in layout.cards if rules.could_be_maid(card)}
        self._start = {name: part.start for name, part in layout.items()}
        self._in_hand, self._in_discards = (
            {card.code: at for at, card in enumerate(layout.cards, self._start[name])}
            for name in ("hand", "discards")
        )
        self._known = np.zeros(layout.size, np.float32)
        """The parts that come from the rules and from events, and not from a view."""
        self._known[layout["rounds"]] = min(rules.rounds, _LARGEST)
        self._known[layout["players"]] = rules.players
        self._known[layout["maid_is_wanted"]] = rules.maid_is_wanted
        for name in ("opponent", "raised"):
            self._known[layout[name]] = _NONE

    @property
    def _values(self) -> Any:
        return self._known.data  # a memoryview sets one item several times as fast as NumPy does

    def observe(self, event: Event) -> None:
        """Take note of an event, as this seat saw it."""
        if isinstance(event, Drew):
            if not event.forced:  # nobody chose a forced draw, so it shows no habit
                self._add_to_history(event)
        elif isinstance(event, Discarded):
            self._values[self._start["pairs"] + self._relative(event.seat)] += event.pairs
        elif isinstance(event, RoundStarted):
            if event.round == 1:
                self._known[self._layout["history"]] = _NONE
            self._known[self._layout["pairs"]] = 0
            self._values[self._start["round"]] = min(event.round, _LARGEST)
            self._values[self._start["dealer"]] = self._relative(event.dealer)

    def encode(self, question: str | None, view: View | None) -> tuple[Observation, Mask]:
        """The observation and the mask. A seat that is not being asked has no view."""
        observation, mask = self._known.copy(), np.zeros(self._layout.actions, np.int8)
        if question is None or view is None:
            mask[0] = 1  # libraries that sample from a mask fail on an empty one
            return observation, mask
        start, seat = self._start, self._seat
        values: Any = observation.data
        values[start["question"] + QUESTIONS.index(question)] = 1
        values[start["fan_size"]] = view.fan_size
        if view.opponent is not None:
            values[start["opponent"]] = self._relative(view.opponent)
        if view.raised is not None:
            values[start["raised"]] = view.raised
        for away in range(self._players):
            other = (seat + away) % self._players
            values[start["hand_sizes"] + away] = view.hand_sizes[other]
            if score := view.scores[other]:
                values[start["scores"] + away] = max(-_LARGEST, min(score, _LARGEST))
        for index, card in enumerate(view.hand):
            values[self._in_hand[card.code]] += 1
            if card.code in self._suspects:
                values[start["suspects"] + index] = 1
        in_discards = self._in_discards
        for card in view.discards:
            values[in_discards[card.code]] += 1
        allowed = mask.data
        for action in self.legal_actions(question, view):
            allowed[action] = 1
        return observation, mask

    def legal_actions(self, question: str, view: View) -> range | list[int]:
        """The actions that the mask allows."""
        if question == "pick":
            return range(view.fan_size)
        if question == "arrange":
            others = len([card for card in view.hand if card.code not in self._suspects])
            return range(others + 1 if others < len(view.hand) else 1)
        if question == "raise_card":
            return [*range(view.fan_size), self._layout.actions - 1]
        if question == "choose_target":
            return [self._relative(seat) for seat in view.targets]
        return range(2)

    def decode(self, question: str, view: View, action: Any, rng: Random) -> Any:
        """The answer that an action stands for. Raises IllegalAnswer if it is outside the mask."""
        number, legal = read_action(action), self.legal_actions(question, view)
        if number not in legal:
            raise IllegalAnswer(
                f"got the action {quoted(number)}, but the mask allows only {list(legal)}"
            )
        if question == "arrange":
            return self._fan(view.hand, number, rng)
        if question == "choose_target":
            return (self._seat + number) % self._players
        if question == "raise_card":
            return number if number < view.fan_size else None
        return bool(number) if question == "call_swap" else number

    def _fan(self, hand: tuple[Card, ...], index: int, rng: Random) -> list[Card]:
        mixed = shuffle(hand, rng)
        fan = [card for card in mixed if card.code not in self._suspects]
        fan[index:index] = [card for card in mixed if card.code in self._suspects]
        return fan

    def _add_to_history(self, draw: Drew) -> None:
        row = (
            self._relative(draw.drawer),
            self._relative(draw.offerer),
            draw.index,
            draw.fan_size,
            _NONE if draw.raised is None else draw.raised,
            draw.paired,
            _NONE if draw.card is None else draw.card.code in self._suspects,
        )
        history = self._values[self._layout["history"]]
        history[len(row) :] = history[: -len(row)]
        for column, value in enumerate(row):
            history[column] = value

    def _relative(self, seat: int) -> int:
        return (seat - self._seat) % self._players
