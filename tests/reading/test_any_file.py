"""Whatever is in a file, the result is a value or one of our errors; and a dump loads back."""

from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from oldmaid_core import ConfigError, load_variant
from tests.loading.files import tournament_from, variant_from
from tests.loading.variants.shown import SHIPPED, dump

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KEYS = st.sampled_from(
    """name description extends players min max fan plugins deck removal pairing pickup modifiers
    rule ranks without pairs singles cards rank opener jokers bots against variants strategy options
    rounds timeout << by_players 3 2-6 source also_called interlude match each steps""".split()  # noqa: SIM905
)
WORDS = st.sampled_from(
    [
        "pictures",
        "cards",
        "none",
        "donkey",
        "random",
        "QC",
        "7-A",
        "1",
        "-1",
        "0,4",
        "1e9",
        "",
        "~x",
    ]
)
MARKS = st.sampled_from(
    [*":,[]{}#'\"“”\\*&!|>?%-\t\n\r \0\xa0\ufeff😀", ": ", "\n  ", "\n- ", "&a ", "*a", "\n---\n"]
)
VALUES = st.recursive(
    WORDS | st.text(max_size=4) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
DOCUMENTS = st.builds(
    yaml.safe_dump, st.dictionaries(KEYS, VALUES, max_size=2), default_flow_style=st.booleans()
)


@st.composite
def damaged(draw):
    text = draw(DOCUMENTS)
    for mark in draw(st.lists(MARKS, max_size=3)):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + mark + text[at + draw(st.integers(0, 2)) :]
    return text


FILES = st.binary() | st.one_of(
    damaged(), DOCUMENTS, st.lists(KEYS | WORDS | MARKS, max_size=20).map("".join)
).map(str.encode)


@pytest.mark.slow
@settings(max_examples=150)
@given(content=FILES)
def test_any_bytes_give_a_value_or_an_error_that_names_the_file(write, content):
    for load, file in ((variant_from, "ours.yaml"), (tournament_from, "club.yaml")):
        try:
            outcome = load(write, content).name and f"{file}:"
        except ConfigError as error:
            outcome = str(error)
        assert outcome.startswith(f"{file}:")


@pytest.mark.slow
@settings(max_examples=60)
@given(keys=st.lists(KEYS, min_size=1, max_size=2), value=VALUES | st.integers() | st.floats())
def test_any_setting_gives_a_variant_or_one_of_our_errors(write, keys, value):
    with suppress(ConfigError):
        assert load_variant("classic", settings={".".join(keys): value}).pack.possible_maids


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_every_installed_variant_loads_back_from_its_dump(write, name):
    assert variant_from(write, dump(name)) == load_variant(name)


AWKWARD = [
    "no",
    "1.10",
    "a, b",
    "#1",
    "7",
    "none",
    "1,000",
    "a: b",
    "“a”",
    "a\xa0b",
    "a\\n",
    "*",
    "2C",
    "e\u0301",
]
NAMES = (st.sampled_from(AWKWARD) | st.text(max_size=6)).map(str.strip).filter(bool)


@pytest.mark.slow
@settings(max_examples=25)
@given(name=NAMES, pictures=st.lists(NAMES, min_size=2, max_size=4, unique_by=str.upper))
def test_awkward_names_survive_a_dump(write, name, pictures):
    maid, *pairs = pictures
    text = {
        "name": name,
        "description": name,
        "deck": {"rule": "pictures", "pairs": pairs, "singles": [maid]},
        "removal": "none",
        "pairing": {"unpairable": [maid]},
    }
    variant = variant_from(write, yaml.safe_dump(text, default_style='"'))
    assert (variant.name, variant.rules["deck"].pairs) == (name, tuple(pairs))
    dumped = dump("ours.yaml")
    assert variant_from(write, dumped) == variant
    plain = yaml.safe_load(dumped)
    assert (plain["name"], plain["description"], plain["deck"]["pairs"]) == (name, name, pairs)
