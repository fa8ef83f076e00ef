"""The checks that run a plugin's rules. They run in a worker, since a rule may hang or exit."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from oldmaid_core.game.errors import ConfigError, OldMaidError, OldMaidWarning, suggestion
from oldmaid_core.kit.rules import check_rule, missing_options, try_variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.plugins import STRATEGY, VARIANT, Offer
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Settings
from oldmaid_core.loading.variants.file import BASE, read_variant
from oldmaid_core.reading.words import fold
from oldmaid_core.report.check import Check
from oldmaid_core.running.supervisor import Supervisor
from oldmaid_core.tournament.plan import make_plan


def call(
    supervisor: Supervisor, check: Check, function: Callable[[Registry], list[Check]]
) -> list[Check]:
    """What a function below returns in the worker, or else `check` with the reason it failed."""
    try:
        return supervisor.call(function)
    except OldMaidError as error:
        return [check.with_error(error)]


def check_installed_rule(stage: str, name: str, registry: Registry) -> list[Check]:
    """Check the one rule that has this name."""
    offer = registry.find(stage, name)
    return [check_rule(offer.item, {}, offer.origin, registry)]


def check_variant(check: Check, name: str, registry: Registry) -> list[Check]:
    """Fill in the check of a variant, given its name or its path."""
    with noted_warnings() as noted:
        try:
            check = replace(check, tried=try_variant(read_variant(name, registry)))
        except OldMaidError as error:
            check = check.with_error(error)
    return [replace(check, warnings=tuple(noted))]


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


def check_plugin(file: Bot, installed: Registry) -> list[Check]:
    """Check the rules, variants and listener of a file, or the one rule that was named."""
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
    checks = [_check_rule(offer, file, registry) for offer in classes if offer.kind != STRATEGY]
    if typed:
        return checks
    for name in (offer.name for offer in plugin.offers if offer.kind == VARIANT):
        checks += check_variant(replace(whole, name=name, kind=VARIANT), name, registry)
    if plugin.listener:
        checks += check_variant(replace(whole, kind="listener"), BASE, registry)
    return checks


def _check_rule(offer: Offer, file: Bot, registry: Registry) -> Check:
    check = check_rule(offer.item, file.options, file.origin, registry)
    if file.from_glob and not file.class_name and missing_options(offer.item, file.options):
        # Nobody asked for this file by name, and a variant beside it may well supply them.
        return replace(check, status="skipped", problems=(), warnings=check.problems)
    try:
        registry.find(offer.kind, offer.name)
    except ConfigError as clash:
        return check.with_problems([str(clash)])
    return check


@contextmanager
def noted_warnings() -> Iterator[list[str]]:
    """A list that has our warnings, once the block has ended."""
    noted: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=OldMaidWarning) as heard:
        yield noted
    noted += dict.fromkeys(str(each.message) for each in heard if each.category is OldMaidWarning)
