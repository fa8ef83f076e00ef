"""A class's results: for the teacher, for one student and for everybody."""

import csv
import io
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

from oldmaid_core import run_tournament
from tests.report.samples import Page

SEED = 987654321
BOT = "from oldmaid_core import Strategy\n\nclass Bot(Strategy):\n    def {}\n"
HAND_INS = {
    "Annabel/ann_file.py": BOT.format("pick(self, view): raise KeyError('ann-secret')"),
    "Benedict/ben_file.py": BOT.format("pick(self, view): return open('/no/ben-secret')"),
    "Cordelia/cor_file.py": BOT.format("arange(self, view): return view.hand"),
    "Dominic/dom_file.py": BOT.format("pick(self, view): return 0"),
    "Dominic/dom_notes.ipynb": "{}",
    "Evangeline/eva_file.txt": "My essay.",
}
PRIVATE = {
    "Annabel": ["ann_file", "ann-secret"],
    "Benedict": ["ben_file", "ben-secret"],
    "Cordelia": ["cor_file", "arange"],
    "Dominic": ["dom_notes"],
    "Evangeline": ["eva_file"],
}
STUDENTS = list(PRIVATE)


@pytest.fixture(
    scope="module",
    params=[["keeper"], pytest.param([], marks=pytest.mark.slow)],
    ids=["against", "all play all"],
)
def results(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("teacher")
    for name, text in HAND_INS.items():
        student, file = name.split("/")
        moodle = f"{student}_7041{STUDENTS.index(student)}_assignsubmission_file"
        (folder / "export" / moodle).mkdir(parents=True, exist_ok=True)
        (folder / "export" / moodle / file).write_text(text)
    small = {"rounds": 2, "repetitions": 2, "workers": 1, "seed": SEED, "out": "class.db"}
    with chdir(folder), pytest.warns():
        run_tournament(
            bots=["export"], against=request.param, variants=["classic", "donkey"], **small
        )
    return folder / "class.db"


@pytest.fixture
def page(results, write, oldmaid):
    def page(*options):
        done = oldmaid("report", results, "--html=page.html", *options)
        assert done.exit_code == 0, done.stderr
        return Path("page.html").read_text(encoding="utf-8")

    return page


def found(html, words):
    return [word for word in words if word in html]


def private_words(*students):
    return [word for student in students for word in PRIVATE[student]]


def test_the_teachers_page_accounts_for_everyone_and_holds_everything(page):
    everything = [*STUDENTS, *private_words(*STUDENTS), str(SEED), "Traceback", "oldmaid replay"]
    assert found(page(), everything) == everything


def test_the_public_page_has_every_name_and_no_traceback_path_or_seed(page):
    html = page("--public")
    assert found(html, STUDENTS) == STUDENTS
    forbidden = [*private_words(*STUDENTS), str(SEED), "seed", "Traceback", "export", ".py"]
    assert found(html.split("<script>")[0], forbidden) == []
    assert 'class="viewer"' not in html


@pytest.mark.parametrize("student", STUDENTS)
def test_a_students_page_has_all_of_their_own_and_nothing_of_the_others(page, student):
    html, others = page("--bot", student), [each for each in STUDENTS if each != student]
    assert PRIVATE[student][-1] in html
    assert found(html, [*others, *private_words(*others), str(SEED), "oldmaid replay"]) == []
    assert found(html, ["teacher", "export", "entrant", "opponent,"]) == []


@pytest.mark.parametrize(
    ("student", "opening"),
    [
        (
            "Annabel",
            "Annabel has no overall rank: pick raised KeyError: 'ann-secret'. "
            "It happened in ann_file.py, on line 4.",
        ),
        ("Dominic", "Among the 2 ranked bots, the overall rank of Dominic is"),
        ("Evangeline", "No bot was found in this hand-in."),
    ],
)
def test_a_students_page_opens_with_how_their_bot_did(page, student, opening):
    html = page("--bot", student)
    assert opening in Page(html.split("</header>")[0]).text
    assert ("<details>" in html, "had no fault" in html) == (False, False)


def test_a_path_that_the_student_typed_stays_in_their_line_of_code(page):
    assert "open('/no/ben-secret')" in Page(page("--bot", "Benedict")).text


def test_every_page_and_the_terminal_have_one_count_of_hand_ins(page, results, oldmaid):
    pages = [page(), page("--public"), *(page("--bot", student) for student in STUDENTS)]
    for text in (*pages, oldmaid("report", results).stdout):
        assert "5 hand-ins: 2 ranked, 2 with a fault and 1 with no bot" in text


def test_a_student_with_no_bot_is_listed_by_name_and_a_spare_file_apart(page):
    missing, strays = Page(page()).text.split("Hand-ins with no bot")[1].split("Stray files")
    assert missing.startswith(" Evangeline eva_file.txt: ")
    assert ("dom_notes" in missing, "Dominic dom_notes.ipynb: " in strays) == (False, True)


def test_only_the_teacher_sees_an_id(page):
    assert "<small>70413</small>" in page()
    assert "70413" not in page("--public") + page("--bot", "Annabel")


@pytest.mark.parametrize("folder", ["Al_70419_assignsubmission_file/", "Al_70419_5_"])
def test_an_id_that_is_part_of_a_bots_name_is_not_public_either(write, oldmaid, folder):
    code = BOT.format("pick(self, view): return 0")
    write(f"export/{folder}bot.py", code)
    with zipfile.ZipFile(f"export/{folder}more.zip", "w") as archive:
        archive.writestr("bot.py", code)
    done = oldmaid("run", "--bot=export", "--rounds=1", "--repetitions=1", "--out=a.db")
    oldmaid("report", "a.db", "--public", "--html=a.html")
    html = Path("a.html").read_text(encoding="utf-8")
    assert ("70419" in done.stdout, "70419" in html, "Al/Al #1/bot" in html) == (True, False, True)


def test_report_writes_the_csv_itself(results, write, oldmaid):
    assert oldmaid("report", results, "--csv=marks.csv").exit_code == 0
    assert Path("marks.csv").read_bytes() == oldmaid("report", results, "--format=csv").stdout_bytes


@pytest.mark.parametrize(
    "options", [["--csv=bot.py"], ["--csv=a.csv", "--public", "--html=a.html"]]
)
def test_a_csv_that_would_destroy_a_file_or_pass_for_public_is_refused(
    results, write, oldmaid, options
):
    bot = write("bot.py", "mine")
    assert oldmaid("report", results, *options).exit_code == 2
    assert (bot.read_text(), Path("a.csv").exists()) == ("mine", False)


def test_a_name_that_did_not_enter_is_refused(results, write, oldmaid):
    done = oldmaid("report", results, "--html=page.html", "--bot=Anabel")
    assert (done.exit_code, '"Annabel"' in done.stderr) == (2, True)
    assert not Path("page.html").exists()


def test_csv_has_a_row_for_every_hand_in_and_its_new_columns_follow_the_old(results, oldmaid):
    text = oldmaid("report", results, "--format=csv").stdout
    assert text.startswith(
        "variant,name,source,points_per_round,low,high,maid_rate,matches_won,rank_best,"
        "rank_worst,rounds,faults,first_fault,measure,place,warnings,skipped,"
        "id,against_difference,against_low,against_high\n"
    )
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row["variant"] == "donkey"]
    by_name = {row["name"]: row for row in rows}
    assert set(STUDENTS) <= set(by_name)
    assert "arange" in by_name["Cordelia"]["warnings"]
    assert [row["name"] for row in rows if row["skipped"]] == ["Evangeline"]
    assert [by_name[name]["id"] for name in ("Annabel", "Evangeline")] == ["70410", "70414"]
