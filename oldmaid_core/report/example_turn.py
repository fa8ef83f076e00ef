"""The example on a rule sheet: the first few draws of a round that the rules have played."""

from collections.abc import Sequence
from itertools import takewhile

from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    RoundRecord,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.game.variant import Variant
from oldmaid_core.report.faces import card_named
from oldmaid_core.report.text import listed, plural
from oldmaid_core.running.seat import blind_match

_COMPASS = ("North", "East", "South", "West")
_EXAMPLE_DRAWS = 3
_EXAMPLE_SEEDS = 10


def example_turn(variant: Variant) -> list[str]:
    """Sentences that say who sits where, and tell the first few draws."""
    players = variant.nearest_table(len(_COMPASS))
    opening, pictures = _example_opening(variant, players), variant.at(players).pictures
    clockwise = (
        _COMPASS if players <= len(_COMPASS) else [f"Player {n + 1}" for n in range(players)]
    )
    names = [clockwise[(seat - opening.dealer) % players] for seat in range(players)]
    sentences = [
        f"{listed(clockwise[:players])} sit clockwise in that order, so {clockwise[1]} is on "
        f"{clockwise[0]}'s left. {clockwise[0]} deals.",
        _holdings(opening, names),
    ]
    drawn = None
    for event in opening:
        match event:
            case Drew(card=card) if card:
                drawn = card
                sentences.append(
                    f"{_who_draws(event, names)} and gets {card_named(card, pictures)}."
                )
                if not event.paired:
                    sentences.append(f"It pairs with nothing, so {names[event.drawer]} keeps it.")
            case Discarded(seat=seat, cards=(first, second)) if drawn:
                partner = second if first == drawn else first
                twin = "its twin" if partner == drawn else card_named(partner, pictures)
                sentences.append(f"It pairs with {twin}, so {names[seat]} lays both down.")
            case Swapped():
                sentences.append(_swap(event, names))
            case WentOut(seat=seat):
                sentences.append(f"{names[seat]} is out.")
    return sentences if drawn else [*sentences, "With that, the round is already over."]


def _example_opening(variant: Variant, players: int) -> RoundRecord:
    """The first few draws of a round: if possible, some that make a pair and some that do not."""
    openings = []
    for seed in range(_EXAMPLE_SEEDS):
        events = blind_match(variant, players, 1, seed, most_rounds=1)
        draws = [at for at, event in enumerate(events) if isinstance(event, Drew)]
        openings.append(
            RoundRecord(events[: draws[_EXAMPLE_DRAWS]] if draws[_EXAMPLE_DRAWS:] else events)
        )
        if {draw.paired for draw in openings[-1].draws[:-1]} == {True, False}:
            return openings[-1]
    return max(openings, key=lambda opening: len(opening.draws))


def _holdings(opening: RoundRecord, names: Sequence[str]) -> str:
    before = RoundRecord(takewhile(lambda event: not isinstance(event, Drew), opening))
    sizes = {dealt.seat: dealt.size for dealt in before.of(Dealt)}
    for taken in before.of(TookFromPile):
        sizes[taken.seat] += 1
    for laid in before.of(Discarded):
        sizes[laid.seat] -= 2 * laid.pairs
    hands = listed(f"{names[seat]} has {plural(size, 'card')}" for seat, size in sizes.items())
    pile = "the pile is gone and " if before.of(TookFromPile) else ""
    return f"Once {pile}the pairs are down, {hands}."


def _swap(swap: Swapped, names: Sequence[str]) -> str:
    moves = [f"{names[seat]}'s to {names[to]}" for seat, to in enumerate(swap.to) if to != seat]
    start = "It is time" if swap.caller is None else f"{names[swap.caller]} calls"
    result = f"the hands move: {listed(moves)}" if moves else "the hands stay where they are"
    return f"{start} for a swap, and {result}."


def _who_draws(draw: Drew, names: Sequence[str]) -> str:
    drawer, players = names[draw.drawer], len(names)
    sides = {1: "left", players - 1: "right"} if players > 2 else {}
    side = sides.get((draw.offerer - draw.drawer) % players)
    where = f", who is on {drawer}'s {side}," if side else ""
    return f"{drawer} draws from {names[draw.offerer]}{where}"
