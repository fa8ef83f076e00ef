"""The base class of rules and modifiers."""

import inspect
import re
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from oldmaid_core.game.errors import PluginError, suggestion
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, PluginHooks, hook_names

MODIFIER = "modifier"
"""Stands where a stage would, for a rule that wraps stages."""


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

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = vars(cls)
        # Written as `name: str = "ours"`, these would otherwise become options.
        declared = inspect.get_annotations(cls)
        if reserved := declared.keys() & {"name", "tabulable", "maid_is_wanted"}:
            cls.__annotations__ = declared | dict.fromkeys(reserved, ClassVar)
        cls.name = own.get("name") or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        cls.tabulable = own.get("tabulable") is True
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


def hook_options(function: object) -> dict[str, Any] | None:
    """What `@hookimpl` was given, or None if `function` does not have it."""
    if not inspect.isroutine(function):
        return None  # asking pydantic's deferred validator for an attribute would build it
    options = getattr(getattr(function, "__func__", function), f"{PROJECT}_impl", None)
    return options if isinstance(options, dict) else None


def stages_of(rule: type[Rule]) -> dict[str, bool]:
    """The stages whose hooks a rule implements, each with whether it is a wrapper."""
    stage_of_hook = {hook: stage for stage, hook in HOOK_OF_STAGE.items()}
    inherited = (parent for parent in reversed(rule.__mro__) if parent not in Rule.__mro__)
    members = {name: value for parent in inherited for name, value in vars(parent).items()}
    stages = {}
    for method, function in members.items():
        options = hook_options(function)
        if options is None and not method.startswith(f"{PROJECT}_"):
            continue
        if method in hook_names(PluginHooks):
            raise PluginError(
                f'rule "{rule.name}": {method} belongs outside the class, as a plain function.'
            )
        if method not in stage_of_hook:
            hint = suggestion(f"{PROJECT}_{method.removeprefix(f'{PROJECT}_')}", stage_of_hook)
            raise PluginError(f'rule "{rule.name}": {method} is not a hook of a rule. {hint}')
        if options is None:
            raise PluginError(f'rule "{rule.name}": {method} needs @hookimpl above it.')
        stages[stage_of_hook[method]] = bool(options["wrapper"] or options["hookwrapper"])
    return stages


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
