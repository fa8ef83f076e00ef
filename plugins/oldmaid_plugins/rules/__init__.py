"""The built-in rules, one file a stage. The first of each stage is the one that `classic` uses."""

from oldmaid_core import Rule
from oldmaid_plugins.rules import deal, dealer, deck, go_out, pairing, pickup, removal, scoring

RULES: tuple[type[Rule], ...] = (
    deck.Standard,
    deck.Pictures,
    removal.OfRank,
    removal.NamedCards,
    removal.AnyCard,
    removal.Nothing,
    pairing.ByRank,
    pairing.ByRankAndColour,
    dealer.HighestCard,
    dealer.Anyone,
    deal.Around,
    pickup.OfferOnward,
    pickup.DrawOnward,
    pickup.DrawAnyone,
    go_out.EmptyHand,
    go_out.ByPairing,
    scoring.Marks,
    scoring.FirstOut,
    scoring.FinishingOrder,
    scoring.MostPairs,
    scoring.Forfeit,
    scoring.MaidWins,
)
