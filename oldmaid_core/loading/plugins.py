"""One plugin: checking its hooks, asking what it offers, and calling it if it listens."""

import inspect
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from oldmaid_core.game.errors import PluginError, blaming, raised, suggestion, warn
from oldmaid_core.game.events import Event
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, STAGES, PluginHooks, hook_names
from oldmaid_core.game.rule import MODIFIER, Rule, hook_options, stage_of
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.code.source import Source, classes_defined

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


@dataclass(frozen=True)
class Plugin:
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


def read_plugin(module: ModuleType, origin: str, source: Source | None) -> Plugin:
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
        if problem := _listener_problem(each):
            raise PluginError(f"oldmaid_event {problem}")


def _listener_problem(listener: pluggy.HookImpl) -> str | None:
    function = listener.function
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        return "is `async`, and nothing awaits it. Remove that word."
    if inspect.isgeneratorfunction(function) and not (listener.wrapper or listener.hookwrapper):
        return "has a `yield`, so calling it would not run it."
    if "event" in listener.kwargnames:  # pluggy would pass nothing
        return "must take `event` as a plain argument, with no default."
    return None


def _never_called(hook: str) -> PluginError:
    if hook in HOOK_OF_STAGE.values():
        return PluginError(_NEEDS_A_RULE.format(hook=hook, stage=hook.removeprefix(f"{PROJECT}_")))
    if hook in hook_names(PluginHooks):
        return PluginError(f"{hook} needs @hookimpl above it.")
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


class Listeners:
    """Calls the listeners of one variant, and no others."""

    def __init__(self, plugins: Sequence[Plugin]) -> None:
        self._origins = {plugin.module: plugin.origin for plugin in plugins}
        self._hook = _manager_of(*self._origins).hook.oldmaid_event

    def __call__(self, event: Event) -> None:
        try:
            self._hook(event=event)
        except (Exception, SystemExit) as error:
            raise PluginError(f"{self._blame(error)}: oldmaid_event {raised(error)}") from error

    def _blame(self, error: BaseException) -> str:
        """The plugin whose listener is deepest in the traceback."""
        origins = {
            getattr(each.function, "__code__", None): self._origins[each.plugin]  # type: ignore[index]
            for each in self._hook.get_hookimpls()
        }
        codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
        return next((origins[code] for code in reversed(codes) if code in origins), "a listener")
