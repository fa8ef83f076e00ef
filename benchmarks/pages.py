"""What pages cost: a run that writes its report, ten times the bots, and a very long replay."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import bare_loop
from benchmarks.measure import Target, medians, oldmaid, print_targets, side_by_side
from oldmaid_core import run_tournament
from oldmaid_core.report.html.pages import tournament_page
from oldmaid_core.tournament.results import TournamentResult

_TRIES = 3


def main() -> bool:
    """Print each figure beside its limit, and return whether they all hold."""
    with TemporaryDirectory() as folder:
        path = Path(folder)
        return print_targets([_report(path), *_many_bots(path), *_long_replay(path)])


def _report(folder: Path) -> Target:
    run = ("run", "showcase", "--workers", 1)
    results = folder / "results.db"

    def work(*options: object) -> float:
        """In rounds of the bare loop, which takes turns with the run and so shares its pace."""
        results.unlink(missing_ok=True)
        cost, rate = side_by_side(
            lambda: oldmaid(*run, *options), lambda: sum(bare_loop.play(500, leanest=False)[0])
        )
        return cost.cpu * rate

    files = ("--out", results, "--html", folder / "report.html")
    kept, plain = medians(_TRIES, lambda: work(*files), work)
    return Target(
        "showcase with --out and --html / without",
        kept / plain,
        most=1.25,
        figures=f"as long as {kept:,.0f} and {plain:,.0f} rounds of the bare loop",
    )


def _many_bots(folder: Path) -> Iterator[Target]:
    """The time is that of the page alone, since start-up would flatter the ratio."""
    options: dict[str, Any] = {"rounds": 5, "repetitions": 10}
    many, few = (
        run_tournament(bots=["random"] * bots, out=folder / f"{bots}.db", **options)
        for bots in (500, 50)
    )

    def seconds(result: TournamentResult) -> float:
        began = time.process_time()
        tournament_page(result)
        return time.process_time() - began

    sizes = [len(tournament_page(each).encode()) / 1e6 for each in (many, few)]
    times = medians(_TRIES, lambda: seconds(many), lambda: seconds(few))
    for what, (large, small) in (("megabytes", sizes), ("CPU seconds", times)):
        figures = f"{large:.2f} and {small:.2f}"
        yield Target(f"a page of 500 bots / of 50: {what}", large / small, most=11, figures=figures)


def _long_replay(folder: Path) -> Iterator[Target]:
    """With 499 different pictures few draws make a pair, so the round is as long as can be."""
    pictures = [f"picture {number}" for number in range(499)]
    deck = {"rule": "pictures", "pairs": pictures, "singles": ["maid"]}
    variant, page = folder / "big.yaml", folder / "replay.html"
    variant.write_text(json.dumps({"players": 16, "deck": deck, "removal": "none"}))
    bots = ["--bot=random"] * 16
    cost = oldmaid("replay", variant, *bots, "--table-size", 16, "--rounds", 1, "--html", page)
    what = "replay --html, 999 cards and 16 seats"
    yield Target(f"{what}: CPU seconds", cost.cpu, most=10)
    yield Target(f"{what}: megabytes", page.stat().st_size / 1e6, most=5)


if __name__ == "__main__":
    sys.exit(not main())
