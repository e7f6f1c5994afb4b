"""A line to type in, alone or with a label."""

import dataclasses
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widget import Widget
from textual.widgets import Input

from plenum.core.engine.board import Span, line
from plenum.core.text.plain import one_line, printable
from plenum.tui.widgets.page import Note


class Field(Input):
    """Its keys take effect in the order typed, and before the next is routed: see `Plenum.on_event`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(dataclasses.replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)),
        Binding("tab", "app.focus_next", show=False, priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
    ]

    virtual_size = Reactive(Size(0, 0))
    """Input's own lays the whole screen out again for every letter."""

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None, masked: bool = False) -> None:
        super().__init__(one_line(value), one_line(placeholder), password=masked, id=id, select_on_focus=False)
        self.cursor_blink = False

    def put(self, text: str) -> None:
        self.value = _safe(text)
        self.cursor_position = len(self.value)

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(_safe(text), start, end)

    def _on_paste(self, event: events.Paste) -> None:
        """Input would keep only the first line."""
        event.prevent_default()
        event.stop()
        self.replace(event.text.strip("\r\n"), *self.selection)


class Entry(Widget):
    def __init__(self, label: str, field: Field) -> None:
        super().__init__()
        self._label, self._field = label, field

    def compose(self) -> ComposeResult:
        yield Note(line(Span(self._label, "dim")))
        yield self._field


def _safe(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")
