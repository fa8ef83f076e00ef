"""The options of a rule or a strategy, read from its fields or from its `__init__`."""

import inspect
import json
import types
import typing
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from oldmaid_core.game.cards import Card, Rank
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.report.wording import listed

_TYPES: dict[object, str] = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    str: "text",
    Card: "card",
    Rank: "rank",
    Path: "path",
    type(None): "null",
    Any: "anything",
}
_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


class Option(NamedTuple):
    """One option, in words."""

    name: str
    takes: str
    """Empty if the option has no annotation."""
    default: str | None
    """None if the option is required."""
    meaning: str


def rule_options(rule: type[Rule]) -> list[Option]:
    """A rule's fields."""
    return [_option(field.alias or name, field) for name, field in rule.model_fields.items()]


def strategy_options(strategy: type[Strategy]) -> list[Option]:
    """The keyword arguments of a strategy's `__init__`."""
    hints = {}
    with suppress(Exception):  # an annotation may be any text, or be only for type checkers
        hints = typing.get_type_hints(strategy.__init__, include_extras=True)
    options = []
    for each in list(inspect.signature(strategy.__init__).parameters.values())[1:]:
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            default = ... if each.default is each.empty else each.default
            field = FieldInfo.from_annotated_attribute(hints.get(each.name, Any), default)
            options.append(_option(each.name, field))
    return options


def _option(name: str, field: FieldInfo) -> Option:
    default = None if field.is_required() else _default(field)
    takes = "" if field.annotation is Any else _type_words(field.annotation)
    return Option(name, _bounded(takes, field.metadata), default, field.description or "")


def _default(field: FieldInfo) -> str:
    try:
        return _as_typed(field.get_default(call_default_factory=True))
    except ValueError:
        return "worked out from the other options"


def _type_words(annotation: Any) -> str:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        field = FieldInfo.from_annotation(annotation)
        return _bounded(_type_words(field.annotation), field.metadata)
    if origin in (Union, types.UnionType):
        return ", or ".join(map(_type_words, inner))
    if origin is Literal or (isinstance(annotation, type) and issubclass(annotation, Enum)):
        return listed(map(_as_typed, inner or annotation), "or")
    if isinstance(origin, type) and issubclass(origin, Iterable) and inner[1:] in ((), (...,)):
        return f"[{_type_words(inner[0] if inner else Any)}, ...]"
    known = _TYPES.get(annotation) if isinstance(annotation, type) else None
    return known or str(getattr(annotation, "__name__", annotation))


def _bounded(words: str, constraints: Iterable[object]) -> str:
    bounds = {
        key: getattr(each, key)
        for each in constraints
        for key in _BOUNDS
        if getattr(each, key, None) is not None
    }
    return " ".join([words, *(f"{_BOUNDS[key]} {bounds[key]}" for key in _BOUNDS if key in bounds)])


def _as_typed(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_typed, value))}]"
    if isinstance(value, Enum):
        return _as_typed(value.value)
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value) or '""'
