"""What a page may hold, if it is for everybody or for one bot's author.

Such a page is made from values that lack whatever its readers must not see, so no template can let
anything slip.
"""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.report import figures, verdicts
from oldmaid_core.report.html.layout import bots_by_variants
from oldmaid_core.report.verdicts import Verdict
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.results import (
    Details,
    TournamentResult,
    VariantResult,
)

_NO_BOT = "No bot was found in this hand-in."
_PROBLEMS = {
    "error": "it raised an exception",
    "illegal": "it gave an illegal answer",
    "timeout": "it ran out of time",
    "crash": "it crashed",
}
# The lines of a traceback that are indented this far are the author's own code.
_CODE_OR_FOLDERS = re.compile(
    r'(?m)^( {4}.*)|(?<![\w.])(?:\w:)?[\\/]+(?:[^\\/"\s][^\\/"\n]*[\\/]+)+'
)


def _without_secrets(result: TournamentResult) -> TournamentResult:
    """No seed, command, setting or bot's path."""

    def clean(variant: VariantResult) -> VariantResult:
        return replace(
            variant,
            standings=tuple(replace(row, source="") for row in variant.standings),
            faults=tuple(replace(fault, replay="", replay_options=()) for fault in variant.faults),
            # A small seed could be found from one deal.
            details=replace(variant.details, sample_seats=(), sample=()),
        )

    blank: Any = {key: [{} for _ in result.settings[key]] for key in ("variants", "bots")}
    variants = tuple(map(clean, result.variants))
    return replace(result, seed=0, command="", settings=blank, variants=variants)


def for_everybody(result: TournamentResult) -> TournamentResult:
    """Every name, but no traceback, message or id."""
    result = _without_secrets(result)

    def clean(variant: VariantResult) -> VariantResult:
        rows = (replace(row, warnings=(), id=None) for row in variant.standings)
        faults = (replace(e, problem=_PROBLEMS[e.kind], traceback="") for e in variant.faults)
        return replace(variant, standings=tuple(rows), faults=tuple(faults))

    return replace(
        result,
        variants=tuple(map(clean, result.variants)),
        hand_ins=tuple(replace(each, id=None) for each in result.hand_ins),
        skipped=(),
        empty_hand_ins=tuple(Skipped("", "", each.hand_in) for each in result.empty_hand_ins),
    )


def for_author(result: TournamentResult, name: str) -> dict[str, object]:
    """The values of feedback.html, for a bot, or for a hand-in with any number of them."""
    result = _without_secrets(result)
    authors = {each.hand_in or "": () for each in result.empty_hand_ins} | {
        **{each.name: each.bots for each in result.hand_ins},
        **{bot: (bot,) for bot in bots_by_variants(result)},
    }
    if name not in authors:
        raise ConfigError(f'--bot: no entrant is called "{name}". {suggestion(name, authors)}')
    bots = authors[name]
    hand_in = next((each.name for each in result.hand_ins if name in each.bots), name)
    skipped = tuple(
        replace(each, source="", reason=_without_folders(each.reason))
        for each in result.skipped
        if each.hand_in == hand_in
    )
    own = replace(result, skipped=skipped, hand_ins=(), empty_hand_ins=(), overall=(), lead=None)
    return {
        "name": name,
        "result": replace(own, variants=tuple(_own_part(each, bots) for each in result.variants)),
        "answers": [_own_verdict(result, bot) for bot in bots] or [Verdict(_NO_BOT)],
        "head_count": verdicts.head_count(result),
        "ranked": [len(figures.ranked_rows(variant.standings)) for variant in result.variants],
    }


def _own_part(variant: VariantResult, bots: tuple[str, ...]) -> VariantResult:
    tallies = {bot: tally for bot, tally in variant.details.tallies.items() if bot in bots}
    return replace(
        variant,
        standings=tuple(row for row in variant.standings if row.name in bots),
        faults=tuple(_own_fault(fault) for fault in variant.faults if fault.bot in bots),
        head_to_head={},
        matches_played={bot: variant.matches_played.get(bot, 0) for bot in bots},
        lead=None,
        details=Details(tallies=tallies),
    )


def _own_fault(fault: Fault) -> Fault:
    problem, traceback = map(_without_folders, (fault.problem, fault.traceback))
    return replace(fault, problem=problem, traceback=traceback)


def _without_folders(text: str) -> str:
    return _CODE_OR_FOLDERS.sub(lambda found: found[1] or "…/", text)


def _own_verdict(result: TournamentResult, bot: str) -> Verdict:
    first, *others = result.variants
    rank = "overall rank" if others else "rank"
    for variant in result.variants:
        for fault in variant.faults:
            if fault.bot == bot:
                problem = _without_folders(fault.problem).rstrip(".")
                return Verdict(f"{bot} has no {rank}: {problem}.", _line_of(fault))
    rows = figures.ranked_rows(result.overall) if others else figures.ranked_rows(first.standings)
    row = next((each for each in rows if each.name == bot), None)
    if row is None:
        return Verdict(f"{bot} has no {rank} yet.")
    place = f"Among the {len(rows)} ranked bots, the {rank} of {bot} is {figures.rank_text(row)}."
    if len(rows) == 1:
        place = f"{bot} is the only ranked bot."
    if not any(variant.against for variant in result.variants):
        return Verdict(place)
    if others:
        return Verdict(verdicts.against_everywhere(bot, result.variants), place)
    answer, detail, _ = verdicts.against(next(e for e in first.standings if e.name == bot), first)
    return Verdict(answer, f"{detail} {place}".strip())


def _line_of(fault: Fault) -> str:
    """The last line that ran in the folder where the bot's code begins, and not in a library."""
    frames = [
        (PureWindowsPath(file), line) for file, line in verdicts.FRAME.findall(fault.traceback)
    ]
    own = [(file, line) for file, line in frames if file.is_relative_to(frames[0][0].parent)]
    return f"It happened in {own[-1][0].name}, on line {own[-1][1]}." if own else ""
