"""What is wrong inside one value, in our words rather than pydantic's."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.reading.words import AmbiguousError, shown

MOST_REPORTED = 20

Steps = tuple[str | int, ...]

_BOUNDS = {
    "greater_than_equal": "is too small: it must be at least {ge}.",
    "greater_than": "is too small: it must be more than {gt}.",
    "less_than_equal": "is past the limit: it must be at most {le}.",
    "less_than": "is too large: it must be less than {lt}.",
    "multiple_of": "will not do: it must be a multiple of {multiple_of}.",
    "finite_number": "is not a finite number.",
}


class Mistake(NamedTuple):
    """One thing that is wrong."""

    steps: Steps
    """The keys and indexes that lead to it."""
    problem: str
    is_ambiguous: bool = False

    @property
    def keys(self) -> list[str]:
        """The steps that have a name."""
        return [step for step in self.steps if isinstance(step, str)]


class BadValueError(ConfigError):
    """All the mistakes in a value."""

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = list(mistakes)[:MOST_REPORTED]
        super().__init__(self.mistakes)

    def __str__(self) -> str:
        return " ".join(": ".join([*each.keys, each.problem]) for each in self.mistakes)


def mistakes_of(error: ConfigError) -> list[Mistake]:
    """Any of our errors as a list of mistakes."""
    if isinstance(error, BadValueError):
        return error.mistakes
    return [Mistake((), str(error), isinstance(error, AmbiguousError))]


def translate(error: ValidationError, value: object) -> list[Mistake]:
    """What pydantic found wrong with `value`, in our words."""
    details = error.errors(include_url=False)[: 2 * MOST_REPORTED]
    found = [(_steps(each, value), each) for each in details]
    # A union complains once for each member. Those that the value was never meant for are noise.
    telling = [steps for steps, each in found if not _is_wrong_type(each)]
    return list(
        dict.fromkeys(
            mistake._replace(steps=steps + mistake.steps)
            for steps, each in found
            if not (_is_wrong_type(each) and any(other[: len(steps)] == steps for other in telling))
            for mistake in _mistakes_in(each)
        )
    )


def _is_wrong_type(details: ErrorDetails) -> bool:
    return details["type"].endswith("_type") or details["type"] == "literal_error"


def _steps(details: ErrorDetails, value: object) -> Steps:
    """An error's place, without the names that pydantic gives to the members of a union."""
    steps = []
    for step in details["loc"]:
        if isinstance(value, dict) and (step in value or str(step).isidentifier()):
            steps.append(step)
            value = value.get(step)
        elif isinstance(step, int):
            steps.append(step)
            value = value[step] if isinstance(value, list | tuple) and step < len(value) else None
    return tuple(steps)


def _mistakes_in(details: ErrorDetails) -> list[Mistake]:
    kind, context, value = details["type"], details.get("ctx", {}), details["input"]
    if isinstance(error := context.get("error"), ConfigError):
        return mistakes_of(error)
    if kind in _BOUNDS:
        problem = f"{value} {_BOUNDS[kind].format(**context)}"
    elif kind == "missing":
        problem = "this is needed, and has no default."
    elif kind in ("value_error", "assertion_error"):
        problem = str(error) or f"{shown(value)} is refused."
    else:
        problem = f"{shown(value)} will not do. {details['msg']}."
    return [Mistake((), problem)]
