"""The exchange that docs/running.md shows is what the example program is sent, and answers."""

import re
from pathlib import Path

from oldmaid_core import play_match
from tests.running.test_programs import EXAMPLE, PYTHON, needs_node

PAGE = Path(__file__).parents[2] / "docs" / "running.md"
TAP = """
import json, subprocess, sys
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
with subprocess.Popen(sys.argv[1:], text=True, **pipes) as bot, open("heard", "w", 1) as heard:
    for line in sys.stdin:
        heard.write(f"> {line}")
        print(line, end="", file=bot.stdin, flush=True)
        if "ask" in json.loads(line):
            answer = bot.stdout.readline()
            heard.write(f"< {answer}")
            print(answer, end="", flush=True)
"""


@needs_node
def test_the_page_shows_a_whole_match_word_for_word(write):
    write("tap.py", TAP)
    write("counter.js", EXAMPLE.read_bytes())
    variant = write("tiny.yaml", "deck: {ranks: [J, Q, K]}")
    tapped = f'program:"{PYTHON}" -S tap.py node counter.js'
    play_match(variant, [tapped, "keeper"], rounds=1, seed=19)
    (shown,) = re.findall(r"```text\n(> .*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert re.sub(r"\n +", " ", shown) == Path("heard").read_text()
