"""Checking a variant by playing it blind, and a rule by playing it with the built-in rules.

For `oldmaid check` this runs in a worker, since a rule may hang or exit.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from pydantic import ValidationError

from oldmaid_core.game.errors import (
    ConfigError,
    OldMaidError,
    OldMaidWarning,
    PluginError,
    raised,
    suggestion,
)
from oldmaid_core.game.events import Swapped
from oldmaid_core.game.hookspecs import CARD_STAGES, PROJECT, STAGES
from oldmaid_core.game.rule import MODIFIER, Rule, stage_of, stages_of
from oldmaid_core.game.settings import option_fields
from oldmaid_core.game.variant import MAX_PLAYERS, MIN_PLAYERS, Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.plugins import STRATEGY, VARIANT, Offer
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Settings
from oldmaid_core.loading.variants.dump import settings_of
from oldmaid_core.loading.variants.file import BASE, read_variant
from oldmaid_core.reading.values import read_model
from oldmaid_core.reading.words import find_word, fold
from oldmaid_core.report.check import Check
from oldmaid_core.report.rule_sheet import aim, described
from oldmaid_core.report.text import plural
from oldmaid_core.running.players import blind_match
from oldmaid_core.tournament.plan import make_plan

Changes = Mapping[str, Rule]
"""By stage: the rules that replace those of the base variant."""

_EVERY_SIZE = range(MIN_PLAYERS, MAX_PLAYERS + 1)
_SOME_SIZES = (2, 3, 4, 7)
_ROUNDS, _ROUNDS_AT_SOME_SIZES = 5, 3
_REFUSALS_SHOWN = 3
_NO_LEGAL_GAME = (
    "no built-in rules of the other stages make a legal game with it, so it was not played. "
    "If it needs others, check it together with a variant file that has them."
)


def check_installed_rule(stage: str, name: str, registry: Registry) -> list[Check]:
    """Check the one rule that has this name."""
    offer = registry.find(stage, name)
    return [check_rule(offer.item, {}, offer.origin, registry)]


def attempted(check: Check, attempt: Callable[[], Check]) -> Check:
    """What the attempt gives, or else `check` with its error. Either way it has our warnings."""
    with warnings.catch_warnings(record=True, action="always", category=OldMaidWarning) as heard:
        try:
            check = attempt()
        except OldMaidError as error:
            check = check.with_error(error)
    ours = (str(each.message) for each in heard if each.category is OldMaidWarning)
    return replace(check, warnings=tuple(dict.fromkeys(ours)))


def check_variant(check: Check, name: str, registry: Registry) -> list[Check]:
    """Fill in the check of a variant, given its name or its path."""
    return [
        attempted(check, lambda: replace(check, tried=try_variant(read_variant(name, registry))))
    ]


def check_tournament_rules(
    check: Check, read: Callable[[Registry], Settings], registry: Registry
) -> list[Check]:
    """Load a tournament, and play each of its variants."""
    try:
        for planned in make_plan(read(registry), registry).variants:
            try_variant(planned.variant)
    except OldMaidError as error:
        return [check.with_error(error)]
    return [check]


def check_plugin(file: Bot, variants: Sequence[Path], installed: Registry) -> list[Check]:
    """Check the rules, variants and listener of a file, or the one rule that was named.

    A rule that needs cards of its own gets them from one of these `variants` that uses it.
    """
    assert file.source
    whole = Check(source=file.origin, name=file.name, kind="plugin")
    try:
        registry = installed.with_plugins([file.source])
    except OldMaidError as error:
        return [whole.with_problems([str(error)])]
    plugin = registry.plugins[-1]
    classes = [offer for offer in plugin.offers if offer.kind != VARIANT]
    if typed := file.class_name:
        names = [offer.item.__name__ for offer in classes]
        classes = [offer for offer in classes if fold(offer.item.__name__) == fold(typed)][:1]
        if not classes:
            problem = f'there is no class "{typed}". {suggestion(typed, names)}'
            return [whole.with_problems([problem], "refused")]
    rules = [offer for offer in classes if offer.kind != STRATEGY]
    checks = [_check_rule(offer, file, registry, _tables(variants, installed)) for offer in rules]
    if typed:
        return checks
    for name in (offer.name for offer in plugin.offers if offer.kind == VARIANT):
        checks += check_variant(replace(whole, name=name, kind=VARIANT), name, registry)
    if plugin.listener:
        checks += check_variant(replace(whole, kind="listener"), BASE, registry)
    return checks


def _tables(files: Sequence[Path], registry: Registry) -> Iterator[Variant]:
    for file in files:
        with suppress(OldMaidError):  # its own check says why
            variant = read_variant(file, registry)
            yield from map(variant.at, variant.table_sizes)


def _check_rule(offer: Offer, file: Bot, registry: Registry, variants: Iterable[Variant]) -> Check:
    check = check_rule(offer.item, file.options, file.origin, registry, variants)
    if file.from_glob and not file.class_name and missing_options(offer.item, file.options):
        # Nobody asked for this file by name, and a variant beside it may well supply them.
        return replace(check, status="skipped", problems=(), warnings=check.problems)
    try:
        registry.find(offer.kind, offer.name)
    except ConfigError as clash:
        return check.with_problems([str(clash)])
    return check


def check_rule(
    given: Rule | type[Rule],
    options: Mapping[str, object],
    source: str,
    registry: Registry,
    variants: Iterable[Variant] = (),
) -> Check:
    """Check a rule. A class is first made into one, from options as they were typed."""
    model = type(given) if isinstance(given, Rule) else given
    check = Check(source=source, name=model.name, kind="rule")
    try:
        stage = stage_of(model)
        check = replace(check, kind=stage if stage == MODIFIER else f"{stage} rule")
        trial = _RuleTrial(given if isinstance(given, Rule) else _made(model, options), registry)
        trial.run(variants)
    except OldMaidError as error:
        return check.with_error(error)
    return replace(check, warnings=tuple(trial.warnings), tried=plural(trial.played, "game"))


def missing_options(model: type[Rule], options: Iterable[str]) -> list[str]:
    """The options that have no default and are not given."""
    return [
        key
        for key, name in option_fields(model).items()
        if model.model_fields[name].is_required() and not find_word(key, options)
    ]


def _made(model: type[Rule], options: Mapping[str, object]) -> Rule:
    if missing := missing_options(model, options):
        typed = "".join(f":{name}=VALUE" for name in missing)
        raise ConfigError(
            f'the rule "{model.name}" cannot be played without its options. '
            f"Check a variant that sets them, or its file as FILE.py:{model.__name__}{typed}"
        )
    try:
        return read_model(options, model, {})
    except ConfigError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"checking its options {raised(error)}") from None


class _RuleTrial:
    """A rule may refuse a game or a table with ConfigError, so long as it plays in some."""

    def __init__(self, rule: Rule, registry: Registry) -> None:
        self._rule = rule
        self._stage = stage_of(type(rule))
        self._registry = registry
        names = [offer.name for offer in registry.offers(VARIANT) if offer.origin == PROJECT]
        self._base = read_variant(BASE, registry)
        shipped = [self._base, *(read_variant(name, registry) for name in names)]
        self._shipped = [each.at(each.min_players) for each in shipped]
        self._refusals: dict[str, str] = {}
        self.played = 0
        self.warnings: list[str] = []

    def run(self, variants: Iterable[Variant]) -> None:
        """Play closely with the first cards that it accepts, then with each other built-in rule."""
        legal = self._legal_cards(self._card_changes())
        legal = legal or self._legal_cards(self._cards_beside_it(variants))
        while legal and not self.played:
            first, *legal = legal
            copy = self._variant(first)
            try_settings(copy)
            self._play(first, _EVERY_SIZE, partial(try_closely, copy))
        if self.played:
            for changes in (*({**first, **each} for each in self._other_changes()), *legal):
                self._play(changes, _SOME_SIZES, self._play_briefly)
        else:
            refusals = [f"With {place}: {why}" for why, place in self._refusals.items()]
            raise PluginError("\n".join([_NO_LEGAL_GAME, *refusals[:_REFUSALS_SHOWN]]))

    def _variant(self, changes: Changes) -> Variant:
        """The base variant with these changes and the rule. Raises ConfigError if it is illegal."""
        is_modifier = self._stage == MODIFIER
        own = {} if is_modifier else {self._stage: self._rule}
        return replace(
            self._base,
            min_players=MIN_PLAYERS,
            max_players=MAX_PLAYERS,
            rules={**self._base.rules, **changes, **own},
            modifiers=(self._rule,) if is_modifier else (),
        )

    def _legal_cards(self, choices: Iterable[Changes]) -> list[Changes]:
        """The base cards if they will do, then enough choices to meet every rule that fits."""
        legal: list[Changes] = []
        met: set[Rule] = set()
        for changes in choices:
            if legal and met >= set(changes.values()):
                continue
            try:
                self._variant(changes)
            except ConfigError as error:
                self._refusals.setdefault(str(error), _as_typed(changes))
            except PluginError as error:
                failure = _placed(error, _as_typed(changes))
                if "deck" not in changes:
                    raise failure from None
                self.warnings = self.warnings or [f"it fails with another deck: {failure}"]
            else:
                legal.append(changes)
                met.update(changes.values())
        if legal:
            self._refusals.clear()
        return legal

    def _card_changes(self) -> list[Changes]:
        """Choices for the card stages other than the rule's own, with the fewest changes first."""
        stages = [stage for stage in CARD_STAGES if stage != self._stage]
        choices: Iterable[Sequence[Rule]]
        if stages_of(type(self._rule)).keys().isdisjoint(CARD_STAGES):
            choices = [[variant.rules[stage] for stage in stages] for variant in self._shipped]
        else:
            choices = product(*map(self._built_in, stages))
        return sorted(
            (self._changed(zip(stages, rules, strict=True)) for rules in choices), key=len
        )

    def _cards_beside_it(self, variants: Iterable[Variant]) -> Iterator[Changes]:
        """The other card stages of each of these variants that uses the rule."""
        stages = [stage for stage in CARD_STAGES if stage != self._stage]
        for variant in variants:
            if any(rule.name == self._rule.name for rule in variant.all_rules):
                yield self._changed((stage, variant.rules[stage]) for stage in stages)

    def _other_changes(self) -> Iterator[Changes]:
        """Each change of one stage that is not about the cards."""
        stages = [stage for stage in STAGES if stage not in (*CARD_STAGES, self._stage)]
        choices = [(stage, rule) for stage in stages for rule in self._built_in(stage)]
        return filter(None, (self._changed([choice]) for choice in choices))

    def _changed(self, rules: Iterable[tuple[str, Rule]]) -> Changes:
        return {stage: rule for stage, rule in rules if rule != self._base.rules[stage]}

    def _built_in(self, stage: str) -> list[Rule]:
        """Each rule with its defaults, and with the options that any shipped variant gives it."""
        rules = []
        for offer in self._registry.offers(stage):
            with suppress(ValidationError):
                rules += [offer.item()] if offer.origin == PROJECT else []
        return list(dict.fromkeys([*rules, *(each.rules[stage] for each in self._shipped)]))

    def _play(
        self, changes: Changes, sizes: Sequence[int], play: Callable[[Variant, int], object]
    ) -> None:
        try:
            variant, refused = self._variant(changes), 0
        except ConfigError:  # as when an opener needs to know more than the rule's deal says
            return
        for players in sizes:
            place = f"{_as_typed(changes)}, at a table of {players}"
            try:
                play(variant, players)
            except ConfigError as error:
                self._refusals.setdefault(str(error), place)
                refused += 1
            except OldMaidError as error:
                raise _placed(error, place) from None
        self.played += refused < len(sizes)

    def _play_briefly(self, variant: Variant, players: int) -> None:
        # If a built-in `match` rule never ends under this rule's points, that is no fault here.
        most = None if "match" in stages_of(type(self._rule)) else _ROUNDS_AT_SOME_SIZES
        blind_match(variant, players, _ROUNDS_AT_SOME_SIZES, most_rounds=most)


def _as_typed(changes: Changes) -> str:
    """A game, as the lines of a variant file would have it."""
    lines = [BASE]
    for stage, rule in changes.items():
        options = rule.model_dump(mode="json", exclude_defaults=True)
        typed = "".join(f", {key}: {value}" for key, value in options.items()).replace("'", "")
        lines.append(
            f"`{stage}: {{rule: {rule.name}{typed}}}`" if typed else f"`{stage}: {rule.name}`"
        )
    return " and ".join(lines)


def _placed(error: OldMaidError, place: str) -> PluginError:
    return PluginError(f"{error}\nThat was with {place}.")


def try_variant(variant: Variant) -> str:
    """Play at each size of table. Returns how much was played, or raises what went wrong."""
    sizes = variant.table_sizes
    copies = {table: replace(table) for table in map(variant.at, sizes)}
    for table in copies:
        try_settings(table)
    for players in sizes:
        try:
            table = variant.at(players)
            try_closely(copies[table], table, players)
        except OldMaidError as error:
            error.args = (f"{error}\nThat was {variant.name}, at a table of {players}.",)
            raise
    for listener in variant.listeners:  # one round is enough of what they print
        for event in blind_match(variant, sizes[0], 1, most_rounds=1):
            listener(event)
    return plural(len(sizes), "table")


def try_settings(variant: Variant) -> None:
    """Write out the options, as for a worker, and ask for each rule's words on the rule sheet."""
    settings_of(variant)
    for rule in variant.all_rules:
        described(rule, variant.public_rules(variant.min_players))
    aim(variant)


def try_closely(copy: Variant, variant: Variant, players: int) -> None:
    """Play one match twice. That needs a copy, since a variant caches its rules' answers."""
    first, second = (blind_match(each, players, _ROUNDS, seed=players) for each in (variant, copy))
    if first != second:
        raise PluginError(
            "play differs between two runs of one seed. "
            "A rule must keep no state, and take chance only from `rng`."
        )
    _try_promises(variant, players)


def _try_promises(variant: Variant, players: int) -> None:
    """Try what play does not: a `tabulable` deal, what an interlude promises, and tweaks."""
    # They bring NumPy, which is slow to import, and which the check of a bot does not need.
    from oldmaid_core.odds.fairest import tweaks_by_stage
    from oldmaid_core.odds.shortcuts import dealt_sizes, lists_swaps, swaps_at

    if variant.stages["deal"].untabulable is None:
        dealt_sizes(variant, players)
    if not variant.has_interludes:
        vars(asked := replace(variant))["has_interludes"] = True
        if any(isinstance(event, Swapped) for event in blind_match(asked, players, _ROUNDS)):
            raise asked.stages["interlude"].illegal("swapped, though it promises `never_swaps`.")
    if lists_swaps(variant.stages["interlude"]):
        for draws in range(len(variant.pack.deck)):
            swaps_at(variant.referee(players), (True,) * players, draws)
    tweaks_by_stage(variant, players, ())
