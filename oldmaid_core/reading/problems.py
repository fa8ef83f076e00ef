"""Values that remember where they were typed, and the problems found in them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.reading.values import MOST_REPORTED, Steps, mistakes_of, read_value
from oldmaid_core.reading.words import Quoted, find_word, is_unquoted, items_of, shown

_LONGEST = 2000
_NO_SPACE = re.compile(r"([^\W\d][\w-]++(?: [\w-]++){0,2}):([^\s:\\]\S*)")


class Place(NamedTuple):
    """A line and column of a file, both from 1; or a source that has no lines, such as `--set`."""

    source: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.source}:{self.line}:{self.column}" if self.line else self.source

    @property
    def folder(self) -> Path:
        """What a relative path that was typed here starts from."""
        return Path(self.source).parent if self.line else Path()


class Node(NamedTuple):
    """One value."""

    value: Any
    """Typed text, None, a list of nodes, a dict of nodes, or an object from the Python API."""
    place: Place
    key_place: Place | None = None

    @classmethod
    def of(cls, value: object, place: Place, *, quoted: bool = False) -> "Node":
        """A Python value that was given in one place. With `quoted`, its text is not split."""
        inner = partial(cls.of, place=place, quoted=quoted)
        if isinstance(value, Mapping):
            return cls({str(key): inner(each) for key, each in value.items()}, place)
        if isinstance(value, list | tuple):
            return cls([inner(each) for each in value], place)
        return cls(Quoted(value) if quoted and isinstance(value, str) else value, place)

    @property
    def start(self) -> Place:
        """Where its key is, if it has one."""
        return self.key_place or self.place

    @property
    def raw(self) -> Any:
        """The value without its places."""
        if isinstance(self.value, dict):
            return {key: node.raw for key, node in self.value.items()}
        return [node.raw for node in self.value] if isinstance(self.value, list) else self.value

    def follow(self, steps: Steps) -> "Node":
        """The node that some keys and indexes lead to, or the last one on the way."""
        node = self
        for step in steps:
            places = range(len(node.value)) if isinstance(node.value, list) else node.value
            if not isinstance(places, range | dict) or step not in places:
                break
            node = node.value[step]
        return node

    def items(self) -> list["Node"]:
        """The items of what should be a list, though it may lack its brackets."""
        if isinstance(self.value, list):
            return self.value
        if isinstance(self.value, dict):
            return [self]
        return [Node(item, self.place) for item in items_of(self.value)]


class Problems:
    """Gathers the mistakes in a file, so that they are reported together."""

    def __init__(self) -> None:
        self._found: list[tuple[Place, str]] = []
        self._suspects: list[tuple[Place, str]] = []

    def __len__(self) -> int:
        return len(self._found)

    def add(self, place: Place, problem: str) -> None:
        """Note a mistake. Past a screenful, give up."""
        if len(self._found) == MOST_REPORTED:
            raise _ReportError(f"{self._report()}\nThere are more mistakes. Mend these first.")
        self._found.append((place, problem))

    def suspect(self, place: Place, problem: str) -> None:
        """Note a likely cause of mistakes, which is reported only if its file has any."""
        self._suspects.append((place, problem))

    def stop(self, place: Place, problem: str) -> NoReturn:
        """Note a mistake past which nothing can be read, and report them all."""
        self.add(place, problem)
        raise _ReportError(self._report()) from None

    def stop_with(self, error: ConfigError) -> NoReturn:
        """Report an error that has its place already, after the mistakes so far."""
        raise _ReportError(f"{self._report()}\n{_clipped(str(error))}".strip()) from None

    def check(self) -> None:
        """Raise a ConfigError if there has been any mistake."""
        if self._found:
            raise _ReportError(self._report())

    @contextmanager
    def at(self, node: Node, label: str) -> Iterator[None]:
        """Note any ConfigError as a mistake in this node, and go on."""
        try:
            yield
        except _ReportError:
            raise
        except ConfigError as error:
            for mistake in mistakes_of(error):
                keys = ".".join([label, *mistake.keys])
                self.add(node.follow(mistake.steps).place, f"{keys}: {mistake.problem}")

    def read(self, node: Node, label: str, annotation: object) -> Any:
        """A node's value, or None after noting what is wrong with it."""
        with self.at(node, label):
            return read_value(node.raw, annotation)
        return None

    def entries(
        self, node: Node, keys: Collection[str], unknown: Callable[[str], str]
    ) -> dict[str, Node]:
        """A mapping's nodes under their proper keys. `unknown` words the problem of any other."""
        if not isinstance(node.value, dict):
            needed = f"`key: value` settings are needed here, not {shown(node.value)}."
            self.add(node.place, missing_space(node.value) or needed)
            return {}
        found: dict[str, Node] = {}
        for typed, child in node.value.items():
            key = find_word(typed, keys)
            if key is None:
                self.add(child.start, unknown(typed))
            elif key in found:
                self.add(child.start, given_twice(key, found[key]))
            else:
                found[key] = child
        return found

    def _report(self) -> str:
        sources = [place.source for place, _ in self._found]
        found = self._found + [each for each in self._suspects if each[0].source in sources]
        found.sort(key=lambda each: (sources.index(each[0].source), each[0]))
        lines = (f"{place}: {problem}" for place, problem in dict.fromkeys(found))
        return "\n".join(map(_clipped, lines))


class _ReportError(ConfigError):
    """Mistakes that have their places already."""


def given_twice(key: str, first: Node) -> str:
    """The problem of a key that is repeated."""
    where = f"on line {first.start.line}" if first.start.line else f"in {first.start}"
    return f"`{key}` is already {where}. Give it once, with all its settings."


def missing_space(raw: object) -> str | None:
    """The problem of text such as `jokers:1`, which was meant as a key and its value."""
    if is_unquoted(raw) and (found := _NO_SPACE.match(str(raw))):
        return f"a space is missing after the colon. Write `{found[1]}: {found[2]}`."
    return None


def read_name(node: Node | None, default: str, problems: Problems) -> str:
    """The `name` of a variant, a tournament or a bot."""
    name = problems.read(node, "name", str) if node else None
    if node and name is not None and not name.strip():
        problems.add(node.place, "name: the value is missing.")
    return str(name or default).strip()


def _clipped(text: str) -> str:
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[:half]} ... {text[-half:]}"
