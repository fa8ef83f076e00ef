"""One stage of one variant: its rule and its modifiers, registered with pluggy."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pluggy

from oldmaid_core.game.annotations import signature
from oldmaid_core.game.answers import plain
from oldmaid_core.game.errors import (
    ConfigError,
    OldMaidError,
    PluginError,
    is_our_file,
    quoted,
    raised,
    suggestion,
)
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, StageHooks
from oldmaid_core.game.rule import (
    MODIFIER,
    Rule,
    hook_methods,
    hook_options,
    seal,
    stage_of,
    stages_of,
)

T = TypeVar("T")


class StageError(ConfigError):
    """A variant's settings cannot work. `stage` says which key of its file to point at."""

    def __init__(self, stage: str, problem: str, rule: Rule | None = None) -> None:
        super().__init__(f"{stage if rule is None else title(rule)}: {problem}")
        self.stage = stage
        self.problem = problem


class _Plugin:
    """One method of a rule. pluggy would refuse the rule itself if a variant listed it twice."""

    def __init__(self, rule: Rule, name: str) -> None:
        self.kind = type(rule)
        setattr(self, name, getattr(rule, name))


class RuleManager(pluggy.PluginManager):
    """The plugin manager of one variant. It holds only the rules that the variant has chosen."""

    def __init__(self) -> None:
        super().__init__(PROJECT)
        self.add_hookspecs(StageHooks)

    def parse_hookimpl_opts(self, plugin: Any, name: str) -> Any:
        """The variant says which modifier wraps which, so none can ask to go first or last."""
        options = hook_options(plugin.kind, name) if name in vars(plugin) else None
        return options and {**options, "tryfirst": False, "trylast": False}


class Stage:
    """A rule and the modifiers that wrap it.

    Call its hook inside `with stage:`, so that an exception names the rule that raised it.
    """

    def __init__(
        self,
        name: str,
        rule: Rule,
        modifiers: Sequence[Rule] = (),
        manager: RuleManager | None = None,
    ) -> None:
        manager = manager or RuleManager()
        self.name = name
        self.hook = HOOK_OF_STAGE[name]
        self.hooks: Any = manager.hook
        self.rules = (rule, *(each for each in modifiers if name in stages_of(type(each))))
        self.untabulable = next((each for each in self.rules if not each.tabulable), None)
        """The first rule or modifier here that makes no `tabulable` promise."""
        self._rule_of_code: dict[object, Rule] = {}
        for each in self.rules:
            seal(each)
            for method in hook_methods(type(each)):
                if method.stage == name:
                    self._register(manager, each, method.name)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is not None and isinstance(error, Exception | SystemExit):
            raise self._failure(error) from error

    def checked(self, answer: object, kind: type[T]) -> T:
        """An answer that should be an instance of `kind`."""
        value = answer if type(answer) is kind else plain(answer)
        if not isinstance(value, kind):
            raise self.illegal(f"answered {quoted(answer)}, where a {kind.__name__} is needed.")
        return value

    def listed(self, answer: Any) -> tuple[Any, ...]:
        """The items of an answer that should be a list."""
        if isinstance(answer, list | tuple):
            return tuple(answer)
        items = plain(answer)
        if not hasattr(items, "__iter__") or isinstance(items, dict | str):
            raise self.illegal(f"gave {quoted(answer)}, where a list is needed.")
        with self:  # reading a generator runs the rule's code
            return tuple(items)

    def illegal(self, problem: str) -> PluginError:
        """The error for an answer that breaks the hook's contract."""
        return PluginError(f"{self._titles()}: {self.hook} {problem}")

    def _register(self, manager: RuleManager, rule: Rule, name: str) -> None:
        method = getattr(rule, name)
        self._check_arguments(rule, method)
        self._rule_of_code[getattr(method, "__code__", None)] = rule
        try:
            manager.register(_Plugin(rule, name), f"{rule.name} ({len(manager.get_plugins())})")
        except pluggy.PluginValidationError as error:
            raise PluginError(f"{title(rule)}: {self.hook} cannot be used. {error}") from None

    def _check_arguments(self, rule: Rule, method: Callable[..., object]) -> None:
        names = getattr(self.hooks, self.hook).spec.argnames
        for name, argument in signature(method).parameters.items():
            required = argument.default is argument.empty
            if name in names and (not required or argument.kind is argument.KEYWORD_ONLY):
                # pluggy would pass nothing, and the rule would get its default in silence.
                problem = f"must take `{name}` as a plain argument, with no default."
            elif name not in names and required and argument.kind is argument.POSITIONAL_OR_KEYWORD:
                problem = f"is not given `{name}`. {suggestion(name, names)}"
            else:
                continue
            raise PluginError(f"{title(rule)}: {self.hook} {problem}")

    def _failure(self, error: BaseException) -> OldMaidError:
        codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
        raiser = next(filter(None, map(self._rule_of_code.get, reversed(codes))), None)
        # A rule may refuse its own options. Passing nonsense to Card.parse is a fault in the rule.
        if isinstance(error, ConfigError) and not is_our_file(codes[-1].co_filename):
            return StageError(self.name, str(error), raiser)
        who = title(raiser) if raiser else self._titles()
        return PluginError(f"{who}: {self.hook} {raised(error)}")

    def _titles(self) -> str:
        return " with ".join(map(title, self.rules))


def title(rule: Rule) -> str:
    """How a message names a rule: `pickup rule "draw_onward"` or `modifier "multiply"`."""
    stage = stage_of(type(rule))
    return f'{stage if stage == MODIFIER else f"{stage} rule"} "{rule.name}"'
