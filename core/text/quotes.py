"""Finds a quote in the sources. Every kind of run checks its quotes here, and nowhere else."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import not_
from typing import TYPE_CHECKING, Any, Literal
from unicodedata import normalize

from pydantic import Field

from plenum.core.text.wording import Wording, stands_whole, wording
from plenum.core.values import Frozen, Json

if TYPE_CHECKING:
    from plenum.core.text.document_wording import Document

SHORTEST_QUOTE = 12
_SHORTEST_LINE = 4
_FILE_GUTTER = re.compile(r"^ *\d+\t", re.MULTILINE)
_DIFF_GUTTER = re.compile(r"^ *(?:\d+(?: [+ ] ?|[:|\t] ?| *$)|[+-] ?)", re.MULTILINE)


class Source(Frozen):
    name: str
    text: str
    kind: str = Field(default="", exclude_if=not_)
    """Such as `PDF`, for a document, whose text has `markers`. Empty for plain text."""
    note: str = Field(default="", exclude_if=not_)
    """How a document was read, and what was left out."""


class Quoted(Frozen):
    mark: Literal["quoted", "misquoted", "reasoned"]
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    place: str | None = Field(default=None, exclude_if=not_)
    """Such as `page 3`, in a document. The lines are then those of the text that was read from it."""
    words: str | None = None
    """The source's own, where the quote differs from them in more than white space."""


class _Searchable:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def squeezed(self) -> tuple[str, "array[int]"]:
        """The text without its white space, and the offset in it at which each line ends."""
        lines = ["".join(line.split()) for line in normalize("NFC", self.source.text).split("\n")]
        return "".join(lines), array("L", accumulate(map(len, lines)))

    @cached_property
    def text(self) -> str:
        return normalize("NFC", self.source.text)

    @cached_property
    def _document(self) -> "Document":
        from plenum.core.text.document_wording import Document

        return Document(self.source.text)

    def find_in_document(self, quote: str) -> Quoted | None:
        if not (found := self._document.find(quote)):
            return None
        first, last, place, words = found
        return Quoted(mark="quoted", file=self.source.name, line=first, end_line=last, place=place, words=words)

    def find(self, quote: str, near: int, literal: bool) -> Quoted | None:
        """The place that starts nearest to the line `near`."""
        (text, ends), wanted = self.squeezed, "".join(quote.split())
        at = ends[min(near, len(ends)) - 2] if min(near, len(ends)) > 1 else 0
        starts = (text.find(wanted, at), text.rfind(wanted, 0, at + len(wanted) - 1))
        places = [(bisect_right(ends, s) + 1, bisect_right(ends, s + len(wanted) - 1) + 1) for s in starts if s >= 0]
        for first, last in sorted(places, key=lambda place: abs(place[0] - near)):
            before, after = "".join(self._lines[max(first - 2, 0) : first - 1]), "".join(self._lines[last : last + 1])
            lines = "\n".join(self._lines[first - 1 : last])
            if literal or stands_whole(quote, lines, f"{before}\n", f"\n{after}", self._between_fields):
                return Quoted(mark="quoted", file=self.source.name, line=first, end_line=last)
        return None

    def find_meant(self, quote: Wording, near: int) -> Quoted | None:
        places = [(self.text.count("\n", 0, start) + 1, self.text[start:end]) for start, end in quote.spans(self.text)]
        if not places:
            return None
        line, words = min(places, key=lambda place: abs(place[0] - near))
        return Quoted(mark="quoted", file=self.source.name, line=line, end_line=line + words.count("\n"), words=words)

    @cached_property
    def _between_fields(self) -> str:
        name, header = self.source.name.lower(), self._lines[0]
        if re.search(r"[._]log(?:\.\d+|\.txt)?$", name):
            # In "503 512", a status and a size.
            return r"(?<=\d)\s(?=\d)"
        # Where semicolons or tabs part the cells, a comma is a decimal point.
        return "[,\n]" if name.endswith(".csv") and "," in header and not re.search("[;\t]", header) else ""

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")


class QuoteIndex:
    """A source is prepared once, and only when a search first reaches it."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self._sources = [_Searchable(source) for source in sources]

    def add(self, source: Source) -> None:
        self._sources.append(_Searchable(source))

    def find(self, quote: str | None, near: int | None = None, literal: bool = False) -> Quoted:
        """Where the quote is, in the first source that has it. `literal` forgives white space, and no more."""
        # An accent stored as a character of its own is the same text, and models write the composed form.
        words = normalize("NFC", quote or "").split()
        if len(" ".join(words)) < SHORTEST_QUOTE:
            return Quoted(mark="reasoned")
        for searchable in self._sources:
            if searchable.source.kind:
                place = searchable.find_in_document(quote or "")
            else:
                place = searchable.find(" ".join(words), near or 1, literal)
            if place:
                return place
        plain = (each for each in self._sources if not (literal or each.source.kind))
        meant = (each.find_meant(wording(" ".join(words)), near or 1) for each in plain)
        return next(filter(None, meant), Quoted(mark="misquoted"))

    def mark(self, reply: Json) -> None:
        """Puts `found` beside each quote that is long enough to check. It is journaled, so a replay needs no search."""
        for cited in citations(reply):
            if (found := self.find(cited["quote"])).mark != "reasoned":
                cited["found"], cited["quote"] = found.model_dump(exclude={"words"}), found.words or cited["quote"]


def citations(value: Any) -> Iterator[Json]:
    """Every object, at any depth, whose `quote` holds text."""
    if isinstance(value, dict) and isinstance(value.get("quote"), str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from citations(inner)


def forms(quote: str, *, of_diff: bool = False) -> list[str]:
    """The quote as given, then without what a model copies along with it from a numbered file or from a diff."""
    if not of_diff:
        return list(dict.fromkeys([quote, _FILE_GUTTER.sub("", quote)]))
    rows = [row for row in quote.split("\n") if not row.startswith(("```", "@@ ", "--- ", "+++ "))]
    sides = ("\n".join(row for row in rows if not re.match(rf" *\d* *{other}", row)) for other in ("-", r"\+"))
    bare = (_DIFF_GUTTER.sub("", text) for text in ("\n".join(rows), *sides))
    return list(dict.fromkeys([quote, *bare, quote.strip("` \n")]))


def file_and_line(named: str) -> tuple[str, int | None]:
    """From `a.py:2`, `a.py:2-4`, `a.py#L2` or `a.py (line 2)`."""
    named = named.strip("`'\" ")
    found = re.search(r"(?::|#L|,? \(?lines? )(\d{1,9})(?:[-–:,]L?\d+)*\)?$", named)
    return (named[: found.start()].strip("`"), int(found[1])) if found else (named, None)


def find_code(lines: list[str], quote: str, near: int) -> tuple[int, int] | None:
    """The first and last line of a quote. A line of code may be short, so a short quote counts if it is all of one."""
    found = QuoteIndex([Source(name="", text="\n".join(lines))]).find(quote, near)
    if found.line and found.end_line:
        return found.line, found.end_line
    if found.mark == "misquoted" or sum(map(str.isalnum, quote)) < _SHORTEST_LINE:
        return None
    whole = ((number, number) for number, line in enumerate(lines, 1) if line.split() == quote.split())
    return min(whole, key=lambda place: abs(place[0] - near), default=None)
