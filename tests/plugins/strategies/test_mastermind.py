"""What `mastermind` does after seeing draws that are made by hand."""

import pickle
from copy import deepcopy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.exploiters import Reckless
from oldmaid_core import Card, Dealt, RoundEnded, WentOut, load_variant, play_match
from oldmaid_core.testing import make_bot
from oldmaid_plugins.strategies.mastermind import Mastermind
from oldmaid_plugins.strategies.mastermind.budget import Budget
from tests.plugins.strategies.by_hand import answers, drew, maid_places, sit, swapped, view

OFFER = view("2C 3C QS 4C 5C")


def after_picks(indexes, variant="classic"):
    """A bot whose opponent has picked these places out of five."""
    bot = sit(Reckless, variant)
    for index in indexes:
        bot.observe(drew(0, 1, index, of=5, card="9D", paired=True))
    return bot


def test_an_old_habit_is_forgotten_however_long_it_lasted():
    assert maid_places(after_picks([0] * 3000 + [3] * 10), OFFER) == {3}


@pytest.mark.parametrize("phase", range(3))
def test_a_cycle_is_learnt(phase):
    cycle = [4, 0, 1]
    assert maid_places(after_picks(cycle * 12 + cycle[:phase]), OFFER) == {cycle[phase]}


def test_a_place_that_is_shunned_is_learnt():
    rng, picks = Random(0), [0]
    for _ in range(60):
        picks.append((picks[-1] + 1 + int(rng.random() * 4)) % 5)
    bot = after_picks(picks, "reverse")
    assert maid_places(bot, OFFER) == {picks[-1]}


@pytest.mark.parametrize(("loser", "index"), [(0, 4), (1, 0)])
def test_a_habit_that_depends_on_the_last_result_is_learnt(loser, index):
    bot, rng = sit(Reckless), Random(0)

    def end_round(loser):
        bot.observe(RoundEnded(loser=loser, maid=Card("QS"), removed=(), points=(1 - loser, loser)))

    for _ in range(25):
        end_round(lost := int(rng.random() * 2))
        for _ in range(2):
            bot.observe(drew(0, 1, 0 if lost else 4, of=5, card="9D", paired=True))
    end_round(loser)
    assert maid_places(bot, OFFER) == {index}


def test_the_maid_is_found_by_ruling_out_the_other_places():
    bot, fan = sit(Reckless, "reverse"), view("2C 3C", fan_size=3)
    for index in [0, 2] * 15:
        bot.pick(fan)
        bot.observe(drew(1, 0, index, of=3, card="2D", paired=True))
    assert answers(bot.pick, fan) == {1}


@given(st.integers(2, 500), st.integers(2, 500), st.integers(0, 499))
def test_what_is_learnt_from_one_size_of_fan_fits_any_other(size, old, index):
    bot = sit(Reckless, "bluff")
    bot.observe(drew(0, 1, index % old, of=old, card="QS", raised=index % old))
    for _ in range(5):
        bot.pick(view(fan_size=old, raised=index % old))
        bot.observe(drew(1, 0, index % old, of=old, card="QS", raised=index % old))
        bot.observe(drew(0, 1, index % old, of=old, card="QS"))
    assert bot.pick(view(fan_size=size, raised=index % size)) in range(size)


GAVE_THE_MAID = drew(0, 1, card="QS")


@pytest.mark.parametrize(
    ("events", "targets"),
    [
        pytest.param([], {1, 2, 3}, id="the deal"),
        pytest.param([GAVE_THE_MAID], {2, 3}, id="seen to pass"),
        pytest.param([GAVE_THE_MAID, drew(1, 2, paired=True)], {2, 3}, id="a pair is no maid"),
        pytest.param([GAVE_THE_MAID, drew(1, 2)], {3}, id="it may have moved"),
        pytest.param([drew(3, 0, of=2, card="2C")], {3}, id="a safe card came"),
        pytest.param([GAVE_THE_MAID, drew(1, 0, card="QS", paired=True)], {1, 2, 3}, id="paired"),
        pytest.param([GAVE_THE_MAID, swapped((1, 2, 3, 0), "2C")], {1, 3}, id="a swap"),
        pytest.param([swapped((1, 2, 3, 0), "2C", caller=2)], {1, 2}, id="a call gives it away"),
    ],
)
def test_it_draws_from_the_hand_least_likely_to_hold_the_maid(events, targets):
    bot = sit(Mastermind, "free-for-all", 4)
    for event in events:
        bot.observe(event)
    choice = view(hand_sizes=(1, 3, 3, 3), targets=(1, 2, 3), opponent=None, fan_size=0)
    assert answers(bot.choose_target, choice) == targets


def test_if_the_holder_goes_out_the_maid_was_another_queen():
    bot = sit(Mastermind, "free-for-all", 4)
    bot.observe(GAVE_THE_MAID)
    bot.observe(WentOut(seat=1))
    choice = view(hand_sizes=(1, 0, 3, 3), targets=(2, 3), opponent=None, fan_size=0)
    assert answers(bot.choose_target, choice) == {2, 3}


def test_a_seat_that_is_knocked_out_does_not_count():
    bot = sit(Reckless, "jijinuki", 3)
    for seat in 0, 1:
        bot.observe(Dealt(seat=seat, size=5, cards=None))
    for _ in range(12):
        bot.observe(drew(0, 1, 3, of=5, card="9D", paired=True))
    for card in "7D", "2C":
        bot.observe(drew(1, 0, card=card))
    assert maid_places(bot, view("2C 3C 7D 4C 5C"), maid="7D") == {3}


@pytest.mark.parametrize(("players", "is_offered"), [(2, True), (3, False)])
def test_a_secret_maid_is_the_card_that_the_last_two_cannot_pair(players, is_offered):
    bot = sit(Reckless, "jijinuki", players)
    for _ in range(12):
        bot.observe(drew(0, 1, 3, of=5, card="9D", paired=True))
    bot.observe(drew(1, 0, card="7D"))
    bot.observe(drew(1, 0, card="2C"))
    assert (maid_places(bot, view("2C 3C 7D 4C 5C"), maid="7D") == {3}) is is_offered


ANYWHERE = {0, 1, 2, 3, 4}


def with_a_spare(came, funds):
    """A bot at `mico` with so much left of the 0.25 that it had for seat 3, who picks index 3."""
    bot = sit(Mastermind, "mico", 4)
    for _ in range(12):
        bot.observe(drew(0, 3, 3, of=5, card="9D", paired=True))
    for card in came:
        bot.observe(drew(1, 0, card=card))
    bot._notes.opponents[3].budget.funds = funds
    return bot


def offer_to(cards):
    return OFFER._replace(opponent=3, hand_sizes=(5, 5, 5, cards))


@pytest.mark.parametrize(
    ("came", "spare"),
    [
        pytest.param(["2C", "3C"], "3C", id="the latest"),
        pytest.param(["2C", "2C", "3C"], "2C", id="one that has been round the table"),
    ],
)
def test_at_mico_it_offers_the_card_least_likely_to_pair(came, spare):
    assert maid_places(with_a_spare(came, funds=10), offer_to(3), maid=spare) == {3}


def test_it_keeps_that_card_from_a_drawer_who_is_nearly_out():
    assert 3 not in maid_places(with_a_spare(["2C"], funds=10), offer_to(2), maid="2C")


def test_it_gives_that_card_only_as_long_as_its_winnings_last():
    bot = with_a_spare(["2C"], funds=0.5)
    assert [bot.arrange(offer_to(3))[3] for _ in range(5)] == [Card("2C")] * 5
    assert maid_places(bot, offer_to(3), maid="2C") == ANYWHERE


def test_it_stops_keeping_that_card_from_a_drawer_who_keeps_finding_it():
    bot = with_a_spare(["2C"], funds=0.25)
    budget = bot._notes.opponents[3].budget
    for _ in range(30):
        bot.arrange(offer_to(2))
        bot.observe(drew(0, 3, budget.advice, of=5, card="9D", paired=True))
    assert budget.funds == pytest.approx(0.125, abs=0.01)


def facing_a_sorter(is_reversed=False):
    bot = make_bot(Mastermind, variant="mico", players=4, rounds=50)
    for at, card in [(0, "2D"), (4, "AD"), (1, "5D"), (3, "JD")]:
        bot.observe(drew(1, 0, 4 - at if is_reversed else at, of=5, card=card, paired=True))
    return bot


@pytest.mark.parametrize(("hand", "index"), [("2C 3C", 0), ("8C", 2), ("KC AC", 4)])
@pytest.mark.parametrize("is_reversed", [False, True])
def test_at_mico_it_takes_from_a_sorted_fan_where_its_mates_lie(hand, index, is_reversed):
    fan = view(hand, fan_size=5, hand_sizes=(len(hand.split()), 5, 2, 2))
    assert answers(facing_a_sorter(is_reversed).pick, fan) == {4 - index if is_reversed else index}


def test_it_does_not_relieve_a_sorter_of_a_spare_card_while_its_own_hand_is_large():
    fan = view("2C 3C 4C", fan_size=5, hand_sizes=(3, 5, 2, 3))
    assert answers(facing_a_sorter().pick, fan) == ANYWHERE


@pytest.mark.parametrize(("paired", "picks"), [(True, {0}), (False, ANYWHERE)])
def test_it_goes_on_trusting_a_sorted_fan_only_if_the_cards_pair(paired, picks):
    bot, fan = facing_a_sorter(), view("2C 3C", fan_size=5, hand_sizes=(2, 5, 2, 2))
    for _ in range(5):
        bot.pick(fan)
        bot.observe(drew(1, 0, 0, of=5, card="2D" if paired else "4D", paired=paired))
    assert answers(bot.pick, fan) == picks


@given(
    st.floats(0, 3),
    st.booleans(),
    st.lists(
        st.tuples(
            st.sampled_from(["maid", "spare", "give", "pick", "pair"]),
            st.lists(st.floats(0.01, 1), min_size=2, max_size=6),
            st.booleans(),
        )
    ),
)
def test_no_run_of_bets_can_overdraw_the_funds(funds, maid_is_wanted, bets):
    budget, rng = Budget(funds, maid_is_wanted), Random(0)
    for kind, weights, happened in bets:
        chances = [weight / sum(weights) for weight in weights]
        if kind == "give":
            budget.give(chances, rng)
        elif kind == "pick":
            budget.pick(chances, 1.0, rng)
        elif kind == "pair":
            budget.try_for_pair(chances[0])
        else:
            budget.offer(chances, kind == "maid", rng)
        budget.settle(happened)
        assert budget.funds >= 0


def calls_a_swap(sizes, offerer, **settings):
    """Seat 0 holds the joker, and the last four draws have brought the turn to `offerer`."""
    variant = load_variant("shuffle-time", settings=settings)
    bot, step = make_bot(Mastermind, variant=variant, players=4), 1
    if settings.get("direction") == "anticlockwise":
        step = -1
    for position in range(4):
        bot.observe(Dealt(seat=position * step % 4, size=13, cards=None))
    for turn in range(4):
        bot.observe(drew((offerer + turn * step) % 4, (offerer + (turn + 1) * step) % 4))
    hand = " ".join(["JOKER", "2C", "3C", "4C", "5C"][: sizes[0]])
    return bot.call_swap(view(hand, hand_sizes=sizes))


@pytest.mark.parametrize(
    ("sizes", "offerer", "calls"),
    [
        pytest.param((3, 1, 2, 2), 0, True, id="for a last card that it would offer at once"),
        pytest.param((3, 4, 0, 1), 0, True, id="from either side"),
        pytest.param((3, 0, 1, 5), 0, True, id="past a player who is out"),
        pytest.param((3, 2, 1, 3), 0, False, id="not for one that cannot come"),
        pytest.param((3, 1, 2, 3), 2, False, id="not out of turn"),
        pytest.param((5, 2, 2, 2), 0, False, id="not for a hand that is only smaller"),
        pytest.param((1, 1, 2, 1), 0, False, id="not if it is going out anyway"),
        pytest.param((3, 0, 1, 6), 2, True, id="before it is too late"),
        pytest.param((3, 3, 1, 4), 2, False, id="not while there will be other chances"),
    ],
)
def test_it_calls_a_swap_when_that_helps(sizes, offerer, calls):
    assert calls_a_swap(sizes, offerer) is calls


@pytest.mark.parametrize(
    ("direction", "step", "giver"),
    [("clockwise", 1, 3), ("clockwise", 2, 2), ("anticlockwise", 1, 1)],
)
def test_it_knows_which_hand_a_swap_would_bring(direction, step, giver):
    settings = {"direction": direction, "interlude.steps": [step]}
    for seat in 1, 2, 3:
        sizes = tuple(1 if each == seat else 3 for each in range(4))
        assert calls_a_swap(sizes, 0, **settings) is (seat == giver)


@pytest.mark.parametrize("copied", [deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_a_copy_knows_what_the_original_has_learnt(copied):
    bot = play_match("classic", ["mastermind", "hider"]).bots[0]
    twin = copied(bot)
    assert [twin.arrange(OFFER) for _ in range(5)] == [bot.arrange(OFFER) for _ in range(5)]
    assert twin._notes.opponents[1].budget.funds == bot._notes.opponents[1].budget.funds
