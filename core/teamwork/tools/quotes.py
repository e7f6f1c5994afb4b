"""Checks quotes against a repository's files. The search is a chore, so that workflows stay pure."""

import time

from plenum.core.engine.shapes import QUOTE, Maybe, Shape, Words
from plenum.core.engine.steps import Chore
from plenum.core.repository.files import Refused, Tree
from plenum.core.teamwork.tools.spec import Number
from plenum.core.text.quotes import Quoted, QuoteIndex, Source, file_and_line, forms
from plenum.core.values import Json

CHECK_QUOTES = "check_quotes"
CITATION: dict[str, Shape] = {
    "file": Maybe(Words("The quoted file, from the repository's root, or null.", 300)),
    "line": Maybe(Number("The line on which the quote starts."), spare=True),
    "quote": QUOTE,
}
"""The fields to put in any object that cites the repository."""

_SECONDS = 20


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
        name, text = tree.read(file_and_line(cited["file"])[0])
    except Refused:
        return QuoteIndex().find(cited["quote"])
    index = QuoteIndex([Source(name=name, text=text)])
    places = [index.find(form, cited["line"]) for form in forms(cited["quote"])]
    return next((place for place in places if place.mark == "quoted"), places[-1])
