"""A user's Python file: reading it with its neighbours, and running it in a package of its own.

A file is read once, with its neighbours: the modules and packages in its folder that it imports.
So editing it cannot change a run that is under way, and a cluster need not see it.

Two students can each have a `helpers.py`. A file's own `import helpers` is turned into an import
from its package. A library that asks for "helpers" by name, as `pickle` and `importlib` do, gets
an `_Alias`, which stands for the module of whichever file is on the stack. Swapping `sys.modules`
for each call would not do: a bot's code also runs in its own threads, and after its match.
"""

import ast
import builtins
import hashlib
import inspect
import linecache
import os
import re
import site
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path, PurePosixPath
from types import CodeType, FrameType, ModuleType
from typing import Any, TypeVar

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.zips import on_disk

T = TypeVar("T")

NEVER_SHADOWED = sys.stdlib_module_names | {"numpy", "oldmaid_core", "oldmaid_plugins"}
"""A classmate's bot called random.py must not become everyone's `import random`."""

PACKAGE_PREFIX = "_oldmaid_"

_PATH_IS_FIXED = (
    "A bot's changes to sys.path are ignored, since they would reach other bots. "
    "For lib/helpers.py, write `from lib import helpers`."
)


@dataclass(frozen=True)
class Source:
    """The code of one file."""

    path: str
    """Absolute."""
    code: bytes
    neighbours: tuple[tuple[str, bytes], ...] = ()
    """The path from this file's folder, and the code, of each file that it imports."""
    unpacked: str | None = field(default=None, repr=False)
    """Where the file really is, if `path` leads into a zip."""

    def paths(self) -> list[Path]:
        """The file and its neighbours."""
        return [Path(self.path), *(Path(self.path).parent / name for name, _ in self.neighbours)]

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of the file and of each neighbour, by path from the file's folder."""
        files = ((Path(self.path).name, self.code), *self.neighbours)
        return {name: hashlib.sha256(code).hexdigest() for name, code in files}


def read_source(path: Path) -> Source:
    """Read a Python file and its neighbours. None of them is run."""
    files = {path.name: _read(path)}
    unread = [path.name]
    real = on_disk(path)
    while unread:
        name = unread.pop()
        for module in _imports(files[name], PurePosixPath(name).parent.parts):
            for candidate in _files_of(module):
                if candidate not in files and os.path.isfile(real.parent / candidate):
                    files[candidate] = _read(path.parent / candidate)
                    unread.append(candidate)
    code, unpacked = files.pop(path.name), None if real == path else str(real)
    # As for `python bot.py`, a link's neighbours may be beside the file that it points to.
    if os.path.islink(path) and (target := read_source(path.resolve())).neighbours and not files:
        return target
    return Source(os.path.abspath(path), code, tuple(sorted(files.items())), unpacked)


def syntax_tree(code: bytes) -> ast.Module:
    """Empty if the code cannot be parsed, since that is reported when the file is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _read(path: Path) -> bytes:
    try:
        code = on_disk(path).read_bytes()
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}.") from None
    if code.startswith((b"\xff\xfe", b"\xfe\xff")):  # as PowerShell's `>` writes it
        return code.decode("utf-16", errors="replace").encode()
    return code


def _imports(code: bytes, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The modules that some code may import, as paths from the folder of the first file."""
    for node in ast.walk(syntax_tree(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            prefix = getattr(node, "module", None) or ""
            for alias in node.names:
                parts = tuple(filter(None, f"{prefix}.{alias.name}".split(".")))
                if 0 < level <= len(package) + 1:
                    yield package[: len(package) + 1 - level] + parts
                elif level == 0 and parts[0] not in NEVER_SHADOWED:
                    yield parts
        match node:
            case ast.Call(
                func=ast.Attribute(attr="import_module") | ast.Name(id="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ) if all(map(str.isidentifier, name.split("."))):
                yield tuple(name.split("."))


def _files_of(module: tuple[str, ...]) -> Iterator[str]:
    for depth in range(1, len(module) + 1):
        stem = "/".join(module[:depth])
        yield from (f"{stem}.py", f"{stem}/__init__.py")


@cache
def package_of(source: Source) -> "Package":
    """What runs the file. Its neighbours are imported once in each process."""
    return Package(source)


def classes_defined(module: ModuleType, base: type[T]) -> dict[str, type[T]]:
    """By name: the public, concrete subclasses of `base` that a module defines, not imports."""
    own = _own_classes(module, base)
    return {name: value for name, value in own.items() if not inspect.isabstract(value)}


def unfinished_classes(module: ModuleType, base: type) -> list[str]:
    """A warning for each class that is left out for being abstract, and is nobody's parent."""
    return [
        f"{name} is left out, since it does not define the abstract method "
        f"{' or '.join(sorted(value.__abstractmethods__))}."
        for name, value in _own_classes(module, base).items()
        if inspect.isabstract(value) and not value.__subclasses__()
    ]


def _own_classes(module: ModuleType, base: type) -> dict[str, Any]:
    # A decorator from another file may have swapped the class for a subclass that it made.
    names = vars(module)
    found: dict[type, str] = {}
    for name, value in names.items():
        is_subclass = isinstance(value, type) and issubclass(value, base)
        if is_subclass and any(each.__module__ == module.__name__ for each in value.__mro__):
            own_name = value.__name__
            found.setdefault(value, own_name if names.get(own_name) is value else name)
    return {name: value for value, name in found.items() if not name.startswith("_")}


class Package:
    """One file and its neighbours, under a name that no other file has."""

    def __init__(self, source: Source) -> None:
        self.name = PACKAGE_PREFIX + hashlib.sha256(repr(source).encode()).hexdigest()[:12]
        self._path = Path(source.path)
        self._folder = Path(source.unpacked or source.path).parent
        self._main = re.sub(r"\W", "_", self._path.stem)
        self._neighbours = dict(source.neighbours)
        tops = {file.removesuffix(".py").partition("/")[0] for file in self._neighbours}
        self._top_level_names = tops - NEVER_SHADOWED
        self._code = source.code
        self._imported: ModuleType | None = None
        self.builtins = vars(builtins)
        if self._neighbours:
            self.builtins = self.builtins | {"__import__": self._import}
        _PACKAGES.packages[self.name] = self

    def import_main(self) -> ModuleType:
        """Run the file once in each process, as `import` would."""
        try:
            self._imported = self._imported or self.run_main()
        finally:
            forget_aliases()
        return self._imported

    def run_main(self) -> ModuleType:
        """Run the file afresh."""
        name = f"{self.name}.{self._main}"
        module = self._latest = module_from_spec(self._spec(name, self._path.name, self._code))
        sys.modules[name] = _Alias(name, self._running_main)
        assert isinstance(module.__loader__, _Loader)
        module.__loader__.run(module)
        return module

    def find(self, name: str) -> ModuleSpec | None:
        """The neighbour with this name. If no `import` names it, it is read from the disk."""
        stem, full_name = name.replace(".", "/"), f"{self.name}.{name}".rstrip(".")
        files = (f"{stem}/__init__.py", f"{stem}.py") if name else ()
        for file in files:
            if file in self._neighbours:
                return self._spec(full_name, file, self._neighbours[file])
        for file in files:
            with suppress(OSError):
                return self._spec(full_name, file, (self._folder / file).read_bytes())
        has_parts = any(file.startswith(f"{stem}/") for file in self._neighbours)
        if not name or has_parts or os.path.isdir(self._folder / stem):
            return self._spec(full_name, os.path.join(stem, "__init__.py"), b"")
        return None

    def _spec(self, name: str, file: str, code: bytes) -> ModuleSpec:
        path = str(self._path.parent / file)
        # Tracebacks must quote this copy: the file may have changed, or be on another machine.
        compiled, lines = _compile(code, path)
        linecache.cache[path] = (len(code), None, lines, path)
        loader = _Loader(name, os.path.join(self._folder, file), self, compiled)
        spec = spec_from_file_location(name, loader.path, loader=loader)
        assert spec is not None
        return spec

    def _running_main(self) -> ModuleType:
        """Two seats can hold the same file, and each has its own run of it."""
        file = os.path.join(self._folder, self._path.name)
        runs = (loader.module for loader in _loaders_on_stack() if loader.path == file)
        return next(runs, self._imported or self._latest)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        is_neighbour = level == 0 and name.partition(".")[0] in self._top_level_names
        # No statement passes an empty list. `pickle` does, and then looks in `sys.modules`.
        if is_neighbour and fromlist != []:
            __import__(self.name)
            globals, level = {"__package__": self.name}, 1
        return __import__(name, globals, locals, fromlist, level)


@cache
def _compile(code: bytes, path: str) -> tuple[CodeType, list[str]]:
    compiled = compile(code, path, "exec", dont_inherit=True)
    try:
        text = decode_source(code)
    except (SyntaxError, UnicodeError):  # Python lets a comment be in any encoding
        text = code.decode(errors="replace")
    return compiled, text.splitlines(keepends=True)


class _Loader(SourceFileLoader):
    """Runs code that is in memory. Its parent class reads a package's data from the disk."""

    def __init__(self, name: str, path: str, package: Package, code: CodeType) -> None:
        super().__init__(name, path)
        self.package, self._code = package, code

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceFileLoader, (self.name, self.path)

    def exec_module(self, module: ModuleType) -> None:
        # Which match is the first to import a neighbour differs from one process to another.
        with GlobalRandom() as chance:
            chance.seed(0)
            self.run(module)

    def run(self, module: ModuleType) -> None:
        self.module = module
        vars(module)["__builtins__"] = self.package.builtins
        try:
            exec(self._code, vars(module))
        except ModuleNotFoundError as error:
            if {"sys", "path"} <= set(self._code.co_names):
                error.add_note(_PATH_IS_FIXED)
            raise


def _loaders_on_stack() -> Iterator[_Loader]:
    frame: FrameType | None = sys._getframe()
    while frame:
        if isinstance(loader := frame.f_globals.get("__loader__"), _Loader):
            yield loader
        frame = frame.f_back


class _Alias(ModuleType):
    """Stands in `sys.modules` for a module that depends on who is asking."""

    def __init__(self, name: str, find: Callable[[], ModuleType]) -> None:
        super().__init__(name)
        super().__setattr__("find", find)

    def __getattribute__(self, name: str) -> Any:
        return getattr(super().__getattribute__("find")(), name)

    def __setattr__(self, name: str, value: object) -> None:
        if type(value) is not _Alias:  # `import` stores a package's modules in the package
            setattr(super().__getattribute__("find")(), name, value)


class _AliasFinder(MetaPathFinder, Loader):
    """Comes last in `sys.meta_path`, and makes an alias for a name that the asking file has."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top in NEVER_SHADOWED or (path is not None and top not in self.names):
            return None
        own = _in_own_package(name)
        return ModuleSpec(name, self) if own and _PACKAGES.find_spec(own) else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__

        def importers_module() -> ModuleType:
            return import_module(own) if (own := _in_own_package(name)) else module

        importers_module()  # runs it, as an import should
        self.names.add(name)
        sys.modules[name] = _Alias(name, importers_module)


def _in_own_package(name: str) -> str | None:
    """A module's full name, in the package of the user's file that is asking for it, if one is."""
    if name.startswith(PACKAGE_PREFIX):  # a pickle names the package that its bot had at the time
        name = name.partition(".")[2]
    importer = next(_loaders_on_stack(), None)
    return f"{importer.package.name}.{name}".rstrip(".") if importer else None


class _PackageFinder(MetaPathFinder):
    """Comes first in `sys.meta_path`, so that Python never loads a neighbour by itself."""

    def __init__(self) -> None:
        self.packages: dict[str, Package] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if top in self.packages:
            return self.packages[top].find(rest)
        return _ALIASES.find_spec(name, path) if top in _ALIASES.names else None


_PACKAGES, _ALIASES = _PackageFinder(), _AliasFinder()
sys.meta_path[:] = [_PACKAGES, *sys.meta_path, _ALIASES]


def forget_aliases() -> None:
    """Take the aliases out of `sys.modules`, so that no file imports another's neighbour."""
    while _ALIASES.names:
        sys.modules.pop(_ALIASES.names.pop(), None)


@contextmanager
def fixed_path() -> Iterator[None]:
    """While entered, imports ignore changes to `sys.path`. Afterwards it is as it was."""
    before = list(sys.path)
    finder = _FixedFinder(before)
    sys.meta_path[:] = [finder if each is PathFinder else each for each in sys.meta_path]
    try:
        yield
    finally:
        sys.meta_path[:] = [PathFinder if each is finder else each for each in sys.meta_path]
        forget_aliases()
        sys.path[:] = [*before, *finder.added_by_libraries()]


class _FixedFinder(PathFinder):
    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(  # type: ignore[override]  # the parent's is a class method
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is None:
            path = [*self.added_by_libraries(), *self._folders]
        return PathFinder.find_spec(name, path, target)

    def added_by_libraries(self) -> list[str]:
        """Some installed packages, such as OpenCV, reach their own parts in this way."""
        added = [each for each in sys.path if isinstance(each, str) and each not in self._folders]
        return [folder for folder in added if is_installed(folder)]


def is_installed(path: str) -> bool:
    """Whether a path is where packages are installed."""
    homes = [*site.getsitepackages(), site.getusersitepackages()]
    return any(map(Path(path).is_relative_to, homes))
