"""A replayed match as text or as JSON."""

from itertools import groupby

from oldmaid_core.game.events import Event, RoundStarted
from oldmaid_core.report.replay_json import round_to_dict
from oldmaid_core.report.story import Narrator
from oldmaid_core.report.tables import as_json
from oldmaid_core.report.text import printable
from oldmaid_core.running.jobs import Printed
from oldmaid_core.tournament.replay import Replay


def format_replay(replay: Replay, format_: str) -> str:
    """As `text` or `json`."""
    return _json(replay) if format_ == "json" else _text(replay)


def _json(replay: Replay) -> str:
    rounds = [round_to_dict(record, len(replay.seats)) for record in replay.rounds]
    return as_json(
        {"variant": replay.variant, "match": replay.match, "seats": replay.seats, "rounds": rounds}
    )


def _text(replay: Replay) -> str:
    which = "a trial match" if replay.match is None else f"match {replay.match}"
    view = "" if replay.viewer is None else f", as {replay.seats[replay.viewer]} saw it"
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(replay.seats))
    lines = [printable(f"{replay.variant}, {which}{view}"), printable(f"Seats: {seats}")]
    narrator = Narrator(replay.seats, maid_is_wanted=replay.maid_is_wanted)
    for printer, items in groupby(replay.story, key=_printer):
        if printer is None:
            for event in items:
                assert isinstance(event, Event)
                lines += [""] * isinstance(event, RoundStarted) + narrator.tell(event)
        else:
            text = "".join(item.text for item in items if isinstance(item, Printed))
            lines += [
                printable(f"    [{replay.seats[printer]}] {line}") for line in text.splitlines()
            ]
    return "\n".join(lines)


def _printer(item: Event | Printed) -> int | None:
    return item.seat if isinstance(item, Printed) else None
