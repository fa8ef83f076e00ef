"""All that passes between the match and the people's pages, which are served by other threads.

Each person has a feed: a list of entries that only grows. A question is an entry too. Its number
is its place in the feed, and it is open for as long as it is the last.
"""

from collections.abc import Callable, Mapping
from threading import Condition
from typing import Any, NamedTuple

Entry = dict[str, Any]
Choice = bool | int | list[int] | None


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
