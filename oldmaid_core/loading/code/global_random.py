"""Seeding the global generators, for bots that use them in place of `self.rng`."""

import pickle
import random
import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Self

_NUMPY = "numpy.random"

State = tuple[Any, int | bytes | None]
"""That of `random`, and NumPy's: its seed until it is loaded, and from then on a pickle."""


class GlobalRandom(MetaPathFinder):
    """While entered, `random` and `numpy.random` follow `seed`. Afterwards they are as they were.

    `numpy.random` is loaded on first use, which may be in mid-match, so its import is watched.
    """

    _numpy: int | bytes | None = None

    def __enter__(self) -> Self:
        outer = next((each for each in sys.meta_path if type(each) is GlobalRandom), self)
        self._before = outer.save()
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self.restore(self._before)

    def seed(self, seed: int) -> None:
        """Start both generators again from this seed."""
        random.seed(seed)
        self._set_numpy(seed % 2**32)

    def save(self) -> State:
        """Where both have got to."""
        numpy = sys.modules.get(_NUMPY)
        return random.getstate(), pickle.dumps(numpy.get_state()) if numpy else self._numpy

    def restore(self, state: State) -> None:
        """Go on from what `save` gave, here or in another process."""
        random.setstate(state[0])
        self._set_numpy(state[1])

    def _set_numpy(self, state: int | bytes | None) -> None:
        self._numpy = state
        if _NUMPY in sys.modules and isinstance(state, bytes):
            sys.modules[_NUMPY].set_state(pickle.loads(state))
        elif _NUMPY in sys.modules:
            sys.modules[_NUMPY].seed(state)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NUMPY else None
        if spec is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                self._set_numpy(self._numpy)

            loader.exec_module = execute_and_seed
        return spec
