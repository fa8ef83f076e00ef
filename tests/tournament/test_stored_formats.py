"""A results file of each format that has ever been released opens whole.

Beside each file in data/results is the JSON that its run printed.
"""

import json
import shutil
from pathlib import Path

import pytest

from oldmaid_core import RoundEnded
from oldmaid_core.tournament.schema import FORMAT
from oldmaid_core.tournament.store import read_results

STORED = Path(__file__).parents[1] / "data" / "results"


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    return Path(shutil.copy(STORED / f"format-{request.param}.db", tmp_path))


def assert_includes(now, then):
    """Keys may have been added since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_includes(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_includes(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def test_it_gives_the_standings_and_faults_that_its_run_printed(stored, oldmaid):
    then = json.loads((STORED / f"{stored.stem}.json").read_text(encoding="utf-8"))
    assert_includes(json.loads(oldmaid("report", stored, "--format", "json").stdout), then)


def test_it_has_all_that_the_page_shows(stored, oldmaid):
    for variant in read_results(stored).variants:
        assert isinstance(variant.details.sample[-1], RoundEnded)
        for row in variant.standings:
            tallies = variant.details.tallies.get(row.name, {})
            assert sum(tallies.get("played", {}).values()) == row.rounds
    page = stored.with_suffix(".html")
    assert oldmaid("report", stored, "--html", page).exit_code == 0
    assert "zoë" in page.read_text(encoding="utf-8")
