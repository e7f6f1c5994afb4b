"""Cuts the diff into small pieces, and packs pieces into parts that fit a context."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from plenum.core.text.plain import one_line
from plenum.core.workflows.review.change.model import Change, FileChange

PIECE = 2_000
"""In characters, as all sizes here are."""
_LONGEST_ROW = 1_000
_GENERATED = re.compile(r"(\.(lock|svg|snap|map|min\.js|min\.css)|-lock\.(json|yaml)|(^|/)go\.sum)$|(^|/)vendor/")
_STATUS = {"whole": "the whole file", "added": "new file", "modified": "changed", "deleted": "deleted"}

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Piece:
    file: FileChange
    first: int
    last: int
    text: str

    @property
    def size(self) -> int:
        return len(self.text) + len(self.file.path) + 20


def pieces_of(change: Change) -> list[Piece]:
    """Generated and deleted files come last, so that a change that is too large loses them first."""
    files = sorted(change.files, key=lambda file: (bool(_GENERATED.search(file.path)), file.status == "deleted"))
    return [piece for file in files for piece in _cut(file)]


def packed(items: Sequence[T], size_of: Callable[[T], int], room: int, most: int | None = None) -> list[list[T]]:
    """In order. An item that is larger than the room goes alone."""
    parts: list[list[T]] = []
    left = 0
    for item in items:
        if not parts or size_of(item) > left or len(parts[-1]) == most:
            parts.append([])
            left = room
        parts[-1].append(item)
        left -= size_of(item)
    return parts


def rendered(pieces: Sequence[Piece]) -> str:
    """Every row of a file starts with its gutter, so nothing in a file can pass for a heading."""
    rows, file = [], None
    for piece in pieces:
        if piece.file is not file:
            file = piece.file
            rows.append(f"\n=== {one_line(file.path)} ({described(file)})")
        rows.append(piece.text)
    return "\n".join(rows).strip("\n")


def described(file: FileChange) -> str:
    status = f"renamed from {one_line(file.was)}" if file.was else _STATUS[file.status]
    return f"{status}, {file.note}" if file.note else status


def _cut(file: FileChange) -> Iterator[Piece]:
    rows = []
    for index, hunk in enumerate(file.hunks):
        rows += [(hunk.start, "  ...")] if index else []
        for mark, number, text in hunk.rows():
            gutter = f"{'' if mark == '-' else number:>5} {mark} "
            starts = range(0, len(text) or 1, _LONGEST_ROW)
            rows += [(number, gutter + text[at : at + _LONGEST_ROW]) for at in starts]
    for part in packed(rows or [(1, "")], lambda row: len(row[1]) + 1, PIECE):
        yield Piece(file, part[0][0], part[-1][0], "\n".join(text for _, text in part))
