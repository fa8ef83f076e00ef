"""Self-contained pages: a tournament's report, and a viewer for one match.

A page for one bot's author, or for everybody, is made from values that lack whatever its readers
must not see, so no template can let anything slip.
"""

import re
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import ID_IN_A_FOLDER
from oldmaid_core.reading.yaml_file import write_yaml
from oldmaid_core.report import figures, verdicts
from oldmaid_core.report.html import luck, viewer
from oldmaid_core.report.rule_sheet import rules_at
from oldmaid_core.report.text import ordinal, percent, plural, printable
from oldmaid_core.report.verdicts import Verdict
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.header import variant_played
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import (
    Details,
    DuelResult,
    Shown,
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


def tournament_page(result: TournamentResult, bot: str | None = None, public: bool = False) -> str:
    """The report of a run, finished or not: in full, for a `bot`'s author or the `public`."""
    if bot is not None:
        return _feedback_page(_without_secrets(result), bot)
    report = partial(render, "tournament.html", in_full=not public, in_notebook=False)
    if not public:
        return report(result=result, played=partial(variant_played, result))
    page = report(result=_for_everybody(_without_secrets(result)))
    # A name may hold that of an export's folder, to tell two bots apart, and with it an id.
    numbers: dict[str, int] = {}
    return ID_IN_A_FOLDER.sub(
        lambda found: f" #{numbers.setdefault(found[0], len(numbers) + 1)}", page
    )


def for_notebook(result: Shown) -> str:
    """The verdict, the standings and the faults, as they are in the report."""
    parts = {VariantResult: "variant_notebook.html", DuelResult: "duel_notebook.html"}
    template = parts.get(type(result), "tournament.html")
    html = render(template, result=result, in_full=True, in_notebook=True)
    # A notebook may show several results, and a link would lead to the first of them.
    return re.sub(r' (id|href)="[^"]*"', "", html)


def replay_page(replay: Replay) -> str:
    """A match to step through. If it is one bot's view, the page holds no more than that."""
    return render("replay.html", replay=replay)


def render(template: str, **values: object) -> str:
    """Fill in a file of templates/. Users' text stays text."""
    return _environment().get_template(template).render(values)


def _environment() -> Environment:
    modules = figures, luck, verdicts, viewer
    environment = Environment(
        loader=PackageLoader("oldmaid_core.report.html"),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for each in (*modules, ordinal, percent, plural, rules_at, write_yaml):
        environment.globals[each.__name__.rpartition(".")[2]] = each
    environment.filters.update(figure=figures.figure)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _harmless(value: object) -> object:
    """Escaping deals with markup, but lets control characters and marks of direction through."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value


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


def _for_everybody(result: TournamentResult) -> TournamentResult:
    """Every name, but no traceback, message or id."""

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


def _feedback_page(result: TournamentResult, name: str) -> str:
    """For the author of a bot, or of a hand-in with any number of them."""
    authors = {each.hand_in or "": () for each in result.empty_hand_ins} | {
        **{each.name: each.bots for each in result.hand_ins},
        **{bot: (bot,) for bot in figures.bots_by_variants(result)},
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
    return render(
        "feedback.html",
        name=name,
        result=replace(own, variants=tuple(_own_part(each, bots) for each in result.variants)),
        answers=[_own_verdict(result, bot) for bot in bots] or [Verdict(_NO_BOT)],
        head_count=verdicts.head_count(result),
        ranked=[len(figures.ranked_rows(variant.standings)) for variant in result.variants],
    )


def _own_part(variant: VariantResult, bots: tuple[str, ...]) -> VariantResult:
    tallies = {bot: tally for bot, tally in variant.details.tallies.items() if bot in bots}
    return replace(
        variant,
        standings=tuple(row for row in variant.standings if row.name in bots),
        faults=tuple(_for_author(fault) for fault in variant.faults if fault.bot in bots),
        head_to_head={},
        matches_played={bot: variant.matches_played.get(bot, 0) for bot in bots},
        lead=None,
        details=Details(tallies=tallies),
    )


def _for_author(fault: Fault) -> Fault:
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
