"""Finds a quote in the sources. Only differences in white space are forgiven."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Literal
from unicodedata import normalize

from plenum.core.models.protocol import Frozen

SHORTEST_QUOTE = 12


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


class QuoteIndex:
    """A source is prepared once, and only when a search first reaches it."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self._sources = [_Searchable(source) for source in sources]

    def add(self, source: Source) -> None:
        self._sources.append(_Searchable(source))

    def find(self, quote: str | None) -> Quoted:
        """Where the quote is, in the first source that has it."""
        # An accent stored as a character of its own is the same text, and models write the composed form.
        words = normalize("NFC", quote or "").split()
        if len(" ".join(words)) < SHORTEST_QUOTE:
            return Quoted(mark="reasoned")
        wanted = "".join(words)
        for searchable in self._sources:
            text, ends = searchable.squeezed
            if (start := text.find(wanted)) >= 0:
                first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
                return Quoted(mark="quoted", file=searchable.source.name, line=first + 1, end_line=last + 1)
        return Quoted(mark="misquoted")
