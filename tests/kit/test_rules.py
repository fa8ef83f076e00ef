import random

import pytest

from oldmaid_core import (
    Card,
    ConfigError,
    DealerChoice,
    Pairing,
    Pickup,
    Removal,
    Rule,
    Swap,
    hookimpl,
)
from oldmaid_core.testing import check


def failure(rule):
    with pytest.raises(AssertionError) as error:
        check(rule)
    return str(error.value)


class Donkeys(Rule):
    singles: tuple[str, ...] = ("Donkey",)

    @hookimpl
    def oldmaid_deck(self):
        return [Card(name) for name in ("Cow", "Cow", "Hen", "Hen", *self.singles)]


class JokerOut(Rule):
    @hookimpl
    def oldmaid_removal(self, deck):
        if not {"JOKER", "Q"} <= {card.rank for card in deck}:
            raise ConfigError("it needs a joker and a queen.")
        return Removal([card for card in deck if card.rank in ("JOKER", "Q")][-2:], 2)


class NextInPlay(Rule):
    """Forgets that `by_pairing` leaves players in with no cards."""

    @hookimpl
    def oldmaid_pickup(self, table):
        start = table.last.drawer + 1 if table.last else 0
        order = [(start + step) % table.players for step in range(table.players)]
        drawer, offerer = [position for position in order if table.playing[position]][:2]
        return Pickup(drawer, [offerer])


class Sorted(Rule):
    tabulable = True

    @hookimpl
    def oldmaid_deal(self, cards, players):
        cards.sort(key=lambda card: card.suit or "")
        return [cards[position::players] for position in range(players)]


class Counting(Rule):
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self, table):
        return sum(table.hand_sizes) > 0


class Unseeded(Rule):
    @hookimpl
    def oldmaid_dealer(self, players):
        return DealerChoice(random.randrange(players))


class Forgetful(Rule):
    @hookimpl(wrapper=True)
    def oldmaid_scoring(self):
        points = yield
        return points[1:]


class Speechless(Rule):
    @hookimpl
    def oldmaid_go_out(self):
        return True

    def describe(self):
        return None


class Aimless(Rule):
    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [place - 1 for place in outcome.places]

    def describe_aim(self):
        return None


class Duplicates(Rule):
    @hookimpl
    def oldmaid_interlude(self, table):
        return Swap([0] * table.players)


class ComesBack(Rule):
    @hookimpl
    def oldmaid_match(self, scores):
        seats = range(len(scores.playing))
        return [seat for seat in seats if seat != scores.rounds - 1] if scores.rounds < 3 else []


class Generous(Rule):
    """No total ever reaches the points that `until` waits for."""

    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [-1] * len(outcome.places)


class Limit(Rule):
    most: int

    @hookimpl
    def oldmaid_dealer(self, players):
        if players > self.most:
            raise ConfigError("the table is too big.")
        return DealerChoice(0)


@pytest.mark.slow
@pytest.mark.parametrize("rule", [Donkeys, JokerOut])
def test_a_rule_that_does_not_fit_classic_gets_companions_that_make_a_legal_game(rule):
    check(rule)


@pytest.mark.slow
def test_a_rule_with_no_legal_game_is_not_passed_unplayed():
    problem = failure(Donkeys(singles=["Donkey", "Mule", "Ass"]))
    assert "no built-in rules of the other stages make a legal game" in problem
    assert "a round has only one maid" in problem


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        pytest.param(NextInPlay, "with classic and `go_out: by_pairing`", marks=pytest.mark.slow),
        (Duplicates, 'interlude rule "duplicates": oldmaid_interlude'),
        (ComesBack, 'match rule "comes_back": oldmaid_match'),
        (Sorted, "looked at the face of a card"),
        (Counting, "may not read table.hand_sizes"),
        (Unseeded, "differs between two runs of one seed"),
        (Forgetful, 'modifier "forgetful": oldmaid_scoring gave 1 scores to 2 players'),
        (Speechless, "describe gave None"),
        (Aimless, "describe_aim gave None"),
    ],
)
def test_a_faulty_rule_fails(rule, words):
    problem = failure(rule)
    assert words in problem
    assert problem.endswith("1 failed.")


@pytest.mark.slow
def test_a_rule_that_only_knows_ordinary_cards_gets_a_warning():
    class BySuitless(Rule):
        @hookimpl
        def oldmaid_pairing(self, card):
            return Pairing(card.rank + card.suit.lower()[:0])

    with pytest.warns(UserWarning, match="it fails with another deck"):
        check(BySuitless)


@pytest.mark.slow
def test_a_scoring_rule_is_not_blamed_for_a_match_that_would_never_end():
    check(Generous)


def test_an_option_with_no_default_is_asked_for():
    assert failure(Limit).endswith("FILE.py:Limit:most=VALUE\n\n1 refused.")


@pytest.mark.slow
def test_a_rule_may_refuse_some_tables_but_not_all():
    check(Limit(most=2))
    assert "the table is too big" in failure(Limit(most=1))


def test_a_rule_that_needs_its_own_deck_is_played_with_the_variant_beside_it(oldmaid, write):
    rule = """
        from fractions import Fraction
        from oldmaid_core import Pairing, Rule, hookimpl

        class Equal(Rule):
            @hookimpl
            def oldmaid_pairing(self, card):
                return Pairing(Fraction(card.rank) if "/" in card.rank else None)
    """
    deck = "deck: {rule: pictures, pairs: 0, singles: [1/2, 2/4, Odd]}\nremoval: none"
    write("equal.py", rule), write("ours.yaml", f"plugins: [equal.py]\npairing: equal\n{deck}")
    assert "together with a variant file" in " ".join(oldmaid("check", "equal.py").stdout.split())
    assert "2 ok." in oldmaid("check", "equal.py", "ours.yaml").stdout
