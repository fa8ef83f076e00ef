"""From what was typed after `oldmaid check` to the things that it means. Nothing is run here."""

import os
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.kit.starter import install_command
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import empty_hand_ins, find_bots
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.lookup import resolve
from oldmaid_core.loading.plugins import KINDS, STRATEGY, Offer
from oldmaid_core.loading.references import BotReference
from oldmaid_core.loading.registry import YAML_SUFFIXES, Registry
from oldmaid_core.reading.words import fold

Target = Bot | Offer | Path | Skipped
"""A bot or a Python file; any other installed thing; a YAML file; or a hand-in with no bot."""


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
