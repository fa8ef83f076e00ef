"""The terminal: how cards are drawn on it, and the one way of asking the person at it.

Nothing is said by colour or by symbols alone.
"""

import codecs
import io
import locale
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self, TextIO, TypeVar

import click
from wcwidth import wcswidth

from oldmaid_core.game.cards import SUIT_SYMBOLS, Card
from oldmaid_core.game.errors import OldMaidError
from oldmaid_core.game.variant import Pictures
from oldmaid_core.report.faces import Face
from oldmaid_core.report.story import plain_face

_SHADE = "▒"
SYMBOLS = "".join([*SUIT_SYMBOLS.values(), _SHADE])
"""All that is drawn beyond ASCII, but for the emoji of picture cards."""
_INDENT = "  "

T = TypeVar("T")

_LEAVING = ("q", "quit", "exit")


@dataclass(frozen=True, kw_only=True)
class Look:
    """What a terminal can show."""

    colour: bool
    symbols: bool
    width: int
    emoji: bool = False
    pictures: Pictures = field(default_factory=dict)

    def strong(self, text: str, ink: str | None = None) -> str:
        """Text that stands out."""
        return click.style(text, fg=ink, bold=True) if self.colour else text

    def face(self, card: Card) -> str:
        """One card, face up."""
        text = plain_face(card)
        if card.suit and self.symbols:
            text = card.rank + SUIT_SYMBOLS[card.suit]
        elif not card.suit and card.rank in self.pictures:
            face = Face.of(card, self.pictures)
            text = f"{face.picture} {face.text}" if self.emoji else face.text
        return self.strong(text, "red" if card.suit in ("D", "H") else None)

    def faces(self, cards: Sequence[Card]) -> list[str]:
        """The lines of a fan that is face up, with a number under each card."""
        return self._fan([self.face(card) for card in cards], None)

    def backs(self, size: int, raised: int | None) -> list[str]:
        """The lines of a fan that is face down. A raised card stands a line higher."""
        return self._fan(
            [self.strong((_SHADE if self.symbols else "#") * 2, "blue")] * size, raised
        )

    def wrapped(self, line: str) -> str:
        """A line broken between words to fit. Colours take no room, so textwrap will not do."""
        if _width(line) <= self.width:
            return line
        return f"\n{_INDENT}".join(" ".join(row) for row in self._rows(line.split(" ")))

    def _fan(self, insides: Sequence[str], raised: int | None) -> list[str]:
        lines = []
        first = 0
        for row in self._rows([f"[{inside}]" for inside in insides], margin=len(_INDENT)):
            cards = list(enumerate(row, start=first))
            first += len(row)
            above = [card if index == raised else " " * _width(card) for index, card in cards]
            level = [" " * _width(card) if index == raised else card for index, card in cards]
            numbers = [f"{index + 1:^{_width(card)}}" for index, card in cards]
            drawn = (_INDENT + " ".join(cells) for cells in (above, level, numbers))
            lines += [line.rstrip() for line in drawn if line.strip()]
        return lines

    def _rows(self, words: Sequence[str], margin: int = 0) -> Iterator[list[str]]:
        row: list[str] = []
        used = margin
        for word in words:
            if row and used + _width(word) > self.width:
                yield row
                row, used = [], len(_INDENT)
            row.append(word)
            used += _width(word) + 1
        yield row


def _width(text: str) -> int:
    """The columns that text takes up."""
    return wcswidth(click.unstyle(text))


class Left(Exception):
    """The person has left the table."""


class WrongEntry(Exception):
    """What was typed answers nothing. The message says what would."""


@dataclass(frozen=True)
class Screen:
    """A keyboard, a display, and the look that suits the display."""

    keyboard: TextIO
    display: TextIO
    look: Look
    rules: Callable[[], list[str]]
    """Gives the lines that `?` shows."""

    @classmethod
    def on(cls, display: TextIO, rules: Callable[[], list[str]], pictures: Pictures) -> Self:
        """Standard input and this display, with as much colour and as many symbols as it allows."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        # In the C locale Python writes UTF-8, though the terminal may not read it.
        is_c_locale = codecs.lookup(locale.getencoding()).name == "ascii"
        shown = SYMBOLS.encode(display.encoding, errors="replace").decode(display.encoding)
        look = Look(
            colour=display.isatty() and not plain,
            symbols=shown == SYMBOLS and not is_c_locale,
            width=shutil.get_terminal_size().columns,
            emoji=codecs.lookup(display.encoding).name == "utf-8" and not is_c_locale,
            pictures=pictures,
        )
        return cls(sys.stdin, display, look, rules)

    def say(self, *lines: str) -> None:
        """Show lines that are already printable."""
        self._write("".join(f"{self.look.wrapped(line)}\n" for line in lines))

    def ask(self, prompt: str, read: Callable[[str], T]) -> T | None:
        """Ask until `read` accepts an entry, and return what it makes of it. Enter gives None."""
        while entry := self._entry(prompt):
            if entry == "?":
                self.say("", *self.rules(), "")
                continue
            try:
                return read(entry)
            except WrongEntry as wrong:
                self.say(f"{wrong} Or ? for the rules, or q to leave.")
        return None

    def _entry(self, prompt: str) -> str:
        try:
            self._write(f"{self.look.wrapped(self.look.strong(prompt))} > ")
            line = self._read_line()
        except KeyboardInterrupt:
            self._write("\n")
            raise
        if not (line.endswith("\n") and self.keyboard.isatty()):
            self._write("\n")  # no Enter was echoed
        entry = line.strip()
        if not line or entry.lower() in _LEAVING:
            raise Left
        return entry

    def _read_line(self) -> str:
        try:
            return self.keyboard.readline()
        except OSError:  # the terminal has been closed
            return ""

    def _write(self, text: str) -> None:
        try:
            click.echo(text, self.display, nl=False, color=self.look.colour)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            raise OldMaidError(f"The game could not be shown: {error.strerror}.") from None
