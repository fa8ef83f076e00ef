"""The settings of a tournament, with their defaults and their limits."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from oldmaid_core.game.variant import MAX_PLAYERS, MIN_PLAYERS
from oldmaid_core.loading.references import BotReference, Reference

MAX_BOTS = 500

Count = Annotated[int, Field(ge=1, le=10**12)]
TableSize = Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


@dataclass(frozen=True, kw_only=True)
class Tournament:
    """What a tournament file says. Its variants and bots are still names and paths."""

    name: str
    variants: tuple[Reference, ...] = (Reference("classic"),)
    bots: tuple[BotReference, ...] = ()
    against: tuple[BotReference, ...] = ()
    plugins: tuple[Reference, ...] = ()
    table_size: TableSize | None = None
    rounds: Count = 50
    repetitions: Count = 30
    seed: int = 0
    timeout: Seconds = 2
