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
from plenum.tui.drawing.placement import (
    GRAPH,
    METER,
    NARROWEST_CARD,
    OTHERS,
    PAGE,
    ROSTER,
    Arrangement,
    card_placement,
    page_placement,
    placement,
    side_width,
)
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.cards import CardPanel, OtherCards, PagePanel
from plenum.tui.widgets.pane import Roster, Seat, SeatPane
from plenum.tui.widgets.side import GraphPanel, MeterPanel

FRAME = Size(3, 2)
"""What a frame's border and padding take."""


class Panels(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.panes: dict[str, SeatPane] = {}
        self.meter, self.graph, self.roster = MeterPanel(), GraphPanel(), Roster()
        self.cards: dict[str, CardPanel] = {}
        self.page, self.others = PagePanel(), OtherCards()
        self.by_choice = False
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
        return {ROSTER: self.roster, **self.panes, METER: self.meter, GRAPH: self.graph, **self._by_choice_parts}

    @property
    def _by_choice_parts(self) -> dict[str, Canvas]:
        return {PAGE: self.page, **self.cards, OTHERS: self.others}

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
        self._show_cards(board)
        old, first = self.arrangement, next(iter(self.panes), METER)
        opened = (spotlight or first) if spotlight != old.spotlight or old.opened not in self.parts else old.opened
        idle = [pane.seat for pane in board.panes if pane.idle]
        if opened in idle:
            opened = next((pane.seat for pane in board.panes if not pane.idle), opened)
        self._arrange(
            Arrangement(
                [pane.seat for pane in board.panes if not pane.aside],
                [pane.seat for pane in board.panes if pane.aside],
                old.opened if self.has_focus_within and old.opened in self.parts else opened,
                old.zoomed if old.zoomed in self.parts else None,
                spotlight,
                [(name, each.card.backed + bool(each.card.tag)) for name, each in self.cards.items()],
                "first" if board.finished else "needed" if board.hidden else "spare",
                idle,
            )
        )

    def turn_to(self, by_choice: bool) -> None:
        if by_choice != self.by_choice:
            self.by_choice = by_choice
            if self.is_mounted and self.has_focus_within:
                self.screen.set_focus(None)
            self._arrange(replace(self.arrangement, zoomed=None))

    def _show_cards(self, board: Board) -> None:
        gone, self.cards = self.cards, {}
        for card in board.cards:
            if panel := gone.pop(name := f"/card/{card.choice.id}", None):
                panel.take(card)
            elif (panel := CardPanel(card)) and self.children:
                self.mount(panel)
            self.cards[name] = panel
        for panel in gone.values():
            panel.remove()
        self.page.take(board.page)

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
        name = next((name for name, part in self.parts.items() if part is self.screen.focused), self.first)
        self._arrange(replace(self.arrangement, zoomed=None if self.arrangement.zoomed else name))
        if name in self.panes or name in self.plan(self.size):
            self.open(name)
        else:
            self.screen.set_focus(None)

    def plan(self, size: Size) -> dict[str, Region]:
        if self.by_choice and self.cards and not self.arrangement.zoomed:
            page = self.page.height_at(size.width - FRAME.width)
            narrow = max(size.width // len(self.cards), NARROWEST_CARD) - FRAME.width
            card = max(each.height_at(narrow) + each.gaps for each in self.cards.values())
            return card_placement(size.region, self.arrangement, page and page + FRAME.height, card + FRAME.height)
        meter = len(self.meter.rows_at(side_width(size.width) - FRAME.width)) + FRAME.height
        if self.by_choice and self.page.blocks and not self.arrangement.zoomed:
            return page_placement(size, max(meter, 7))
        self.roster.fit(size.height - 5)
        # An idle seat whose pane the person has gone to is being read.
        idle = [name for name in self.arrangement.idle if not (name in self.panes and self.panes[name].has_focus)]
        return placement(
            size, replace(self.arrangement, idle=idle), max(meter, 7), len(self.roster.rows_at(size.width - 2))
        )

    def admit(self, places: Mapping[str, Region]) -> None:
        """Only what is in sight can take the keys."""
        for name, part in self.parts.items():
            part.can_focus = name in places and part is not self.roster
        if OTHERS in places:
            self.others.show({name: each.card.choice for name, each in self.cards.items() if name not in places})

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for name, part in self.parts.items():
            if part is event.widget and part is self.screen.focused:
                self._bring(name)

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        if event.canvas in (self.roster, self.others):
            event.stop()
            self.open(event.ref)

    def _bring(self, name: str) -> None:
        beside_page = self.by_choice and not self.cards and name in self.plan(self.size)
        self.by_choice = beside_page or name in self._by_choice_parts
        if name in self.panes:
            self._arrange(replace(self.arrangement, opened=name, zoomed=self.arrangement.zoomed and name))
        elif name not in self.plan(self.size):
            self._arrange(replace(self.arrangement, zoomed=name))
        else:
            self._arrange(self.arrangement)

    @property
    def first(self) -> str:
        """The part that takes the keys when none has them."""
        return next(iter(self.places), PAGE) if self.by_choice else self.arrangement.opened

    def _arrange(self, arrangement: Arrangement) -> None:
        self.arrangement, self.roster.opened = arrangement, arrangement.opened
        self.roster.redraw()
        if not self.is_mounted:
            return
        self.admit(places := self.plan(self.size))
        if places != self.places:
            # Textual arranges a widget's children afresh when one of them asks.
            self.meter.refresh(layout=True)


class _Placement(Layout):
    name = "seating"

    def arrange(self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True) -> ArrangeResult:
        assert isinstance(parent, Panels)
        parent.pre_layout(self)
        parent.places, parts = parent.plan(size), parent.parts
        parent.admit(parent.places)
        for name, pane in parent.panes.items():
            pane.headed = ROSTER not in parent.places or name in parent.roster.left_out
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, parts[name])
            for name, region in parent.places.items()
            if parts.get(name) in children
        ]
