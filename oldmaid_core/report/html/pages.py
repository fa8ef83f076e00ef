"""Self-contained pages: a tournament's report, and a viewer for one match."""

import re
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oldmaid_core.loading.bots.hand_ins import ID_IN_A_FOLDER
from oldmaid_core.reading.yaml_writer import write_yaml
from oldmaid_core.report import figures, verdicts
from oldmaid_core.report.html import layout, luck, viewer
from oldmaid_core.report.html.audience import for_author, for_everybody
from oldmaid_core.report.rule_sheet import rules_at
from oldmaid_core.report.text import ordinal, percent, plural, printable
from oldmaid_core.tournament.header import variant_played
from oldmaid_core.tournament.replay import Replay
from oldmaid_core.tournament.results import (
    DuelResult,
    Shown,
    TournamentResult,
    VariantResult,
)


def tournament_page(result: TournamentResult, bot: str | None = None, public: bool = False) -> str:
    """The report of a run, finished or not: in full, for a `bot`'s author or the `public`."""
    if bot is not None:
        return render("feedback.html", **for_author(result, bot))
    report = partial(render, "tournament.html", in_full=not public, in_notebook=False)
    if not public:
        return report(result=result, played=partial(variant_played, result))
    page = report(result=for_everybody(result))
    # A name may hold that of an export's folder, to tell two bots apart, and with it an id.
    numbers: dict[str, int] = {}
    return ID_IN_A_FOLDER.sub(
        lambda found: f" #{numbers.setdefault(found[0], len(numbers) + 1)}", page
    )


def for_notebook(result: Shown) -> str:
    """The verdict, the standings and the faults, as they are in the report."""
    parts = {VariantResult: "variant_notebook.html", DuelResult: "duel_notebook.html"}
    template = parts.get(type(result), "tournament.html")
    html = render(template, result=result, in_full=True, in_notebook=True)
    # A notebook may show several results, and a link would lead to the first of them.
    return re.sub(r' (id|href)="[^"]*"', "", html)


def replay_page(replay: Replay) -> str:
    """A match to step through. If it is one bot's view, the page holds no more than that."""
    return render("replay.html", replay=replay)


def render(template: str, **values: object) -> str:
    """Fill in a file of templates/. Users' text stays text."""
    return _environment().get_template(template).render(values)


def _environment() -> Environment:
    modules = figures, layout, luck, verdicts, viewer
    environment = Environment(
        loader=PackageLoader("oldmaid_core.report.html"),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for each in (*modules, ordinal, percent, plural, rules_at, write_yaml):
        environment.globals[each.__name__.rpartition(".")[2]] = each
    environment.filters.update(figure=figures.figure)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _harmless(value: object) -> object:
    """Escaping deals with markup, but lets control characters and marks of direction through."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value
