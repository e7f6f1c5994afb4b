"""Lines and tables to read: a page that scrolls, and a note that does not."""

from collections.abc import Sequence

from plenum.core.engine.board import Line, Table
from plenum.tui.drawing.rows import Row
from plenum.tui.drawing.transcript import Transcript
from plenum.tui.drawing.wrapping import as_text, block_rows
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.scroller import Scroller


class Page(Scroller):
    def __init__(self, blocks: Sequence[Line | Table] = (), id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id, classes)
        self.blocks, self.live = blocks, ""
        self.transcript = Transcript()

    def show(self, blocks: Sequence[Line | Table]) -> None:
        if blocks != self.blocks:
            self.blocks = blocks
            if self.cursor and not any(_holds(block, self.cursor.ref) for block in blocks[self.cursor.block :][:1]):
                self.cursor = None
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        return self.transcript.rows(self.blocks, self.live, width)

    def copied(self) -> str:
        return as_text(self.blocks)


class Menu(Page):
    """A page whose lines are choices. One of them is always marked."""

    @property
    def shows_cursor(self) -> bool:
        return True


class Note(Canvas):
    def __init__(self, *lines: Line, id: str | None = None) -> None:
        super().__init__(id)
        self.lines = lines

    def show(self, *lines: Line) -> None:
        if lines != self.lines:
            self.lines = lines
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        return [row for index, line in enumerate(self.lines) for row in block_rows(line, width, index)]


class NoticeBar(Note):
    """What the person should know now. It keeps a row even when it is empty, so that the room does not jump."""

    def draw(self, width: int) -> Sequence[Row]:
        return super().draw(width) or [Row()]


def _holds(block: Line | Table, ref: str) -> bool:
    lines = [cell for row in block.rows for cell in row] if isinstance(block, Table) else [block]
    return any(line.ref == ref for line in lines)
