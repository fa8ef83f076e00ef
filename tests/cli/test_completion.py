import pytest


@pytest.fixture
def completions(oldmaid):
    """What bash is told at the end of a line: the type and the value of each completion."""

    def completions(line):
        asked = {"COMP_WORDS": f"oldmaid {line}", "COMP_CWORD": str(len(line.split()))}
        told = oldmaid(env={"_OLDMAID_COMPLETE": "bash_complete", **asked}).stdout
        return [item.split(",") for item in told.splitlines()]

    return completions


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("re", ["replay", "report"]),
        ("run fam", ["family", "family-night"]),
        ("run --variant ba", ["babanuki"]),
        ("run --bot ma", ["mastermind"]),
        ("run --against tr", ["tracker", "trusting"]),
        ("odds classic ji", ["jijinuki"]),
        ("duel hider le", ["learner"]),
        ("play --bot ke", ["keeper"]),
        ("play bl", ["bluff"]),
        ("show sch", ["schwarzer-peter"]),
    ],
)
def test_names_complete(completions, line, expected):
    assert [value for _, value in completions(line)] == expected


def test_what_is_no_name_completes_as_a_file(completions):
    assert [kind for kind, _ in completions("run --bot bots/")] == ["file"]
