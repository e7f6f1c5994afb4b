"""Something opened: a claim, a node, the meter, the outcome, help."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Details, Line
from plenum.tui.keys import BY_ID
from plenum.tui.screens.dialog import Dialog, Reading
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint


class DetailsDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(BY_ID["copy"].keys, "copy", show=False, id="copy"),
        Binding(BY_ID["quit"].keys, "close", show=False, id="quit"),
    ]

    def __init__(self, fetch: Callable[[str], Details | None], ref: str) -> None:
        details = fetch(ref) or Details("", ())
        super().__init__(details.title)
        self._fetch, self._ref = fetch, ref
        self.page = Reading(details.blocks)

    def parts(self) -> Sequence[Widget]:
        return [self.page]

    def hints(self) -> list[Hint]:
        opens = any(isinstance(block, Line) and block.ref not in (None, self._ref) for block in self.page.blocks)
        hints = [("down", "↑↓", "Scroll"), *([("open", "enter", "Open")] if opens else [])]
        return [*hints, ("copy", self.plenum.key_for("copy"), "Copy")]

    def reload(self) -> None:
        if details := self._fetch(self._ref):
            self.page.show(details.blocks)

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
        if event.ref != self._ref and self._fetch(event.ref):
            await self.app.push_screen(DetailsDialog(self._fetch, event.ref))

    def action_down(self) -> None:
        self.page.action_page(1)

    def action_open(self) -> None:
        self.page.action_open()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.page.copied())
        self.query_one("#box").border_subtitle = "copied"
