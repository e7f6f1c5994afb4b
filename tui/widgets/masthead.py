"""The top of the room: the question, the stage, who sits, what it has cost, and the options."""

from collections.abc import Sequence
from dataclasses import dataclass

from plenum.core.board import Choice, Line
from plenum.core.plain import one_line
from plenum.tui.drawing.rows import Piece, Row, apart, clipped, flat, option_ink, width_of
from plenum.tui.drawing.wrapping import at_most
from plenum.tui.widgets.canvas import Canvas

TITLE_ROOM = 24


@dataclass(frozen=True)
class Heading:
    title: str
    question: str = ""
    stage: str = ""
    facts: Sequence[Piece] = ()
    """The most important first. The last are dropped where they do not fit."""
    choices: Sequence[Choice] = ()
    brief: Line = Line()
    """The meter in one line, for when it is out of sight."""


class Masthead(Canvas):
    def __init__(self, heading: Heading) -> None:
        super().__init__()
        self.heading = heading

    def show(self, heading: Heading) -> None:
        if heading != self.heading:
            self.heading = heading
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        heading, lines = self.heading, 1 if self.app.size.height < 30 else 2
        title, question = one_line(heading.title), one_line(heading.question)
        rows = [Row(self._first_row(title, width))]
        if question and (question != title or title not in rows[0].text):
            rows += at_most([(question, "plain")], width, 2 if len(heading.choices) < 6 else lines)
        rows += _legend(heading.choices, width, lines)
        return [*rows, Row(clipped(flat(heading.brief), width))] if heading.brief.spans else rows

    def _first_row(self, title: str, width: int) -> list[Piece]:
        right = [(f" {one_line(self.heading.stage)} ", "chip")] if self.heading.stage else []
        room = width - min(width_of([(title, "")]), max(TITLE_ROOM, width // 3)) - 2
        for text, ink in self.heading.facts:
            if width_of([*right, (text, ink)]) + 2 <= room:
                right.append((f"  {text}", ink))
        return apart([(title, "strong")], right, width)


def _legend(choices: Sequence[Choice], width: int, lines: int) -> list[Row]:
    """The longest names are cut first, until every option has its place."""
    for longest in range(min(width - 6, 60), -1, -1):
        rows: list[list[Piece]] = [[]]
        for choice in choices:
            name = clipped([(one_line(choice.name), option_ink(choice.colour))], longest)
            item = [(f" {one_line(choice.id)} ", option_ink(choice.colour, "chip")), (" ", "plain"), *name]
            if rows[-1] and width_of([*rows[-1], *item]) > width:
                rows.append([])
            rows[-1] += [*item, ("  " if longest else "", "plain")]
        if len(rows) <= (lines if longest > 10 else 2):
            return [Row(row) for row in rows if row]
    return []
