"""The time to a verdict, the engine, the odds and start-up, each beside its yardstick."""

import json
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks import bare_loop, go_fish, odds
from benchmarks.measure import (
    Cost,
    Target,
    install,
    medians,
    oldmaid,
    print_targets,
    python,
    side_by_side,
)

ROOT = Path(__file__).resolve().parent.parent
BASELINE = "7934d15"
"""The commit that the time to a verdict is compared with."""
RELEASED = "c1e0c9c"
"""The commit that `run` must keep pace with, and that `odds` must beat."""
IMPORTS = "import click, pluggy, yaml; from pydantic import BaseModel"


def _verdict(baseline: Path) -> Target:
    """Four times the CPU halves an interval, so an answer costs CPU times width squared."""

    def cost(seed: int, interpreter: object) -> tuple[float, float]:
        options = ("--seed", seed, "--workers", 1, "--format", "json")
        run = oldmaid("run", "showcase", *options, interpreter=interpreter)
        return run.cpu, fmean(row["high"] - row["low"] for row in run.variant["standings"])

    runs = [(cost(seed, sys.executable), cost(seed, baseline)) for seed in range(5)]
    costs, figures = [], []
    for side in zip(*runs, strict=True):
        costs.append(fmean(cpu * width**2 for cpu, width in side))
        figures.append("{:.1f} s and {:.4f} wide".format(*map(fmean, zip(*side, strict=True))))
    what = f"time to a verdict / {BASELINE}"
    return Target(what, costs[0] / costs[1], most=0.35, figures=" beside ".join(figures))


def _run(repetitions: int, interpreter: object = sys.executable) -> Cost:
    bots = ["--bot", Path(__file__).with_name("usual_bot.py")] * 4
    options = ("--repetitions", repetitions, "--workers", 1, "--format", "json")
    return oldmaid("run", *bots, *options, interpreter=interpreter)


def _odds() -> Cost:
    options = ("--players", 4, "--method", "fast", "--rounds", 10_000_000, "--format", "json")
    return oldmaid("odds", "classic", "--workers", 1, *options)


def _bare(strategy: str) -> int:
    return sum(bare_loop.play(2000, leanest=strategy == "leanest")[0])


def _playing(plain: Path, earlier: Mapping[str, tuple[Path, float]]) -> Iterator[Target]:
    """`earlier` has, by commit, its interpreter and the most time that we may take beside it."""

    def rates(interpreter: object) -> tuple[float, float]:
        cost, bare = side_by_side(partial(_run, 500, interpreter), partial(_bare, "usual"))
        return cost.variant["rounds"] / cost.cpu, bare

    compiled = _beside("run / bare loop", *rates(sys.executable), 0, "rounds")
    for commit, (interpreter, most) in earlier.items():
        theirs, bare = rates(interpreter)
        yield Target(f"time of run / {commit}", theirs / bare / compiled.measured, most=most)
    yield compiled
    yield _beside("run, not compiled / bare loop", *rates(plain), 0, "rounds")

    cost, peer = side_by_side(partial(_run, 400), partial(go_fish.play, 200))
    ours = 2 * cost.variant["cards_drawn"] / cost.cpu  # each draw is an `arrange` and a `pick`
    yield _beside("run / OpenSpiel go_fish, with observations", ours, peer, 0, "decisions")

    for strategy in ("usual", "leanest"):
        cost, bare = side_by_side(_odds, partial(_bare, strategy))
        ours = json.loads(cost.stdout)["odds"][0]["rounds"] / cost.cpu
        yield _beside(f"fast odds / bare loop, {strategy} callbacks", ours, bare, 30, "rounds")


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
    with TemporaryDirectory() as folder:
        plain = install(Path(folder, "plain"), str(ROOT))
        baseline = install(Path(folder, "baseline"), f"git+{ROOT.as_uri()}@{BASELINE}")
        released = install(Path(folder, "released"), f"git+{ROOT.as_uri()}@{RELEASED}", pure=False)
        earlier = {RELEASED: (released, 1.1), BASELINE: (baseline, 1.2)}
        targets = [_verdict(baseline), *_playing(plain, earlier), *_starting()]
        return print_targets([*targets, *odds.beside_release(RELEASED, released)])
