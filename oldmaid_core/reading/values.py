"""The one way from typed text to a checked value, or to what is wrong with it, in our words.

pydantic validates a value twice. The first time, each part of its type is swapped for our reader
of that part, so that `1,000` becomes 1000. The second time, the real type checks its bounds and
runs its own validators.
"""

import inspect
import os
from collections import abc
from collections.abc import Iterable
from enum import Enum
from functools import partial
from numbers import Real
from pathlib import Path, PurePath
from types import GenericAlias, NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    SupportsInt,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import ErrorDetails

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
_MAPPINGS = (dict, abc.Mapping)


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
    return value if _is_open(annotation) else _validate(value, annotation)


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
        mistakes += [each for each in translate(error, values) if each.steps[:1] not in known]
    except Exception:
        if not mistakes:  # otherwise a validator has tripped over a value that is known to be bad
            raise
    if mistakes:
        raise BadValueError(mistakes)
    return made


def _validate(value: object, annotation: Any) -> Any:
    # pydantic takes a config only for a type that has none of its own, hence the tuple.
    config = ConfigDict(arbitrary_types_allowed=True)
    adapter = TypeAdapter(tuple[annotation], config=config)
    try:
        return adapter.validate_python((value,))[0]
    except ValidationError as error:
        mistakes = translate(error, (value,))
        raise BadValueError(each._replace(steps=each.steps[1:]) for each in mistakes) from None


def _parse(raw: object, annotation: Any, folder: Path | None) -> Any:
    """The first validation: from text to values of the right types, whatever their bounds."""
    kind, arguments = _parts(annotation)
    if kind is Annotated and not _has_own_reader(arguments):
        return _parse(raw, arguments[0], folder)
    if kind in (Annotated, *_LISTS, *_MAPPINGS):
        return _validate(raw, _with_readers(annotation, folder))
    return _read_one(raw, annotation, folder)


def _with_readers(annotation: Any, folder: Path | None) -> Any:
    """A type of the same shape, in which each part is validated by our reader of it."""
    kind, arguments = _parts(annotation)
    inner = partial(_with_readers, folder=folder)
    if kind is Annotated and _has_own_reader(arguments):
        return Annotated[inner(arguments[0]), WrapValidator(_leniently)]
    if kind is tuple and arguments and arguments[-1] is not ...:
        fixed = GenericAlias(tuple, tuple(map(inner, arguments)))
        return Annotated[fixed, BeforeValidator(lambda raw: _fixed_items(raw, arguments))]
    if kind in _LISTS:
        item = arguments[0] if arguments else Any
        shape = (
            GenericAlias(tuple, (inner(item), ...))
            if kind is tuple
            else GenericAlias(list, inner(item))
        )
        return Annotated[shape, BeforeValidator(lambda raw: _items(raw, _item_kind(item)))]
    if kind in _MAPPINGS:
        entries = GenericAlias(dict, tuple(map(inner, arguments or (abc.Hashable, Any))))
        return Annotated[entries, WrapValidator(_entries)]
    return Annotated[Any, PlainValidator(lambda raw: _parse(raw, annotation, folder))]


def _has_own_reader(metadata: tuple[Any, ...]) -> bool:
    readers = BeforeValidator | PlainValidator | WrapValidator
    return any(isinstance(each, readers) for each in metadata)


def _read_one(raw: object, annotation: Any, folder: Path | None) -> Any:
    kind, arguments = _parts(annotation)
    if _is_open(annotation):
        return guess(raw)
    if kind in (Union, UnionType):
        return _union(raw, arguments, folder)
    if raw is None and kind is not NoneType and None not in arguments:
        raise ConfigError("the value is missing.")
    if kind is Literal:
        return _choice(raw, [(choice, choice) for choice in arguments])
    if _is_a(kind, Enum):
        return _choice(raw, [(word, each) for each in kind for word in (each.value, each.name)])
    if _is_a(kind, BaseModel) and isinstance(raw, abc.Mapping):
        values, mistakes = _parse_options(raw, kind, dict.fromkeys(raw, folder))
        if mistakes:
            raise BadValueError(mistakes)
        return values
    if _is_a(kind, PurePath) and isinstance(raw, str):
        return Path(os.path.abspath(typed_path(raw, folder))) if folder else typed_path(raw)
    return _SCALARS.get(kind, bare)(raw)


def _parse_options(
    raw: abc.Mapping[Any, object], model: type[BaseModel], folders: abc.Mapping[str, Path | None]
) -> tuple[dict[str, Any], list[Mistake]]:
    """A model's options under their proper keys, and the mistakes in them."""
    fields = option_fields(model)
    values: dict[str, Any] = {}
    mistakes: list[Mistake] = []
    for typed, value in raw.items():
        key = find_word(str(typed), fields)
        try:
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
                values[key] = _parse(value, _annotation(model, fields[key]), folders.get(typed))
        except ConfigError as error:
            mistakes += [each._replace(steps=(typed, *each.steps)) for each in mistakes_of(error)]
        if len(mistakes) >= MOST_REPORTED:
            break
    return values, mistakes


def _annotation(model: type[BaseModel], field: str) -> Any:
    """A field's type, marked as having its own reader if a method of the model is one."""
    annotation = model.model_fields[field].rebuild_annotation()
    for each in model.__pydantic_decorators__.field_validators.values():
        if each.info.mode != "after" and {field, "*"} & {*each.info.fields}:
            return Annotated[annotation, BeforeValidator(each.func)]
    return annotation


def _leniently(raw: object, read: abc.Callable[[object], Any]) -> Any:
    """Leave what we cannot read, unless it is ambiguous, to the reader that its type brings."""
    try:
        return read(raw)
    except ValidationError as error:
        if _is_ambiguous(translate(error, raw)):
            raise
        return guess(raw)


def _is_ambiguous(mistakes: list[Mistake]) -> bool:
    return any(each.is_ambiguous and not each.steps for each in mistakes)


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
        except ConfigError as error:
            if _is_ambiguous(mistakes_of(error)):
                raise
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


def _items(raw: object, kind: object) -> list[object]:
    typed = items_of(raw, kind)
    check_length(len(typed), kind)
    items: list[object] = []
    for index, item in enumerate(typed):
        try:
            items += spread(item, kind)
        except ConfigError as error:
            raise BadValueError([Mistake((index,), str(error))]) from None
        check_length(len(items), kind)
    return items


def _fixed_items(raw: object, types: tuple[Any, ...]) -> list[object]:
    if isinstance(raw, dict) and len(raw) == 1:  # `- hot: cold` is a list of two
        (raw,) = raw.items()
    items = items_of(raw, _kind(types[0]))
    if len(items) != len(types):
        raise ConfigError(f"a list of {len(types)} is needed, not of {len(items)}.")
    return items


def _entries(raw: object, read: abc.Callable[[object], Any]) -> Any:
    if is_nothing(raw):
        return {}
    if not isinstance(raw, abc.Mapping):
        raise ConfigError(f"settings such as {{key: value}} are needed, not {shown(raw)}.")
    entries = read(raw)
    if len(entries) < len(raw):
        raise ConfigError("one of these keys is given twice.")
    return entries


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


def _integer(raw: object) -> int:
    if isinstance(raw, str):
        return read_integer(raw)
    is_whole = isinstance(raw, Real) and not isinstance(raw, bool) and raw % 1 == 0
    if is_whole and isinstance(raw, SupportsInt):
        return int(raw)
    raise ConfigError(f"a whole number is needed, not {shown(raw)}.")


def _real(raw: object) -> float:
    if isinstance(raw, str):
        return read_real(raw)
    if isinstance(raw, Real) and not isinstance(raw, bool):
        return float(raw)
    raise ConfigError(f"a number is needed, not {shown(raw)}.")


def _boolean(raw: object) -> bool:
    if isinstance(raw, str | int):
        short = {"1": True, "y": True, "0": False, "n": False}
        if (truth := short.get(str(raw).lower(), truth_of(str(raw)))) is not None:
            return truth
    raise ConfigError(f"true or false is needed, not {shown(raw)}.")


def _text(raw: object) -> str:
    if not isinstance(raw, str):
        raise ConfigError(f"text is needed, not {shown(raw)}. Put it in quotes.")
    return str(raw)


def _nothing(raw: object) -> None:
    if not is_nothing(raw):
        raise ConfigError(f"no value is expected, not {shown(raw)}.")


_SCALARS: dict[Any, abc.Callable[[object], Any]] = {
    int: _integer,
    float: _real,
    bool: _boolean,
    str: _text,
    NoneType: _nothing,
}
