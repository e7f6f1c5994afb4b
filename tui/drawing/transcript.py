"""The rows of a text that grows at its end. Only what is new is wrapped."""

from collections.abc import Sequence

from plenum.core.engine.board import Line, Table
from plenum.core.text.plain import printable
from plenum.tui.drawing.rows import Row
from plenum.tui.drawing.wrapping import block_rows, breaks

CARET = "▌"


class Transcript:
    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._width = 0
        self._blocks: Sequence[Line | Table] = ()
        self._starts = [0]
        """The first row of each block, and then that of the live text."""
        self._settled, self._settled_rows = "", 0
        """The start of the live text, whose rows can no longer change."""

    def rows(self, blocks: Sequence[Line | Table], live: str, width: int) -> list[Row]:
        """The same list each time, changed in place."""
        if blocks is not self._blocks or width != self._width:
            self._wrap_blocks(blocks, width)
        live = printable(live).replace("\t", "    ")
        if not live.startswith(self._settled):
            self._settled, self._settled_rows = "", 0
        del self._rows[self._starts[-1] + self._settled_rows :]
        if live:
            self._wrap_live(live)
        return self._rows

    def start_of(self, block: int) -> int:
        return self._starts[block]

    def _wrap_blocks(self, blocks: Sequence[Line | Table], width: int) -> None:
        same = 0
        if width == self._width:
            for old, new in zip(self._blocks, blocks, strict=False):
                if old != new:
                    break
                same += 1
        del self._starts[same + 1 :], self._rows[self._starts[same] :]
        for index in range(same, len(blocks)):
            self._rows += block_rows(blocks[index], width, index)
            self._starts.append(len(self._rows))
        self._blocks, self._width, self._settled, self._settled_rows = blocks, width, "", 0

    def _wrap_live(self, live: str) -> None:
        index, tail = len(self._blocks), live[len(self._settled) :]
        if self._blocks and not self._settled_rows:
            self._rows.append(Row(block=index))
        spans = list(breaks(tail, self._width - len(CARET)))
        self._rows += [Row([(tail[start:end], "plain")], block=index) for start, end in spans]
        self._rows[-1] = Row([*self._rows[-1].pieces, (CARET, "accent")], block=index)
        if len(spans) > 2:
            self._settled += tail[: spans[-2][0]]
            self._settled_rows = len(self._rows) - 2 - self._starts[-1]
