"""What goes on the page for one author: their own part of a result, and no path or seed."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.report import verdicts
from oldmaid_core.report.figures import rank_text, ranked_rows
from oldmaid_core.report.html.layout import bots_by_variants
from oldmaid_core.report.verdicts import FRAME, Verdict, head_count
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.results import Details, TournamentResult, VariantResult

# The lines of a traceback that are indented this far are the author's own code.
_CODE_OR_FOLDERS = re.compile(
    r'(?m)^( {4}.*)|(?<![\w.])(?:\w:)?[\\/]+(?:[^\\/"\s][^\\/"\n]*[\\/]+)+'
)


class Feedback(NamedTuple):
    """For the author of a bot, or of a hand-in with any number of them."""

    name: str
    verdicts: list[Verdict]
    """One for each bot."""
    result: TournamentResult
    head_count: str
    ranked: list[int]
    """At each variant, how many bots have a rank."""


def feedback_for(result: TournamentResult, name: str) -> Feedback:
    """`name` is an entrant's or a hand-in's."""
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
    own = TournamentResult(
        name=result.name,
        seed=0,
        rounds=result.rounds,
        repetitions=result.repetitions,
        finished=result.finished,
        command="",
        settings={"variants": [{} for _ in result.variants]},
        variants=tuple(_own_part(variant, bots) for variant in result.variants),
        skipped=skipped,
    )
    return Feedback(
        name,
        [_verdict(result, bot) for bot in bots] or [Verdict("No bot was found in this hand-in.")],
        own,
        head_count(result),
        [len(ranked_rows(variant.standings)) for variant in result.variants],
    )


def _own_part(variant: VariantResult, bots: tuple[str, ...]) -> VariantResult:
    assert variant.details
    tallies = {bot: tally for bot, tally in variant.details.tallies.items() if bot in bots}
    return replace(
        variant,
        standings=tuple(replace(row, source="") for row in variant.standings if row.name in bots),
        faults=tuple(_for_author(fault) for fault in variant.faults if fault.bot in bots),
        head_to_head={},
        matches_played={bot: variant.matches_played.get(bot, 0) for bot in bots},
        lead=None,
        details=Details(tallies=tallies),
    )


def _for_author(fault: Fault) -> Fault:
    problem, traceback = map(_without_folders, (fault.problem, fault.traceback))
    return replace(fault, problem=problem, traceback=traceback, replay="", replay_options=())


def _without_folders(text: str) -> str:
    return _CODE_OR_FOLDERS.sub(lambda found: found[1] or "…/", text)


def _verdict(result: TournamentResult, bot: str) -> Verdict:
    first, *others = result.variants
    rank = "overall rank" if others else "rank"
    for variant in result.variants:
        for fault in variant.faults:
            if fault.bot == bot:
                problem = _without_folders(fault.problem).rstrip(".")
                return Verdict(f"{bot} has no {rank}: {problem}.", _line_of(fault))
    rows = ranked_rows(result.overall) if others else ranked_rows(first.standings)
    row = next((each for each in rows if each.name == bot), None)
    if row is None:
        return Verdict(f"{bot} has no {rank} yet.")
    place = f"Among the {len(rows)} ranked bots, the {rank} of {bot} is {rank_text(row)}."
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
    frames = [(PureWindowsPath(file), line) for file, line in FRAME.findall(fault.traceback)]
    own = [(file, line) for file, line in frames if file.is_relative_to(frames[0][0].parent)]
    return f"It happened in {own[-1][0].name}, on line {own[-1][1]}." if own else ""
