"""Self-contained pages: a tournament's report, and a viewer for one match."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oldmaid_core.reading.yaml_writer import write_yaml
from oldmaid_core.report import standings
from oldmaid_core.report.html import layout, luck, maid_rates, viewer
from oldmaid_core.report.html.privacy import for_author, for_everybody
from oldmaid_core.report.replay import places_line
from oldmaid_core.report.story import ordinal
from oldmaid_core.report.text import percent, plural, printable
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import TournamentResult

_FOR_TEMPLATES = (
    luck.habits,
    layout.bots_by_variants,
    layout.drawn_interval,
    layout.half_of,
    layout.rule_line,
    layout.standings_axis,
    layout.tiers,
    maid_rates.learning,
    maid_rates.meetings,
    maid_rates.positions,
    standings.figure_form,
    standings.interval_text,
    standings.maid_rate_text,
    standings.matches_won_text,
    standings.size_text,
    standings.advice,
    standings.headline,
    standings.rank_text,
    standings.unfinished_note,
    standings.verdict,
    viewer.fault_line,
    viewer.replay_viewer,
    viewer.sample_viewer,
    ordinal,
    percent,
    places_line,
    plural,
    write_yaml,
)


def tournament_page(result: TournamentResult, bot: str | None = None, public: bool = False) -> str:
    """The report of a run, finished or not: in full, for a `bot`'s author or the `public`."""
    if bot is not None:
        result = for_author(result, bot)
    if public:
        result = for_everybody(result)
    return render("tournament.html", result=result, own=bot, in_full=bot is None and not public)


def replay_page(replay: Replay) -> str:
    """A match to step through. If it is one bot's view, the page holds no more than that."""
    return render("replay.html", replay=replay)


def render(template: str, **values: object) -> str:
    """Fill in a file of templates/. Users' text stays text."""
    return _environment().get_template(template).render(values)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("oldmaid_core.report.html"),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update({function.__name__: function for function in _FOR_TEMPLATES})
    environment.globals.update(MEASURES=standings.MEASURES, SCORE_MEANING=standings.SCORE_MEANING)
    environment.filters.update(figure=standings.figure, skill=luck.skill)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _harmless(value: object) -> object:
    """Escaping deals with markup, but lets control characters and marks of direction through."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value
