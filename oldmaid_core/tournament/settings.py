"""The settings of a run: a tournament file, with the options that override it, read once."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.finding import unused_name
from oldmaid_core.loading.lookup import resolve
from oldmaid_core.loading.plugins import STRATEGY, TOURNAMENT, VARIANT
from oldmaid_core.loading.references import BotClass, BotReference, Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.tournament_file import (
    ScheduleName,
    Tournament,
    file_kind,
    read_tournament,
)
from oldmaid_core.reading.values import Count, Seconds, TableSize, read_options
from oldmaid_core.running.jobs import Limits
from oldmaid_core.running.system import shell_command

DEFAULT_TOURNAMENT = "showcase"

_A_CLASS = "<class>"
"""Stands in a command line for a bot or a rule that was given as a class."""

Megabytes = Annotated[int, Field(ge=100, le=1 << 30)]


class Options(BaseModel):
    """The options that decide a result and take one value, in the order of a command line."""

    table_size: TableSize | None = None
    rounds: Count | None = None
    repetitions: Count | None = None
    seed: int | None = None
    timeout: Seconds | None = None
    memory: Megabytes | None = None
    schedule: ScheduleName | None = None
    isolate: bool | None = None


class _AllOptions(Options):
    workers: Annotated[int, Field(ge=1, le=1024)] | None = None


@dataclass(frozen=True, kw_only=True)
class Settings(Tournament):
    """All that was asked for. Its variants and bots are still names and paths."""

    memory: int = Limits.memory
    workers: int | None = None
    cluster: str | None = None
    last_round: int | None = None
    """Where to stop each match, if that is before its end. The bots are not told."""
    rule_classes: tuple[type[Rule], ...] = ()
    changes: Mapping[str, object] | Sequence[str] = ()
    """What `--set` changes in every variant."""
    loaded: Mapping[str, Variant] = field(default_factory=dict)
    """The variants that were given as objects, by the text of their references."""
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By option, the words of a command line that asks for this run."""

    @property
    def limits(self) -> Limits:
        """What a bot may use."""
        return Limits(self.timeout, self.memory, self.isolate)

    def arguments(self, **others: object) -> tuple[str, ...]:
        """The arguments of `oldmaid run` that ask for this, or for it with other options."""
        words = {**self.words, **{key: _words(key, [value]) for key, value in others.items()}}
        return tuple(word for each in words.values() for word in each)

    def with_options(self, **options: Any) -> "Settings":
        """These settings as if those options had been given."""
        words = {key: _words(key, [value]) for key, value in options.items()}
        return replace(self, words={**self.words, **words}, **options)


def read_settings(
    registry: Registry,
    targets: Iterable[str] = (),
    *,
    variants: Iterable[str | Variant] = (),
    bots: Sequence[str | BotClass] = (),
    against: Sequence[str | BotClass] = (),
    plugins: Sequence[str | type[Rule]] = (),
    settings: Mapping[str, object] | Sequence[str] = (),
    cluster: str | None = None,
    **typed: object,
) -> Settings:
    """Read the arguments of a run. Each of the `targets` is a tournament, a variant or a bot."""
    files, bare_variants, bare_bots = _sort_targets(targets, registry)
    names, loaded = _variant_names([*variants, *bare_variants])
    entrants = _entrants(bots, bare_bots)
    if entrants and not files:
        tournament = Tournament(name="tournament")
    else:
        tournament = read_tournament(Reference(files[0] if files else DEFAULT_TOURNAMENT), registry)
    options = read_options(_AllOptions, **typed).model_dump(exclude_none=True)
    lists: dict[str, Any] = {
        "variants": tuple(map(Reference, names)) or tournament.variants,
        "bots": entrants or tournament.bots,
        "against": tuple(map(BotReference.of, against)) or tournament.against,
        "plugins": (
            *tournament.plugins,
            *(Reference(each) for each in plugins if isinstance(each, str)),
        ),
        "given": tournament.given | {*options},
    }
    words = {
        "tournament": files,
        "variant": _words("variant", names),
        "bot": [*_words("bot", bots), *bare_bots],
        "against": _words("against", against),
        "plugin": _words("plugin", plugins),
        "set": _words("set", _as_typed(settings)),
        **{key: _words(key, [typed.get(key)]) for key in Options.model_fields},
    }
    return Settings(
        **vars(tournament) | lists | options,
        cluster=cluster,
        rule_classes=tuple(each for each in plugins if not isinstance(each, str)),
        changes=settings,
        loaded=loaded,
        words=words,
    )


def command_line(command: str, arguments: Sequence[str]) -> str:
    """A command to paste into a shell. It is empty if no command can name what was played."""
    return "" if _A_CLASS in arguments else shell_command(["oldmaid", command, *arguments])


def _sort_targets(
    targets: Iterable[str], registry: Registry
) -> tuple[list[str], list[str], list[str]]:
    """The tournament, the variants and the bots among the arguments that have no flag."""
    found: dict[str, list[str]] = {TOURNAMENT: [], VARIANT: [], STRATEGY: []}
    for target in targets:
        reference = Reference(target)
        meaning = resolve(reference, registry, *found)
        if meaning.form == "yaml":
            found[file_kind(reference, registry) or VARIANT].append(target)
        elif not meaning.offers:
            found[STRATEGY].append(target)
        elif meaning.offers[0].kind != STRATEGY:
            found[meaning.offers[0].kind].append(target)
        else:
            raise ConfigError(
                f'there is no tournament or variant "{target}". To enter that bot, write: '
                f"--bot {target}. For a fixed opponent: --against {target}"
            )
    if len(found[TOURNAMENT]) > 1:
        raise ConfigError(f"{' and '.join(found[TOURNAMENT][:2])} are both tournaments. Give one.")
    return found[TOURNAMENT], found[VARIANT], found[STRATEGY]


def _variant_names(variants: Iterable[str | Variant]) -> tuple[list[str], dict[str, Variant]]:
    given = list(variants)
    names: list[str] = []
    loaded = {}
    for variant in given:
        if isinstance(variant, str):
            names.append(variant)
        else:
            names.append(unused_name(variant.name, [*names, *map(str, given)]))
            loaded[names[-1]] = variant
    return names, loaded


def _entrants(flagged: Sequence[str | BotClass], bare: Sequence[str]) -> tuple[BotReference, ...]:
    # A shell turns `--bot *.py` into one --bot and some bare files, and `*.py` into bare files.
    references = [BotReference.of(bot) for bot in (*flagged, *bare)]
    files = [each for each in references if each.text.lower().endswith(".py")]
    is_glob = bool(bare) and len(files) > 1
    return tuple(replace(each, from_glob=is_glob and each in files) for each in references)


def _words(option: str, values: Iterable[object]) -> list[str]:
    flag, words = option.replace("_", "-"), []
    for value in values:
        if isinstance(value, bool):
            words += [f"--{flag}" if value else f"--no-{flag}"]
        elif value is not None:
            words += [f"--{flag}", _A_CLASS if callable(value) else str(value)]
    return words


def _as_typed(changes: Mapping[str, object] | Sequence[str]) -> Sequence[str]:
    def text(value: object) -> str:
        is_text = isinstance(value, str)
        return str(value) if is_text else json.dumps(value, default=str, ensure_ascii=False)

    if isinstance(changes, Mapping):
        return [f"{key}={text(value)}" for key, value in changes.items()]
    return changes
