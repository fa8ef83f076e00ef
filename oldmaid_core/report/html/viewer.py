"""The data of the round viewer: every step of every view, worked out here and only drawn there."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Event, RoundStarted
from oldmaid_core.game.notation import SUIT_SYMBOLS
from oldmaid_core.report.html.steps import Place, Shown, Step, steps
from oldmaid_core.report.story import Narrator, plain_face
from oldmaid_core.report.text import printable
from oldmaid_core.running.jobs import Printed
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import VariantResult

Story = Sequence[Event | Printed]


def sample_viewer(variant: VariantResult) -> dict[str, Any]:
    """For the round that a run kept."""
    assert variant.details
    return _viewer(variant.details.sample, variant.details.sample_seats, variant.maid_is_wanted)


def replay_viewer(replay: Replay) -> dict[str, Any]:
    """For a replayed match."""
    return _viewer(replay.story, replay.seats, replay.maid_is_wanted, only=replay.viewer)


def _viewer(
    story: Story, seats: Sequence[str], maid_is_wanted: bool, only: int | None = None
) -> dict[str, Any]:
    """What templates/viewer.js reads. With `only`, the story is already that seat's view."""
    narrator = Narrator(seats, face=_face, maid_is_wanted=maid_is_wanted)
    rounds = _rounds(story)
    views: dict[int | None, list[Story]] = {only: rounds}
    if only is None:
        views |= {seat: [_seen_by(seat, each) for each in rounds] for seat in range(len(seats))}
    packer = _Packer()
    packed = [
        {"seat": seat, "rounds": [packer.round(steps(each, narrator)) for each in seen]}
        for seat, seen in views.items()
    ]
    return {
        "seats": [printable(name) for name in seats],
        "rounds": [item.round for item in story if isinstance(item, RoundStarted)],
        "views": packed,
        "parts": list(packer.numbers),
    }


def _face(card: Card) -> str:
    return card.rank + SUIT_SYMBOLS[card.suit] if card.suit else plain_face(card)


def _rounds(story: Story) -> list[Story]:
    """Whatever was printed before the first round is a part of it."""
    starts = [at for at, item in enumerate(story) if isinstance(item, RoundStarted)][1:]
    return [story[start:stop] for start, stop in zip([0, *starts], [*starts, None], strict=True)]


def _seen_by(seat: int, story: Story) -> Story:
    return [item.seen_by(seat) for item in story if isinstance(item, Event)]


class _Packer:
    """Views have most things in common, so each part is written once and known by its number.

    A step is `(lines, changes)`, a change `(seat, cards, pairs, note)`, and a card
    `(rank, suit, marks)`, in which a back has no rank.
    """

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def round(self, steps: Iterable[Step]) -> list[int]:
        """The number of each step, which holds only the places that it changes."""
        packed = []
        before: dict[int, Place] = {}
        for lines, places in steps:
            changed = {seat: now for seat, now in enumerate(places) if now != before.get(seat)}
            changes = tuple(self._change(seat, place) for seat, place in changed.items())
            packed.append(self._number((tuple(map(self._number, lines)), changes)))
            before |= changed
        return packed

    def _change(self, seat: int, place: Place) -> int:
        return self._number((seat, tuple(map(self._card, place.cards)), place.pairs, place.note))

    def _card(self, shown: Shown) -> int:
        card = shown.card
        rank = None if card is None else printable(card.rank)
        suit = SUIT_SYMBOLS[card.suit] if card and card.suit else None
        return self._number((rank, suit, shown.marks))

    def _number(self, part: Hashable) -> int:
        return self.numbers.setdefault(part, len(self.numbers))
