"""`seat_odds`: the `odds` command as a function."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from oldmaid_core.game.errors import ConfigError, OldMaidError, suggestion, warn
from oldmaid_core.game.settings import read_only, rule_settings
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Name, as_list
from oldmaid_core.loading.variants.dump import settings_of
from oldmaid_core.loading.variants.file import Changes, read_variant, split_setting
from oldmaid_core.odds.fairest import fairest_change
from oldmaid_core.odds.methods import Calculator, Choice
from oldmaid_core.odds.results import OddsResult, TableOdds
from oldmaid_core.odds.workers import Workers
from oldmaid_core.reading.values import Count, read_options, read_value
from oldmaid_core.reading.words import find_word, fold, range_ends
from oldmaid_core.running.jobs import Progress, no_progress

_MOST_PLAYERS_BY_DEFAULT = 6
_MATCH_ROUNDS = 5


class _Options(BaseModel):
    method: Choice = "auto"
    rounds: Count | None = None
    seed: int = 0
    fairest: bool = False
    match: bool = False
    match_rounds: Annotated[int, Field(ge=1, le=1000)] | None = None


class _Case(NamedTuple):
    """A variant, and the settings that made it differ from its file, as they were typed."""

    variant: Variant
    settings: Mapping[str, Any]


def seat_odds(
    variant: Name | Variant | Iterable[Name | Variant],
    *,
    players: int | str | Iterable[int] | None = None,
    method: str = "auto",
    rounds: int | str | None = None,
    seed: int | str | None = None,
    settings: Changes = (),
    plugins: Name | Iterable[Name] = (),
    fairest: bool = False,
    keep: str | Iterable[str] = (),
    match: bool = False,
    match_rounds: int | str | None = None,
    workers: int | str | Workers | None = None,
    progress: Progress = no_progress,
) -> OddsResult:
    """Each position's chances under blind play. The keywords are the options of `oldmaid odds`.

    `settings` is a mapping, as in `{"deal.first": 0}`, or a list, as in `["deal.first=0"]`,
    in which a key may be repeated to compare its values.
    """
    options = read_options(
        _Options,
        method=method,
        rounds=rounds,
        seed=seed,
        fairest=fairest,
        match=match,
        match_rounds=match_rounds,
    )
    ranges = None if players is None else _read_ranges(players)
    cases = _load_cases(variant, settings, plugins)
    tables = [(case, size) for case in cases for size in _sizes(ranges, case.variant)]
    kept = as_list(keep)
    if kept and not options.fairest:
        raise ConfigError("--keep says what --fairest may not change, so it needs --fairest.")
    if options.fairest and len(cases) > 1:
        raise ConfigError("--fairest takes one variant, and one value for each key of --set.")
    if options.fairest and len(tables) > 1 and ranges is None:
        raise ConfigError("--fairest needs the players, as in --players 4 or --players 2-6.")
    with closing(workers if isinstance(workers, Workers) else Workers.of(workers)) as cores:
        calculator = Calculator(
            method=options.method,
            rounds=options.rounds,
            seed=options.seed,
            progress=progress,
            workers=cores,
        )
        for case, size in tables:
            calculator.check(case.variant, size)
        odds = partial(_table_odds, calculator, options)
        if not options.fairest:
            return OddsResult(tuple(odds(case, size) for case, size in tables))
        return _make_fairer(cases[0], [size for _, size in tables], kept, calculator, odds)


def _table_odds(calculator: Calculator, options: _Options, case: _Case, players: int) -> TableOdds:
    """The match comes first, so that one that never ends is refused at once."""
    table, match = case.variant.at(players), None
    is_asked = options.match or options.match_rounds is not None
    if options.match_rounds:
        table.warn_of_rounds("--match-rounds")
    if is_asked or table.ranks_by_place:
        agreed = options.match_rounds or _MATCH_ROUNDS
        try:
            match = calculator.match(table, players, agreed, is_asked=is_asked)
        except OldMaidError as error:
            if is_asked:
                raise
            warn(f"{table.name}, {players} players: the odds are for one round only: {error}")
    settings = read_only(dict(_understood(table, *item) for item in case.settings.items()))
    scoring = str([rule_settings(rule) for rule in table.stages["scoring"].rules])
    odds = calculator.odds(table, players)
    return replace(odds, variant=case.variant.name, settings=settings, match=match, scoring=scoring)


def _make_fairer(
    case: _Case,
    sizes: Sequence[int],
    kept: Sequence[object],
    calculator: Calculator,
    odds: Callable[[_Case, int], TableOdds],
) -> OddsResult:
    keep = _known_keys(kept, [case.variant.at(players) for players in sizes])
    found, changed = [], {}
    for players in sizes:
        table = case.variant.at(players)
        change = fairest_change(table, players, keep, calculator)
        # The search's own figures flatter its winner, so these come from a seed that it never saw.
        before = odds(case, players)
        new = _Case(change.variant, {**case.settings, **change.options})
        after = odds(new, players) if change.options else before
        if after.points_spread < before.points_spread:
            changed[players] = change.variant
        found += [before, after if players in changed else before]
    return OddsResult(tuple(found), _with_tables(case.variant, changed, len(sizes) > 1))


def _with_tables(variant: Variant, changed: Mapping[int, Variant], several: bool) -> Variant:
    """A change for one size is made at all of them, unless the variant has `by_players`."""
    if not changed or not (several or variant.tables):
        return next(iter(changed.values()), variant)
    sizes = variant.table_sizes
    return replace(variant, tables={size: changed.get(size, variant.at(size)) for size in sizes})


def _known_keys(typed: Sequence[object], tables: Sequence[Variant]) -> list[str]:
    """The keys of `--keep` in their proper spelling."""
    keys = []
    for key, value in (item for table in tables for item in table.settings.items()):
        options = value if isinstance(value, dict) else ()
        keys += [key, *(f"{key}.{option}" for option in options)]
    found = []
    for word in map(str, typed):
        if not (key := find_word(word, keys) or ""):
            raise ConfigError(f'--keep: there is no setting "{word}". {suggestion(word, keys)}')
        found.append(key)
    return found


def _read_ranges(typed: object) -> list[range]:
    """The numbers of players in `3`, `2-6`, `3,5` or a list of those."""
    ranges = []
    for item in typed.split(",") if isinstance(typed, str) else as_list(typed):
        ends = range_ends(item) if isinstance(item, str) else None
        try:
            fewest, most = (read_value(end, int) for end in ends or (item, item))
        except ConfigError as error:
            raise ConfigError(f"--players: {error}") from None
        if fewest > most:
            raise ConfigError(f"--players: {item} runs backwards. Write {most}-{fewest}.")
        ranges.append(range(fewest, most + 1))
    if not ranges:
        raise ConfigError("--players: give a number, such as 3, or a range, such as 2-6.")
    return ranges


def _sizes(ranges: Sequence[range] | None, variant: Variant) -> list[int]:
    if ranges is None:
        return list(range(variant.min_players, variant.nearest_table(_MOST_PLAYERS_BY_DEFAULT) + 1))
    for sizes in ranges:
        variant.check_players(sizes[0])
        variant.check_players(sizes[-1])
    return sorted(set().union(*ranges))


def _load_cases(
    variants: Name | Variant | Iterable[Name | Variant],
    settings: Changes,
    plugins: Name | Iterable[Name],
) -> list[_Case]:
    """Load them all, so that a mistake in the last is found before the first is worked out."""
    registry = Registry().with_plugins(as_list(plugins))
    given = as_list(variants)
    if not given:
        raise ConfigError("name at least one variant, such as classic.")
    choices = product(given, _combinations(settings))
    cases = [_Case(read_variant(named, registry, typed), typed) for named, typed in choices]
    if not any(isinstance(named, Variant) for named in given):
        registry.warn_of_unused_files()
    return cases


def _understood(variant: Variant, key: str, typed: object) -> tuple[str, Any]:
    """A setting in its proper spelling, with the value that the variant now has for it."""
    value: Any = settings_of(variant)
    steps = []
    for step in key.split("."):
        if not isinstance(value, dict) or not (word := find_word(step, value)):
            return key, str(typed)
        steps.append(word)
        value = value[word]
    names_a_rule = isinstance(value, dict) and isinstance(typed, str) and "{" not in typed
    return ".".join(steps), value.get("rule", value) if names_a_rule else value


def _combinations(settings: Changes) -> Sequence[Mapping[str, object]]:
    if isinstance(settings, Mapping):
        return [{str(key): value for key, value in settings.items()}]
    by_key: dict[str, dict[str, str]] = defaultdict(dict)
    for key, value in map(split_setting, as_list(settings)):
        by_key[fold(key)][value] = key
    alternatives = ([(key, value) for value, key in each.items()] for each in by_key.values())
    return list(map(dict, product(*alternatives)))
