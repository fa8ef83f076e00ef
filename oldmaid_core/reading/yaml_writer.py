"""Plain data as YAML that our reader, and any other, takes for the same data."""

import re
import sys
import unicodedata
from typing import Any

import yaml

from oldmaid_core.reading.words import guess

_IN_QUOTES = re.compile(r'"(?:[^"\\]|\\.)*+"')
_SAFE = re.compile(r"(?:[^\W\d]|/|\d+[CDHS]$)(?:[\w ./'-]*[\w.])?")
"""Text that can be written without quotes."""


def write_yaml(data: object, *, inline: bool = False) -> str:
    """Lines of YAML, or one in brackets, that our reader and any other take for the same data."""
    text = yaml.dump(
        data,
        Dumper=_Dumper,
        default_flow_style=inline,
        allow_unicode=True,
        sort_keys=False,
        width=sys.maxsize,
    )
    return _IN_QUOTES.sub(_escaped, text).rstrip("\n")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        node = super().represent_data(data)
        if isinstance(node, yaml.ScalarNode) and isinstance(data, str):
            is_safe = _SAFE.fullmatch(data) and _is_tidy(data) and guess(data) == data
            node.style = None if is_safe else '"'
        elif isinstance(node, yaml.SequenceNode) and isinstance(data, list):
            node.flow_style = not any(isinstance(item, dict) for item in data)
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == "rule" and _SAFE.fullmatch(str(value.value)):
                    value.style = None  # a rule's name is always text, even `none`
        return node


def _is_tidy(text: str) -> bool:
    """Whether the reader leaves it alone: it has no odd space and no detached accent."""
    return text.isprintable() and unicodedata.is_normalized("NFC", text)


def _escaped(found: re.Match[str]) -> str:
    if _is_tidy(found[0]):
        return found[0]
    return "".join(letter if letter.isascii() else f"\\U{ord(letter):08x}" for letter in found[0])
