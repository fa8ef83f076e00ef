"""The decisions of `mastermind`."""

from collections.abc import Iterable
from typing import SupportsIndex

from oldmaid_core import Card, Event, Strategy, View
from oldmaid_plugins.strategies.chance import best_index, mixed_around, one_of
from oldmaid_plugins.strategies.mastermind.notes import LARGEST_FAN, Notes

LEAST_CHANCE = 0.45
"""A fan with less chance of holding the maid is not searched for it."""
SMALL_HAND = 0.3
"""The harm in helping a small hand to go out, where drawing from one with the maid is 1."""
NEARLY_OUT = 2
"""With so few cards, a drawer pairs at the offerer's expense. With more, it helps them both."""
ONLY_THE_MAID_COUNTS = "marks", "forfeit"
"""Under these scoring rules, making pairs sooner is worth too little to spend time on."""


class Mastermind(Strategy):
    """Learns each opponent's habits, and risks on them only what it can afford to lose."""

    name = "mastermind"
    behaviour_version = 3

    def __init__(self) -> None:
        self._notes = Notes(self.seat, self.rules, self.opening_funds())
        scoring, maids = self.rules.settings["scoring"]["rule"], self._notes.whereabouts.maids
        ignores_pairs = self.rules.maid_is_wanted or (maids and scoring in ONLY_THE_MAID_COUNTS)
        self._wants_pairs = not ignores_pairs
        self._raised: int | None = None

    def opening_funds(self) -> float:
        """In rounds: the most that it can expect to lose in a match to one who baits it."""
        return 0.14 + 0.022 * self.rules.rounds

    def choose_target(self, view: View) -> int:
        whereabouts, sign = self._notes.whereabouts, -1 if self.rules.maid_is_wanted else 1
        harm = 0 if whereabouts.maid_in(view.hand) else sign
        risks = [
            (harm * whereabouts.chance(seat) + SMALL_HAND) / view.hand_sizes[seat]
            for seat in view.targets
        ]
        return view.targets[best_index(risks, self.rng, highest=False)]

    def call_swap(self, view: View) -> bool:
        """Save the one call until it may put us out at once, or until it would be lost."""
        if self.rules.maid_is_wanted:
            return False
        whereabouts, sizes = self._notes.whereabouts, view.hand_sizes
        interlude = self.rules.settings["interlude"]
        swaps = interlude if interlude["rule"] == "swap_hands" else {}
        holders = [seat for seat in whereabouts.playing if sizes[seat]]
        # Turns go round, so the hand that has waited longest is the next to be drawn from.
        offerer = min(holders, key=whereabouts.offered_at.__getitem__)
        if offerer != self.seat:
            return sizes[offerer] == 1 and len(holders) <= swaps.get("min_players", 3)
        at = holders.index(self.seat)
        givers = [holders[(at - step) % len(holders)] for step in swaps.get("steps", (1, -1))]
        return len(view.hand) > 1 and any(sizes[seat] == 1 for seat in givers)

    def arrange(self, view: View) -> Iterable[Card]:
        """Place the maid, or else our spare card, by where the drawer will reach."""
        whereabouts, seat, size = self._notes.whereabouts, view.opponent, len(view.hand)
        if self.rules.fan == "bluffing":
            # Chosen before the maid's place, it gives nothing away, yet can serve as a lure.
            self._raised = one_of(range(size), self.rng)
        maid = whereabouts.maid_in(view.hand)
        card = maid or (whereabouts.spare_in(view.hand) if self._plays_for_pairs() else None)
        if card is None or seat is None or not 1 < size <= LARGEST_FAN:
            return super().arrange(view)
        drawer, self._notes.has_placed = self._notes.opponents[seat], True
        now = drawer.picking(size, self._raised, whereabouts.is_likely_with(seat))
        reaches = drawer.reach.expect(now)
        if maid or view.hand_sizes[seat] <= NEARLY_OUT:
            index = drawer.budget.offer(reaches, maid is not None, self.rng)
        else:
            index = drawer.budget.give(reaches, self.rng)
        return mixed_around(view.hand, card, index, self.rng)

    def raise_card(self, view: View) -> int | None:
        return self._raised

    def pick(self, view: View) -> SupportsIndex:
        """Mind the maid if it may well be in this fan, and otherwise go for a last pair."""
        whereabouts, seat, size = self._notes.whereabouts, view.opponent, view.fan_size
        if seat is None or not 1 < size <= LARGEST_FAN or self.rules.fan == "shuffled":
            return super().pick(view)
        is_elsewhere = whereabouts.maids and not whereabouts.maid_in(view.hand)
        if is_elsewhere and (chance := whereabouts.chance(seat)) >= LEAST_CHANCE:
            offerer, self._notes.search_chance = self._notes.opponents[seat], chance
            now = offerer.arranging(size, view.raised, self._rank(view), whereabouts.trails[seat])
            return offerer.budget.pick(offerer.hiding.expect(now), chance, self.rng)
        if self._plays_for_pairs() and len(view.hand) <= NEARLY_OUT:
            index = self._notes.sorting.best_for_a_pair(seat, view.hand, size)
            # Each of our cards has a mate somewhere among the others' cards.
            blind = len(view.hand) / (sum(view.hand_sizes) - len(view.hand))
            if index is not None and self._notes.opponents[seat].budget.try_for_pair(blind):
                return index
        return super().pick(view)

    def observe(self, event: Event) -> None:
        self._notes.add(event)

    def _plays_for_pairs(self) -> bool:
        """Between the last two players, every card but the maid pairs."""
        return self._wants_pairs and len(self._notes.whereabouts.playing) > 2

    def _rank(self, view: View) -> int:
        """Where the maid would be in the offerer's fan, if that were sorted."""
        maid = self._notes.whereabouts.maids[0]
        if len(self._notes.whereabouts.playing) > 2:
            return int(self._notes.sorting.share_below[maid] * view.fan_size)
        # The rest of the fan are the mates of our own cards.
        return len([card for card in view.hand if card.code < maid.code])
