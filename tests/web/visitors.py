"""Scripted people, who speak to a table as its pages do: by a link, or in this process."""

import json
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from random import Random
from threading import Thread
from urllib.parse import urlsplit

from oldmaid_core.loading.bots.strategies import load_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.variants.file import read_variant
from oldmaid_core.people.browser import Host
from oldmaid_core.people.person import Party
from oldmaid_core.people.server import make_app
from oldmaid_core.running.in_process import MatchOptions


def request(link, path="", body=None, **headers):
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc, timeout=30)
    connection.request("POST" if body else "GET", address.path + path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def last_entry(link, kind="question"):
    while (feed := json.loads(request(link, "/feed")[1]))[-1:] == [] or feed[-1]["type"] != kind:
        time.sleep(0.02)
    return feed[-1]


def plainly(question):
    """The first card, the first target, a mixed fan, no card raised, and every swap."""
    first = {"pick": 0, "call_swap": True, "choose_target": min(question.get("targets", [0]))}
    return first.get(question["kind"])


def in_every_way(seed):
    rng = Random(seed)

    def choose(question):
        size = len(question.get("cards", ()))
        ways = {
            "arrange": [None, rng.sample(range(size), size)],
            "raise_card": [None, 0, 1],
            "choose_target": question.get("targets"),
            "call_swap": [False, False, True],
            "pick": [0],
        }
        return rng.choice(ways[question["kind"]])

    return choose


class Visit:
    def __init__(self, host, seed):
        self.host, self.seats = host, host.feeds.seats
        self.client = make_app(host, [f"key{seat}" for seat in self.seats]).test_client()
        self.thread = Thread(target=host.play, args=[seed], daemon=True)
        self.thread.start()

    def feed(self, seat):
        return self.client.get(f"/key{seat}/feed?from=0").json

    def asked(self):
        """The open questions by seat, as soon as there are any. None are left after the match."""
        while self.thread.is_alive():
            last = {seat: self.host.feeds.read(seat, None, 0)[-1:] for seat in self.seats}
            if questions := {s: e[0] for s, e in last.items() if e and e[0]["type"] == "question"}:
                return questions
            self.thread.join(0.0005)
        return {}

    def answer(self, seat, question, choice):
        body = {"question": question["number"], "choice": choice}
        return self.client.post(f"/key{seat}/answer", json=body).status_code

    def play(self, choose=plainly, until=None):
        """To the end, or to a question of one kind, which is given with its seat."""
        while questions := self.asked():
            for seat, question in questions.items():
                if question["kind"] == until:
                    return seat, question
                assert self.answer(seat, question, choose(question)) == 204
        return None


@contextmanager
def visiting(variant, people, bots, *, seed=0, rounds=1, plugins=(), settings=()):
    registry = Registry().with_plugins(plugins)
    rules = read_variant(variant, registry, settings)
    options = MatchOptions() if rules.ignores_rounds else MatchOptions(rounds=rounds)
    visit = Visit(Host(Party(rules, people, load_bots(bots, registry), options)), seed)
    try:
        yield visit
    finally:
        visit.play()  # a match holds the global generators until it ends
