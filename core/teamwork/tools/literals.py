"""Finds what every match of a regular expression must hold, so that git can pick the files to search."""

import math
import re
from collections.abc import Callable
from functools import cache

from pydantic_core import SchemaError, SchemaValidator, core_schema

from plenum.core.repository.grep import ANY_OTHER, Stretch

_LEAST_TEXT, _LEAST_WITH_CLASSES = 2, 1.2
_MOST, _LONGEST = 32, 64
_TOKEN = re.compile(
    r"""(?P<plain>\\[!-/:;=?@\[-`{-~]|(?![\\\[\](){}|*+?.^$])[ -~])
    |(?P<class>\\[dDwWsSt]|\[\^?(?:\\.|[^\\\[\]])+\])
    |(?P<other>\\[Aznr<>]|\\[bB](?!\{)|[.^$]|[^\x00-\x7f])
    |(?P<repeat>(?:[*?+]|\{\d+(?:,\d*)?\})\??)
    |(?P<open>\((?:\?:|(?!\?)))|(?P<close>\))|(?P<or>\|)""",
    re.VERBOSE,
)
_BEYOND_ASCII = re.compile(r"\[\^|\\[a-zA-Z]|[^\x00-\x7f]")
Tokens = list[tuple[str, str]]


def matcher(pattern: str) -> Callable[[str], bool] | None:
    """Rust's engine takes time in proportion to the text whatever the pattern, which Python's `re` does not."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except (SchemaError, ValueError):
        return None


def required(pattern: str) -> list[Stretch]:
    """Each match holds at least one of these. None are given if that cannot be told for sure, as after an inline flag.

    Plain text comes first, since git finds it fastest. Failing that, `\\d+\\.\\d+` needs a digit, a point and a digit.
    """
    tokens, at = Tokens(), 0
    while at < len(pattern):
        if not (token := _TOKEN.match(pattern, at)):
            return []
        tokens.append((str(token.lastgroup), token[0]))
        at = token.end()
    plain = [("other" if kind == "class" else kind, text) for kind, text in tokens]
    for each, least in (plain, _LEAST_TEXT), (tokens, _LEAST_WITH_CLASSES):
        if len(found := _alternatives(each[::-1])) <= _MOST and _rarity(found) >= least:
            return found
    return []


def _alternatives(tokens: Tokens) -> list[Stretch]:
    """Takes tokens from the end of the list, up to and including the close of the group."""
    branches = [_sequence(tokens)]
    while tokens and tokens.pop()[0] == "or":
        branches.append(_sequence(tokens))
    return list(dict.fromkeys(each for branch in branches for each in branch)) if all(branches) else []


def _sequence(tokens: Tokens) -> list[Stretch]:
    needed, run = list[list[Stretch]](), list[str]()
    while tokens and tokens[-1][0] not in ("or", "close"):
        kind, text = tokens.pop()
        inner = _alternatives(tokens) if kind == "open" else []
        least, exactly = _count(tokens)
        own = [text[-1] if kind == "plain" else _members(text)] * least if kind in ("plain", "class") else []
        run += own
        if not (own and exactly):
            needed += [[tuple(run[:_LONGEST])] if run else [], inner if least else []]
            run = own
    return max([*needed, [tuple(run[:_LONGEST])] if run else []], key=_rarity)


def _count(tokens: Tokens) -> tuple[int, bool]:
    """Takes the repeats that follow. Gives how often their subject stands at least, and whether that is all."""
    least, exactly = 1, True
    while tokens and tokens[-1][0] == "repeat":
        text = tokens.pop()[1]
        counted = re.match(r"\{(\d+)(\})?", text)
        least *= int(counted[1]) if counted else text[0] == "+"
        exactly &= bool(counted and counted[2])
    return min(least, _LONGEST), exactly and least <= _LONGEST


@cache
def _members(characters: str) -> str:
    """The engine that will judge the lines is asked, so the two cannot disagree."""
    matches = matcher(characters) or (lambda _: True)
    members = "".join(filter(matches, map(chr, range(128))))
    return members if members and not _BEYOND_ASCII.search(characters) else members + ANY_OTHER


def _rarity(stretches: list[Stretch]) -> float:
    """Of the commonest, in characters of plain text."""
    return min((sum(1 - math.log(len(members), 129) for members in each) for each in stretches), default=0)
