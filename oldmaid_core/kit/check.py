"""`oldmaid check`: what each argument means, and which check it then gets."""

import ast
import os
import re
import sys
import tomllib
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from oldmaid_core.game.errors import ConfigError, OldMaidError
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.kit import rules
from oldmaid_core.kit.bots import Fixture, check_play, tables_for
from oldmaid_core.kit.starter import install_command
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport, empty_hand_ins, find_bots, no_strategy_in
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.code.source import syntax_tree
from oldmaid_core.loading.lookup import resolve, stem_of
from oldmaid_core.loading.plugins import KINDS, STRATEGY, TOURNAMENT, VARIANT, Offer
from oldmaid_core.loading.registry import YAML_SUFFIXES, Registry
from oldmaid_core.loading.settings import BotReference, Reference, Settings
from oldmaid_core.reading.words import fold
from oldmaid_core.report.check import Check
from oldmaid_core.report.reference import noun
from oldmaid_core.report.text import plural
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import CallJob, LookJob, Progress, no_progress
from oldmaid_core.running.supervisor import Supervisor
from oldmaid_core.tournament.arguments import file_kind, read_settings
from oldmaid_core.tournament.plan import make_plan
from oldmaid_core.tournament.runner import Runner
from oldmaid_core.tournament.scoreboard import Scoreboard

_WORKERS = 2
"""For one bot, on any machine. What a bot that keeps state does depends on how many there are."""
_TRIAL_ROUNDS = 5
_NEEDS_NO_BOT = re.compile(r"test_.*|.*_test|conftest|__init__")
_NOT_FROM_TEST_CODE = re.compile(r"raised (Syntax|Indentation|Tab|Import|ModuleNotFound|Name)Error")

GUARD = 'under `if __name__ == "__main__":`'

_TEST_CALLS = ("play_match", "run_tournament", "run_duel", "seat_odds", "input", "breakpoint")
_MAY_NOT_RUN = (
    *(ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda),
    *(ast.If, ast.IfExp, ast.Match, ast.ExceptHandler),
)

Target = Bot | Offer | Path | Skipped
"""A bot or a Python file; any other installed thing; a YAML file; or a hand-in with no bot."""


def check_all(
    texts: Iterable[str],
    registry: Registry,
    options: Mapping[str, Any],
    variants: Sequence[str] = (),
    progress: Progress = no_progress,
) -> list[Check]:
    """Check files, folders, globs and installed names, under the limits that `options` set.

    Bots play at `variants`, or else at every installed variant.
    """
    targets = find_targets(texts, registry)
    tables = cache(partial(tables_for, variants, registry))
    settings = read_settings(registry, **options)
    importers = _importers(targets)
    files = [target for target in targets if isinstance(target, Path)]
    checks = []
    with closing(Supervisor(settings.limits)) as shared:
        for number, target in enumerate(targets):
            progress("checking", number, len(targets))
            if isinstance(target, Bot):
                # Workers of its own, so that what one file does to its process fails no other.
                with ExitStack() as stack:
                    own = [
                        stack.enter_context(closing(Supervisor(settings.limits)))
                        for _ in range(min(len(variants) or _WORKERS, _WORKERS))
                    ]
                    for worker in own:
                        worker.start()  # which takes as long as loading the variants
                    found = _check_python(target, tables(), files, settings, own)
                checks += found or [_check_empty_file(target, importers)]
            elif isinstance(target, Skipped):
                check = Check(source=target.source, name=target.hand_in or "", kind="hand-in")
                checks.append(check.with_problems([target.reason]))
            else:
                checks += _check_other(target, options, registry, shared)
    return checks


def _check_python(
    bot: Bot,
    tables: Sequence[Fixture],
    variants: Sequence[Path],
    settings: Settings,
    workers: Sequence[Supervisor],
) -> list[Check]:
    """A check for each bot and rule in a file, or for an installed bot or a program."""
    file, supervisor = _file_check(bot), workers[0]
    code = bot.source.code if bot.source else b""
    if tests := unguarded(code):
        return [file.with_problems(tests)]
    done = supervisor.do(LookJob(bot))
    if not isinstance(contents := done.answer, FileReport):
        return [file.with_problems([_import_problem(done.faults[0])])]
    checks = []
    if contents.is_plugin:
        checks = _in_worker(supervisor, file, partial(rules.check_plugin, bot, variants))
    if checks and bot.class_name:
        return checks
    for each, found in _bots_in(bot, contents, supervisor):
        check = replace(_file_check(each), kind="bot", warnings=tuple(unguarded(code, ["print"])))
        check = check.with_problems(found.warnings).with_problems(found.problems, "refused")
        if not found.problems:
            typed = each.installed or ":".join(filter(None, (each.origin, each.class_name)))
            arguments = settings.arguments(bots=[typed + each.suffix])
            check = check_play(check, each, tables, workers, arguments)
        checks.append(check)
    return checks


def _file_check(bot: Bot) -> Check:
    return Check(source=bot.origin, name=bot.name + bot.suffix, kind="file")


def _bots_in(
    file: Bot, contents: FileReport, supervisor: Supervisor
) -> list[tuple[Bot, FileReport]]:
    """Each strategy of a file, with the problems that are its own."""
    if not (contents.has_several and contents.classes):
        return [(file, contents)] if contents.classes or contents.problems else []
    bots = [replace(file, class_name=each, name=f"{file.name}:{each}") for each in contents.classes]
    answers = [(bot, supervisor.do(LookJob(bot)).answer) for bot in bots]
    return [(bot, own if isinstance(own, FileReport) else contents) for bot, own in answers]


def _import_problem(fault: Fault) -> str:
    lines = [f"it cannot be imported: {fault.problem}", fault.traceback]
    if not _NOT_FROM_TEST_CODE.search(fault.problem):
        lines.append(f"That ran because the file was imported. If it is test code, put it {GUARD}.")
    return "\n".join(filter(None, lines))


def _check_empty_file(bot: Bot, importers: dict[str, str]) -> Check:
    """A file with no bot and no rule is a mistake, unless it is there for the other files."""
    file = _file_check(bot)
    if importer := importers.get(os.path.abspath(bot.origin)):
        return replace(file, status="skipped", tried=f"imported by {importer}")
    if bot.from_glob and _NEEDS_NO_BOT.fullmatch(bot.name):
        return replace(file, status="skipped", tried="no bot and no rule")
    return file.with_problems([no_strategy_in(file.source)])


def _importers(targets: Iterable[Target]) -> dict[str, str]:
    """For the path of each file that a target imports, the name of that target."""
    return {
        str(Path(target.source.path).parent / name): target.origin
        for target in targets
        if isinstance(target, Bot) and target.source
        for name, _ in target.source.neighbours
    }


def _check_other(
    target: Offer | Path, options: Mapping[str, Any], registry: Registry, supervisor: Supervisor
) -> list[Check]:
    """Check a variant, a tournament or an installed rule."""
    if isinstance(target, Path):
        name, check = str(target), Check(source=str(target), name=stem_of(target), kind="file")
        try:
            with warnings.catch_warnings(action="ignore"):  # they come again when it is loaded
                check = replace(check, kind=file_kind(Reference(name), registry) or VARIANT)
        except OldMaidError as error:
            return [check.with_error(error)]
    else:
        name, check = target.name, Check(source=target.origin, name=target.name, kind=noun(target))
        if target.kind not in (VARIANT, TOURNAMENT):
            check_rule = partial(rules.check_installed_rule, target.kind, name)
            return _in_worker(supervisor, check, check_rule)
    if check.kind == VARIANT:
        return _in_worker(supervisor, check, partial(rules.check_variant, check, name))
    read = partial(read_settings, targets=[name], **options)
    (check,) = _in_worker(supervisor, check, partial(rules.check_tournament_rules, check, read))
    trials = partial(_with_trials, check, read, registry)
    return [check if check.problems else rules.attempted(check, trials)]


def _in_worker(
    supervisor: Supervisor, check: Check, function: Callable[[Registry], list[Check]]
) -> list[Check]:
    """What a function returns in the worker, or else `check` with the reason it failed."""
    try:
        return list(supervisor.do(CallJob(function)).answer)
    except OldMaidError as error:
        return [check.with_error(error)]


def _with_trials(check: Check, read: Callable[[Registry], Settings], registry: Registry) -> Check:
    """Play the first rounds of the run's own trials, so that its replay shows any fault."""
    plan = make_plan(replace(read(registry), workers=1), registry)
    plan = replace(plan, last_round=_TRIAL_ROUNDS)
    boards: list[Scoreboard] = []
    with plan.open_pool() as pool:
        plan = plan.admit(pool)
        runner = Runner(plan, pool)
        for variant in range(len(plan.variants)):
            boards.append(runner.begin(variant, boards))
    first: dict[str, str] = {}
    for fault in (fault for board in boards for fault in board.faults):
        first.setdefault(fault.bot, str(fault.as_error(plan.variants[fault.variant].arguments)))
    tried = f"{plural(len(plan.bots), 'bot')} at {plural(len(plan.variants), 'variant')}"
    return replace(check.with_problems(first.values()), tried=tried)


def unguarded(code: bytes, names: Collection[str] = _TEST_CALLS) -> list[str]:
    """Advice on the first call of one of these functions, if importing the file makes one."""
    tree = syntax_tree(code)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    for line, name in _calls(tree.body):
        if found := sorted(_reached(name, functions) & set(names)):
            return [
                f"line {line} calls {found[0]}() whenever the file is imported, which is for "
                f"every match. Put test code {GUARD}."
            ]
    return []


def _calls(body: Iterable[ast.AST]) -> Iterator[tuple[int, str]]:
    """The line and the name of each call that some statements make unconditionally."""
    unread = list(body)[::-1]
    while unread:
        match node := unread.pop():
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name)):
                yield node.lineno, name
        if not isinstance(node, _MAY_NOT_RUN):
            unread += list(ast.iter_child_nodes(node))[::-1]


def _reached(name: str, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """The names from outside the file that a call leads to."""
    reached, unread = {name}, [name]
    while unread:
        if function := functions.get(unread.pop()):
            new = {called for _, called in _calls(function.body)} - reached
            reached |= new
            unread += new
    return reached - functions.keys()


def find_targets(texts: Iterable[str], registry: Registry) -> list[Target]:
    """Each thing once, in order. Raises ConfigError for a text that means nothing."""
    unique = list(dict.fromkeys(texts))
    # `check *.py` reaches us as several files, which nobody has chosen one by one.
    references = [BotReference(text, from_glob=len(unique) > 1) for text in unique]
    targets = [target for reference in references for target in _targets(reference, registry)]
    return list({_identity(target): target for target in targets}.values())


def _identity(target: Target) -> object:
    if isinstance(target, Bot):
        return target.origin, target.name, target.class_name, target.suffix
    return target


def _targets(reference: BotReference, registry: Registry) -> Iterable[Target]:
    if not reference.text:
        raise ConfigError("an empty argument names nothing to check.")
    if project := _read_project(reference.path / "pyproject.toml"):
        return _in_project(reference.path, *project, registry)
    if offers := _offers_from(reference.text, registry):
        return _installed(offers, registry)
    resolved = resolve(reference, registry, *KINDS)
    if resolved.form in ("python", "program") or resolved.options:
        return find_bots([reference], registry)
    if resolved.form == "yaml":
        return [resolved.path]
    if resolved.form == "folder" and not resolved.files:
        skipped: list[Skipped] = []
        hand_ins = find_bots([reference], registry, skipped)
        return [*hand_ins, *empty_hand_ins(skipped, hand_ins)]
    return [*_installed(resolved.offers, registry), *_files(resolved.files, registry)]


def _offers_from(package: str, registry: Registry) -> list[Offer]:
    offers = (offer for kind in KINDS for offer in registry.offers(kind))
    return [offer for offer in offers if fold(offer.origin) == fold(package)]


def _installed(offers: Iterable[Offer], registry: Registry) -> Iterator[Target]:
    for offer in offers:
        is_bot = offer.kind == STRATEGY
        yield from find_bots([BotReference(offer.name)], registry) if is_bot else [offer]


def _files(files: Iterable[Path], registry: Registry) -> Iterator[Target]:
    for file in files:
        reference = BotReference(str(file), from_glob=True)
        yield from find_bots([reference], registry) if file.suffix.lower() == ".py" else [file]


def _read_project(pyproject: Path) -> tuple[str, list[str]] | None:
    """The name of an installable plugin and the modules of its entry points, if this is one."""
    if not os.path.isfile(pyproject):
        return None
    try:
        settings = tomllib.loads(pyproject.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ConfigError(f"{pyproject} cannot be read: {error}") from None
    match settings:
        case {"project": {"name": str(name), "entry-points": dict(groups)}}:
            if isinstance(modules := groups.get(PROJECT), dict) and modules:
                return name, [str(each).partition(":")[0] for each in modules.values()]
    return None


def _in_project(
    folder: Path, name: str, modules: list[str], registry: Registry
) -> Iterator[Target]:
    files = {module: _module_files(module, folder) for module in modules}
    # Once it is installed, its files would only clash with the names that it has there.
    if not (offers := _offers_from(name, registry)):
        return _files((file for each in files.values() for file in each), registry)
    for module, sources in files.items():
        if changed := _changed_since_install(module, sources):
            raise ConfigError(
                f"{changed} is not as it is in the installed {name}, which is what would be "
                f"checked. Install it again: {install_command(str(folder.absolute()))}"
            )
    return _installed(offers, registry)


def _module_files(module: str, folder: Path) -> list[Path]:
    for root in (folder, folder / "src"):
        place = root.joinpath(*module.split("."))
        if files := sorted(place.glob("*.py")) or list(place.parent.glob(f"{place.name}.py")):
            return files
    raise ConfigError(
        f'{folder / "pyproject.toml"}: the entry point names "{module}", which is not here.'
    )


def _changed_since_install(module: str, files: list[Path]) -> Path | None:
    """The first file, variants included, whose installed copy differs or is missing."""
    installed = getattr(sys.modules.get(module), "__file__", None)
    is_package = files[0].with_name("__init__.py") in files
    beside = sorted(files[0].parent.iterdir()) if is_package else []
    variants = [file for file in beside if file.suffix in YAML_SUFFIXES]
    for file in (*files, *variants) if installed else ():
        copy = Path(str(installed)).with_name(file.name)
        if not copy.is_file() or copy.read_bytes() != file.read_bytes():
            return file
    return None
