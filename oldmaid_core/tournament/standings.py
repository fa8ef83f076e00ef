"""From scoreboards to results: intervals, ranks and the overall standings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

from oldmaid_core.game.errors import encodable
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.running.faults import command_line
from oldmaid_core.tournament.header import Header
from oldmaid_core.tournament.results import (
    Against,
    Details,
    Lead,
    OverallStanding,
    Row,
    Standing,
    TournamentResult,
    VariantResult,
)
from oldmaid_core.tournament.scoreboard import Lineup, Scoreboard, Totals
from oldmaid_core.tournament.statistics import (
    Estimate,
    average,
    balanced_estimates,
    closest_rival,
    plain_estimate,
    rank,
)

_Figure = TypeVar("_Figure", Standing, OverallStanding, Against)


class _Ranked(NamedTuple, Generic[Row]):
    rows: tuple[Row, ...]
    lead: Lead | None = None
    clearest_gap: tuple[float, float] | None = None


def result_of(header: Header, begun: Sequence[Scoreboard]) -> TournamentResult:
    """The result of a run, given a scoreboard for each variant that it has begun."""
    boards = [
        *begun,
        *(Scoreboard(Lineup(measure=each.measure)) for each in header.variants[len(begun) :]),
    ]
    overall = _overall(header, boards)
    return TournamentResult(
        name=header.settings["name"],
        seed=header.settings["seed"],
        rounds=header.settings["rounds"],
        repetitions=header.repetitions,
        finished=header.is_finished((b.lineup for b in begun), sum(b.matches for b in begun)),
        command=command_line("run", header.arguments),
        settings=header.settings,
        variants=tuple(
            _variant_result(header, number, board) for number, board in enumerate(boards)
        ),
        overall=overall.rows,
        lead=overall.lead,
        skipped=header.skipped,
        empty_hand_ins=header.empty_hand_ins,
        hand_ins=header.hand_ins,
        behaviour=header.behaviour,
    )


def _variant_result(header: Header, number: int, board: Scoreboard) -> VariantResult:
    lineup, variant = board.lineup, header.variants[number]
    names = [bot.name for bot in lineup.bots]
    ranked = _standings(header, board)
    head_to_head: dict[str, dict[str, float]] = defaultdict(dict)
    for (bot, other), met in sorted(board.meetings.items()):
        head_to_head[names[bot]][names[other]] = met.behind / met.matches
    played = [at for at, totals in enumerate(board.totals) if totals.rounds]
    faults = (
        replace(fault, replay=fault.replay_command(header.variants[fault.variant].arguments))
        for fault in board.faults
    )
    return VariantResult(
        variant=variant.name,
        description=variant.description,
        table_size=lineup.table_size or None,
        repetitions=board.repetitions,
        rounds=board.rounds,
        cards_drawn=board.draws,
        measure=lineup.measure,
        standings=ranked.rows,
        lead=ranked.lead,
        limits=board.limits,
        head_to_head=dict(head_to_head),
        matches_played={names[at]: board.totals[at].matches for at in played},
        faults=tuple(faults),
        against=tuple(names[at] for at in played if at not in lineup.entrants),
        maid_is_wanted=variant.maid_is_wanted,
        details=_details(board, names, ranked.clearest_gap),
    )


def _standings(header: Header, board: Scoreboard) -> _Ranked[Standing]:
    """The entrants, best first and with the faulty at the end."""
    lineup = board.lineup
    entrants = {at: board.totals[at] for at in sorted(lineup.entrants)}
    sound = [at for at, totals in entrants.items() if totals.rounds and not totals.faults]
    estimates = {at: plain_estimate(each.means) for at, each in entrants.items() if each.means[1:]}
    if sound and board.repetitions > 1:
        fitted = _estimates(header, board, {at: entrants[at].means for at in sound})
        estimates |= zip(sound, fitted, strict=True)
    ids = {bot: hand_in.id for hand_in in header.hand_ins for bot in hand_in.bots}
    rows = []
    for at, totals in entrants.items():
        row = _standing(board, lineup.bots[at], totals, estimates.get(at))
        rows.append(replace(row, id=ids.get(row.name), warnings=header.warnings.get(row.name, ())))
    rows.sort(key=lambda row: (row.faults > 0, not row.rounds, getattr(row, lineup.measure)))
    floor = _floor(board, entrants[sound[0]]) if sound else 0
    return _ranked(rows, {lineup.bots[at].name: estimates.get(at) for at in sound}, floor)


def _estimates(
    header: Header, board: Scoreboard, figures: Mapping[int, Sequence[float]]
) -> list[Estimate]:
    """From some bots' figures in each of the first few repetitions."""
    if header.settings["schedule"] != "balanced" or header.settings["against"]:
        return [plain_estimate(own) for own in figures.values()]
    step, repetitions = board.step, max(map(len, figures.values()))
    rings = [ring[::step] for ring in board.rings[:repetitions]]
    return balanced_estimates(figures, rings, board.lineup.table_size)


def _ranked(
    rows: Sequence[Row], estimates: Mapping[str, Estimate | None], floor: float
) -> _Ranked[Row]:
    """Give ranks to the rows that are in `estimates`, which come first and in order."""
    names = [row.name for row in rows if row.name in estimates]
    known = [estimate for name in names if (estimate := estimates[name])]
    ranks, clearest_gap = rank(known, floor) if known else ([(1, len(names))] * len(names), None)
    lead = None
    if known and ranks[0] != (1, 1):
        rival, repetitions = closest_rival(known, floor)
        lead = Lead(names[rival], repetitions)
    top = [
        replace(row, rank_best=best, rank_worst=worst)
        for row, (best, worst) in zip(rows, ranks, strict=False)
    ]
    return _Ranked((*top, *rows[len(top) :]), lead, clearest_gap)


def _floor(board: Scoreboard, totals: Totals) -> float:
    """The least standard error: what one place, or one round's points, would do to the mean."""
    if board.lineup.measure == "place":
        return 1 / totals.matches
    return (board.stake / board.rounds or 1) / totals.rounds


def _standing(board: Scoreboard, bot: Bot, totals: Totals, estimate: Estimate | None) -> Standing:
    source = encodable(bot.origin)
    row = Standing(name=bot.name, source=source, rounds=totals.rounds, faults=totals.faults)
    if not totals.rounds:
        return row
    row = replace(
        row,
        points_per_round=totals.points / totals.rounds,
        maid_rate=totals.maids / totals.rounds,
        matches_won=totals.matches_won,
        place=totals.places / totals.matches,
        against=_against(board, totals) if totals.differences else None,
    )
    return _with_interval(row, board.lineup.measure, estimate, _floor(board, totals))


def _against(board: Scoreboard, totals: Totals) -> Against:
    estimate, seats = plain_estimate(totals.differences), board.lineup.table_size
    # What the entrant loses, the others gain between them.
    floor = _floor(board, totals) * seats / (seats - 1)
    return _with_interval(Against(difference=estimate.mean), "difference", estimate, floor)


def _with_interval(row: _Figure, figure: str, estimate: Estimate | None, floor: float) -> _Figure:
    if not (estimate and estimate.freedom):
        return row
    centre, margin = getattr(row, figure), estimate.half_width(floor)
    return replace(row, low=centre - margin, high=centre + margin)


def _overall(header: Header, boards: Sequence[Scoreboard]) -> _Ranked[OverallStanding]:
    """The bots that entered every variant, over the repetitions that all variants have finished."""
    repetitions = min(board.repetitions for board in boards)
    if len(boards) == 1 or not any(board.repetitions for board in boards):
        return _Ranked(())
    entered: dict[str, list[tuple[Scoreboard, int]]] = defaultdict(list)
    for board in boards:
        for at in sorted(board.lineup.entrants):
            entered[board.lineup.bots[at].name].append((board, at))
    field = {name: own for name, own in entered.items() if len(own) == len(boards)}
    shares = {
        name: [board.totals[at].shares_ahead[:repetitions] for board, at in own]
        for name, own in field.items()
        if repetitions
        and all(len(board.totals[at].means) == board.repetitions for board, at in own)
    }
    sound = [
        name for name in shares if not any(board.totals[at].faults for board, at in field[name])
    ]
    faulty = shares.keys() - sound if repetitions > 1 else ()
    estimates = {name: average([*map(plain_estimate, shares[name])]) for name in faulty}
    if repetitions > 1 and sound:
        fits = [
            _estimates(header, board, {field[name][n][1]: shares[name][n] for name in sound})
            for n, board in enumerate(boards)
        ]
        estimates |= zip(sound, map(average, zip(*fits, strict=True)), strict=True)
    # One place in one match, since each bot plays each seat of each variant in a repetition.
    floor = 1 / ((repetitions or 1) * sum(board.lineup.table_size for board in boards))
    rows = []
    for name in field:
        score = fmean(map(fmean, zip(*shares[name], strict=True))) if name in shares else None
        row = OverallStanding(name=name, score=score)
        rows.append(_with_interval(row, "score", estimates.get(name), floor))
    rows.sort(key=lambda row: (row.name not in sound, row.score is None, row.score))
    return _ranked(rows, {name: estimates.get(name) for name in sound}, floor)


def _details(
    board: Scoreboard, names: Sequence[str], clearest_gap: tuple[float, float] | None
) -> Details:
    tallies: dict[str, dict[str, dict[int, int]]] = defaultdict(dict)
    for (bot, topic, key), count in sorted(board.tally.items()):
        tallies[names[bot]].setdefault(topic, {})[key] = count
    meetings: dict[str, dict[str, tuple[int, int, int]]] = {name: {} for name in names}
    for (bot, other), met in sorted(board.meetings.items()):
        meetings[names[bot]][names[other]] = (met.maids, met.rounds, met.matches)
    first = board.first_match
    seats = [names[bot] for bot in first.bots] if first else []
    for seat in first.stand_ins if first else ():
        seats[seat] = f"{FILLER.name} (standing in)"
    rates = (tuple(totals.maid_rates) for totals in board.totals)
    return Details(
        tallies=dict(tallies),
        meetings=meetings,
        repetition_maid_rates=dict(zip(names, rates, strict=True)),
        clearest_gap=clearest_gap,
        sample_seats=tuple(seats),
        sample=first.sample if first else (),
    )
