"""The page that `oldmaid show` gives a rule, a modifier, a bot or a tournament."""

from dataclasses import fields

from oldmaid_core.game.rule import MODIFIER, stages_of
from oldmaid_core.loading.references import Reference
from oldmaid_core.loading.tournament_file import read_tournament
from oldmaid_core.report.inventory import BOT, TOURNAMENT, Named, paragraphs_of
from oldmaid_core.report.options import Option, rule_options, strategy_options
from oldmaid_core.report.wording import filled, listed

_TO_FILL_IN = "..."


def reference_page(named: Named, width: int | None = None) -> str:
    """What it does, its options, and how to use it."""
    title = f"{named.name}: a {named.noun}, from {named.origin}"
    if named.kind == TOURNAMENT:
        return "\n\n".join([title, _settings(named.name, width), f"  oldmaid run {named.name}"])
    options = strategy_options(named.item) if named.kind == BOT else rule_options(named.item)
    about = paragraphs_of(named.item)
    if named.kind == MODIFIER:
        about.append(f"It wraps {listed(stages_of(named.item))}.")
    blocks = [filled(paragraph, width, "  ") for paragraph in about]
    lines = [line for option in options for line in _option_lines(option, width)]
    blocks.append("\n".join(["  Options:", *lines]) if options else "  It has no options.")
    return "\n\n".join([title, *blocks, f"  {_usage(named, options)}"])


def _option_lines(option: Option, width: int | None) -> list[str]:
    default = "required" if option.default is None else f"default: {option.default}"
    meaning = f": {option.meaning}" if option.meaning else ""
    return [
        filled(f"{option.name}{meaning}", width, " " * 4),
        filled(f"{option.takes}; {default}" if option.takes else default, width, " " * 6),
    ]


def _usage(named: Named, options: list[Option]) -> str:
    """With every option that is required, or else with the one that is shortest to write."""
    shown = [(option.name, _TO_FILL_IN) for option in options if option.default is None]
    if not shown and options:
        shortest = min(options, key=lambda option: len(option.default or ""))
        shown = [(shortest.name, shortest.default or _TO_FILL_IN)]
    if named.kind == BOT:
        return f"As a bot: --bot {named.name}" + "".join(f":{key}={value}" for key, value in shown)
    keys = "".join(f", {key}: {value}" for key, value in shown)
    choice = f"{{rule: {named.name}{keys}}}" if keys else named.name
    line = f"modifiers: [{choice}]" if named.kind == MODIFIER else f"{named.kind}: {choice}"
    return f"In a variant file, {line}"


def _settings(name: str, width: int | None) -> str:
    tournament = read_tournament(Reference(name))
    lines = []
    for key in (field.name for field in fields(tournament) if field.name != "name"):
        value = getattr(tournament, key)
        if value not in (None, ()):
            text = ", ".join(each.text for each in value) if isinstance(value, tuple) else value
            lines.append(filled(f"{key}: {text}", width, "  "))
    return "\n".join(lines)
