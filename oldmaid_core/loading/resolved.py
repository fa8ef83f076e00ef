"""A variant with nothing left to inherit, as plain data: to print, to store and to send."""

import json
from collections.abc import Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.rule import MODIFIER, Rule, stages_of
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.sources import Source, read_source


def settings_of(variant: Variant) -> dict[str, Any]:
    """Every key of a variant file but `plugins`, with JSON values."""
    return {
        "name": variant.name,
        "description": variant.description,
        "players": {"min": variant.min_players, "max": variant.max_players},
        "direction": variant.direction,
        "fan": variant.fan,
        **{stage: _settings_of_rule(variant.rules[stage]) for stage in STAGES},
        "modifiers": [_settings_of_rule(rule) for rule in variant.modifiers],
    }


def _settings_of_rule(rule: Rule) -> dict[str, Any]:
    dump = partial(rule.model_dump, by_alias=True, round_trip=True, warnings=False)
    options = dump(mode="json")
    for key, value in dump().items():
        if isinstance(value, Set):  # whose order differs between processes
            options[key].sort(key=str)
    return {"rule": rule.name, **options}


@dataclass(frozen=True)
class VariantSpec:
    """All that another process needs to make the same variant."""

    settings: str
    """JSON."""
    deck: tuple[Card, ...]
    plugins: tuple[Source, ...]

    @classmethod
    def of(cls, variant: Variant) -> "VariantSpec":
        """Describe a variant that was loaded from files."""
        plugins = tuple(read_source(Path(path)) for path in variant.plugins)
        return cls(json.dumps(settings_of(variant)), variant.pack.deck, plugins)

    def build(self) -> Variant:
        """Make the variant. This runs its plugin files."""
        registry = Registry(self.plugins)
        settings = json.loads(self.settings)

        def rule(kind: str, options: dict[str, Any]) -> Rule:
            model: type[Rule] = registry.find(kind, options.pop("rule")).item
            context = {} if "deck" in stages_of(model) else {"deck": self.deck}
            return model.model_validate(options, context=context)

        return Variant(
            name=settings["name"],
            description=settings["description"],
            min_players=settings["players"]["min"],
            max_players=settings["players"]["max"],
            direction=settings["direction"],
            fan=settings["fan"],
            rules={stage: rule(stage, settings[stage]) for stage in STAGES},
            modifiers=tuple(rule(MODIFIER, options) for options in settings["modifiers"]),
            plugins=tuple(source.path for source in self.plugins),
            listeners=registry.listeners,
        )
