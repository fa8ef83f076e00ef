"""The built-in rules, bots and variants. They arrive through an entry point, as anyone's do."""

from importlib.resources import files
from pathlib import Path

from oldmaid_core import Rule, Strategy, hookimpl
from oldmaid_plugins.rules import RULES
from oldmaid_plugins.strategies import STRATEGIES


@hookimpl
def oldmaid_rules() -> list[type[Rule]]:
    return list(RULES)


@hookimpl
def oldmaid_strategies() -> list[type[Strategy]]:
    return list(STRATEGIES)


@hookimpl
def oldmaid_variants() -> list[Path]:
    return sorted(Path(str(files("oldmaid_configs"))).glob("*.yaml"))
