"""A replayed match as text or as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile
from typing import Any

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
from oldmaid_core.report.story import Narrator, absent_seats, points_text
from oldmaid_core.report.text import as_json, printable
from oldmaid_core.running.jobs import Printed
from oldmaid_core.tournament.replay import Replay

Story = Sequence[Event | Printed]

_DRAW = ("offerer", "drawer", "fan", "index", "fan_size", "raised", "card", "paired", "forced")


def format_replay(replay: Replay, format_: str) -> str:
    """As `text` or `json`."""
    return _json(replay) if format_ == "json" else _text(replay)


def told_rounds(story: Story, narrator: Narrator) -> Iterator[tuple[Story, Narrator]]:
    """Each round, with a narrator who knows who is in it. What was printed first joins round 1."""
    starts = [at for at, item in enumerate(story) if isinstance(item, RoundStarted)]
    for start, stop in pairwise([0, *starts[1:], len(story)]):
        record = RoundRecord(item for item in story[start:stop] if isinstance(item, Event))
        absent = absent_seats(record, len(narrator.names)) if record else []
        yield story[start:stop], replace(narrator, absent=absent)


def printed_lines(printed: Sequence[Printed], narrator: Narrator) -> Iterator[str]:
    """What bots printed, each line under its bot's name. A line may come in several pieces."""
    for seat, pieces in groupby(printed, lambda piece: piece.seat):
        for line in "".join(piece.text for piece in pieces).splitlines():
            yield f"[{narrator.name(seat)}] {printable(line)}"


def places_line(replay: Replay) -> str:
    """How a match that goes by place came out. Empty for any other, or one that was cut short."""
    if replay.measure != "place" or replay.places is None:
        return ""
    order = sorted(zip(replay.places, replay.seats, strict=True), key=lambda pair: pair[0])
    places = ", ".join(f"{name} {points_text(place)}" for place, name in order)
    return printable(f"Places in the match: {places}.")


def _text(replay: Replay) -> str:
    which = "a trial match" if replay.match is None else f"match {replay.match}"
    view = "" if replay.viewer is None else f", as {replay.seats[replay.viewer]} saw it"
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(replay.seats))
    lines = [printable(f"{replay.variant}, {which}{view}"), printable(f"Seats: {seats}")]
    everyone = Narrator(replay.seats, maid_is_wanted=replay.maid_is_wanted)
    for story, narrator in told_rounds(replay.story, everyone):
        lines += _round_text(story, narrator)
    if places := places_line(replay):
        lines += ["", places]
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
            "variant": replay.variant,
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
