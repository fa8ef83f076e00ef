"""The base class of rules and modifiers."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import pluggy
from pydantic import BaseModel, ConfigDict

from oldmaid_core.game.annotations import annotations_of
from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import PluginError, suggestion
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, PluginHooks, Swap, hook_names
from oldmaid_core.game.strategy import PublicRules

MODIFIER = "modifier"
"""Stands where a stage would, for a rule that wraps stages."""

hook_options: Callable[[object, str], Any] = pluggy.PluginManager(PROJECT).parse_hookimpl_opts
"""What `@hookimpl` was given on a member of a class or a module. None if pluggy finds no hook."""


class Tweak(NamedTuple):
    """Other values for some of a rule's options, which `odds --fairest` may try."""

    options: Mapping[str, object]
    size: int = 1
    """How much trouble it is at a table. Of equally fair changes, the smallest wins."""
    keep: Collection[str] = ()
    """Settings that are not worth changing together with it, such as `deal.first`."""


class Rule(BaseModel):
    """One house rule. Its fields are its YAML options, and its hook is its stage."""

    __slots__ = ("_in_use",)
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)

    name: ClassVar[str]
    """What a variant file calls it; the class's name in snake case if left out."""
    tabulable: ClassVar[bool] = False
    """A promise that lets answers be remembered, and odds be solved. No promise is inherited.

    A `deal` ignores faces and always gives the same hand sizes. After the first draw, a
    `pickup` or `go_out` reads only `players`, `playing`, `holding` and `last`.
    """
    maid_is_wanted: ClassVar[bool] = False
    """Set by a scoring rule, or a modifier of one, under which it is good to end with the maid."""
    ignores_rounds: ClassVar[bool] = False
    """Set by a match rule that takes no notice of the agreed number of rounds."""
    plays_agreed_rounds: ClassVar[bool] = False
    """A match rule's promise that everyone plays just those rounds, so points can rank them."""
    never_swaps: ClassVar[bool] = False
    """An interlude rule's promise that it always answers None, so it need not be asked."""
    changes_nothing: ClassVar[bool] = False
    """Another way to write whichever of those two promises suits the stage."""
    needs_next_in_turn: ClassVar[bool] = False
    """Set by a pickup rule that reads `table.next_in_turn`, to refuse a deal that cannot say."""
    may_end_round: ClassVar[bool] = False
    """Set by a go_out rule under which the first player out ends the round, with `END_ROUND`."""
    drops_losers: ClassVar[bool] = False
    """Set by a match rule that puts the maid's holder out, to warn if the maid is wanted."""
    ignores_points: ClassVar[bool] = False
    """A match rule's promise that points decide nothing, so the rule sheet leaves them out."""
    behaviour_version: ClassVar[int] = 1
    """Raise it when some seed would play differently, so that no results file mixes the two."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = vars(cls)
        # Written as `name: str = "ours"`, these would otherwise become options.
        declared = annotations_of(cls)
        if reserved := declared.keys() & Rule.__class_vars__:
            cls.__annotations__ = declared | dict.fromkeys(reserved, ClassVar)
        cls.name = own.get("name") or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        cls.tabulable = own.get("tabulable") is True
        cls.ignores_points = own.get("ignores_points") is True
        cls.changes_nothing = own.get("changes_nothing") is True
        for promise in ("plays_agreed_rounds", "never_swaps"):
            setattr(cls, promise, own.get(promise) is True or cls.changes_nothing)
        if own.get("__doc__") and "describe" not in own:
            # A parent's sentence would describe the parent's rule.
            cls.describe = Rule.describe  # type: ignore[method-assign]
        for method in ("describe_in", "describe_aim"):
            if "describe" in vars(cls) and method not in own:
                setattr(cls, method, getattr(Rule, method))

    def __setattr__(self, name: str, value: object) -> None:
        # `frozen` lets private attributes through, and the rule may set those while it is made.
        if getattr(self, "_in_use", False):
            raise AttributeError(f"a rule keeps no state, so it may not set self.{name} in play")
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(state)
        for name, option in type(self).model_fields.items():  # an earlier release had fewer
            if name not in vars(self):
                vars(self)[name] = option.get_default(call_default_factory=True)

    def describe(self) -> str:
        """This rule's words on the rule sheet: the first paragraph of its docstring."""
        text = type(self).__doc__ or f'The rule "{self.name}" applies.'
        return " ".join(inspect.cleandoc(text).partition("\n\n")[0].split())

    def describe_in(self, game: PublicRules) -> str:
        """Its words in this game, which the sheet uses. Empty if it has nothing to say here."""
        return self.describe()

    def describe_aim(self) -> str:
        """For a scoring rule: what to try for, if a round is not simply decided by the maid."""
        return ""

    def card_groups(self) -> Iterable[Collection[Card]]:
        """For a deck: groups in which any two cards pair, whatever `pairing` says."""
        return ()

    def card_partners(self) -> Mapping[Card, Card]:
        """For a deck: the cards that pair only with one other card, whatever `pairing` says."""
        return {}

    def card_pictures(self) -> Mapping[Card, tuple[str, str]]:
        """For a deck: an emoji and a caption for each picture card that is drawn with them."""
        return {}

    def starting_lives(self) -> int | None:
        """For a match rule: how many lost rounds put a player out of the match, if any do."""
        return None

    def possible_swaps(self, holding: Sequence[bool], draws: int) -> Sequence[Swap]:
        """For an interlude: the answers that its hook picks from, each as likely as the next.

        Defining it lets `odds` use the `fast` method. Like a promise, it is not inherited.
        """
        return ()

    def fairest_tweaks(self, players: int, spare: Sequence[tuple[Card, Card]]) -> Iterable[Tweak]:
        """What `odds --fairest` may change here. `spare` has pairs that the deck can do without."""
        return ()


def seal(rule: Rule) -> None:
    """From now on, refuse every assignment."""
    object.__setattr__(rule, "_in_use", True)


class HookMethod(NamedTuple):
    """A method of a rule that implements a stage's hook."""

    name: str
    stage: str
    is_wrapper: bool


def hook_methods(rule: type[Rule]) -> list[HookMethod]:
    """The methods with which a rule implements stages. Raises PluginError for a mistaken one."""
    stage_of_hook = {hook: stage for stage, hook in HOOK_OF_STAGE.items()}
    own_classes = (parent for parent in reversed(rule.__mro__) if parent not in Rule.__mro__)
    methods = []
    for name in {name: None for parent in own_classes for name in vars(parent) if name[:2] != "__"}:
        options = hook_options(rule, name)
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
            raise _mistake(rule, f"{name} needs @hookimpl above it, and must be a plain method.")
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
