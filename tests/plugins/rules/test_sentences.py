import pytest

from oldmaid_plugins.rules import deal, dealer, deck, pairing, pickup, removal


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (removal.OfRank(), "Take one queen out without showing it."),
        (removal.OfRank(rank="K", count=3), "Take three kings out without showing them."),
        (removal.NamedCards(cards=["JC", "7D"]), "the jack of clubs and the 7 of diamonds."),
        (deck.Standard(packs=2, jokers=1), "Use two ordinary packs of cards, and add one joker."),
        (deck.Standard(ranks=["A", 7]), "keeping only the 7s and aces"),
        (deck.Standard(without=["QC"]), "without the queen of clubs"),
        (deck.Pictures(pairs=["Cat"], singles=["Ass"]), "one pair (Cat), and Ass with no twin"),
        (pairing.ByRank(unpairable=["QS"]), "the queen of spades never pairs"),
        (pairing.ByRankAndColour(discards="face_up"), "colour make a pair. Pairs are laid face up"),
        (dealer.HighestCard(), "Everyone turns up a card, and the highest deals; aces are high."),
        (dealer.Anyone(then="loser"), "left with the maid deals the next round"),
        (deal.Around(), "cuts. Deal out the whole pack face down, one card at a time"),
        (deal.Around(first=0, packet=3), "three cards at a time, starting with the dealer."),
        (deal.Around(first=-2), "the player two places before the dealer"),
        (pickup.OfferOnward(opener=1), "The player after the dealer starts"),
        (pickup.DrawOnward(take_from="previous"), "from the previous player who has cards"),
        (pickup.DrawAnyone(again_on_pair=True), "you choose. If it makes a pair, draw again"),
        (pickup.DrawAnyone(opener="most_cards"), "The player with the most cards"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_rule_speaks_of_its_options(rule, words):
    assert words in rule.describe()
