"""Every command and snippet in the README and the manual runs, and prints what the page says.

A page runs from top to bottom in one scratch folder; CONTRIBUTING.md lists the kinds of block.
"""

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
FILE_NAME = re.compile(r"# (\S+\.(?:py|yaml|toml))\n")


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", command],
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )


def check_session(session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        status = re.search(r"# exit status (\d+)$", command)
        done = shell(command)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        rest = " ".join(done.stdout.split())
        for piece in re.split(r"\.\.\.|\n", expected):
            piece = " ".join(piece.split())
            assert piece in rest, f"{command}\ndid not print: {piece}\n{done.stdout}"
            rest = rest[rest.index(piece) + len(piece) :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_page_runs(page, write, oldmaid):
    shutil.copytree(ROOT / "examples", "examples")
    script = ""
    for language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        assert language in ("console", "python", "yaml", "toml", "sh", "text"), body
        if named := FILE_NAME.match(body):
            write(named[1], body)
        elif language == "console":
            check_session(body)
        elif language == "python":
            script += body
            done = shell(f"python {write('snippets.py', script)}")
            assert done.returncode == 0, done.stdout
        elif language == "yaml":
            shown = oldmaid("show", write("snippet.yaml", body))
            assert shown.exit_code == 0, f"{body}\n{shown.stderr}"


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("CONTRIBUTING.md")], ids=lambda p: p.stem)
def test_the_links_of_the_page_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
