"""A variant with nothing left to inherit, as plain data: to print, to store and to send."""

import copyreg
import json
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import PluginError, summarise
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.rule import MODIFIER, Rule, stages_of
from oldmaid_core.game.settings import rule_settings
from oldmaid_core.game.stage import title
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.code.pickled import Pickled
from oldmaid_core.loading.code.source import Source, read_source
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import TABLE_KEYS


def settings_of(variant: Variant) -> dict[str, Any]:
    """Every key of a variant file but `plugins`, with JSON values."""
    settings = _checked_settings(variant)
    if any(table.modifiers != variant.modifiers for table in variant.tables.values()):
        settings["modifiers"] = []  # since a range of `by_players` can only add to these
    by_players = {}
    for table, (first, *others) in _tables(variant):
        if changes := _changes(settings, _checked_settings(table)):
            by_players[f"{first}-{others[-1]}" if others else str(first)] = changes
    return settings | {"by_players": by_players} if by_players else settings


def _tables(variant: Variant) -> list[tuple[Variant, list[int]]]:
    """Each set of rules that depends on the number of players, with the sizes that have it."""
    sizes = variant.table_sizes if variant.tables else ()
    return [(table, list(alike)) for table, alike in groupby(sizes, variant.at)]


def from_tables(tables: dict[int, Variant]) -> Variant:
    """The variant that has these tables. Its own rules are those that most of them have."""
    variants = list(tables.values())
    commonest = max(variants, key=variants.count)
    is_uniform = variants.count(commonest) == len(variants)
    return commonest if is_uniform else replace(commonest, tables=tables)


def _changes(settings: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """What a range of `by_players` must say, to turn these settings into that table's."""
    changes = {key: table[key] for key in TABLE_KEYS if table[key] != settings[key]}
    for stage in changes.keys() & STAGES:
        before, after = settings[stage], table[stage]
        if before["rule"] == after["rule"]:
            changes[stage] = dict(each for each in after.items() if each not in before.items())
    return changes


def _checked_settings(variant: Variant) -> dict[str, Any]:
    for rule in variant.all_rules:
        _check_round_trip(rule, variant.pack.deck)
    return dict(variant.settings)


def _check_round_trip(rule: Rule, deck: tuple[Card, ...]) -> None:
    # A worker that read other options from these would play another game, and nobody would know.
    try:
        rule.model_dump(mode="json", warnings=False)
        settings = rule_settings(rule)
        again = rule_with(type(rule), settings, deck)
        left_out = [name for name, field in type(rule).model_fields.items() if field.exclude]
        if json.dumps(rule_settings(again)) == json.dumps(settings) and all(
            getattr(again, name) == getattr(rule, name) for name in left_out
        ):
            return
        problem = "one came back changed"
    except (Exception, SystemExit) as error:
        problem = summarise(error)
    raise PluginError(
        f"{title(rule)}: its options must be the same when they are written out and read back, "
        f"but they are not ({problem}). A validator must leave its own result unchanged."
    )


def rule_with(model: type[Rule], settings: dict[str, Any], deck: tuple[Card, ...]) -> Rule:
    """The rule that has these settings, as `rule_settings` gives them."""
    options = {key: value for key, value in settings.items() if key != "rule"}
    return model.model_validate(
        options, context={} if "deck" in stages_of(model) else {"deck": deck}
    )


@dataclass(frozen=True)
class VariantSpec:
    """All that another process needs to make the same variant."""

    settings: str
    """JSON."""
    deck: tuple[Card, ...]
    plugins: tuple[Source | Pickled, ...] = ()
    tables: tuple[tuple["VariantSpec", tuple[int, ...]], ...] = ()

    @classmethod
    def of(cls, variant: Variant) -> "VariantSpec":
        """Describe a variant that has been loaded."""
        settings = json.dumps(settings_of(variant))
        tables = tuple(
            (cls(json.dumps(table.settings), table.pack.deck), tuple(sizes))
            for table, sizes in _tables(variant)
        )
        plugins = tuple(
            read_source(Path(each)) if isinstance(each, str) else Pickled.of(each)
            for each in variant.plugins
        )
        return cls(settings, variant.pack.deck, plugins, tables)

    def build(self, installed: Registry | None = None) -> Variant:
        """Make the variant. This runs its plugin files."""
        registry = (installed or Registry()).with_plugins(self.plugins)
        tables: dict[int, Variant] = {}
        for table, sizes in self.tables:
            tables |= dict.fromkeys(sizes, table._build(registry))
        return from_tables(tables) if tables else self._build(registry)

    def _build(self, registry: Registry) -> Variant:
        settings = json.loads(self.settings)

        def rule(kind: str, options: dict[str, Any]) -> Rule:
            return rule_with(registry.find(kind, options["rule"]).item, options, self.deck)

        return Variant(
            name=settings["name"],
            description=settings["description"],
            source=tuple(settings["source"]),
            also_called=tuple(settings["also_called"]),
            min_players=settings["players"]["min"],
            max_players=settings["players"]["max"],
            direction=settings["direction"],
            fan=settings["fan"],
            rules={stage: rule(stage, settings[stage]) for stage in STAGES},
            modifiers=tuple(rule(MODIFIER, options) for options in settings["modifiers"]),
            plugins=registry.given,
            listeners=registry.listeners,
        )


# A user's own pickle of a variant, or of a game, holds what a worker would be sent.
copyreg.pickle(Variant, lambda variant: (VariantSpec.build, (VariantSpec.of(variant),)))
