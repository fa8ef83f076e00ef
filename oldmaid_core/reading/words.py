"""Words, numbers, lists and paths as people type them, before an annotation says what they mean."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from oldmaid_core.game.cards import RANKS, Card, Rank, read_card, read_rank
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.pack import MAX_CARDS

_LONGEST = 100
_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_DIGITS_OF_WORD = {word: str(number) for number, word in enumerate(_WORDS.split())}
_MARKS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_NUMBER = re.compile(
    r"""(?P<sign>[-+]?)(?=[.,]?\d)
    (?P<whole> [1-9]\d{0,2} (?P<group>[,.' ]) (?:\d{2,3}(?P=group))* \d{3} (?!.*[e%])
             | \d+(?:_\d+)*
             | )
    (?: (?!(?P=group))[.,] (?P<fraction>\d*) )?
    (?P<exponent>e[-+]?\d{1,3})? (?P<percent>\ ?%)?""",
    re.VERBOSE,
)
_ONE_MARK = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_RANGE = re.compile(r"(?<=\w)\s?(?:[-\u2010-\u2015−]|\.{2,3}|…|\sto\s)\s?(?=\w)", re.IGNORECASE)

MAX_VALUES = 100_000
TOO_MANY = f"past the limit of {MAX_VALUES:,} values"
TOO_MANY_CARDS = f"this list is past the limit of {MAX_CARDS:,} cards."

_AMERICAN = {
    "behavior": "behaviour",
    "center": "centre",
    "color": "colour",
    "counterclockwise": "anticlockwise",
    "favor": "favour",
    "gray": "grey",
    "honor": "honour",
    "neighbor": "neighbour",
}
_IGNORED = re.compile(r"[\s_\-\xad\u0300-\u036f\u200b-\u2015\u2060\u2212\ufeff]+")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# The commas in `hider:habit=0,4` and `mine:a=1,b=2` are inside one item.
_ITEM = re.compile(r"(?:=[-+]?\d++(?:,\d++)++(?![\w.])|,(?=[\w-]++=)|[^,;\n\uff0c\u3001])++")


class AmbiguousError(ConfigError):
    """Text that has two fair readings."""


def read_integer(text: str) -> int:
    """The whole number that some text means."""
    _refuse_ambiguous(text, ".")
    number = _decimal(text)
    if number is None or number != number.to_integral_value() or "%" in text:
        raise ConfigError(f'"{text}" is not a whole number.')
    return int(number)


def read_real(text: str) -> float:
    """The number that some text means."""
    _refuse_ambiguous(text, ",")
    tidy = _tidy(text)
    if _ONE_MARK.fullmatch(tidy) or re.fullmatch(r"[-+]?\.?inf", tidy):
        return float(tidy.replace(".inf", "inf"))
    number = _decimal(text)
    if number is None:
        raise ConfigError(f'"{text}" is not a number. Write just the figure, as in 2 or 0.5.')
    return float(number)


def is_numeral(text: str) -> bool:
    """Whether some text is a number in figures, even an ambiguous one."""
    return len(text) <= _LONGEST and bool(_NUMBER.fullmatch(_tidy(text)))


def range_ends(text: str) -> tuple[str, str] | None:
    """The two ends of `2-6`, `2..6` or `7 to A`, or None if the text is not a range."""
    ends = _RANGE.split(" ".join(text.split()), maxsplit=2)
    return (ends[0], ends[1]) if len(ends) == 2 else None


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_MARKS).strip().lower()


def _refuse_ambiguous(text: str, mark: str) -> None:
    tidy = _tidy(text)
    if (found := _ONE_MARK.fullmatch(tidy)) and found[1] == mark:
        large, small = tidy.replace(mark, ""), float(tidy.replace(mark, "."))
        raise AmbiguousError(
            f'"{text}" is ambiguous: the {"comma" if mark == "," else "point"} could mark '
            f"thousands or decimals. Write {large} or {small:g}."
        )


def _decimal(text: str) -> Decimal | None:
    tidy = _tidy(text)
    found = _NUMBER.fullmatch(_DIGITS_OF_WORD.get(tidy, tidy)) if len(tidy) <= _LONGEST else None
    if not found:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    number = Decimal(f"{found['sign']}0{whole}.{found['fraction'] or 0}{found['exponent'] or ''}")
    return number / 100 if found["percent"] else number


class Quoted(str):
    """Text that was in quotes: it is never split at commas, or taken for `null`."""


class Wrapped(str):
    """Unquoted text that ran over several lines, which a list takes as its items."""

    lines: list[str]


def fold(word: str) -> str:
    """A word without its case, accents, hyphens, spaces and underscores, in British spelling."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i"))  # noqa: RUF001
    folded = _IGNORED.sub("", letters)
    for american, british in _AMERICAN.items():
        folded = folded.replace(american, british)
    return folded


def find_word(typed: str, choices: Iterable[str]) -> str | None:
    """The choice that was meant, or None. An exact match comes first."""
    words = list(choices)
    if typed in words:
        return words[words.index(typed)]
    folded = fold(typed)
    return next((word for word in words if fold(word) == folded), None)


def is_unquoted(raw: object) -> bool:
    """Whether a value is text that is open to interpretation."""
    return isinstance(raw, str) and not isinstance(raw, Quoted)


def is_nothing(raw: object) -> bool:
    """Whether a value is left out, or says `null` or `none`."""
    return raw is None or (is_unquoted(raw) and str(raw).lower() in ("", "~", "null", "none"))


def is_name(raw: object) -> bool:
    """Whether a value is text that says neither a number nor a truth value."""
    if not is_unquoted(raw):
        return isinstance(raw, Quoted)
    return not is_numeral(str(raw)) and truth_of(str(raw)) is None


def truth_of(text: str) -> bool | None:
    """What `yes`, `Off` or `true` means. None for any other word."""
    return _TRUTH.get(fold(text))


def guess(raw: object) -> Any:
    """The likeliest meaning of a value that has no annotation."""
    if isinstance(raw, dict):
        return {bare(key): guess(value) for key, value in raw.items()}
    if isinstance(raw, list):
        return [guess(item) for item in raw]
    if not isinstance(raw, str) or isinstance(raw, Quoted) or not raw:
        return bare(raw)
    if is_numeral(raw):
        return read_integer(raw) if re.fullmatch(r"[^.,eE%]+", raw) else read_real(raw)
    if is_nothing(raw):
        return None
    return str(raw) if (truth := truth_of(raw)) is None else truth


def bare(raw: object) -> Any:
    """A value with no trace of how it was typed."""
    if isinstance(raw, dict):
        return {bare(key): bare(value) for key, value in raw.items()}
    if isinstance(raw, list):
        return [bare(item) for item in raw]
    return str(raw) if isinstance(raw, Quoted | Wrapped) else raw


def shown(raw: object) -> str:
    """How a message refers to a value."""
    if isinstance(raw, str):
        return f'"{raw}"'
    if isinstance(raw, Mapping):
        return "a group of `key: value` settings"
    if isinstance(raw, list | tuple):
        return "a list"
    return "an empty value" if raw is None else repr(raw)


def typed_path(text: str, folder: Path = Path()) -> Path:
    """The file that someone means, with `~` and Windows's backslashes understood."""
    if os.path.lexists(folder / text) or "\0" in text:
        return folder / text
    portable = os.path.expanduser(text.replace("\\", "/"))
    # A name that came from a Mac may hold "é" as "e" and an accent.
    forms = (folder / unicodedata.normalize(form, portable) for form in ("NFC", "NFD"))
    return next(filter(os.path.lexists, forms), folder / portable)


def items_of(raw: object, kind: object = str) -> list[object]:
    """The items of a value that should be a list of `kind`."""
    if is_nothing(raw):
        return []
    if isinstance(raw, Mapping):
        raise ConfigError(f"a list is needed, such as [a, b], not {shown(raw)}.")
    if isinstance(raw, str):
        return _split(raw, kind)
    return list(raw) if isinstance(raw, Iterable) else [raw]


def spread(item: object, kind: object) -> list[object]:
    """One item as the several that it may be: `2c 2d`, `7-A` or `1 2 3`."""
    if not isinstance(item, str) or isinstance(item, Quoted):
        return [item]
    if kind is Rank and (ranks := _rank_range(item)):
        return ranks
    readers: dict[object, Callable[[str], object]] = {Card: read_card, Rank: read_rank}
    reads = is_numeral if kind in (int, float) else readers.get(kind)
    if reads is is_numeral and " " in item and is_numeral(item):
        raise AmbiguousError(f'"{item}" is ambiguous: it could be one number or several.')
    if reads is None or reads(item):
        return [item]
    words = re.split(r"(?<!\bof)(?<!\bthe) (?!of\b)", " ".join(item.lower().split()))
    words = [word for word in words if word not in ("and", "&")]
    check_length(len(words), kind)
    return [*words] if words and all(map(reads, words)) else [item]


def check_length(length: int, kind: object) -> None:
    """Refuse a list that is too long to be worth reading."""
    if kind in (Card, Rank) and length > MAX_CARDS:
        raise ConfigError(TOO_MANY_CARDS)
    if length > MAX_VALUES:
        raise ConfigError(f"this list is {TOO_MANY}.")


def _split(text: str, kind: object) -> list[object]:
    if not is_unquoted(text) and kind not in (Card, Rank, int, float):
        return [text]
    if kind in (int, float) and re.search(r"\d,\d" if kind is float else r"\d,\d{3}", text):
        raise AmbiguousError(
            f'"{text}" is ambiguous: a comma could be part of a number or separate two. '
            "Write a list in brackets, as in [0.5, 1000]."
        )
    if re.match(r"-[^\W\d]", text):
        raise ConfigError("a space is missing after the dash.")
    if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
        text = text[1:-1]
    parts = _ITEM.findall("\n".join(text.lines) if isinstance(text, Wrapped) else text)
    check_length(len(parts), kind)
    if kind is str and parts[1:] and re.search(r"(^|\s)(and|&)\s", parts[-1]):
        raise AmbiguousError(
            f"{shown(parts[-1].strip())} is ambiguous: it could be one item or two. "
            "Use commas alone, or write the list in brackets."
        )
    return [part.strip() for part in parts if part.strip()]


def _rank_range(text: str) -> list[object]:
    low, high = map(read_rank, range_ends(text) or ("", ""))
    if not low or not high:
        return []
    if RANKS.index(low) > RANKS.index(high):
        raise AmbiguousError(
            f'"{text}" is ambiguous: ranks run from 2 up to A. Write {high}-{low}, or list them.'
        )
    return [*RANKS[RANKS.index(low) : RANKS.index(high) + 1]]
