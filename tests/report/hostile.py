"""A tournament in which everything has a name that means something to some program."""

import json

NAMES = [
    "<script>alert(1)</script>",
    '</script><img src=x onerror="alert(1)">',
    "=1+1",
    "a|b",
    "\x1b[2J\u202e{{7*7}}",
]
FAULTY = "it's $(touch gotcha); `touch gotcha`"
MESSAGE = "\x1b]0;title\x07\x9b31m</pre><script>alert(1)</script>\r\n```\n# <img src=x>"
BOT = f"""
from oldmaid_core import Strategy

class Faulty(Strategy):
    def pick(self, view):
        print({MESSAGE!a})
        raise ValueError({MESSAGE!a})
"""


def write_tournament(folder):
    """Returns the path of the tournament file."""
    deck = {"rule": "pictures", "pairs": NAMES, "singles": ["<!--<script>"]}
    bots = [{"strategy": "random", "name": name} for name in NAMES]
    files = {
        "a b's.yaml": {"name": "=<img src=x>|\x1b[0m", "deck": deck, "removal": "none"},
        "night.yaml": {
            "name": "</title><script>alert(1)</script>",
            "variants": ["a b's.yaml", "classic"],
            "bots": [*bots, {"strategy": "faulty.py", "name": FAULTY}],
            "rounds": 2,
            "repetitions": 2,
            "table_size": 5,
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    (folder / "faulty.py").write_text(BOT)
    return folder / "night.yaml"
