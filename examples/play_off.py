"""A `match` rule. It is asked after each round, and answers the seats that play the next."""

from oldmaid_core import Rule, Scores, hookimpl


class PlayOff(Rule):
    """Agree on a number of rounds. After those, the players who share the lowest score play on
    alone, until one of them has the lowest and wins. When anyone leaves, choose a dealer afresh.
    """

    @hookimpl
    def oldmaid_match(self, scores: Scores) -> list[int]:
        seats = [seat for seat, plays in enumerate(scores.playing) if plays]
        if scores.rounds < scores.agreed:
            return seats
        lowest = min(scores.points[seat] for seat in seats)
        return [seat for seat in seats if scores.points[seat] == lowest]
