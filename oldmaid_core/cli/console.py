"""Data to standard output; messages and progress to standard error."""

import codecs
import io
import os
import shutil
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

import click

from oldmaid_core.game.errors import OldMaidError, OldMaidWarning
from oldmaid_core.report.saving import save_text
from oldmaid_core.report.text import printable

_OUTPUT = "oldmaid.output"
_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"
_PLAIN = {"–": "-", "−": "-", "±": "+/-", "×": "x", "…": "...", "█": "#", "’": "'", "→": "->"}


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send whatever a plugin prints to standard error, so that it cannot land in a result."""
    click.get_current_context().meta[_OUTPUT] = sys.stdout
    with redirect_stdout(sys.stderr):
        yield


def output() -> TextIO:
    """The real standard output of the command that is running."""
    stream: TextIO = click.get_current_context().meta[_OUTPUT]
    return stream


def width() -> int | None:
    """The columns of standard output. A file or a pipe has none, so its lines stay whole."""
    return shutil.get_terminal_size().columns if output().isatty() else None


def emit(text: str, *, as_file: bool = False) -> None:
    """Print a command's result. A file format is UTF-8 whatever the terminal's encoding is."""
    text = printable(text, keep="\n") + "\n"
    try:
        if as_file:
            click.echo(text.encode(), output(), nl=False)
        else:
            print(text, end="", file=output(), flush=True)
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        # Python would try to flush the same text again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output().fileno())
        raise OldMaidError(f"The output could not be written: {error.strerror}.") from None


def tell(message: str) -> None:
    """Print a message for the person at the terminal."""
    print(printable(message, keep="\n"), file=sys.stderr)


def save(path: Path, text: str | Iterable[str]) -> None:
    """Write a file that the user asked for."""
    save_text(path, text)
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
                stack.callback(click.echo, _ERASE_LINE_ABOVE, nl=False, err=True)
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


def choose_encodings() -> None:
    """Write UTF-8 to a file or a pipe, and plain spellings to a terminal that lacks a letter."""
    codecs.register_error("oldmaid_plain", _plain_spelling)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe would get the local code page, which has few of the world's letters.
            is_known = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_known else "utf-8", errors="oldmaid_plain")


def _plain_spelling(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _PLAIN.get(letter) or unaccented or ascii(letter)[1:-1], error.start + 1
