"""Finds plain text that every match of a regular expression must hold, so that git can pick the files to search."""

import re

SHORTEST = 2
_MOST = 32
_TOKEN = re.compile(
    r"""(?P<plain>\\[!-/:;=?@\[-`{-~]|(?![\\\[\](){}|*+?.^$])[ -~])
    |(?P<other>\\[dDwWsSAzntr<>]|\\[bB](?!\{)|[.^$]|[^\x00-\x7f]|\[\^?(?:\\.|[^\\\[\]])+\])
    |(?P<repeat>(?:[*?+]|\{\d+(?:,\d*)?\})\??)
    |(?P<open>\((?:\?:|(?!\?)))|(?P<close>\))|(?P<or>\|)""",
    re.VERBOSE,
)


def required_text(pattern: str) -> list[str]:
    """ASCII strings of which each match holds at least one. None are given if that cannot be told for sure."""
    tokens, at = [], 0
    while at < len(pattern):
        if not (token := _TOKEN.match(pattern, at)):
            return []
        tokens.append((str(token.lastgroup), token[0]))
        at = token.end()
    found = _alternatives(tokens[::-1])
    return found if len(found) <= _MOST and _shortest(found) >= SHORTEST else []


def _alternatives(tokens: list[tuple[str, str]]) -> list[str]:
    """Takes tokens from the end of the list, up to and including the close of the group."""
    branches = [_sequence(tokens)]
    while tokens and tokens.pop()[0] == "or":
        branches.append(_sequence(tokens))
    return list(dict.fromkeys(text for branch in branches for text in branch)) if all(branches) else []


def _sequence(tokens: list[tuple[str, str]]) -> list[str]:
    needed, run = list[list[str]](), ""
    while tokens and tokens[-1][0] not in ("or", "close"):
        kind, text = tokens.pop()
        inner = _alternatives(tokens) if kind == "open" else []
        repeated = bool(tokens) and tokens[-1][0] == "repeat"
        if kind == "plain" and not repeated:
            run += text[-1]
            continue
        needed += [[run] if run else [], [] if repeated else inner]
        run = ""
    return max([*needed, [run] if run else []], key=_shortest)


def _shortest(texts: list[str]) -> int:
    return min(map(len, texts), default=0)
