"""A pack as the odds see it: cards matter only by what they pair with."""

from collections import Counter

from oldmaid_core.game.pack import Pack


def kinds_in(pack: Pack) -> tuple[Counter[int], Counter[int]]:
    """The cards of each kind that are always in play, and those that may be taken out."""
    deck = Counter(pack.kind_of[card.code] for card in pack.deck)
    removable = Counter(pack.kind_of[card.code] for card in pack.removal.among)
    return deck - removable, removable
