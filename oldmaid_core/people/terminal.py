"""A match between some bots and the person at the terminal.

They count from 1 in what they type, and the answers count from 0.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import SupportsIndex, TextIO

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Dealt, Event, RoundEnded, RoundStarted, WentOut
from oldmaid_core.game.strategy import View
from oldmaid_core.people.habits import Habits
from oldmaid_core.people.person import Party, Person
from oldmaid_core.people.screen import Left, Screen, WrongEntry
from oldmaid_core.reading.words import find_word
from oldmaid_core.report.rule_sheet import maid_sentence, rules_at
from oldmaid_core.report.story import Narrator, points_text
from oldmaid_core.report.text import as_table, listed, plural, printable
from oldmaid_core.running.faults import FaultError

_YOU = 0

_ROUNDS_ON_SHEET = 8
_WATCHING = "You are out of the match, so the others play this round without you."

_THE_REST = "*"
ORDER_EXAMPLES = '"2 1" puts those two cards first, and "* 1" puts card 1 last'


def play_at_terminal(party: Party, seed: int, display: TextIO) -> None:
    """Play until the match is over or the person leaves. They have seat 0."""
    table, habits = party.table, Habits()
    screen = Screen.on(display, partial(_rules, party), table.pictures)
    names = ["you", *party.names[1:]]
    narrator = replace(Narrator.of(table, names), you=_YOU, face=screen.look.face)
    length = f"{plural(party.rounds, 'round')}, " if party.rounds else ""
    title = f"Old Maid: {printable(table.name)}, {length}seed {seed}"
    screen.say(screen.look.strong(title), *_welcome(party))
    try:
        match = party.play([partial(Human, screen, narrator, habits, party.rounds)], seed)
    except FaultError as error:
        # The person's leaving, or their terminal's failing, is not a fault in a bot.
        if isinstance(error.__cause__, Left):
            screen.say("You leave the table.")
        elif error.fault.seat == _YOU and error.__cause__:
            raise error.__cause__ from None
        else:
            raise
    else:
        screen.say(screen.look.strong(narrator.result(match.places, match.points)))
    screen.say(*habits.verdict())


def _rules(party: Party) -> list[str]:
    rules = rules_at(party.table, len(party.names))
    return [printable(f"{heading}: {text}") for heading, text in rules.items()]


def _welcome(party: Party) -> list[str]:
    table, others = party.table, printable(listed(party.names[1:]))
    arranges = table.fan != "shuffled"
    return [
        *filter(None, [printable(" ".join(table.description.split()))]),
        printable(f"{maid_sentence(table)} {party.goal()}"),
        f"Starting on your left: {others}. Play goes {table.direction}.",
        f"To order your fan, {ORDER_EXAMPLES}." if arranges else "Fans are mixed for you.",
        "Enter leaves any choice to chance, ? shows the rules, and q leaves the table.",
    ]


class Human(Person):
    """Asks at each decision that offers a choice. Enter leaves it to chance."""

    def __init__(
        self, screen: Screen, narrator: Narrator, habits: Habits, rounds: int | None
    ) -> None:
        """`rounds` is None if the match has no fixed length."""
        super().__init__(habits)
        self._screen = screen
        self._look = screen.look
        self._narrator = narrator
        self._of_rounds = f" of {rounds}" if rounds else ""
        self._round: list[Event] = []
        self._points: list[dict[int, float]] = []
        """For each round, the points of the seats that played it."""

    def observe(self, event: Event) -> None:
        lines = self._narrator.tell(event)
        match event:
            case RoundStarted():
                if event.round > 1:
                    self._screen.ask(f"Press Enter for round {event.round}{self._of_rounds}", str)
                self._round.clear()
                lines[:1] = ["", self._look.strong(f"=== {lines[0]} ===")]
            case RoundEnded():
                self._points.append({seat: event.points[seat] for seat in self._seats(Dealt)})
                watching = [] if self.seat in self._points[-1] else [_WATCHING]
                lines = [*watching, "", *self._narrator.reveal(event), "", *self._score_sheet(), ""]
            case _ if not isinstance(event, Dealt) and self.seat not in self._seats(Dealt):
                lines = []
            case WentOut():
                lines = [self._look.strong(line, "green") for line in lines]
        self._round.append(event)
        self._screen.say(*lines)

    def arrange(self, view: View) -> Iterable[Card]:
        fan = list(super().arrange(view))
        if len(fan) > 1 and self.rules.fan != "bluffing":
            self._screen.say(f"You offer {self._narrator.cards(fan)}")
        return fan

    def call_swap(self, view: View) -> bool:
        self._screen.say("", self._table(view), self._hand(view))
        call = self._screen.ask("Call a swap? (y or n, Enter to toss a coin)", read_yes_or_no)
        return super().call_swap(view) if call is None else call

    def choose_target(self, view: View) -> SupportsIndex:
        names = [self._narrator.name(seat) for seat in view.targets]
        self._screen.say("", f"Your turn to draw. {self._hand(view)}")
        for number, (seat, name) in enumerate(zip(view.targets, names, strict=True), start=1):
            self._screen.say(f"  {number}  {name}, with {plural(view.hand_sizes[seat], 'card')}")
        prompt = f"Draw from whom? (1-{len(names)}, Enter for anyone)"
        index = self._screen.ask(prompt, partial(read_target, names=names))
        return super().choose_target(view) if index is None else view.targets[index]

    def ask_order(self, view: View) -> list[Card] | None:
        self._screen.say("", f"{self._opponent(view)} will draw from you. Your hand:")
        self._screen.say(*self._look.faces(view.hand))
        prompt = "Order your fan (numbers, k to keep, s to sort, Enter to mix)"
        return self._screen.ask(prompt, partial(read_order, hand=view.hand))

    def ask_raise(self, view: View) -> list[int] | None:
        size = len(view.hand)
        self._screen.say(*self._look.faces(view.hand))
        prompt = f"Raise a card? (1-{size}, n for none, Enter for any)"
        return self._screen.ask(prompt, partial(read_raise, size=size))

    def ask_pick(self, view: View) -> int | None:
        size = view.fan_size
        if size == 1:
            return 0
        if len(view.targets) == 1:
            self._screen.say("", self._table(view), self._hand(view))
        raised = "" if view.raised is None else f", with card {view.raised + 1} raised"
        self._screen.say(f"{self._opponent(view)} offers you {size} cards{raised}:")
        self._screen.say(*self._look.backs(size, view.raised))
        prompt = f"Pick a card (1-{size}, Enter for any)"
        return self._screen.ask(prompt, partial(read_index, size=size))

    def _score_sheet(self) -> list[str]:
        latest = list(enumerate(self._points, start=1))[-_ROUNDS_ON_SHEET:]
        rows = []
        for seat, name in enumerate(self._narrator.names):
            cells = [points_text(got[seat]) if seat in got else "-" for _, got in latest]
            rows.append([name, *cells, points_text(sum(got.get(seat, 0) for got in self._points))])
        headers = ["Score", *(str(number) for number, _ in latest), "total"]
        return as_table(headers, rows).split("\n")

    def _seats(self, kind: type[Dealt] | type[WentOut]) -> list[int]:
        """The seats that have been dealt cards in this round, or that have gone out."""
        return [event.seat for event in self._round if isinstance(event, kind)]

    def _opponent(self, view: View) -> str:
        assert view.opponent is not None
        return self._narrator.name(view.opponent)

    def _hand(self, view: View) -> str:
        return f"Your hand: {self._narrator.cards(view.hand) or 'empty'}"

    def _table(self, view: View) -> str:
        gone = "out" if self.rules.maid_is_wanted else "safe"
        others = (
            f"{self._narrator.name(seat)} {gone if seat in self._seats(WentOut) else size}"
            for seat, size in enumerate(view.hand_sizes)
            if seat != self.seat and seat in self._seats(Dealt)
        )
        return f"Cards held: {', '.join(others)}."


def read_index(entry: str, size: int, otherwise: str = "") -> int:
    """One of `size` numbered things."""
    numbers = [str(number) for number in range(1, size + 1)]
    if entry not in numbers:
        raise WrongEntry(f"Type a number from 1 to {size}{otherwise}.")
    return numbers.index(entry)


def read_target(entry: str, names: Sequence[str]) -> int:
    """One of these players, by number or by name."""
    name = None if entry.isdigit() else find_word(entry, names)
    return names.index(name) if name else read_index(entry, len(names), ", or a name")


def read_yes_or_no(entry: str) -> bool:
    """Whether the answer is yes."""
    if entry.lower() not in ("y", "yes", "n", "no"):
        raise WrongEntry("Type y or n.")
    return entry.lower().startswith("y")


def read_raise(entry: str, size: int) -> list[int]:
    """The cards to push up: one, or none."""
    if entry.lower() in ("n", "no", "none"):
        return []
    return [read_index(entry, size, ", or n for none")]


def read_order(entry: str, hand: Sequence[Card]) -> list[Card]:
    """A fan. The cards that are not mentioned keep their order, at the `*` or else at the end."""
    if entry.lower() in ("k", "keep"):
        return list(hand)
    if entry.lower() in ("s", "sort"):
        return sorted(hand)
    words = re.findall(r"\*|[^\s,*]+", entry) or [entry]
    if sorted(entry) == [str(number) for number in range(1, len(hand) + 1)]:
        words = list(entry)
    if len(set(words)) < len(words):
        raise WrongEntry("Mention each card only once.")
    help_ = f" for each card to move: {ORDER_EXAMPLES}"
    named = [read_index(word, len(hand), help_) for word in words if word != _THE_REST]
    rest = [index for index in range(len(hand)) if index not in named]
    gap = words.index(_THE_REST) if _THE_REST in words else len(named)
    return [hand[index] for index in (*named[:gap], *rest, *named[gap:])]
