"""The view that is arranged by choice, and the lines below either view that say where things stand."""

from collections.abc import Sequence

from rich.cells import cell_len

from plenum.core.engine.board import Card, Details, Line, Span, line
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Row, option_ink
from plenum.tui.drawing.wrapping import block_rows
from plenum.tui.widgets.canvas import BLANK, Canvas, Shown
from plenum.tui.widgets.page import Page


class WholeLines(Page):
    """At rest it ends with a whole line, since half a sentence misleads."""

    def view(self) -> list[Shown]:
        shown, rows, end = super().view(), self.rows, self.top + self.window
        if self.following and end < len(rows) and rows[end].block != rows[self.top].block:
            return [(BLANK if row.block == rows[end].block else row, spot, mark) for row, spot, mark in shown]
        return shown

    def height_at(self, width: int) -> int:
        return sum(len(block_rows(block, width - self.GUTTER)) for block in self.blocks)


class CardPanel(WholeLines):
    def __init__(self, card: Card) -> None:
        super().__init__(classes="framed")
        self.card = card
        self.take(card)

    def take(self, card: Card) -> None:
        self.card = card
        self.set_class(bool(card.tag), "-marked")
        self.show(card.lines)
        self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        """A name that the border cannot hold goes inside, whole."""
        choice, tag = self.card.choice, one_line(self.card.tag)
        chip, name = (f" {one_line(choice.id)} ", option_ink(choice.colour, "chip")), one_line(choice.name)
        fits = cell_len(f"{chip[0]} {name}") + (len(tag) + 3 if tag else 0) <= width - 2
        self.entitle([chip, (f" {name}" * fits, option_ink(choice.colour, "strong"))], [(tag, "strong")] * bool(tag))
        heading = [] if fits else block_rows(line(Span(name, "strong", choice.colour)), width)
        return [*heading, *super().draw(width)]


class PagePanel(WholeLines):
    def __init__(self) -> None:
        super().__init__(classes="framed")

    def take(self, page: Details | None) -> None:
        if page:
            self.entitle([(one_line(page.title), "strong")])
        self.show(page.blocks if page else ())


class StandingBar(Canvas):
    """As many whole lines as a screen of this height can spare. A click opens one."""

    def __init__(self) -> None:
        super().__init__()
        self._shown_for: tuple[Sequence[Line], int] = (), 0

    def show(self, lines: Sequence[Line], height: int) -> None:
        self.display = bool(lines)
        if (lines, height) != self._shown_for:
            self._shown_for = lines, height
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        lines, height = self._shown_for
        rows: list[Row] = []
        for index, each in enumerate(lines):
            more = block_rows(each, width, index)
            if len(rows) + len(more) <= height or index == 0:
                rows += more[:height]
        return rows
