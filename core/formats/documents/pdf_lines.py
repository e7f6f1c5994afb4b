"""A PDF page's lines, with what only their layout says: cells, superscripts, and text that is struck out."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise, takewhile

import pypdfium2 as pdfium
from pypdfium2 import raw

from plenum.core.formats.documents.margins import PageLine
from plenum.core.formats.documents.reading import STRUCK, Reading
from plenum.core.text.markers import CELLS

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""
# PDFium joins a line that ends in a hyphen to the next, and puts U+FFFE in the hyphen's place.
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_CELL_GAP = 0.6
"""Of a line's height. A space is about a quarter of it, or half in a typewriter's font."""
_FEWEST_RISING = 5


@dataclass(frozen=True)
class _Letter:
    left: float
    right: float
    base: float
    size: float


def page_lines(page: pdfium.PdfPage, drawn: Sequence[Box], reading: Reading) -> Iterator[PageLine]:
    left, bottom, right, top = page.get_bbox()
    sideways = page.get_rotation() in (90, 270)
    rules = [box for box in drawn if box[3] - box[1] < 2.5 and box[2] - box[0] > 3]
    with closing(page.get_textpage()) as characters:
        lines = list(_stored_lines(characters))
        for row in _jumbled_table(lines) or ([line] for line in lines):
            height = 0.5
            if (box := row[0].box(0)) and right > left and top > bottom:
                height = (box[0] - left) / (right - left) if sideways else (box[1] - bottom) / (top - bottom)
            cells = (re.sub("[\ufffe\xad]$", "-", cell.as_laid_out(rules, reading)) for cell in row)
            yield PageLine(CELLS.join(cells), height, size=max(cell.size for cell in row))


def _stored_lines(characters: pdfium.PdfTextPage) -> Iterator["_Line"]:
    text, offset, done = characters.get_text_range(errors="replace"), 0, 0
    for found in _LINE.finditer(text):
        if words := found[0].strip():
            start = found.end() - len(found[0].lstrip())
            offset, done = offset + _length(text[done:start]), start
            yield _Line(characters, offset, words)


def _jumbled_table(lines: Sequence["_Line"]) -> list[list["_Line"]]:
    """Its rows, if the page is a table that is stored from its foot up, a few cells at a time, as report writers do.

    Text that is stored in reading order goes up only to a column, or a cell, that lies further right.
    """
    boxes = pairwise(filter(None, (line.box(0) for line in lines)))
    rising = sum(box[1] > (before[1] + before[3]) / 2 and box[0] < before[0] + 1 for before, box in boxes)
    if rising < _FEWEST_RISING or not all(line.is_level for line in lines):
        return []
    rows = list(_rows(lines))
    # A diagram's labels are stored in no order either, but their rows are not alike.
    by_width = Counter[int]()
    for row in rows:
        by_width[len(row)] += sum(map(len, row)) * (len(row) > 2)
    return rows if 2 * max(by_width.values()) > sum(map(len, lines)) else []


def _rows(lines: Sequence["_Line"]) -> Iterator[list["_Line"]]:
    """Their cells as the eye takes them: from the top, and from the left."""
    cells = [(cell.box(0) or (0, 0, 0, 0), cell) for line in lines for cell in line.cells()]
    rows: list[list[tuple[Box, _Line]]] = []
    for box, cell in sorted(cells, key=lambda pair: -pair[0][1]):
        if not rows or rows[-1][0][0][1] - box[1] > (box[3] - box[1]) / 2:
            rows.append([])
        rows[-1].append((box, cell))
    return ([cell for _, cell in sorted(row, key=lambda pair: pair[0][0])] for row in rows)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class _Line:
    """Asking where a letter is takes time, so only those that matter are asked about."""

    def __init__(self, characters: pdfium.PdfTextPage, offset: int, text: str) -> None:
        self._characters, self._offset, self._text = characters.raw, offset, text
        self._page = characters
        self._boxes: dict[int, Box | None] = {}

    def __len__(self) -> int:
        return len(self._text)

    @property
    def is_level(self) -> bool:
        return self._letter(0) is not None

    def cells(self) -> Iterator["_Line"]:
        """A cell that lies further left may follow with no space at all."""
        edges = [0]
        for before, after in pairwise(at for at, char in enumerate(self._text) if char != " "):
            one, other = self.box(before), self.box(after)
            if one and other and abs(other[0] - one[2]) > (_CELL_GAP + (other[0] < one[2])) * (one[3] - one[1]) > 0:
                edges.append(after)
        for start, end in pairwise([*edges, len(self._text)]):
            yield _Line(self._page, self._offset + _length(self._text[:start]), self._text[start:end].rstrip())

    @property
    def size(self) -> float:
        """Of its first word, which a footnote's mark is not."""
        return self._height(word.start()) if (word := re.search(r"[^\W\d]", self._text)) else 0

    def box(self, at: int) -> Box | None:
        if at not in self._boxes:
            found = raw.FPDFText_GetLooseCharBox(self._characters, self._index(at), box := raw.FS_RECTF())
            self._boxes[at] = (box.left, box.bottom, box.right, box.top) if found else None
        return self._boxes[at]

    def as_laid_out(self, rules: Sequence[Box], reading: Reading) -> str:
        text = list(self._text)
        for at in self._between_cells():
            text[at] = CELLS
        for at in self._raised():
            text[at] = f"^{text[at]}"
        for struck in self._struck(rules):
            text[struck.start : struck.stop] = [" ", *[""] * (len(struck) - 1)]
            reading.left_out[STRUCK] += 1
        return "".join(text).strip()

    def _index(self, at: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._characters, self._offset + _length(self._text[:at])))

    def _letter(self, at: int) -> _Letter | None:
        """None for one that is turned, or that PDFium added."""
        index, x, y = self._index(at), ctypes.c_double(), ctypes.c_double()
        if not (box := self.box(at)) or box[3] <= box[1]:
            return None
        raw.FPDFText_GetCharOrigin(self._characters, index, x, y)
        level = abs(raw.FPDFText_GetCharAngle(self._characters, index) - 3.14) > 2.8  # Italics may count as turned.
        return _Letter(x.value, box[2], y.value, box[3] - box[1]) if level else None

    def _height(self, at: int) -> float:
        return box[3] - box[1] if (box := self.box(at)) else 0

    def _gap(self, at: int) -> float:
        before, after = self._letter(at - 1), self._letter(at + 1)
        return (after.left - before.right) / before.size if before and after else 0

    def _between_cells(self) -> list[int]:
        """PDFium gives one space for any gap, so the cells 12 and 500 would read as 12 500."""
        spaces = [found.start() for found in re.finditer(r"(?<=\d) (?=\d)", self._text)]
        if not (wide := [at for at in spaces if self._gap(at) > _CELL_GAP]):
            return []
        # In a justified line every space is as wide as the next.
        others = [self._gap(it.start()) for it in re.finditer(r"(?<=\S) (?=\S)", self._text) if it.start() not in wide]
        return [at for at in wide if not others or any(abs(gap / self._gap(at) - 1) > 0.3 for gap in others)]

    def _raised(self) -> Iterator[int]:
        """Or 10 to the power of 6 would read as 106, and so would 10 with footnote 6."""
        for number in re.finditer(r"[-−]?\d+", self._text):
            first, last = max(len(self._text[: number.start()].rstrip()) - 1, 0), number.end() - 1
            if self._rises(first, last):
                yield next(at for at in range(number.start(), last + 1) if self._rises(first, at))

    def _rises(self, start: int, end: int) -> bool:
        if self._height(end) >= 0.9 * self._height(start):
            return False
        low, high = self._letter(start), self._letter(end)
        return bool(low and high and 0.15 < (high.base - low.base) / low.size < 0.7)

    def _struck(self, rules: Sequence[Box]) -> Iterator[range]:
        """A rule through the middle of letters that starts and ends where they do. A chart's grid goes on past them."""
        if not rules or not (first := self._letter(0)):
            return
        crossing = [it for it in rules if 0.12 < ((it[1] + it[3]) / 2 - first.base) / first.size < 0.42]
        letters = [
            (at, it) for at, char in enumerate(self._text) if crossing and char != " " and (it := self._letter(at))
        ]
        done: set[int] = set()
        for left, _, right, _ in crossing:
            after = ((at, it) for at, it in letters if (it.left + it.right) / 2 > left)
            under = list(takewhile(lambda pair: (pair[1].left + pair[1].right) / 2 < right, after))  # noqa: B023
            if not under[1:] or max(under[0][1].left - left, right - under[-1][1].right) > first.size / 2:
                continue
            struck = range(under[0][0], under[-1][0] + 1)
            # A stray mark may lie within a word.
            beside = self._text[max(struck.start - 1, 0) : struck.start] + self._text[struck.stop : struck.stop + 1]
            if done.isdisjoint(struck) and not (len(beside) == 2 and beside.isalpha()):
                done.update(struck)
                yield struck
