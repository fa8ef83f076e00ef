"""A round told card by card, from its events alone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass

from oldmaid_core.game.cards import JOKER, Card
from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    Event,
    RoundEnded,
    RoundRecord,
    RoundStarted,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.report.text import ordinal, plural, printable


def absent_seats(record: RoundRecord, players: int) -> list[int]:
    """The seats that have left the match. They are not known until the deal is over."""
    if isinstance(record[-1], RoundStarted | Dealt):
        return []
    return sorted(set(range(players)) - set(record.playing))


def plain_face(card: Card) -> str:
    """A card as files spell it."""
    return printable(str(card))


def points_text(points: float) -> str:
    """Points without the noise of floating point: `1`, `2.5`."""
    return f"{points:z.12g}"


@dataclass(frozen=True)
class Narrator:
    """Puts events into words. What an event hides is left unsaid, and names are made printable."""

    names: Sequence[str]
    """By seat."""
    _: KW_ONLY
    you: int | None = None
    """The seat that is spoken to."""
    face: Callable[[Card], str] = plain_face
    maid_is_wanted: bool = False
    absent: Collection[int] = ()
    """The seats that have left the match."""
    lists_hands: bool = True
    """False where a picture shows the hands."""

    def tell(self, event: Event) -> list[str]:
        """The lines that tell one event; none for a kind that is not known here."""
        match event:
            case RoundStarted():
                return self._start(event)
            case Dealt():
                dealt = f"{self.does(event.seat, 'is', 'are')} dealt {plural(event.size, 'card')}"
                shown = event.cards if self.lists_hands else None
                return [f"{dealt}: {self.cards(shown)}" if shown else f"{dealt}."]
            case Discarded():
                return [self._discard(event)]
            case TookFromPile():
                card = "." if event.card is None else f": {self.face(event.card)}"
                return [f"{self.does(event.seat, 'takes')} the top card of the pile{card}"]
            case Swapped():
                return self._swap(event)
            case Drew():
                return self._draw(event)
            case WentOut():
                safe = "" if self.maid_is_wanted else ", and safe"
                return [f"{self.does(event.seat, 'is', 'are')} out{safe}."]
            case RoundEnded():
                return [*self.reveal(event), self._points(event)]
        return []

    def reveal(self, event: RoundEnded) -> list[str]:
        """The cards that are shown to all when a round ends."""
        lines = [
            f"{self.does(event.loser, 'is', 'are')} left with the maid: {self.face(event.maid)}"
        ]
        if event.removed:
            lines.append(f"Taken out before the deal: {self.cards(event.removed)}")
        return lines

    def name(self, seat: int) -> str:
        """A seat in mid-sentence."""
        return "you" if seat == self.you else printable(self.names[seat])

    def does(self, seat: int, verb: str, your_verb: str = "") -> str:
        """The start of a sentence: `hider deals`, `You deal`."""
        if seat == self.you:
            return f"You {your_verb or verb.removesuffix('s')}"
        return f"{self.name(seat)} {verb}"

    def cards(self, cards: Sequence[Card]) -> str:
        """Some cards, side by side. Pictures get commas, since their names may have spaces."""
        has_pictures = any(card.suit is None and card.rank != JOKER for card in cards)
        return (", " if has_pictures else " ").join(map(self.face, cards))

    def _start(self, event: RoundStarted) -> list[str]:
        lines = [f"Round {event.round}"]
        if self.absent:
            lines.append(f"Out of the match: {', '.join(map(self.name, self.absent))}.")
        if event.turned:
            turned = ", ".join(
                f"{self.name(seat)} {self.face(card)}" for seat, card in event.turned
            )
            lines.append(f"Cards are turned for the deal: {turned}.")
        return [*lines, f"{self.does(event.dealer, 'deals')}."]

    def _discard(self, event: Discarded) -> str:
        count = "a pair" if event.pairs == 1 else plural(event.pairs, "pair")
        line = f"{self.does(event.seat, 'lays')} down {count}"
        if not event.cards:
            return f"{line}."
        seen = [event.cards[at : at + 2] for at in range(0, len(event.cards), 2)]
        pairs = ", ".join("+".join(map(self.face, pair)) for pair in seen)
        return f"{line}{'' if len(seen) == event.pairs else ', among them'}: {pairs}"

    def _swap(self, event: Swapped) -> list[str]:
        lines = [] if event.caller is None else [f"{self.does(event.caller, 'calls')} a swap."]
        moves = [(giver, taker) for giver, taker in enumerate(event.to) if giver != taker]
        if not moves:
            return [*lines, "The swap leaves every hand where it is."]
        passed = ", ".join(f"{self.name(giver)} to {self.name(taker)}" for giver, taker in moves)
        lines.append(f"Whole hands are passed: {passed}.")
        for _, taker in moves:
            if self.lists_hands and (hand := event.hands[taker]):
                lines.append(f"{self.does(taker, 'gets')} {self.cards(hand)}")
        return lines

    def _draw(self, event: Drew) -> list[str]:
        lines = []
        if event.forced:
            lines.append("No pair has fallen for too long, so this draw is made by chance.")
        elif self.lists_hands and event.fan and event.offerer != self.you and event.fan_size > 1:
            lines.append(f"{self.does(event.offerer, 'offers')} {self.cards(event.fan)}")
        whose = "your" if event.offerer == self.you else f"{self.name(event.offerer)}'s"
        if event.fan_size == 1:
            which = f"{whose} only card"
        else:
            which = f"the {ordinal(event.index + 1)} of {whose} {event.fan_size} cards"
        if event.raised == event.index:
            which += " (the raised one)"
        elif event.raised is not None:
            which += f" (the {ordinal(event.raised + 1)} was raised)"
        card = "." if event.card is None else f": {self.face(event.card)}"
        return [*lines, f"{self.does(event.drawer, 'takes')} {which}{card}"]

    def _points(self, event: RoundEnded) -> str:
        points = (
            f"{self.name(seat)} {points_text(got)}"
            for seat, got in enumerate(event.points)
            if seat not in self.absent
        )
        return f"Points: {', '.join(points)}."
