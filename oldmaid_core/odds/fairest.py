"""The search for the smallest change that makes a table about as fair as it can be.

Each rule offers tweaks to its own options, and a change is one tweak or none at each stage. Every
change is sampled for a few rounds, and each later heat gives more rounds to fewer changes.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from operator import index
from typing import Any, NamedTuple

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import derive_seed
from oldmaid_core.game.errors import OldMaidError, blaming, quoted, warn
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.pack import Hand, Pack
from oldmaid_core.game.rule import Rule, Tweak
from oldmaid_core.game.stage import title
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.variants.dump import rule_with
from oldmaid_core.odds.hands import kind_of
from oldmaid_core.odds.methods import Calculator, Choice
from oldmaid_core.odds.results import PointFigures
from oldmaid_core.odds.shortcuts import Sizes, dealt_sizes
from oldmaid_core.odds.turns import Openings, TurnTable

_NEAR = 0.005
"""Spreads count as equal if they differ by less than this share of the points at stake."""
_ENGINE_EFFORT = 0.25
"""Real rounds are slow, so the search plays fewer of them."""
_HEATS = ((0.02, 20), (0.08, 8), (0.3, 4), (1.0, 1))
"""The share of the default rounds that each change gets, and the most that go through."""
_MOST_PAIRS_LEFT_OUT = 4
_Pairs = list[tuple[Card, Card]]


class Change(NamedTuple):
    """A variant after a change."""

    variant: Variant
    options: Mapping[str, object]
    """By dotted key, as in `deal.first`."""
    size: int


class _Trial(NamedTuple):
    change: Change
    points: PointFigures


class _Judge:
    """Samples one change after another."""

    def __init__(self, method: Choice, players: int) -> None:
        self._method, self._players = method, players
        self._tables: dict[str, TurnTable] = {}
        self._sizes: dict[str, Sizes] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Judge, (self._method, self._players)

    def __call__(self, entry: tuple[Variant, int, float]) -> PointFigures:
        variant, seed, effort = entry
        calculator = Calculator(method=self._method, seed=seed, effort=effort)
        return calculator.points(variant, self._players, partial(self._openings, variant))

    def _openings(self, variant: Variant) -> Openings:
        """Both parts are slow to make, and each depends on only a few stages."""
        order = str([variant.settings[stage] for stage in ("pickup", "go_out")])
        deal = str([variant.settings[stage] for stage in ("deck", "removal", "deal")])
        if order not in self._tables:
            self._tables[order] = TurnTable(variant.turns(self._players))
        if deal not in self._sizes:
            self._sizes[deal] = dealt_sizes(variant, self._players)
        return Openings(self._tables[order], self._sizes[deal])


def fairest_change(
    variant: Variant, players: int, keep: Collection[str], calculator: Calculator
) -> Change:
    """The best change for this table, which may be none. The keys in `keep` are left alone."""
    field = changes(variant, players, keep, calculator)
    judge = _Judge(calculator.method, players)
    full = _ENGINE_EFFORT if calculator.uses_engine(variant) else 1
    for heat, (share, most) in enumerate(_HEATS, start=1):
        if len(field) == 1:
            break
        seed = derive_seed(calculator.seed, "heat", heat)
        label = f"{players} players, search {heat} of {len(_HEATS)}"
        entries = [(change.variant, seed, share * full) for change in field]
        calculator.progress(label, 0, len(field))
        trials: list[_Trial] = []
        for change, points in zip(field, calculator.workers.map(judge, entries), strict=True):
            trials.append(_Trial(change, points))
            calculator.progress(label, len(trials), len(field))
        field = _qualifiers(trials, most)
    return field[0]


def _qualifiers(trials: list[_Trial], most: int) -> list[Change]:
    """Half of those that go on are the fairest. The rest are the smallest that come near them."""
    by_spread = sorted(trials, key=lambda trial: trial.points.points_spread)
    best = by_spread[0].points
    # A margin's benefit of the doubt is given only while a later heat can settle the matter.
    doubt = best.points_spread_margin if most > 1 else 0
    reach = best.points_spread + _NEAR * best.points_at_stake + doubt
    near = [trial.change for trial in by_spread if trial.points.points_spread <= reach]
    fairest_few, others = near[: most // 2], near[most // 2 :]
    return [*fairest_few, *sorted(others, key=lambda change: change.size)][:most]


def changes(
    variant: Variant, players: int, keep: Collection[str], calculator: Calculator
) -> list[Change]:
    """Every change worth trying, the smallest first. The very first is no change at all."""
    found = []
    for chosen in product(*tweaks_by_stage(variant, players, keep)):
        rules, tweaks = zip(*chosen, strict=True)
        options = {key: value for tweak in tweaks for key, value in tweak.options.items()}
        if not any(key in tweak.keep for tweak in tweaks for key in options):
            with suppress(OldMaidError):  # as when a rule needs a card that is left out
                changed = replace(variant, rules=dict(zip(STAGES, rules[::-1], strict=True)))
                calculator.check(changed, players)
                found.append(Change(changed, options, sum(tweak.size for tweak in tweaks)))
    return sorted(found, key=lambda change: (bool(change.options), change.size))


def tweaks_by_stage(
    variant: Variant, players: int, keep: Collection[str]
) -> list[list[tuple[Rule, Tweak]]]:
    """What each stage's rule offers, from the last stage to the first."""
    spare = _spare_pairs(variant.pack)[:_MOST_PAIRS_LEFT_OUT]
    return [_tweaked(variant, stage, players, keep, spare.copy()) for stage in STAGES[::-1]]


def _tweaked(
    variant: Variant, stage: str, players: int, keep: Collection[str], spare: _Pairs
) -> list[tuple[Rule, Tweak]]:
    """A stage's rule after each tweak that it offers, whose keys are dotted. The first is none."""
    rule = variant.rules[stage]
    with blaming(f"{title(rule)}: fairest_tweaks"):
        offered = [
            Tweak(dict(tweak.options), index(tweak.size), tuple(tweak.keep))
            for tweak in rule.fairest_tweaks(players, spare)
        ]
    found = [(rule, Tweak({}, size=0))]
    for tweak in offered:
        dotted = {f"{stage}.{key}": value for key, value in tweak.options.items()}
        if {stage, *dotted}.isdisjoint(keep):
            settings = variant.settings[stage] | tweak.options
            try:
                new = rule_with(type(rule), settings, variant.pack.deck)
            except ValueError:
                warn(f"--fairest passes over {quoted(dotted)}, which the {title(rule)} refuses.")
                continue
            if new == rule:
                found[0] = rule, Tweak({}, 0, tweak.keep)
            else:
                found.append((new, tweak._replace(options=dotted)))
    return found


def _spare_pairs(pack: Pack) -> _Pairs:
    """A whole kind at a time, which is the easiest to sort out of a real pack."""
    kinds = defaultdict(list)
    for card in sorted(pack.deck):
        kinds[kind_of(pack, card)].append(card)
    removable = set(pack.removal.among)
    maid_is_secret = 2 * len(pack.removal.among) > len(pack.deck)
    needed = set(pack.deck) - removable if maid_is_secret else removable | pack.possible_maids
    spare: _Pairs = []
    for cards in kinds.values():
        paired = Hand(pack).take(tuple(cards)) if needed.isdisjoint(cards) else ()
        if len(paired) == len(cards):
            spare += zip(paired[::2], paired[1::2], strict=True)
    return spare
