"""What is installed: the lines of `oldmaid list`, and what `oldmaid show` says of a name."""

import inspect
import json
import types
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from oldmaid_core.game.cards import Card, Rank
from oldmaid_core.game.errors import ConfigError, OldMaidError, warn
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.rule import MODIFIER, stages_of
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.strategies import option_type, parameters_of
from oldmaid_core.loading.lookup import resolve
from oldmaid_core.loading.plugins import KINDS, STRATEGY, TOURNAMENT, VARIANT, Offer
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import TOURNAMENT_KEYS, Reference
from oldmaid_core.loading.variants.file import read_variant
from oldmaid_core.report.text import as_csv, as_json, as_table, filled, listed, plural
from oldmaid_core.tournament.arguments import read_tournament

_TO_FILL_IN = "..."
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

_RULE = "rule"
_NARROWEST_SUMMARY = 30


def noun(offer: Offer) -> str:
    """What kind of thing it is: `dealer rule`, `bot`, `variant`."""
    if offer.kind in STAGES:
        return f"{offer.kind} rule"
    return "bot" if offer.kind == STRATEGY else offer.kind


def a_noun(offer: Offer) -> str:
    """`a bot`, `an interlude rule`."""
    return f"{'an' if noun(offer)[0] in 'aeiou' else 'a'} {noun(offer)}"


def paragraphs_of(kind: type) -> list[str]:
    """A class's own docstring, each paragraph on one line. A parent's would be about the parent."""
    paragraphs = inspect.cleandoc(kind.__doc__ or "").split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph]


def reference_page(offer: Offer, registry: Registry, width: int | None = None) -> str:
    """What it does, its options, and how to use it."""
    title = f"{offer.name}: {a_noun(offer)}, from {offer.origin}"
    if offer.kind == TOURNAMENT:
        return "\n\n".join(
            [title, _settings(offer.name, registry, width), f"  oldmaid run {offer.name}"]
        )
    options = _options(offer)
    about = paragraphs_of(offer.item)
    if offer.kind == MODIFIER:
        about.append(f"It wraps {listed(stages_of(offer.item))}.")
    blocks = [filled(paragraph, width, "  ") for paragraph in about]
    lines = [line for option in options.items() for line in _option_lines(*option, width)]
    blocks.append("\n".join(["  Options:", *lines]) if options else "  It has no options.")
    return "\n\n".join([title, *blocks, f"  {_usage(offer, options)}"])


def _option_lines(name: str, field: FieldInfo, width: int | None) -> list[str]:
    default = "required" if field.is_required() else f"default: {_default(field)}"
    takes = _bounded("" if field.annotation is Any else _type_words(field.annotation), field)
    return [
        filled(f"{name}: {field.description}" if field.description else name, width, " " * 4),
        filled(f"{takes}; {default}" if takes else default, width, " " * 6),
    ]


def _usage(offer: Offer, options: Mapping[str, FieldInfo]) -> str:
    """With every option that is required, or else with the one that is shortest to write."""
    shown = [(name, _TO_FILL_IN) for name, field in options.items() if field.is_required()]
    if not shown and options:
        defaults = [(name, _default(field)) for name, field in options.items()]
        shown = [min(defaults, key=lambda option: len(option[1]))]
    if offer.kind == STRATEGY:
        return f"As a bot: --bot {offer.name}" + "".join(f":{key}={value}" for key, value in shown)
    keys = "".join(f", {key}: {value}" for key, value in shown)
    choice = f"{{rule: {offer.name}{keys}}}" if keys else offer.name
    line = f"modifiers: [{choice}]" if offer.kind == MODIFIER else f"{offer.kind}: {choice}"
    return f"In a variant file, {line}"


def _settings(name: str, registry: Registry, width: int | None) -> str:
    tournament = read_tournament(Reference(name), registry)
    lines = []
    for key in TOURNAMENT_KEYS[1:]:
        value = getattr(tournament, key)
        if value is not False and value not in (None, ()):
            text = ", ".join(each.text for each in value) if isinstance(value, tuple) else value
            lines.append(filled(f"{key}: {text}", width, "  "))
    return "\n".join(lines)


def _options(offer: Offer) -> dict[str, FieldInfo]:
    """A rule's fields, or the keyword arguments of a strategy's `__init__`."""
    if offer.kind != STRATEGY:
        return {each.alias or name: each for name, each in offer.item.model_fields.items()}
    options = {}
    for name, each in parameters_of(offer.item.__init__).items():
        if each.kind is not each.VAR_KEYWORD:
            default = ... if each.default is each.empty else each.default
            annotation: Any = option_type(offer.item, name)
            options[name] = FieldInfo.from_annotated_attribute(annotation, default)
    return options


def _default(field: FieldInfo) -> str:
    try:
        return _as_typed(field.get_default(call_default_factory=True))
    except ValueError:
        return "worked out from the other options"


def _type_words(annotation: Any) -> str:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        field = FieldInfo.from_annotation(annotation)
        return _bounded(_type_words(field.annotation), field)
    if origin in (Union, types.UnionType):
        return ", or ".join(map(_type_words, inner))
    if origin is Literal or (isinstance(annotation, type) and issubclass(annotation, Enum)):
        return listed(map(_as_typed, inner or annotation), "or")
    if isinstance(origin, type) and issubclass(origin, Mapping) and inner:
        return f"{{{': '.join(map(_type_words, inner))}, ...}}"
    if isinstance(origin, type) and issubclass(origin, Iterable):
        is_fixed = inner[1:] not in ((), (...,))
        items = map(_type_words, inner) if is_fixed else [_type_words((*inner, Any)[0]), "..."]
        return f"[{', '.join(items)}]"
    known = _TYPES.get(annotation) if isinstance(annotation, type) else None
    return known or str(getattr(annotation, "__name__", annotation))


def _bounded(words: str, field: FieldInfo) -> str:
    bounds = {
        key: getattr(each, key)
        for each in field.metadata
        for key in _BOUNDS
        if getattr(each, key, None) is not None
    }
    limits = "".join(f" {_BOUNDS[key]} {bounds[key]}" for key in _BOUNDS if key in bounds)
    bounded, or_null, rest = words.partition(", or null")
    return bounded + limits + or_null + rest


def _as_typed(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_typed, value))}]"
    if isinstance(value, Enum):
        return _as_typed(value.value)
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value) or '""'


def look_up(
    name: str, registry: Registry, settings: Sequence[str]
) -> tuple[Variant | None, list[Offer]]:
    """The variant of that name, if any, and every rule, bot and tournament of that name."""
    found = _find(name, registry)
    others = [offer for offer in found if offer.kind != VARIANT]
    first = next((offer for offer in found if offer.kind == VARIANT), None)
    if first is None:
        return None, others
    variant = read_variant(first.name, registry, settings)
    registry.warn_of_unused_files()
    return variant, others


def _find(text: str, registry: Registry) -> Sequence[Offer]:
    resolved = resolve(Reference(text), registry, *KINDS)
    if resolved.form == "installed":
        return resolved.offers
    if resolved.form == "yaml":
        return [Offer(VARIANT, text, resolved.path, text)]
    if resolved.form != "python":
        raise ConfigError(f"{text} is a {resolved.form}. Name one YAML or Python file.")
    plugins = registry.with_plugins([resolved.path]).plugins
    plugin = next(
        each for each in plugins if each.source and resolved.path.samefile(each.source.path)
    )
    if not plugin.offers:
        raise ConfigError(
            f"{plugin.origin} defines no Rule and no Strategy, so there is nothing to show."
        )
    return sorted(plugin.offers, key=lambda offer: KINDS.index(offer.kind))


class _Row(NamedTuple):
    kind: str
    stage: str | None
    name: str
    origin: str
    summary: str


def listing(registry: Registry, format_: str, width: int | None = None) -> str:
    """A table for each kind of thing, or a single one as `json` or `csv`."""
    rows = [_row(offer, registry) for kind in KINDS for offer in registry.offers(kind)]
    if format_ == "json":
        return as_json({"installed": [row._asdict() for row in rows]})
    if format_ == "csv":
        return as_csv(_Row._fields, rows)
    groups = groupby(rows, lambda row: row.kind)
    return "\n\n".join(_table(list(group), format_ == "markdown", width) for _, group in groups)


def _table(rows: list[_Row], markdown: bool, width: int | None) -> str:
    first = ["stage"] if rows[0].stage else []
    headers = [*first, rows[0].kind, "from", "what it is"]
    cells = [[*filter(None, [row.stage]), row.name, row.origin, row.summary] for row in rows]
    if width and not markdown:
        columns = list(zip((f"{header}  " for header in headers), *cells, strict=True))
        room = width - sum(max(map(len, column)) + 2 for column in columns[:-1])
        for row in cells:
            row[-1] = _cut(row[-1], max(room, _NARROWEST_SUMMARY))
    return as_table(headers, cells, markdown=markdown, left=range(len(headers)))


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3].rstrip()}..."


def _row(offer: Offer, registry: Registry) -> _Row:
    kind, stage = (_RULE, offer.kind) if offer.kind in STAGES else (noun(offer), None)
    return _Row(kind, stage, offer.name, offer.origin, _summary(offer, registry))


def _summary(offer: Offer, registry: Registry) -> str:
    if offer.kind == VARIANT:
        try:
            return " ".join(read_variant(str(offer.item), registry).description.split())
        except OldMaidError as error:
            warn(f'the variant "{offer.name}" from {offer.origin} cannot be loaded: {error}')
            return "(cannot be loaded)"
    if offer.kind == TOURNAMENT:
        tournament = read_tournament(Reference(offer.name), registry)
        first, *others = variants = tournament.variants
        where = plural(len(variants), "variant") if others else first.text
        match = plural(tournament.rounds, "round")
        return f"{plural(len(tournament.bots), 'bot')} at {where}, in matches of {match}."
    return next(iter(paragraphs_of(offer.item)), "")
