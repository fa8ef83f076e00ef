"""One plugin: importing it, checking its hooks, and asking what it offers."""

import inspect
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from oldmaid_core.game.errors import (
    ConfigError,
    PluginError,
    blaming,
    own_traceback,
    raised,
    suggestion,
    summarise,
    warn,
)
from oldmaid_core.game.events import Event
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, STAGES, PluginHooks, hook_names
from oldmaid_core.game.rule import MODIFIER, Rule, hook_options, stage_of
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Listener
from oldmaid_core.loading.code.source import Source, classes_defined, package_of, unfinished_classes

STRATEGY = "strategy"
VARIANT = "variant"
TOURNAMENT = "tournament"
BROKEN_RULE = "broken rule"
KINDS = (VARIANT, *STAGES, MODIFIER, STRATEGY, TOURNAMENT)

_NEEDS_A_RULE = """\
{hook} is a bare function, but a stage's hook belongs to a Rule, which gives it a name:

    class Ours(Rule):
        name = "ours"

        @hookimpl
        def {hook}(self, ...):

A variant then chooses it with `{stage}: ours`."""


class Offer(NamedTuple):
    """One thing that is available by name."""

    kind: str
    """One of `KINDS`, or `BROKEN_RULE`."""
    name: str
    item: Any
    """A Rule class, a Strategy class, the Path of a YAML file, or a broken rule's PluginError."""
    origin: str
    """The package, the file, or the module of a class that was given."""
    source: Source | None = None
    """None unless it is from a file."""


class Plugin(NamedTuple):
    """An installed package or a plugin file, once it has been imported."""

    origin: str
    module: ModuleType
    offers: tuple[Offer, ...]
    listener: bool
    """Whether it implements `oldmaid_event`."""
    source: Source | None


def key_of(kind: str) -> str:
    """The key under which a file names a rule of this kind."""
    return "modifiers" if kind == MODIFIER else kind


def _manager_of(*modules: ModuleType) -> pluggy.PluginManager:
    """A manager of the hooks that modules implement, as opposed to those of a Rule."""
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(PluginHooks)
    for number, module in enumerate(reversed(modules)):  # pluggy calls the last first
        manager.register(module, f"{module.__name__} ({number})")
    return manager


def installed_plugins(built_in_only: bool) -> list[Plugin]:
    """The packages that have an entry point, ours first. A broken one gives a warning."""
    from importlib.metadata import entry_points  # an isolated bot's process never needs it

    # With pluggy's own `load_setuptools_entrypoints`, one broken package would stop the rest.
    plugins = []
    for entry in entry_points(group=PROJECT):
        origin = entry.dist.name if entry.dist else entry.name
        if built_in_only and origin != PROJECT:
            continue
        try:
            with redirect_stdout(sys.stderr):
                plugins.append(_read_plugin(entry.load(), origin, None))
        except (Exception, SystemExit) as error:
            why = error if isinstance(error, PluginError) else summarise(error)
            warn(f'the installed plugin "{origin}" could not be loaded, and is left out: {why}')
    return sorted(plugins, key=lambda plugin: (plugin.origin != PROJECT, plugin.origin))


def plugin_in(source: Source) -> Plugin:
    """Import a plugin file."""
    path = Path(source.path)
    origin = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    with redirect_stdout(sys.stderr):
        try:
            module = package_of(source).import_main()
        except (Exception, SystemExit) as error:
            raise ConfigError(f"{origin} cannot be imported:\n{own_traceback(error)}") from None
        for warning in unfinished_classes(module, Rule) + unfinished_classes(module, Strategy):
            warn(f"{origin}: {warning}")
        return _read_plugin(module, origin, source)


def _read_plugin(module: ModuleType, origin: str, source: Source | None) -> Plugin:
    """Ask a module what it offers. It has a manager to itself, so every answer is its own."""
    try:
        manager = _manager_of(module)
        _check_hooks(manager, module)
        offers = tuple(dict.fromkeys(_offers(manager.hook, module, origin, source)))
    except (pluggy.PluginValidationError, PluginError) as error:
        raise PluginError(f"{origin}: {error}") from error.__cause__
    return Plugin(origin, module, offers, bool(manager.hook.oldmaid_event.get_hookimpls()), source)


def _offers(
    hooks: pluggy.HookRelay, module: ModuleType, origin: str, source: Source | None
) -> Iterator[Offer]:
    rules = _answers(hooks.oldmaid_rules)
    strategies = _answers(hooks.oldmaid_strategies)
    names = {}
    if source:
        # A class with children and no hook only holds what they share.
        rules += [
            rule
            for rule in classes_defined(module, Rule).values()
            if not rule.__subclasses__() or any(map(_has_hook, rule.__mro__))
        ]
        names = {value: name for name, value in classes_defined(module, Strategy).items()}
        strategies += names
    for rule in _classes(rules, Rule, "oldmaid_rules"):
        try:
            yield Offer(stage_of(rule), rule.name, rule, origin, source)
        except PluginError as error:
            if source:
                raise
            warn(f"{origin}: {error}")
            yield Offer(BROKEN_RULE, rule.name, PluginError(f"{origin}: {error}"), origin)
    for strategy in _classes(strategies, Strategy, "oldmaid_strategies"):
        name = vars(strategy).get("name") or names.get(strategy, strategy.__name__).lower()
        yield Offer(STRATEGY, name, strategy, origin, source)
    folder = Path(getattr(module, "__file__", None) or "").parent
    for answer in _answers(hooks.oldmaid_variants):
        path = folder / str(answer)
        yield Offer(VARIANT, path.stem, path, origin, source)


def _classes(items: list[Any], base: type, hook: str) -> list[Any]:
    for item in items:
        if not (isinstance(item, type) and issubclass(item, base)):
            raise PluginError(f"{hook} gave {item!r}, not a {base.__name__} class.")
        if not isinstance(vars(item).get("name", ""), str):
            raise PluginError(f"the name of class {item.__name__} must be text.")
    return items


def _check_hooks(manager: pluggy.PluginManager, module: ModuleType) -> None:
    """Refuse code that is meant as a hook, and that nothing would ever call."""
    for hook in manager.get_hookcallers(module) or ():
        if not hook.has_spec() and not all(each.optionalhook for each in hook.get_hookimpls()):
            raise _never_called(hook.name)
    for name, value in vars(module).items():
        if isinstance(value, type):
            is_rule = any(issubclass(each, Rule) for each in (value, *type.__subclasses__(value)))
            if not is_rule and _has_hook(value):
                raise PluginError(
                    f"class {name} has a hook, so it must subclass Rule. "
                    "A listener's oldmaid_event is a plain function, outside any class."
                )
        elif callable(value) and name.startswith(f"{PROJECT}_"):
            is_marked = hook_options(module, name)
            if name in HOOK_OF_STAGE.values() or not is_marked:
                raise _never_called(name)
    for each in manager.hook.oldmaid_event.get_hookimpls():
        _check_listener(each)


def _check_listener(listener: pluggy.HookImpl) -> None:
    function = listener.function
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise PluginError("oldmaid_event is `async`, and nothing awaits it. Remove that word.")
    if inspect.isgeneratorfunction(function) and not (listener.wrapper or listener.hookwrapper):
        raise PluginError("oldmaid_event has a `yield`, so calling it would not run it.")
    if "event" in listener.kwargnames:  # pluggy would pass nothing
        raise PluginError("oldmaid_event must take `event` as a plain argument, with no default.")


def _never_called(hook: str) -> PluginError:
    if hook in HOOK_OF_STAGE.values():
        return PluginError(_NEEDS_A_RULE.format(hook=hook, stage=hook.removeprefix(f"{PROJECT}_")))
    if hook in hook_names(PluginHooks):
        return PluginError(f"{hook} needs @hookimpl above it, and must be a plain function.")
    hint = suggestion(hook, (*hook_names(PluginHooks), *HOOK_OF_STAGE.values()))
    return PluginError(f"{hook} is not a hook. {hint}")


def _has_hook(class_: type) -> bool:
    """Whether a class itself has a method with `@hookimpl`."""
    return any(hook_options(class_, name) for name in vars(class_))


def _answers(hook: pluggy.HookCaller) -> list[Any]:
    """What a plugin lists."""
    with blaming(hook.name):
        lists = [[each] if isinstance(each, str | Path | type) else each for each in hook()]
        return [item for each in reversed(lists) for item in each]


def listener_of(plugins: Sequence[Plugin]) -> Listener:
    """What calls these plugins' listeners, and no others."""
    origins: dict[Any, str] = {plugin.module: plugin.origin for plugin in plugins}
    hook = _manager_of(*origins).hook.oldmaid_event
    owners = {getattr(each.function, "__code__", 0): each.plugin for each in hook.get_hookimpls()}

    def listener(event: Event) -> None:
        try:
            hook(event=event)
        except (Exception, SystemExit) as error:
            stack = [owners.get(each.f_code) for each, _ in traceback.walk_tb(error.__traceback__)]
            deepest = next((origins[each] for each in reversed(stack) if each), "a listener")
            raise PluginError(f"{deepest}: oldmaid_event {raised(error)}") from error

    return listener
