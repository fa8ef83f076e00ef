"""Results for the pages to show: small real runs, and figures made up by hand."""

from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

from oldmaid_core import run_tournament
from oldmaid_core.tournament.results import Details, Standing, VariantResult

SHORT_PACK = "deck.ranks=[10,J,Q,K]"


def played(*bots, **options):
    """A small run, with the details that a results file keeps."""
    options = {"variants": ("classic",), "rounds": 4, "repetitions": 3, "workers": 1} | options
    with TemporaryDirectory() as folder:
        return run_tournament(bots=bots, out=Path(folder, "results.db"), **options)


def row(name, best=1, worst=2, **figures):
    usual = {"points_per_round": 0.5, "maid_rate": 0.5, "rounds": 1000, "faults": 0}
    blank = {"low": None, "high": None, "matches_won": 0, "source": "oldmaid"}
    return Standing(name=name, rank_best=best, rank_worst=worst, **usual | blank | figures)


def made_up(*rows, tallies=None, meetings=None, maid_rates=None, **facts):
    """A variant for two at a table, after 30 repetitions."""
    details = Details(
        tallies=tallies or {each.name: {} for each in rows},
        meetings=meetings or {},
        repetition_maid_rates=maid_rates or {},
    )
    usual = {"variant": "ours", "table_size": 2, "repetitions": 30, "rounds": 0, "cards_drawn": 0}
    plain = {"faults": (), "against": (), "maid_is_wanted": False}
    return VariantResult(standings=rows, details=details, **usual | plain | facts)


class Page(HTMLParser):
    """What a page is made of: its tags, their attributes, its scripts and its visible text."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.scripts, self._words = [], [], [], []
        self.feed(html)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        {"script": self.scripts, "style": []}.get(self.cdata_elem, self._words).append(data)
