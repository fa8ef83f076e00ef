"""What became of everything that was entered: the hand-ins, the faults and the stray files."""

import re
from collections import Counter
from typing import NamedTuple

from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.report.text import listed, plural
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.results import TournamentResult

FRAME = re.compile(r'File "(.+)", line (\d+)')

_MOST_NAMED = 3


class DistinctFault(NamedTuple):
    """One mistake of one bot, however often it showed."""

    first: Fault
    variant: str
    """Where it first showed."""
    elsewhere: str
    """A sentence on the other variants at which it cost the bot its rank. It may be empty."""


def distinct_faults(result: TournamentResult) -> list[DistinctFault]:
    """Faults are the same if they differ only in their figures and their exceptions' messages."""
    seen: dict[object, tuple[Fault, dict[int, str]]] = {}
    for number, variant in enumerate(result.variants):
        for fault in variant.faults:
            what = re.sub(r"\d+", "", fault.problem.partition(":")[0])
            key = fault.bot, what, *FRAME.findall(fault.message)
            seen.setdefault(key, (fault, {}))[1][number] = variant.variant
    found = []
    for fault, variants in seen.values():
        first, *others = variants.values()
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
