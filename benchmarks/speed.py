"""The engine, the odds and start-up, each beside its yardstick. Each figure is the best of five."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import bare_loop, go_fish
from benchmarks.measure import Target, oldmaid, print_targets, python, rate

TRIES = 5
IMPORTS = "import click, pluggy, yaml; from pydantic import BaseModel"
_ODDS_ROUNDS = 5_000_000


def _best(*contenders: Callable[[], float]) -> list[float]:
    """The highest figure of each. They take turns, so that the machine's moods fall on all."""
    tries = [[contender() for contender in contenders] for _ in range(TRIES)]
    return [max(figures) for figures in zip(*tries, strict=True)]


def _bare(leanest: bool) -> float:
    return rate(lambda: sum(bare_loop.play(20_000, leanest=leanest)[0]))


def _run(strategy: str, count: str) -> float:
    bots = ["--bot", Path(__file__).with_name(f"{strategy}_bot.py")] * 4
    cost = oldmaid("run", *bots, "--repetitions", 300, "--workers", 1, "--format", "json")
    return float(cost.variant[count] / cost.cpu)


def _odds() -> float:
    options = ("--players", 4, "--method", "fast", "--rounds", _ODDS_ROUNDS, "--format", "json")
    cost = oldmaid("odds", "classic", *options)
    return float(json.loads(cost.stdout)["odds"][0]["rounds"] / cost.cpu)


def targets() -> Iterator[Target]:
    """Measure everything."""
    for strategy in ("usual", "leanest"):
        ours, bare, odds = _best(
            partial(_run, strategy, "rounds"), partial(_bare, strategy == "leanest"), _odds
        )
        yardstick = f"bare loop, {strategy} callbacks"
        yield Target(f"run / {yardstick}", ours / bare, 0.33, figures=_beside(ours, bare, "rounds"))
        yield Target(
            f"fast odds / {yardstick}", odds / bare, 30, figures=_beside(odds, bare, "rounds")
        )

    ours, blind, sighted = _best(
        lambda: 2 * _run("usual", "cards_drawn"),  # each draw is an `arrange` and a `pick`
        lambda: rate(lambda: go_fish.play(2000, observing=False)),
        lambda: rate(lambda: go_fish.play(1000, observing=True)),
    )
    for what, peer in (("legal actions only", blind), ("with observations", sighted)):
        figures = _beside(ours, peer, "decisions")
        yield Target(f"run / OpenSpiel go_fish, {what}", ours / peer, 1.5, figures=figures)

    imports, help_, one_round = _best(
        lambda: 1 / python(IMPORTS).cpu,
        lambda: 1 / oldmaid("--help").cpu,
        lambda: 1 / oldmaid("run", "--rounds", 1, "--repetitions", 1).cpu,
    )
    for what, speed, most in (("--help", help_, 1.5), ("a run of one round", one_round, 5)):
        figures = f"{1 / speed:.3f} s beside {1 / imports:.3f} s"
        yield Target(f"time of {what} / imports", imports / speed, at_most=most, figures=figures)


def _beside(ours: float, theirs: float, unit: str) -> str:
    return f"{ours:,.0f} beside {theirs:,.0f} {unit} a second"


def main() -> bool:
    """Print a row for each target, and return whether all hold."""
    return print_targets(targets())
