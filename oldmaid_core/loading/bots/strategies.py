"""From a `Bot` to the class that plays it, with its options read. This runs the bot's file."""

import difflib
import inspect
import typing
from collections.abc import Iterable
from functools import cached_property, partial
from inspect import Parameter
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, cast

from oldmaid_core.game.annotations import USUAL_NAMES, signature
from oldmaid_core.game.errors import ConfigError, own_traceback, suggestion
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import (
    FileReport,
    admit,
    find_bots,
    no_strategy_in,
    with_unique_names,
)
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import (
    classes_defined,
    fixed_path,
    package_of,
    unfinished_classes,
)
from oldmaid_core.loading.plugins import STRATEGY
from oldmaid_core.loading.registry import Registry, workers_registry
from oldmaid_core.loading.settings import BotReference
from oldmaid_core.reading.values import read_value
from oldmaid_core.reading.words import find_word, fold

_METHODS = tuple(name for name, value in vars(Strategy).items() if inspect.isfunction(value))

_Classes = dict[str, type[Strategy]]
_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def load_bots(texts: Iterable[str], registry: Registry) -> list[Bot]:
    """The named bots that some references mean. Their files are run in this process."""
    bots = []
    for bot in find_bots(map(BotReference, texts), registry):
        try:
            contents = look_into(bot)
        except (Exception, SystemExit) as error:
            raise ConfigError(f"{bot.origin} cannot be imported:\n{own_traceback(error)}") from None
        bots += admit(bot, contents)
    return with_unique_names(bots)


def load_strategy(bot: Bot) -> partial[Strategy]:
    """The bot's class, from a fresh run of its file, with its options read."""
    if bot.program:
        raise ConfigError(f'"{bot.origin}" is a program, and a Python class is needed here.')
    strategy = _given_class(bot)
    if strategy is None:
        kind, *_ = _chosen_classes(bot, _classes_and_module(bot)[0]).values()
        is_plain = bot.is_built_in and not bot.options  # and reading even no options takes time
        strategy = partial(kind, **({} if is_plain else _read_options(kind, bot)))
    _refuse_methods_that_never_run(strategy.func)
    return strategy


def look_into(bot: Bot) -> FileReport:
    """Run a bot's file as a match would, to see its strategies and whether its options fit."""
    if bot.program:
        return FileReport((bot.name,))
    with fixed_path(), GlobalRandom() as chance:
        chance.seed(0)
        if strategy := _given_class(bot):
            kind = cast(type[Strategy], strategy.func)
            return _report({kind.__name__: kind}, None, problems=_unfit_arguments(strategy))
        defined, module = _classes_and_module(bot)
        classes: _Classes = {}
        problems: tuple[str, ...] = ()
        try:
            classes = _chosen_classes(bot, defined) if defined else {}
            for each in classes.values():
                _read_options(each, bot)
        except ConfigError as error:
            problems = (str(error),)
        return _report(classes, module, problems=problems, has_several=len(defined) > 1)


def _given_class(bot: Bot) -> partial[Strategy] | None:
    return bot.pickled.load() if bot.pickled else bot.strategy


def _report(classes: _Classes, module: ModuleType | None, **others: Any) -> FileReport:
    warnings = [warning for each in classes.values() for warning in misspelt_methods(each)]
    if module:
        warnings += _stray_methods(module) if classes else []
        warnings += unfinished_classes(module, Strategy)
    versions = {name: each.behaviour_version for name, each in classes.items()}
    return FileReport(
        tuple(classes),
        warnings=tuple(warnings),
        is_plugin=module is not None and _is_plugin(module),
        behaviour_versions={name: each for name, each in versions.items() if type(each) is int},
        **others,
    )


def _refuse_methods_that_never_run(strategy: object) -> None:
    for name in ("__init__", *_METHODS):
        code = getattr(getattr(strategy, name, None), "__code__", None)
        if code and code.co_flags & _ASYNC:
            raise TypeError(f"{name} is `async`, so calling it would not run it")
        if code and code.co_flags & inspect.CO_GENERATOR and name != "arrange":
            raise TypeError(f"{name} has a `yield`, so calling it would not run it")


def misspelt_methods(strategy: type[Strategy]) -> list[str]:
    """A warning for each method that looks like one of ours, but that nothing will ever call."""
    own = {
        name: value
        for parent in reversed(strategy.__mro__)
        if parent not in Strategy.__mro__
        for name, value in vars(parent).items()
    }
    mentioned = {used for name, value in own.items() for used in _names_used(value) - {name}}
    unused = {fold(name): name for name in (*_METHODS, "__init__") if name not in own}
    with_card = {each.removesuffix("card"): each for each in unused}  # `pick_card`, or `raise`
    warnings = []
    for name in sorted(own.keys() - mentioned - {*_METHODS, "__init__"}):
        typed = with_card.get(fold(name).removesuffix("card"), fold(name))
        meant = difflib.get_close_matches(typed, unused, n=1, cutoff=0.72)
        if meant and inspect.isfunction(own[name]):
            warnings.append(
                f'{strategy.__name__}.{name} is never called. Did you mean "{unused[meant[0]]}"?'
            )
    return warnings


def _classes_and_module(bot: Bot) -> tuple[_Classes, ModuleType | None]:
    if bot.source is None:
        if bot.installed is None:
            return {"Strategy": Strategy}, None
        strategy = bot.offered or workers_registry().find(STRATEGY, bot.installed).item
        return {strategy.__name__: strategy}, None
    module = package_of(bot.source).run_main()
    # A plugin file may offer a class that it imports.
    if bot.installed and bot.class_name and hasattr(module, bot.class_name):
        return {bot.class_name: getattr(module, bot.class_name)}, module
    return classes_defined(module, Strategy), module


def _is_plugin(module: ModuleType) -> bool:
    return bool(classes_defined(module, Rule)) or any(
        name.startswith(f"{PROJECT}_") and inspect.isfunction(value)
        for holder in (module, *classes_defined(module, object).values())
        for name, value in vars(holder).items()
    )


def _chosen_classes(bot: Bot, defined: _Classes) -> _Classes:
    if not defined:
        raise ConfigError(no_strategy_in(bot.origin))
    if bot.class_name is None:
        return defined
    if name := find_word(bot.class_name, defined):
        return {name: defined[name]}
    raise ConfigError(
        f'there is no strategy "{bot.class_name}". {suggestion(bot.class_name, defined)}'
    )


def _names_used(member: object) -> set[str]:
    """The global and attribute names in a method's code, even if it is cached."""
    if isinstance(member, CodeType):
        return set(member.co_names).union(*map(_names_used, member.co_consts))
    if isinstance(member, cached_property):
        return _names_used(member.func)
    function = inspect.unwrap(member) if inspect.isroutine(member) else None
    return _names_used(function.__code__) if inspect.isfunction(function) else set()


def _stray_methods(module: ModuleType) -> list[str]:
    return [
        f"{name} is outside the class, so it is never called. Indent it."
        for name in _METHODS
        if inspect.isfunction(function := getattr(module, name, None))
        and function.__code__.co_varnames[:1] == ("self",)
    ]


def _read_options(strategy: type[Strategy], bot: Bot) -> dict[str, Any]:
    """The values of a bot's options. A relative path starts from the bot's folder."""
    own = parameters_of(strategy.__init__)
    by_name = {name: each for name, each in own.items() if each.kind is not each.VAR_KEYWORD}
    options: dict[str, Any] = {}
    for key, raw in bot.options.items():
        name = find_word(key, by_name) or key
        if name not in by_name and len(by_name) == len(own):
            hint = suggestion(key, by_name) if by_name else "It takes none."
            raise ConfigError(f'{strategy.__name__} has no option "{key}". {hint}')
        if name in options:
            raise ConfigError(f'the option "{name}" is given twice.')
        try:
            options[name] = read_value(raw, option_type(strategy, name), Path(bot.folder))
        except ConfigError as error:
            raise ConfigError(f"{name}: {error}") from None
    for name, parameter in by_name.items():
        if parameter.default is parameter.empty and name not in options:
            raise ConfigError(f'{strategy.__name__} needs the option "{name}": add :{name}=VALUE')
    return options


def _unfit_arguments(strategy: partial[Any]) -> tuple[str, ...]:
    """What is wrong with the arguments that a `partial` gives its class."""
    init: Any = strategy.func.__init__
    takes = signature((lambda self: None) if init is object.__init__ else init)
    try:
        takes.bind(None, *strategy.args, **strategy.keywords)
    except TypeError as error:
        return (f"__init__ cannot be called: {error}. Give options with functools.partial.",)
    return ()


def parameters_of(init: Any) -> dict[str, Parameter]:
    """Those that can be given by name, and any `**options`."""
    parameters = [] if init is object.__init__ else list(signature(init).parameters.values())[1:]
    by_position = (Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL)
    return {each.name: each for each in parameters if each.kind not in by_position}


def option_type(strategy: type[Strategy], name: str) -> object:
    """An option's type. One that falls into `**options` is looked for in the parents too."""
    for parent in strategy.__mro__:
        init = vars(parent).get("__init__", object.__init__)
        parameters = parameters_of(init)
        rest = [p for p in parameters.values() if p.kind is p.VAR_KEYWORD]
        annotated = [each for each in rest if each.annotation is not each.empty]
        if parameter := parameters.get(name, *annotated):
            return _type_of(parameter, getattr(inspect.unwrap(init), "__globals__", {}))
    return Any


def _type_of(parameter: Parameter, names: dict[str, Any]) -> object:
    if parameter.annotation is not parameter.empty:
        # One at a time, so that a name which is unknown spoils no other annotation.
        holder = SimpleNamespace(__annotations__={"option": parameter.annotation})
        try:
            return typing.get_type_hints(holder, USUAL_NAMES | names, None, True)["option"]
        except NameError:
            pass
    kinds = (kind for kind in (bool, float, str, Path) if isinstance(parameter.default, kind))
    return next(kinds, Any)
