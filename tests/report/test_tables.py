import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core.report.text import as_csv, as_json, as_table

CELLS = st.lists(st.text('ab|\\,"\n\r\x1b =', min_size=1), min_size=2, max_size=2)


def test_cells_are_shown_as_given_with_names_left_and_figures_right():
    assert as_table(["bot", "rate"], [["007", "0.50"], ["1e3", "10.25"]]).splitlines()[2:] == [
        "007      0.50",
        "1e3     10.25",
    ]


def test_a_japanese_character_takes_two_columns():
    assert as_table(["bot", "rate"], [["ババ抜き", "1"], ["hider", "2"]]).splitlines()[2:] == [
        "ババ抜き       1",
        "hider          2",
    ]


def test_a_table_may_have_no_rows():
    assert as_table(["bot", "rate"], []).splitlines()[0].split() == ["bot", "rate"]


@given(CELLS, CELLS)
def test_no_cell_can_add_a_row_or_a_column_to_markdown(headers, row):
    lines = as_table(headers, [row], markdown=True).splitlines()
    assert [re.sub(r"\\.", "", line).count("|") for line in lines] == [3, 3, 3]


@given(CELLS)
def test_no_cell_can_add_a_row_a_column_or_a_formula_to_csv(row):
    _, cells = csv.reader(io.StringIO(as_csv(["a", "b"], [row])))
    assert [cell.lstrip().startswith("=") for cell in cells] == [False, False]


def test_numbers_in_csv_stay_numbers():
    assert as_csv(["a", "b", "c"], [[-0.125, None, "-x"]]) == "a,b,c\n-0.125,,'-x"


def test_csv_beyond_ascii_starts_with_a_byte_order_mark():
    assert as_csv(["bot"], [["Zoë"]]) == "\ufeffbot\nZoë"


def test_json_is_ascii_and_strict():
    assert as_json("ë\x1b") == r'"\u00eb\u001b"'
    with pytest.raises(ValueError, match="not JSON compliant"):
        as_json(float("nan"))
