"""A box over the room."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, Table, line
from plenum.core.text.plain import one_line
from plenum.tui.app import Plenum
from plenum.tui.drawing.wrapping import spaced
from plenum.tui.widgets.keybar import Hint, KeyBar
from plenum.tui.widgets.page import Page


def answer(text: str, bad: bool = False) -> Line:
    """What came of something that the person did."""
    return line(Span(f"✗ {text}", "bad") if bad else Span(text, "good"), hang=2) if text else Line()


class Dialog(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False, priority=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.keybar = KeyBar()

    @property
    def plenum(self) -> Plenum:
        assert isinstance(self.app, Plenum)
        return self.app

    def parts(self) -> Sequence[Widget]:
        """The first that can take the keys starts with them."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        return []

    def reload(self) -> None:
        """The run behind it has changed."""

    def compose(self) -> ComposeResult:
        self.keybar.show([*self.hints(), ("close", "esc", "Close")])
        box = Widget(*self.parts(), self.keybar, id="box")
        box.border_title = Content(one_line(self._title))
        yield box

    def on_mount(self) -> None:
        self.focus_next()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Reading(Page):
    """As tall as its text, but never so tall that the rest of its dialog leaves the screen."""

    def __init__(self, blocks: Sequence[Line | Table], spare: int = 4) -> None:
        super().__init__(spaced(blocks))
        self._spare = spare

    def show(self, blocks: Sequence[Line | Table]) -> None:
        super().show(spaced(blocks))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        margin = 0 if viewport.height < 30 else 4
        return min(super().get_content_height(container, viewport, width), viewport.height - self._spare - margin)
