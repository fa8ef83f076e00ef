"""From a file's bytes to YAML nodes that know their places.

No scalar is given a type here, and no tag is obeyed.
"""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.reading.problems import Node, Place, Problems, given_twice, missing_space
from oldmaid_core.reading.words import MAX_VALUES, TOO_MANY, Quoted, Wrapped, fold, is_name

MAX_BYTES = 1_000_000
TOO_LARGE = f"past the limit of {MAX_BYTES // 1_000_000} MB"

_NOT_TEXT = (
    "this is a binary file, or text in a damaged or mixed encoding. "
    "Save it as plain text, in UTF-8."
)
_LINE_END = re.compile("\r\r\n|\r\n|[\r\f\v\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|ï»¿")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
_ENTRY = re.compile(
    r"""(?P<lead> \s*+ (?:[-\u2010-\u2015−•*·]\s++)*+ )
    (?: (?P<key> [\w<][\w<. -]*+ | "[^"]*+" | '[^']*+' ) (?::(?:\s++|$)|\uff1a\s*+) )?
    (?P<value> .* )""",
    re.VERBOSE,
)
_CURLY = "“[^“”]*+”|„[^“”„]*+[“”]|”[^”]*+”|«[^«»]*+»|‘(?:[^‘’]|’(?=\\w))*+’"
_DOUBLE = r'"(?:[^"\\]|\\.)*+"'
_IN_QUOTES = re.compile(rf"(?P<text>{_CURLY}|{_DOUBLE})(?P<rest>\s*+(?:#.*)?)")
_FLOW_TOKEN = re.compile(
    rf"""\s++ | \#.* | [][{{}},:\uff0c] | '[^']*+' | {_DOUBLE} | (?:{_CURLY})(?=\s*+(?:[]}},:]|$))
    | (?: [^][{{}},:\s\uff0c] | :(?=[^][{{}},\s]) | \s++(?=[^][{{}},:\#\uff0c]) )++""",
    re.VERBOSE,
)
_GOOD_ESCAPES = re.compile(
    r'(?:[^\\]|\\(?:[0abtnvfre "/\\N_LP]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[\da-fA-F]{6}))*+'
)
_ESCAPE = re.compile(r"(\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\.")
_OPENS_BRACKET = re.compile(r"(?:&\S++\s++)?[\[{]")
_NEEDS_CARE = re.compile("[\"'#*@%`“„”«‘\uff0c]")
_NOT_AN_ALIAS = re.compile(r"\*(?![\w-]+$)|[@%`]")
_SPACES = re.compile(r"^ {2,8}(?=[^\s#])", re.MULTILINE)
_PROSE_KEYS = ("name", "description", "source")

MAX_NESTING = 20
TOO_DEEP = f"this is past the limit on nesting, which is {MAX_NESTING} levels deep."

PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # it obeys no tag, and makes only text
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


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("oldmaid.windows-1252", _as_windows_1252)


def _read_text(path: Path) -> str:
    """The text of a file, with `\\n` ending each line. Refuses what is too large or not text."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path}:1:1: this file is {TOO_LARGE}.")
        text = data.decode(json.detect_encoding(data), "oldmaid.windows-1252")
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise ConfigError(f"{path}:1:1: {_NOT_TEXT}") from None
    text = _LINE_END.sub("\n", text).removesuffix("\x1a")
    if found := _CONTROL.search(text):
        lines = text[: found.end()].split("\n")
        raise ConfigError(f"{path}:{len(lines)}:{len(lines[-1])}: {_NOT_TEXT}")
    return text


class Mended:
    """A file's lines, with what editors and habit put there turned into the YAML that was meant.

    Every line stays where it is, so that a message can point at it.
    """

    def __init__(self, text: str, source: str, has_lines: bool) -> None:
        text = unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
        self._source, self._has_lines = source, has_lines
        self.lines = [line.rstrip() for line in text.split("\n")]
        spaces = _SPACES.search(text) if "\t" in text else None
        self._tab = len(spaces[0]) if spaces else 2
        """A tab is one level of indentation, however wide the file's other levels are."""
        self.tab_among_spaces: Place | None = None
        """The first line that a tab indents, if spaces indent others. Its level is a guess."""
        if spaces and (tab := re.search(r"^ *\t[ \t]*[^\s#]", text, re.MULTILINE)):
            self.tab_among_spaces = Place(source, text.count("\n", 0, tab.start()) + 1, 1)
        self._shifts: dict[int, int] = {}
        self._open_brackets = 0
        self._mend()

    def place(self, line: int, column: int) -> Place:
        """The place in the file of a line and column here, which count from 0."""
        column = max(1, column + 1 - self._shifts.get(line, 0))
        return Place(self._source, line + 1, column) if self._has_lines else Place(self._source)

    def _mend(self) -> None:
        text_margin = None  # lines that are indented past this continue some text
        entries = 0
        for number, line in enumerate(self.lines):
            content = line.lstrip()
            if not content:
                continue
            if line[0] != content[0] and line.lstrip(" ") != content:
                line = self._indent(number, line.removesuffix(content)) + content
                self.lines[number] = line
            if content[0] == "#" or (text_margin or len(line)) <= len(line) - len(content):
                continue
            text_margin = self._mend_line(number, line)
            entries += 1
            if entries > MAX_VALUES:  # the reader is about to refuse the file
                return

    def _indent(self, number: int, typed: str) -> str:
        spaces = " " * len(typed.replace("\u3000", "  ").expandtabs(self._tab))
        self._shifts[number] = len(spaces) - len(typed)
        return spaces

    def _mend_line(self, number: int, line: str) -> int | None:
        """Mend one line. If its value is text, give the margin of any lines that continue it."""
        if self._open_brackets > 0:
            self.lines[number] = self._flow(line)
            return None
        entry = _ENTRY.fullmatch(line)
        assert entry is not None
        lead, key, value = entry["lead"], entry["key"], entry["value"]
        head = line[: entry.start("value")]
        if not head.isascii() or "\t" in head or "*" in lead:
            lead = re.sub(r"\s", " ", re.sub(r"\S", "-", lead).expandtabs(self._tab))
            head = lead + (f"{key}: " if key else "")
        if _OPENS_BRACKET.match(value):
            self.lines[number] = head + self._flow(value)
            return None
        if not (key or lead.strip()):
            return None
        is_prose = (key or "").strip().lower() in _PROSE_KEYS
        self.lines[number] = head + self._scalar(value, is_prose, self.place(number, len(head)))
        if not value or value[0] in "#&":
            return None
        return len(lead if key else lead.rstrip()[:-1]) + 1

    def _scalar(self, value: str, is_prose: bool, place: Place) -> str:
        if found := _IN_QUOTES.fullmatch(value):
            return _straightened(found["text"]) + found["rest"]
        if value.startswith(("'", '"', "|", ">", "&", "!")):
            return value
        text, mark, comment = f" {value}".replace("\t#", " #").partition(" #")
        text = text.strip()
        if comment[:1].strip("# ") if is_prose else comment[:1].isdigit() and text[:1].isalpha():
            warn(
                f"{place}: YAML takes `#{comment[:60]}` for a comment. If it is part of the "
                f'value, put the value in quotes: "{value[:200]}".'
            )
        if _NOT_AN_ALIAS.match(text) or (is_prose and re.search(r":(?:\s|$)", text)):
            return _in_quotes(text) + mark + comment
        return value

    def _flow(self, text: str) -> str:
        if _NEEDS_CARE.search(text):
            return _FLOW_TOKEN.sub(self._flow_token, text, count=4 * MAX_VALUES)
        self._open_brackets += sum(map(text.count, "[{")) - sum(map(text.count, "]}"))
        return text

    def _flow_token(self, found: re.Match[str]) -> str:
        token = found[0]
        if len(token) == 1 and token != "*":
            self._open_brackets += (token in "[{") - (token in "]}")
            return "," if token == "\uff0c" else token
        if token[0] in '"“„”«‘' and _IN_QUOTES.fullmatch(token):
            return _straightened(token)
        return _in_quotes(token) if _NOT_AN_ALIAS.match(token) else token


def _straightened(text: str) -> str:
    """Quoted text as YAML needs it, given curly quotes or the backslashes of a Windows path."""
    if text[0] == '"' and _GOOD_ESCAPES.fullmatch(text):
        return _ESCAPE.sub(_joined_surrogates, text)
    return _in_quotes(text[1:-1].strip() if text[0] == "«" else text[1:-1])


def _joined_surrogates(escape: re.Match[str]) -> str:
    """JSON writes an emoji as two escapes, and YAML as one."""
    if not escape[1]:
        return escape[0]
    letter = json.loads(f'"{escape[1]}"')
    return f"\\U{ord(letter):08x}"


def _in_quotes(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def read_file(path: Path, problems: Problems) -> Node:
    """The settings in a file, as a mapping."""
    mended = Mended(_read_text(path), str(path), has_lines=True)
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
    mended = Mended(text, source, has_lines=False)
    return _Reader(mended, problems).document() or Node(None, Place(source))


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
        self._events: Iterator[Any] = yaml.parse("\n".join(mended.lines), PARSER)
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
        content, problem = line.lstrip(), None
        if content and (found := _ANY_SLIP.match(content)):
            problem = _SLIPS[(found.lastindex or 1) - 1][1]
        # `hider:habit=0.9` is a bot, which may have a line to itself inside brackets.
        elif ":" in content and not re.match(r"[^:]*+:[\w-]++=", content):
            problem = missing_space(content)
        if problem:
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
