import pytest

from oldmaid_plugins.rules import deal, dealer, deck, pairing, pickup, removal


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (removal.OfRank(), "Take out one queen. Nobody may see which."),
        (removal.OfRank(rank="K", count=3), "Take out three kings."),
        (removal.Nothing(), "No card is taken out."),
        (removal.NamedCards(cards=["JC", "7D"]), "the jack of clubs and the 7 of diamonds."),
        (deck.Standard(packs=2, jokers=1), "Use two ordinary packs of cards, with one joker."),
        (deck.Standard(ranks=["A", 7]), "Keep only the 7s and aces."),
        (deck.Standard(without=["QC"]), "Leave out the queen of clubs."),
        (deck.Pictures(pairs=["Cat"], singles=["Ass"]), 'two of "Cat", plus one "Ass" card'),
        (pairing.ByRank(unpairable=["QS"]), "Nothing pairs with the queen of spades."),
        (pairing.ByRankAndColour(discards="face_up"), "colour make a pair. Lay your pairs face up"),
        (pairing.BySum(total=13), "6 + 7. The ace counts 1, the jack counts 11 and the queen"),
        (
            dealer.HighestCard(),
            "Everyone turns up a card, and the highest deals. Aces are high for this.",
        ),
        (dealer.Anyone(then="loser"), "whoever was left with the maid deals"),
        (deal.Around(), "cuts. Deal all the cards face down, one at a time"),
        (deal.Around(first=0, packet=3), "three at a time. Start with the dealer,"),
        (deal.Around(first=-2), "the player two places before the dealer"),
        (pickup.OfferOnward(opener=1), "The player after the dealer has the first turn"),
        (pickup.DrawOnward(take_from="previous"), "from the player before you"),
        (pickup.DrawAnyone(again_on_pair=True), "are still in, take another turn"),
        (pickup.DrawAnyone(opener="most_cards"), "Whoever has the most cards"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_rule_speaks_of_its_options(rule, words):
    assert words in rule.describe()
