from collections import Counter
from random import Random

from oldmaid_core import shuffle
from oldmaid_core.game.chance import derive_seed


def test_a_shuffle_uses_only_the_random_numbers_that_every_python_agrees_on():
    # Random(0) gives 0.84, 0.76, 0.42: swap places 3 and 3, 2 and 2, then 1 and 0.
    assert shuffle("abcd", Random(0)) == list("bacd")


def test_every_order_is_equally_likely():
    rng = Random(1)
    orders = Counter("".join(shuffle("abc", rng)) for _ in range(12_000))
    assert len(orders) == 6
    assert all(abs(count - 2000) < 150 for count in orders.values())


def test_a_list_is_mixed_in_place_and_returned():
    pack = list(range(52))
    assert shuffle(pack, Random(0)) is pack
    assert sorted(pack) == list(range(52)) != pack


def test_each_place_in_a_run_has_its_own_seed():
    places = [(1, 23), (12, 3), (123,), ("1", 23), (1, 23, 0), (-1, 23)]
    assert len({derive_seed(*place) for place in places}) == len(places)
