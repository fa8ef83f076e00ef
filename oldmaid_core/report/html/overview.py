"""A run as a whole: its verdict, and its bots across the variants."""

from collections import Counter, defaultdict
from math import comb, fsum
from typing import Literal

from oldmaid_core.report.verdict import verdict
from oldmaid_core.report.wording import listed
from oldmaid_core.tournament.results import Standing, TournamentResult, VariantResult
from oldmaid_core.tournament.statistics import ALPHA, mean

_MOST_NAMES = 3


def headline(result: TournamentResult) -> str:
    """The verdict in one sentence, however many variants there are."""
    compared = [each for each in result.variants if each.repetitions > 1 and _ranked(each) > 1]
    if len(compared) < 2:
        only = (compared or result.variants)[0]
        return verdict(only) if len(result.variants) == 1 else f"{only.variant}: {verdict(only)}"
    telling = [each for each in compared if any((row.rank_best or 1) > 1 for row in each.standings)]
    variants = f"{len(compared)} variants" + " compared" * (len(compared) < len(result.variants))
    if not telling:
        return f"No bot is measurably better than another at any of the {variants}."
    differ = f"Bots differ measurably at {len(telling)} of the {variants}"
    if _chance_of_false_alarms(len(telling), len(compared)) > ALPHA:
        return f"{differ}, but with so many comparisons that could be luck."
    leads = Counter(row.name for each in telling for row in each.standings if row.rank_best == 1)
    most = max(leads.values())
    best = [name for name, count in leads.items() if count == most]
    if len(best) > _MOST_NAMES:
        return f"{differ}, but no bot stands out."
    where = "every one" if most == len(telling) else most
    return f"{differ}, and {listed(best, 'or')} could be the best at {where} of those."


def bots_by_variants(result: TournamentResult) -> dict[str, list[Standing | None]]:
    """Each bot's row at each variant, with those that usually place well first."""
    rows: dict[str, list[Standing | None]] = defaultdict(lambda: [None] * len(result.variants))
    places = defaultdict(list)
    for column, variant in enumerate(result.variants):
        for place, row in enumerate(variant.standings):
            rows[row.name][column] = row
            places[row.name].append(place)
    return {name: rows[name] for name in sorted(rows, key=lambda name: mean(places[name]))}


def half_of(variant: VariantResult, row: Standing) -> Literal["top", "bottom", ""]:
    """The half of the standings that holds every rank that a bot could have, if one does."""
    middle = (_ranked(variant) + 1) / 2
    if row.rank_worst and row.rank_worst < middle:
        return "top"
    return "bottom" if row.rank_best and row.rank_best > middle else ""


def _ranked(variant: VariantResult) -> int:
    return sum(row.rank_best is not None for row in variant.standings)


def _chance_of_false_alarms(alarms: int, variants: int) -> float:
    """Of so many or more, among equal bots."""
    return fsum(
        comb(variants, count) * ALPHA**count * (1 - ALPHA) ** (variants - count)
        for count in range(alarms, variants + 1)
    )
