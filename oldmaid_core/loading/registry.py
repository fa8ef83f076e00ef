"""The registry: all the rules, bots and variants that packages and plugin files offer."""

import copy
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from oldmaid_core.game.annotations import USUAL_NAMES
from oldmaid_core.game.errors import ConfigError, PluginError, quoted, suggestion, warn
from oldmaid_core.game.hookspecs import PROJECT, STAGES
from oldmaid_core.game.rule import MODIFIER, Rule, stage_of
from oldmaid_core.game.variant import Listener
from oldmaid_core.loading.code.pickled import Pickled
from oldmaid_core.loading.code.source import Source, read_source
from oldmaid_core.loading.code.time_limit import time_limit
from oldmaid_core.loading.plugins import (
    BROKEN_RULE,
    STRATEGY,
    TOURNAMENT,
    VARIANT,
    Offer,
    Plugin,
    installed_plugins,
    key_of,
    listener_of,
    plugin_in,
)
from oldmaid_core.loading.settings import Name, Reference
from oldmaid_core.reading.problems import Problems
from oldmaid_core.reading.words import find_word, fold
from oldmaid_core.reading.yaml_file import read_file

AnyPlugin = Reference | Name | Source | Pickled | type[Rule]

YAML_SUFFIXES = (".yaml", ".yml")

_REPLACEABLE = {
    "pairing": "suit identical sum",
    "dealer": "named",
    VARIANT: "poto-sucio vedma make-ten opposites shuffle-time knockout three-strikes",
}
"""Built-in names that a plugin may replace: it may be older than they are, and must still work."""

_MOST_NAMES_SHOWN = 12


class Registry:
    """Finds rules, strategies, variants and tournaments by name. It never changes a game itself.

    Each command and public function makes one, and passes it along.
    """

    def __init__(self, *, built_in_only: bool = False) -> None:
        self._files: dict[Source, Plugin] = {}
        self._used: set[object] = set()
        self.paths_found: set[Path] = set()
        """Each file that has been looked up, here or in a registry that was made from this."""
        self._installed = installed_plugins(built_in_only)
        self._gather([])

    def with_plugins(self, plugins: Iterable[AnyPlugin]) -> "Registry":
        """A registry that has these files and Rule classes as well. This one cannot see them."""
        registry = copy.copy(self)
        registry._gather([*self._sources, *self._classes, *map(self._load, plugins)])
        return registry

    @property
    def given(self) -> tuple[str | type[Rule], ...]:
        """The absolute path of each plugin file, and each Rule class: a variant's `plugins`."""
        return (*(source.path for source in self._sources), *self._classes)

    @property
    def listeners(self) -> tuple[Listener, ...]:
        """What a match must call with each event. It is empty if no plugin listens."""
        listening = [plugin for plugin in self.plugins if plugin.listener]
        return (listener_of(listening),) if listening else ()

    def offers(self, kind: str) -> list[Offer]:
        """All that is offered of one of the `KINDS`."""
        if kind == TOURNAMENT:
            from importlib.resources import files

            paths = sorted(Path(str(files("oldmaid_tournaments"))).glob("*.yaml"))
            return [Offer(kind, path.stem, path, PROJECT) for path in paths]
        return [offer for offer in self._offers if offer.kind == kind]

    def matches(self, kind: str, name: str) -> list[Offer]:
        """The offers of that name, however it is spelt."""
        folded = fold(name)
        return [offer for offer in self.offers(kind) if fold(offer.name) == folded]

    def also_called(self, name: str) -> list[Offer]:
        """The installed variants that have this as another name. A plugin's comes first."""
        found = [each for each in self.offers(VARIANT) if find_word(name, _other_names(each.item))]
        return [each for each in found if each.origin != PROJECT] or found

    def find(self, kind: str, name: str) -> Offer:
        """The one offer of that name. Raises ConfigError if there is none, or a clash."""
        found = self.matches(kind, name) or (self.also_called(name) if kind == VARIANT else [])
        if not found:
            raise self.not_found(name, [kind])
        if len(found) > 1:
            origins = list(dict.fromkeys(offer.origin for offer in found))
            where = f"by both {' and '.join(origins)}" if origins[1:] else f"twice in {origins[0]}"
            advice = "Rename one of them."
            if len({offer.source is None for offer in found}) > 1:
                advice += " If they are the same, drop the file from `plugins` or --plugin."
            raise ConfigError(f'the {_nouns([kind])} "{name}" is defined {where}. {advice}')
        (offer,) = found
        if _takes_built_in_name(offer):
            warn(
                f'the {_nouns([kind])} "{offer.name}" of {offer.origin} is used in place of the '
                "built-in one. Rename it to have both."
            )
        self._used |= {offer.source, offer.item}
        if isinstance(offer.item, Path):
            self.paths_found.add(offer.item)
        elif offer.origin != PROJECT and issubclass(offer.item, Rule):
            _resolve_annotations(offer.item)
        return offer

    def not_found(self, name: str, kinds: Sequence[str]) -> ConfigError | PluginError:
        """The error for a name that nothing of these kinds has, with the most useful hint."""
        for broken in self.matches(BROKEN_RULE, name):
            return PluginError(str(broken.item))
        return ConfigError(f'there is no {_nouns(kinds)} "{name}". {self._hint(name, kinds)}')

    def warn_of_unused_files(self) -> None:
        """Warn of each plugin file or Rule class from which nothing has been looked up."""
        for rule in self._classes:
            if rule not in self._used:
                warn(
                    f"the class {rule.__name__} is not used. `plugins` only makes its name "
                    f"available, for a variant to choose ({stage_of(rule)}: {rule.name})."
                )
        for plugin in self.plugins:
            if plugin.source and plugin.source not in self._used and not plugin.listener:
                names = ", ".join(f"{offer.kind}: {offer.name}" for offer in plugin.offers)
                warn(
                    f"nothing in {plugin.origin} is used. A plugin file only makes names available,"
                    f" for a variant or a list of bots to choose ({names or 'it has none'})."
                )

    def _hint(self, name: str, kinds: Sequence[str]) -> str:
        names = [offer.name for kind in kinds for offer in self.offers(kind)]
        if path := nearby_file(name, suffixes_of(kinds)):
            if {VARIANT, STRATEGY, TOURNAMENT}.intersection(kinds):
                return f"To use the file, give its path: {path}"
            if os.path.abspath(path) not in self.given:
                return f"If it is in {path}, add `plugins: [{path}]` to the variant."
        rule_kinds = (*STAGES, MODIFIER)
        for other in rule_kinds if set(kinds) <= set(rule_kinds) else ():
            if self.matches(other, name):
                key, choices = key_of(other), ", ".join(names)
                return f"It belongs under `{key}`. Here you can choose from: {choices or 'none'}."
        if VARIANT in kinds:
            names += [other for each in self.offers(VARIANT) for other in _other_names(each.item)]
        hint = suggestion(name, names)
        is_long = hint.count(",") >= _MOST_NAMES_SHOWN
        return "`oldmaid list` shows them all." if is_long else hint

    def _load(self, plugin: AnyPlugin) -> Source | type[Rule]:
        if isinstance(plugin, Reference | str | os.PathLike):
            file = plugin if isinstance(plugin, Reference) else Reference(os.fspath(plugin))
            with file.located(), time_limit(str(file.path)):
                source = read_source(file.path)
                self.paths_found.update(source.paths())
                return self._load(source)
        if isinstance(plugin, Source):
            self._files[plugin] = self._files.get(plugin) or plugin_in(plugin)
            return plugin
        rule = plugin.load() if isinstance(plugin, Pickled) else plugin
        if isinstance(rule, type) and issubclass(rule, Rule):
            return rule
        raise ConfigError(
            f"plugins: {quoted(plugin)} is neither a Python file's path nor a Rule class."
        )

    def _gather(self, loaded: list[Source | type[Rule]]) -> None:
        sources = {os.path.realpath(each.path): each for each in loaded if isinstance(each, Source)}
        self._sources = tuple(sources.values())
        self.plugins = (*self._installed, *(self._files[source] for source in self._sources))
        offers = [offer for plugin in self.plugins for offer in plugin.offers]

        # A class that a notebook has defined again replaces the earlier one.
        classes = {repr(each): each for each in loaded if not isinstance(each, Source)}
        known = [offer.item for offer in offers]
        self._classes = tuple(each for each in classes.values() if each not in known)
        offers += [
            Offer(stage_of(each), each.name, each, each.__module__) for each in self._classes
        ]
        taken = {(each.kind, fold(each.name)) for each in offers if _takes_built_in_name(each)}
        self._offers = [
            each
            for each in offers
            if each.origin != PROJECT or (each.kind, fold(each.name)) not in taken
        ]


@cache
def workers_registry() -> Registry:
    """What is installed, for a process of ours that lasts only as long as one run."""
    return Registry()


def suffixes_of(kinds: Iterable[str]) -> tuple[str, ...]:
    """The endings of the files in which things of these kinds are written."""
    endings = (YAML_SUFFIXES if kind in (VARIANT, TOURNAMENT) else (".py",) for kind in kinds)
    return tuple({suffix: None for each in endings for suffix in each})


def nearby_file(name: str, suffixes: tuple[str, ...]) -> Path | None:
    """A file in the current folder, or its plugins/ or configs/, that an unknown name matches."""
    for folder in (Path(), Path("plugins"), Path("configs")):
        for path in sorted(folder.glob("*")):
            if path.suffix.lower() in suffixes and fold(name) in (fold(path.stem), fold(path.name)):
                return path
    return None


def _nouns(kinds: Sequence[str]) -> str:
    """`rule`, or `variant, bot or tournament`."""
    nouns = dict.fromkeys(STAGES, "rule") | {STRATEGY: "bot"}
    if set(kinds) > {MODIFIER}:
        nouns[MODIFIER] = "rule"
    *others, last = dict.fromkeys(nouns.get(kind, kind) for kind in kinds)
    return f"{', '.join(others)} or {last}" if others else last


def _takes_built_in_name(offer: Offer) -> bool:
    names = _REPLACEABLE.get(offer.kind, "").split()
    return offer.origin != PROJECT and find_word(offer.name, names) is not None


def _resolve_annotations(rule: type[Rule]) -> None:
    """pydantic cannot see an option's type if it was imported under `TYPE_CHECKING`."""
    defined = getattr(sys.modules.get(rule.__module__), "__dict__", {})
    names = {name: value for name, value in USUAL_NAMES.items() if name not in defined}
    with suppress(Exception):  # it is raised again, and reported, when the options are read
        rule.model_rebuild(_types_namespace=names)


def _other_names(path: Path) -> tuple[str, ...]:
    """The `also_called` of a variant's file. Its mistakes are reported when it is loaded."""
    problems = Problems()
    try:
        entries = read_file(path, problems).value
    except ConfigError:
        return ()
    key = find_word("also_called", entries)
    return (problems.read(entries[key], key, tuple[str, ...]) if key else None) or ()
