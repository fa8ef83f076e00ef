"""Old Maid: house rules as plugins, odds for each seat, and tournaments between bots.

These names are the public API. The game is imported at once, and the rest on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from oldmaid_core.game.cards import Card, Rank
from oldmaid_core.game.chance import shuffle
from oldmaid_core.game.errors import ConfigError, IllegalAnswer, OldMaidError, PluginError
from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    Event,
    RoundEnded,
    RoundStarted,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.game.hookspecs import (
    END_ROUND,
    Deal,
    DealerChoice,
    EndRound,
    Hands,
    Outcome,
    Pairing,
    Pickup,
    Removal,
    Scores,
    Swap,
    Table,
    hookimpl,
)
from oldmaid_core.game.rule import Rule, Tweak
from oldmaid_core.game.strategy import PublicRules, Strategy, View

_ON_FIRST_USE = {
    "Game": "oldmaid_core.stepping",
    "load_variant": "oldmaid_core.loading.variants.file",
    "play_match": "oldmaid_core.running.in_process",
    "read_matches": "oldmaid_core.tournament.results_file",
    "read_results": "oldmaid_core.tournament.results_file",
    "run_duel": "oldmaid_core.api",
    "run_tournament": "oldmaid_core.api",
    "seat_odds": "oldmaid_core.odds.api",
}

if TYPE_CHECKING:
    from oldmaid_core.api import run_duel, run_tournament
    from oldmaid_core.loading.variants.file import load_variant
    from oldmaid_core.odds.api import seat_odds
    from oldmaid_core.running.in_process import play_match
    from oldmaid_core.stepping import Game
    from oldmaid_core.tournament.results_file import read_matches, read_results
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_ON_FIRST_USE[name]), name)


__all__ = [
    "END_ROUND",
    "Card",
    "ConfigError",
    "Deal",
    "DealerChoice",
    "Dealt",
    "Discarded",
    "Drew",
    "EndRound",
    "Event",
    "Game",
    "Hands",
    "IllegalAnswer",
    "OldMaidError",
    "Outcome",
    "Pairing",
    "Pickup",
    "PluginError",
    "PublicRules",
    "Rank",
    "Removal",
    "RoundEnded",
    "RoundStarted",
    "Rule",
    "Scores",
    "Strategy",
    "Swap",
    "Swapped",
    "Table",
    "TookFromPile",
    "Tweak",
    "View",
    "WentOut",
    "hookimpl",
    "load_variant",
    "play_match",
    "read_matches",
    "read_results",
    "run_duel",
    "run_tournament",
    "seat_odds",
    "shuffle",
]
