"""A line to type in, alone or with a label."""

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from plenum.core.board import Span, line
from plenum.core.plain import one_line, printable
from plenum.tui.widgets.page import Note


class Field(Input):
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
