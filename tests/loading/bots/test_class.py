"""A class's hand-ins, from a folder or a zip."""

import io
import re
import warnings
import zipfile
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldmaid_core import ConfigError, play_match
from tests.running.bots import bot

pytestmark = pytest.mark.filterwarnings("ignore:skipped")

BOT = bot()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def moodle(name, number=4411):
    return f"{name}_{number}_assignsubmission_file_"


def names(reference):
    return list(play_match("classic", [reference, "random"], rounds=1).names[:-1])


@pytest.fixture(params=["folder", "zip"])
def export(request, write):
    """Save some files as `class` or as `class.zip`."""

    def save(files):
        if request.param == "zip":
            return write("class.zip", zipped(files))
        for name, content in files.items():
            write(f"class/{name}", content)
        return "class"

    return save


@pytest.mark.parametrize(
    ("files", "called"),
    [
        ({"ann.py": BOT, "bob.py": BOT, "old/cas.py": BOT}, ["ann", "bob"]),
        ({"ann/bot.py": BOT, "bob/src/deep/mine.PY": BOT}, ["ann", "bob"]),
        ({"ann/bot.py": BOT, "marks.py": "import csv"}, ["ann"]),
        ({f"{moodle('Zoë Li')}/bot.py": BOT}, ["Zoë Li"]),
        ({"Zoe\u0308/bot.py": BOT}, ["Zoë"]),
        (
            {f"{moodle(*each)}/bot.py": BOT for each in [("Al", 10), ("Al", 9), ("Al-2", 3)]},
            ["Al-2", "Al-3", "Al"],
        ),
        ({"ann/work.zip": zipped({"work/more.zip": zipped({"bot.py": BOT})})}, ["ann"]),
        ({"ann.zip": zipped({"bot.py": BOT}), "bob/bot.py": BOT}, ["ann", "bob"]),
        (
            {"ann/a/bot.py": BOT, "ann/b/bot.py": BOT, "bob/bot.py": BOT},
            ["ann/a/bot", "ann/b/bot", "bob"],
        ),
        ({"week 3/all/ann/bot.py": BOT, "week 3/all/bob/bot.py": BOT, "a.txt": ""}, ["ann", "bob"]),
        ({"ann/src/bot.py": BOT, "ann/tools/plot.py": "import csv"}, ["ann"]),
        ({"ann/bot.py": BOT, "ann/a/old.py": "", "ann/b/old.py": ""}, ["ann"]),
        ({f"{moodle('ann')}/{each}/bot.py": BOT for each in "ab"}, ["ann/a/bot", "ann/b/bot"]),
        ({"ann_1_10_bot.py": BOT, "mine.py": BOT}, ["ann_1_10_bot", "mine"]),
        ({"ann/bot.py": BOT, "marks_2026_10_final.csv": ""}, ["ann"]),
        ({"ann/bot.py": BOT, "ann/pyvenv.cfg": "", "ann/lib/site-packages/a.py": BOT}, ["ann"]),
        ({"ann/bot.py": BOT + "class Shy(Bot): pass"}, ["ann:Bot", "ann:Shy"]),
        ({"ann/bot.py": BOT, "ann/train.py": "import torch", "ann/test_it.py": BOT}, ["ann"]),
        ({f"{each}/bot.py": BOT for each in ("ann", ".git", "__MACOSX", "__pycache__")}, ["ann"]),
        ({"ann/bot.py": BOT, "ann/env/pyvenv.cfg": "", "ann/env/lib/other.py": BOT}, ["ann"]),
    ],
)
def test_who_is_entered(export, files, called):
    assert names(export(files)) == called


def test_whatever_gives_no_bot_is_named_with_the_reason(export):
    files = {
        "ann/bot.py": "import helpers\n" + BOT,
        "ann/helpers.py": "",
        "bob/bot.ipynb": "{}",
        "cas/bot.py.txt": BOT,
        "dee/essay.pdf": "",
        "eve/bot.py": "def pick(view): return 0",
        "fay/work.zip": "no zip",
        "gus/work.zip": zipped({"../bot.py": BOT}),
        "hal/.DS_Store": "",
    }
    with pytest.warns(UserWarning, match="skipped") as caught:
        assert names(export(files)) == ["ann"]
    assert sorted(
        re.split(r"[/\\]", str(each.message), maxsplit=1)[1].replace("\\", "/") for each in caught
    ) == [
        "bob/bot.ipynb: a bot is a .py file, not a notebook.",
        "cas/bot.py.txt: a bot is a .py file, not a .txt file.",
        "dee/essay.pdf: a bot is a .py file.",
        "eve/bot.py: it defines no Strategy.",
        "fay/work.zip: cannot be unpacked: BadZipFile: File is not a zip file.",
        'gus/work.zip: holds "../bot.py", a path that leaves its folder.',
        "hal: it has no file that could be a bot.",
    ]


FILES = {"bot.py": BOT, "notes.py": "", "bot.ipynb": "", "a.txt": "", ".hidden.py": BOT}
WORK = st.recursive(
    st.sampled_from(sorted(FILES.items())).map(lambda file: dict([file])),
    lambda work: st.one_of(
        work.map(lambda files: {"work.zip": zipped(files)}),
        work.map(lambda files: {f"src/{name}": files[name] for name in files}),
        st.tuples(work, work).map(lambda both: both[0] | both[1]),
    ),
    max_leaves=3,
)
NUMBERS = count()


@pytest.mark.slow
@settings(max_examples=20)
@given(st.dictionaries(st.sampled_from(["Bo", "Cas Li", "Zoë [2]"]), WORK))
def test_every_student_is_entered_or_named_in_a_warning(write, class_):
    class_ = class_ | {"Ann": {"bot.py": BOT}}
    files = {f"{moodle(who)}/{name}": class_[who][name] for who in class_ for name in class_[who]}
    with warnings.catch_warnings(record=True, action="always") as caught:
        entered = names(write(f"class{next(NUMBERS)}.zip", zipped(files)))
    warned = [who for who in class_ if any(moodle(who) in str(each.message) for each in caught)]
    assert {name.partition("/")[0] for name in entered} | set(warned) == set(class_)


def test_a_bot_has_its_neighbours_and_its_data_and_its_own_path_finds_it(export):
    top = "import helpers, pathlib; AT = pathlib.Path(__file__).with_name(helpers.FILE).read_text()"
    code = bot("self.at = AT", "__init__", top=top)
    folder = export({"ann/bot.py": code, "ann/helpers.py": "FILE = 'at'", "ann/at": "7"})
    references = [folder, f"{folder}/ann", f"{folder}/ann/bot.py", f"{folder}/*/bot.py"]
    assert [each.at for each in play_match("classic", references).bots] == ["7"] * 4


def test_a_broken_link_does_not_stop_the_class(write):
    write("class/ann.py", BOT).with_name("bob.py").symlink_to("gone.py")
    with pytest.warns(UserWarning, match=r"bob\.py: its link is broken"):
        assert names("class") == ["ann"]


def test_a_traceback_gives_the_path_inside_the_zip(write):
    with pytest.raises(ConfigError, match=r'class\.zip.ann.bot\.py", line 1.*\n +1 / 0'):
        names(write("class.zip", zipped({"ann/bot.py": "1 / 0"})))


@pytest.mark.parametrize(
    "files",
    [
        {"class/ann/bot.py": BOT, "class/bob/bot.py": BOT, "__MACOSX/class/._ann": ""},
        {f"week 3/{moodle('ann')}/bot.py": BOT, f"week 3/{moodle('bob')}/bot.py": BOT},
        {"ann\\bot.py": BOT, "bob\\bot.py": BOT},
    ],
)
def test_a_zip_may_be_made_as_a_mac_or_windows_makes_it(write, files):
    assert names(write("class.zip", zipped(files))) == ["ann", "bob"]


def test_a_zip_that_has_been_replaced_is_read_again(write):
    assert names(write("class.zip", zipped({"ann/bot.py": BOT}))) == ["ann"]
    assert names(write("class.zip", zipped({"bertie/bot.py": BOT}))) == ["bertie"]


@pytest.mark.parametrize(
    "path", ["../bot.py", "a/../../bot.py", "/bot.py", "C:\\bot.py", "..\\b.py"]
)
def test_a_zip_whose_paths_leave_its_folder_is_refused(write, path):
    with pytest.raises(ConfigError, match="leaves its folder"):
        names(write("class.zip", zipped({"ann/bot.py": BOT, path: BOT})))


def test_a_zip_of_too_many_files_is_refused_with_the_limit(write):
    with pytest.raises(ConfigError, match="limit of 10,000 files"):
        names(write("class.zip", zipped(dict.fromkeys(map(str, range(10_001)), ""))))


def test_a_zip_of_too_many_hand_ins_is_refused_with_the_limit(write):
    with pytest.raises(ConfigError, match="limit of 2,000 hand-ins"):
        names(write("class.zip", zipped({f"{number}/a.txt": "" for number in range(2_001)})))


def test_a_zip_that_would_be_too_big_is_refused_with_the_limit_before_it_is_unpacked(write):
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("ann/bot.py", BOT)
        archive.filelist[0].file_size = 200_000_001
    with pytest.raises(ConfigError, match="limit of 200 MB"):
        names("class.zip")


def test_the_zips_inside_a_zip_count_towards_the_limit_of_the_whole(write, monkeypatch):
    monkeypatch.setattr("oldmaid_core.loading.zips.MAX_FILES", 2)
    work = zipped({"bot.py": BOT, "notes": ""})
    with pytest.raises(ConfigError, match=r"class\.zip would unpack to more than the limit of 20"):
        names(write("class.zip", zipped({f"{number}.zip": work for number in range(11)})))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (dict.fromkeys(["bob/bot.py", *(f"bob/{n}" for n in range(5))], BOT), "limit of 5 files"),
        ({"bob/a.zip": zipped(dict.fromkeys(["bot.py", *"1234"], BOT))}, "limit of 5 files"),
        ({"bob/" + "a/" * 2000 + "bot.py": BOT}, "limit of 50 folders deep"),
        ({"bob/bot.py": BOT, "bob/" + "a" * 300: ""}, "cannot be unpacked"),
    ],
    ids=["files", "in a zip", "deep", "long name"],
)
def test_a_hand_in_past_a_limit_fails_alone(write, monkeypatch, files, reason):
    monkeypatch.setattr("oldmaid_core.loading.zips.MAX_FILES", 5)
    with pytest.warns(UserWarning, match=f"bob.*{reason}") as caught:
        assert names(write("class.zip", zipped({"ann/bot.py": BOT} | files))) == ["ann"]
    assert "oldmaid-" not in str(caught[0].message)


def test_what_is_never_read_is_not_unpacked_but_hidden_data_is(write):
    top = "BESIDE = sorted(os.listdir(os.path.dirname(__file__)))"
    others = [".data/a", ".git/a", ".venv/a", "env/pyvenv.cfg", "node_modules/a"]
    files = {"ann/bot.py": bot("self.beside = BESIDE", "__init__", top=top)}
    files |= {f"ann/{name}": "" for name in others}
    ann, _ = play_match("classic", [write("class.zip", zipped(files)), "random"], rounds=1).bots
    assert ann.beside == [".data", "bot.py"]


def test_zips_inside_one_another_are_followed_only_so_far(write):
    work = zipped({"bot.py": BOT})
    for _ in range(5):
        work = zipped({"more.zip": work})
    with pytest.warns(UserWarning, match="limit of 5 zips"):
        assert names(write("class.zip", zipped({"ann/a.py": BOT, "bob.zip": work}))) == ["ann"]
