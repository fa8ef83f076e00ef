"""A match told card by card from its events alone, as text or as JSON."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import groupby, pairwise, takewhile
from typing import Any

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
    event_to_dict,
)
from oldmaid_core.game.variant import Variant
from oldmaid_core.report.text import as_json, listed, ordinal, plural, printable
from oldmaid_core.running.jobs import Printed
from oldmaid_core.tournament.replay import Replay

Story = Sequence[Event | Printed]

_DRAW = ("offerer", "drawer", "fan", "index", "fan_size", "raised", "card", "paired", "forced")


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
    ends_early: bool = False
    """Whether the first player out ends the round."""
    absent: Collection[int] = ()
    """The seats that have left the match."""
    lists_hands: bool = True
    """False where a picture shows the hands."""
    lives: Sequence[int] = ()
    """By seat, as the round begins, if the match has lives."""
    leaving: Collection[int] = ()
    """The seats for which this round is known to be the last, while others stay."""
    deck: Collection[Card] = ()
    """If it is known."""
    ranks_by_place: bool = False

    @classmethod
    def of(cls, variant: Variant, names: Sequence[str], losers: Sequence[int] = ()) -> "Narrator":
        """For a table at this variant, after some rounds that those seats lost."""
        lives = variant.lives
        return cls(
            names,
            maid_is_wanted=variant.maid_is_wanted,
            ends_early=variant.may_end_early,
            lives=[lives - losers.count(seat) for seat in range(len(names))] if lives else (),
            deck=variant.pack.deck,
            ranks_by_place=variant.ranks_by_place,
        )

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
                ending = " That ends the round." if self.ends_early else ""
                return [f"{self.does(event.seat, 'is', 'are')} out{safe}.{ending}"]
            case RoundEnded():
                return [*self.reveal(event), self._points(event), *self._losses(event)]
        return []

    def reveal(self, event: RoundEnded) -> list[str]:
        """The cards that are shown to all when a round ends."""
        lines = [
            f"{self.does(event.loser, 'is', 'are')} left with the maid: {self.face(event.maid)}"
        ]
        if event.removed:
            lines.append(f"Taken out before the deal: {self.cards(event.removed)}")
        return lines

    def lives_after(self, event: RoundEnded) -> tuple[int, ...]:
        """By seat, once this round is over."""
        return tuple(lives - (seat == event.loser) for seat, lives in enumerate(self.lives))

    def drops_out(self, seat: int) -> str:
        """A seat has played its last round."""
        return f"{self.does(seat, 'drops')} out of the match."

    def result(self, places: Sequence[float], points: Sequence[float]) -> str:
        """Who won the match: with their points if those decide it, or else with who came next."""
        first, *others = (
            [seat for seat, its_place in enumerate(places) if its_place == place]
            for place in sorted(set(places))
        )
        score = ""
        if not self.ranks_by_place:
            total, others = points[first[0]], []
            score = f", with {points_text(total)} point{'' if total == 1 else 's'}"
        won = f"The winners{score and f'{score} each'}: {listed(map(self.name, first))}."
        if len(first) == 1:
            won = f"{self.does(first[0], 'wins')} the match{score}."
        behind = "; then ".join(listed(map(self.name, seats)) for seats in others)
        several = "s" * (len(places) - len(first) > 1)
        return f"{won} Runner{several}-up: {behind}." if others else won

    def name(self, seat: int) -> str:
        """A seat in mid-sentence."""
        return "you" if seat == self.you else printable(self.names[seat])

    def does(self, seat: int, verb: str, your_verb: str = "") -> str:
        """The start of a sentence: `hider deals`, `You deal`."""
        if seat == self.you:
            return f"You {your_verb or verb.removesuffix('s')}"
        return f"{self.name(seat)} {verb}"

    def cards(self, cards: Sequence[Card]) -> str:
        """Some cards, side by side. They get commas if they are pictures, or are spelt out."""
        faces = list(map(self.face, cards))
        has_pictures = any(card.suit is None and card.rank != JOKER for card in cards)
        return (", " if has_pictures or " " in "".join(faces) else " ").join(faces)

    def _start(self, event: RoundStarted) -> list[str]:
        lines = [f"Round {event.round}"]
        if self.absent:
            lines.append(f"Out of the match: {', '.join(map(self.name, self.absent))}.")
        if event.turned:
            turned = ", ".join(
                f"{self.name(seat)} {self.face(card)}" for seat, card in event.turned
            )
            are_ours = not self.deck or all(card in self.deck for _, card in event.turned)
            cards = "Cards" if are_ours else "Cards from another pack"
            lines.append(f"{cards} are turned for the deal: {turned}.")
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

    def _losses(self, event: RoundEnded) -> Iterator[str]:
        if self.lives and (left := self.lives_after(event)[event.loser]):
            yield f"{self.does(event.loser, 'loses')} a life, which leaves {left}."
        yield from map(self.drops_out, self.leaving)


def format_replay(replay: Replay, format_: str) -> str:
    """As `text` or `json`."""
    return _json(replay) if format_ == "json" else _text(replay)


def told_rounds(story: Story, narrator: Narrator) -> Iterator[tuple[Story, Narrator]]:
    """Each round, with a narrator who knows who is in it, and who leaves at its end.

    What was printed first joins round 1.
    """
    starts = [at for at, item in enumerate(story) if isinstance(item, RoundStarted)]
    parts = [story[start:stop] for start, stop in pairwise([0, *starts[1:], len(story)])]
    records = [RoundRecord(item for item in part if isinstance(item, Event)) for part in parts]
    absences = [absent_seats(record, len(narrator.names)) if record else [] for record in records]
    lives, gone = narrator.lives, set[int]()
    for part, record, absent, next_absent in zip(
        parts, records, absences, [*absences[1:], []], strict=True
    ):
        gone |= {*absent, *(seat for seat, left in enumerate(lives) if not left)}
        narrator = replace(narrator, absent=sorted(gone), lives=lives)
        for ended in record.of(RoundEnded):
            lives = narrator.lives_after(ended)
        leaving = {*next_absent, *(seat for seat, left in enumerate(lives) if not left)} - gone
        yield part, replace(narrator, leaving=sorted(leaving))


def printed_lines(printed: Sequence[Printed], narrator: Narrator) -> Iterator[str]:
    """What bots printed, each line under its bot's name. A line may come in several pieces."""
    for seat, pieces in groupby(printed, lambda piece: piece.seat):
        for line in "".join(piece.text for piece in pieces).splitlines():
            yield f"[{narrator.name(seat)}] {printable(line)}"


def _text(replay: Replay) -> str:
    which = "a trial match" if replay.match is None else f"match {replay.match}"
    view = "" if replay.viewer is None else f", as {replay.seats[replay.viewer]} saw it"
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(replay.seats))
    lines = [printable(f"{replay.variant.name}, {which}{view}"), printable(f"Seats: {seats}")]
    everyone = Narrator.of(replay.variant, replay.seats, replay.earlier_losers)
    for story, narrator in told_rounds(replay.story, everyone):
        lines += _round_text(story, narrator)
    if replay.variant.ranks_by_place and replay.places:
        order = sorted(zip(replay.places, replay.seats, strict=True), key=lambda pair: pair[0])
        places = ", ".join(f"{name} {points_text(place)}" for place, name in order)
        lines += ["", printable(f"Places in the match: {places}.")]
    return "\n".join(lines)


def _round_text(story: Story, narrator: Narrator) -> Iterator[str]:
    for _, run in groupby(story, type):
        items = list(run)
        printed = [item for item in items if isinstance(item, Printed)]
        yield from (f"    {line}" for line in printed_lines(printed, narrator))
        for item in items:
            if isinstance(item, RoundStarted):
                yield ""
            if isinstance(item, Event):
                yield from narrator.tell(item)


def _json(replay: Replay) -> str:
    return as_json(
        {
            "variant": replay.variant.name,
            "match": replay.match,
            "seats": replay.seats,
            "rounds": [_round_to_dict(record, len(replay.seats)) for record in replay.rounds],
            "places": replay.places,
        }
    )


def _round_to_dict(record: RoundRecord, players: int) -> dict[str, Any]:
    """One round, in seats. What its events hide, or never reached, is None."""
    started = event_to_dict(record[0])
    ended = event_to_dict(record[-1]) if record.of(RoundEnded) else {}
    absent = absent_seats(record, players)
    hands = {event.seat: event_to_dict(event)["cards"] for event in record.of(Dealt)}
    opening = takewhile(lambda event: not isinstance(event, TookFromPile | Drew), record)
    discards = {event.seat: _laid_down(event) for event in RoundRecord(opening).of(Discarded)}
    return {
        **{key: started[key] for key in ("round", "dealer", "turned")},
        "removed": ended.get("removed"),
        "hands": [[] if seat in absent else hands.get(seat) for seat in range(players)],
        "discards": [discards.get(seat, []) for seat in range(players)],
        "draws": [
            _draw_to_dict(event, before)
            for before, event in pairwise(record)
            if isinstance(event, Drew)
        ],
        "out": [event.seat for event in record.of(WentOut)],
        **{key: ended.get(key) for key in ("loser", "maid", "points")},
        "pile": [event_to_dict(event)["card"] for event in record.of(TookFromPile)],
        "playing": record.playing,
    }


def _draw_to_dict(draw: Drew, before: Event) -> dict[str, Any]:
    fields = event_to_dict(draw)
    swap = {"caller": before.caller, "to": before.to} if isinstance(before, Swapped) else None
    return {**{key: fields[key] for key in _DRAW}, "swap": swap}


def _laid_down(event: Discarded) -> list[str | None] | None:
    """Where only some of the pairs lie face up, each of the other cards is None."""
    seen = event_to_dict(event)["cards"]
    return None if seen is None else [*seen, *[None] * (2 * event.pairs - len(seen))]
