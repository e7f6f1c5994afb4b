"""Wraps lines and tables to a width, counted in terminal cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from plenum.core.engine.board import Line, Table
from plenum.core.text.plain import printable
from plenum.tui.drawing.rows import Piece, Row, Spot, clipped, padded, pieces_of, width_of

# A mark stays with the word that it marks.
_WORD = re.compile(r"( *)((?:[✓✗!·] )?[^ \n]+|\n)")
GAP = 2


def breaks(text: str, width: int, hang: int = 0) -> Iterator[tuple[int, int]]:
    """Where each row starts and ends. Text added at the end can change only the last two rows."""
    start = end = used = 0
    room = max(width, 2)
    rest = max(width - hang, 2)
    for found in _WORD.finditer(text):
        spaces, word = found.groups()
        if word == "\n":
            yield start, end
            start, end, used, room = found.end(), found.end(), 0, rest
            continue
        size = len(word) if word.isascii() else cell_len(word)
        used += len(spaces)
        at = found.start(2)
        if used + size > room and (size <= rest or room - used < 2):
            if end > start:
                yield start, end
                room = rest
            start, used = at, 0
        # A word longer than a row, as a sentence of Chinese is, fills the row that it starts on.
        while used + size > room:
            head = chop_cells(word[: 16 * room], room - used)[0] or word[0]
            at += len(head)
            yield start, at
            word, size = word[len(head) :], size - cell_len(head)
            start, used, room = at, 0, rest
        end, used = found.end(), used + size
    yield start, end


def wrapped(pieces: Sequence[Piece], width: int, hang: int = 0) -> list[list[Piece]]:
    hang = min(hang, width // 2)
    rows = list[list[Piece]]()
    for start, end in breaks("".join(text for text, _ in pieces), width, hang):
        row, at = [(" " * hang, "plain")] if rows and hang else [], 0
        for text, ink in pieces:
            if part := text[max(start - at, 0) : max(end - at, 0)]:
                row.append((part, ink))
            at += len(text)
        rows.append(row)
    return rows


def at_most(pieces: Sequence[Piece], width: int, height: int) -> list[Row]:
    rows = wrapped(pieces, width)
    if len(rows) > height:
        rows[height - 1 :] = [clipped([*rows[height - 1], (" ", "plain"), *rows[height], ("…", "dim")], width)]
    return [Row(row) for row in rows]


def block_rows(block: Line | Table, width: int, index: int = 0) -> list[Row]:
    if isinstance(block, Table):
        return _table_rows(block, width, index)
    rows = wrapped(pieces_of(block), width, block.hang)
    if block.heading:
        rows = [[(text, "key" if ink == "strong" else ink) for text, ink in row] for row in rows]
        if (spare := width - width_of(rows[-1]) - 1) > 0:
            rows[-1].append((" " + "─" * spare, "rule"))
    spots = (Spot(block.ref, index),) if block.ref else ()
    return [Row(row, spots, index) for row in rows]


def spaced(blocks: Sequence[Line | Table]) -> list[Line | Table]:
    """With an empty line above each heading, for a page that has the room."""
    airy = list[Line | Table]()
    for block in blocks:
        if isinstance(block, Line) and block.heading and airy and airy[-1] != Line():
            airy.append(Line())
        airy.append(block)
    return airy


def as_text(blocks: Sequence[Line | Table]) -> str:
    """For the clipboard: unwrapped, with tabs between a table's cells."""
    lines = list[str]()
    for block in blocks:
        rows = [block.header, *block.rows] if isinstance(block, Table) else [(block,)]
        lines += ["\t".join(cell.text for cell in row) for row in rows]
    return printable("\n".join(lines))


def _table_rows(table: Table, width: int, index: int) -> list[Row]:
    headed = any(cell.text for cell in table.header)
    lines = [table.header, *table.rows] if headed else list(table.rows)
    cells = [[pieces_of(cell) for cell in line] for line in lines]
    if headed:
        cells[0] = [[(text, "dim" if ink == "plain" else ink) for text, ink in cell] for cell in cells[0]]
    widths = [max(2, *(width_of(cell or ()) for cell in column)) for column in zip_longest(*cells)]
    widths = [min(each, width) for each in widths]
    gap = GAP if len(widths) * 6 <= width else 1
    while sum(widths) + gap * (len(widths) - 1) > width and max(widths) > 2:
        widths[widths.index(max(widths))] -= 1
    rows = list[Row]()
    for number, (line, row) in enumerate(zip(lines, cells, strict=True)):
        ref = next((cell.ref for cell in line if cell.ref), None)
        spots = (Spot(ref, index),) if ref else ()
        for parts in zip_longest(*(wrapped(cell, each) for cell, each in zip(row, widths, strict=False))):
            pieces = [p for part, each in zip(parts, widths, strict=False) for p in padded(part or (), each + gap)]
            rows.append(Row(pieces, spots, index))
        if headed and number == 0:
            rows.append(Row([((" " * gap).join("─" * each for each in widths), "rule")], block=index))
    return rows
