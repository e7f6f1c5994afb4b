"""Checks quotes against a repository's files. The search is a chore, so that workflows stay pure."""

import re
import time
from collections.abc import Iterator
from typing import Any

from plenum.core.engine.workflow import Chore
from plenum.core.evidence.quotes import Quoted, QuoteIndex, Source
from plenum.core.models.protocol import Json
from plenum.core.shapes import QUOTE, Maybe, Shape, Words
from plenum.core.tools.spec import Number
from plenum.core.tools.tree import Refused, Tree

CHECK_QUOTES = "check_quotes"
CITATION: dict[str, Shape] = {
    "file": Maybe(Words("The quoted file, from the repository's root, or null.", 300)),
    "line": Maybe(Number("The line on which the quote starts.")),
    "quote": QUOTE,
}
"""The fields to put in any object that cites the repository."""

_NUMBERED = re.compile(r"^ *\d+\t", re.MULTILINE)
_SECONDS = 20


def citations(value: Any) -> Iterator[Json]:
    """Every object, at any depth, whose `quote` holds text."""
    if isinstance(value, dict) and isinstance(value.get("quote"), str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from citations(inner)


def quote_chore(key: str, seat: str | None, root: str, cited: list[Json]) -> Chore:
    """Its result is `{"found": [...]}`: a `Quoted`, as JSON, for each citation in turn."""
    wanted = [{name: each.get(name) for name in CITATION} for each in cited]
    return Chore(key, seat, "checking quotes", CHECK_QUOTES, {"root": root, "cited": wanted})


def check_quotes(tree: Tree, given: Json) -> Json:
    """A quote must be in the file that it names, and gets the line where it really is. With no file, any will do."""
    found = [
        _in_named_file(tree, each) if each["file"] else QuoteIndex().find(each["quote"]) for each in given["cited"]
    ]
    loose = {i: each["quote"] for i, each in enumerate(given["cited"]) if not each["file"]}
    loose = {i: quote for i, quote in loose.items() if found[i].mark == "misquoted"}
    deadline = time.monotonic() + _SECONDS
    for name in tree.files() if loose else ():
        try:
            index = QuoteIndex([Source(name=name, text=tree.text(name))])
        except (Refused, ValueError):
            continue
        for i, quote in list(loose.items()):
            if (place := index.find(quote)).mark == "quoted":
                found[i] = place
                del loose[i]
        if not loose or time.monotonic() > deadline:
            break
    return {"found": [each.model_dump() for each in found]}


def _in_named_file(tree: Tree, cited: Json) -> Quoted:
    try:
        name, text = tree.read(re.sub(r":\d+(-\d+)?$", "", cited["file"]))
    except Refused:
        return QuoteIndex().find(cited["quote"])
    found = locate(name, text, cited["quote"], cited["line"])
    return found if found.mark == "quoted" else locate(name, text, _NUMBERED.sub("", cited["quote"]), cited["line"])


def locate(name: str, text: str, quote: str, line: int | None) -> Quoted:
    """Where a quote is in a text. Of several places, the first from just above the line that was given."""
    skipped = max((line or 1) - 3, 0)
    for start in dict.fromkeys((max((line or 1) - 1, 0), skipped, 0)):
        rest = "\n" * start + "".join(text.split("\n", start)[start:]) if start <= text.count("\n") else ""
        if (found := QuoteIndex([Source(name=name, text=rest)]).find(quote)).mark == "quoted":
            break
    return found
