"""A variant from its name or its file, with what it extends and any `--set` on top; and back."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from oldmaid_core.game.errors import ConfigError, quoted, warn
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.rule import Rule, stage_of
from oldmaid_core.game.stage import StageError
from oldmaid_core.game.strategy import Fan
from oldmaid_core.game.variant import Direction, Variant
from oldmaid_core.loading.code.time_limit import time_limit
from oldmaid_core.loading.hints import not_a_variant_key
from oldmaid_core.loading.lookup import find_file, read_references, stem_of
from oldmaid_core.loading.plugins import VARIANT
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import VARIANT_KEYS, Name, Reference, as_list, names_entrants
from oldmaid_core.loading.variants.dump import from_tables, settings_of
from oldmaid_core.loading.variants.layers import Layer, RuleMaker, given, layers_by_size, read_sizes
from oldmaid_core.reading.problems import Node, Place, Problems, read_name
from oldmaid_core.reading.words import find_word, fold, is_nothing
from oldmaid_core.reading.yaml_file import MAX_NESTING, TOO_DEEP, read_file, read_fragment
from oldmaid_core.reading.yaml_writer import write_yaml

BASE = "classic"

Changes = Mapping[str, object] | Iterable[str]
"""What `--set` gives: `{"deal.first": 0}` or `["deal.first=0"]`."""
Plugins = Name | type[Rule] | Iterable[Name | type[Rule]]


def load_variant(
    name_or_path: Name | Variant,
    *,
    settings: Changes = (),
    plugins: Plugins = (),
) -> Variant:
    """Load an installed variant by its name, or a YAML file by its path.

    `settings` change it as `--set` does: `{"deal.first": 0}` or `["deal.first=0"]`.
    `plugins` are Python files, or Rule classes, whose rules it may name.
    """
    if isinstance(name_or_path, Variant) and not settings:
        return name_or_path
    return read_variant(name_or_path, Registry().with_plugins(as_list(plugins)), settings)


def read_variant(
    given: Reference | Name | Variant, registry: Registry, settings: Changes = ()
) -> Variant:
    """A variant with these settings on top. Its rules are in the registry, or its own plugins."""
    if isinstance(given, Variant):
        if not settings:
            return given
        return variant_from(settings_of(given), registry.with_plugins(given.plugins), settings)
    if not isinstance(given, Reference | str | os.PathLike):
        raise ConfigError(f"a variant needs a name or a path, not {quoted(given)}.")
    reference = given if isinstance(given, Reference) else Reference(os.fspath(given))
    problems = Problems()
    return _build(_file_layers(reference, registry, problems), settings, registry, problems)


def variant_from(data: Mapping[str, Any], registry: Registry, settings: Changes = ()) -> Variant:
    """The variant that `settings_of` wrote out, with these settings on top."""
    root = Node.of(data, Place(data["name"]), quoted=True)
    layer = Layer(data["name"], root.value, root.place, is_installed=True)
    return _build([layer], settings, registry, Problems())


def split_setting(text: str) -> tuple[str, str]:
    """The key and the value of `deal.first=0`."""
    key, equals, value = str(text).partition("=")
    if not equals or not key.strip():
        raise ConfigError(f"--set {text}: write KEY=VALUE, as in deal.first=0.")
    return key.strip(), value.strip()


def _build(
    layers: list[Layer], settings: Changes, registry: Registry, problems: Problems
) -> Variant:
    own = layers[-1]
    labels = dict(own.entries)
    if root := _read_settings(settings, problems):
        layers = [*layers, Layer(own.name, _entries(root, registry, problems), root.place)]
        labels |= layers[-1].entries
        if extends := layers[-1].entries.get("extends"):
            problems.add(extends.place, "`extends` cannot be set. Name that variant instead.")
    registry = _with_plugins(layers, registry, problems)
    sizes = read_sizes(given("players", layers), "players", problems)
    make = partial(
        Variant,
        **_read_labels(labels, own.name, problems),
        min_players=sizes.start,
        max_players=sizes.stop - 1,
        plugins=registry.given,
        listeners=registry.listeners,
    )
    stacks = layers_by_size(layers, sizes, registry, problems)
    if all(len(stack) == len(layers) for stack in stacks.values()):
        return _at_one_table(layers, make, registry, problems)

    problems.check()
    tables: dict[int, Variant] = {}
    for stack, group in groupby(stacks, stacks.__getitem__):
        alike = list(group)
        try:
            tables |= dict.fromkeys(alike, _at_one_table(stack, make, registry, problems))
        except ConfigError as error:
            raise ConfigError(
                f"{error}\nThis was found while checking a table of {alike[0]} players."
            ) from None
    return from_tables(tables)


def _at_one_table(
    layers: list[Layer], make: Callable[..., Variant], registry: Registry, problems: Problems
) -> Variant:
    directions = [problems.read(n, "direction", Direction) for n in given("direction", layers)]
    fans = [problems.read(node, "fan", Fan) for node in given("fan", layers)]
    maker = RuleMaker(layers, registry, problems)
    with time_limit(layers[-1].name):
        rules, modifiers = maker.make()
        problems.check()
        try:
            variant = make(direction=directions[-1], fan=fans[-1], rules=rules, modifiers=modifiers)
        except StageError as error:
            problems.stop(maker.blame(error.stage), str(error))
    if variant.maid_is_wanted and rules["match"].drops_losers:
        warn(
            f"{maker.blame('match')}: whoever is left with the maid wins the round here, and yet "
            f'the match rule "{rules["match"].name}" puts that player out. Choose another '
            "`match` or `scoring`, unless that is what you mean."
        )
    return variant


def _read_labels(entries: dict[str, Node], stem: str, problems: Problems) -> dict[str, Any]:
    """The keys that describe a variant. They are never inherited."""
    labels: dict[str, Any] = {"name": read_name(entries.get("name"), stem, problems)}
    if (about := entries.get("description")) and about.value is not None:
        labels["description"] = (problems.read(about, "description", str) or "").strip()
    if (source := entries.get("source")) and not is_nothing(source.value):
        # The title of a book may have commas, so one text is one source.
        items = source.value if isinstance(source.value, list) else [source]
        labels["source"] = tuple(problems.read(item, "source", str) for item in items)
    if names := entries.get("also_called"):
        labels["also_called"] = problems.read(names, "also_called", tuple[str, ...])
    return labels


def _entries(root: Node, registry: Registry, problems: Problems) -> dict[str, Node]:
    return problems.entries(root, VARIANT_KEYS, partial(not_a_variant_key, root, registry))


def _with_plugins(layers: list[Layer], registry: Registry, problems: Problems) -> Registry:
    files = {
        (file.folder, file.text): file
        for node in given("plugins", layers)
        for file in read_references(node, "plugins", registry, problems)
    }
    try:
        return registry.with_plugins(files.values())
    except ConfigError as error:
        problems.stop_with(error)


def _file_layers(reference: Reference, registry: Registry, problems: Problems) -> list[Layer]:
    """A variant's layers, from `classic` to the file itself."""
    with reference.located():
        path, is_installed = find_file(reference, registry, VARIANT)
    base = os.path.realpath(registry.find(VARIANT, BASE).item)
    layers: list[Layer] = []
    chain: dict[str, Path] = {}
    while True:
        root = read_file(path, problems)
        if names_entrants(root.value):
            problem = (
                f"this is a tournament file, not a variant. Play it with `oldmaid run {path}`."
            )
            problems.stop(root.place, problem)
        entries = _entries(root, registry, problems)
        layers.insert(0, Layer(stem_of(path), entries, root.place, is_installed))
        chain[os.path.realpath(path)] = path
        if base in chain:
            return layers
        extends = entries.get("extends", Node(BASE, root.place))
        path, is_installed = _parent(extends, registry, problems)
        if os.path.realpath(path) in chain:
            loop = " -> ".join(map(str, [*chain.values(), path]))
            problems.stop(extends.place, f"extends: these files extend in a loop: {loop}.")


def _parent(node: Node, registry: Registry, problems: Problems) -> tuple[Path, bool]:
    parents = read_references(node, "extends", registry, problems)
    if len(parents) != 1:
        problems.stop(node.place, f"extends: name one variant or file, such as {BASE}.")
    try:
        return find_file(parents[0], registry, VARIANT)
    except ConfigError as error:
        problems.stop(node.place, f"extends: {error}")


def _read_settings(settings: Changes, problems: Problems) -> Node | None:
    """The mapping that a file with these settings would hold, or None if there are none."""
    if isinstance(settings, Mapping):
        pairs = [(str(key), value) for key, value in settings.items()]
    else:
        pairs = [*map(split_setting, [settings] if isinstance(settings, str) else settings)]
    root = None
    for key, value in pairs:
        node = _setting(key, value, problems)
        root = node if root is None else _combined(root, node, problems)
    return root


def _setting(key: str, value: object, problems: Problems) -> Node:
    place = Place(f"--set {key}={value}")
    if isinstance(value, str) and value.startswith(tuple("[{\"'“‘")):
        node = read_fragment(value, place.source, problems)
    else:
        node = Node.of(None if isinstance(value, str) and not value else value, place)
    steps = key.split(".")
    if len(steps) > MAX_NESTING:
        problems.stop(place, TOO_DEEP)
    keys = steps[2:] if find_word(steps[0], ["by_players"]) else steps
    if len(keys) == 1 and find_word(keys[0], STAGES) and isinstance(node.value, str):
        steps.append("rule")
    for step in reversed(steps):
        node = Node({step: node}, place)
    return node


def _combined(first: Node, second: Node, problems: Problems) -> Node:
    if not (isinstance(first.value, dict) and isinstance(second.value, dict)):
        if first.raw != second.raw:
            problems.add(second.place, f"this is already set, by {first.place}. Give it once.")
        return first
    entries = dict(first.value)
    spellings = {fold(key): key for key in entries}
    for typed, node in second.value.items():
        key = spellings.get(fold(typed), typed)
        entries[key] = _combined(entries[key], node, problems) if key in entries else node
    return Node(entries, first.place)


def dump_variant(variant: Variant) -> str:
    """YAML that loads back as an equal variant, from any folder."""
    settings = settings_of(variant)
    if files := _files_used(variant):
        settings["plugins"] = files
    return write_yaml(settings) + "\n"


def _files_used(variant: Variant) -> list[str]:
    # By name rather than by class: a file that has been edited since defines new classes.
    used = {
        (stage_of(type(rule)), rule.name)
        for table in (variant, *variant.tables.values())
        for rule in table.all_rules
    }
    return [
        plugin.source.path
        for plugin in Registry().with_plugins(variant.plugins).plugins
        if plugin.source and any((offer.kind, offer.name) in used for offer in plugin.offers)
    ]
