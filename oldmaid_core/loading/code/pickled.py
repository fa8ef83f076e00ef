"""A class from a notebook or a script, as plain data that another process can load."""

import linecache
import pickle
from dataclasses import dataclass, field
from functools import partial
from typing import Any


@dataclass(frozen=True)
class Pickled:
    """A Strategy class, a `partial` of one, or a Rule class, from a notebook or a script."""

    name: str
    data: bytes = field(repr=False)
    digest: str
    """Unlike `data`, it is the same in each session that defines the same class."""
    lines: tuple[tuple[str, tuple[str, ...]], ...] = field(repr=False)
    """The text of each cell or file that its code is from, for tracebacks."""

    @classmethod
    def of(cls, item: type | partial[Any]) -> "Pickled":
        """Raises ConfigError, which names the part at fault, if the class cannot be pickled."""
        # Imported here, since most runs never need cloudpickle.
        from oldmaid_core.loading.code.pickle_by_value import pickle_class

        name = partial(item).func.__name__
        data, digest, files = pickle_class(item, name)
        return cls(name, data, digest, tuple((at, tuple(linecache.getlines(at))) for at in files))

    def hashes(self) -> dict[str, str]:
        """What a results file keeps, to tell whether it has changed."""
        return {self.name: self.digest}

    def load(self) -> Any:
        """A fresh copy of the class, and of the global variables that it uses."""
        for file, lines in self.lines:
            linecache.cache[file] = (0, None, list(lines), file)
        return pickle.loads(self.data)
