"""The top of the room: the question, the stage, who sits, what it has cost, and the options."""

from collections.abc import Sequence

from plenum.core.engine.board import Choice, Line
from plenum.core.frozen import frozen
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Piece, Row, apart, clipped, flat, option_ink, padded, width_of
from plenum.tui.drawing.wrapping import at_most
from plenum.tui.widgets.canvas import Canvas

TITLE_ROOM = 24


@frozen
class Heading:
    title: str
    question: str = ""
    stage: str = ""
    facts: Sequence[Piece] = ()
    """The most important first. Those that do not fit beside the title go where there is room."""
    choices: Sequence[Choice] = ()
    brief: Line = Line()
    """The meter in one line, for when it is out of sight."""


class TopBar(Canvas):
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
        right = [(f" {one_line(heading.stage)} ", "chip")] if heading.stage else []
        room = width - min(width_of([(title, "")]), max(TITLE_ROOM, width // 3)) - 2
        facts = [(f"  {text}", ink) for text, ink in heading.facts]
        while facts and width_of([*right, facts[0]]) <= room:
            right.append(facts.pop(0))
        rows = [Row(apart([(title, "strong")], right, width))]
        if question == title and title not in rows[0].text:
            title = "Plenum"
            rows = [Row(apart([(title, "dim")], right, width))]
        if question and question != title:
            rows += at_most([(question, "plain")], width, 2 if len(heading.choices) < 6 else lines)
        rows += _legend(heading.choices, width, lines)
        rows += [Row(clipped(flat(heading.brief), width))] if heading.brief.spans else []
        if facts:
            free = next((at for at, row in enumerate(rows) if width_of([*row.pieces, *facts]) <= width), len(rows))
            if not rows[free:] and lines == 1 and all(ink == "dim" for _, ink in facts):
                return rows
            left = rows[free].pieces if rows[free:] else ()
            rows[free : free + 1] = [Row([*padded(left, max(width - width_of(facts), 0)), *facts])]
        return rows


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
