"""The two panels beside the seats: the meter and the graph."""

from collections.abc import Mapping, Sequence

from textual import events

from plenum.core.engine.board import METER, Meter, Node
from plenum.core.text.plain import one_line
from plenum.tui.drawing.graph import CRITICAL, MARKS, graph_rows
from plenum.tui.drawing.meter import meter_rows
from plenum.tui.drawing.rows import Row
from plenum.tui.widgets.scroller import Scroller


class MeterPanel(Scroller):
    def __init__(self) -> None:
        super().__init__(classes="framed")
        self.meter: Meter | None = None

    def show(self, meter: Meter) -> None:
        if meter != self.meter:
            self.meter, self.cursor = meter, None
            # The rows may be cut short, and bad news must not be what is cut.
            alarms = [(one_line(span.text).strip("· "), "bad") for span in meter.brief.spans[1:] if span.tone == "bad"]
            self.entitle([(one_line(meter.title), "strong")], alarms[:1])
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        return meter_rows(self.meter, width) if self.meter else ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return True

    def action_open(self) -> None:
        self.post_message(self.Opened(self, self.cursor.ref if self.cursor else METER))

    def on_click(self, event: events.Click) -> None:
        if not self.spot_under(event):
            self.post_message(self.Opened(self, METER))


class GraphPanel(Scroller):
    def __init__(self) -> None:
        super().__init__(classes="framed")
        self._graph: tuple[Sequence[Node], frozenset[str], Mapping[str, str]] = (), frozenset(), {}

    def show(self, nodes: Sequence[Node], running: frozenset[str], numbers: Mapping[str, str]) -> None:
        if (nodes, running, numbers) == self._graph:
            return
        self._graph = nodes, running, numbers
        if self.cursor and all(node.ref != self.cursor.ref for node in nodes):
            self.cursor = None
        done = f"{sum(node.state == 'done' for node in nodes)}/{len(nodes)}"
        legend = [(CRITICAL, "warn"), (" critical  ", "dim")] if any(node.critical for node in nodes) else []
        self.entitle([("Graph", "strong")], [*legend, (done, "dim")])
        self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        return graph_rows(*self._graph, width)

    def resting_top(self, last: int) -> int:
        """The work in hand stays in view."""
        for state in "running", "due":
            for at, row in enumerate(self.rows):
                if MARKS[state] in row.pieces:
                    return min(max(at - self.window // 2, 0), last)
        return last if any(node.state == "done" for node in self._graph[0]) else 0

    def on_blur(self) -> None:
        if self.screen.focused is not self:
            self.cursor, self.following = None, True
