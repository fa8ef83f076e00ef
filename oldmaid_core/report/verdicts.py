"""A result in words that claim no more than the figures do: who is best, and who has no rank."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.report.figures import (
    MEASURES,
    Estimated,
    Limits,
    duel_form,
    figure_form,
    interval_text,
    leaders,
    ranked_rows,
)
from oldmaid_core.report.text import listed, plural
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.results import (
    DuelResult,
    Lead,
    Row,
    Standing,
    TournamentResult,
    VariantResult,
)

Outcome = Literal["better", "worse", "too close"]

FRAME = re.compile(r'File "(.+)", line (\d+)')

_MOST_NAMED = 3
_NO_WIN = {"worse": "did worse", "too close": "came too close to tell"}


class Verdict(NamedTuple):
    """Sentences, of which all but the answer may be empty."""

    answer: str
    detail: str = ""
    advice: str = ""
    """What would give a sharper answer."""


def verdict(variant: VariantResult) -> Verdict:
    """On the standings at one variant."""
    rows, ranked = variant.standings, ranked_rows(variant.standings)
    if rows and all(row.faults for row in rows):
        return Verdict("Every bot had a fault, so there is nothing to compare.")
    some_are_unranked = bool(variant.against) or len(ranked) < len(rows)
    best = _who_leads(ranked, variant.measure, variant.repetitions, variant.lead, some_are_unranked)
    if not (variant.against and ranked and variant.repetitions > 1):
        return best
    if len(ranked) == 1:
        is_open = outcome(ranked[0]) == "too close"
        return against(ranked[0], variant)._replace(advice=_sharper(variant.repetitions) * is_open)
    counts = Counter[str | None](map(outcome, ranked))
    parts = [f"{counts['better'] or 'none'} beat {opponents(variant)}"]
    parts += (f"{counts[kind]} {words}" for kind, words in _NO_WIN.items() if counts[kind])
    return _before(best, f"Of the {len(ranked)} ranked bots, {listed(parts)}.")


def headline(result: TournamentResult) -> Verdict:
    """On the whole run, however many variants there are."""
    played = [variant for variant in result.variants if variant.repetitions]
    if len(result.variants) == 1 or not played:
        return verdict(result.variants[0])
    if not (ranked := ranked_rows(result.overall)):
        return Verdict(
            "No bot has an overall rank, since none has played every variant without a fault."
        )
    repetitions = min(variant.repetitions for variant in played)
    has_opponents = any(variant.against for variant in played)
    some_are_unranked = has_opponents or len(ranked) < len(result.overall)
    best = _who_leads(ranked, "score", repetitions, result.lead, some_are_unranked, "Overall, ")
    if result.lead and not leaders(ranked, "score")[1:]:
        name = ranked[0].name
        led = sum(name in [row.name for row in leaders(v.standings, v.measure)] for v in played)
        where = f"It has the best figure at {led} of the {plural(len(played), 'variant')}."
        best = best._replace(detail=f"{where} {best.detail}")
    if not has_opponents or repetitions == 1:
        return best
    if len(ranked) == 1:
        is_open = any(outcome(row) == "too close" for each in played for row in each.standings)
        return Verdict(
            against_everywhere(ranked[0].name, played), "", _sharper(repetitions) * is_open
        )
    wins = Counter(
        row.name for each in played for row in each.standings if outcome(row) == "better"
    )
    count = sum(wins[row.name] == len(played) for row in ranked) or "none"
    whom = opponents(*played)
    return _before(best, f"Of the {len(ranked)} ranked bots, {count} beat {whom} at every variant.")


def _before(best: Verdict, answer: str) -> Verdict:
    return Verdict(answer, f"{best.answer} {best.detail}".strip(), best.advice)


def _who_leads(
    ranked: Sequence[Row],
    measure: str,
    repetitions: int,
    lead: Lead | None,
    some_are_unranked: bool,
    opening: str = "",
) -> Verdict:
    if not ranked:
        return Verdict("No repetition is complete yet, so there is nothing to compare.")
    if repetitions == 1:
        return Verdict(
            "One repetition cannot show whether any bot is better than another.",
            advice="For intervals and ranks, use --repetitions 30.",
        )
    first, *others = ranked
    if not others:
        return Verdict(
            f"{first.name} is the only ranked bot, so there is nothing to compare it with."
        )
    bot = "ranked bot" if some_are_unranked else "bot"
    if lead is None:
        is_open = any(row.rank_best != row.rank_worst for row in others)
        answer = f"{opening}{first.name} is measurably better than every other {bot}."
        return Verdict(answer, advice=_sharper(repetitions) * is_open)

    none_is_better = f"No {bot} is measurably better than another."
    all_are_level = all(row.rank_best == 1 for row in ranked)
    if tied := leaders(ranked, measure)[1:]:
        who = tied[0].name if len(tied) == 1 else f"{len(tied)} others"
        answer = f"{opening}{first.name} and {who} share the best figure."
        return Verdict(answer, none_is_better * all_are_level, _sharper(repetitions))
    beaten = len(ranked) - (first.rank_worst or 0) or "none"
    return Verdict(
        f"{opening}{first.name} leads, but after {repetitions:,} repetitions its lead over "
        f"{lead.rival} could still be luck.",
        none_is_better
        if all_are_level
        else f"It is measurably better than {beaten} of the other {len(others)} {bot}s.",
        f"If the lead of {first.name} is real, about {lead.repetitions:,} repetitions should "
        "prove it."
        if lead.repetitions
        else f"{first.name} and {lead.rival} are too close to say how many repetitions would part "
        "them.",
    )


def _sharper(repetitions: int) -> str:
    return (
        f"For a sharper answer, --repetitions {4 * repetitions} would make the intervals about "
        "half as wide."
    )


def why_ranks_are_stricter(rows: Sequence[Row]) -> str:
    """Empty unless some bot's interval is wholly better than that of one that could outrank it."""
    ranked = [row for row in ranked_rows(rows) if row.low is not None]
    pairs = ((a, b) for at, a in enumerate(ranked) for b in ranked[at + 1 :])
    if len(ranked) < 3 or not any(
        (a.high or 0) < (b.low or 0) and (a.rank_worst or 0) >= (b.rank_best or 0) for a, b in pairs
    ):
        return ""
    return (
        "Ranks are stricter than intervals: an interval is about one bot, but the ranks must be "
        f"right about all {math.comb(len(ranked), 2):,} pairs of bots at once."
    )


def opponents(*variants: VariantResult) -> str:
    """The name of the one fixed opponent, or else `the opponents`."""
    first, *others = {name: None for variant in variants for name in variant.against}
    return "the opponents" if others else first


def outcome(row: Standing) -> Outcome | None:
    """How an entrant did beside the fixed opponents. None if it has no rank or no interval."""
    if not (row.rank_best and row.against) or row.against.low is None or row.against.high is None:
        return None
    if row.against.high < 0:
        return "better"
    return "worse" if row.against.low > 0 else "too close"


def against(row: Standing, variant: VariantResult) -> Verdict:
    """Whether one entrant beat the fixed opponents, and by how much."""
    whom = opponents(variant)
    answer = {
        "better": f"{row.name} beat {whom}.",
        "worse": f"{row.name} did worse than {whom}.",
        "too close": f"Between {row.name} and {whom} it is too close to tell.",
        None: f"Too little was played to tell whether {row.name} beats {whom}.",
    }[outcome(row)]
    if not row.against or row.against.low is None:
        return Verdict(answer)
    form = figure_form([row.against])
    ends = _difference_interval(row.against, form, variant.limits)
    return Verdict(
        answer,
        f"The difference is {row.against.difference:{form}} {MEASURES[variant.measure].unit} "
        f"(95% interval {ends}), where less than 0 is better for {row.name}.",
    )


def against_everywhere(name: str, variants: Iterable[VariantResult]) -> str:
    """At how many variants an entrant beat the fixed opponents."""
    played = [variant for variant in variants if variant.against]
    counts = Counter[str | None](
        outcome(row) for each in played for row in each.standings if row.name == name
    )
    where = f"{counts['better'] or 'none'} of the {plural(len(played), 'variant')}"
    rest = (f"{words} at {counts[kind]}" for kind, words in _NO_WIN.items() if counts[kind])
    return f"{name} {listed([f'beat {opponents(*played)} at {where}', *rest])}."


def duel_verdict(duel: DuelResult) -> Verdict:
    """Which of the two is better, and by how much."""
    (first, second), form, unit = duel.bots, duel_form(duel), MEASURES[duel.measure].unit
    answer = {
        "first": f"{first} is better than {second}.",
        "second": f"{second} is better than {first}.",
        "even": f"{first} and {second} are even: they differ by less than {duel.margin:g} {unit}.",
        "undecided": "The duel is undecided. For an answer, raise --max-rounds or --margin.",
    }[duel.verdict]
    interval = "too few repetitions for an interval"
    if duel.low is not None:
        interval = f"95% interval {_difference_interval(duel, form, duel.limits)}"
    return Verdict(answer, f"Difference: {duel.difference:{form}} {unit} ({interval}).")


def _difference_interval(row: Estimated, form: str, limits: Limits) -> str:
    least, most = limits
    return interval_text(row, form, (least - most, most - least))


def unfinished_note(result: TournamentResult) -> str:
    """How far an unfinished run has got; empty for a finished one."""
    if result.finished:
        return ""
    done = sum(variant.repetitions for variant in result.variants)
    asked = plural(result.repetitions * len(result.variants), "repetition")
    return f"This run is unfinished: {done:,} of {asked} are complete, and only those are counted."


class DistinctFault(NamedTuple):
    """One mistake of one bot, however often it showed."""

    first: Fault
    variant: str
    """Where it first showed."""
    elsewhere: str
    """A sentence on the other variants at which it cost the bot its rank. It may be empty."""


def distinct_faults(variants: Iterable[VariantResult]) -> list[DistinctFault]:
    """Faults are the same if they differ only in their figures and their exceptions' messages."""
    seen: dict[object, tuple[Fault, dict[int, str]]] = {}
    for number, variant in enumerate(variants):
        for fault in variant.faults:
            what = re.sub(r"\d+", "", fault.problem.partition(":")[0])
            key = fault.bot, what, *FRAME.findall(fault.message)
            seen.setdefault(key, (fault, {}))[1][number] = variant.variant
    found = []
    for fault, places in seen.values():
        first, *others = places.values()
        if others[_MOST_NAMED:]:
            others = [f"{len(others)} other variants"]
        elsewhere = f"The same fault cost it its rank at {listed(others)}." if others else ""
        found.append(DistinctFault(fault, first, elsewhere))
    return found


def head_count(result: TournamentResult) -> str:
    """`6 hand-ins: 3 ranked, 2 with a fault and 1 with no bot`, or `4 bots`."""
    if not result.hand_ins:
        return plural(len(result.settings["bots"]), "bot")
    rows = [row for variant in result.variants for row in variant.standings]
    ranked = {row.name for row in result.overall or rows if row.rank_best}
    faulty = {row.name for row in rows if row.faults}
    counts = Counter(
        "ranked" if ranked.intersection(each.bots)
        else "with a fault" if faulty.intersection(each.bots)
        else "yet to be ranked" if each.bots
        else "with no bot"
        for each in result.hand_ins
    )  # fmt: skip
    kinds = ("ranked", "yet to be ranked", "with a fault", "with no bot")
    parts = listed(f"{counts[kind]} {kind}" for kind in kinds if counts[kind])
    bots = len(result.settings["bots"])
    have_more = bots != sum(bool(each.bots) for each in result.hand_ins)
    in_all = f" ({plural(bots, 'bot')} in all)" * have_more
    return f"{plural(len(result.hand_ins), 'hand-in')}: {parts}{in_all}"


def stray_files(result: TournamentResult) -> list[Skipped]:
    """What gave no bot, apart from the hand-ins that gave none at all."""
    empty = {each.hand_in for each in result.empty_hand_ins}
    return [each for each in result.skipped if each.hand_in not in empty]


def why_skipped(each: Skipped) -> str:
    """The reason, after the name that the student gave the file."""
    return f"{each.file}: {each.reason}" if each.file else each.reason
