"""Data to standard output; messages and progress to standard error."""

import codecs
import io
import os
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from oldmaid_core.game.errors import OldMaidError, OldMaidWarning
from oldmaid_core.report.text import printable

_PLAIN = {"–": "-", "−": "-", "±": "+/-", "×": "x", "…": "...", "█": "#", "’": "'", "→": "->"}


def emit(text: str, *, as_file: bool = False) -> None:
    """Print a command's result. A file format is UTF-8 whatever the terminal's encoding is."""
    text = printable(text, keep="\n") + "\n"
    try:
        if as_file:
            click.echo(text.encode(), nl=False)
        else:
            sys.stdout.write(text)
            sys.stdout.flush()
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        # Python would try to flush the same text again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OldMaidError(f"The output could not be written: {error.strerror}.") from None


def tell(message: str) -> None:
    """Print a message for the person at the terminal."""
    print(printable(message, keep="\n"), file=sys.stderr)


def save(path: Path, text: str) -> None:
    """Write a file that the user asked for."""
    try:
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise OldMaidError(f"{path} could not be written: {error.strerror}.") from None
    tell(f"Wrote {path}")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A function of `(label, done, total)` that draws a bar, if standard error is a terminal."""
    with ExitStack() as stack:
        bar: Any = None

        def update(label: str, done: int, total: int) -> None:
            nonlocal bar
            if not sys.stderr.isatty():
                return
            if bar is None or (bar.label, bar.length) != (printable(label), total):
                stack.close()
                bar = click.progressbar(length=total, label=printable(label), file=sys.stderr)
                stack.callback(sys.stderr.write, "\x1b[A\x1b[2K")  # leave no finished bars behind
                stack.enter_context(bar)
            bar.update(done - bar.pos)

        yield update


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each of our warnings once, as one line."""
    show_other = warnings.showwarning
    shown = set()

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, OldMaidWarning):
            show_other(message, category, *place, **more)
        elif str(message) not in shown:
            shown.add(str(message))
            tell(f"warning: {message}")

    with warnings.catch_warnings(action="always", category=OldMaidWarning):
        warnings.showwarning = show
        yield


def replace_closed_streams() -> None:
    """Put the null device in place of each, or the next file to be opened would become it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", closefd=False))


def tolerate_any_encoding() -> None:
    """Let any name print on a terminal that knows only ASCII."""
    codecs.register_error("oldmaid_plain", _plain_spelling)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="oldmaid_plain")


def _plain_spelling(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _PLAIN.get(letter) or unaccented or ascii(letter)[1:-1], error.start + 1
