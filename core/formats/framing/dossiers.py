"""Tells the entries that give one seat files of its own from those that are evidence for all."""

import re
from collections.abc import Callable

from plenum.core.formats.framing.items import SEAT_MARK, Item, comma_list
from plenum.core.formats.framing.outline import BULLET


def seat_and_files(item: Item, exists: Callable[[str], object]) -> tuple[str, list[Item]]:
    """From `cost=a.md`, `cost: a.md, b.md`, or `cost` with its files below it or in a table's next cell."""
    mark = SEAT_MARK.match(item.text) or SEAT_MARK.fullmatch(f"{item.text}:")
    if not mark:
        return "", []
    if rest := item.text[mark.end() :].strip():
        rows = [(item.line, rest)]
    else:
        rows = [(line.number, _entry(line.text)) for line in item.below if line.text.strip()]
    files = [
        Item(part, number)
        for number, row in rows
        for part in ([row] if exists(row) or re.search(r" [-–—] |: ", row) else comma_list(row, "files"))
    ]
    return mark["seat"].strip(), files


def _entry(row: str) -> str:
    if bullet := BULLET.match(row):
        return row[bullet.end() :]
    column = SEAT_MARK.match(row.strip())
    return row.strip()[column.end() if column else 0 :].strip()
