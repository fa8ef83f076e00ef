"""The data for templates/viewer.js: the steps of each round, as each view saw them.

A step is a list of sightings. A sighting is `[views, caption, move, cards]`: the views that saw
an event in one way, the pieces of its caption, what it does to the table, and the cards that it
shows. A long round has tens of thousands, so each of these is an index into a list of its kind.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, chain, count, groupby
from operator import add
from typing import Any, TypeVar

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    Event,
    RoundEnded,
    RoundStarted,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.game.match import winners
from oldmaid_core.game.variant import Variant
from oldmaid_core.report.faces import Face
from oldmaid_core.report.story import Narrator, Story, points_text, printed_lines, told_rounds
from oldmaid_core.report.text import printable
from oldmaid_core.running.jobs import Printed
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import VariantResult

T = TypeVar("T")


def sample_viewer(result: VariantResult, variant: Variant | None) -> dict[str, Any]:
    """For the round that a run kept. `variant` is None if its rules cannot be known."""
    seats = result.details.sample_seats
    table = variant and variant.at(len(seats))
    plain = Narrator(seats, maid_is_wanted=result.maid_is_wanted)
    return _viewer(result.details.sample, Narrator.of(table, seats) if table else plain, table)


def replay_viewer(replay: Replay) -> dict[str, Any]:
    """For a replayed match. If a fault ends it, that is its last step, and it opens there."""
    narrator = Narrator.of(replay.variant, replay.seats, replay.earlier_losers)
    return _viewer(replay.story, narrator, replay.variant, replay.viewer) | {
        "fault": printable(fault_line(replay)),
        "result": result_line(replay),
        "winners": winners(replay.places) if replay.places else (),
    }


def result_line(replay: Replay) -> str:
    """Who won. Empty unless the story is a whole match."""
    if replay.places is None or replay.points is None:
        return ""
    return Narrator.of(replay.variant, replay.seats).result(replay.places, replay.points)


def fault_line(replay: Replay) -> str:
    """What the page says of a fault. Its details may name cards, so other seats get none."""
    if replay.fault is None:
        return ""
    if replay.viewer in (None, replay.fault.seat):
        return f"Fault ({replay.fault.kind}): {replay.fault.headline}"
    return f'Fault ({replay.fault.kind}) of bot "{replay.fault.bot}".'


def move_of(
    event: Event, absent: Collection[int]
) -> tuple[tuple[object, ...], Iterable[Card | None]]:
    """A method of `Table` in templates/table.js with its arguments, and the cards seen."""
    match event:
        case RoundStarted():
            seats = tuple(seat for seat, _ in event.turned)
            turned = [card for _, card in event.turned]
            return ("start", event.dealer, seats, tuple(absent)), turned
        case Dealt():
            return ("deal", event.seat, event.size), event.cards or ()
        case Discarded():
            return ("discard", event.seat, event.pairs), event.cards or ()
        case TookFromPile():
            return ("take", event.seat), [event.card]
        case Swapped():
            return ("swap", event.to, event.caller), chain(*filter(None, event.hands))
        case Drew():
            move = ("draw", event.offerer, event.drawer, event.index, event.raised)
            return move, [event.card, *(event.fan or ())]
        case WentOut():
            return ("out", event.seat), ()
        case RoundEnded():
            return ("end", event.loser, tuple(map(points_text, event.points))), [event.maid]
    return (), ()


def _viewer(
    story: Story, everyone: Narrator, variant: Variant | None, only: int | None = None
) -> dict[str, Any]:
    """With `only`, the story is already that seat's view, and the page has no other."""
    names = [printable(name) for name in everyone.names]
    views = [None, *range(len(names))] if only is None else [only]
    face = cache(partial(Face.of, pictures=variant.pictures if variant else {}))
    everyone = replace(everyone, face=cache(lambda card: str(face(card))), lists_hands=False)
    writer = _StepWriter(views, names)
    rounds, piles, lives = [], [], []
    for round_, narrator in told_rounds(story, everyone):
        rounds.append([list(writer.sightings(step, narrator)) for step in _steps(round_)])
        piles.append(_pile(round_))
        lives.append(narrator.lives)
    return {
        "seats": names,
        "views": views,
        "maidIsWanted": everyone.maid_is_wanted,
        "numbers": [item.round for item in story if isinstance(item, RoundStarted)],
        "rounds": rounds,
        "piles": piles,
        "lives": lives,
        "totals": _totals(story),
        "audiences": list(writer.audiences),
        "pieces": list(writer.pieces),
        "moves": list(writer.moves),
        "cards": list(map(face, writer.cards)),
    }


def _totals(story: Story) -> list[list[str]]:
    """Each seat's points after each round. A story of several rounds starts with the first."""
    points = (item.points for item in story if isinstance(item, RoundEnded))
    totals = accumulate(points, lambda total, more: tuple(map(add, total, more)))
    return [list(map(points_text, each)) for each in totals]


def _pile(round_: Story) -> int | None:
    """How many cards it began with. None if a fault may have come before all were taken."""
    is_gone = any(isinstance(item, Drew | RoundEnded) for item in round_)
    return sum(isinstance(item, TookFromPile) for item in round_) if is_gone else None


def _steps(story: Story) -> list[Story]:
    """One step for each event, but one for the whole deal and one for the first discards.

    Going out belongs to the step that caused it. What a bot prints as it observes belongs to the
    event that it saw, and what it prints as it decides belongs to the move that follows.
    """
    steps: list[list[Event | Printed]] = []
    deciding: list[Event | Printed] = []
    last: Event | None = None
    for item in story:
        if isinstance(item, Printed):
            (steps[-1] if item.method == "observe" and not deciding else deciding).append(item)
            continue
        goes_on = isinstance(item, Dealt | Discarded) and type(item) is type(last)
        if not goes_on and not isinstance(item, WentOut):
            steps.append([])
            last = item
        steps[-1] += [*deciding, item]
        deciding = []
    return [*steps, deciding] if deciding else [*steps]


def _indexes() -> defaultdict[T, int]:
    """A mapping that gives each key the next index when it is first looked up."""
    return defaultdict(count().__next__)


class _StepWriter:
    """Writes the sightings of steps, and gathers what they refer to."""

    def __init__(self, views: Sequence[int | None], names: Iterable[str]) -> None:
        self.audiences: dict[tuple[int | None, ...], int] = _indexes()
        self.pieces: dict[str, int] = _indexes()
        self.moves: dict[tuple[object, ...], int] = _indexes()
        self.cards: dict[Card, int] = _indexes()
        self._views = views
        # Few captions are alike, but what lies between their names and cards often is.
        joints = sorted([*names, ": ", "\n"], key=len, reverse=True)
        self._joint = re.compile(f"({'|'.join(map(re.escape, joints))})")

    def sightings(self, step: Story, narrator: Narrator) -> Iterator[list[Any]]:
        """Each way in which each event of a step was seen."""
        for _, run in groupby(step, type):
            items = list(run)
            if printed := [item for item in items if isinstance(item, Printed)]:
                yield self._sighting(self._views[:1], printed_lines(printed, narrator), (), ())
            for event in (item for item in items if isinstance(item, Event)):
                for seen, views in self._ways_of_seeing(event).items():
                    move = move_of(seen, narrator.absent)
                    yield self._sighting(views, narrator.tell(seen), *move)
                if isinstance(event, RoundEnded):
                    after = ("knockOut", tuple(narrator.leaving), narrator.lives_after(event))
                    yield self._sighting(self._views, (), after, ())

    def _ways_of_seeing(self, event: Event) -> dict[Event, list[int | None]]:
        ways = defaultdict(list)
        for seat in self._views:
            ways[event if seat is None else event.seen_by(seat)].append(seat)
        return ways

    def _sighting(
        self,
        views: Iterable[int | None],
        lines: Iterable[str],
        move: tuple[object, ...],
        cards: Iterable[Card | None],
    ) -> list[Any]:
        return [
            self.audiences[tuple(views)],
            [self.pieces[piece] for piece in self._joint.split("\n".join(lines)) if piece],
            self.moves[move],
            [self.cards[card] for card in cards if card is not None],
        ]
