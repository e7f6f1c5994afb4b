"""A row of the screen: pieces of text in named inks, and the spots on it that open something."""

from collections.abc import Iterable, Sequence
from dataclasses import field

from rich.cells import cell_len, set_cell_size

from plenum.core.engine.board import Line, Span
from plenum.core.frozen import frozen
from plenum.core.text.plain import printable
from plenum.tui.themes import OPTION_COLOURS

Piece = tuple[str, str]
"""Text that is safe to print, and the name of its ink."""


@frozen
class Spot:
    """The rows of one wrapped line have equal spots."""

    ref: str
    block: int = 0
    start: int = field(default=0, compare=False)
    end: int = field(default=10_000, compare=False)


@frozen
class Row:
    pieces: Sequence[Piece] = ()
    spots: Sequence[Spot] = ()
    block: int = 0
    """Which block it was wrapped from, so that a reader's place survives a change of width."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)


def option_ink(colour: int, kind: str = "option") -> str:
    return f"{kind}{colour % OPTION_COLOURS}"


def ink_of(span: Span) -> str:
    if span.colour is None:
        return span.tone
    return option_ink(span.colour, "strong" if span.tone == "strong" else "option")


def pieces_of(line: Line) -> list[Piece]:
    return [(printable(span.text).replace("\t", "    "), ink_of(span)) for span in line.spans]


def flat(line: Line) -> list[Piece]:
    """For a place that has one row."""
    return [(text.replace("\n", " "), ink) for text, ink in pieces_of(line)]


def width_of(pieces: Iterable[Piece]) -> int:
    return sum(cell_len(text) for text, _ in pieces)


def clipped(pieces: Sequence[Piece], width: int) -> list[Piece]:
    """What fits, with an ellipsis if anything is left out."""
    if width_of(pieces) <= width:
        return list(pieces)
    kept, room = list[Piece](), width - 1
    for text, ink in pieces if width > 0 else ():
        if cell_len(text) > room:
            return [*kept, (set_cell_size(text, room).rstrip() + "…", ink)]
        kept.append((text, ink))
        room -= cell_len(text)
    return kept


def padded(pieces: Sequence[Piece], width: int) -> list[Piece]:
    kept = clipped(pieces, width)
    return [*kept, (" " * (width - width_of(kept)), "plain")]


def apart(left: Sequence[Piece], right: Sequence[Piece], width: int) -> list[Piece]:
    """One at each end. The left gives way."""
    right = clipped(right, width)
    return [*padded(left, width - width_of(right) - 2), ("  ", "plain"), *right] if right else clipped(left, width)
