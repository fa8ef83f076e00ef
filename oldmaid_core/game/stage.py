"""One stage of one variant: its rule and modifiers, bound to a pluggy hook."""

import inspect
import traceback
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar

import pluggy

from oldmaid_core.game.errors import (
    ConfigError,
    OldMaidError,
    PluginError,
    is_our_file,
    own_traceback,
    quoted,
    suggestion,
    summarise,
)
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, PROJECT, StageHooks
from oldmaid_core.game.rule import MODIFIER, Rule, seal, stage_of, stages_of

T = TypeVar("T")


class StageError(ConfigError):
    """A variant's settings cannot work. `stage` says which key of its file to point at."""

    def __init__(self, stage: str, problem: str, rule: Rule | None = None) -> None:
        super().__init__(f"{stage if rule is None else title(rule)}: {problem}")
        self.stage = stage
        self.problem = problem


class _InListedOrder(pluggy.PluginManager):
    """The variant says which modifier wraps which, so none can ask to go first or last."""

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        options = super().parse_hookimpl_opts(plugin, name)
        return options and {**options, "tryfirst": False, "trylast": False}


class Stage:
    """Asks a stage's hook, and names the rule when that goes wrong."""

    def __init__(self, stage: str, rule: Rule, modifiers: Sequence[Rule] = ()) -> None:
        self.name = stage
        self.hook = HOOK_OF_STAGE[stage]
        self.rules = (rule, *(each for each in modifiers if stage in stages_of(type(each))))
        self._call = self._bind()

    @property
    def untabulable(self) -> Rule | None:
        """The first rule or modifier here that makes no `tabulable` promise."""
        return next((rule for rule in self.rules if not rule.tabulable), None)

    def ask(self, *arguments: object) -> Any:
        """The unchecked answer, given all the hook's arguments in order."""
        try:
            return self._call(*arguments)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    def expect(self, kind: type[T], *arguments: object) -> T:
        """The answer, which must be an instance of `kind`."""
        answer = self.ask(*arguments)
        if not isinstance(answer, kind):
            raise self.illegal(f"answered {quoted(answer)}, where a {kind.__name__} is needed.")
        return answer

    def listed(self, answer: Any) -> tuple[Any, ...]:
        """The items of an answer. Reading a generator runs the rule's code, which may raise."""
        if type(answer) is list or type(answer) is tuple:
            return tuple(answer)
        if not hasattr(answer, "__iter__") or isinstance(answer, dict | str):
            raise self.illegal(f"gave {quoted(answer)}, where a list is needed.")
        try:
            return tuple(answer)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    def illegal(self, problem: str) -> PluginError:
        """The error for an answer that breaks the hook's contract."""
        return PluginError(f"{self._titles()}: {self.hook} {problem}")

    def _bind(self) -> Callable[..., Any]:
        manager = _InListedOrder(PROJECT)
        manager.add_hookspecs(StageHooks)
        caller = getattr(manager.hook, self.hook)
        names = caller.spec.argnames
        for number, rule in enumerate(self.rules):
            # pluggy refuses a plugin that equals another, as one modifier listed twice would.
            plugin = SimpleNamespace(number=number, **{self.hook: getattr(rule, self.hook)})
            self._check_arguments(rule, names)
            seal(rule)
            try:
                manager.register(plugin, name=f"{rule.name} ({number + 1})")
            except pluggy.PluginValidationError as error:
                raise PluginError(f"{title(rule)}: {self.hook} cannot be used. {error}") from None
        if len(self.rules) > 1:
            return lambda *arguments: caller(**dict(zip(names, arguments, strict=True)))
        # With nothing to wrap it, a direct call gives pluggy's answer in a tenth of the time.
        (only,) = caller.get_hookimpls()
        function: Callable[..., Any] = only.function
        if only.argnames == names:
            return function
        places = [names.index(name) for name in only.argnames]
        return lambda *arguments: function(*[arguments[at] for at in places])

    def _check_arguments(self, rule: Rule, names: Sequence[str]) -> None:
        for name, argument in inspect.signature(getattr(rule, self.hook)).parameters.items():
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
        by_code = {getattr(getattr(rule, self.hook), "__code__", None): rule for rule in self.rules}
        raiser = next((by_code[code] for code in reversed(codes) if code in by_code), None)
        # A rule may refuse its own options. Passing nonsense to Card.parse is a fault in the rule.
        if isinstance(error, ConfigError) and not is_our_file(codes[-1].co_filename):
            return StageError(self.name, str(error), raiser)
        who = title(raiser) if raiser else self._titles()
        return PluginError(f"{who}: {self.hook} raised {summarise(error)}\n{own_traceback(error)}")

    def _titles(self) -> str:
        return " with ".join(map(title, self.rules))


def title(rule: Rule) -> str:
    """How a message names a rule: `pickup rule "draw_onward"` or `modifier "multiply"`."""
    stage = stage_of(type(rule))
    return f'{stage if stage == MODIFIER else f"{stage} rule"} "{rule.name}"'
