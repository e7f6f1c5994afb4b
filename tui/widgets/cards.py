"""The view that is arranged by choice, and the lines below either view that say where things stand."""

from collections.abc import Mapping, Sequence

from plenum.core.engine.board import Card, Choice, Details, Line, Span, line
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Piece, Row, Spot, clipped, option_ink, width_of
from plenum.tui.drawing.wrapping import block_rows
from plenum.tui.widgets.canvas import BLANK, Canvas, Shown
from plenum.tui.widgets.page import Page
from plenum.tui.widgets.scroller import Scroller


class WholeLines(Page):
    """At rest it ends with a whole line, since half a sentence misleads."""

    def view(self) -> list[Shown]:
        shown, rows, end = super().view(), self.rows, self.top + self.window
        if (
            self.following
            and end < len(rows)
            and rows[end].block != rows[self.top].block
            and isinstance(self.blocks[rows[end].block], Line)
        ):
            cut = [at for at, (row, _, _) in enumerate(shown) if row.block == rows[end].block and row is not BLANK]
            more = Row([(f"… {len(self.blocks) - rows[end].block} more", "dim")])
            for at in cut:
                shown[at] = more if at == cut[0] else BLANK, None, shown[at][2]
        return shown

    def height_at(self, width: int) -> int:
        return sum(len(block_rows(block, width - self.GUTTER)) for block in self.blocks)


class CardPanel(WholeLines):
    def __init__(self, card: Card) -> None:
        super().__init__(classes="framed")
        self.card = card
        self.take(card)

    def take(self, card: Card) -> None:
        self.card, choice = card, card.choice
        chip = f" {one_line(choice.id)} ", option_ink(choice.colour, "chip")
        self.entitle([chip], [(one_line(card.tag), "strong")] * bool(card.tag))
        self.set_class(bool(card.tag), "-marked")
        self.show((line(Span(one_line(choice.name), "strong", choice.colour)), *card.lines))

    def draw(self, width: int) -> Sequence[Row]:
        """With a row between its points, if it has the room."""
        rows, airy = super().draw(width), list[Row]()
        for before, row in zip([None, *rows], rows, strict=False):
            parted = before and before.block != row.block and self.card.lines[row.block - 1].hang
            airy += [Row(block=row.block), row] if parted else [row]
        return airy if len(airy) <= self.size.height else rows

    @property
    def gaps(self) -> int:
        return sum(bool(each.hang) for each in self.card.lines)

    def on_resize(self) -> None:
        self.redraw()


class OtherCards(Scroller):
    """A line that names the cards for which there is no room. Enter or a click opens one."""

    def __init__(self) -> None:
        super().__init__()
        self._choices: Mapping[str, Choice] = {}

    def show(self, choices: Mapping[str, Choice]) -> None:
        if choices != self._choices:
            self._choices, self.cursor = choices, None
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        pieces: list[Piece] = [(" Also ", "dim")]
        share, spots = (width - width_of(pieces)) // max(len(self._choices), 1), []
        for ref, choice in self._choices.items():
            start = width_of(pieces)
            chip = f" {one_line(choice.id)} ", option_ink(choice.colour, "chip")
            name = clipped([(f" {one_line(choice.name)}", "plain")], share - width_of([chip]) - 1) if share > 11 else []
            pieces += [chip, *name, (" ", "plain")]
            spots.append(Spot(ref, start=start, end=width_of(pieces) - 1))
        return [Row(pieces, tuple(spots))]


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
        by_label: dict[str, list[Row]] = {}
        for index, each in enumerate(lines):
            # The second says what has just happened, which is worth a row of the cards'.
            spare = height + (index == 1 and height > 1)
            if len(rows := block_rows(each, width, index)) <= spare or index == 0:
                by_label.setdefault(each.spans[0].text, []).extend(rows[:spare])
                height -= len(rows)
        return [row for rows in by_label.values() for row in rows]
