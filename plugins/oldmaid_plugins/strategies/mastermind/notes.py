"""What `mastermind` knows of each opponent, and how each event adds to that and settles a bet."""

from math import fsum
from typing import Final

from mypy_extensions import mypyc_attr

from oldmaid_core import Card, Dealt, Drew, Event, PublicRules, RoundEnded, Swapped, WentOut
from oldmaid_plugins.strategies.learner import Counts
from oldmaid_plugins.strategies.mastermind import shapes
from oldmaid_plugins.strategies.mastermind.budget import Budget
from oldmaid_plugins.strategies.mastermind.forecast import Forecast, Situation
from oldmaid_plugins.strategies.mastermind.shapes import Trail
from oldmaid_plugins.strategies.mastermind.sorting import Sorting
from oldmaid_plugins.strategies.mastermind.whereabouts import Whereabouts

LARGEST_FAN: Final = 20
"""A larger fan is played blind, since little is at stake and its shapes take much memory."""
EARLY_PICKS: Final = 15
"""At a larger table than two, only so many picks are studied with nothing at stake."""


@mypyc_attr(serializable=True)
class Turns:
    """One player's turns in one role, as drawer or as offerer, and how the last one went."""

    def __init__(self) -> None:
        self.in_match = 0
        self.in_round = 0
        self.index = 0
        self.size = 1
        self.paired = True
        self.unpaired = 0
        self.unpaired_at = 0
        """The index of the last card that did not pair. Between two players, that is the maid."""

    def add(self, index: int, size: int, paired: bool) -> None:
        """Count a turn."""
        self.in_match += 1
        self.in_round += 1
        self.index = index
        self.size = size
        self.paired = paired
        if not paired:
            self.unpaired += 1
            self.unpaired_at = index

    def outcome(self) -> int:
        """A number for the side of the fan that the last card came from, and whether it paired."""
        from_middle = 2 * self.index - (self.size - 1)
        return 2 * max(-1, min(from_middle, 1)) + self.paired


@mypyc_attr(serializable=True)
class Opponent:
    """Its turns and score, the forecasts of its two habits, and the account of bets against it.

    `our_picks` and `our_maids` are what it could have counted of our own play. One family of
    shapes supposes that it has. If it is not our only opponent, it is seen too seldom to tell
    the rarer habits apart, so they are left out.
    """

    def __init__(self, rules: PublicRules, funds: float) -> None:
        self.budget = Budget(funds, rules.maid_is_wanted)
        self._bluffing = rules.fan == "bluffing"
        self._is_only_one = rules.players == 2
        self.draws = Turns()
        self.offers = Turns()
        self.our_picks = Counts()
        self.our_maids = Counts()
        self._behind_by = 0.0
        self._lost = False
        self.reach = Forecast(self.picking(2, None, False))
        self.hiding = Forecast(self.arranging(2, None, 0, None))

    def end_round(self, above_mean: float, lost: bool) -> None:
        """It has scored so many points more than the average player."""
        self._behind_by += above_mean
        self._lost = lost
        self.draws.in_round = self.offers.in_round = 0

    def picking(self, size: int, raised: int | None, holds_maid: bool) -> Situation:
        """Before it picks."""
        now = self._situation(size, raised, self.draws, self.offers, int(holds_maid))
        found = self.our_maids[size]
        now.families.append(shapes.marked(size, found.index(min(found)), 0.1))
        return now

    def arranging(self, size: int, raised: int | None, rank: int, trail: Trail | None) -> Situation:
        """Before it places the maid, which would be at the index `rank` in a sorted hand."""
        age = -1 if trail is None else min(len(trail), 1)
        now = self._situation(size, raised, self.offers, self.draws, age)
        reached = self.our_picks[size]
        now.families.append(shapes.marked(size, reached.index(max(reached)), 0.1))
        now.families.append(shapes.counted(size, min(rank, size - 1), 1.0))
        now.families.append(shapes.carried(size, trail))
        return now

    def _situation(
        self, size: int, raised: int | None, role: Turns, other: Turns, holding: int
    ) -> Situation:
        """Its next choice in one `role`. `holding` says something of the maid in its hand."""
        families = [shapes.fixed(size), shapes.echoes(size, role.index, role.size)]
        zones = shapes.thirds(size)
        circumstances = [
            (holding, zones),
            (role.in_match % 3, zones),
            (role.in_match % 4, zones),
            (role.outcome(), zones),
        ]
        if self._is_only_one:
            families += [
                shapes.echoes(size, other.index, other.size),
                shapes.marked(size, min(self.draws.unpaired_at, size), 0.2),
                shapes.counted(size, role.in_match % size, 0.1),
                shapes.counted(size, role.in_round % size, 0.1),
            ]
            circumstances += [
                (min(size, 5), zones),
                (int(self._behind_by > 0), zones),
                (int(self._lost), zones),
                (min(role.in_round, 4), zones),
                (self.draws.unpaired % 2, zones),
                (other.outcome(), zones),
                (int(role.paired), shapes.apart(size, role.index)),
                (0, shapes.apart(size, other.index)),
            ]
        if self._bluffing:
            lure = size if raised is None else raised
            families.append(shapes.lured(size, lure))
            circumstances.append((0, shapes.apart(size, lure)))
        return Situation(size, families, circumstances)


@mypyc_attr(serializable=True)
class Notes:
    """All that one seat has learnt in a match. A shuffled fan teaches nothing of habits."""

    def __init__(self, seat: int, rules: PublicRules, funds: float) -> None:
        self.opponents = [Opponent(rules, funds) for _ in range(rules.players)]
        self.sorting = Sorting(rules)
        self._maids = _known_maids(rules)
        self.whereabouts = Whereabouts(seat, rules.players, self._maids)
        self.has_placed = False
        """Whether we have placed a card by a forecast, in the draw that is under way."""
        self.search_chance = 0.0
        """If we are picking by a forecast, the chance that the fan holds the maid."""
        self._seat = seat
        self._is_shuffled = rules.fan == "shuffled"

    def add(self, event: Event) -> None:
        """Learn from an event."""
        if type(event) is Drew:
            if not (event.forced or self._is_shuffled):
                self._study(event)
            if self._seat in self.whereabouts.playing:
                self.whereabouts.follow(event)
        elif type(event) is Dealt:
            self.whereabouts.dealt_in(event.seat)
        elif type(event) is WentOut:
            self.whereabouts.went_out(event.seat)
        elif type(event) is Swapped:
            self.whereabouts.swap(event.to, event.caller)
        elif type(event) is RoundEnded:
            self.whereabouts = Whereabouts(self._seat, len(self.opponents), self._maids)
            mean = fsum(event.points) / len(event.points)
            for seat, opponent in enumerate(self.opponents):
                opponent.end_round(float(event.points[seat] - mean), seat == event.loser)

    def _study(self, draw: Drew) -> None:
        drawer, offerer = self.opponents[draw.drawer], self.opponents[draw.offerer]
        if 1 < draw.fan_size <= LARGEST_FAN:
            if draw.drawer == self._seat:
                self._study_fan(offerer, draw)
            else:
                self._study_pick(drawer, draw)
        drawer.draws.add(draw.index, draw.fan_size, draw.paired)
        offerer.offers.add(draw.index, draw.fan_size, draw.paired)

    def _study_fan(self, offerer: Opponent, draw: Drew) -> None:
        offerer.our_picks[draw.fan_size][draw.index] += 1
        if draw.card:
            self.sorting.took(draw.offerer, draw.card, draw.index, draw.fan_size)
        if self.search_chance:
            found = draw.card in self.whereabouts.maids
            offerer.hiding.searched(draw.index, self.search_chance, found)
            offerer.budget.settle(found)
            self.search_chance = 0.0
        else:
            offerer.budget.settle(draw.paired)

    def _study_pick(self, drawer: Opponent, draw: Drew) -> None:
        if not self.has_placed:
            if len(self.opponents) > 2 and drawer.draws.in_match >= EARLY_PICKS:
                return
            holds_maid = self.whereabouts.is_likely_with(draw.drawer)
            drawer.reach.expect(drawer.picking(draw.fan_size, draw.raised, holds_maid))
        else:
            drawer.our_maids[draw.fan_size][draw.index] += draw.card in self.whereabouts.maids
            drawer.budget.settle(draw.index == drawer.budget.advice)
        drawer.reach.chose(draw.index)
        self.has_placed = False


def _known_maids(rules: PublicRules) -> tuple[Card, ...]:
    """The cards that could be the maid, if they are all alike. Otherwise it is a secret."""
    suspects = sorted(set(filter(rules.could_be_maid, rules.deck)))
    mates = [card for card in rules.deck if rules.pairs(suspects[0], card)]
    are_alike = bool(mates) and all(rules.pairs(card, mates[0]) for card in suspects)
    return tuple(suspects) if are_alike or len(suspects) == 1 else ()
