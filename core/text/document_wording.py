"""Finds a quote in a document, whose text is broken up by lines, pages and cells.

Forgiven, beside all that `wording` forgives: a hyphen at the end of a line, the marks between pages and rows, running
headers and footers, footnotes and their marks, and any usual way to separate cells. Words and numbers are never
joined or split.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from unicodedata import normalize

from plenum.core.text.markers import ASIDES, FOOTNOTE, MARKER, cleaned, place_of
from plenum.core.text.numbers import CURRENCY
from plenum.core.text.wording import ALIKE, MARKUP, Wording

_BREAK = "\u02ad"
"""Stands for a hyphen that ends a line. It is a letter, so that no quote can start or end at it."""
_ALPHA = r"(?:(?=[\0-\u2e7f])[^\W\d_])"
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|{_ALPHA}+|\S")
_NOTE_MARK = (
    r"\[\^\d+\]:?|\^\[[\w ]{1,20}\]\^"
    r"|(?:(?<=[^\W\d]{3})|(?<=[A-Z]{2})|(?<=[^\W\d]{3}\))|(?<=[.,;:%”\"’])|(?<=\D ))\^\d{1,3}(?!\d)\^?"
    r"(?:,\^\d{1,3}(?!\d)){0,9}"
)
"""After a number or a short unit, as in m^2, a superscript may be a power."""
_BULLETS = "•◦▪‣●\uf0b7\uf0a7"
_BETWEEN = rf"(?:\n- |[\s|{_BULLETS}]|{_NOTE_MARK}|{MARKUP})*+"
_AFTER_CELL = r"(?<=\| )|(?<=\n)|(?<=\n- )"
_COPIED = re.compile(
    rf"\[(?:(?:page|slide|row) \d+|sheet [^]]*|margin|footnote|speaker notes)\]"
    rf"|{_NOTE_MARK}|(?m:^#{{1,6}} )|[{_BULLETS}]"
)
_AMOUNT = rf"(?:\.?\d|{CURRENCY})"
_CUTS_START = re.compile(rf"(?<=[\s|]\(){_AMOUNT}|(?<=\({CURRENCY})\d")
_CUTS_END = re.compile(rf"(?<=\d)[%^]|{_BREAK}")


class Document:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._flows = [_Flow(self._lines, asides=False)]
        if any(mark in text for mark in ASIDES):
            self._flows.append(_Flow(self._lines, asides=True))

    def find(self, quote: str) -> tuple[int, int, str, str] | None:
        """The first line, the last, the place to cite, and the document's own words."""
        for flow in self._flows:
            for first, last, words in flow.find(quote):
                # A footer in the middle of a word or a number would make either half look whole.
                if flow is self._flows[0] or any(line.startswith(ASIDES) for line in self._lines[first - 1 : last]):
                    return first, last, place_of(self._lines, first, last), words
        return None


class _Flow:
    """A document's lines as running text, without their marks."""

    def __init__(self, lines: Sequence[str], asides: bool) -> None:
        pieces: list[str] = []
        self._starts: list[int] = []
        self._numbers: list[int] = []
        size = 0
        for number, line in enumerate(lines, 1):
            mark = MARKER.match(line)
            # A NUL, so that no quote runs from one sheet into the next.
            text = line if not mark else "\0" if line.startswith("[sheet") else line[mark.end() :]
            if not text or (not asides and line.startswith(ASIDES)):
                continue
            goes_on = not mark or mark[0] == FOOTNOTE == lines[number - 2][: len(FOOTNOTE)]
            if pieces and re.search(rf"{_ALPHA}[-‐]\n", pieces[-1][-3:]) and text[0].isalpha() and goes_on:
                pieces[-1], size = pieces[-1][:-2] + _BREAK, size - 1
            self._starts.append(size)
            self._numbers.append(number)
            pieces.append(f"{text}\n")
            size += len(text) + 1
        self._text = "".join(pieces)

    def find(self, quote: str) -> Iterator[tuple[int, int, str]]:
        """The first line, the last, and the document's own words, for each place."""
        raised = _raised(quote)
        for each in _wordings(quote):
            for start, end in each.spans(self._text):
                # A quote may leave out what could be a footnote's mark, but not give another: it may be a power.
                if raised - _raised(self._text[max(start - 8, 0) : end + 40]):
                    continue
                first, last = (self._numbers[bisect_right(self._starts, at) - 1] for at in (start, end - 1))
                yield first, last, _mended(self._text[start:end], quote)


def _mended(words: str, quote: str) -> str:
    """Only the quote can tell whether a hyphen at the end of a line is part of its word."""

    def hyphen(found: re.Match[str]) -> str:
        return found[1] + "-" * bool(re.search(rf"(?i){found[1][1:]}[{re.escape(ALIKE[1])}]{found[2]}", quote))

    return " ".join(re.sub(rf"({_ALPHA}*?){_BREAK}(?=([^\W{_BREAK}]*))", hyphen, words).split())


def _with_carets(quote: str) -> str:
    """A model may write the document's 10^6 as 10⁶."""
    return re.sub("⁻?[⁰¹²³⁴-⁹]+", lambda found: "^" + normalize("NFKC", found[0]), quote)


def _raised(text: str) -> set[str]:
    return set(re.findall(r"\^(\d+)", _with_carets(text)))


@lru_cache(64)
def _wordings(quote: str) -> list[Wording]:
    lowered = _with_carets(quote)
    bare, other = (cleaned(_COPIED.sub(" ", re.sub("\xad\\s+", "", it))).strip("| ") for it in (quote, lowered))
    forms = dict.fromkeys([bare, other, re.sub(r"(?i)^row \d+ ?[:|,] ?|^- ", "", bare)])
    # The dots may be the document's own, as in a table of contents.
    dotted = [_DocumentWording(bare, gaps=False)] if re.search(r"\. ?\.|…", bare) else []
    return [*map(_DocumentWording, forms), *dotted]


class _DocumentWording(Wording):
    def _may_hold(self, text: str) -> bool:
        return True

    def _fits(self, piece: str, found: re.Match[str]) -> bool:
        """The pattern itself keeps numbers and signs as they are."""
        return self._is_whole(found.string, *found.span())

    def _is_whole(self, text: str, start: int, end: int) -> bool:
        cuts = _CUTS_START.match(text, start) or _CUTS_END.match(text, end)
        # A bracket is a minus sign only where it closes around the number.
        bracketed = "(" in text[max(start - 2, 0) : start] and not re.match(r".?[\d.,]+\)", text[start : start + 30])
        return super()._is_whole(text, start, end) and (not cuts or (bracketed and not _CUTS_END.match(text, end)))

    def _may_skip(self, gap: str) -> bool:
        return super()._may_skip(gap.replace(_BREAK, ""))

    def _pattern(self, piece: str) -> str:
        piece = piece.replace("--", "-").strip("| ")
        # In Licence,12,500 a comma between digits may part two cells. Anywhere else it is within a number.
        csv = "|" not in piece and re.search(rf"{_ALPHA},\S|\d,{_ALPHA}", piece) is not None
        tokens = [found for found in _TOKEN.finditer(piece) if found[0] != "|"]
        parts = [_token(found, found is tokens[0], found is tokens[-1], csv) for found in tokens]
        return _BETWEEN.join(parts) or "(?!)"


def _token(found: re.Match[str], first: bool, last: bool, csv: bool) -> str:
    token, before, after = found[0], found.string[: found.start()], found.string[found.end() :]
    if token[0].isdecimal():
        return re.escape(token).replace(",", r"(?:,| (?:\| )+)" if csv else ",") + r"(?![.,]?\d)"
    if re.match(_ALPHA, token):
        letters = [f"(?i:{token[0]})" if first else token[0], *token[1:]]
        return f"{_BREAK}?".join(letters) + (r"(?![^\W_])" if not last and re.match(rf"[ |]+{_ALPHA}", after) else "")
    dash = f"[{re.escape(ALIKE[1])}]"
    if token in ALIKE[1] and re.match(_AMOUNT, after):
        # A dash that stands alone, or in a cell of its own, is no sign of the next number.
        return rf"{dash}(?! ?\|)(?!(?<=\s[^−]) )"
    if token in ALIKE[1]:
        # A dash that stands alone is no minus sign.
        own = rf"(?:(?<!\s){dash}|{dash}(?!{_AMOUNT}))-?|{_BREAK}"
    else:
        own = f"[{ALIKE[0]}]" if token in ALIKE[0] else re.escape(token)
    parts_cells = token in f",;:·{ALIKE[0]}" or (token in f"/{ALIKE[1]}" and before.endswith(" "))
    return f"(?:{own}|{_AFTER_CELL})" if parts_cells and not first else f"(?:{own})"
