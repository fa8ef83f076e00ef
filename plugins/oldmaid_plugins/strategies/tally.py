"""Plain counts of one player's habits, for each size of fan."""


class Tally:
    """Where a player reaches, and where the maid has been found in that player's fan."""

    def __init__(self) -> None:
        self._reached: dict[int, list[int]] = {}
        self._found: dict[int, list[int]] = {}

    def reached(self, size: int) -> list[int]:
        """By index: how often the player took that card from a fan of this size."""
        return self._reached.setdefault(size, [0] * size)

    def found(self, size: int) -> list[int]:
        """By index: how often that card was the maid."""
        return self._found.setdefault(size, [0] * size)
