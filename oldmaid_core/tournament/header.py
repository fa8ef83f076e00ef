"""What identifies a run, and how two runs differ."""

import hashlib
import inspect
import json
import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from oldmaid_core.game.errors import OldMaidError, OldMaidWarning, warn
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.settings import option_fields
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import empty_hand_ins
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import HandIn, unused_name
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import STORED, TABLE_KEYS
from oldmaid_core.loading.variants.dump import settings_of
from oldmaid_core.loading.variants.file import variant_from
from oldmaid_core.loading.zips import is_never_read, on_disk
from oldmaid_core.reading.words import typed_path
from oldmaid_core.running.jobs import BEHAVIOUR
from oldmaid_core.tournament.plan import Plan
from oldmaid_core.tournament.results import Measure, TournamentResult
from oldmaid_core.tournament.scoreboard import Lineup

PLAYS_DIFFERENTLY = "plays differently in this release"


@dataclass(frozen=True)
class VariantHeader:
    """One variant of a run."""

    name: str
    arguments: tuple[str, ...]
    """Those that ask for this variant alone."""
    maid_is_wanted: bool
    measure: Measure = "points_per_round"
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Header:
    """What was asked for."""

    behaviour: int = BEHAVIOUR
    """The version of the engine's play. Each bot and variant in `settings` has its own too."""
    repetitions: int
    arguments: tuple[str, ...]
    """Of `oldmaid run`."""
    variants: tuple[VariantHeader, ...]
    settings: dict[str, Any]
    """All that must be the same for a run to be resumed, as JSON values."""
    defaults: frozenset[str] = field(default=frozenset(), compare=False)
    """Where `settings` has a rule's option at its default. A stored run may lack those."""
    folder: str = "."
    """Where the command was given, as a path from the folder of the results file."""
    skipped: tuple[Skipped, ...] = ()
    empty_hand_ins: tuple[Skipped, ...] = ()
    """One for each hand-in that gave no bot."""
    hand_ins: tuple[HandIn, ...] = ()
    """All of them, except any that gave only opponents."""
    warnings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By bot."""

    @property
    def variant_names(self) -> list[str]:
        """What `replay` takes for each."""
        return numbered(each.name for each in self.variants)

    def is_finished(self, begun: Iterable[Lineup], matches: int) -> bool:
        """Whether so many matches, at the variants that have begun, are all that were asked for."""
        asked = [self.repetitions * lineup.matches_per_repetition for lineup in begun]
        return len(asked) == len(self.variants) and sum(asked) == matches


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with `-2`, `-3` and so on after any that come again."""
    distinct: list[str] = []
    for name in names:
        distinct.append(unused_name(name, distinct))
    return distinct


def header_of(plan: Plan) -> Header:
    """The header of the run that a plan makes, once its bots have been admitted."""
    keys = ("name", *(key for key in STORED if key != "repetitions"))  # which may go up
    settings = {
        **{key: getattr(plan.settings, key) for key in keys},
        "variants": [_of_variant(plan, number) for number in range(len(plan.variants))],
        "bots": [_of_bot(bot, plan) for bot in plan.entrants],
        "against": [_of_bot(bot, plan) for bot in plan.opponents],
    }
    return Header(
        repetitions=plan.settings.repetitions,
        arguments=plan.settings.arguments(),
        variants=tuple(_variant_header(plan, number) for number in range(len(plan.variants))),
        settings=json.loads(json.dumps(settings, default=str)),
        defaults=frozenset(place for each in plan.variants for place in _defaults(each.variant)),
        skipped=plan.skipped,
        empty_hand_ins=tuple(empty_hand_ins(plan.skipped, plan.bots)),
        hand_ins=tuple(_hand_ins(plan)),
        warnings={bot.name: bot.warnings for bot in plan.bots if bot.warnings},
    )


def differences(then: Any, now: Any, defaults: Collection[str], place: str = "") -> Iterator[str]:
    """In words, each way in which the `settings` of a stored header and another differ."""
    if then == now:
        return
    if place.endswith(".code") and isinstance(then, dict) and isinstance(now, dict):
        for file in sorted(then.keys() | now.keys()):
            if then.get(file) != now.get(file):
                yield f"the code of {file} has changed ({place.removesuffix('.code')})"
    elif place.endswith(".behaviour_version"):
        yield f"{place.removesuffix('.behaviour_version')} {PLAYS_DIFFERENTLY}"
    elif isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            inner = f"{place}.{key}".lstrip(".")
            if key in then or inner not in defaults:
                yield from differences(then.get(key), now.get(key), defaults, inner)
    elif place in ("variants", "bots", "against"):
        names = [", ".join(item["name"] for item in items) or "empty" for items in (then, now)]
        if names[0] != names[1] or len(then) != len(now):
            yield f"{place} was {names[0]}; it is now {names[1]}"
        else:
            for old, new in zip(then, now, strict=True):
                yield from differences(old, new, defaults, f"{place}.{old['name']}")
    else:
        was, is_now = ("not set" if value is None else json.dumps(value) for value in (then, now))
        yield f"{place} was {was}; it is now {is_now}"


def warn_of_programs(names: Collection[str], consequence: str) -> None:
    """A program may read any file, so `differences` cannot vouch for one."""
    if names:
        warn(
            f"only the files that a program's command names were checked, for {', '.join(names)}. "
            f"If another of their files has changed, {consequence}."
        )


def variant_played(result: TournamentResult, number: int) -> Variant | None:
    """A variant of a run, made again from its settings without running any user's code.

    It is None if it had a plugin, was not begun, or plays differently in this release.
    """
    stored, players = result.settings["variants"][number], result.variants[number].table_size
    if stored["code"] or not players or result.behaviour != BEHAVIOUR:
        return None
    keys = stored.keys() & {"name", "players", "by_players", *TABLE_KEYS}
    try:
        # The run has given any warnings already.
        with warnings.catch_warnings(action="ignore", category=OldMaidWarning):
            variant = variant_from({key: stored[key] for key in keys}, Registry(built_in_only=True))
    except OldMaidError:
        return None
    return variant if _behaviour_version(variant, players) == stored["behaviour_version"] else None


def _hand_ins(plan: Plan) -> Iterator[HandIn]:
    opponents = {bot.hand_in for bot in plan.opponents}
    for name, hand_in in plan.hand_ins.items():
        bots = tuple(bot.name for bot in plan.entrants if bot.hand_in == name)
        if bots or name not in opponents:
            yield replace(hand_in, name=name, bots=bots)


def _variant_header(plan: Plan, number: int) -> VariantHeader:
    variant, _, arguments = plan.variants[number]
    size = plan.schedule(number).table_size
    maid_is_wanted, measure = variant.at(size).maid_is_wanted, plan.measure(number, size)
    return VariantHeader(variant.name, arguments, maid_is_wanted, measure, variant.description)


def _defaults(variant: Variant) -> Iterator[str]:
    tables = {"": variant}
    for sizes in settings_of(variant).get("by_players", ()):
        tables[f".by_players.{sizes}"] = variant.at(int(sizes.partition("-")[0]))
    for place, table in tables.items():
        for stage, rule in table.rules.items():
            chosen = rule.model_dump(by_alias=True, exclude_defaults=True, warnings=False)
            for option in option_fields(type(rule)).keys() - chosen.keys():
                yield f"variants.{variant.name}{place}.{stage}.{option}"


def _dealer_may_outlast_others(variant: Variant, players: int) -> bool:
    """Runs stored under `then: same` chose the dealer afresh when someone left, so they differ."""
    table = variant.at(players)
    match = [rule.name for rule in table.stages["match"].rules]
    some_may_leave = players > 2 and table.ranks_by_place and match != ["until"]
    return some_may_leave and table.settings["dealer"].get("then") == "same"


def _rule_types(variant: Variant) -> set[type[Rule]]:
    return {type(rule) for each in (variant, *variant.tables.values()) for rule in each.all_rules}


def _behaviour_version(variant: Variant, players: int) -> int:
    changes = sum(rule.behaviour_version - 1 for rule in _rule_types(variant))
    return 1 + changes + _dealer_may_outlast_others(variant, players)


def _of_variant(plan: Plan, number: int) -> dict[str, Any]:
    planned = plan.variants[number]
    settings = json.loads(planned.spec.settings)
    for key in ("description", "source", "also_called"):
        settings.pop(key, None)
    code: dict[str, str] = {}
    for count, source in enumerate(planned.spec.plugins, start=1):
        for file, digest in source.hashes().items():
            code[f"{file} ({count})" if file in code else file] = digest
    for rule in _rule_types(planned.variant):
        code |= _installed_code(rule, plan)
    version = _behaviour_version(planned.variant, plan.schedule(number).table_size)
    return {**settings, "code": dict(sorted(code.items())), "behaviour_version": version}


def _of_bot(bot: Bot, plan: Plan) -> dict[str, Any]:
    code = dict(bot.hashes())
    if bot.offered and not bot.source:
        code |= _installed_code(bot.offered, plan)
    # An option that names a file, such as trained weights, is as much the bot as its code is.
    for value in bot.options.values():
        if isinstance(value, str) and os.path.isfile(path := typed_path(value, Path(bot.folder))):
            code |= _hash(value, path)
    if bot.was_searched_for and plan.opponents:  # so that --update sees corrected data
        code |= _data_beside(on_disk(Path(bot.origin)))
    strategy = list(bot.program.command) if bot.program else bot.installed or bot.class_name
    return {
        "name": bot.name,
        "strategy": strategy,
        "options": dict(bot.options),
        "code": code,
        "behaviour_version": bot.behaviour_version,
    }


def _installed_code(item: type, plan: Plan) -> dict[str, str]:
    """The hash of the module of another package's class. Ours have the behaviour version."""
    for plugin in plan.packages:
        if any(offer.item is item for offer in plugin.offers):
            return _hash(f"{item.__module__} in {plugin.origin}", Path(inspect.getfile(item)))
    return {}


def _data_beside(file: Path) -> dict[str, str]:
    """The hashes of the files that are not Python, in a file's folder and one level below."""
    hashes: dict[str, str] = {}
    paths = list(file.parent.glob("[!.]*"))
    for folder in file.parent.glob("[!._]*/"):
        inside = list(folder.glob("[!.]*"))
        paths += [] if is_never_read(folder.name, [each.name for each in inside]) else inside
    for path in sorted(paths):
        if path.suffix.lower() != ".py" and path.is_file():
            hashes |= _hash(path.relative_to(file.parent).as_posix(), path)
    return hashes


def _hash(name: str, path: Path) -> dict[str, str]:
    with suppress(OSError), path.open("rb") as file:
        return {name: hashlib.file_digest(file, "sha256").hexdigest()}
    return {}
