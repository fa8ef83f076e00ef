"""The one way from typed text to a checked value, or to what is wrong with it, in our words.

A value is parsed first, by the shape of its type, so that `1,000` becomes 1000. Then pydantic
checks its bounds and runs the type's own validators.
"""

import inspect
import os
from collections import abc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from numbers import Real
from pathlib import Path, PurePath
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, TypeAdapter, WrapValidator
from pydantic_core import ErrorDetails, ValidationError

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.game.settings import option_fields
from oldmaid_core.game.variant import MAX_PLAYERS, MIN_PLAYERS
from oldmaid_core.reading.words import (
    AmbiguousError,
    Quoted,
    bare,
    check_length,
    find_word,
    guess,
    is_nothing,
    is_unquoted,
    items_of,
    read_integer,
    read_real,
    shown,
    spread,
    truth_of,
    typed_path,
)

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

M = TypeVar("M", bound=BaseModel)

Count = Annotated[int, Field(ge=1, le=10**12)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
TableSize = Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]

_LISTS = (list, tuple, set, frozenset, abc.Sequence, abc.Set, abc.Collection, abc.Iterable)
_OWN_READER = BeforeValidator | PlainValidator | WrapValidator
_NEEDED = {
    int: "a whole number is needed, not {}.",
    float: "a number is needed, not {}.",
    bool: "true or false is needed, not {}.",
    str: "text is needed, not {}. Put it in quotes.",
    NoneType: "no value is expected, not {}.",
}


class Mistake(NamedTuple):
    """One thing that is wrong."""

    steps: Steps
    """The keys and indexes that lead to it."""
    problem: str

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
    return error.mistakes if isinstance(error, BadValueError) else [Mistake((), str(error))]


@contextmanager
def _noting(mistakes: list[Mistake], step: str | int) -> Iterator[None]:
    """Note what is wrong with one part of a value, and go on. Past a screenful, give up."""
    try:
        yield
    except ConfigError as error:
        mistakes += [Mistake((step, *steps), problem) for steps, problem in mistakes_of(error)]
    if len(mistakes) >= MOST_REPORTED:
        raise BadValueError(mistakes)


def _translate(error: ValidationError, value: object) -> list[Mistake]:
    """What pydantic found wrong with `value`, in our words."""
    details = error.errors(include_url=False)[: 2 * MOST_REPORTED]
    found = [(_steps(each, value), each) for each in details]
    # A union complains once for each member. Those that the value was never meant for are noise.
    telling = [steps for steps, each in found if not _is_wrong_type(each)]
    mistakes = (
        Mistake(steps + mistake.steps, mistake.problem)
        for steps, each in found
        if not (_is_wrong_type(each) and any(other[: len(steps)] == steps for other in telling))
        for mistake in _mistakes_in(each)
    )
    return list(dict.fromkeys(mistakes))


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


def read_options(model: type[M], /, **typed: object) -> M:
    """A command's options, or a function's arguments, as a model. None means "not given".

    Raises a ConfigError with a line for each mistake, which names the option as `--rounds`.
    """
    try:
        return read_model({key: raw for key, raw in typed.items() if raw is not None}, model, {})
    except BadValueError as error:
        lines = []
        for mistake in error.mistakes:
            flag = [f"--{key.strip('_').replace('_', '-')}" for key in mistake.keys[:1]]
            lines.append(": ".join([*flag, *mistake.keys[1:], mistake.problem]))
        raise ConfigError("\n".join(lines)) from None


def read_value(raw: object, annotation: Any, folder: Path | None = None) -> Any:
    """What some text, or a Python value, means where an `annotation` is expected.

    Given a folder, paths start from it and come out absolute. Raises a ConfigError that says what
    is wrong, but not where it was typed.
    """
    value = _parse(raw, annotation, folder)
    if _is_open(annotation):
        return value
    # pydantic takes a config only for a type that has none of its own, hence the tuple.
    adapter = TypeAdapter(tuple[annotation], config={"arbitrary_types_allowed": True})
    try:
        return adapter.validate_python((value,))[0]
    except ValidationError as error:
        mistakes = _translate(error, (value,))
        raise BadValueError(Mistake(steps[1:], problem) for steps, problem in mistakes) from None


def read_model(
    raw: abc.Mapping[str, object],
    model: type[M],
    context: abc.Mapping[str, object],
    folders: abc.Mapping[str, Path] | None = None,
) -> M:
    """A model made from typed options, whose paths start from `folders`, which is by key.

    Raises BadValueError with the mistakes in all of them.
    """
    values, mistakes = _parse_options(raw, model, folders or {})
    try:
        made = model.model_validate(values, context=context)
    except ValidationError as error:
        known = {each.steps[:1] for each in mistakes}
        mistakes += [each for each in _translate(error, values) if each.steps[:1] not in known]
    except Exception:
        if not mistakes:  # otherwise a validator has tripped over a value that is known to be bad
            raise
    if mistakes:
        raise BadValueError(mistakes)
    return made


def _parse(raw: object, annotation: Any, folder: Path | None) -> Any:
    """From text to values of the right types, whatever their bounds."""
    kind, arguments = _parts(annotation)
    if _is_open(annotation):
        return guess(raw)
    if kind is Annotated:
        has_reader = any(isinstance(each, _OWN_READER) for each in arguments)
        return (_leniently if has_reader else _parse)(raw, arguments[0], folder)
    if kind in (Union, UnionType):
        return _union(raw, arguments, folder)
    if kind is tuple and arguments and arguments[-1] is not ...:
        return _fixed_tuple(raw, arguments, folder)
    if kind in _LISTS:
        items = _list(raw, arguments[0] if arguments else Any, folder)
        return tuple(items) if kind is tuple else items
    if kind in (dict, abc.Mapping):
        return _mapping(raw, arguments or (abc.Hashable, Any), folder)
    if raw is None and kind is not NoneType and None not in arguments:
        raise ConfigError("the value is missing.")
    if kind is Literal:
        return _choice(raw, [(choice, choice) for choice in arguments])
    if _is_a(kind, Enum):
        return _choice(raw, [(word, each) for each in kind for word in (each.value, each.name)])
    if _is_a(kind, BaseModel) and isinstance(raw, abc.Mapping):
        values, mistakes = _parse_options(raw, kind, dict.fromkeys(raw, folder))
        return _unless(mistakes, values)
    if _is_a(kind, PurePath) and isinstance(raw, str):
        return Path(os.path.abspath(typed_path(raw, folder))) if folder else typed_path(raw)
    return _scalar(raw, kind) if kind in _NEEDED else bare(raw)


def _unless(mistakes: list[Mistake], value: object) -> Any:
    if mistakes:
        raise BadValueError(mistakes)
    return value


def _parse_options(
    raw: abc.Mapping[Any, object], model: type[BaseModel], folders: abc.Mapping[str, Path | None]
) -> tuple[dict[str, Any], list[Mistake]]:
    """A model's options under their proper keys, and the mistakes in them."""
    fields = option_fields(model)
    values: dict[str, Any] = {}
    mistakes: list[Mistake] = []
    for typed, value in raw.items():
        key = find_word(str(typed), fields)
        with _noting(mistakes, typed):
            if key is None and model.model_config.get("extra") == "allow":
                values[typed] = guess(value)
            elif key is None:
                raise ConfigError(f"there is no such option. {suggestion(str(typed), fields)}")
            elif key in values:
                raise ConfigError("this is given twice.")
            elif type(value) is int is model.model_fields[fields[key]].annotation:
                values[key] = value  # a loop over seeds comes this way, and has no text to read
            else:
                values[key] = bare(value)  # so that a bad value is not also reported as missing
                parse = _leniently if _has_reader(model, fields[key]) else _parse
                annotation = model.model_fields[fields[key]].rebuild_annotation()
                values[key] = parse(value, annotation, folders.get(typed))
    return values, mistakes


def _has_reader(model: type[BaseModel], field: str) -> bool:
    """Whether one of a model's methods sees this field's value before pydantic does."""
    methods = (each.info for each in model.__pydantic_decorators__.field_validators.values())
    return any(each.mode != "after" and {field, "*"} & {*each.fields} for each in methods)


def _leniently(raw: object, annotation: Any, folder: Path | None) -> Any:
    """Leave what we cannot read, unless it is ambiguous, to the reader that its type brings."""
    try:
        return _parse(raw, annotation, folder)
    except AmbiguousError:
        raise
    except ConfigError:
        return guess(raw)


def _is_open(annotation: object) -> bool:
    """Whether an annotation says nothing that we can use."""
    is_no_type = isinstance(annotation, str | list | tuple | dict | set)
    return is_no_type or annotation in (Any, object, inspect.Parameter.empty)


def _parts(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    for alias in ("__value__", "__supertype__"):  # `type X = ...` and NewType
        if hasattr(annotation, alias):
            return _parts(getattr(annotation, alias))
    return get_origin(annotation) or annotation or NoneType, get_args(annotation)


def _kind(annotation: Any) -> Any:
    kind, arguments = _parts(annotation)
    return _kind(arguments[0]) if kind is Annotated else kind


def _item_kind(annotation: Any) -> Any:
    """What a list's items are, for the purpose of splitting text into them."""
    kind, members = _parts(annotation)
    return str if kind in (Union, UnionType) and str in map(_kind, members) else _kind(annotation)


def _is_a(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


def _union(raw: object, members: tuple[Any, ...], folder: Path | None) -> Any:
    """Text fits several types, so they are tried in our order, from the fussiest."""
    kinds = [_kind(member) for member in members]
    if isinstance(raw, Quoted) and str in kinds:
        return str(raw)
    if float in kinds and isinstance(raw, str) and ("." in raw or "," in raw):
        members = tuple(member for member in members if _kind(member) is not int)
    failures: list[list[Mistake]] = []
    for member in sorted(members, key=lambda member: _fussiness(_kind(member), raw)):
        try:
            if _kind(member) in _LISTS and (int in kinds or float in kinds):
                _refuse_doubtful_list(raw, member)
            return _parse(raw, member, folder)
        except AmbiguousError:
            raise
        except ConfigError as error:
            if _kind(member) is not NoneType:
                failures.append(mistakes_of(error))
    if inside := [mistakes for mistakes in failures if mistakes[0].steps]:
        raise BadValueError(inside[0])
    first, *others = dict.fromkeys(mistakes[0].problem for mistakes in failures)
    others = [other.replace(f"{shown(raw)} is not", "Nor is it") for other in others]
    raise ConfigError(" ".join([first, *(other[0].upper() + other[1:] for other in others)]))


def _fussiness(kind: Any, raw: object) -> int:
    """The order in which to try a union's members: those that would take anything come last."""
    if kind is type(raw) and kind is not str:
        return 0
    if kind is Literal or _is_a(kind, Enum):
        return 1
    if kind in _LISTS:
        return 2 if isinstance(raw, list | tuple) else 8
    return {NoneType: 2, int: 3, float: 4, bool: 5, str: 7}.get(kind, 6)


def _refuse_doubtful_list(raw: object, annotation: Any) -> None:
    """Where a number would do too, `12 pairs`, `2.5` or `[12]` must not become one name."""
    match raw, get_args(annotation):
        case [str(item)], [of, *_] if (
            _item_kind(of) is str and is_unquoted(item) and item.isdecimal()
        ):
            raise AmbiguousError(
                f'[{item}] is ambiguous: write {item} without brackets, or ["{item}"] for a name.'
            )
    is_doubtful = isinstance(raw, str) and not raw.isalpha() and items_of(raw) == [raw]
    if is_doubtful or raw is None or isinstance(raw, Real):
        raise ConfigError("For a list, use brackets and commas, as in [a, b].")


def _list(raw: object, annotation: Any, folder: Path | None) -> Any:
    kind = _item_kind(annotation)
    items = items_of(raw, kind)
    check_length(len(items), kind)
    values: list[object] = []
    mistakes: list[Mistake] = []
    for index, item in enumerate(items):
        with _noting(mistakes, index):
            values += [_parse(each, annotation, folder) for each in spread(item, kind)]
        check_length(len(values), kind)
    return _unless(mistakes, values)


def _fixed_tuple(raw: object, types: tuple[Any, ...], folder: Path | None) -> Any:
    if isinstance(raw, dict) and len(raw) == 1:  # `- hot: cold` is a list of two
        (raw,) = raw.items()
    items = items_of(raw, _kind(types[0]))
    if len(items) != len(types):
        raise ConfigError(f"a list of {len(types)} is needed, not of {len(items)}.")
    mistakes: list[Mistake] = []
    for index, annotation in enumerate(types):
        with _noting(mistakes, index):
            items[index] = _parse(items[index], annotation, folder)
    return _unless(mistakes, tuple(items))


def _mapping(raw: object, types: tuple[Any, ...], folder: Path | None) -> Any:
    if is_nothing(raw):
        return {}
    if not isinstance(raw, abc.Mapping):
        raise ConfigError(f"settings such as {{key: value}} are needed, not {shown(raw)}.")
    entries = {}
    mistakes: list[Mistake] = []
    for typed, value in raw.items():
        with _noting(mistakes, typed):
            if (key := _parse(typed, types[0], folder)) in entries:
                raise ConfigError("this is given twice.")
            entries[key] = _parse(value, types[1], folder)
    return _unless(mistakes, entries)


def _choice(raw: object, choices: list[tuple[Any, Any]]) -> Any:
    words = {word: meaning for word, meaning in reversed(choices) if isinstance(word, str)}
    if isinstance(raw, str) and (word := find_word(raw, words)) is not None:
        return words[word]
    value = guess(str(raw)) if isinstance(raw, str) else raw
    for spelling, meaning in choices:
        if raw is meaning or (value == spelling and type(value) is type(spelling)):
            return meaning
    names = {meaning: str(word) for word, meaning in reversed(choices)}.values()
    hint = suggestion(raw if isinstance(raw, str) else "", reversed(names))
    raise ConfigError(f"{shown(raw)} is not a choice here. {hint}")


def _scalar(raw: Any, kind: type) -> object:
    if isinstance(raw, str) and kind in (int, float):
        return read_integer(raw) if kind is int else read_real(raw)
    is_number = isinstance(raw, Real) and not isinstance(raw, bool)
    if is_number and (kind is float or (kind is int and raw % 1 == 0)):
        return kind(raw)
    if kind is bool and isinstance(raw, str | int):
        short = {"1": True, "y": True, "0": False, "n": False}
        if (truth := short.get(str(raw).lower(), truth_of(str(raw)))) is not None:
            return truth
    if kind is str and isinstance(raw, str):
        return str(raw)
    if kind is NoneType and is_nothing(raw):
        return None
    raise ConfigError(_NEEDED[kind].format(shown(raw)))
