"""A pattern's text, as the sequences of parts that it stands for."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from plenum.core.errors import BadInput

MAX_PATTERN = 200
MAX_ALTERNATIVES = 256
MAX_CLASS = 25_000
_TOKEN = re.compile(r"\\[\[\]{}]|\[[!^]?+\]?+[^\]/]*\]|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Characters:
    """Any one character of a name that is listed, or with `negated` any that is not."""

    listed: frozenset[str]
    negated: bool = False


class Wild(Enum):
    NAME = "*"
    """Any characters within one name."""
    FOLDERS = "**/"
    """Any folders, or none."""
    REST = "**"
    """All that lies below."""


Part = str | Characters | Wild
Parts = tuple[Part, ...]


def fold(text: str) -> str:
    """The form in which names are compared: composed, and in one case. A character stays one character."""
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFC", text)
    return "".join(next(form for form in (char.casefold(), char.lower(), char) if len(form) == 1) for char in composed)


def normal_path(path: str) -> str | None:
    """The path from the repository's root with `.` and `..` resolved, or None if it is not inside. Links stay."""
    normal = posixpath.normpath(path)
    return None if normal in (".", "..") or normal.startswith(("/", "../")) else normal


def literal(path: str) -> str:
    """The pattern that matches this path alone."""
    escaped = re.sub(r"[*?\[{}\\]|^\s|\s$", lambda found: f"[{found[0]}]", path)
    return f"./{escaped}" if escaped.startswith("!") else escaped


def parse(pattern: str) -> list[Parts]:
    """One sequence for each choice among the braces. The `!` of a carve-out has been taken off."""
    if len(pattern) > MAX_PATTERN:
        limit = f"has {len(pattern):,} characters, and the limit is {MAX_PATTERN}"
        raise BadInput(f'The pattern "{pattern[:40]}…" {limit}. Split it into several.')
    tokens = ["/" if token == "\\" else token for token in _TOKEN.findall(unicodedata.normalize("NFC", pattern))]
    try:
        if "[" in tokens:
            raise ValueError("has a [ that is never closed. Close it, or write [[] for the character itself")
        return list(dict.fromkeys(_parts(choice) for choice in _choices(tokens)))
    except ValueError as error:
        raise BadInput(f'The pattern "{pattern}" {error}.') from None


def _choices(tokens: list[str]) -> list[list[str]]:
    current: list[list[str]] = [[]]
    opened: list[tuple[list[list[str]], list[list[str]]]] = []
    for token in tokens:
        if token == "{":
            opened.append((current, []))
            current = [[]]
        elif token == "," and opened:
            opened[-1][1].extend(current)
            current = [[]]
        elif token == "}":
            if not opened:
                raise ValueError("has a } that was never opened. In a [a, b] list, put the whole pattern in quotes")
            heads, tails = opened.pop()
            if len(heads) * len(tails + current) > MAX_ALTERNATIVES:
                raise ValueError(f"has more than the limit of {MAX_ALTERNATIVES} choices in its braces. Use * or […]")
            current = [head + tail for head in heads for tail in tails + current]
        elif not (token == " " and opened and current == [[]]):
            for choice in current:
                choice.append(token)
    if opened:
        raise ValueError("has a { that is never closed. In a [a, b] list, put the whole pattern in quotes")
    return current


def _parts(tokens: list[str]) -> Parts:
    names: list[list[str]] = [[]]
    for token in [*tokens, "*", "*"] if tokens[-1:] == ["/"] else tokens:
        if token == "/":
            names.append([])
        else:
            names[-1].append(token)
    if [".", "."] in names:
        raise ValueError("holds .., which could lead out of the repository. Write it from the repository's root")
    if not (names := [name for name in names if name not in ([], ["."])]):
        raise ValueError("names no file. Write a path, or a pattern such as src/**")
    parts: list[Part] = []
    for number, name in enumerate(names, 1):
        if name == ["*", "*"]:
            parts.append(Wild.REST if number == len(names) else Wild.FOLDERS)
        else:
            parts += [*map(_part, name), *("" if number == len(names) else "/")]
    return tuple(part for at, part in enumerate(parts) if not (at and isinstance(part, Wild) and part is parts[at - 1]))


@lru_cache(maxsize=256)
def _part(token: str) -> Part:
    if token == "*":
        return Wild.NAME
    if token == "?":
        return Characters(frozenset(), negated=True)
    if len(token) == 1 or token[0] == "\\":
        return fold(token[-1])
    negated = token[1] in "!^"
    ranges = [(ord(low), ord(high or low)) for low, high in re.findall(r"(?s)(.)(?:-(.))?", token[1 + negated : -1])]
    if any(low > high for low, high in ranges):
        raise ValueError(f"has a range that runs backwards in {token}. Put the lower end first")
    if sum(high - low + 1 for low, high in ranges) > MAX_CLASS:
        raise ValueError(f"lists more than the limit of {MAX_CLASS:,} characters in {token}. Use ?")
    return Characters(frozenset(fold(chr(code))[0] for low, high in ranges for code in range(low, high + 1)), negated)
