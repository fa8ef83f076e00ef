import pytest

from oldmaid_core.kit.check import unguarded


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("x = 1\nresult = play_match('classic', [])", "line 2 calls play_match()"),
        ("print(oldmaid_core.run_tournament())", "line 1 calls run_tournament()"),
        ("for n in range(3):\n    seat_odds('classic')", "line 2 calls seat_odds()"),
        ("def a():\n    b()\ndef b():\n    a()\n    input()\na()", "line 6 calls input()"),
    ],
)
def test_code_that_plays_or_waits_on_import_needs_a_guard(code, start):
    (advice,) = unguarded(code.encode())
    assert advice.startswith(start)
    assert 'if __name__ == "__main__":' in advice


@pytest.mark.parametrize(
    "code",
    [
        "if __name__ == '__main__':\n    play_match()",
        "def train():\n    play_match()",
        "class Mine:\n    def train(self):\n        play_match()",
        "def input():\n    return 1\nSIZE = input()",
        "try:\n    import numpy\nexcept ImportError:\n    input()",
        "TABLE = make_table()",
        "play_match(",
    ],
)
def test_code_that_may_never_run_is_left_alone(code):
    assert unguarded(code.encode()) == []


def test_printing_on_import_is_told_apart_from_testing():
    assert unguarded(b"print('hello')") == []
    assert unguarded(b"print('hello')", ["print"])[0].startswith("line 1 calls print()")
