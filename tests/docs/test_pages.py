"""Every command and snippet in the README and the manual runs, and prints what the page says.

A page runs from top to bottom in one scratch folder. Its blocks are of these kinds:

- A block whose first line is a comment with a file's name is written to that file.
- `console`: each `$ command` is run. It must end with status 0, or as `# exit status N` says.
  What follows it, if anything does, is its whole output, with `...` for whatever is left out.
- `python` is run as a script of its own, so it must import all that it uses.
- `yaml` must load as a variant.
- `sh`, `text`, `toml`, `json` and `js` are not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) (\S+\.(?:py|yaml|toml|js))\n")


def is_shown_truly(shown, printed):
    """Runs of spaces and line breaks count as one space, so that a page may wrap a long line."""
    shown = re.sub(r" ?\.\.\. ?", "...", " ".join(shown.split()))
    return doctest.OutputChecker().check_output(shown, " ".join(printed.split()), doctest.ELLIPSIS)


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", command],
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8", "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )


def check_session(session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        status = re.search(r"# exit status (\d+)$", command)
        done = shell(command)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        assert is_shown_truly(shown.strip() or "...", done.stdout), f"{command}\n{done.stdout}"


@pytest.mark.parametrize(
    ("shown", "is_true"),
    [
        ("Seat 1 is left\nwith QS.\nThe end.", True),
        ("Seat ... is left with Q...\n...", True),
        ("...\nThe end.", True),
        ("is left with Q", False),
        ("Seat 1 is left with QS.", False),
        ("Seat 1\nThe end.", False),
        ("The end. ... Seat 1", False),
    ],
)
def test_output_is_shown_whole_or_with_dots(shown, is_true):
    assert is_shown_truly(shown, "Seat 1 is left with QS.\nThe end.\n") == is_true


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_page_runs(page, write, oldmaid):
    shutil.copytree(ROOT / "examples", "examples")
    for language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := FILE_NAME.match(body):
            write(named[1], body)
        elif language == "console":
            check_session(body)
        elif language == "python":
            write("snippet.py", body)
            check_session("$ python snippet.py")
        elif language == "yaml":
            shown = oldmaid("show", write("snippet.yaml", body))
            assert shown.exit_code == 0, f"{body}\n{shown.stderr}"
        else:
            assert language in ("sh", "text", "toml", "json", "js"), body


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("CONTRIBUTING.md")], ids=lambda p: p.stem)
def test_the_links_of_the_page_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
