"""What happens in a round, in seats. Stories, screens and reports are built from these alone."""

from dataclasses import dataclass

from oldmaid_core.game.cards import Card


@dataclass(frozen=True, kw_only=True, slots=True)
class Event:
    """Something that happened. Ignore the kinds and fields that you do not know."""

    def seen_by(self, seat: int) -> "Event":
        """This event with None for whatever that seat could not see."""
        return self


@dataclass(frozen=True, kw_only=True, slots=True)
class RoundStarted(Event):
    """A round begins. `turned` has each `(seat, card)` that was turned up to find the dealer."""

    round: int
    dealer: int
    turned: tuple[tuple[int, Card], ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class Dealt(Event):
    """A seat has its cards, which only it can see."""

    seat: int
    size: int
    cards: tuple[Card, ...] | None

    def seen_by(self, seat: int) -> "Dealt":
        return self if seat == self.seat else Dealt(seat=self.seat, size=self.size, cards=None)


@dataclass(frozen=True, kw_only=True, slots=True)
class Discarded(Event):
    """A seat lays down pairs. The others see only the cards that lie `face_up`."""

    seat: int
    pairs: int
    cards: tuple[Card, ...] | None
    face_up: tuple[Card, ...] = ()

    def seen_by(self, seat: int) -> "Discarded":
        if seat == self.seat:
            return self
        shown = self.face_up
        return Discarded(seat=self.seat, pairs=self.pairs, cards=shown or None, face_up=shown)


@dataclass(frozen=True, kw_only=True, slots=True)
class Drew(Event):
    """A card changes hands. Those two seats see the `card`; only the offerer sees the `fan`."""

    offerer: int
    drawer: int
    index: int
    fan_size: int
    raised: int | None
    paired: bool
    forced: bool
    card: Card | None
    fan: tuple[Card, ...] | None

    def seen_by(self, seat: int) -> "Drew":
        if seat == self.offerer:
            return self
        return Drew(
            offerer=self.offerer,
            drawer=self.drawer,
            index=self.index,
            fan_size=self.fan_size,
            raised=self.raised,
            paired=self.paired,
            forced=self.forced,
            card=self.card if seat == self.drawer else None,
            fan=None,
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class WentOut(Event):
    """A seat is out of the round, and safe."""

    seat: int


@dataclass(frozen=True, kw_only=True, slots=True)
class RoundEnded(Event):
    """The maid and the removed cards are shown to all. `points` is by seat."""

    loser: int
    maid: Card
    removed: tuple[Card, ...]
    points: tuple[float, ...]
