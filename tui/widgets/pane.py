"""A seat's pane, and the roster that gives each seat one line where the panes do not fit."""

from collections.abc import Sequence

from rich.cells import cell_len

from plenum.core.engine.board import Line, Pane
from plenum.core.frozen import frozen
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Piece, Row, Spot, clipped, flat, option_ink, padded, width_of
from plenum.tui.drawing.wrapping import as_text, at_most, wrapped
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.page import Page

LEFT_OVER = 4
"""So few rows of an earlier turn are not worth showing above the latest."""
TAIL = 200
"""More of a reply than any roster line can show."""


@frozen
class Seat:
    pane: Pane
    key: str
    model: str
    from_start: bool = False
    """The latest turn is read from its headline down, not from its end."""


def standing(pane: Pane, doing: str) -> list[Piece]:
    if doing:
        return [(f"◐ {one_line(doing)}", "accent")]
    badge = flat(pane.badge)
    # Where the seat stands now is what a glance must catch.
    for at, span in [(at, span) for at, span in enumerate(pane.badge.spans) if span.colour is not None][-1:]:
        badge[at] = (f" {badge[at][0]} ", option_ink(span.colour or 0, "chip"))
    return badge or ([("absent", "bad")] if pane.absent else [])


class SeatPane(Page):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat.pane.lines, classes="framed")
        self.seat, self.doing = seat, ""
        self.headed = True
        """False while the roster above it shows its headline."""
        self._pinned: tuple[object, Sequence[Row]] = None, ()
        self._latest_turn = _latest_turn(seat.pane.lines)
        self._end_of: tuple[int | None] | None = None
        """The turn to whose end the person has gone. The pane rests there, and follows the next turn as usual."""
        self._mark()

    def take(self, seat: Seat) -> None:
        if seat != self.seat:
            self.seat, self._latest_turn = seat, _latest_turn(seat.pane.lines)
            self._mark()
            self.show(seat.pane.lines)
            self.repaint()

    def stream(self, doing: str, live: str) -> None:
        if doing != self.doing:
            self.doing = doing
            self._mark()
        if live != self.live:
            self.live = live
            self.redraw()

    def move_to(self, top: int) -> None:
        self._end_of = (self._latest_turn,) if top >= self.last_top else None
        super().move_to(top)

    def resting_top(self, last: int) -> int:
        top = self._reading_top(last)
        return max(top, last) if self._end_of == (self._latest_turn,) else top

    def _reading_top(self, last: int) -> int:
        """At rest the view starts with a whole line, not with the tail of one."""
        if not last:
            return 0
        if self.live:
            start = self.transcript.start_of(len(self.blocks)) + 1
            return start if last <= start <= last + LEFT_OVER else last
        if self._latest_turn is not None:
            start = self.transcript.start_of(self._latest_turn)
            if start <= last + LEFT_OVER and (start >= last or self.seat.from_start):
                return start
        block = self.rows[last].block
        cut = self.transcript.start_of(block) < last and block + 1 < len(self.blocks)
        return self.transcript.start_of(block + cut)

    def pinned(self) -> Sequence[Row]:
        pane, (width, height) = self.seat.pane, self.size
        key = pane.headline, pane.absent, self.headed, self._repeats, width, height, bool(self.live)
        if key != self._pinned[0]:
            self._pinned = key, self._headline(width - self.GUTTER, height)
        return self._pinned[1]

    def copied(self) -> str:
        return as_text(self.blocks[self.cursor.block :][:1] if self.cursor else self.blocks)

    def on_blur(self) -> None:
        if self.cursor and self.screen.focused is not self:
            self.cursor = None
            self.move_to(self.top)

    def _headline(self, width: int, height: int) -> list[Row]:
        pane = self.seat.pane
        if height < 2 or (self.live and height < 4) or not (pane.absent or pane.headline):
            return []
        if pane.absent:
            return at_most([("✗ Absent: ", "bad"), (one_line(pane.absent), "plain")], width, height - 1)
        if not self.headed or self._repeats:
            return []
        most = 2 if self.live else height
        rows = at_most([(one_line(pane.headline), "dim" if self.live else "strong")], width, most)
        return [*rows, Row()] if height >= 9 else rows

    @property
    def _repeats(self) -> bool:
        """A teammate's headline is often just its last line."""
        pane = self.seat.pane
        return bool(pane.lines) and pane.lines[-1].text == pane.headline and not self.live

    def _mark(self) -> None:
        seat = self.seat
        name = [(f"{seat.key} ", "key"), (one_line(seat.pane.seat), "strong"), (f" · {seat.model}", "dim")]
        self.entitle(name, standing(seat.pane, self.doing))
        self.set_class(bool(self.doing), "-running")
        self.set_class(bool(seat.pane.absent) and not self.doing, "-absent")


class Roster(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.panes: Sequence[SeatPane] = ()
        self.opened = ""
        self.left_out: set[str] = set()
        """The seats whose headlines do not fit."""
        self._height = 100

    def fit(self, height: int) -> None:
        if height != self._height:
            self._height, self._drawn_width = height, None

    def draw(self, width: int) -> Sequence[Row]:
        names = [one_line(each.seat.pane.seat) for each in self.panes]
        stands = [standing(each.seat.pane, each.doing) for each in self.panes]
        name_width = min(max(map(cell_len, names), default=0), 18)
        # A working seat may end its status with the time left, which means nothing once its unit is cut off.
        widths = [
            min(width_of(stand), 30 if each.doing else 20) for each, stand in zip(self.panes, stands, strict=True)
        ]
        stand_width = max(widths, default=0)
        entries, starts = list[list[Row]](), []
        for each, name, stand in zip(self.panes, names, stands, strict=True):
            pane = each.seat.pane
            opened = pane.seat == self.opened
            start = [
                ("▸" if opened else " ", "key"),
                (f"{each.seat.key} ", "key"),
                *padded([(name, "strong" if opened else "plain")], name_width),
                (" " * (1 + max(stand_width - width_of(stand), 0)), "plain"),
                *padded(stand, min(width_of(stand), stand_width)),
                ("  ", "plain"),
            ]
            starts.append(start)
            room = width - width_of(start)
            if each.live:
                words = (_last_words(each.live, room), "dim")
            elif pane.absent or pane.headline:
                words = (one_line(pane.absent), "bad") if pane.absent else (one_line(pane.headline), "plain")
            else:
                words = (one_line(pane.lines[-1].text) if pane.lines else "", "dim")
            said = (
                wrapped([words], room) if pane.headline and not (each.live or pane.absent) else [clipped([words], room)]
            )
            indent = [(" " * width_of(start), "plain")]
            entries.append([Row([*(indent if at else start), *row], (Spot(pane.seat),)) for at, row in enumerate(said)])
        # Half a headline misleads, so each is shown whole or left to its pane.
        spare, self.left_out = self._height - len(entries), set()
        for at, (rows, start) in enumerate(zip(entries, starts, strict=True)):
            if len(rows) - 1 <= spare:
                spare -= len(rows) - 1
            else:
                entries[at] = [Row([*start, ("…", "dim")], rows[0].spots)]
                self.left_out.add(self.panes[at].seat.pane.seat)
        return [row for rows in entries for row in rows]


def _latest_turn(lines: Sequence[Line]) -> int | None:
    return next((index for index in reversed(range(len(lines))) if lines[index].heading), None)


def _last_words(live: str, width: int) -> str:
    words = one_line(live[-TAIL:])
    if cell_len(words) <= width:
        return words
    words = words[-max(width, 1) :]
    while words and cell_len(words) >= width:
        words = words[1:]
    return f"…{words}"
