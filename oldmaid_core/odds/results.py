"""What `seat_odds` returns."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.figures import Figures


@dataclass(frozen=True, kw_only=True)
class TableOdds(Figures):
    """The figures of one variant, with one choice of settings, at one size of table."""

    variant: str
    settings: Mapping[str, Any] = field(hash=False)

    def to_dict(self) -> dict[str, Any]:
        """One item of the command's JSON."""
        return {
            "variant": self.variant,
            "settings": deepcopy(dict(self.settings)),
            "players": self.players,
            "method": self.method,
            "rounds": self.rounds,
            "maid": list(self.maid),
            "first_out": list(self.first_out),
            "margin": self.margin,
            "mean_draws": self.mean_draws,
            "spread": self.spread,
            "spread_margin": self.spread_margin,
            "reason": self.reason,
        }


@dataclass(frozen=True)
class OddsResult:
    """Every table that was asked about."""

    odds: tuple[TableOdds, ...]
    fairest: Variant | None = None
    """What a search found, if there was one. `odds` is then before and after the change."""

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON."""
        return {"odds": [table.to_dict() for table in self.odds]}
