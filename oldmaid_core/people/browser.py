"""A match of people and bots, told to each person's page as their seat sees it.

Pages are served by other threads, and all that passes between them and the match is in a feed for
each person: a list of entries that only grows. A question is an entry too. Its number is its place
in the feed, and it is open for as long as it is the last.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from threading import Condition
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from oldmaid_core.game.answers import read_call, read_index, read_target
from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer
from oldmaid_core.game.events import Event, RoundEnded, RoundStarted, TookFromPile
from oldmaid_core.game.match import Match
from oldmaid_core.game.strategy import View
from oldmaid_core.game.variant import MAX_PLAYERS
from oldmaid_core.people.habits import Habits
from oldmaid_core.people.person import Party, Person
from oldmaid_core.report.faces import Face
from oldmaid_core.report.html.viewer import move_of
from oldmaid_core.report.rule_sheet import aim, maid_sentence, rules_at
from oldmaid_core.report.story import Narrator, points_text
from oldmaid_core.report.text import printable

T = TypeVar("T")
Entry = dict[str, Any]
Choice = bool | int | list[int] | None


class WebOptions(BaseModel):
    """Those of `oldmaid play --web`."""

    people: Annotated[int, Field(ge=1, le=MAX_PLAYERS)] = 1
    port: Annotated[int, Field(ge=0, le=65535)] = 0
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"


class Question(NamedTuple):
    """What a page is sent, and what makes an answer of its choice or raises IllegalAnswer."""

    entry: Entry
    read: Callable[[Choice], Any]


class NotAsked(Exception):
    """An answer is to a question that is not open."""


class Feeds:
    """One for each person. People have the first seats."""

    def __init__(self, people: int) -> None:
        self.seats = range(people)
        self._feeds: list[list[Entry]] = [[] for _ in self.seats]
        self._round_starts = [0] * people
        self._open: dict[int, Question] = {}
        self._answers: dict[int, Any] = {}
        self._have_answered: set[int] = set()
        self._change = Condition()

    def add(self, seat: int, entry: Entry, *, starts_round: bool = False) -> None:
        """Tell one person something."""
        with self._change:
            if starts_round:
                self._round_starts[seat] = len(self._feeds[seat])
            self._feeds[seat].append({**entry, "number": len(self._feeds[seat])})
            self._change.notify_all()

    def ask(self, questions: Mapping[int, Question], *, anyone: bool = False) -> dict[int, Any]:
        """Ask some seats at once, and wait for the answers of all of them, or of `anyone`."""
        with self._change:
            self._open, self._answers = dict(questions), {}
            for seat, question in questions.items():
                self.add(seat, {"type": "question", **question.entry})
            while self._open and not (anyone and self._answers):
                self._change.wait(0.2)  # on Windows, Ctrl-C does not end a wait
            self._open = {}
            return self._answers

    def read(self, seat: int, start: int | None, seconds: float) -> list[Entry]:
        """A feed from some entry on, which may take some seconds to come.

        By default that is this round's start, but a person who has yet to answer misses nothing.
        """
        with self._change:
            feed = self._feeds[seat]
            if start is None:
                start = self._round_starts[seat] if seat in self._have_answered else 0
            self._change.wait_for(lambda: len(feed) > start, seconds)
            return feed[start:]

    def answer(self, seat: int, number: int, choice: Choice) -> None:
        """Take an answer. If this raises NotAsked or IllegalAnswer, nothing has changed."""
        with self._change:
            if seat not in self._open or number != len(self._feeds[seat]) - 1:
                raise NotAsked
            self._answers[seat] = self._open[seat].read(choice)
            del self._open[seat]
            self._have_answered.add(seat)
            self.add(seat, {"type": "answered"})


class Host:
    """Plays matches, and keeps the feeds. Every card in one has passed `seen_by` or a `View`."""

    def __init__(self, party: Party) -> None:
        self._party, self.table, self.names = party, party.table, party.names
        self.feeds = Feeds(party.people)
        self.matches = 0
        """How many have begun."""
        self.calls: dict[int, bool] = {}
        """By seat: whether a person wants a swap before this draw."""
        self._face = partial(Face.of, pictures=self.table.pictures)
        self._everyone = Narrator.of(self.table, self.names)
        """It knows who is in this round, and with how many lives."""

    def facts(self) -> dict[str, Any]:
        """What every page is given as it loads."""
        table, maids = self.table, sorted(self.table.pack.possible_maids)
        rules = rules_at(table, len(self.names))
        return {
            "name": printable(table.name),
            "description": printable(" ".join(table.description.split())),
            "aim": printable(aim(table)),
            "goal": printable(self._party.goal()),
            "maidSentence": printable(maid_sentence(table)),
            "rules": [(heading, printable(text)) for heading, text in rules.items()],
            "names": [printable(name) for name in self.names],
            "people": len(self.feeds.seats),
            "rounds": self._party.rounds,
            "lives": table.lives,
            "mayOrder": table.fan != "shuffled",
            "maidIsWanted": table.maid_is_wanted,
            "maidIsKnown": table.pack.only_maid is not None,
            # Where cards of several ranks could be the maid, drawing one of them is no event.
            "maids": self.faces(maids if len({card.rank for card in maids}) == 1 else ()),
        }

    def faces(self, cards: Iterable[Card | None]) -> list[Face]:
        """Those of the cards that are not hidden."""
        return [self._face(card) for card in cards if card is not None]

    def play(self, seed: int) -> None:
        """Play one match to its result."""
        self.matches += 1
        habits = [Habits() for _ in self.feeds.seats]
        match = self._party.play([partial(Guest, self, each) for each in habits], seed, self._hear)
        gone = [seat for seat, lives in enumerate(self._lives(match)) if not lives]
        for seat in self.feeds.seats:
            result = {
                "result": self._narrator(seat).result(match.places, match.points),
                "winners": match.winners,
                "habits": habits[seat].verdict(),
            }
            self.feeds.add(seat, self._scores(match, seat, gone) | result)

    def stop(self, reason: str) -> None:
        """Tell everyone that the match cannot go on."""
        for seat in self.feeds.seats:
            self.feeds.add(seat, {"type": "stopped", "reason": printable(reason)})

    def wait_for_another_match(self) -> None:
        """Return when anyone asks for one."""
        again = Question({"kind": "again"}, lambda choice: choice)
        self.feeds.ask(dict.fromkeys(self.feeds.seats, again), anyone=True)

    def _hear(self, match: Match, event: Event) -> None:
        round_ = match.round
        assert round_ is not None
        more: Entry = {}
        if isinstance(event, RoundStarted):
            gone = [seat for seat in range(len(self.names)) if seat not in round_.seats]
            for seat in self.feeds.seats if event.round > 1 else ():
                self.feeds.add(seat, self._scores(match, seat, gone))
            self._everyone = replace(self._everyone, absent=gone, lives=self._lives(match))
            pile = sum(isinstance(each, TookFromPile) for each in match.events)
            more = {"match": self.matches, "round": event.round, "pile": pile}
            more |= self._standing(match)
        for seat in self.feeds.seats:
            entry = self._move(event.seen_by(seat), self._narrator(seat)) | more
            self.feeds.add(seat, entry, starts_round=bool(more))
        if event is match.events[-1] and round_.question and round_.call_is_open:
            sizes = round_.view.hand_sizes
            self._ask_for_calls({s: round_.may_call(s) for s in self.feeds.seats if sizes[s]})

    def _ask_for_calls(self, may_call: dict[int, bool]) -> None:
        """Everyone with cards is asked, since a wait for one person would show who has the maid."""
        self.calls = self.feeds.ask(
            {
                seat: Question({"kind": "call_swap", "mayCall": may}, read_call)
                for seat, may in may_call.items()
                if may or len(self.feeds.seats) > 1
            }
        )

    def _move(self, event: Event, narrator: Narrator) -> Entry:
        (method, *details), cards = move_of(event, narrator.absent)
        shown = replace(narrator, lists_hands=False)
        aloud = replace(narrator, face=lambda card: self._face(card).spoken)
        return {
            "type": "move",
            "method": method,
            "details": details,
            "cards": self.faces(cards),
            "paired": getattr(event, "paired", False),
            "lines": shown.reveal(event) if isinstance(event, RoundEnded) else shown.tell(event),
            "spoken": aloud.tell(event),
        }

    def _scores(self, match: Match, seat: int, gone: Sequence[int]) -> Entry:
        narrator = self._narrator(seat)
        lines = [narrator.drops_out(each) for each in gone if each not in narrator.absent]
        return {"type": "scores", "lines": lines, "places": match.places, **self._standing(match)}

    def _standing(self, match: Match) -> Entry:
        return {"totals": list(map(points_text, match.points)), "lives": self._lives(match)}

    def _lives(self, match: Match) -> list[int]:
        lives = self.table.lives
        return [lives - lost for lost in match.losses] if lives else []

    def _narrator(self, seat: int) -> Narrator:
        return replace(self._everyone, you=seat, face=lambda card: str(self._face(card)))


class Guest(Person):
    """A person at a page. It waits for as long as they take."""

    def __init__(self, host: Host, habits: Habits) -> None:
        super().__init__(habits)
        self._host = host

    def arrange(self, view: View) -> Iterable[Card]:
        fan = list(super().arrange(view))
        self._host.feeds.add(self.seat, {"type": "fan", "cards": self._host.faces(fan)})
        return fan

    def call_swap(self, view: View) -> bool:
        return self._host.calls[self.seat]

    def choose_target(self, view: View) -> int:
        read = partial(read_target, targets=view.targets)
        return self._ask("choose_target", read, view, targets=view.targets)

    def ask_order(self, view: View) -> list[Card] | None:
        def read(choice: Choice) -> list[Card] | None:
            if choice is None:
                return None
            if not isinstance(choice, list) or sorted(choice) != list(range(len(view.hand))):
                raise IllegalAnswer("an order names each place in the hand once")
            return [view.hand[index] for index in choice]

        return self._ask("arrange", read, view, cards=self._host.faces(view.hand))

    def ask_raise(self, view: View) -> list[int]:
        def read(choice: Choice) -> list[int]:
            return [] if choice is None else [read_index(choice, len(view.hand))]

        return self._ask("raise_card", read, view)

    def ask_pick(self, view: View) -> int:
        return self._ask("pick", partial(read_index, fan_size=view.fan_size), view)

    def _ask(self, kind: str, read: Callable[[Choice], T], view: View, **more: object) -> T:
        """Only this person is sent `more`. The others are told whose draw they are waiting for."""
        roles = (
            ("offerer", "drawer") if kind in ("arrange", "raise_card") else ("drawer", "offerer")
        )
        turn = {"kind": kind, roles[0]: self.seat, roles[1]: view.opponent, "raised": view.raised}
        feeds = self._host.feeds
        for seat in feeds.seats:
            if seat != self.seat:
                feeds.add(seat, {"type": "waiting", "seat": self.seat, **turn})
        answer: T = feeds.ask({self.seat: Question(turn | more, read)})[self.seat]
        return answer
