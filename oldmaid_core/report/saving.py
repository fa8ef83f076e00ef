"""Writing a user's file whole or not at all, so that a full disk leaves the old one as it was."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from oldmaid_core.game.errors import ConfigError, OldMaidError

_ENDINGS = {"html": (".html", ".htm"), "csv": (".csv",)}


def check_output(path: Path | None, results: Path | None = None, kind: str = "html") -> None:
    """Refuse, before any play, a file that could not be written or that would destroy something."""
    if path is None:
        return
    if not path.absolute().parent.is_dir():
        raise ConfigError(f"--{kind}: there is no folder {path.parent}.")
    is_results = results is not None and path.resolve() == results.resolve()
    if is_results or (path.is_file() and path.suffix.lower() not in _ENDINGS[kind]):
        raise ConfigError(
            f"--{kind}: that would overwrite {path}. Give a name that ends in .{kind}."
        )


def save_text(path: Path, text: str | Iterable[str]) -> None:
    """Write text, whole or in pieces, as UTF-8. Raises OldMaidError if that cannot be done."""
    pieces = [text] if isinstance(text, str) else text
    data = (piece.encode(errors="backslashreplace") for piece in pieces)
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
            with path.open("wb") as file:
                file.writelines(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise OldMaidError(f"{path} could not be written: {error.strerror}.") from None


def _replace(path: Path, data: Iterable[bytes]) -> None:
    draft = path.with_name(f".oldmaid-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a read-only file is refused, as by any other write
                shutil.copymode(path, draft)
            file.writelines(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
