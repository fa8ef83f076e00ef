"""Which cards are in the game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from oldmaid_core import Card, Rank, Rule, Tweak, hookimpl
from oldmaid_plugins.rules.emoji import NAMED, NUMBERED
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
_Pairs = Count | tuple[Name | tuple[Name, Name] | tuple[Name, ...], ...] | dict[Name, Name]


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

    def fairest_tweaks(self, players: int, spare: Sequence[tuple[Card, Card]]) -> Iterator[Tweak]:
        for count in range(1, len(spare) + 1):
            yield Tweak({"without": (*self.without, *chain(*spare[:count]))}, size=count)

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
    """A pack of pictures or words: pairs, and single cards that have no partner."""

    name = "pictures"
    pairs: _Pairs = Field(
        15, description="how many, their names, or the words of each, as in {hot: cold}"
    )
    singles: tuple[Name, ...] = Field(("Old Maid",), description="the cards with no twin")
    copies: Annotated[int, Field(ge=2, multiple_of=2), _WITHIN_LIMIT] = Field(
        2, description="how many cards show each picture"
    )

    @field_validator("pairs")
    @classmethod
    def _one_partner_each(cls, pairs: _Pairs) -> _Pairs:
        seen: dict[str, tuple[str, ...]] = {}
        for entry in _entries(pairs):
            if len(entry) != 2 and (len(entry) % 2 or not entry or len(set(entry)) < len(entry)):
                raise ValueError(
                    f"[{', '.join(entry)}] cannot be paired up. "
                    "List two words, or a group of four, six or more different ones."
                )
            for word in entry:
                if set(earlier := seen.setdefault(word, entry)) != set(entry):
                    both = " and ".join(_partners(word, each) for each in (earlier, entry))
                    raise ValueError(f'"{word}" would pair with both {both}. Give it one partner.')
        return tuple(pairs.items()) if isinstance(pairs, dict) else pairs

    @hookimpl
    def oldmaid_deck(self) -> list[Card]:
        names = [sides[side] for side in (0, 1) for sides in self._sides] * (self.copies // 2)
        return [Card(name, None) for name in (*names, *chain(*self._groups), *self.singles)]

    def card_partners(self) -> dict[Card, Card]:
        two_sided = [(Card(a, None), Card(b, None)) for a, b in self._sides if a != b]
        return dict(two_sided) | {b: a for a, b in two_sided}

    def card_groups(self) -> list[list[Card]]:
        return [[Card(word, None) for word in group] for group in self._groups]

    def card_pictures(self) -> dict[Card, tuple[str, str]]:
        twins = [entry[0] for entry in _entries(self.pairs) if len(set(entry)) == 1]
        if isinstance(self.pairs, int):
            unused = [name for name in NUMBERED if name not in self.singles]
            captions = dict(zip(twins, unused, strict=False))
        elif len(twins) == len(self.pairs) and set(twins) <= NAMED.keys():
            captions = {name: name for name in twins}
        else:
            return {}  # among other words, Turkey may be a country
        captions |= {name: name for name in self.singles if name in NAMED}
        return {Card(name, None): (NAMED[text], text) for name, text in captions.items()}

    def fairest_tweaks(self, players: int, spare: Sequence[tuple[Card, Card]]) -> Iterator[Tweak]:
        for count in range(1, len(spare) + 1):
            to_go, kept = Counter(card.rank for card in chain(*spare[:count])), []
            for entry in _entries(self.pairs):
                words = Counter(entry * (self.copies // 2 if len(entry) == 2 else 1))
                if words <= to_go:
                    to_go -= words
                else:
                    kept.append(entry if len(words) > 1 else entry[0])
            if not to_go:  # an entry goes whole, or not at all
                pairs = len(kept) if isinstance(self.pairs, int) else tuple(kept)
                yield Tweak({"pairs": pairs}, size=count)

    def describe(self) -> str:
        sides, groups = self._sides, self._groups
        pairs = counted(len(sides), "pair")
        if sides and not isinstance(self.pairs, int):
            pairs += f" ({listed(a if a == b else f'{a} with {b}' for a, b in sides)})"
        if self.copies > 2:
            pairs += f", each {counted(self.copies // 2, 'time')} over"
        parts = [pairs] if sides or not groups else []
        parts += [f"a group ({listed(group)})" for group in groups]
        singles = f", and {listed(self.singles)} with no twin" if self.singles else ""
        rank = "A card's picture is its rank"
        if groups:
            cards = "a pair or a group" if sides else "a group"
            rank = f"The cards of {cards} count as one rank, so any two of them match"
        elif self.card_partners():
            rank = "The two cards of a pair count as one rank, and match only each other"
        return f"Use a pack of pictures: {', '.join(parts)}{singles}. {rank}."

    @property
    def _sides(self) -> list[tuple[str, ...]]:
        return [entry for entry in _entries(self.pairs) if len(entry) == 2]

    @property
    def _groups(self) -> list[tuple[str, ...]]:
        return [entry for entry in _entries(self.pairs) if len(entry) > 2]


def _entries(pairs: _Pairs) -> list[tuple[str, ...]]:
    """What the cards of each pair or group show."""
    if isinstance(pairs, int):
        return [(f"Picture {number}",) * 2 for number in range(1, pairs + 1)]
    if isinstance(pairs, dict):
        return list(pairs.items())
    return [(pair, pair) if isinstance(pair, str) else pair for pair in pairs]


def _partners(word: str, entry: Sequence[str]) -> str:
    return listed([f'"{other}"' for other in entry if other != word] or [f'"{word}"'], "or")
