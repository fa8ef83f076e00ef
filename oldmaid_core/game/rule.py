"""The base class of rules and modifiers."""

import inspect
import re
from collections.abc import Set
from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple

import pluggy
from pydantic import AliasChoices, BaseModel, ConfigDict

from oldmaid_core.game.annotations import annotations_of
from oldmaid_core.game.errors import PluginError, suggestion
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, PluginHooks, hook_names

MODIFIER = "modifier"
"""Stands where a stage would, for a rule that wraps stages."""

_MARK_READER = pluggy.PluginManager(PROJECT)
"""Holds no plugin. A manager is pluggy's public way to read what `@hookimpl` was given."""


class Rule(BaseModel):
    """One house rule. Its fields are its YAML options, and its hook is its stage."""

    __slots__ = ("_in_use",)
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)

    name: ClassVar[str]
    """What a variant file calls it; the class's name in snake case if left out."""
    tabulable: ClassVar[bool] = False
    """A promise that lets answers be remembered, and odds be solved. It is never inherited.

    A `deal` ignores faces and always gives the same hand sizes. After the first draw, a
    `pickup` or `go_out` reads only `players`, `playing`, `holding` and `last`.
    """
    maid_is_wanted: ClassVar[bool] = False
    """Set by a scoring rule, or a modifier of one, under which it is good to end with the maid."""
    changes_nothing: ClassVar[bool] = False
    """A promise that this stage changes nothing. It is never inherited.

    An `interlude` never swaps, and so is not asked. A `match` has everyone play the agreed
    rounds, and so is asked only after the last of them, and is ranked by points.
    """
    ignores_rounds: ClassVar[bool] = False
    """Set by a match rule that takes no notice of the agreed number of rounds."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = vars(cls)
        # Written as `name: str = "ours"`, these would otherwise become options.
        declared = annotations_of(cls)
        if reserved := declared.keys() & Rule.__class_vars__:
            cls.__annotations__ = declared | dict.fromkeys(reserved, ClassVar)
        cls.name = own.get("name") or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        cls.tabulable = own.get("tabulable") is True
        cls.changes_nothing = own.get("changes_nothing") is True
        if own.get("__doc__") and "describe" not in own:
            # A parent's sentence would describe the parent's rule.
            cls.describe = Rule.describe  # type: ignore[method-assign]

    def __setattr__(self, name: str, value: object) -> None:
        # `frozen` lets private attributes through, and the rule may set those while it is made.
        if getattr(self, "_in_use", False):
            raise AttributeError(f"a rule keeps no state, so it may not set self.{name} in play")
        super().__setattr__(name, value)

    def describe(self) -> str:
        """This rule's words on the rule sheet: the first paragraph of its docstring."""
        text = type(self).__doc__ or f'The rule "{self.name}" applies.'
        return " ".join(inspect.cleandoc(text).partition("\n\n")[0].split())


def seal(rule: Rule) -> None:
    """From now on, refuse every assignment."""
    object.__setattr__(rule, "_in_use", True)


def rule_settings(rule: Rule) -> dict[str, Any]:
    """A rule's name, under `rule`, and its options."""
    dump = partial(rule.model_dump, by_alias=True, round_trip=True, warnings=False)
    options = dump(mode="json", fallback=str)
    for key, value in dump().items():
        if isinstance(value, Set):  # whose order differs between processes
            options[key].sort(key=str)
    fields = type(rule).model_fields
    read_as = {
        fields[name].serialization_alias or name: key
        for key, name in reversed(option_fields(type(rule)).items())
    }
    return {"rule": rule.name} | {read_as.get(key, key): value for key, value in options.items()}


def option_fields(model: type[BaseModel]) -> dict[str, str]:
    """The name of each of a model's fields, by each key under which it may be written."""
    fields: dict[str, str] = {}
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        keys = alias.choices if isinstance(alias, AliasChoices) else [alias]
        fields |= dict.fromkeys([key for key in keys if isinstance(key, str)] or [name], name)
    return fields


def _hook_options(function: object) -> dict[str, Any] | None:
    """What `@hookimpl` was given, or None if `function` does not have it."""
    options = _MARK_READER.parse_hookimpl_opts(SimpleNamespace(function=function), "function")
    return None if options is None else dict(options)


class HookMethod(NamedTuple):
    """A method of a rule that implements a stage's hook."""

    name: str
    stage: str
    is_wrapper: bool


def hook_methods(rule: type[Rule]) -> list[HookMethod]:
    """The methods with which a rule implements stages. Raises PluginError for a mistaken one."""
    stage_of_hook = {hook: stage for stage, hook in HOOK_OF_STAGE.items()}
    own_classes = (parent for parent in reversed(rule.__mro__) if parent not in Rule.__mro__)
    members = {name: value for parent in own_classes for name, value in vars(parent).items()}
    methods = []
    for name, member in members.items():
        # A look at any other member could make pydantic build the model, which is slow.
        options = _hook_options(getattr(rule, name)) if inspect.isroutine(member) else None
        if options is None and not name.startswith(f"{PROJECT}_"):
            continue
        hook = (options and options["specname"]) or name
        if hook in hook_names(PluginHooks):
            raise _mistake(rule, f"{hook} belongs outside the class, as a plain function.")
        if hook not in stage_of_hook:
            if options and options["optionalhook"]:
                continue
            hint = suggestion(f"{PROJECT}_{hook.removeprefix(f'{PROJECT}_')}", stage_of_hook)
            raise _mistake(rule, f"{hook} is not a hook of a rule. {hint}")
        if options is None:
            raise _mistake(rule, f"{name} needs @hookimpl above it.")
        is_wrapper = bool(options["wrapper"] or options["hookwrapper"])
        methods.append(HookMethod(name, stage_of_hook[hook], is_wrapper))
    return methods


def stages_of(rule: type[Rule]) -> dict[str, bool]:
    """The stages whose hooks a rule implements, each with whether it is a wrapper."""
    return {method.stage: method.is_wrapper for method in hook_methods(rule)}


def stage_of(rule: type[Rule]) -> str:
    """The stage of a rule, or `MODIFIER`. Raises PluginError if it is neither kind."""
    stages = stages_of(rule)
    if "rule" in rule.model_fields:
        raise PluginError(
            f'rule "{rule.name}" has an option called `rule`, which is the key that chooses it. '
            "Rename the option."
        )
    if stages and all(stages.values()):
        return MODIFIER
    if len(stages) == 1:
        return next(iter(stages))
    hooks = " and ".join(HOOK_OF_STAGE[stage] for stage in stages) or "no hook"
    raise PluginError(
        f'rule "{rule.name}" implements {hooks}. A rule has one @hookimpl method, such as '
        "oldmaid_pickup; a modifier has one or more, each @hookimpl(wrapper=True)."
    )


def _mistake(rule: type[Rule], problem: str) -> PluginError:
    return PluginError(f'rule "{rule.name}": {problem}')
