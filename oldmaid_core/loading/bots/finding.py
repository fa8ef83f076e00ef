"""From what a user typed to bots. No bot's code is run here.

`find_bots` gives one bot for each file. Once `strategies.look_into` has run that file, `admit`
gives one for each strategy in it, and `with_unique_names` gives them their final names.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from oldmaid_core.game.errors import ConfigError, encodable, warn
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.bots.bot import Bot, Program
from oldmaid_core.loading.bots.folders import Candidate, Listing, Skipped, list_folder, list_glob
from oldmaid_core.loading.bots.hand_ins import HandIn, unique_names, unused_name
from oldmaid_core.loading.code.pickled import Pickled
from oldmaid_core.loading.code.source import Source, classes_defined, package_of, read_source
from oldmaid_core.loading.lookup import OPTION, Resolved, resolve
from oldmaid_core.loading.plugins import STRATEGY
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import MAX_BOTS, BotReference
from oldmaid_core.reading.words import guess

_Part = TypeVar("_Part", Bot, Skipped)


@dataclass(frozen=True)
class FileReport:
    """What was found by running a bot's file."""

    classes: tuple[str, ...]
    """The names of the strategies that will play."""
    has_several: bool = False
    """Its file defines more than one strategy, even if only one was chosen."""
    problems: tuple[str, ...] = ()
    """Why it cannot play as it was typed."""
    warnings: tuple[str, ...] = ()
    is_plugin: bool = False
    """Its file has rules or hooks."""
    behaviour_versions: Mapping[str, int] = field(default_factory=dict)
    """By class."""


def find_bots(
    references: Iterable[BotReference],
    registry: Registry,
    skipped: list[Skipped] | None = None,
    hand_ins: dict[str, HandIn] | None = None,
) -> list[Bot]:
    """A bot for each name, file, class and program that the references mean, in order.

    Anything in a folder or a glob that is not a bot is added to `skipped`. Each hand-in is added
    to `hand_ins`, as its export names it, under a name that no other has.
    """
    bots: list[Bot] = []
    listed = Listing()
    for reference in references:
        with reference.located():
            bots += _bots(reference, registry, listed)
            check_bot_count(len(bots))
    hand_ins = {} if hand_ins is None else hand_ins
    earlier = [replace(each, name=name) for name, each in hand_ins.items()]
    names = unique_names(listed.hand_ins, earlier)
    hand_ins |= {names[each.key]: each for each in listed.hand_ins}
    if skipped is not None:
        skipped += (renamed(each, names) for each in listed.skipped)
    return [renamed(bot, names) for bot in bots]


def renamed(item: _Part, names: Mapping[str, str]) -> _Part:
    """Something whose hand-in has a new name. `names` are by the old."""
    if item.hand_in is None:
        return item
    old, new = item.hand_in, names[item.hand_in]
    if isinstance(item, Bot) and item.was_searched_for:
        return replace(item, hand_in=new, name=new + item.name.removeprefix(old))
    return replace(item, hand_in=new)


def check_bot_count(count: int) -> None:
    """Refuse more bots than one run may have."""
    if count > MAX_BOTS:
        raise ConfigError(f"{count} bots is past the limit of {MAX_BOTS} bots.")


def _bots(reference: BotReference, registry: Registry, listed: Listing) -> list[Bot]:
    if reference.strategy:
        return [_of_class(reference.strategy, reference.text)]
    resolved = resolve(reference, registry, STRATEGY)
    target = reference.text.removesuffix(resolved.options).strip()
    options = _options(target, resolved.options, reference.options)
    make = partial(
        Bot,
        options=options,
        folder=os.path.abspath(reference.folder),
        reference=reference,
        suffix=resolved.options + _suffix(reference.options),
    )
    if resolved.form == "program":
        program = Program(resolved.words, os.path.abspath(resolved.path))
        return [make(name=program.name, origin=target, program=program, options=guess(options))]
    if resolved.form == "installed":
        _, name, item, origin, source = registry.find(STRATEGY, target)
        bot = make(name=name, origin=origin, installed=name, offered=item, source=source)
        return [replace(bot, class_name=_name_in_file(item, source)) if source else bot]

    files = _files(resolved, listed)
    if len(files) > MAX_BOTS:
        raise ConfigError(
            f'"{target}" matches {len(files)} files, past the limit of {MAX_BOTS} bots.'
        )
    if reference.name is not None and len(files) > 1:
        raise ConfigError(f'"{target}" matches {len(files)} files, which cannot share one `name`.')
    bots = []
    for path, hand_in, file in files:
        key = hand_in.key if hand_in else None
        was_searched_for = key is not None and resolved.form == "folder"
        bot = make(
            name=key if key and was_searched_for else path.stem,
            origin=os.path.normpath(path),
            source=read_source(path),
            class_name=resolved.class_name,
            from_glob=resolved.form != "python" or reference.from_glob,
        )
        bots.append(replace(bot, hand_in=key, file=file, was_searched_for=was_searched_for))
    return bots


def _name_in_file(strategy: type[Strategy], source: Source) -> str:
    defined = classes_defined(package_of(source).import_main(), Strategy)
    return next((name for name in defined if defined[name] is strategy), strategy.__name__)


def _of_class(strategy: partial[Any], name: str) -> Bot:
    short = {k: v for k, v in strategy.keywords.items() if isinstance(v, int | float | str | Path)}
    return Bot(
        name=name,
        origin=strategy.func.__module__,
        pickled=Pickled.of(strategy),
        suffix=_suffix(short),
    )


def _suffix(options: Mapping[str, object]) -> str:
    return "".join(f":{key}={value}" for key, value in options.items())


def _options(target: str, suffix: str, others: Mapping[str, object]) -> dict[str, object]:
    typed = [part.split("=", 1) for part in re.split(f"[:,](?={OPTION})", suffix)[1:]]
    options: dict[str, object] = {}
    for key, value in (*((k.strip(), v.strip()) for k, v in typed), *others.items()):
        if key in options:
            raise ConfigError(f'{target}: the option "{key}" is given twice.')
        options[key] = value
    return options


def _files(resolved: Resolved, listed: Listing) -> list[Candidate]:
    """The files that may be bots. The hand-ins, and what was skipped, are added to `listed`."""
    if resolved.form == "python":
        return [Candidate(resolved.path)]
    if resolved.form == "glob":
        listing = list_glob(resolved.path, resolved.words, resolved.files)
    else:
        listing = list_folder(resolved.path)
    listed.hand_ins += listing.hand_ins
    students = {each.key: each.name for each in listing.hand_ins}
    for each in listing.skipped:
        _skip(each, students.get(each.hand_in or ""), listed.skipped)
    if not listing.files:
        problem = f"{resolved.path} has no .py file to read, in it or in its subfolders."
        why = [f" {each.source}: {each.reason}." for each in empty_hand_ins(listing.skipped, [])]
        raise ConfigError(problem + "".join(why[:1]))
    return listing.files


def _skip(item: Skipped, student: str | None, skipped: list[Skipped] | None) -> None:
    source, reason, file = map(encodable, (item.source, item.reason, item.file))
    item = replace(item, source=source, reason=reason, file=file)
    if not item.is_data:
        whose = f" ({student})" if student and student not in source else ""
        warn(f"skipped {source}{whose}: {reason}.")
    if skipped is not None:
        skipped.append(item)


def admit(bot: Bot, contents: FileReport, skipped: list[Skipped] | None = None) -> list[Bot]:
    """One bot for each strategy in a file.

    A problem is an error if the user named the file. If it came from a glob or a folder, it is
    skipped when it has no strategy, and otherwise kept, so that its trial reports the problem.
    """
    called = bot.name if bot.pickled else bot.origin
    for warning in contents.warnings:
        warn(f"{called}: {warning}")
    if not bot.from_glob:
        for problem in contents.problems:
            raise bot.reference.error(f"{bot.installed or called}: {problem}")
        if not contents.classes:
            raise bot.reference.error(no_strategy_in(bot.origin))
    bot, versions = replace(bot, warnings=contents.warnings), contents.behaviour_versions
    if bot.installed or not bot.source or (contents.problems and not contents.classes):
        return [replace(bot, behaviour_version=max(versions.values(), default=1))]
    if not contents.classes:
        reason = ". ".join(each.rstrip(".") for each in ("it defines no Strategy", *bot.warnings))
        _skip(Skipped(bot.origin, reason, bot.hand_in, file=bot.file), bot.hand_in, skipped)
    return [
        replace(
            bot,
            name=bot.name + f":{each}" * contents.has_several,
            class_name=each,
            behaviour_version=versions.get(each, 1),
        )
        for each in contents.classes
    ]


def empty_hand_ins(skipped: Iterable[Skipped], bots: Iterable[Bot]) -> list[Skipped]:
    """For each hand-in that gave no bot at all, the skipped thing that best explains why."""
    entered = {bot.hand_in for bot in bots}
    by_hand_in = defaultdict(list)
    for each in skipped:
        if each.hand_in and each.hand_in not in entered:
            by_hand_in[each.hand_in].append(each)
    return [max(things, key=lambda each: each.relevance) for things in by_hand_in.values()]


def no_strategy_in(file: str) -> str:
    """What to say of a file that was meant to be a bot."""
    return (
        f"{file} defines no Strategy. A bot is a class such as `class Mine(Strategy):`, "
        "after `from oldmaid_core import Strategy`."
    )


def with_unique_names(bots: Sequence[Bot]) -> list[Bot]:
    """The bots under their final names, of which no two are the same."""
    chosen: dict[str, tuple[object, ...]] = {}
    namesakes: dict[tuple[str | None, str], set[Path | None]] = defaultdict(set)
    files_of_hand_in: dict[str | None, set[str]] = defaultdict(set)
    for bot in bots:
        name, identity = bot.reference.name, (bot.origin, bot.installed, bot.suffix)
        files_of_hand_in[_author(bot)].add(bot.origin)
        if name is None:
            namesakes[_author(bot), _stem(bot)].add(_file(bot))
        elif chosen.setdefault(name, identity) != identity:
            raise bot.reference.error(f'two different bots are called "{name}".')

    by_name: dict[str, Bot] = {}
    for bot in bots:
        author = _author(bot)
        which_class = bot.name.removeprefix(author or _stem(bot))
        if bot.reference.name is not None:
            name = bot.reference.name + which_class
        else:
            name = _with_folders(_stem(bot), _file(bot), namesakes[author, _stem(bot)])
            if author:
                name = author + f"/{name}" * (len(files_of_hand_in[author]) > 1)
            name += which_class + bot.suffix
        name = unused_name(name, by_name)
        by_name[name] = replace(bot, name=name)
    return list(by_name.values())


def _author(bot: Bot) -> str | None:
    return bot.hand_in if bot.was_searched_for else None


def _file(bot: Bot) -> Path | None:
    return Path(os.path.abspath(bot.origin)) if bot.source and not bot.installed else None


def _stem(bot: Bot) -> str:
    return Path(bot.origin).stem if _file(bot) else bot.name


def _with_folders(stem: str, file: Path | None, namesakes: set[Path | None]) -> str:
    """The stem, after as many of its folders as tell it from the others with that stem."""
    if file is None or len(namesakes) == 1:
        return stem
    folders = {other.parent.parts for other in namesakes if other}
    depth = next(n for n in count(1) if len({parts[-n:] for parts in folders}) == len(folders))
    return Path(*file.parent.parts[-depth:], stem).as_posix()
