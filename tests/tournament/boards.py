"""Scoreboards and results made from figures, with no play."""

from oldmaid_core.tournament.records import Header, Lineup, MatchRecord, Member, VariantHeader
from oldmaid_core.tournament.scoreboard import Scoreboard
from oldmaid_core.tournament.standings import result_of


def board_of(names, matches, *, rounds=100, per_repetition=1, faults=()):
    """The first bots sit at one table, in order. A match is their losses, at a point each."""
    lineup = Lineup(
        members=tuple(Member(name, f"{name}.py", "entrant") for name in names),
        table_size=len(names),
        matches_per_repetition=per_repetition,
        faults=faults,
    )
    board = Scoreboard(lineup, rounds, detailed=True)
    for number, losses in enumerate(matches, start=1):
        bots = tuple(range(len(losses)))
        board.add(MatchRecord(number=number, bots=bots, points=losses, maids=losses, draws=10))
    return board


def result_from(board, repetitions=None):
    """The result of a run of one variant, which asked for this many repetitions."""
    header = Header(
        name="club",
        seed=0,
        rounds=board.rounds_per_match,
        repetitions=repetitions or board.repetitions,
        arguments=("club.yaml",),
        variants=(VariantHeader("classic", ("club.yaml",), maid_is_wanted=False),),
        settings={},
    )
    return result_of(header, [board])
