"""From a file's bytes to lines that a YAML parser can read."""

import codecs
import json
import re
import unicodedata
from pathlib import Path

from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.reading.problems import Place
from oldmaid_core.reading.words import MAX_VALUES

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


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("oldmaid.windows-1252", _as_windows_1252)


def read_text(path: Path) -> str:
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

    def __init__(self, text: str, source: str) -> None:
        text = unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
        self.source = source
        self.lines = [line.rstrip() for line in text.split("\n")]
        self._tab = _tab_width(text)
        self.tab_among_spaces: Place | None = None
        """The first line that a tab indents, if spaces indent others. Its level is a guess."""
        if (tab := re.search(r"^ *\t[ \t]*[^\s#]", text, re.MULTILINE)) and _SPACES.search(text):
            self.tab_among_spaces = Place(source, text.count("\n", 0, tab.start()) + 1, 1)
        self._shifts: dict[int, int] = {}
        self._open_brackets = 0
        self._mend()

    def place(self, line: int, column: int) -> Place:
        """The place in the file of a line and column here, which count from 0."""
        return Place(self.source, line + 1, max(1, column + 1 - self._shifts.get(line, 0)))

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


def _tab_width(text: str) -> int:
    """A tab is one level of indentation, however wide the file's other levels are."""
    found = _SPACES.search(text) if "\t" in text else None
    return len(found[0]) if found else 2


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
