"""Scoreboards and results made from figures, with no play."""

from oldmaid_core.game.match import places
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.running.jobs import Score
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.scoreboard import Lineup, MatchRecord, Scoreboard
from oldmaid_core.tournament.standings import result_of


def result_from(names, matches, *, rounds=100, per_repetition=1, repetitions=None, entrants=None):
    """The bots sit at one table, in order. A match is their losses, at a point each.

    After the first few `entrants`, the bots are fixed opponents.
    """
    lineup = Lineup(
        bots=tuple(Bot(name=name, origin=f"{name}.py") for name in names),
        entrants=frozenset(range(entrants or len(names))),
        table_size=len(names),
        matches_per_repetition=per_repetition,
        measure="points_per_round",
    )
    board = Scoreboard(lineup)
    for number, losses in enumerate(matches, start=1):
        bots = tuple(range(len(losses)))
        score = Score(
            losses,
            losses,
            10,
            places=places(losses),
            rounds=(rounds,) * len(bots),
            stake=sum(losses),
        )
        board.add(MatchRecord(number=number, bots=bots, score=score))
    header = Header(
        repetitions=repetitions or board.repetitions,
        arguments=("club.yaml",),
        variants=(VariantHeader("classic", ("club.yaml",), maid_is_wanted=False),),
        settings={"name": "club", "seed": 0, "rounds": rounds, "schedule": "ring"},
    )
    return result_of(header, [board])
