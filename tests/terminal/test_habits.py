from itertools import permutations
from random import Random

import pytest
from scipy.stats import binom

from oldmaid_core import Card
from oldmaid_core.people.habits import Habit, HabitCount, Habits
from tests.terminal import typists

HAND = tuple(map(Card.parse, ("9H", "QS", "2C", "QD", "5C")))
QUEEN = HAND[1]


@pytest.mark.parametrize(
    ("chances", "times", "mean"), [(10, 9, 0.5), (40, 9, 0.2), (900, 480, 0.5)]
)
def test_the_p_value_is_the_binomial_tail(chances, times, mean):
    expected = binom.sf(times - 1, chances, mean)
    assert HabitCount(chances, times, chances * mean).p_value == pytest.approx(expected)


def test_over_every_possible_choice_each_habit_occurs_just_as_often_as_expected():
    habits = Habits()
    for size in range(2, 6):
        hand = HAND[:size]
        maids = [card for card in hand if card.rank == "Q"]
        for fan in permutations(hand):
            habits.arranged(hand, fan, maids)
        for index in range(size):
            habits.picked(index, size, raised=1)
            habits.raised(hand[index], size, maids)
    assert habits.counts.keys() == set(Habit)
    for count in habits.counts.values():
        assert count.times == pytest.approx(count.expected)


def test_someone_who_chooses_at_random_is_rarely_told_of_a_habit():
    rng, told = Random(0), 0
    for _ in range(200):
        habits = Habits()
        for _ in range(30):
            hand = rng.sample(HAND, size := rng.randint(2, 5))
            maids = [card for card in hand if card == QUEEN]
            habits.picked(rng.randrange(size), size, rng.randrange(size))
            habits.arranged(hand, rng.sample(hand, size), maids)
            habits.raised(rng.choice(hand), size, maids)
        told += bool(habits.shown())
    assert told <= 10


def test_only_the_clearest_habit_of_a_topic_is_told_with_its_figures():
    habits = Habits()
    for _ in range(20):
        habits.picked(2, 5, None)
    assert habits.verdict() == [
        "You have a habit: you take the middle card of a fan. "
        "You did so 20 times out of 20, where chance would give about 4."
    ]


def test_sorting_a_hand_once_is_no_habit():
    habits = Habits()
    hand = [Card(rank, "S") for rank in range(10, 1, -1)]
    habits.arranged(hand, sorted(hand), [])
    assert habits.shown() == []


@pytest.mark.parametrize(
    ("typist", "words"),
    [
        (typists.takes_the_first, "you take the first card"),
        (typists.hides_queens_last, "you put a possible maid last"),
    ],
)
def test_a_habit_is_told_after_the_match(typist, words):
    assert typists.times_told("classic", typist, 5, words) >= 4


def test_what_is_left_to_chance_is_never_counted(monkeypatch):
    monkeypatch.setattr(Habits, "verdict", lambda self: [f"{len(self.counts)} counts"])
    assert typists.transcript("bluff", typists.presses_enter).endswith("\n0 counts\n")
