"""From scoreboards to results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from oldmaid_core.game.errors import encodable
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.tournament.arguments import command_line
from oldmaid_core.tournament.header import Header
from oldmaid_core.tournament.results import (
    Details,
    OverallStanding,
    Standing,
    TournamentResult,
    VariantResult,
)
from oldmaid_core.tournament.scoreboard import Lineup, Scoreboard, Totals
from oldmaid_core.tournament.statistics import (
    Estimate,
    Ranking,
    balanced_estimates,
    mean,
    plain_estimate,
    rank,
)


def result_of(header: Header, begun: Sequence[Scoreboard], *, detailed: bool) -> TournamentResult:
    """The result of a run, given a scoreboard for each variant that it has begun."""
    finished = len(begun) == len(header.variants) and all(
        board.matches == header.repetitions * board.lineup.matches_per_repetition for board in begun
    )
    boards = [
        *begun,
        *(Scoreboard(Lineup.nobody(each.measure)) for each in header.variants[len(begun) :]),
    ]
    return TournamentResult(
        name=header.settings["name"],
        seed=header.settings["seed"],
        rounds=header.settings["rounds"],
        repetitions=header.repetitions,
        finished=finished,
        command=command_line("run", header.arguments),
        settings=header.settings,
        variants=tuple(
            _variant_result(header, number, board, detailed) for number, board in enumerate(boards)
        ),
        overall=_overall(boards) if len(boards) > 1 else (),
        skipped=header.skipped,
        empty_hand_ins=header.empty_hand_ins,
    )


def _variant_result(
    header: Header, number: int, board: Scoreboard, detailed: bool
) -> VariantResult:
    lineup, variant = board.lineup, header.variants[number]
    names = [bot.name for bot in lineup.bots]
    is_balanced = header.settings["schedule"] == "balanced" and not header.settings["against"]
    standings, gap_error = _standings(board, is_balanced, header.warnings)
    head_to_head: dict[str, dict[str, float]] = defaultdict(dict)
    for (bot, other), met in sorted(board.meetings.items()):
        head_to_head[names[bot]][names[other]] = met.behind / met.matches
    played = [at for at, totals in enumerate(board.totals) if totals.rounds]
    faults = []
    for fault in board.faults:
        arguments = (*header.variants[fault.variant].arguments, *fault.replay_options)
        faults.append(replace(fault, replay=command_line("replay", arguments)))
    return VariantResult(
        variant=variant.name,
        description=variant.description,
        table_size=lineup.table_size or None,
        repetitions=board.repetitions,
        rounds=board.rounds,
        cards_drawn=board.draws,
        measure=lineup.measure,
        standings=standings,
        head_to_head=dict(head_to_head),
        matches_played={names[at]: board.totals[at].matches for at in played},
        faults=tuple(faults),
        against=tuple(names[at] for at in played if at not in lineup.entrants),
        maid_is_wanted=variant.maid_is_wanted,
        details=_details(board, names, gap_error) if detailed else None,
    )


def _standings(
    board: Scoreboard, is_balanced: bool, warnings: Mapping[str, Sequence[str]]
) -> tuple[tuple[Standing, ...], float | None]:
    """The entrants, best first and with the faulty at the end; and the error of their gaps."""
    lineup = board.lineup
    entrants = {at: board.totals[at] for at in sorted(lineup.entrants)}
    ranked = [at for at, totals in entrants.items() if totals.rounds and not totals.faults]
    estimates = {at: plain_estimate(each.means) for at, each in entrants.items() if each.means[1:]}
    ranking = _all_tied(len(ranked))
    if ranked and board.repetitions > 1:
        if is_balanced:
            means = {at: entrants[at].means for at in ranked}
            fitted = balanced_estimates(means, board.rings, lineup.table_size)
            estimates |= zip(ranked, fitted, strict=True)
        ranking = rank([estimates[at] for at in ranked], _floor(board, entrants[ranked[0]]))
    ranks = dict(zip(ranked, ranking.ranks, strict=True))
    rows = [
        _standing(board, lineup.bots[at], totals, estimates.get(at), ranks.get(at), warnings)
        for at, totals in entrants.items()
    ]
    rows.sort(key=lambda row: (row.faults > 0, not row.rounds, getattr(row, lineup.measure)))
    return tuple(rows), ranking.gap_error


def _all_tied(count: int) -> Ranking:
    return Ranking([(1, count)] * count, None)


def _floor(board: Scoreboard, totals: Totals) -> float:
    """The least standard error: what one place, or one round's points, would do to the mean."""
    if board.lineup.measure == "place":
        return 1 / totals.matches
    return (board.stake / board.rounds or 1) / totals.rounds


def _standing(
    board: Scoreboard,
    bot: Bot,
    totals: Totals,
    estimate: Estimate | None,
    ranks: tuple[int, int] | None,
    warnings: Mapping[str, Sequence[str]],
) -> Standing:
    played = totals.rounds
    row = Standing(
        name=bot.name,
        source=encodable(bot.origin),
        points_per_round=totals.points / played if played else None,
        low=None,
        high=None,
        maid_rate=totals.maids / played if played else None,
        matches_won=totals.matches_won if played else None,
        rank_best=ranks[0] if ranks else None,
        rank_worst=ranks[1] if ranks else None,
        rounds=played,
        faults=totals.faults,
        place=totals.places / totals.matches if played else None,
        warnings=tuple(warnings.get(bot.name, ())),
    )
    if estimate is None:
        return row
    centre, margin = getattr(row, board.lineup.measure), estimate.half_width(_floor(board, totals))
    return replace(row, low=centre - margin, high=centre + margin)


def _overall(boards: Sequence[Scoreboard]) -> tuple[OverallStanding, ...]:
    """The bots that entered every variant, over the repetitions that all variants have finished."""
    repetitions = min(board.repetitions for board in boards)
    if not any(board.repetitions for board in boards):
        return ()
    entered: dict[str, list[Totals]] = defaultdict(list)
    for board in boards:
        for at in sorted(board.lineup.entrants):
            entered[board.lineup.bots[at].name].append(board.totals[at])
    field = {name: own for name, own in entered.items() if len(own) == len(boards)}
    shares = {
        name: [mean([each.shares_ahead[at] for each in own]) for at in range(repetitions)]
        for name, own in field.items()
        if repetitions
        and all(len(a.means) == b.repetitions for a, b in zip(own, boards, strict=True))
    }
    ranked = [name for name in shares if not any(each.faults for each in field[name])]
    estimates = {name: plain_estimate(own) for name, own in shares.items() if own[1:]}
    # One place in one match, since each bot plays each seat of each variant in a repetition.
    floor = 1 / ((repetitions or 1) * sum(board.lineup.table_size for board in boards))
    ranking = (
        rank([estimates[name] for name in ranked], floor) if estimates else _all_tied(len(ranked))
    )
    ranks = dict(zip(ranked, ranking.ranks, strict=True))
    rows = []
    for name in field:
        row = OverallStanding(name=name, score=mean(shares[name]) if name in shares else None)
        if estimate := estimates.get(name):
            margin = estimate.half_width(floor)
            row = replace(row, low=estimate.mean - margin, high=estimate.mean + margin)
        if name in ranks:
            row = replace(row, rank_best=ranks[name][0], rank_worst=ranks[name][1])
        rows.append(row)
    return tuple(sorted(rows, key=lambda row: (not row.rank_best, row.score is None, row.score)))


def _details(board: Scoreboard, names: Sequence[str], gap_error: float | None) -> Details:
    tallies: dict[str, dict[str, dict[int, int]]] = defaultdict(dict)
    for (bot, topic, key), count in sorted(board.tally.items()):
        tallies[names[bot]].setdefault(topic, {})[key] = count
    meetings: dict[str, dict[str, tuple[int, int, int]]] = {name: {} for name in names}
    for (bot, other), met in sorted(board.meetings.items()):
        meetings[names[bot]][names[other]] = (met.maids, met.rounds, met.matches)
    first = board.first_match
    return Details(
        tallies=dict(tallies),
        meetings=meetings,
        repetition_maid_rates={
            name: tuple(totals.maid_rates) for name, totals in zip(names, board.totals, strict=True)
        },
        gap_error=gap_error,
        extremes=board.extremes if board.repetitions else (0, 0),
        sample_seats=tuple(
            f"{FILLER.name} (standing in)" if seat in first.stand_ins else names[bot]
            for seat, bot in enumerate(first.bots)
        )
        if first
        else (),
        sample=first.sample if first else (),
    )
