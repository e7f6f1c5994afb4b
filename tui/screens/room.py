"""The room: it draws any workflow's board, and lets the person look around. It changes nothing."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from plenum.core.engine.board import METER, OUTCOME, Board, Details, Line
from plenum.core.engine.run import Run
from plenum.core.engine.spend import dollars
from plenum.core.engine.workflow import Viewer
from plenum.core.journal.events import StepBegan, TurnFailed, TurnFinished
from plenum.core.text.plain import counted, one_line
from plenum.tui.drawing import placement
from plenum.tui.drawing.rows import Piece
from plenum.tui.screens.base import BaseScreen
from plenum.tui.screens.dialog import Dialog, answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.cards import StandingBar
from plenum.tui.widgets.page import NoticeBar
from plenum.tui.widgets.pane import Seat
from plenum.tui.widgets.panels import Panels
from plenum.tui.widgets.scroller import Scroller
from plenum.tui.widgets.top_bar import Heading, TopBar


class Room(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"seat('{key}')", show=False, priority=True) for key in "123456789"),
        Binding("up,down,left,right,pageup,pagedown", "take_up", show=False),
    ]

    def __init__(self, run: Run, viewer: Viewer = "chair") -> None:
        super().__init__()
        self.run, self.viewer = run, viewer
        """The run in view."""
        self.board: Board = run.view(viewer).board()
        self.top_bar, self.panels, self.notice_bar = TopBar(Heading("")), Panels(), NoticeBar()
        self.standing_bar = StandingBar()
        self.panels.by_choice, self._finished = viewer != "chair" and bool(self.board.cards), False
        self.reply = Line()
        """The answer to what the person last did."""
        self._seated: list[Piece] = []
        self._graph_hint = ""

    def compose(self) -> ComposeResult:
        self.redraw()
        yield self.top_bar
        yield self.panels
        yield self.standing_bar
        yield from self.compose_foot()
        yield self.keybar

    def compose_foot(self) -> ComposeResult:
        yield self.notice_bar

    def redraw(self) -> None:
        """After the run has changed."""
        run = self.run
        self.board = board = run.view(self.viewer).board()
        numbers = {seat: str(number) for number, seat in enumerate(run.workflow.seats(), 1) if number < 10}
        speakers = self.speakers()
        seats = [
            Seat(pane, numbers.get(pane.seat, "0"), _short(run.model_of(pane.seat)), bool(board.cards) or not speakers)
            for pane in board.panes
        ]
        # While the voters have nothing to show, what an aside has is all there is to read.
        quiet = board.hidden or not speakers
        alone = (
            pane.seat
            for pane in board.panes
            if ({pane.seat} == speakers and (pane.aside or board.cards)) or (pane.aside and quiet and pane.lines)
        )
        self.panels.show(board, seats, next(alone, None))
        if board.finished and not self._finished:
            self.panels.turn_to(by_choice=True)
        elif not board.cards and (not board.page or (self._finished and not board.finished)):
            self.panels.turn_to(by_choice=False)
        self._finished = board.finished
        self._seated = _seated(run, board)
        self.frame()
        if isinstance(dialog := self.app.screen_stack[-1], Dialog):
            dialog.reload()

    def frame(self) -> None:
        """What may change with no event."""
        self.panels.stream(())
        self.show_margins()

    def show_margins(self) -> None:
        board, panels = self.board, self.panels
        hidden = panels.arrangement.zoomed not in (None, placement.METER) or not placement.side_width(
            self.app.size.width
        )
        brief = board.meter.brief if hidden and not board.standing else Line()
        legend = () if panels.by_choice and not panels.arrangement.zoomed else board.choices
        self.top_bar.show(Heading(board.title, board.question, self.stage(), self.facts(), legend, brief))
        spare = (self.app.size.height - (10 if panels.by_choice else 14)) // 3
        self.standing_bar.show(board.standing, min(max(spare, 2), 9))
        away = panels.places and placement.GRAPH not in panels.places
        if (hint := f"{self.plenum.key_for('graph')} graph" if away else "") != self._graph_hint:
            self._graph_hint, panels.meter.border_subtitle = hint, Content(hint)
        self.notice_bar.show(*(each for each in self.notices() if each.spans))
        self.show_keys()

    def stage(self) -> str:
        return self.board.stage

    def facts(self) -> list[Piece]:
        spend, budget = self.run.spend, self.run.caps.budget
        cost = dollars(spend.cost) + ("" if budget is None else f" / {dollars(budget).removesuffix('.00')}")
        cost = f"AI {cost}" if spend.cost is None else cost
        near = budget is not None and spend.known_cost > 0.8 * budget
        return [(cost, "warn" if near else "plain"), *self._seated]

    def notices(self) -> list[Line]:
        return [self.reply, self.board.notice]

    def speakers(self) -> set[str]:
        """The seats that took turns in the latest step that had any."""
        seats = set[str]()
        for entry in reversed(self.run.standing):
            if isinstance(entry.event, StepBegan) and seats:
                break
            if isinstance(entry.event, TurnFinished | TurnFailed):
                seats.add(entry.event.seat)
        return seats

    def tell(self, text: str, bad: bool = False) -> None:
        self.reply = answer(text, bad)
        self.show_margins()

    def details(self, ref: str) -> Details | None:
        return self.run.view(self.viewer).details(ref)

    def looking(self) -> Mapping[str, str]:
        """The actions that only look."""
        zoom = "Unzoom" if self.panels.arrangement.zoomed else "Zoom"
        aside = {"aside": ""} if self.panels.arrangement.asides else {}
        other = "By option" if self.board.cards else "Result" if self.board.page else None
        view = {"view": "By seat" if self.panels.by_choice else other} if other else {}
        return {
            **view,
            "zoom": zoom,
            "meter": "Meter",
            "timeline": "Timeline",
            "outcome": "",
            "graph": "",
            "copy": "",
        } | aside

    def on_resize(self) -> None:
        self.top_bar.redraw()
        self.show_margins()

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
        await self._open(event.ref)

    def action_seat(self, key: str) -> None:
        for name, pane in self.panels.panes.items():
            if pane.seat.key == key:
                self.panels.open(name)
        self.show_margins()

    def action_aside(self) -> None:
        asides, opened = list(self.panels.arrangement.asides), self.panels.arrangement.opened
        self.panels.open(asides[(asides.index(opened) + 1) % len(asides) if opened in asides and self.focused else 0])

    def action_take_up(self) -> None:
        if not self.focused:
            self.panels.open(self.panels.first)

    def action_view(self) -> None:
        self.panels.turn_to(by_choice=not self.panels.by_choice)
        self.show_margins()

    def action_zoom(self) -> None:
        self.panels.zoom()
        self.show_margins()

    def action_graph(self) -> None:
        self.panels.open(placement.GRAPH)
        self.show_margins()

    async def action_meter(self) -> None:
        await self._open(METER)

    async def action_outcome(self) -> None:
        await self._open(OUTCOME)

    def action_copy(self) -> None:
        part = self.focused or self.panels.parts[self.panels.first]
        if isinstance(part, Scroller) and (text := part.copied()):
            self.app.copy_to_clipboard(text)
            self.tell(f"Copied {counted(len(text.splitlines()), 'line')}.")

    async def _open(self, ref: str) -> None:
        from plenum.tui.screens.details import DetailsDialog

        if self.details(ref):
            await self.app.push_screen(DetailsDialog(self.details, ref))
        else:
            self.tell("There is nothing more to show on that yet.")


def _short(model: str) -> str:
    return one_line(model.removeprefix("claude-").replace("\\", "/").rpartition("/")[2])


def _seated(run: Run, board: Board) -> list[Piece]:
    voters: Sequence[str] = [pane.seat for pane in board.panes if not pane.aside]
    models = {run.model_of(seat) for seat in voters}
    local = any(run.model_of(pane.seat).startswith("local:") for pane in board.panes)
    seated = (f"{counted(len(voters), 'seat')}, {counted(len(models), 'model')}", "dim")
    return [("small local model", "warn"), seated] if local else [seated]
