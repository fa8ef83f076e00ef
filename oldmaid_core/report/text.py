"""Users' text, made harmless for the place where it is shown."""

import re

# Control characters, lone surrogates, and the marks that reverse the direction of writing.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, keep: str = "") -> str:
    """Text with every control character but those in `keep` written out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def for_markdown(text: str) -> str:
    """Text that Markdown shows as it is, even in a table."""
    escaped = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def for_spreadsheet(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def plural(count: int, noun: str, several: str = "") -> str:
    """`1 round`, `1,000 rounds`."""
    return f"{count:,} {noun if count == 1 else several or noun + 's'}"
