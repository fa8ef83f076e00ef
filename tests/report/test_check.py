import json

import pytest

from oldmaid_core.report.check import Check, exit_status, format_checks

SOUND = Check(source="zoë.py", name="zoë", kind="bot", tried="5 tables", seconds=(2e-5, 0.25))
FAULTY = Check(source="b.py", name="b", kind="bot").with_problems(["raised \x1b[2J\n  line 3"])


@pytest.mark.parametrize(
    ("statuses", "status"),
    [(["ok", "skipped"], 0), (["failed", "ok"], 1), (["refused", "failed"], 2)],
)
def test_the_exit_status_is_that_of_the_worst(statuses, status):
    assert (
        exit_status(Check(source="", name="", kind="", status=each) for each in statuses) == status
    )


def test_the_table_gives_times_then_problems_then_a_count():
    text = format_checks([SOUND, FAULTY], "table")
    assert "5 tables; 0.020 ms per decision, slowest 250.0 ms" in text
    assert text.endswith("b.py (bot b):\n    raised \\x1b[2J\n      line 3\n\n1 ok, 1 failed.")


def test_csv_has_one_line_for_each_and_opens_in_excel():
    header, sound, faulty = format_checks([SOUND, FAULTY], "csv").split("\n")
    assert header.startswith("\ufeffsource,name,kind,status,first_problem")
    assert (sound, faulty) == (
        "zoë.py,zoë,bot,ok,,,2e-05,0.25",
        "b.py,b,bot,failed,raised \\x1b[2J,,,",
    )


def test_json_has_no_timings():
    (row,) = json.loads(format_checks([SOUND], "json"))["checks"]
    assert list(row) == ["source", "name", "kind", "status", "problems", "warnings", "tried"]
