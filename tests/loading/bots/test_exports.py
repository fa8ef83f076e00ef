"""Each course system's export gives one row for each student."""

import csv
import io
import json
import os
import random
import shlex
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest

from oldmaid_core import play_match
from oldmaid_core.loading.bots.finding import empty_hand_ins, find_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import BotReference
from tests.running.bots import bot

pytestmark = pytest.mark.filterwarnings("ignore:skipped", "ignore:Duplicate name")

BOT = bot()
HELPED = {"bot.py": bot("return helpers.AT", top="import helpers"), "helpers.py": "AT = 0"}
STAMP = "attempt_2026-10-01-12-00-00"
METADATA = "submission_metadata.yml"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_:
        for name, content in files:
            zip_.writestr(name, content)
    return data.getvalue()


class Student(NamedTuple):
    name: str
    id: int
    files: dict
    is_late: bool = False


def folders(class_):
    return [(f"{who.name}/{file}", who.files[file]) for who in class_ for file in who.files]


def wrapped(class_):
    return [(f"week 3/submissions/{name}", content) for name, content in folders(class_)]


def moodle(class_, slash="/"):
    for who in class_:
        start = f"{who.name}_{who.id}_assignsubmission"
        yield from ((f"{start}_file{slash}{file}", who.files[file]) for file in who.files)
        if who.id % 2 or not who.files:
            yield f"{start}_onlinetext{slash}onlinetext.html", "Done."


def flat_moodle(class_):
    return moodle(class_, "_")


def canvas(class_):
    for who in class_:
        start = f"{who.name}_{'LATE_' * who.is_late}{who.id}"
        for at, file in enumerate(who.files):
            uploaded = file.replace(".", "-1.", who.is_late)
            yield f"{start}_{9000 + 10 * who.id + at}_{uploaded}", who.files[file]
        if not who.files:
            yield f"{start}_text.html", "Done."


def blackboard(class_):
    for who in class_:
        start = f"Old_Maid 2_{who.name}_{STAMP}"
        yield f"{start}.txt", f"Name: A Student ({who.name})\n"
        yield from ((f"{start}_{file}", who.files[file]) for file in who.files)


def gradescope(class_):
    entries = (
        f"submission_{who.id}:\n  :submitters:\n  - :name: '{who.name}'\n    :sid: '{who.id}'\n"
        for who in class_
    )
    yield f"assignment_7_export/{METADATA}", "".join(entries)
    for name, content in folders(who._replace(name=f"submission_{who.id}") for who in class_):
        yield f"assignment_7_export/{name}", content


def with_environments(class_):
    big = bytes(110_000_000)
    return [*folders(class_), *((f"{who.name}/.venv/lib/big.so", big) for who in class_[:2])]


LAYOUTS = [folders, wrapped, moodle, flat_moodle, canvas, blackboard, gradescope]
WITH_IDS = [moodle, flat_moodle, canvas, gradescope]

WORK = {
    "A": {"bot.py": BOT},
    "B": HELPED,
    "C": {"project.zip": zipped(HELPED.items())},
    "D": {"bot.py": BOT, "notes.ipynb": "{}"},
    "E": {"bot.ipynb": "{}"},
    "F": {"report.pdf": "%PDF"},
}
SIX = [Student(name, 101 + at, WORK[name], name == "B") for at, name in enumerate(WORK)]


@pytest.mark.slow
@pytest.mark.parametrize("layout", [*LAYOUTS, with_environments])
def test_a_class_of_six_has_six_rows(write, oldmaid, layout):
    export = write("export.zip", zipped(layout(SIX)))
    line = "--against=keeper --rounds=1 --repetitions=2 --workers=1 --format=csv"
    text = oldmaid("run", "--bot", export, *line.split()).stdout.lstrip("\ufeff")
    rows = sorted(csv.DictReader(io.StringIO(text)), key=lambda row: row["name"])
    assert [(row["name"], bool(row["rank_best"]), row["skipped"]) for row in rows] == [
        *((name, True, "") for name in "ABCD"),
        ("E", False, "a bot is a .py file, not a notebook"),
        ("F", False, "a bot is a .py file"),
    ]
    assert [row["id"] for row in rows] == [str(who.id) * (layout in WITH_IDS) for who in SIX]


def find(reference):
    """The bots, what was skipped, and the hand-ins by name."""
    skipped, hand_ins = [], {}
    bots = find_bots([BotReference(str(reference))], Registry(), skipped, hand_ins)
    return bots, skipped, hand_ins


NAMES = ["Al", "Al", "Al", "Zoë Li", "o_brien", "s_1a", "x2", "7", "LATE", "J. R. R.", "李 [2]"]
WITH_A_BOT = [
    *(WORK[name] for name in "ABCD"),
    {"2_my bot.v2.py": BOT, "12_34_data.csv": ""},
    {"bot_7_8_a.PY": BOT, "train.py": "import torch", "test_bot.py": BOT},
    {"bot.py": BOT, "broken.zip": "no zip"},
]
WITHOUT = [WORK["E"], WORK["F"], {"bot.py.txt": BOT}, {"work.zip": "no zip"}, {"Makefile": ""}]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(6))
def test_each_student_has_exactly_one_row(write, layout, seed):
    rng = random.Random(seed)
    names = rng.sample(NAMES if layout in WITH_IDS else NAMES[2:], 8)
    is_zipped = seed % 2
    names = [name if is_zipped else name.rstrip(".") for name in names]  # as Windows would
    sent_no_file = [{}] * (layout not in (folders, wrapped))
    work = rng.sample(WITH_A_BOT, 2) + rng.choices(WITH_A_BOT + WITHOUT + sent_no_file, k=6)
    ids = rng.sample(range(1, 200), 8)
    class_ = [Student(*each, rng.random() < 0.5) for each in zip(names, ids, work, strict=True)]
    if is_zipped:
        export = write("export.zip", zipped(layout(class_)))
    else:
        export = Path("export")
        for name, content in layout(class_):
            write(export / name, content)

    bots, skipped, hand_ins = find(export)
    rows = [(each.name, True) for each in bots]
    rows += [(each.hand_in, False) for each in empty_hand_ins(skipped, bots)]
    expected = []
    for who in class_:
        before = sum(other.name == who.name and other.id < who.id for other in class_)
        name = who.name + f"-{before + 1}" * bool(before)
        expected.append((name, who.files in WITH_A_BOT))
        assert hand_ins[name].id == (str(who.id) if layout in WITH_IDS else None)
    assert sorted(rows) == sorted(expected)
    assert len(hand_ins) == len(class_)
    assert all(each.source.neighbours for each in bots if b"import helpers" in each.source.code)
    assert not [each for each in skipped if "export" in each.reason + each.file]


def beside(export):
    """What the export's one bot finds in its folder."""
    return play_match("classic", [export, "random"], rounds=1).bots[0].beside


LOOKS = bot(
    "self.beside = {p.name: p.read_text() for p in HERE.iterdir() if p.suffix != '.py'}",
    "__init__",
    top="import pathlib; HERE = pathlib.Path(__file__).parent",
)


def test_the_file_that_keeps_an_export_from_being_read_as_one_is_named(write):
    for name in ("al_1_10_bot.py", "bo_2_20_bot.py", "reference.py"):
        write(f"canvas/{name}", BOT)
    with pytest.warns(UserWarning, match=r"since reference\.py does not fit"):
        find(Path("canvas"))


def test_two_files_of_one_name_give_a_warning_that_names_the_student(write):
    export = write("twice.zip", zipped([*folders(SIX[:2]), ("A/bot.py", "# later\n" + BOT)]))
    with pytest.warns(UserWarning, match=r"twice\.zip.A.bot\.py: it came twice"):
        (first, _), _, _ = find(export)
    assert first.source.code.startswith(b"# later")


@pytest.mark.parametrize(
    "names",
    [
        ["al_1_99_bot.py", "al_1_100_bot-1.py"],
        ["al_1_99_bot-7.py", "al_1_100_bot-0f8fad5b-d9cb-469f-a165-70867728950e.py"],
        [f"Maid_al_{STAMP}_bot.py", "Maid_al_attempt_2026-10-02-09-00-00_bot.py"],
    ],
)
def test_of_two_uploads_the_later_plays_with_a_warning(write, names):
    export = write("export.zip", zipped([(names[1], LOOKS), (names[0], BOT)]))
    with pytest.warns(UserWarning, match=r"al_.*bot\.py: it came twice"):
        assert beside(export) == {}


def test_a_file_whose_name_canvas_may_have_numbered_can_be_opened_by_either_name(write):
    files = {"al_1_1_bot.py": LOOKS, "al_1_2_data-1.csv": "one", "bo_2_3_data.csv": "not his"}
    export = write("export.zip", zipped(files.items()))
    assert beside(export) == {"data.csv": "one", "data-1.csv": "one"}


def test_a_flat_folder_is_read_again_once_a_file_is_corrected(write):
    write("class/al_1_1_bot.py", LOOKS)
    for text in ("first", "corrected"):
        write("class/al_1_2_data.csv", text)
        assert beside("class") == {"data.csv": text}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["anon_aB3xY_9_bot.py", "LATE_anon_12345_8_bot.py"], ["anon_12345", "anon_aB3xY"]),
        (["Default group_assignsubmission_file/bot.py"], ["Default group"]),
        (["al_1_assignsubmission_file_.zip"], ["al"]),
        ([f"hw_1_{user}_{STAMP}_bot.py" for user in ("al_b", "bo")], ["al_b", "bo"]),
        (["al_1_9_bot.py", "by email/bot.py"], ["al", "by email"]),
    ],
)
def test_who_an_export_names(write, files, students):
    for name in files:
        write(f"class/{name}", zipped([("bot.py", BOT)]) if name.endswith(".zip") else BOT)
    assert [each.name for each in find("class")[0]] == students


def test_a_receipt_tells_the_task_from_the_user(write):
    class_ = [Student(name, 0, WORK["A"]) for name in ("s_1", "s_2")]
    assert list(find(write("export.zip", zipped(blackboard(class_))))[2]) == ["s_1", "s_2"]


def gradescope_with(write, metadata):
    for number in (1, 2, 3):
        write(f"class/submission_{number}/bot.py", BOT)
    write(f"class/{METADATA}", metadata)
    return {name: each.id for name, each in find("class")[2].items()}


def test_gradescopes_partners_share_a_row_and_namesakes_with_no_id_do_not(write):
    metadata = """
        submission_1:
          :submitters: [{":name": Al, ":sid": 007}, {":name": Bo, ":sid": 8}]
          :results: !!python/object/apply:os.mkdir [obeyed]
        submission_2:
          :submitters:
          - :name: Cy
            :sid:
        submission_3:
          :submitters:
          - :name: Cy
    """
    assert gradescope_with(write, metadata) == {"Al & Bo": "007, 8", "Cy": None, "Cy-2": None}
    assert os.listdir() == ["class"]


@pytest.mark.parametrize("text", ["a: [", "[" * 100_000, "- a", b"\xff\x00"], ids=range(4))
def test_without_readable_metadata_the_folders_name_the_rows(write, text):
    with pytest.warns(UserWarning, match="named after their folders"):
        assert list(gradescope_with(write, text)) == [f"submission_{n}" for n in (1, 2, 3)]


def test_a_hand_in_with_no_bot_is_explained_by_what_was_meant_as_one(write):
    files = {"a.pdf": "", "bot.ipynb": "{}", "src/work.zip": "no zip"}
    bots, skipped, _ = find(write("a.zip", zipped(moodle([SIX[0], Student("B", 1, files)]))))
    (why,) = empty_hand_ins(skipped, bots)
    assert (why.hand_in, why.file) == ("B", "src/work.zip")


def test_the_folders_that_a_glob_tries_are_hand_ins_too(write):
    export = write("export.zip", zipped(moodle([SIX[0], SIX[4]])))
    bots, skipped, hand_ins = find(f"{export}/*/bot.py")
    assert ([each.name for each in bots], list(hand_ins)) == (["bot"], ["A", "E"])
    assert [each.hand_in for each in empty_hand_ins(skipped, bots)] == ["E"]


@pytest.mark.slow
@pytest.mark.parametrize("layout", [canvas, gradescope])
def test_check_has_a_row_for_each_and_its_command_finds_the_neighbours(write, oldmaid, layout):
    faulty = Student("B", 1, HELPED | {"helpers.py": "AT = 99"})
    for name, content in layout([faulty, SIX[4]]):
        write(Path("class", name.removeprefix("assignment_7_export/")), content)
    done = oldmaid("check", "class", "--variant=classic", "--format=json")
    first, second = json.loads(done.stdout)["checks"]
    assert (first["name"], second["name"]) == ("B", "E")
    command = shlex.split(first["problems"][0].partition("To see it: oldmaid ")[2])
    assert "pick answered 99" in oldmaid(*command).stderr
