import pytest
from pydantic import ValidationError

from oldmaid_core import PluginError, Rule, hookimpl, load_variant
from oldmaid_plugins.rules.pickup import OfferOnward


def test_a_rule_without_a_name_is_called_after_its_class():
    class YoungestStarts(OfferOnward):
        pass

    game = load_variant("classic", settings={"pickup": "youngest_starts"}, plugins=[YoungestStarts])
    assert (YoungestStarts.name, game.rules["pickup"]) == ("youngest_starts", YoungestStarts())


def test_the_tabulable_promise_is_not_inherited():
    class Ours(OfferOnward):
        pass

    assert (OfferOnward.tabulable, Ours.tabulable) == (True, False)


def test_annotating_the_class_attributes_does_not_make_options_of_them():
    class Annotated(Rule):
        name: str = "ours"
        tabulable: bool = True
        maid_is_wanted: bool = True
        step: int = 2

    assert (Annotated.name, Annotated.tabulable, Annotated.maid_is_wanted) == ("ours", True, True)
    assert Annotated().model_dump() == {"step": 2}


def test_a_rule_describes_itself_by_its_own_docstring_and_not_its_parents_sentence():
    class Ours(OfferOnward):
        """Offer to
        your left.

        A note for programmers.
        """

    assert Ours().describe() == "Offer to your left."


def test_a_rule_is_frozen_and_has_only_its_own_options():
    with pytest.raises(ValidationError, match="frozen"):
        OfferOnward().opener = 1
    with pytest.raises(ValidationError, match="openr"):
        OfferOnward(openr=1)


def plain():
    return hookimpl(lambda self: None)


def wrapper():
    return hookimpl(wrapper=True)(lambda self: (yield))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"oldmaid_pikup": plain()}, 'oldmaid_pikup is not a hook.*mean "oldmaid_pickup"'),
        ({"pickup": plain()}, 'pickup is not a hook.*mean "oldmaid_pickup"'),
        ({"oldmaid_deal": plain(), "oldmaid_scorng": wrapper()}, "oldmaid_scorng is not a hook"),
        ({"oldmaid_pickup": lambda self: None}, "oldmaid_pickup needs @hookimpl"),
        ({"oldmaid_event": plain()}, "oldmaid_event belongs outside the class"),
        ({}, "implements no hook"),
        ({"oldmaid_deal": plain(), "oldmaid_deck": plain()}, "oldmaid_deal and oldmaid_deck"),
        ({"oldmaid_deal": plain(), "oldmaid_deck": wrapper()}, "oldmaid_deal and oldmaid_deck"),
        ({"oldmaid_deal": plain(), "__annotations__": {"rule": int}}, "option called `rule`"),
    ],
)
def test_a_class_that_is_neither_a_rule_nor_a_modifier_is_told_why(members, message):
    ours = type("Ours", (Rule,), {"__module__": __name__, **members})
    with pytest.raises(PluginError, match=f'rule "ours".*{message}'):
        load_variant("classic", plugins=[ours])
