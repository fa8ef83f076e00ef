"""A tournament from its name or its file. Its variants and bots are not looked up here."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_type_hints

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.loading.bots.bot import PROGRAM_PREFIX
from oldmaid_core.loading.file_keys import TOURNAMENT_KEYS, Kind, kind_of
from oldmaid_core.loading.hints import not_a_tournament_key
from oldmaid_core.loading.lookup import find_file, list_items, read_references, stem_of, text_of
from oldmaid_core.loading.plugins import TOURNAMENT
from oldmaid_core.loading.references import MAX_BOTS, BotReference, Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.reading.problems import Node, Problems, missing_space, read_name
from oldmaid_core.reading.values import Count, Seconds, TableSize
from oldmaid_core.reading.words import find_word, is_nothing, shown
from oldmaid_core.reading.yaml_file import read_file

ScheduleName = Literal["balanced", "ring"]

_BOT_KEYS = ("strategy", "program", "name", "options")
_BOT_FORM = "{strategy: hider, name: careless, options: {habit: 0.4}}"


@dataclass(frozen=True, kw_only=True)
class Tournament:
    """What a tournament file says. Its variants and bots are still names and paths."""

    name: str
    variants: tuple[Reference, ...] = (Reference("classic"),)
    bots: tuple[BotReference, ...] = ()
    against: tuple[BotReference, ...] = ()
    plugins: tuple[Reference, ...] = ()
    table_size: TableSize | None = None
    rounds: Count = 50
    repetitions: Count = 30
    seed: int = 0
    timeout: Seconds = 2
    schedule: ScheduleName = "balanced"
    isolate: bool = False
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The settings that were not left to their defaults."""


def file_kind(reference: Reference, registry: Registry) -> Kind | None:
    """What a name or a path stands for: None if it is no YAML file and no built-in tournament."""
    if registry.matches(TOURNAMENT, reference.text):
        return "tournament"
    if not os.path.isfile(reference.path) or reference.path.suffix.lower() == ".py":
        return None
    return kind_of(read_file(reference.path, Problems()).value)


def read_tournament(reference: Reference, registry: Registry) -> Tournament:
    """Read a built-in tournament by its name, or a YAML file by its path."""
    with reference.located():
        path, _ = find_file(reference, registry, TOURNAMENT)
    problems = Problems()
    root = read_file(path, problems)
    settings: dict[str, Any] = {"name": stem_of(path)}
    for key, node in problems.entries(root, TOURNAMENT_KEYS, not_a_tournament_key).items():
        settings[key] = _setting(key, node, path, registry, problems)
    problems.check()
    return Tournament(**settings, given=frozenset(settings))


def _setting(key: str, node: Node, path: Path, registry: Registry, problems: Problems) -> Any:
    if key == "name":
        return read_name(node, stem_of(path), problems)
    if key in ("bots", "against"):
        return _bots(key, node, path.parent, registry, problems)
    if key in ("variants", "plugins"):
        before = len(problems)
        references = read_references(node, key, path.parent, registry, problems)
        if key == "variants" and not references and len(problems) == before:
            problems.add(node.start, "variants: name at least one, or remove this line.")
        return references
    return problems.read(node, key, get_type_hints(Tournament, include_extras=True)[key])


def _bots(
    key: str, node: Node, folder: Path, registry: Registry, problems: Problems
) -> tuple[BotReference, ...]:
    items = list_items(node, key, folder, registry, problems)
    if len(items) > MAX_BOTS:
        problems.stop(node.start, f"{key}: {len(items):,} is past the limit of {MAX_BOTS} bots.")
    bots = []
    for item in items:
        with problems.at(item, key):
            bots.append(_bot(item, key, folder, problems))
    return tuple(bots)


def _bot(item: Node, label: str, folder: Path, problems: Problems) -> BotReference:
    if not isinstance(item.value, dict):
        text = text_of(item)
        if re.match(r"(?:strategy|name|options):", text) and (problem := missing_space(text)):
            raise ConfigError(problem)
        return BotReference(text, folder, str(item.place))
    if not (find_word("strategy", item.value) or find_word("program", item.value)):
        near = [key for key in item.value if not find_word(key, _BOT_KEYS)][:1]
        found = f", not `{near[0]}`" if near else ""
        raise ConfigError(
            f"a bot with settings needs the key `strategy`{found}. Write {_BOT_FORM}."
        )
    entries = problems.entries(item, _BOT_KEYS, lambda key: f"{label}: {_not_a_bot_key(key)}")
    options = entries.get("options")
    if options and not is_nothing(options.value) and not isinstance(options.value, dict):
        needed = f"settings such as {{habit: 0.4}} are needed, not {shown(options.value)}."
        problems.add(options.place, f"options: {missing_space(options.value) or needed}")
    name = read_name(entries.get("name"), "", problems) or None
    typed = options.raw if options and isinstance(options.value, dict) else {}
    if "program" not in entries:
        strategy = entries["strategy"]
        return BotReference(text_of(strategy), folder, str(strategy.place), name, typed)
    if "strategy" in entries:
        raise ConfigError("a bot has a `strategy` or a `program`, but not both.")
    program = entries["program"]
    words = tuple(map(text_of, program.value)) if isinstance(program.value, list) else None
    text = PROGRAM_PREFIX + (text_of(program) if words is None else " ".join(words))
    return BotReference(text, folder, str(program.place), name, typed, command=words)


def _not_a_bot_key(typed: str) -> str:
    hint = suggestion(typed, _BOT_KEYS)
    return f'a bot has no key "{typed}". {hint} Its own settings go in `options`: {_BOT_FORM}.'
