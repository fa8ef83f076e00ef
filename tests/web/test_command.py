"""`oldmaid play --web` as a process."""

import json
import re
import signal
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from oldmaid_core.game.errors import OldMaidWarning
from oldmaid_core.people.server import MOST_BYTES, address_for_links
from tests.web.visitors import last_entry, request


def names_at(link):
    return json.loads(re.search("const game = (.*);", request(link)[1])[1])["names"]


def test_each_person_gets_a_secret_link_and_the_first_is_opened(serve):
    table = serve(people=2)
    assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}", link) for link in table.links)
    assert len(set(table.links)) == 2
    assert names_at(table.links[1]) == ["Player 1", "Player 2", "learner", "bluffer"]
    while not Path("opened").exists():
        time.sleep(0.02)
    assert Path("opened").read_text().strip() == table.links[0]

    table.send_signal(signal.SIGINT)
    more, messages = table.communicate(timeout=20)
    assert (table.returncode, more) == (130, "")
    assert "warning" not in messages
    assert "Traceback" not in messages


@pytest.mark.parametrize(
    ("people", "options", "bots"),
    [(1, [], 3), (4, [], 0), (5, [], 0), (2, ["--bot", "hider"], 1), (2, ["--set=players=2"], 0)],
)
def test_bots_fill_the_table_to_four_unless_they_are_named(serve, people, options, bots):
    assert len(names_at(serve(*options, people=people).links[0])) == people + bots


def test_ctrl_c_ends_it_though_a_bot_hangs(serve, write):
    write(
        "stuck.py",
        """
        from pathlib import Path
        from oldmaid_core import Strategy

        class Stuck(Strategy):
            def observe(self, event):
                Path("hangs").touch()
                while True:
                    pass
        """,
    )
    table = serve("--bot", "stuck.py")
    while not Path("hangs").exists():
        time.sleep(0.02)
    assert request(table.links[0])[0] == 200
    table.send_signal(signal.SIGINT)
    assert table.wait(20) == 130


def test_an_oversized_answer_is_refused_unread_and_changes_nothing(serve):
    (link,) = serve("family").links
    question = last_entry(link)
    right = json.dumps({"question": question["number"], "choice": 0})
    assert request(link, "/answer", right, **{"Content-Length": str(10**9)})[0] == 413
    assert request(link, "/answer", right.ljust(MOST_BYTES + 1))[0] == 413
    assert last_entry(link) == question
    assert request(link, "/answer", right)[0] == 204


def test_a_port_in_use_is_named(oldmaid):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = oldmaid("play", "--web", "--port", port)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"port {port}: Address already in use. Choose another --port" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--people 2", "--people is for the table in a browser. Add --web."),
        ("--web --people 0", "--people"),
        ("--web --people two-ish", "--people"),
        ("--web --port 70000", "--port"),
        ("family --web --people 7", "family is for 2 to 6 players, not 7. The people are 7 of"),
    ],
)
def test_bad_options_are_refused(oldmaid, options, words):
    result = oldmaid("play", *options.split())
    assert result.exit_code == 2
    assert words in result.stderr


def test_links_for_phones_have_this_computers_address_and_come_with_a_warning(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", "192.168.1.20"]
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=name)] for name in own}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: cards)
    with pytest.warns(OldMaidWarning, match=r"whoever has a link has that seat.*try 172\.17\.0\.1"):
        assert address_for_links("0.0.0.0") == "192.168.1.20"
    with pytest.warns(OldMaidWarning, match="whoever has a link has that seat"):
        assert address_for_links("172.17.0.1") == "172.17.0.1"
