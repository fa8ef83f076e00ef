"""A hand-in is all that one student sent. Each has a name that no other has."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count

from oldmaid_core.game.errors import encodable


@dataclass(frozen=True)
class HandIn:
    """One student's part in a run."""

    name: str
    """Once a run has begun, no other hand-in has it."""
    id: str | None = None
    """The course system's number for the student."""
    bots: tuple[str, ...] = ()
    """The names of its bots. Empty if it gave none."""
    key: str = field(default="", repr=False)
    """What finds the student again in a later export. It may hold the id."""

    @classmethod
    def of(cls, name: str, id: str | None = None, otherwise: str = "") -> "HandIn":
        """As an export names it. Without an id, `otherwise` tells it from a namesake."""
        name = encodable(unicodedata.normalize("NFC", name))
        return cls(name, id, key=f"{name}/{id or otherwise}")


def unique_names(found: Iterable[HandIn], kept: Collection[HandIn] = ()) -> dict[str, str]:
    """A name for each key. Namesakes are numbered in order of id, but `kept` names stay."""
    in_order = sorted(found, key=lambda each: (each.id is None, (each.id or "").zfill(30)))
    earlier = {each.key: each.name for each in kept}
    names = {each.key: earlier[each.key] for each in in_order if each.key in earlier}
    taken = set(names.values())
    # The row of a student who has gone does not pass to a namesake with another id.
    retired = {each.name for each in kept if each.id}
    for is_last_pass in (False, True):  # so that a student who is called Al-2 stays so
        for each in in_order:
            used = taken | retired if each.id else taken
            if each.key not in names and (is_last_pass or each.name not in used):
                names[each.key] = unused_name(each.name, used)
                taken.add(names[each.key])
    return names


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or else with the first of `-2`, `-3`... that is free."""
    name = encodable(name)
    numbered = (f"{name}-{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)
