"""What a name or a path stands for, and the lists of them in a YAML file, such as `bots`."""

import difflib
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.rule import MODIFIER
from oldmaid_core.loading.bots.bot import PROGRAM_PREFIX, split_command
from oldmaid_core.loading.bots.exports import is_an_export
from oldmaid_core.loading.plugins import STRATEGY, VARIANT, Offer
from oldmaid_core.loading.registry import YAML_SUFFIXES, Registry, nearby_file, suffixes_of
from oldmaid_core.loading.settings import MAX_BOTS, BotReference, Reference
from oldmaid_core.loading.zips import entries, is_file, is_folder, matching, on_disk, split_glob
from oldmaid_core.reading.problems import Node, Problems
from oldmaid_core.reading.words import Quoted, find_word, fold, shown, typed_path

OPTION = r"\s*[^\W\d][\w-]*\s*="
"""How each option of a bot begins, as in `hider:habit=0.9`."""


_YAML_ENDING = re.compile(r"(?:\.ya?ml){1,2}(?:\.txt)?$", re.IGNORECASE)
_PYTHON_FILE = re.compile(r"(.*\.py)(?::\s*(\w+))?", re.IGNORECASE | re.DOTALL)

# In double quotes, YAML takes the start of "\new.py" or "\team" for an escape.
_ESCAPES = zip("\0\a\b\t\n\v\f\r\x1b\x85\xa0\u2028\u2029", "0abtnvfreN_LP", strict=True)
_UNESCAPED = {ord(letter): f"\\{escape}" for letter, escape in _ESCAPES}


class Resolved(NamedTuple):
    """What a reference stands for."""

    form: Literal["installed", "python", "yaml", "folder", "glob", "program"]
    path: Path
    offers: tuple[Offer, ...] = ()
    """Every installed thing of that name, in the order of the kinds that were asked for."""
    files: tuple[Path, ...] = ()
    """The Python or YAML files directly in a folder or a zip, or that a glob matches.

    Those of a course system's export are left out, since they mean nothing one by one.
    """
    words: tuple[str, ...] = ()
    """A program's command, or the parts of a glob that follow `path`."""
    class_name: str | None = None
    """The `Class` of `bot.py:Class`."""
    options: str = ""
    """The `:habit=0.9` of `hider:habit=0.9`."""


def resolve(reference: Reference, registry: Registry, *kinds: str) -> Resolved:
    """Decide what was typed where something of these kinds is wanted.

    An installed name comes first, then a file or a folder, then a glob, and last a variant's
    other name. Anything else raises ConfigError with a hint, to which the caller may add the
    place with `reference.located()`.
    """
    if STRATEGY in kinds and reference.text.lower().startswith(PROGRAM_PREFIX):
        listed = reference.command if isinstance(reference, BotReference) else None
        words = listed or split_command(reference.text[len(PROGRAM_PREFIX) :])
        return Resolved("program", reference.folder, words=words)
    suffixes = suffixes_of(kinds)
    takes_python, takes_yaml = ".py" in suffixes, ".yaml" in suffixes
    text, options = _split_options(reference) if takes_python else (reference.text, "")
    name, named_kinds = _split_kind(text, kinds)
    offers = tuple(offer for kind in named_kinds for offer in registry.matches(kind, name))
    if offers:
        return Resolved("installed", Path(text), offers, options=options)

    python = _PYTHON_FILE.fullmatch(text) if takes_python else None
    text, class_name = python.groups() if python else (text, None)
    found = partial(Resolved, class_name=class_name, options=options)
    path = typed_path(text, reference.folder)
    registry.paths_found.add(path)
    holds_files = bool(text) and (is_folder if takes_python else os.path.isdir)(path)
    if text and not holds_files and (os.path.exists(path) or (takes_python and is_file(path))):
        is_python = path.suffix.lower() == ".py"
        if is_python and not takes_python:
            raise ConfigError(f"{path} is Python, not YAML. It belongs after --bot or --plugin.")
        if not is_python and not takes_yaml:
            raise ConfigError(
                f"{path} is not a Python file. A bot is a .py file, a folder, a zip or an "
                f'installed name. For another language, write "{PROGRAM_PREFIX}COMMAND".'
            )
        on_disk(path.parent)  # what lies beside it must be within the limits too
        return found("python" if is_python else "yaml", path)
    if takes_python and holds_files:
        inside = [] if is_an_export(path) else entries(path).files
        return found("folder", path, files=_files(inside, suffixes))
    if takes_python and re.search(r"[*?[]", text):
        start, parts = split_glob(Path(os.path.expanduser(text.replace("\\", "/"))))
        if parts and (files := _files(matching(reference.folder / start, *parts), suffixes)):
            return found("glob", reference.folder / start, files=files, words=parts)
        raise ConfigError(f'"{text}" matches no Python{" or YAML" * takes_yaml} file.')
    if not (python or _YAML_ENDING.search(text) or re.search(r"(?i)[/\\]|\.zip$", text)):
        if VARIANT in named_kinds and (offers := tuple(registry.also_called(name))):
            return Resolved("installed", Path(text), offers, options=options)
        raise registry.not_found(name, named_kinds)
    if holds_files:
        raise ConfigError(f"{path} is a folder. Name a YAML file in it.")
    raise ConfigError(f"there is no file {path}. {_other_file(path, registry, kinds)}".strip())


def find_file(reference: Reference, registry: Registry, kind: str) -> tuple[Path, bool]:
    """The YAML file of a variant or a tournament, and whether it is an installed one."""
    resolved = resolve(reference, registry, kind)
    if resolved.offers:
        return registry.find(kind, reference.text).item, True
    return resolved.path, False


def stem_of(path: Path) -> str:
    """A file's name without its ending, even the `.yaml.txt` that Notepad gives it."""
    return _YAML_ENDING.sub("", path.name) if _YAML_ENDING.search(path.name, 1) else path.stem


def _split_options(reference: Reference) -> tuple[str, str]:
    found = re.search(f":{OPTION}", reference.text)
    end = found.start() if found and not os.path.exists(reference.path) else len(reference.text)
    return reference.text[:end].strip(), reference.text[end:]


def _split_kind(text: str, kinds: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Where there is a choice of kinds, `dealer.random` or `bot.random` names one of them."""
    prefix, dot, name = text.partition(".")
    word = find_word(prefix, [*kinds, "bot", "modifiers"]) if dot and kinds[1:] else None
    kind = {"bot": STRATEGY, "modifiers": MODIFIER}.get(word or "", word)
    return (name, [kind]) if kind and kind in kinds else (text, kinds)


def _files(paths: Iterable[Path], suffixes: tuple[str, ...]) -> tuple[Path, ...]:
    return tuple(path for path in paths if path.suffix.lower() in suffixes and is_file(path))


def _other_file(path: Path, registry: Registry, kinds: Sequence[str]) -> str:
    """A hint for a path that leads nowhere."""
    if path.suffix.lower() == ".py" or ".yaml" not in suffixes_of(kinds):
        near = nearby_file(path.name, (".py",))
        return f"Did you mean {near}?" if near else ""
    in_yaml = [kind for kind in kinds if suffixes_of([kind]) == YAML_SUFFIXES]
    installed = [offer.name for kind in in_yaml for offer in registry.offers(kind)]
    try:
        names = sorted(filter(_YAML_ENDING.search, os.listdir(path.parent)))
    except (OSError, ValueError):
        names = []
    alike = [name for name in names if fold(stem_of(Path(name))) == fold(stem_of(path))]
    if not alike and (name := find_word(stem_of(path), installed)):
        return f"For the built-in one, write just its name: {name}"
    nearest = alike or difflib.get_close_matches(path.name, names, n=1, cutoff=0.8)
    return f"Did you mean {path.parent / nearest[0]}?" if nearest else ""


def read_references(
    node: Node, key: str, registry: Registry, problems: Problems
) -> list[Reference]:
    """A reference for each item, which remembers where it was typed."""
    references = []
    for item in list_items(node, key, registry, problems):
        with problems.at(item, key):
            references.append(Reference(text_of(item), node.place.folder, str(item.place)))
    return references


def list_items(node: Node, key: str, registry: Registry, problems: Problems) -> list[Node]:
    """The items of a list, even if it lacks its brackets or its commas."""
    if isinstance(node.value, str) and node.value and _exists(node.value, node):
        return [node]
    with problems.at(node, key):
        items = node.items()
        if len(items) > MAX_BOTS:
            return items
        return [word for item in items for word in _words(item, registry)]
    return []


def text_of(item: Node) -> str:
    """The name or path in one item."""
    if not isinstance(item.value, str | os.PathLike) or not str(item.value).strip():
        raise ConfigError(f"a name or a path is needed, not {shown(item.value)}.")
    text = str(item.value).strip()
    return text.translate(_UNESCAPED) if isinstance(item.value, Quoted) else text


def _words(item: Node, registry: Registry) -> list[Node]:
    """`random learner` as two items, but `Schwarzer Peter` and `my bots/a.py` as one."""

    def is_known(text: str) -> bool:
        installed = registry.matches(STRATEGY, text) or registry.matches(VARIANT, text)
        return bool(installed) or _exists(text, item)

    words = re.split(r",?\s+", item.value.strip()) if isinstance(item.value, str) else []
    is_several = (
        len(words) > 1
        and not is_known(item.value)
        and all(is_known(word.partition(":")[0]) for word in dict.fromkeys(words))
    )
    return [Node(word, item.place) for word in words] if is_several else [item]


def _exists(text: str, node: Node) -> bool:
    return os.path.exists(typed_path(text, node.place.folder))
