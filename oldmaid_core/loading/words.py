"""When two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable

_AMERICAN = {"color": "colour", "counterclockwise": "anticlockwise", "neighbor": "neighbour"}


def fold(word: str) -> str:
    """A word without its case, accents, hyphens, spaces and underscores, in British spelling."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i"))  # noqa: RUF001
    folded = re.sub(r"[\s_\-\u2010-\u2015\u0300-\u036f]", "", letters)
    for american, british in _AMERICAN.items():
        folded = folded.replace(american, british)
    return folded


def find_word(typed: str, choices: Iterable[str]) -> str | None:
    """The choice that was meant, or None. An exact match comes first."""
    alike = [choice for choice in choices if fold(choice) == fold(typed)]
    return typed if typed in alike else next(iter(alike), None)
