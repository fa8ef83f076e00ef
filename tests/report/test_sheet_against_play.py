"""A reader who has only the sheet's words says what will happen, and the engine must agree."""

import re
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given

from oldmaid_core import (
    Dealt,
    Discarded,
    Drew,
    RoundStarted,
    Strategy,
    Swapped,
    TookFromPile,
    WentOut,
    load_variant,
    play_match,
)
from oldmaid_core.game.cards import JOKER, RANK_NAMES, RANKS, SUIT_NAMES
from oldmaid_core.report.printed_sheet import example_turn
from oldmaid_core.report.rule_sheet import rule_sections
from tests.game.any_variant import any_variant
from tests.loading.variants.shown import SHIPPED

STEP = {"left": 1, "right": -1}  # seats count clockwise
NUMBERS = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905
SIDE = "(left|right)"


def number(word):
    return NUMBERS.index(word) if word in NUMBERS else int(word)


def names_of(card, variant):
    """Each way in which a sheet may write a card."""
    if card.suit:
        return [f"{rank} of {SUIT_NAMES[card.suit]}" for rank in (card.rank, RANK_NAMES[card.rank])]
    if card.rank in variant.pictures:
        return [" ".join(variant.pictures[card.rank])]
    return ["joker" if card.rank == JOKER else f'"{card.rank}"']


class Reader:
    def __init__(self, variant, players):
        def for_us(aside):
            runs = [[int(n) for n in run.split(" to ")] for run in re.split(", | or ", aside[1])]
            return aside[2] if any(run[0] <= players <= run[-1] for run in runs) else ""

        text = " ".join(rule_sections(variant).values())
        self.text = re.sub(r"\(With ([^:]*) players: (.*?\.)\)", for_us, text)
        self.variant = variant.at(players)

    def says(self, pattern):
        return re.search(pattern, self.text)

    def names(self, card, text):
        return any(name in text for name in names_of(card, self.variant))

    def pairs(self, a, b):
        never = self.says(r"Nothing pairs with (.*?)\. ")
        if never and (self.names(a, never[1]) or self.names(b, never[1])):
            return False
        if a.suit and b.suit:
            return self._playing_cards_pair(a, b)
        if rows := self.says(r" Pair (.*?\")\. "):
            words = {f'"{card.rank}"' for card in (a, b)}
            return any(
                words <= row_words if row.startswith("any two") else words == row_words
                for row in self._by_data_name(rows[1]).split("; ")
                for row_words in [set(re.findall('".*?"', row))]
            )
        return a == b and bool(self.says("Two (jokers|cards with the same (picture|name)) make"))

    def _by_data_name(self, text):
        for name, picture in self.variant.pictures.items():
            text = text.replace(" ".join(picture), name)
        return text

    def _playing_cards_pair(self, a, b):
        if same := self.says(r"Two cards of the same (.*?) make a pair"):
            looks = {"rank": lambda card: card.rank, "suit": lambda card: card.suit}
            looks["colour"] = lambda card: card.suit in "DH"
            return all(look(a) == look(b) for what, look in looks.items() if what in same[1])
        x, y = (card.rank if card.rank.isdigit() else RANK_NAMES[card.rank] for card in (a, b))
        is_sum = self.says(rf"\b({x} \+ {y}|{y} \+ {x})\b")
        return bool(is_sum or (x == y and self.says(rf"[Tt]wo {x}s[^.]* make a pair")))

    def check_dealer(self, record, before):
        start, is_smaller = record.of(RoundStarted)[0], before and before.playing != record.playing
        if (
            before
            and self.says("same player deals every round")
            and before.dealer in record.playing
        ):
            assert record.dealer == before.dealer
        elif not before or is_smaller or self.says("in this way before every round"):
            assert not before or self.says("before every round|nobody drops out|until they drop")
            if self.says("the highest deals") and self.says("Aces are"):
                order = RANKS if self.says("Aces are high") else ("A", *RANKS[:-1])
                first = dict(start.turned[: len(record.playing)])
                highest = max((card.rank for card in first.values()), key=order.index)
                assert first[record.dealer].rank == highest
            assert self.says("the highest deals|Draw lots to choose|The youngest deals")
        elif self.says("whoever was left with the maid deals"):
            assert record.dealer == before.loser
        else:
            side = self.says(f"the deal passes to the {SIDE}")[1]
            assert record.dealer == Circle(record).beside(before.dealer, side)

    def position(self, words, circle):
        """Whom words such as `the player on the dealer's left` mean."""
        found = re.search(rf"(?:(\w+) places to|on) the dealer's {SIDE}", words)
        if not found:
            assert words.lower() == "the dealer"
            return circle.dealer
        return circle.beside(circle.dealer, found[2], places=number(found[1] or "one"))

    def opener(self, circle):
        if found := self.says(
            f"who got the last card(?:, counting the pile)?, and go one place to the {SIDE}"
        ):
            last = circle.last_from_pile
            return circle.beside(self._last_dealt(circle) if last is None else last, found[1])
        who = self.says(r"\. ([^.]*) has the first turn")[1]
        if not who.startswith("Whoever"):
            return self.position(who, circle)
        sizes = circle.dealt if "was dealt" in who else circle.before_swaps or circle.sizes
        side = self.says(f"start at the dealer and go to the {SIDE}")[1]
        order = [circle.beside(circle.dealer, side, places=n) for n in range(len(circle.seats))]
        return (max if "most" in who else min)(order, key=sizes.__getitem__)

    def _last_dealt(self, circle):
        found = self.says(rf"(\w+) at a time\. Start with (.*?), and go round to the {SIDE}")
        seat, left = self.position(found[2], circle), dict(circle.dealt)
        while True:
            left[seat] -= min(left[seat], number(found[1]))
            if not any(left.values()):
                return seat
            seat = circle.beside(seat, found[3])

    def next_draw(self, circle, last):
        """Who draws, and those whom they may draw from."""
        has_cards, is_in = circle.sizes.__getitem__, lambda seat: seat not in circle.out
        if found := self.says(f"hold your cards out, face down, to the player on your {SIDE}"):
            side = self.says(f"no cards, it passes to the {SIDE}")[1]
            offerer = circle.from_(last.drawer if last else self.opener(circle), side, has_cards)
            return circle.from_(circle.beside(offerer, found[1]), found[1], is_in), [offerer]
        side = self.says(f"the turn passes to the {SIDE}, to the nearest player who is not out")[1]
        if not last:
            onward = self.says(f"has no cards, go on to the {SIDE}")[1]
            drawer = circle.from_(self.opener(circle), onward, has_cards)
        else:
            again = last.paired and self.says("take another turn")
            drawer = circle.from_(circle.beside(last.drawer, side, 0 if again else 1), side, is_in)
        if self.says("from any player you choose"):
            return drawer, [seat for seat in circle.seats if seat != drawer]
        side = self.says(f"first, from the player on your {SIDE}")[1]
        return drawer, [circle.from_(circle.beside(drawer, side), side, has_cards)]

    def is_over(self, circle):
        if circle.out and self.says("ends as soon as anyone is out"):
            return True
        held = [*circle.held.elements()]
        if found := self.says(r"only (\w+) cards?(, the maid, is| are) left among all the hands"):
            return len(held) == number(found[1])
        assert self.says("no more pairs can be made")
        return not any(self.pairs(a, b) for a, b in combinations(held, 2))

    def check_round(self, record):
        circle, last = Circle(record), None
        for event in record:
            if isinstance(event, Drew):
                assert not self.is_over(circle)
                drawer, offerers = self.next_draw(circle, last)
                assert event.drawer == drawer
                assert event.offerer in offerers or event.forced
                last = event
            elif isinstance(event, Discarded):
                assert all(map(self.pairs, event.cards[::2], event.cards[1::2]))
            circle.follow(event)
        assert self.is_over(circle)
        if named := self.says(r"The maid is ((?:(?!\. |partner).)*)\. (?!If that)"):
            assert self.names(record.maid, named[1])
        assert record.maid in circle.hands[record.loser]
        self._check_going_out(record, circle)
        if points := self.points(record, circle):
            assert points == {seat: record.points[seat] for seat in record.playing}

    def _check_going_out(self, record, circle):
        if self.says("When you have no cards left, you are out"):
            assert circle.out == {seat for seat, size in circle.sizes.items() if not size}
        assert self.says("nobody is out until the pile") or not record.of(TookFromPile)
        assert self.says("the one who gave up the card is out first")
        assert self.says("out before the first turn tie")

    def points(self, record, circle):
        """None where the sheet gives no points, or leaves them to chance."""
        seats, loser = record.playing, record.loser
        rank = {seat: circle.went_out.get(seat, 1000) for seat in seats} | {loser: 2000}
        if self.says("The loser gets one point"):
            return {seat: seat == loser for seat in seats}
        if self.says("left with the maid wins the round, and everyone else gets one"):
            return {seat: seat != loser for seat in seats}
        if self.says("first player out wins the round"):
            return {seat: rank[seat] > min(rank.values()) for seat in seats}
        if self.says("first player out gets no points, the second gets one"):
            order = sorted(rank.values())
            return {s: order.index(rank[s]) + (order.count(rank[s]) - 1) / 2 for s in seats}
        if self.says("one point for each pair that you are behind"):
            pairs = {seat: circle.pairs[seat] for seat in seats}
            pairs |= {loser: 0} if self.says("has the maid counts no pairs") else {}
            return {seat: max(pairs.values()) - pairs[seat] for seat in seats}
        if self.says("The loser cuts a full pack"):
            assert record.points[loser] == sum(record.points) in (*range(2, 12), 21)
        else:
            assert self.says("drops out of the match")
        return None

    def winners(self, records, agreed):
        seats = records[0].playing
        if found := self.says("left with the maid( twice)? drops out"):
            losses = Counter(record.loser for record in records)
            return [seat for seat in seats if losses[seat] < (2 if found[1] else 1)]
        totals = [sum(each) for each in zip(*(record.points for record in records), strict=True)]
        if found := self.says(r"someone's points reach (\d+)"):
            before = [total - last for total, last in zip(totals, records[-1].points, strict=True)]
            assert max(before) < int(found[1]) <= max(totals)
        else:
            assert self.says("Agree on a number of rounds")
            assert len(records) == agreed
        assert self.says("the fewest points win. A tie shares the win")
        return [seat for seat in seats if totals[seat] == min(totals)]


class Circle:
    """The players of one round, and what they hold."""

    def __init__(self, record):
        self.seats, self.dealer = sorted(record.playing), record.dealer
        self.hands = {seat: [] for seat in self.seats}
        self.dealt, self.before_swaps, self.went_out, self.pairs = {}, {}, {}, Counter()
        self.draws, self.offerer, self.last_from_pile = 0, None, None

    sizes = property(lambda self: {seat: len(hand) for seat, hand in self.hands.items()})
    held = property(lambda self: Counter(card for hand in self.hands.values() for card in hand))
    out = property(lambda self: set(self.went_out))

    def beside(self, seat, side, places=1):
        return self.seats[(self.seats.index(seat) + STEP[side] * places) % len(self.seats)]

    def from_(self, seat, side, is_wanted):
        while not is_wanted(seat):
            seat = self.beside(seat, side)
        return seat

    def follow(self, event):
        match event:
            case Dealt(seat=seat, cards=cards):
                self.hands[seat], self.dealt[seat] = list(cards), len(cards)
            case TookFromPile(seat=seat, card=card):
                self.hands[seat].append(card)
                self.last_from_pile = seat
            case Drew(offerer=offerer, drawer=drawer, card=card):
                self.hands[offerer].remove(card)
                self.hands[drawer].append(card)
                self.draws, self.offerer = self.draws + 1, offerer
            case Discarded(seat=seat, cards=cards, pairs=pairs):
                self.pairs[seat] += pairs
                for card in cards:
                    self.hands[seat].remove(card)
            case Swapped(hands=hands):
                self.before_swaps = self.before_swaps or self.sizes  # the turn stays where it was
                self.hands = {seat: list(hands[seat]) for seat in self.seats}
            case WentOut(seat=seat):  # as the sheet orders them: a tie, and then the offerer first
                self.went_out[seat] = self.draws and self.draws + (seat != self.offerer) / 2


def check_match(variant, players, seed):
    reader = Reader(variant, players)
    rounds = {} if variant.ignores_rounds else {"rounds": 3}
    match = play_match(variant, [Strategy] * players, seed=seed, **rounds)
    for before, record in zip([None, *match.rounds], match.rounds, strict=False):
        reader.check_dealer(record, before)
        reader.check_round(record)
    assert reader.winners(match.rounds, 3) == list(match.winners)


def check_pairs(variant, players):
    reader, game = Reader(variant, players), variant.public_rules(players)
    for a, b in set(combinations(game.deck, 2)):
        assert reader.pairs(a, b) == game.pairs(a, b), (a, b)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_sheet_tells_the_game_that_the_engine_plays(name):
    variant = load_variant(name)
    for players in (2, 3, 5, variant.max_players):
        check_match(variant, players, seed=players)
    for players in (2, variant.max_players):
        check_pairs(variant, players)


@given(any_variant())
def test_so_does_the_sheet_of_any_built_in_rules(variant):
    check_pairs(variant, 4)
    check_match(variant, 4, seed=1)


def cards_named(text):
    """Each (rank, suit) of a playing card, and each other card, with None for what is not said."""
    ranks = {name: rank for rank, word in RANK_NAMES.items() for name in (rank, word)}
    suits = {name: suit for suit, name in SUIT_NAMES.items()}
    for rank, suit in re.findall(rf"(\w+?)s? of ({'|'.join(suits)})", text):
        yield ranks[rank], suits[suit]
    for words in re.findall(r"\b(ace|jack|queen|king|joker)s?\b|\b(\d+)s\b", text.lower()):
        yield ranks.get("".join(words), JOKER), None
    for words in re.findall(r'(\d+)(?= \+)|\+ (\d+)|"(.*?)"', text):
        yield "".join(words), None


def check_names(variant):
    text = " ".join([*rule_sections(variant).values(), *example_turn(variant)])
    # These are about cards that are put aside, and the other pack from which a forfeit is cut.
    text = re.sub(r"with no jokers|Leave out .*?\.|The loser cuts a full pack.*?\.", "", text)
    tables = [variant.at(players) for players in variant.table_sizes]
    deck = {card for table in tables for card in table.pack.deck}
    has = {(card.rank, suit) for card in deck for suit in (card.suit, None)}
    drawn = [variant.pictures[card.rank] for card in deck if card.rank in variant.pictures]
    has |= {(" ".join(picture), None) for picture in drawn}
    assert set(cards_named(text)) <= has
    assert set(re.findall("[\U0001f300-\U0001faff]", text)) <= {emoji for emoji, _ in drawn}
    assert any(card.suit for card in deck) or not re.search(r"\b(rank|suit|colour)\b", text)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_sheet_names_no_card_that_its_pack_lacks(name):
    check_names(load_variant(name))


@given(any_variant())
def test_no_sheet_names_a_card_that_its_pack_lacks(variant):
    check_names(variant)


def test_the_search_for_names_finds_each_way_to_name_a_card():
    text = 'Aces are high. Keep the 7s, two 2s of clubs, one joker, 4 + 6 and the "hot" card.'
    ranks = ("A", "7", "2", JOKER, "4", "6", "hot")
    assert set(cards_named(text)) == {("2", "C"), *((rank, None) for rank in ranks)}
