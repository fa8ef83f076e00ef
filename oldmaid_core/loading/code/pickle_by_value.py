"""Pickling the user's own classes and modules by value, with cloudpickle."""

import gc
import hashlib
import inspect
import io
import marshal
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import _lru_cache_wrapper, cache, cached_property, lru_cache, partial
from operator import attrgetter
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from oldmaid_core.game.errors import ConfigError, summarise
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.loading.code.source import NEVER_SHADOWED, PACKAGE_PREFIX, is_installed

_INCIDENTAL = {
    "__firstlineno__",
    "__slotnames__",
    "__pydantic_core_schema__",
    "__pydantic_serializer__",
    "__pydantic_validator__",
}
"""Attributes of a class that can differ between sessions when its code does not."""

_NEWER_MEMBERS = {
    "behaviour_version",
    "needs_next_in_turn",
    "never_swaps",
    "plays_agreed_rounds",
    "may_end_round",
    "drops_losers",
}
"""Of `Rule`. pydantic lists them in each subclass, whose stored digest must stay as it is."""

_ADDRESS_OF_CLASS = re.compile(r"(?<=\w):\d{9,}$")
"""How pydantic ends its name for a Rule."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        self.last = value
        if isinstance(value, CodeType):  # cloudpickle would drop the file's name from tracebacks
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, staticmethod | classmethod) and f"{PROJECT}_impl" in vars(value):
            return type(value), (value.__func__,), vars(value)  # with the mark of `@hookimpl`
        if isinstance(value, cached_property):  # before Python 3.12 it has a lock
            return type(value), (value.func,), _attributes(value, without="lock")
        if type(value) is _lru_cache_wrapper and not _is_importable(value):
            size, typed = value.cache_info().maxsize, value.cache_parameters()["typed"]
            state = _attributes(value, without="cache_parameters")
            return _with_empty_cache, (_function_in(value), size, typed), state
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple):
            # cloudpickle gives a class a random id, by which a second load would alter the class
            # that the first one made. Without it, each load makes a class of its own.
            arguments = tuple(None if _is_id(each) else each for each in reduced[1])
            # A Rule that is defined in a function keeps all of that function's variables.
            if len(reduced) > 2:
                reduced[2][0].pop("__pydantic_parent_namespace__", None)
            return (reduced[0], arguments, *reduced[2:])
        return reduced


class _Fingerprint(_Pickler):
    """Leaves out what differs between two sessions: where code was typed, and the order of sets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: set[str] = set()

    def persistent_id(self, value: object) -> object:
        if isinstance(value, CodeType):
            self.files.add(value.co_filename)
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if type(value) is str:  # or pickle would record which equal strings are one object
            return _ADDRESS_OF_CLASS.sub("", value).encode(errors="backslashreplace")
        if isinstance(value, dict) and "__module__" in value:  # the body of a class
            if "__class_vars__" in value:
                value = value | {"__class_vars__": value["__class_vars__"] - _NEWER_MEMBERS}
            return [item for item in value.items() if item[0] not in _INCIDENTAL]
        return sorted(value, key=repr) if isinstance(value, set | frozenset) else None


def pickle_class(item: Any, name: str) -> tuple[bytes, str, list[str]]:
    """A pickle of a class with all the user's code that it needs, its digest, and its files."""
    getattr(item, "__signature__", None)  # pydantic adds it to a Rule at the first look
    data, summary = io.BytesIO(), io.BytesIO()
    pickler, fingerprint = _Pickler(data), _Fingerprint(summary)
    try:
        _dump(pickler, item, _is_local)
    except Exception as error:
        raise ConfigError(
            f"{name} cannot be sent to a worker, because of {_path_to(pickler.last, item, name)} "
            f"({summarise(error)}). Make that inside a method, such as __init__."
        ) from None
    _dump(fingerprint, item, _is_local)
    digest = hashlib.sha256(summary.getvalue()).hexdigest()
    return data.getvalue(), digest, sorted(fingerprint.files)


def dumps(value: object) -> bytes:
    """Like `pickle.dumps`, but the classes of bots' files and notebooks are in the pickle."""
    data = io.BytesIO()
    _dump(_Pickler(data), value, lambda name, _: name.startswith(PACKAGE_PREFIX))
    return data.getvalue()


def _dump(pickler: _Pickler, value: object, by_value: Callable[[str, ModuleType], bool]) -> None:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType) and name not in already and by_value(name, module)
        if module.__name__ == name
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler.dump(value)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_local(name: str, module: ModuleType) -> bool:
    """Whether a module is the user's own. A worker may not find it, or may find a later version."""
    if name.partition(".")[0] in NEVER_SHADOWED:
        return False
    file = str(vars(module).get("__file__"))
    return file.endswith(".py") and not file.startswith(_library_folders(*sys.path))


@cache
def _library_folders(*folders: str) -> tuple[str, ...]:
    """Those into which packages have been installed."""
    return tuple(
        os.path.join(os.path.abspath(folder), "")
        for folder in folders
        if is_installed(folder) or any(Path(folder).glob("*.dist-info"))
    )


def _attributes(value: object, without: str) -> dict[str, Any]:
    return {name: each for name, each in vars(value).items() if name != without}


def _is_importable(cached: Any) -> bool:
    """Whether a worker finds this very function by its name, as it does a library's."""
    with suppress(AttributeError, KeyError):
        if cached.__module__ not in ("__main__", *cloudpickle.list_registry_pickle_by_value()):
            return attrgetter(cached.__qualname__)(sys.modules[cached.__module__]) is cached
    return False


def _function_in(cached: object) -> object:
    """What a cache calls. Its `__wrapped__` is another function, if `@wraps` is above `@cache`."""
    held = filter(callable, reversed(gc.get_referents(cached)))
    return next(it for it in held if not (isinstance(it, type) and it.__module__ == "functools"))


def _with_empty_cache(function: Callable[..., object], size: int | None, typed: bool) -> object:
    return lru_cache(size, typed)(function)


def _is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))


def _path_to(culprit: object, item: object, name: str) -> str:
    """How `item` reaches what could not be pickled, such as `Mine.pick -> LOCK`."""
    queue, seen = deque([(name, item)]), {id(item)}
    while queue and len(seen) < 100_000:
        path, value = queue.popleft()
        if value is culprit:
            return path
        with suppress(Exception):  # any object may refuse to be looked into
            for step, part in _parts(value):
                if id(part) not in seen:
                    seen.add(id(part))
                    queue.append((path + step, part))
    return f"a {type(culprit).__name__} that it uses"


def _parts(value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, partial):
        yield from [("", value.func), *((f"({key}=...)", v) for key, v in value.keywords.items())]
    elif type(value) in (_lru_cache_wrapper, staticmethod, classmethod):
        yield "", value.__wrapped__
    elif isinstance(value, cached_property):
        yield "", value.func
    elif inspect.isfunction(value):
        used = inspect.getclosurevars(value)
        yield from ((f" -> {key}", v) for key, v in {**used.globals, **used.nonlocals}.items())
    elif isinstance(value, dict):
        yield from ((f"[{key!r}]", part) for key, part in value.items())
    elif isinstance(value, list | tuple):
        yield from ((f"[{index}]", part) for index, part in enumerate(value))
    elif not isinstance(value, ModuleType) or _is_local(value.__name__, value):
        for owner in value.__mro__ if isinstance(value, type) else [value]:
            yield from ((f".{key}", v) for key, v in getattr(owner, "__dict__", {}).items())
