"""What is installed, with one line for each thing."""

from itertools import groupby
from typing import NamedTuple

from oldmaid_core.game.errors import OldMaidError, warn
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.loading.plugins import KINDS, TOURNAMENT, VARIANT, Offer
from oldmaid_core.loading.references import Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.tournament_file import read_tournament
from oldmaid_core.loading.variants.file import read_variant
from oldmaid_core.report.reference import noun, paragraphs_of
from oldmaid_core.report.text import as_csv, as_json, as_table, plural

_RULE = "rule"
_NARROWEST_SUMMARY = 30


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
            return " ".join(read_variant(Reference(str(offer.item)), registry).description.split())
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
