from enum import Enum
from typing import Annotated, Literal

from pydantic import Field

from oldmaid_core import Card, Rule, Strategy
from oldmaid_core.report.options import rule_options, strategy_options


class Mood(Enum):
    CALM = "calm"
    WILD = "wild"


def test_a_rules_options_are_its_fields():
    class Ours(Rule):
        cards: tuple[Card, ...]
        step: int = Field(0, ge=0, lt=9, description="how far")
        who: Literal["me", "you"] | None = None
        mood: Mood = Mood.CALM
        extras: list[str] = Field(default_factory=list, alias="with")

    assert rule_options(Ours) == [
        ("cards", "[card, ...]", None, ""),
        ("step", "whole number from 0 below 9", "0", "how far"),
        ("who", "me or you, or null", "null", ""),
        ("mood", "calm or wild", "calm", ""),
        ("with", "[text, ...]", "[]", ""),
    ]


def test_a_strategys_options_are_its_keyword_arguments():
    class Ours(Strategy):
        def __init__(
            self,
            depth,
            habit: Annotated[float, Field(ge=0, le=1, description="how often")] = 0.5,
            *,
            shy: "bool" = False,
            **others,
        ):
            pass

    assert strategy_options(Ours) == [
        ("depth", "", None, ""),
        ("habit", "number from 0 up to 1", "0.5", "how often"),
        ("shy", "true or false", "false", ""),
    ]
    assert strategy_options(Strategy) == []


def test_an_annotation_that_cannot_be_found_does_not_hide_the_option():
    class Ours(Strategy):
        def __init__(self, model: "Missing" = None):  # noqa: F821
            pass

    assert strategy_options(Ours) == [("model", "", "null", "")]


def test_odd_annotations_and_defaults_are_shown_as_they_are():
    class Ours(Strategy):
        def __init__(self, weights: [float] = (1, 2), label: str = ""):
            pass

    assert [option.default for option in strategy_options(Ours)] == ["[1, 2]", '""']
