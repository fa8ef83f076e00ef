"""An event as a move for templates/table.js, which keeps the table that one view sees."""

from collections.abc import Collection, Iterable
from itertools import chain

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
from oldmaid_core.report.story import points_text


def move_of(
    event: Event, absent: Collection[int]
) -> tuple[tuple[object, ...], Iterable[Card | None]]:
    """A method of `Table` with its arguments, and the cards that were seen."""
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
