"""YAML as nodes that know their places. No scalar is given a type here, and no tag is obeyed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from oldmaid_core.reading.problems import Node, Place, Problems, given_twice, missing_space
from oldmaid_core.reading.text import MAX_BYTES, TOO_LARGE, Mended, read_text
from oldmaid_core.reading.words import MAX_VALUES, TOO_MANY, Quoted, Wrapped, fold, is_name

MAX_NESTING = 20
TOO_DEEP = f"this is past the limit on nesting, which is {MAX_NESTING} levels deep."

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PLAIN_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)")
_COLON = re.compile(r"\s*+:")
_OPTION_WITH_COMMA = r"[^][{},=]*+(?:=[^][{},=]*(?==))*+=-?\d++,\d++(?=\s*+(?:[]},:]|$))"
_COMMA_IN_VALUE = re.compile(rf"-?\d++,\d++|{_OPTION_WITH_COMMA}")
# [7,8,9] is a list, but [1,000, 2,000] and [0,4, 0,6] are hardly meant as lists of four.
_COMMA_IN_ITEM = re.compile(rf"\d++,0\d\d\b|0,\d++(?=, 0,\d)|{_OPTION_WITH_COMMA}")
_KEY = r"[^\W\d][\w-]*+"
_SLIPS = (
    (r"```|~~~", "this is a Markdown code fence. Remove it, and the one that closes it."),
    (r"<{7} |>{7} ", "this marks a merge conflict. Keep one side, and remove the marks."),
    (r"//|;", "a comment starts with #."),
    (rf"{_KEY} *+=", "YAML has a colon where this has `=`. Write `key: value`."),
    (r"-[^\W\d]", "a space is missing after the dash."),
)
_ANY_SLIP = re.compile("|".join(f"({pattern})" for pattern, _ in _SLIPS))


def read_file(path: Path, problems: Problems) -> Node:
    """The settings in a file, as a mapping."""
    mended = Mended(read_text(path), str(path))
    if tab := mended.tab_among_spaces:
        problems.suspect(tab, "a tab indents this line, and spaces indent others. Use only spaces.")
    root = _Reader(mended, problems).document()
    if root is None:
        problems.stop(mended.place(0, 0), "this file is empty: it has no settings.")
    if not isinstance(root.value, dict):
        for slip in _slips(mended):
            problems.add(*slip)
        problems.check()
        problems.stop(root.place, "a file is made of `key: value` lines, such as `name: Ours`.")
    return root


def read_fragment(text: str, source: str, problems: Problems) -> Node:
    """One value that was typed outside any file."""
    mended = _Unlined(text, source)
    return _Reader(mended, problems).document() or Node(None, Place(source))


class _Unlined(Mended):
    def place(self, line: int, column: int) -> Place:
        return Place(self.source)


class _Anchor(NamedTuple):
    node: Node
    values: int
    letters: int
    height: int


class _Reader:
    """Builds nodes from a parser's events, and counts what they would expand to."""

    def __init__(self, mended: Mended, problems: Problems) -> None:
        self._mended = mended
        self._problems = problems
        self._events: Iterator[Any] = yaml.parse("\n".join(mended.lines), _PARSER)
        self._anchors: dict[str, _Anchor] = {}
        self._values = self._letters = self._deepest = 0

    def document(self) -> Node | None:
        try:
            return self._only_document()
        except yaml.MarkedYAMLError as error:
            place, problem = _explain(error, self._mended)
        except (yaml.YAMLError, UnicodeError):
            place, problem = self._mended.place(0, 0), "this has a character that is not text."
        is_explained = False
        for slip in _slips(self._mended):
            self._problems.add(*slip)
            is_explained |= abs(slip[0].line - place.line) <= 1
        if is_explained:
            self._problems.check()
        self._problems.stop(place, problem)

    def _only_document(self) -> Node | None:
        root = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if node.value is not None and root is not None:
                    self._problems.stop(
                        node.place,
                        "a second document starts here. Remove the `---` above it, or give it "
                        "a file of its own.",
                    )
                root = root if node.value is None else node
        if root is not None and self._letters > MAX_BYTES:
            self._problems.stop(root.place, f"with aliases expanded, this is {TOO_LARGE}.")
        return root

    def _node(self, event: Any, depth: int) -> Node:
        place = self._mended.place(event.start_mark.line, event.start_mark.column)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place, depth)
        if event.tag and not _PLAIN_TAG.fullmatch(event.tag):
            tag = event.tag.replace("tag:yaml.org,2002:", "!!")
            self._problems.stop(place, f"the tag {tag} is not allowed. Put text in quotes.")
        values, letters, deepest = self._values, self._letters, self._deepest
        self._deepest = 0
        if isinstance(event, yaml.ScalarEvent):
            self._count(place, 1, len(event.value), depth)
            node = Node(self._scalar(event), place)
        else:
            self._count(place, 1, 0, depth + 1)
            read = self._mapping if isinstance(event, yaml.MappingStartEvent) else self._sequence
            node = Node(read(bool(event.flow_style), depth + 1), place)
        if event.anchor:
            sizes = self._values - values, self._letters - letters, self._deepest - depth
            self._anchors[event.anchor] = _Anchor(node, *sizes)
        self._deepest = max(deepest, self._deepest)
        return node

    def _count(self, place: Place, values: int, letters: int, depth: int) -> None:
        self._values += values
        self._letters += letters
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            self._problems.stop(place, TOO_DEEP)
        if self._values > MAX_VALUES:
            self._problems.stop(place, f"with any aliases expanded, this is {TOO_MANY}.")

    def _alias(self, name: str, place: Place, depth: int) -> Node:
        if name not in self._anchors:
            self._problems.stop(
                place,
                f"*{name} is an alias, but no anchor &{name} is complete above it. If it is "
                "text, put it in quotes.",
            )
        anchor = self._anchors[name]
        self._count(place, anchor.values, anchor.letters, depth + anchor.height)
        return anchor.node

    def _scalar(self, event: Any) -> str | None:
        text: str = event.value
        if event.style or (event.tag or "").endswith(":str"):
            return Quoted(text)
        start, end = event.start_mark, event.end_mark
        if start.line == end.line or not text or event.anchor or event.tag:
            return text or None
        lines = self._mended.lines[start.line : end.line + 1]
        lines[-1], lines[0] = lines[-1][: end.column], lines[0][start.column :]
        wrapped = Wrapped(text)
        wrapped.lines = [line.strip() for line in lines]
        return wrapped

    def _sequence(self, is_flow: bool, depth: int) -> list[Node]:
        items = []
        blank = gap = None
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            node = self._node(event, depth)
            if is_flow:
                self._refuse_decimal_comma(event, _COMMA_IN_ITEM, node.place)
            if isinstance(node.value, Wrapped) and node.value.lines[1].startswith("- "):
                below = node.place._replace(line=node.place.line + 1)
                self._problems.stop(below, "this dash is not in line with the one above it.")
            if node.value is None:
                blank = node
                continue
            gap = gap or blank
            items.append(node)
        # A list at the top of a file is of names. In a list of figures, a gap would shift the rest.
        if gap and depth > 2 and not any(is_name(item.value) for item in items):
            self._problems.add(gap.place, "this item is blank. Give its value, or remove its dash.")
        return items

    def _mapping(self, is_flow: bool, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: list[Node] = []
        while not isinstance(key_event := next(self._events), yaml.MappingEndEvent):
            key = self._node(key_event, depth)
            node = self._node(event := next(self._events), depth)
            if is_flow:
                self._refuse_decimal_comma(event, _COMMA_IN_VALUE, node.place)
            if not isinstance(key.value, str):
                self._problems.add(key.place, "a key must be a word.")
            elif is_flow and node.value is None and not self._has_colon(key_event):
                self._problems.add(key.place, missing_space(key.value) or _stray(key.value))
            elif key.value == "<<":
                merged += node.value if isinstance(node.value, list) else [node]
            elif key.value in entries:
                self._problems.add(key.place, given_twice(key.value, entries[key.value]))
            else:
                entries[str(key.value)] = Node(node.value, node.place, key.place)
        return self._merged(entries, merged) if merged else entries

    def _merged(self, entries: dict[str, Node], sources: list[Node]) -> dict[str, Node]:
        taken = set(map(fold, entries))
        for source in sources:
            if not isinstance(source.value, dict):
                self._problems.stop(source.place, "`<<` can merge only `key: value` settings.")
            entries |= {key: node for key, node in source.value.items() if fold(key) not in taken}
            taken |= set(map(fold, source.value))
        return entries

    def _has_colon(self, event: Any) -> bool:
        end = event.end_mark
        return bool(_COLON.match(self._mended.lines[end.line], end.column))

    def _refuse_decimal_comma(self, event: Any, pattern: re.Pattern[str], place: Place) -> None:
        start = event.start_mark
        is_plain = isinstance(event, yaml.ScalarEvent) and event.value and not event.style
        if is_plain and (found := pattern.match(self._mended.lines[start.line], start.column)):
            point, joined = found[0].replace(",", "."), found[0].replace(",", "")
            readings = point if re.search(r"\b0,", found[0]) else f"{point} or {joined}"
            self._problems.stop(
                place,
                f"`{found[0]}` is ambiguous: inside brackets a comma separates items. If it is "
                f"part of the number, write {readings}.",
            )


def _stray(key: str) -> str:
    return (
        f'"{key}" has no colon and no value. Inside {{ }} a comma starts the next key, so a list '
        "needs its [ ], and text that has a comma needs quotes."
    )


def _slips(mended: Mended) -> Iterator[tuple[Place, str]]:
    """The lines of a file that cannot be read which show a well-known slip."""
    for number, line in enumerate(mended.lines):
        if (content := line.lstrip()) and (problem := _slip(content)):
            yield mended.place(number, len(line) - len(content)), problem


def _explain(error: yaml.MarkedYAMLError, mended: Mended) -> tuple[Place, str]:
    """Where a parser's error is best mended, and how."""
    assert error.problem_mark is not None
    context, problem = error.context or "", error.problem or ""
    mark = error.problem_mark
    start = error.context_mark or mark
    here, opened = (mended.place(each.line, each.column) for each in (mark, start))
    line = mended.lines[min(mark.line, len(mended.lines) - 1)]
    if "nesting" in problem:  # libyaml looks ahead, and may meet its own limit before ours
        return here, TOO_DEEP
    if "escape" in problem or "hexdecimal" in problem:
        return here, "in double quotes a backslash starts an escape. Use / or single quotes."
    if "quoted scalar" in context:
        return opened, "this quote is never closed."
    if "flow" in context and start is not mark and "node" not in context:
        closer = "]" if "sequence" in context else "}"
        comment = " A # starts a comment, unless it is in quotes." if " #" in line else ""
        return opened, f"the closing {closer} of this bracket, or a comma, is missing.{comment}"
    if "simple key" in context:
        return opened, "a colon is missing. Write `key: value`, or start a comment with #."
    if "mapping values" in problem and ": " in line[: mark.column]:
        return here, (
            "this line has a second colon. Start each key on its own line, or use braces, as in "
            "`deck: {jokers: 1}`. Text that has a colon goes in quotes."
        )
    if "mapping values" in problem:
        return here, (
            "this key cannot follow the line above. Check that that line has its colon, and "
            "that keys which belong together have the same indentation."
        )
    if "block" in context and not line[: mark.column].strip():
        return here, "the indentation does not line up with the lines above, or a dash is wrong."
    return here, f"this is not valid YAML ({problem}). If it is text, put all of it in quotes."


def _slip(content: str) -> str | None:
    if found := _ANY_SLIP.match(content):
        return _SLIPS[(found.lastindex or 1) - 1][1]
    # `hider:habit=0.9` is a bot, which may have a line to itself inside brackets.
    is_key = ":" in content and not re.match(r"[^:]*+:[\w-]++=", content)
    return missing_space(content) if is_key else None
