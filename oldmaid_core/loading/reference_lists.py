"""The names and paths that a file lists."""

import os
from pathlib import Path

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.nodes import Node, Problems
from oldmaid_core.loading.plugins import STRATEGY, VARIANT
from oldmaid_core.loading.references import Reference, typed_path
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.typed import Quoted, is_unquoted, shown

# In double quotes, YAML takes the start of "\new.py" or "\team" for an escape.
_UNESCAPED = str.maketrans(
    {
        letter: f"\\{escape}"
        for letter, escape in zip(
            "\0\a\b\t\n\v\f\r\x1b\x85\xa0\u2028\u2029", "0abtnvfreN_LP", strict=True
        )
    }
)
_MOST_WORDS = 50


def read_references(
    node: Node | None, label: str, folder: Path, problems: Problems
) -> tuple[Reference, ...]:
    """A list of names and paths."""
    references = []
    for item in listed(node, label, folder, problems):
        with problems.at(item, label):
            references.append(Reference(text_of(item), folder, str(item.place)))
    return tuple(references)


def listed(node: Node | None, label: str, folder: Path, problems: Problems) -> list[Node]:
    """The items of such a list, even if it lacks its brackets or its commas."""
    if node is None:
        return []
    if isinstance(node.value, str) and node.value and _exists(node.value, folder):
        return [node]
    with problems.at(node, label):
        items = node.items()
        return _words(items[0], folder) if len(items) == 1 else items
    return []


def text_of(item: Node) -> str:
    """The name or path in one item."""
    if not isinstance(item.value, str | os.PathLike) or not str(item.value).strip():
        raise ConfigError(f"a name or a path is needed, not {shown(item.value)}.")
    text = str(item.value).strip()
    return text.translate(_UNESCAPED) if isinstance(item.value, Quoted) else text


def _words(item: Node, folder: Path) -> list[Node]:
    """`random learner` as two items, but `Schwarzer Peter` and `my bots/a.py` as one."""
    words = item.value.split() if is_unquoted(item.value) else []
    if 1 < len(words) <= _MOST_WORDS and not _is_known(item.value, folder):
        if all(_is_known(word, folder) for word in words):
            return [Node(word, item.place) for word in words]
    return [item]


def _is_known(text: str, folder: Path) -> bool:
    name = text.partition(":")[0] if " " not in text else text
    return _exists(name, folder) or any(Registry().matches(k, name) for k in (STRATEGY, VARIANT))


def _exists(text: str, folder: Path) -> bool:
    return os.path.exists(typed_path(text, folder))
