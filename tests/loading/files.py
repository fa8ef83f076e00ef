"""Loading a variant or a tournament from some text."""

import pytest

from oldmaid_core import ConfigError, load_variant
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Reference
from oldmaid_core.tournament.arguments import read_tournament


def variant_from(write, content, **options):
    return load_variant(write("ours.yaml", content), **options)


def tournament_from(write, content):
    return read_tournament(Reference(str(write("club.yaml", content))), Registry())


def refusal(function, *arguments, **options):
    with pytest.raises(ConfigError) as caught:
        function(*arguments, **options)
    return str(caught.value)
