"""The middle of the room: the panes, the meter and the graph, placed as `placement` says."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from plenum.core.engine.activity import Activity
from plenum.core.engine.board import Board
from plenum.tui.drawing.placement import GRAPH, METER, ROSTER, Arrangement, placement, side_width
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.pane import Roster, Seat, SeatPane
from plenum.tui.widgets.side import GraphPanel, MeterPanel

FRAME = Size(3, 2)
"""What a frame's border and padding take."""


class Panels(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.panes: dict[str, SeatPane] = {}
        self.meter, self.graph, self.roster = MeterPanel(), GraphPanel(), Roster()
        self.arrangement = Arrangement((), (), "")
        self.places: Mapping[str, Region] = {}
        self._placement = _Placement()
        self._board: Board | None = None
        self._busy: object = None

    @property
    def layout(self) -> Layout:
        return self._placement

    @property
    def parts(self) -> dict[str, Canvas]:
        return {ROSTER: self.roster, **self.panes, METER: self.meter, GRAPH: self.graph}

    def compose(self) -> ComposeResult:
        yield from self.parts.values()

    def show(self, board: Board, seats: Sequence[Seat], spotlight: str | None) -> None:
        self._board, self._busy = board, None
        gone, self.panes = self.panes, {}
        for seat in seats:
            if pane := gone.pop(seat.pane.seat, None):
                pane.take(seat)
            else:
                pane = SeatPane(seat)
                if self.children:
                    self.mount(pane, before=self.meter)
            self.panes[seat.pane.seat] = pane
        for pane in gone.values():
            pane.remove()
        self.roster.panes = list(self.panes.values())
        self.meter.show(board.meter)
        old, first = self.arrangement, next(iter(self.panes), METER)
        opened = (spotlight or first) if spotlight != old.spotlight or old.opened not in self.parts else old.opened
        self._arrange(
            Arrangement(
                [pane.seat for pane in board.panes if not pane.aside],
                [pane.seat for pane in board.panes if pane.aside],
                old.opened if self.has_focus_within and old.opened in self.parts else opened,
                old.zoomed if old.zoomed in self.parts else None,
                spotlight,
            )
        )

    def stream(self, activities: Sequence[Activity]) -> None:
        """Once a frame. It costs next to nothing unless some activity has moved."""
        busy = [(activity, activity.version, activity.doing) for activity in activities]
        if busy == self._busy or not self._board:
            return
        self._busy = busy
        for name, pane in self.panes.items():
            own = [activity for activity in activities if activity.seat == name]
            texts = [] if self._board.hidden else [activity.text() for activity in own]
            pane.stream(own[-1].doing if own else "", "\n".join(filter(None, texts)))
        self.roster.redraw()
        numbers = {name: pane.seat.key for name, pane in self.panes.items()}
        self.graph.show(self._board.graph, frozenset(activity.key for activity in activities), numbers)

    def open(self, name: str) -> None:
        """Bring a part into view and give it the keys."""
        self._bring(name)
        self.screen.set_focus(self.parts[name], scroll_visible=False)

    def zoom(self) -> None:
        """Give all the space to the focused part, or take it back."""
        name = next((name for name, part in self.parts.items() if part is self.screen.focused), self.arrangement.opened)
        self._arrange(replace(self.arrangement, zoomed=None if self.arrangement.zoomed else name))
        self.open(name)

    def plan(self, size: Size) -> dict[str, Region]:
        meter = len(self.meter.rows_at(side_width(size.width) - FRAME.width)) + FRAME.height
        return placement(size, self.arrangement, max(meter, 7))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for name, part in self.parts.items():
            if part is event.widget and part is self.screen.focused:
                self._bring(name)

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        if event.canvas is self.roster:
            event.stop()
            self.open(event.ref)

    def _bring(self, name: str) -> None:
        if name in self.panes:
            self._arrange(replace(self.arrangement, opened=name, zoomed=self.arrangement.zoomed and name))
        elif name not in self.places:
            self._arrange(replace(self.arrangement, zoomed=name))

    def _arrange(self, arrangement: Arrangement) -> None:
        self.arrangement, self.roster.opened = arrangement, arrangement.opened
        self.roster.redraw()
        if self.is_mounted and self.plan(self.size) != self.places:
            # Textual arranges a widget's children afresh when one of them asks.
            self.meter.refresh(layout=True)


class _Placement(Layout):
    name = "seating"

    def arrange(self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True) -> ArrangeResult:
        assert isinstance(parent, Panels)
        parent.pre_layout(self)
        parent.places, parts = parent.plan(size), parent.parts
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, parts[name])
            for name, region in parent.places.items()
            if parts.get(name) in children
        ]
