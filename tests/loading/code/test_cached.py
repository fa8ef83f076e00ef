"""Classes from a notebook or a script that use `cache`, `lru_cache` or `cached_property`."""

import subprocess
import sys
import threading
import urllib.parse
from functools import cache, cached_property

import nbclient
import nbformat
import pytest

from oldmaid_core import ConfigError, Strategy, run_tournament

QUICK = {"rounds": 2, "repetitions": 2, "workers": 1}
LOCK = threading.Lock()

CLASSES = """
import math
from functools import cache, cached_property, lru_cache, wraps
from oldmaid_core import ConfigError, Rule, Strategy, hookimpl, run_tournament

@lru_cache(maxsize=20, typed=True)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

@cache
def is_even(n):
    return n == 0 or is_odd(n - 1)

@cache
def is_odd(n):
    return n != 0 and is_even(n - 1)

def doubled(function):
    @wraps(function)
    @cache
    def twice(n):
        return 2 * function(n)
    return twice

@doubled
def square(n):
    return n * n

choose = cache(math.comb)

class Mine(Strategy):
    def __init__(self):
        assert fibonacci.cache_info() == (0, 0, 20, 0) and self.middle.cache_info().currsize == 0
        assert fibonacci.cache_parameters() == {"maxsize": 20, "typed": True}
        assert fibonacci(10) == 55 and fibonacci.cache_info() == (8, 11, 20, 11)
        assert (is_odd(7), square(3), choose(5, 2)) == (True, 18, 10)
        assert self.notes is self.notes and self.called() == "Mine"

    @cached_property
    def notes(self):
        return []

    @classmethod
    @cache
    def called(cls):
        return cls.__name__

    @staticmethod
    @lru_cache
    def middle(size):
        return size // 2

    @cache
    def favourite(self, size):
        return self.middle(size)

    def pick(self, view):
        return self.favourite(view.fan_size)

class Fine(Rule):
    @cached_property
    def amount(self):
        return fibonacci(5)

    @cache
    def bill(self, players):
        return (self.amount,) * players

    @hookimpl
    def oldmaid_scoring(self, outcome):
        return self.bill(len(outcome.places))

def run(**options):
    try:
        (result,) = run_tournament(
            bots=[Mine], plugins=[Fine], settings={"scoring": "fine"}, rounds=2, repetitions=2,
            workers=1, **options,
        ).variants
    except ConfigError as error:
        return print(error)
    row, = (row for row in result.standings if row.name == "Mine")
    print(row.points_per_round, [fault.message for fault in result.faults])
"""
PLAYED = "5.0 []\n"


@pytest.mark.slow
def test_a_script_plays_and_resumes_until_a_cached_function_is_edited(write):
    def run(code):
        script = write("go.py", f"{code}\nrun(out='go.db')")
        done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
        return done.stdout

    assert run(CLASSES) == run(f"# This moves every line.{CLASSES}Mine().favourite(4)") == PLAYED
    for edit in [("size // 2", "size // 3"), ("2 * function", "3 * function"), ("=20", "=21")]:
        assert "the code of Mine has changed" in run(CLASSES.replace(*edit))


@pytest.mark.slow
def test_in_a_notebook_each_match_starts_with_empty_caches(write):
    cells = [
        CLASSES + "Mine().favourite(4)\nrun(out='cells.db')",
        "fibonacci(30)\nrun(isolate=True)",
        CLASSES + "run(out='cells.db')",
        CLASSES.replace("return []", "return {}") + "run(out='cells.db')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    nbclient.NotebookClient(notebook, timeout=120).execute()
    *played, edited = (cell.outputs[-1].text for cell in notebook.cells)
    assert played == [PLAYED] * 3
    assert "the code of Mine has changed" in edited


@cache
def last(size):
    return size - 1


def test_a_module_of_the_users_is_copied_but_a_librarys_function_is_not():
    split = urllib.parse.urlsplit
    assert split.cache_info()

    class Splitting(Strategy):
        def __init__(self):
            assert split is urllib.parse.urlsplit
            assert last.cache_info().currsize == 0

        def pick(self, view):
            return last(view.fan_size)

    assert not run_tournament(bots=Splitting, **QUICK).variants[0].faults


@pytest.mark.parametrize("decorate", [cache, cached_property, lambda it: staticmethod(cache(it))])
def test_what_a_cached_function_cannot_take_along_is_named(decorate):
    class Locked(Strategy):
        @decorate
        def guard(self):
            return LOCK

    with pytest.raises(ConfigError, match=r"because of Locked\.guard -> LOCK"):
        run_tournament(bots=Locked, **QUICK)
