"""Which cards are in the game."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from oldmaid_core import Card, Rank, Rule, hookimpl
from oldmaid_plugins.rules.phrases import card_names, counted, listed, rank_name

RANKS = tuple(map(Rank, ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")))
FULL_PACK = tuple(Card(rank, suit) for rank in RANKS for suit in "CDHS")

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _within_limit(count: int) -> int:
    # The engine counts the finished deck; this keeps a wild number from filling memory first.
    if count > 1000:
        raise ValueError(f"{count:,} is past the limit of 1,000 cards.")
    return count


_WITHIN_LIMIT = AfterValidator(_within_limit)
Count = Annotated[int, Field(ge=0), _WITHIN_LIMIT]


class Standard(Rule):
    """Ordinary playing cards."""

    name = "standard"
    ranks: tuple[Rank, ...] = Field(RANKS, description="the ranks to use")
    packs: Annotated[int, Field(ge=1), _WITHIN_LIMIT] = Field(1, description="how many packs")
    jokers: Count = Field(0, description="how many jokers to add")
    without: tuple[Card, ...] = Field((), description="cards to leave out, one for each mention")

    @field_validator("ranks")
    @classmethod
    def _in_order(cls, ranks: tuple[Rank, ...]) -> tuple[Rank, ...]:
        if repeated := Counter(ranks) - Counter(set(ranks)):
            raise ValueError(f"{listed(repeated)} is listed twice. For more cards, use `packs`.")
        return tuple(sorted(ranks, key=RANKS.index))

    @field_validator("without")
    @classmethod
    def _in_the_deck(cls, without: tuple[Card, ...], info: ValidationInfo) -> tuple[Card, ...]:
        if without and info.data.keys() >= {"ranks", "packs", "jokers"}:
            cards = _standard_cards(info.data["ranks"], info.data["packs"], info.data["jokers"])
            for card in Counter(without) - Counter(cards):
                often = " that many times" if card in cards else ""
                raise ValueError(f"{card} is not in the deck{often}.")
        return without

    @hookimpl
    def oldmaid_deck(self) -> list[Card]:
        cards = _standard_cards(self.ranks, self.packs, self.jokers)
        return list((Counter(cards) - Counter(self.without)).elements())

    def describe(self) -> str:
        text = f"Use {counted(self.packs, 'ordinary pack')} of cards"
        if self.ranks != RANKS:
            kept = [f"{rank_name(rank)}s" for rank in self.ranks]
            text += f", keeping only the {listed(kept or ['jokers'])}"
        if self.without:
            text += f", without {card_names(self.without)}"
        return f"{text}, and add {counted(self.jokers, 'joker')}." if self.jokers else f"{text}."


def _standard_cards(ranks: Sequence[Rank], packs: int, jokers: int) -> list[Card]:
    return [card for card in FULL_PACK if card.rank in ranks] * packs + [Card("JOKER")] * jokers


class Pictures(Rule):
    """A pack of pictures: pairs of twins, and single cards that have no twin."""

    name = "pictures"
    pairs: Count | tuple[Name, ...] = Field(15, description="their names, or how many")
    singles: tuple[Name, ...] = Field(("Old Maid",), description="the cards with no twin")

    @hookimpl
    def oldmaid_deck(self) -> list[Card]:
        names = self.pairs
        if isinstance(names, int):
            names = tuple(f"Picture {number}" for number in range(1, names + 1))
        return [Card(name, None) for name in (*names, *names, *self.singles)]

    def describe(self) -> str:
        pairs = counted(self.pairs if isinstance(self.pairs, int) else len(self.pairs), "pair")
        if self.pairs and not isinstance(self.pairs, int):
            pairs += f" ({listed(self.pairs)})"
        singles = f", and {listed(self.singles)} with no twin" if self.singles else ""
        return f"Use a pack of pictures: {pairs}{singles}. A card's picture is its rank."
