"""The decision: accept, overrule with a reason, or defer."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import OUTCOME, Board, Details, Line, Span, heading, line
from plenum.core.errors import PlenumError
from plenum.tui.drawing.rows import Spot
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Menu, Note

MENU_HEIGHT = 6
"""Its `max-height` in the TCSS."""


class DecideDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "record", show=False, priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
        Binding("pageup", "read(-1)", show=False, priority=True),
        Binding("pagedown", "read(1)", show=False, priority=True),
    ]

    def __init__(
        self, board: Board, fetch: Callable[[str], Details | None], person: str, say: Callable[[str], str]
    ) -> None:
        outcome = fetch(OUTCOME) or Details("Outcome", ())
        super().__init__(outcome.title)
        self._say, self._verdicts = say, _verdicts(board)
        self._chosen = 0
        self._outcome = Reading(outcome.blocks, spare=10 + min(len(self._verdicts), MENU_HEIGHT))
        self._menu, self._note = Menu(), Note(Line())
        self._outcome.can_focus = self._menu.can_focus = False
        self._reason = Field(placeholder="Needed to overrule")
        self._deciders = Field(person, placeholder="Names, with commas between")
        self._review = Field(placeholder="A date such as 2027-06-01; in six months if left empty")

    def parts(self) -> Sequence[Widget]:
        self._mark()
        fields = [Entry("Reason", self._reason), Entry("Decided by", self._deciders), Entry("Review on", self._review)]
        return [self._outcome, Note(Line(), heading("Your decision")), self._menu, *fields, self._note]

    def hints(self) -> list[Hint]:
        return [
            ("choose(1)", "↑↓", "Choose"),
            ("record", "enter", "Record it"),
            ("read(1)", "pgdn", "Read on"),
            ("app.focus_next", "tab", "Next field"),
        ]

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        if event.canvas is self._menu:
            self._chosen = list(self._verdicts).index(event.ref)
            self._mark()

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._verdicts)
        self._mark()

    def action_read(self, by: int) -> None:
        self._outcome.action_page(by)

    def action_record(self) -> None:
        by = f" --by {names}" if (names := self._deciders.value.strip()) else ""
        try:
            if review := self._review.value.strip():
                self._say(f"/review {review}")
                self._review.clear()
            self._say(f"/decide {list(self._verdicts)[self._chosen]} {self._reason.value.strip()}{by}")
        except PlenumError as error:
            self._note.show(answer(str(error), bad=True))
        else:
            self.action_close()

    def _mark(self) -> None:
        lines = [
            line(Span("◉ ", "strong") if index == self._chosen else Span("○ ", "dim"), *spans, ref=word, hang=2)
            for index, (word, spans) in enumerate(self._verdicts.items())
        ]
        self._menu.show(lines)
        self._menu.cursor = spot = Spot(list(self._verdicts)[self._chosen], self._chosen)
        if self._menu.is_mounted:
            self._menu.point_at(spot)


def _verdicts(board: Board) -> dict[str, list[Span]]:
    """By their word in `/decide`. The first is the one that a hasty Enter takes."""
    width = max((len(each.votes) for each in board.choices), default=0)
    named = {
        each.id: (Span(f"{each.votes:<{width}}  ", "dim"), Span(f"{each.id} {each.name}", "strong", each.colour))
        for each in board.choices
    }
    defer = {"defer": [Span("Defer     "), Span("the record stays proposed", "dim")]}
    if board.recommended not in named:
        return defer | {id: [Span("Choose    "), *name] for id, name in named.items()}
    accept = {"accept": [Span("Accept    "), *named.pop(board.recommended)]}
    return accept | {id: [Span("Overrule  "), *name] for id, name in named.items()} | defer
