"""Which cards are in the game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from oldmaid_core import Card, PublicRules, Rank, Rule, Tweak, hookimpl
from oldmaid_plugins.rules.phrases import (
    Worded,
    card_name,
    card_names,
    counted,
    listed,
    number,
    picture_name,
    rank_name,
)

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
        jokers = self.jokers - self.without.count(Card("JOKER"))
        with_jokers = f"with {counted(jokers, 'joker')}" if jokers else "with no jokers"
        text = f"Use {counted(self.packs, 'ordinary pack')} of cards, {with_jokers}."
        if self.ranks != RANKS:
            kept = [f"{rank_name(rank)}s" for rank in self.ranks]
            kept += [f"joker{'s' * (jokers > 1)}"] if jokers else []
            text += f" Keep only the {listed(kept or ['jokers'])}."
        if without := [card for card in self.without if card.suit]:
            text += f" Leave out {card_names(without, None, has_copies=self.packs > 1)}."
        return text


def _standard_cards(ranks: Sequence[Rank], packs: int, jokers: int) -> list[Card]:
    return [card for card in FULL_PACK if card.rank in ranks] * packs + [Card("JOKER")] * jokers


_NUMBERED = {
    "Apple": "🍎", "Train": "🚂", "Balloon": "🎈", "Sunflower": "🌻", "Football": "⚽",
    "Banana": "🍌", "House": "🏠", "Rocket": "🚀", "Tree": "🌳", "Cake": "🎂",
    "Rainbow": "🌈", "Boat": "⛵", "Drum": "🥁", "Key": "🔑", "Umbrella": "☔",
    "Bicycle": "🚲", "Carrot": "🥕", "Crown": "👑", "Snowman": "⛄", "Guitar": "🎸",
    "Moon": "🌙", "Mushroom": "🍄", "Bell": "🔔", "Grapes": "🍇", "Tractor": "🚜",
    "Present": "🎁", "Cactus": "🌵", "Anchor": "⚓", "Pizza": "🍕", "Clock": "⏰",
}  # fmt: skip
"""The pictures of a pack that is given only a number of pairs, in order."""

_NAMED = _NUMBERED | {
    "Cat": "🐈", "Cow": "🐄", "Dog": "🐕", "Duck": "🦆", "Goat": "🐐", "Goose": "🪿",
    "Hen": "🐔", "Horse": "🐎", "Pig": "🐖", "Rabbit": "🐇", "Sheep": "🐑", "Turkey": "🦃",
    "Donkey": "🫏", "Old Maid": "👵", "Peter": "🎩",
}  # fmt: skip
"""Every picture that a card's name can bring."""


class Pictures(Worded):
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
            unused = [name for name in _NUMBERED if name not in self.singles]
            captions = dict(zip(twins, unused, strict=False))
        elif len(twins) == len(self.pairs) and set(twins) <= _NAMED.keys():
            captions = {name: name for name in twins}
        else:
            return {}  # among other words, Turkey may be a country
        captions |= {name: name for name in self.singles if name in _NAMED}
        return {Card(name, None): (_NAMED[text], text) for name, text in captions.items()}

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

    def _describe_for(self, game: PublicRules | None) -> str:
        twins = [picture_name(a, game) for a, b in self._sides if a == b]
        parts = []
        if twins:
            many = counted(len(twins), "picture") if isinstance(self.pairs, int) else listed(twins)
            parts.append(f"{number(self.copies)} {'each ' * (len(twins) > 1)}of {many}")
        if words := len(self._sides) - len(twins):
            often = f", each {counted(self.copies // 2, 'time')} over" if self.copies > 2 else ""
            parts.append(f"{counted(words, 'pair')} of words{often}")
        if self._groups:
            parts.append(f"{counted(len(self._groups), 'group')} of words that go together")
        singles = Counter(Card(name, None) for name in self.singles)
        parts += [counted(count, card_name(card, game)) for card, count in singles.items()]
        cards = counted(len(self.oldmaid_deck()), "card")
        return f"Use a pack of {cards}: {', plus '.join(parts)}."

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
