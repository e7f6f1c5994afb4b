"""Finds a quote in the sources. Every kind of run checks its quotes here, and nowhere else."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal
from unicodedata import normalize

from plenum.core.values import Frozen, Json

SHORTEST_QUOTE = 12
_SHORTEST_LINE = 4
_FILE_GUTTER = re.compile(r"^ *\d+\t", re.MULTILINE)
_DIFF_GUTTER = re.compile(r"^ *(?:\d+(?: [+ ] ?|[:|\t] ?| *$)|[+-] ?)", re.MULTILINE)


class Source(Frozen):
    name: str
    text: str


class Quoted(Frozen):
    mark: Literal["quoted", "misquoted", "reasoned"]
    file: str | None = None
    line: int | None = None
    end_line: int | None = None


class _Searchable:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def squeezed(self) -> tuple[str, "array[int]"]:
        """The text without its white space, and the offset in it at which each line ends."""
        lines = ["".join(line.split()) for line in normalize("NFC", self.source.text).split("\n")]
        return "".join(lines), array("L", accumulate(map(len, lines)))

    def find(self, wanted: str, near: int) -> tuple[int, int] | None:
        """The first and last line of the place that starts nearest to the line `near`."""
        text, ends = self.squeezed
        at = ends[min(near, len(ends)) - 2] if min(near, len(ends)) > 1 else 0
        starts = (text.find(wanted, at), text.rfind(wanted, 0, at + len(wanted) - 1))
        places = [(bisect_right(ends, s) + 1, bisect_right(ends, s + len(wanted) - 1) + 1) for s in starts if s >= 0]
        return min(places, key=lambda place: abs(place[0] - near), default=None)


class QuoteIndex:
    """A source is prepared once, and only when a search first reaches it."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self._sources = [_Searchable(source) for source in sources]

    def add(self, source: Source) -> None:
        self._sources.append(_Searchable(source))

    def find(self, quote: str | None, near: int | None = None) -> Quoted:
        """Where the quote is, in the first source that has it. Only differences in white space are forgiven."""
        # An accent stored as a character of its own is the same text, and models write the composed form.
        words = normalize("NFC", quote or "").split()
        if len(" ".join(words)) < SHORTEST_QUOTE:
            return Quoted(mark="reasoned")
        for searchable in self._sources:
            if place := searchable.find("".join(words), near or 1):
                return Quoted(mark="quoted", file=searchable.source.name, line=place[0], end_line=place[1])
        return Quoted(mark="misquoted")

    def mark(self, reply: Json) -> None:
        """Puts `found` beside each quote that is long enough to check. It is journaled, so a replay needs no search."""
        for cited in citations(reply):
            if (found := self.find(cited["quote"])).mark != "reasoned":
                cited["found"] = found.model_dump()


def citations(value: Any) -> Iterator[Json]:
    """Every object, at any depth, whose `quote` holds text."""
    if isinstance(value, dict) and isinstance(value.get("quote"), str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from citations(inner)


def forms(quote: str, *, of_diff: bool = False) -> list[str]:
    """The quote as given, then without what a model copies along with it from a numbered file or from a diff."""
    bare = [_DIFF_GUTTER.sub("", quote), quote.strip("` \n")] if of_diff else [_FILE_GUTTER.sub("", quote)]
    return list(dict.fromkeys([quote, *bare]))


def find_code(lines: list[str], quote: str, near: int) -> tuple[int, int] | None:
    """The first and last line of a quote. A line of code may be short, so a short quote counts if it is all of one."""
    found = QuoteIndex([Source(name="", text="\n".join(lines))]).find(quote, near)
    if found.line and found.end_line:
        return found.line, found.end_line
    if found.mark == "misquoted" or sum(map(str.isalnum, quote)) < _SHORTEST_LINE:
        return None
    whole = ((number, number) for number, line in enumerate(lines, 1) if line.split() == quote.split())
    return min(whole, key=lambda place: abs(place[0] - near), default=None)
