"""A bot's file is ordinary Python, though no two bots share a neighbour."""

import pickle
import subprocess
import sys

import pytest

from oldmaid_core import ConfigError, play_match, run_tournament
from tests.running.bots import bot

MODEL = (
    "from dataclasses import dataclass\n@dataclass\nclass Model:\n    owner = {!r}\n    at: int = 0"
)
IMPORTS_LATE = "def imported():\n    import helpers\n    return helpers"


def keeping(value, top="", method="pick"):
    """A bot that keeps the value of an expression."""
    return bot(f"self.kept = {value}", method, top=top)


def kept(*bots, seed=0):
    played = play_match("classic", [*bots, "random"], rounds=3, seed=seed).bots
    return [each.kept for each in played[:-1]]


@pytest.mark.parametrize(
    "helpers",
    [
        "imported()",
        "importlib.import_module('helpers')",
        "importlib.import_module('HELPERS'.lower())",
    ],
)
def test_two_students_neighbours_never_mix(write, helpers):
    top = IMPORTS_LATE if helpers == "imported()" else "import importlib"
    for student in ("ann", "bob"):
        write(f"{student}/helpers.py", f"NAME = {student!r}")
        write(f"{student}/bot.py", keeping(f"{helpers}.NAME", top))
    assert kept("ann/bot.py", "bob/bot.py") == ["ann", "bob"]
    assert "helpers" not in sys.modules


@pytest.mark.parametrize("helpers", ["imported()", "importlib.import_module('helpers')"])
def test_nor_do_they_in_a_thread_that_runs_during_another_bots_turn(write, helpers):
    top = f"import importlib\nfrom concurrent.futures import ThreadPoolExecutor\n{IMPORTS_LATE}"
    in_thread = f"lambda: ThreadPoolExecutor().submit(lambda: {helpers}.NAME).result()"
    for student in ("ann", "bob"):
        write(f"{student}/helpers.py", f"NAME = {student!r}")
    write("ann/bot.py", bot(f"sys.anns = {in_thread}", "__init__", top=top))
    write("bob/bot.py", keeping(f"sys.anns(), {helpers}.NAME", top))
    try:
        match = play_match("classic", ["ann/bot.py", "bob/bot.py"])
    finally:
        del sys.anns
    assert match.bots[1].kept == ("ann", "bob")


def test_a_bot_still_has_its_neighbours_after_its_match(write):
    write("own/helpers.py", "NAME = 'own'")
    write("own/bot.py", keeping("imported", IMPORTS_LATE))
    (imported,) = kept("own/bot.py")
    assert imported().NAME == "own"


def test_a_neighbour_named_like_a_library_reaches_only_its_own_bot(write):
    write("ann/yaml.py", "NAME = 'ann'")
    write("ann/bot.py", keeping("yaml.NAME, load_variant('mico').name", "import yaml"))
    write("bob/bot.py", keeping("yaml.safe_load('1')", "import yaml"))
    assert kept("ann/bot.py", "bob/bot.py") == [("ann", "mico"), 1]


@pytest.mark.slow
def test_neighbours_may_be_packages_and_are_hashed_with_the_file(write):
    files = [
        write("brain/__init__.py", "from . import left"),
        write("brain/left.py", "from .deep.er import N"),
        write("brain/deep/er.py", "import base; N = base.N + 1"),
        write("base.py", "N = 1"),
        write("named.py", ""),
        write(
            "bot.py",
            keeping(
                "brain.left.N + base.N",
                "import brain.left, importlib as i; from . import base; i.import_module('named')",
            ),
        ),
    ]
    write("unrelated.py", "")
    assert kept("bot.py") == [3]
    result = run_tournament(bots="bot.py", rounds=1, repetitions=1, workers=1)
    assert set(result.settings["bots"][0]["code"]) == {file.as_posix() for file in files}


def test_the_standard_library_and_numpy_are_never_shadowed(write):
    write("numpy.py", "1 / 0")
    write("other.py", "")
    write("random.py", keeping("random, numpy", "import other, numpy"))
    assert kept("random.py") == [(sys.modules["random"], sys.modules["numpy"])]


def test_the_file_runs_afresh_for_each_seat_and_its_neighbours_once(write):
    write("notes.py", "runs = []")
    write("bot.py", keeping("own, notes.runs", "import notes; own = []; notes.runs += [__name__]"))
    (own, runs), (other, same_runs) = kept("bot.py", "bot.py")
    assert own is not other
    assert runs is same_runs
    assert "__main__" not in runs


def test_it_does_not_matter_which_match_is_the_first_to_import_a_neighbour(write):
    draws = "random.random(), numpy.random.rand()"

    def run(folder, seed):
        write(f"{folder}/luck.py", f"import numpy, random; DRAWN = {draws}")
        top = f"import numpy; DRAWN = {draws}"
        file = write(f"{folder}/bot.py", bot("import luck; self.kept = luck.DRAWN, DRAWN", top=top))
        return kept(file, seed=seed)[0]

    first, again, elsewhere = run("a", seed=1), run("a", seed=1), run("b", seed=2)
    assert first == again
    assert first[0] == elsewhere[0]
    assert first[1] != elsewhere[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_as_windows_saves_it(write, encoding):
    code = keeping("'Zoë'").replace("\n", "\r\n")
    assert kept(write("bot.py", code.encode(encoding))) == ["Zoë"]


def test_a_comment_may_be_in_any_encoding_that_python_accepts(write):
    file = write("bot.py", keeping("1").encode() + b"# caf\xe9\n")
    try:
        compile(file.read_bytes(), file, "exec")
    except SyntaxError:
        pytest.skip("this Python refuses such a file itself")
    assert kept(file) == [1]


@pytest.mark.parametrize(
    "read",
    [
        "(resources.files(__name__) / 'at.txt').read_text()",
        "(resources.files('brain') / 'at.txt').read_text()",
        "pkgutil.get_data(__package__, 'at.txt')",
        "pathlib.Path(__path__[0], 'at.txt').read_text()",
    ],
)
def test_a_package_reads_its_own_data(write, read):
    write("brain/at.txt", "7")
    top = "import pathlib, pkgutil; from importlib import resources"
    write("brain/__init__.py", f"{top}\nAT = int({read})")
    assert kept(write("bot.py", keeping("AT", "from brain import AT"))) == [7]


def test_each_seat_pickles_the_classes_of_its_own_run_of_the_file(write):
    write("saving.py", "import pickle\ndef again(value): return pickle.loads(pickle.dumps(value))")
    top = "from saving import again\n" + MODEL.format("")
    write("bot.py", keeping("again(Model(5)) == Model(5)", top))
    assert kept("bot.py", "bot.py") == [True, True]


@pytest.mark.parametrize("top", ["import pickle", "import pickle, brain.models"])
def test_a_bot_loads_what_plain_python_pickled(write, top):
    for student in ("ann", "bob"):
        write(f"{student}/brain/models.py", MODEL.format(student))
        load = r"pickle.loads(b'cbrain.models\nModel\n.')"
        write(f"{student}/bot.py", keeping(f"{load}.owner", top))
    assert kept("ann/bot.py", "bob/bot.py") == ["ann", "bob"]


@pytest.mark.parametrize("in_this_process", [True, False])
def test_a_bot_loads_what_it_pickled_before_it_was_edited(write, in_this_process):
    top = "import pickle, pathlib; saved = pathlib.Path('saved')\n" + MODEL.format("")
    write("bot.py", keeping("saved.write_bytes(pickle.dumps(Model(5)))", top))
    if in_this_process:
        kept("bot.py")
    else:
        run_tournament(bots="bot.py", rounds=1, repetitions=1, workers=1)
    write("bot.py", keeping("pickle.loads(saved.read_bytes()) == Model(5)", top))
    assert kept("bot.py") == [True]


def test_a_module_that_no_neighbour_has_is_still_missing(write):
    write("ann/helpers.py", "")
    write("bob/bot.py", bot(top="import importlib; importlib.import_module('helpers')"))
    with pytest.raises(ConfigError, match="No module named 'helpers'"):
        kept("bob/bot.py")


def test_a_link_has_the_neighbours_of_the_file_that_it_points_to(write, tmp_path):
    write("ann/helpers.py", "NAME = 'ann'")
    (tmp_path / "link.py").symlink_to(write("ann/bot.py", keeping("NAME", "from helpers import *")))
    assert kept("link.py") == ["ann"]
    assert play_match("classic", ["link.py", "random"]).names[0] == "link"


@pytest.mark.slow
def test_a_result_with_bots_from_files_unpickles_where_the_files_are_gone(write):
    files = write("helpers.py", MODEL.format("ann")), write("bot.py", "")
    write("bot.py", keeping("helpers.Model(5)", "import helpers"))
    saved = pickle.dumps(play_match("classic", ["bot.py", "bot.py", "hider"]))
    for file in files:
        file.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).bots[0].kept)"
    done = subprocess.run(
        [sys.executable, "-c", code], input=saved, capture_output=True, check=True
    )
    assert done.stdout.strip() == b"Model(at=5)"
