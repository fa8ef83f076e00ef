"""A hand-in is all that one student sent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HandIn:
    """One student's part in a run."""

    name: str
    """No other hand-in of the run has it."""
    id: str | None = None
    """The course system's number for the student."""
    bots: tuple[str, ...] = ()
    """The names of its bots. Empty if it gave none."""
