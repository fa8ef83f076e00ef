"""For the tests of a plugin: the checks of `oldmaid check`, and a bot and a view made by hand.

A check that finds a problem raises AssertionError, so it needs no particular test runner.
"""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any

from oldmaid_core.game.errors import ConfigError, quoted, warn
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.kit.by_hand import make_bot, make_view
from oldmaid_core.kit.checker import check_all
from oldmaid_core.kit.circuit import make_circuit
from oldmaid_core.kit.class_check import check_class
from oldmaid_core.kit.rule_check import check_rule
from oldmaid_core.report.check import Check, exit_status, format_checks

__all__ = ["check", "make_bot", "make_view"]

Name = str | os.PathLike[str]


def check(
    *things: Name | type[Strategy] | partial[Any] | type[Rule] | Rule,
    variants: Name | Iterable[Name] = (),
    timeout: float | None = None,
    memory: int | None = None,
) -> None:
    """Check anything that the command takes, a Strategy or a partial of one, or a Rule.

    Names and paths are tried in workers, under the limits. Classes and rules are tried here.
    """
    __tracebackhide__ = True
    if not things:
        raise ConfigError("check needs something to check.")
    listed = [variants] if isinstance(variants, str | os.PathLike) else variants
    names = [os.fspath(variant) for variant in listed]
    texts = [os.fspath(thing) for thing in things if isinstance(thing, str | os.PathLike)]
    checks = [
        _check_object(each, names) for each in things if not isinstance(each, str | os.PathLike)
    ]
    checks += check_all(texts, variants=names, timeout=timeout, memory=memory)
    if exit_status(checks):
        raise AssertionError("\n" + format_checks(checks, "table"))
    for each in checks:
        for warning in each.warnings:
            warn(f"{each.source}: {warning}")


def _check_object(thing: Any, variants: list[str]) -> Check:
    kind = thing.func if isinstance(thing, partial) else thing
    if isinstance(kind, type) and issubclass(kind, Strategy):
        return check_class(thing, make_circuit(variants))
    if isinstance(thing, Rule) or (isinstance(thing, type) and issubclass(thing, Rule)):
        return check_rule(thing, {}, thing.__module__)
    raise ConfigError(
        f"{quoted(thing)} cannot be checked. Give a name, a path, a Strategy class (not an "
        "instance), a functools.partial of one, or a Rule."
    )
