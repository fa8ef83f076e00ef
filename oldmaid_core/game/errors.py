"""The errors that a user can cause, and the wording that they share."""

import difflib
import re
import reprlib
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import pluggy
import pydantic

_OUR_FOLDERS = (
    Path(__file__).parent.parent,
    Path("oldmaid_core"),  # as compiled code names its files
    Path(pluggy.__file__).parent,
    Path(pydantic.__file__).parent,
)
_LONGEST_TEXT = 2000


class OldMaidError(Exception):
    """Anything that is reported as a message, and never as a traceback of ours."""

    exit_status: ClassVar[int] = 1


class ConfigError(OldMaidError, ValueError):
    """Bad input: a file, an option or a name."""

    exit_status = 2


class PluginError(OldMaidError):
    """A rule, a listener or a bot failed."""


class IllegalAnswer(OldMaidError):
    """The answer to a game's question breaks the rules. The game is as it was."""


class OldMaidWarning(UserWarning):
    """Something is probably a mistake, but the work can go on."""


def warn(message: str) -> None:
    """Issue an OldMaidWarning, which the command prints on standard error."""
    warnings.warn(message, OldMaidWarning, stacklevel=1)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that gives the nearest of `choices`, or all of them if none is near."""
    by_lower = {choice.lower(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.lower(), by_lower, n=1):
        return f'Did you mean "{by_lower[nearest[0]]}"?'
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else "There are none."


def quoted(value: object) -> str:
    """A plugin's answer, short enough for a message and the same in every process."""
    shortener = reprlib.Repr()
    shortener.maxother = 200
    shortener.maxlist = shortener.maxtuple = 20
    try:
        return _repeatable(shortener.repr(value))
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return f"<a huge {type(value).__name__}>"


def summarise(error: BaseException) -> str:
    """The type of an exception and the first line of its message."""
    try:
        text = str(error).strip().partition("\n")[0]
    except Exception:
        text = ""
    return _repeatable(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def own_traceback(error: BaseException) -> str:
    """The traceback of a plugin's exception, without the frames that belong to us."""
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not is_our_file(frame.filename)][-40:]
        link = link.__cause__ or link.__context__
    return "".join(_repeatable(part) for part in report.format()).rstrip()


def raised(error: BaseException) -> str:
    """The end of a sentence about a plugin's code: what it raised, and where."""
    return f"raised {summarise(error)}\n{own_traceback(error)}"


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Whatever a plugin's code raises in the block becomes a PluginError that starts so."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise PluginError(f"{what} {raised(error)}") from error


def is_our_file(filename: str) -> bool:
    """Whether a frame in this file is machinery, which tells a plugin's author nothing."""
    return filename.startswith("<frozen ") or any(map(Path(filename).is_relative_to, _OUR_FOLDERS))


def encodable(text: str) -> str:
    """Text that JSON and SQLite can keep. A file's name may hold bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()


def _repeatable(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "...\n"
    return re.sub(r" at 0x[0-9a-fA-F]+", "", encodable(text))
