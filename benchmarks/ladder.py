"""How well the built-in bots play: python -m benchmarks.ladder [--ten-seeds] [--every-variant]

All but the time follows from fixed seeds. `--ten-seeds` adds the showcase at 300 repetitions
for each of ten seeds, and `--every-variant` a tournament at each variant that ships. Each of
those takes about a quarter of an hour of CPU.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import bare_loop
from benchmarks.exploiters import EXPLOITERS, FEINTS
from benchmarks.measure import Target, install, medians, print_targets, python, side_by_side
from benchmarks.opponents import ONE_INDEX, PEOPLE, Habits
from benchmarks.people import Person, Told
from benchmarks.speed import RELEASED, ROOT
from oldmaid_core import Strategy, load_variant, play_match, run_tournament
from oldmaid_plugins import oldmaid_variants
from oldmaid_plugins.strategies import STRATEGIES

AnyBot = str | type[Strategy] | partial[Any]

ROUNDS = 50
SHORT = 5
HABIT_BOTS = "sorter", "keeper", "hider"
LEARNERS = {"learner", "mastermind"}
NEARLY_FAIR = 0.03
SHOWCASE_SECONDS = 6
"""About five, as CPU time shared between two cores."""


def maid_rate(
    bot: AnyBot,
    against: Sequence[AnyBot],
    variant: str = "classic",
    matches: int = 100,
    rounds: int = ROUNDS,
) -> float:
    """The share of rounds that a bot ends with the maid."""
    played = _rounds(bot, against, variant, matches, rounds)
    return fmean(round_.loser == seat for seat, round_ in played)


def mean_points(bot: AnyBot, against: Sequence[AnyBot], variant: str, matches: int) -> float:
    """A bot's points in a round."""
    played = _rounds(bot, against, variant, matches, ROUNDS)
    return fmean(round_.points[seat] for seat, round_ in played)


def _rounds(
    bot: AnyBot, against: Sequence[AnyBot], variant: str, matches: int, rounds: int
) -> Iterator[tuple[int, Any]]:
    """Each round, with the bot's seat. It takes each seat in turn."""
    rules = load_variant(variant)
    for seed in range(matches):
        seat = seed % (len(against) + 1)
        bots = [*against[:seat], bot, *against[seat:]]
        for round_ in play_match(rules, bots, rounds=rounds, seed=seed).rounds:
            yield seat, round_


def against_habit_bots() -> Iterator[Target]:
    """The learners against the habits that ship."""
    for name in HABIT_BOTS:
        for bot, against, most in (
            ("mastermind", [f"{name}:habit=1"], 0.03),
            ("mastermind", [name], 0.10),
            ("learner", [name], 0.15),
            ("mastermind", [name] * 3, 0.08),
        ):
            label = f"{bot} against {len(against)} {against[0]}"
            yield Target(label, maid_rate(bot, against), most=most)
    for name in "keeper", "hider":
        rate = maid_rate("mastermind", [name], matches=600, rounds=SHORT)
        yield Target(f"mastermind against {name}, {SHORT} rounds", rate, most=0.18)
    rate = maid_rate("mastermind", ["bluffer"], "bluff")
    yield Target("mastermind against bluffer at bluff", rate, most=0.24)


def against_other_habits() -> Iterator[Target]:
    """The champion against habits that it was tuned on, and against those that it was not."""
    for label, opponents in ("tuning", ONE_INDEX.tuning), ("held-out", ONE_INDEX.held_out):
        rates = [_against("mastermind", habits) for habits in opponents.values()]
        yield Target(f"mastermind against one index, {label}", fmean(rates), most=0.15)


def against_people(opponents: dict[str, Habits], label: str, most: float) -> Iterator[Target]:
    """The champion against habits modelled on people, beside a bot that is told each."""
    rates, told = [], []
    for name, habits in opponents.items():
        rates.append(_against("mastermind", habits))
        told.append(_against(partial(Told, *habits), habits))
        yield Target(f"{label}: {name}", rates[-1], most=0.47, figures=f"told {told[-1]:.3f}")
    yield Target(f"{label}: the mean", fmean(rates), most=most, figures=f"told {fmean(told):.3f}")
    yield Target(f"{label}: the mean, less the told bots'", fmean(rates) - fmean(told), -1, 0.05)


def against_no_habit() -> Iterator[Target]:
    """The champion against bots that learn, bait or give nothing away."""
    yield Target("mastermind against learner", maid_rate("mastermind", ["learner"]), most=0.45)
    for players in 2, 4:
        rate, fair = maid_rate("mastermind", ["random"] * (players - 1)), 1 / players
        name = f"mastermind against {players - 1} random"
        yield Target(name, rate, fair - NEARLY_FAIR, fair + NEARLY_FAIR)
    for name, bot in EXPLOITERS.items():
        rate = maid_rate("mastermind", [bot])
        yield Target(f"mastermind against {name}", rate, most=0.5 + NEARLY_FAIR)
        rate = maid_rate("mastermind", [bot], matches=1000, rounds=SHORT)
        yield Target(f"mastermind against {name}, {SHORT} rounds", rate, most=0.55)


def at_other_variants() -> Iterator[Target]:
    """Choosing a target, and wanting the maid."""
    rate = maid_rate("tracker", ["random"] * 3, "free-for-all", matches=400)
    yield Target("tracker against 3 random at free-for-all", rate, most=0.21)
    for bot, least in ("learner", 0.5 + NEARLY_FAIR), ("mastermind", 0.6):
        rate = maid_rate(bot, ["keeper"], "reverse")
        yield Target(f"{bot} against keeper at reverse", rate, least)


def where_places_count() -> Iterator[Target]:
    """Points in a round at four players, where a fair share is 1.5."""
    points = mean_points("mastermind", ["random"] * 3, "shuffle-time", matches=200)
    yield Target("mastermind against 3 random at shuffle-time", points, most=1.33)
    for name, bot in FEINTS.items():
        points = mean_points(bot, ["mastermind"] * 3, "jijinuki", matches=400)
        yield Target(f"against 3 mastermind at jijinuki: {name}", points, least=1.46)


def beside_the_release() -> Target:
    """The champion's own CPU time. Each is counted in rounds of a loop that runs beside it."""

    def cost(interpreter: object) -> float:
        script = partial(python, Path(__file__).with_name("own_time.py"), interpreter=interpreter)
        run, pace = side_by_side(script, lambda: sum(bare_loop.play(500, leanest=False)[0]))
        return float(run.stdout) * pace

    with TemporaryDirectory() as folder:
        released = install(Path(folder), f"git+{ROOT.as_uri()}@{RELEASED}", pure=False)
        ours, theirs = medians(5, partial(cost, sys.executable), partial(cost, released))
    return Target(f"showcase: mastermind's time / {RELEASED}", ours / theirs, most=1.1)


def in_the_showcase() -> Iterator[Target]:
    """Its standings at four variants, and its time."""
    started = _cpu_seconds()
    rows = _standings()
    yield Target("showcase: seconds", (_cpu_seconds() - started) / 2, most=SHOWCASE_SECONDS)
    clear = [row for row in rows if row["name"] in LEARNERS and row["rank_worst"] <= 2]
    yield Target("showcase: learners that are clear of the rest", len(clear), 2, 2)
    for variant in "bluff", "free-for-all":
        yield Target(f"{variant}: mastermind's lead", _lead(_standings(variants=variant)), 0.001)
    behind = [row for row in _standings(variants="family") if row["rank_best"] > 1]
    yield Target("family: bots that are measurably behind", len(behind), most=0)


def at_every_variant() -> Iterator[Target]:
    """Whether any built-in bot is measurably ahead of the champion."""
    for path in oldmaid_variants():
        rows = _standings(variants=path.stem, bots=[bot.name for bot in STRATEGIES])
        best = next(row["rank_best"] for row in rows if row["name"] == "mastermind")
        yield Target(f"{path.stem}: bots measurably ahead of mastermind", best - 1, most=0)
    for variant in "mico", "shuffle-time":
        rows = _standings(variants=variant, repetitions=300)
        worst = next(row["rank_worst"] for row in rows if row["name"] == "mastermind")
        yield Target(f"{variant}, 300 repetitions: mastermind's worst rank", worst, most=1)


def over_ten_seeds() -> Iterator[Target]:
    """Whether the champion's first place is more than one lucky seed."""
    leaders = [_standings(repetitions=300, seed=seed)[0] for seed in range(10)]
    alone = [row for row in leaders if (row["name"], row["rank_worst"]) == ("mastermind", 1)]
    yield Target("showcase, 300 repetitions: seeds with mastermind alone first", len(alone), 9, 10)


def _against(bot: AnyBot, habits: Habits) -> float:
    return maid_rate(bot, [partial(Person, *habits)], matches=40)


def _standings(**options: Any) -> Any:
    result: Any = run_tournament("showcase", workers=2, **options).to_dict()
    return result["variants"][0]["standings"]


def _lead(rows: Any) -> float:
    points: dict[str, float] = {row["name"]: row["points_per_round"] for row in rows}
    champion = points.pop("mastermind")
    return min(points.values()) - champion


def _cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def main(ten_seeds: bool = False, every_variant: bool = False) -> bool:
    """Measure every target, print a table, and say whether all of them hold."""
    targets = [
        *against_habit_bots(),
        *against_other_habits(),
        *against_people(PEOPLE.tuning, "people, tuning", most=0.16),
        *against_people(PEOPLE.held_out, "people, held-out", most=0.16),
        *against_no_habit(),
        *at_other_variants(),
        *where_places_count(),
        *in_the_showcase(),
        beside_the_release(),
        *(over_ten_seeds() if ten_seeds else ()),
        *(at_every_variant() if every_variant else ()),
    ]
    return print_targets(targets)


if __name__ == "__main__":
    sys.exit(not main("--ten-seeds" in sys.argv, "--every-variant" in sys.argv))
