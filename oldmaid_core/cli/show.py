"""`oldmaid show`."""

from pathlib import Path

import click

from oldmaid_core.cli import console
from oldmaid_core.cli.options import complete, format_option, html_option, setting_options
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.report.saving import check_page


@click.command("show")
@click.argument("name", shell_complete=complete("variant", "strategy", "tournament"))
@setting_options("plugins", "settings")
@html_option
@format_option("text", "yaml", "markdown")
def command(
    name: str, plugins: tuple[str, ...], settings: tuple[str, ...], html: Path | None, format_: str
) -> None:
    """Explain a variant, a rule, a bot or a tournament.

    For a variant, given by name or by path, this prints its rules in plain words. --format yaml
    prints all its settings. --format markdown and --html make a rule sheet to print, with each
    seat's odds and any picture or word cards to cut out.

    A rule or a bot is shown with its options. If several things are called NAME, all are shown.
    To see only one, put its kind first, as in dealer.random or bot.random.
    """
    from oldmaid_core.loading.registry import Registry
    from oldmaid_core.loading.variants.dump import dump_variant
    from oldmaid_core.report.reference import a_noun, look_up, reference_page
    from oldmaid_core.report.rule_sheet import rule_sheet
    from oldmaid_core.report.text import listed

    check_page(html)
    registry = Registry().with_plugins(plugins)
    variant, others = look_up(name, registry, settings)
    given = {f"--format {format_}": format_ != "text", "--html": html, "--set": settings}
    if not variant and (option := next(filter(given.get, given), None)):
        what = listed(dict.fromkeys(a_noun(offer) for offer in others))
        raise ConfigError(f'{option} is for a variant, and "{name}" is {what}. Leave it out.')
    if variant and html:
        from oldmaid_core.report.printed_sheet import html_sheet

        with console.progress_bar() as progress:
            page = html_sheet(variant, progress)
        console.save(html, page)
    if variant and format_ == "markdown":
        from oldmaid_core.report.printed_sheet import markdown_sheet

        with console.progress_bar() as progress:
            page = markdown_sheet(variant, progress)
        console.emit(page, as_file=True)
    elif variant and format_ == "yaml":
        console.emit(dump_variant(variant).removesuffix("\n"), as_file=True)
    elif not html:
        pages = [rule_sheet(variant, console.width())] if variant else []
        pages += [reference_page(offer, registry, console.width()) for offer in others]
        console.emit("\n\n\n".join(pages))
