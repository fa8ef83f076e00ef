"""What a duel's stopping rule is told."""

from types import SimpleNamespace

from oldmaid_core.tournament.duel import repetitions


def test_each_repetition_gives_its_difference_and_its_own_widest_gap_per_round():
    first, second = SimpleNamespace(means=[]), SimpleNamespace(means=[])
    lineup = SimpleNamespace(matches_per_repetition=2)
    board = SimpleNamespace(totals=[first, second], lineup=lineup, rounds_per_match=8)

    def play(variant, board):
        for number, points in enumerate([(1, 7), (5, 3), (4, 4), (3, 5)], 1):
            first.means, second.means = [9, number / 8], [9, 1]
            yield SimpleNamespace(number=number, points=points)

    assert list(repetitions(SimpleNamespace(play=play), board)) == [(-0.75, 0.75), (-0.5, 0.25)]
