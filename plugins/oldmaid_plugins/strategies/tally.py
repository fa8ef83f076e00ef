"""Plain counts of one player's habits."""


class Counts(dict[int, list[int]]):
    """By the size of a fan, and then by index. Every count starts at 0."""

    def __missing__(self, size: int) -> list[int]:
        return self.setdefault(size, [0] * size)


class Tally:
    """Where a player has reached, and where the maid has been found in that player's fan."""

    def __init__(self) -> None:
        self.reached = Counts()
        self.found = Counts()
