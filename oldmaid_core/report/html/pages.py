"""Self-contained pages: a tournament's report, and a viewer for one match.

A page for one bot's author, or for everybody, is made from a result with everything taken out that
its readers must not see, so no template can let anything slip.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.reading.yaml_writer import write_yaml
from oldmaid_core.report import standings
from oldmaid_core.report.html import layout, luck, viewer
from oldmaid_core.report.html.layout import bots_by_variants
from oldmaid_core.report.story import places_line
from oldmaid_core.report.text import ordinal, percent, plural, printable
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import Details, Standing, TournamentResult, VariantResult

T = TypeVar("T")

_PROBLEMS = {
    "error": "it raised an exception",
    "illegal": "it gave an illegal answer",
    "timeout": "it ran out of time",
    "crash": "it crashed",
}


def tournament_page(result: TournamentResult, bot: str | None = None, public: bool = False) -> str:
    """The report of a run, finished or not: in full, for a `bot`'s author or the `public`."""
    if bot is not None:
        result = for_author(result, bot)
    if public:
        result = for_everybody(result)
    return render("tournament.html", result=result, own=bot, in_full=bot is None and not public)


def replay_page(replay: Replay) -> str:
    """A match to step through. If it is one bot's view, the page holds no more than that."""
    return render("replay.html", replay=replay)


def render(template: str, **values: object) -> str:
    """Fill in a file of templates/. Users' text stays text."""
    return _environment().get_template(template).render(values)


def _environment() -> Environment:
    modules = layout, luck, standings, viewer
    environment = Environment(
        loader=PackageLoader("oldmaid_core.report.html"),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for each in (*modules, ordinal, percent, places_line, plural, write_yaml):
        environment.globals[each.__name__.rpartition(".")[2]] = each
    environment.filters.update(figure=standings.figure, skill=luck.skill)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _harmless(value: object) -> object:
    """Escaping deals with markup, but lets control characters and marks of direction through."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value


def for_everybody(result: TournamentResult) -> TournamentResult:
    """Every name, but no traceback, path or seed."""
    skipped = tuple(
        replace(each, source=each.hand_in, reason="it gave no bot")
        for each in result.empty_hand_ins
        if each.hand_in
    )
    return replace(_Redactor({}, None).result(result), skipped=skipped)


def for_author(result: TournamentResult, bot: str) -> TournamentResult:
    """That bot's faults and warnings in full, but no seed. The other entrants get numbers."""
    entrants = list(bots_by_variants(result))
    known = [*entrants, *(each.hand_in for each in result.empty_hand_ins if each.hand_in)]
    if bot not in known:
        raise ConfigError(f'--bot: no entrant is called "{bot}". {suggestion(bot, known)}')
    taken = {*known, *(name for variant in result.variants for name in variant.against)}
    # They are numbered from the best, since the order of entry would tell who is who.
    labels = (label for number in count(1) if (label := f"entrant {number}") not in taken)
    aliases = {name: next(labels) for name in entrants if name != bot}
    skipped = tuple(each for each in result.skipped if each.hand_in == bot)
    return replace(_Redactor(aliases, bot).result(result), skipped=skipped)


class _Redactor:
    """Renames bots, and keeps what a bot said or where it lives only for the reader's own."""

    def __init__(self, aliases: Mapping[str, str], own: str | None) -> None:
        self._aliases = aliases
        self._own = own

    def result(self, result: TournamentResult) -> TournamentResult:
        """With 0 in place of the seed."""
        return replace(
            result,
            seed=0,
            command="",
            empty_hand_ins=(),
            settings={"variants": [{} for _ in result.variants]},
            variants=tuple(map(self._variant, result.variants)),
            overall=tuple(replace(row, name=self._name(row.name)) for row in result.overall),
        )

    def _variant(self, variant: VariantResult) -> VariantResult:
        return replace(
            variant,
            standings=tuple(map(self._standing, variant.standings)),
            faults=tuple(map(self._fault, variant.faults)),
            head_to_head=self._by_pair(variant.head_to_head),
            matches_played=self._by_bot(variant.matches_played),
            details=variant.details and self._details(variant.details),
        )

    def _standing(self, row: Standing) -> Standing:
        if row.name == self._own:
            return row
        return replace(row, name=self._name(row.name), source="", warnings=())

    def _fault(self, fault: Fault) -> Fault:
        fault = replace(fault, replay="", replay_options=())
        if fault.bot == self._own:
            return fault
        return replace(
            fault, bot=self._name(fault.bot), problem=_PROBLEMS[fault.kind], traceback=""
        )

    def _details(self, details: Details) -> Details:
        return replace(
            details,
            tallies=self._by_bot(details.tallies),
            meetings=self._by_pair(details.meetings),
            repetition_maid_rates=self._by_bot(details.repetition_maid_rates),
            sample_seats=(),
            sample=(),  # a small seed could be found from one deal
        )

    def _by_pair(self, table: Mapping[str, Mapping[str, T]]) -> dict[str, dict[str, T]]:
        return self._by_bot({name: self._by_bot(row) for name, row in table.items()})

    def _by_bot(self, figures: Mapping[str, T]) -> dict[str, T]:
        return {self._name(name): value for name, value in figures.items()}

    def _name(self, name: str) -> str:
        return self._aliases.get(name, name)
