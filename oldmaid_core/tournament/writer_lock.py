"""One writer at a time. The system lets go of the lock when its holder dies, however it dies."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from oldmaid_core.game.errors import ConfigError, OldMaidError


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Hold `FILE.lock`, or refuse if another run does."""
    import fcntl  # Windows has none, and can still read results

    lock = Path(f"{path.resolve()}.lock")
    while True:
        try:
            file = lock.open("ab")
        except (FileNotFoundError, NotADirectoryError):
            raise ConfigError(
                f"{path} cannot be written: there is no folder {path.parent}."
            ) from None
        except OSError as error:
            raise OldMaidError(f"{path} cannot be written: {error.strerror}.") from None
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ConfigError(
                    f"{path} is locked: another run is writing it. `oldmaid report` can read it."
                ) from None
            if os.fstat(file.fileno()).st_nlink == 0:
                continue  # the last writer removed it between our open and our lock
            try:
                yield
            finally:
                with suppress(OSError):
                    lock.unlink()
            return
