"""The steps and acts of a run, to pick one to look at."""

from collections.abc import Callable, Sequence

from textual.widget import Widget

from plenum.core.engine.board import Span, line
from plenum.core.engine.log import Moment
from plenum.tui.drawing.rows import Spot
from plenum.tui.screens.dialog import Dialog, Reading
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint


class TimelineDialog(Dialog):
    def __init__(self, moments: Sequence[Moment], place: int, look_at: Callable[[int], None]) -> None:
        super().__init__("Timeline")
        lines = [
            line(
                Span(f"{'▸' if index == place else ' '}{index + 1:>3}  {moment.at:%H:%M}  ", "dim"),
                Span(f"◇ {moment.by} {moment.label}", "warn") if moment.by else Span(f"● {moment.label}"),
                ref=str(index),
                hang=15,
            )
            for index, moment in enumerate(moments)
        ]
        self._page, self._look_at = Reading(lines), look_at
        self._page.cursor = Spot(str(place), place)

    def parts(self) -> Sequence[Widget]:
        return [self._page]

    def hints(self) -> list[Hint]:
        return [("down", "↑↓", "Choose"), ("open", "enter", "Look at the room as it stood")]

    def on_mount(self) -> None:
        if cursor := self._page.cursor:
            self.call_after_refresh(self._page.point_at, cursor)

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        self.action_close()
        self._look_at(int(event.ref))

    def action_down(self) -> None:
        self._page.action_move(1)

    def action_open(self) -> None:
        self._page.action_open()
