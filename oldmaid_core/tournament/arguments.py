"""Reading a run's settings: a tournament file, and the arguments that override it."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import create_model

from oldmaid_core.game.errors import ConfigError, quoted, suggestion
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import PROGRAM_PREFIX
from oldmaid_core.loading.bots.hand_ins import unused_name
from oldmaid_core.loading.hints import not_a_tournament_key
from oldmaid_core.loading.lookup import (
    find_file,
    list_items,
    read_references,
    resolve,
    stem_of,
    text_of,
)
from oldmaid_core.loading.plugins import STRATEGY, TOURNAMENT, VARIANT
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import (
    LISTS,
    MAX_BOTS,
    STORED,
    TOURNAMENT_KEYS,
    TYPES,
    Bare,
    BotClass,
    BotReference,
    Kind,
    Reference,
    Settings,
    as_list,
    kind_of,
)
from oldmaid_core.reading.problems import Node, Problems, missing_space, read_name
from oldmaid_core.reading.values import read_options
from oldmaid_core.reading.words import find_word, is_nothing, shown
from oldmaid_core.reading.yaml_file import read_file

DEFAULT_TOURNAMENT = "showcase"


_BOT_KEYS = ("strategy", "program", "name", "options")
_BOT_FORM = "{strategy: hider, name: careless, options: {habit: 0.4}}"


def read_settings(registry: Registry, targets: object = (), **keywords: Any) -> Settings:
    """Read the arguments of a run, by setting. Each target is a tournament, a variant or a bot."""
    variants, bots, against, plugins, changes = (_items(k, keywords.pop(k, ())) for k in LISTS)
    files, bare_variants, bare_bots = _sort_targets(_items("tournament", targets), registry)
    names, loaded = _variant_names([*variants, *bare_variants])
    entrants = _entrants(bots, bare_bots)
    if entrants and not files:
        base = Settings()
    else:
        base = read_tournament(Reference(files[0] if files else DEFAULT_TOURNAMENT), registry)
    fields: dict[str, Any] = {key: (kind, None) for key, kind in TYPES.items()}
    read = read_options(create_model("Options", **fields), **keywords)
    options = read.model_dump(exclude_unset=True)
    lists = names, [*bots, *map(Bare, bare_bots)], against, plugins, _as_typed(changes)
    return replace(
        base,
        **options,
        variants=tuple(map(Reference, names)) or base.variants,
        bots=entrants or base.bots,
        against=tuple(map(BotReference.of, against)) or base.against,
        plugins=(*base.plugins, *(Reference(p) if isinstance(p, str) else p for p in plugins)),
        settings=changes,
        loaded=loaded,
        given=base.given | {*options},
        typed={
            "tournament": [*map(Bare, files)],
            **dict(zip(LISTS, lists, strict=True)),
            **{key: [keywords[key]] if key in options else [] for key in STORED},
        },
    )


def _items(key: str, given: object) -> Any:
    """One thing or several as a list. Bots and plugins are checked when they are found."""
    if key == "settings" and isinstance(given, Mapping):
        return given
    items = as_list(given)
    for item in items if key not in ("bots", "against", "plugins") else ():
        if not (isinstance(item, str) or (key == "variants" and isinstance(item, Variant))):
            raise ConfigError(f"{key}: {quoted(item)} is not a name or a path.")
    return items


def _sort_targets(
    targets: Iterable[str], registry: Registry
) -> tuple[list[str], list[str], list[str]]:
    """The tournament, the variants and the bots among the arguments that have no flag."""
    found: dict[str, list[str]] = {TOURNAMENT: [], VARIANT: [], STRATEGY: []}
    for target in targets:
        reference = Reference(target)
        resolved = resolve(reference, registry, *found)
        if resolved.form == "yaml":
            found[file_kind(reference, registry) or VARIANT].append(target)
        elif not resolved.offers:
            found[STRATEGY].append(target)
        elif resolved.offers[0].kind != STRATEGY:
            found[resolved.offers[0].kind].append(target)
        else:
            raise ConfigError(
                f'there is no tournament or variant "{target}". To enter that bot, write: '
                f"--bot {target}. For a fixed opponent: --against {target}"
            )
    if len(found[TOURNAMENT]) > 1:
        raise ConfigError(f"{' and '.join(found[TOURNAMENT][:2])} are both tournaments. Give one.")
    return found[TOURNAMENT], found[VARIANT], found[STRATEGY]


def _variant_names(variants: Sequence[str | Variant]) -> tuple[list[str], dict[str, Variant]]:
    names: list[str] = []
    loaded = {}
    for variant in variants:
        if isinstance(variant, str):
            names.append(variant)
        else:
            names.append(unused_name(variant.name, [*names, *map(str, variants)]))
            loaded[names[-1]] = variant
    return names, loaded


def _entrants(flagged: Sequence[str | BotClass], bare: Sequence[str]) -> tuple[BotReference, ...]:
    # A shell turns `--bot *.py` into one --bot and some bare files, and `*.py` into bare files.
    references = [BotReference.of(bot) for bot in (*flagged, *bare)]
    files = [each for each in references if each.text.lower().endswith(".py")]
    is_glob = bool(bare) and len(files) > 1
    return tuple(replace(each, from_glob=is_glob and each in files) for each in references)


def _as_typed(changes: Mapping[str, object] | Sequence[str]) -> Sequence[str]:
    def text(value: object) -> str:
        is_text = isinstance(value, str)
        return str(value) if is_text else json.dumps(value, default=str, ensure_ascii=False)

    if isinstance(changes, Mapping):
        return [f"{key}={text(value)}" for key, value in changes.items()]
    return changes


def file_kind(reference: Reference, registry: Registry) -> Kind | None:
    """What a name or a path stands for: None if it is no YAML file and no built-in tournament."""
    if registry.matches(TOURNAMENT, reference.text):
        return "tournament"
    if not os.path.isfile(reference.path) or reference.path.suffix.lower() == ".py":
        return None
    return kind_of(read_file(reference.path, Problems()).value)


def read_tournament(reference: Reference, registry: Registry) -> Settings:
    """Read a built-in tournament by its name, or a YAML file by its path."""
    with reference.located():
        path, _ = find_file(reference, registry, TOURNAMENT)
    problems = Problems()
    root = read_file(path, problems)
    settings: dict[str, Any] = {"name": stem_of(path)}
    for key, node in problems.entries(root, TOURNAMENT_KEYS, not_a_tournament_key).items():
        settings[key] = _setting(key, node, path, registry, problems)
    problems.check()
    return Settings(**settings, given=frozenset(settings))


def _setting(key: str, node: Node, path: Path, registry: Registry, problems: Problems) -> Any:
    if key == "name":
        return read_name(node, stem_of(path), problems)
    if key in ("bots", "against"):
        return _bots(key, node, path.parent, registry, problems)
    if key in ("variants", "plugins"):
        before = len(problems)
        references = tuple(read_references(node, key, registry, problems))
        if key == "variants" and not references and len(problems) == before:
            problems.add(node.start, "variants: name at least one, or remove this line.")
        return references
    return problems.read(node, key, TYPES[key])


def _bots(
    key: str, node: Node, folder: Path, registry: Registry, problems: Problems
) -> tuple[BotReference, ...]:
    items = list_items(node, key, registry, problems)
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
