"""The cards of a variant: the three stages that are asked once, with their answers checked."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.errors import quoted
from oldmaid_core.game.maid import possible_maids
from oldmaid_core.game.stage import Stage, StageError
from oldmaid_core.game.values import Pairing, Removal

MAX_CARDS = 1000
UNPAIRABLE = -1


class Pack:
    """The deck, what may be removed from it, and what pairs with what."""

    def __init__(self, deck: Stage, removal: Stage, pairing: Stage) -> None:
        self.deck = ask_deck(deck)
        self.removal = _ask_removal(removal, self.deck)
        pairings = {card: _ask_pairing(pairing, card) for card in dict.fromkeys(self.deck)}
        keys = {card: answer.key for card, answer in pairings.items()}
        self.possible_maids = possible_maids(self.deck, self.removal, keys)
        self.face_up = frozenset(card for card, answer in pairings.items() if answer.face_up)
        numbers: dict[Hashable, int] = {}
        self.kind_of = {
            card.code: UNPAIRABLE if key is None else numbers.setdefault(key, len(numbers))
            for card, key in keys.items()
        }
        """By `Card.code`: cards of one kind pair. Kinds count from 0, or are `UNPAIRABLE`."""
        self._never_removed = list((Counter(self.deck) - Counter(self.removal.among)).elements())

    def shuffled(self, rng: Random) -> tuple[list[Card], tuple[Card, ...]]:
        """The cards for one round, and those that were taken out."""
        spared = list(self.removal.among)
        removed = tuple([spared.pop(below(len(spared), rng)) for _ in range(self.removal.count)])
        return shuffle(self._never_removed + spared, rng), removed


def ask_deck(stage: Stage) -> tuple[Card, ...]:
    """The checked answer of the deck stage."""
    deck = _cards(stage, stage.ask())
    if len(deck) > MAX_CARDS:
        raise StageError("deck", f"{len(deck):,} cards is past the limit of {MAX_CARDS:,} cards.")
    if not deck:
        raise StageError("deck", "there are no cards, so there is no maid.")
    return deck


def _cards(stage: Stage, answer: object) -> tuple[Card, ...]:
    cards = stage.listed(answer)
    if not all(isinstance(card, Card) for card in cards):
        raise stage.illegal(f"gave {quoted(answer)}, which is not a list of Card objects.")
    return cards


def _ask_removal(stage: Stage, deck: Sequence[Card]) -> Removal:
    answer = stage.expect(Removal, deck)
    among = _cards(stage, answer.among)
    if strangers := Counter(among) - Counter(deck):
        raise stage.illegal(f"named {quoted(list(strangers))} more often than the deck has them.")
    if type(answer.count) is not int or not 0 <= answer.count <= len(among):
        raise stage.illegal(f"asked for {quoted(answer.count)} of {len(among)} cards.")
    # Sorted, since a rule may have collected them in a set.
    return Removal(tuple(sorted(among)), answer.count)


def _ask_pairing(stage: Stage, card: Card) -> Pairing:
    answer = stage.expect(Pairing, card)
    try:
        hash(answer.key)
    except TypeError:
        raise stage.illegal(f"gave {card} the unhashable key {quoted(answer.key)}.") from None
    return answer
