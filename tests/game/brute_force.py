"""Who the maid can be, found the slow way."""

from collections import Counter
from itertools import combinations


def maids_by_brute_force(deck, removal, keys):
    """The cards that can be the maid, or None if some removal leaves no maid or several."""
    maids = set()
    for removed in set(combinations(removal.among, removal.count)):
        left = list((Counter(deck) - Counter(removed)).elements())
        unpairable = [card for card in left if keys[card] is None]
        odd = [key for key, count in Counter(map(keys.get, left)).items() if count % 2]
        if len(unpairable or odd) != 1:
            return None
        maids.update(unpairable or [card for card in left if keys[card] == odd[0]])
    return maids
