"""The engine, the odds and start-up, each beside its yardstick."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import bare_loop, go_fish
from benchmarks.measure import Cost, Target, medians, oldmaid, print_targets, python, side_by_side

IMPORTS = "import click, pluggy, yaml; from pydantic import BaseModel"


def _run(strategy: str, repetitions: int) -> Cost:
    bots = ["--bot", Path(__file__).with_name(f"{strategy}_bot.py")] * 4
    return oldmaid("run", *bots, "--repetitions", repetitions, "--workers", 1, "--format", "json")


def _odds() -> Cost:
    options = ("--players", 4, "--method", "fast", "--rounds", 10_000_000, "--format", "json")
    return oldmaid("odds", "classic", *options)


def _bare(strategy: str) -> int:
    return sum(bare_loop.play(2000, leanest=strategy == "leanest")[0])


def _playing() -> Iterator[Target]:
    for strategy in ("usual", "leanest"):
        yardstick = f"bare loop, {strategy} callbacks"
        cost, bare = side_by_side(partial(_run, strategy, 500), partial(_bare, strategy))
        yield _beside(f"run / {yardstick}", cost.variant["rounds"] / cost.cpu, bare, 0.33, "rounds")
        cost, bare = side_by_side(_odds, partial(_bare, strategy))
        ours = json.loads(cost.stdout)["odds"][0]["rounds"] / cost.cpu
        yield _beside(f"fast odds / {yardstick}", ours, bare, 30, "rounds")
    for what, observing in (("legal actions only", False), ("with observations", True)):
        cost, peer = side_by_side(
            partial(_run, "usual", 400), partial(go_fish.play, 200, observing=observing)
        )
        ours = 2 * cost.variant["cards_drawn"] / cost.cpu  # each draw is an `arrange` and a `pick`
        yield _beside(f"run / OpenSpiel go_fish, {what}", ours, peer, 1.5, "decisions")


def _starting() -> Iterator[Target]:
    imports, help_, one_round = medians(
        15,
        lambda: python("-c", IMPORTS).cpu,
        lambda: oldmaid("--help").cpu,
        lambda: oldmaid("run", "--rounds", 1, "--repetitions", 1).cpu,
    )
    for what, seconds, most in (("--help", help_, 1.5), ("a run of one round", one_round, 5)):
        figures = f"{seconds:.3f} s beside {imports:.3f} s"
        yield Target(f"time of {what} / imports", seconds / imports, most=most, figures=figures)


def _beside(what: str, ours: float, theirs: float, least: float, unit: str) -> Target:
    figures = f"{ours:,.0f} beside {theirs:,.0f} {unit} a second"
    return Target(what, ours / theirs, least, figures=figures)


def main() -> bool:
    """Print a row for each target, and return whether all hold."""
    return print_targets([*_playing(), *_starting()])
