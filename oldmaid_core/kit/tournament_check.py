"""A tournament: its file and its variants, and then the trial of each bot."""

from dataclasses import replace

from oldmaid_core.game.errors import OldMaidError
from oldmaid_core.kit.variant_check import noted_warnings, try_variant
from oldmaid_core.report.check import Check
from oldmaid_core.report.text import plural
from oldmaid_core.tournament.faults import Fault
from oldmaid_core.tournament.field import gather_field
from oldmaid_core.tournament.plan import Plan, make_plan
from oldmaid_core.tournament.request import Request
from oldmaid_core.tournament.runner import Runner
from oldmaid_core.tournament.scoreboard import Scoreboard

_TRIAL_ROUNDS = 5


def check_games(check: Check, request: Request) -> list[Check]:
    """Load a tournament and play its variants. This runs their rules here."""
    try:
        for game in make_plan(request).games:
            try_variant(game.variant)
    except OldMaidError as error:
        return [check.with_error(error)]
    return [check]


def check_field(check: Check, request: Request) -> Check:
    """Hold a short trial of each bot at each variant, in workers."""
    with noted_warnings() as noted:
        try:
            check = _with_trials(check, make_plan(request))
        except OldMaidError as error:
            check = check.with_error(error)
    return replace(check, warnings=tuple(noted))


def _with_trials(check: Check, plan: Plan) -> Check:
    # These are the first rounds of the run's own trials, so its replay shows any fault.
    rounds = min(plan.tournament.rounds, _TRIAL_ROUNDS)
    plan = replace(plan, tournament=replace(plan.tournament, rounds=rounds))
    boards: list[Scoreboard] = []
    with plan.open_pool(workers=1) as pool:
        field = gather_field(plan, pool)
        runner = Runner(plan, field, pool)
        for variant in range(len(plan.games)):
            boards.append(runner.begin(variant, boards))
    first: dict[str, Fault] = {}
    for fault in (fault for board in boards for fault in board.faults):
        first.setdefault(fault.bot, fault)
    problems = [str(each.as_error(plan.games[each.variant].arguments)) for each in first.values()]
    tried = f"{plural(len(field.bots), 'bot')} at {plural(len(plan.games), 'variant')}"
    return replace(check.with_problems(problems), tried=tried)
