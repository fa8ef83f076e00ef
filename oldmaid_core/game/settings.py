"""Settings as plain data, under the keys that a variant file has."""

from collections.abc import Set
from functools import partial
from typing import Any

from pydantic import AliasChoices, BaseModel

from oldmaid_core.game.rule import Rule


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


def read_only(data: Any) -> Any:
    """A copy of plain data with tuples for its lists, and mappings that refuse changes."""
    if isinstance(data, dict):
        return _ReadOnly({key: read_only(value) for key, value in data.items()})
    return tuple(map(read_only, data)) if isinstance(data, list) else data


class _ReadOnly(dict[str, Any]):
    """Unlike a `MappingProxyType`, this can be pickled, copied and written as JSON."""

    def _refuse(self, *arguments: object, **options: object) -> Any:
        raise TypeError("the settings are read-only")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _ReadOnly, (dict(self),)
