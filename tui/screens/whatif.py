"""A fork runs on to its outcome, beside the original's. The original stays as it is."""

from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import OUTCOME, Line, Span, line
from plenum.core.engine.engine import Engine
from plenum.core.engine.spend import dollars
from plenum.core.engine.workflow import Viewer
from plenum.core.text.plain import one_line
from plenum.tui import keys
from plenum.tui.drawing.wrapping import spaced
from plenum.tui.screens.base import ALWAYS, BaseScreen
from plenum.tui.screens.dialog import answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import NoticeBar, Page
from plenum.tui.widgets.top_bar import Heading, TopBar


class WhatIf(BaseScreen):
    SCOPE = keys.WHATIF
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(SCOPE),
        Binding("escape", "back", show=False, priority=True),
    ]

    def __init__(
        self, original: Engine, fork: Engine, fact: str, viewer: Viewer, follow: Callable[[str], Awaitable[None]]
    ) -> None:
        super().__init__()
        self.original, self.fork, self._fact = original, fork, fact
        self._pages = {original: Page(classes="framed"), fork: Page(classes="framed")}
        self._top_bar, self._notice_bar = TopBar(Heading("")), NoticeBar()
        self._viewer, self._follow = viewer, follow
        self._seen: object = None
        self._working, self._reply = True, Line()
        fork.run_on()

    def compose(self) -> ComposeResult:
        self._frame()
        yield self._top_bar
        yield Widget(*self._pages.values(), id="outcomes")
        yield self._notice_bar
        yield self.keybar

    def on_mount(self) -> None:
        self.set_focus(self._pages[self.fork])
        self.run_worker(self.fork.serve())
        self.set_interval(0.1, self._frame)

    async def on_unmount(self) -> None:
        self.workers.cancel_node(self)
        await self.fork.close()

    def offered(self) -> Mapping[str, str]:
        return {"follow": "Go on with the fork", "copy": "Copy", **ALWAYS}

    def hints(self) -> list[Hint]:
        return [("back", "esc", "Back to the original"), *super().hints()]

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
        from plenum.tui.screens.details import DetailsDialog

        run = next(engine.run for engine, page in self._pages.items() if page is event.canvas)
        if run.view(self._viewer).details(event.ref):
            await self.app.push_screen(DetailsDialog(lambda ref: run.view(self._viewer).details(ref), event.ref))

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def action_copy(self) -> None:
        if isinstance(self.focused, Page):
            self.app.copy_to_clipboard(self.focused.copied())
            self._reply = answer("Copied.")

    async def action_follow(self) -> None:
        await self._follow(self.fork.run.id)

    def _frame(self) -> None:
        fork = self.fork
        if (seen := (self.original.run.last_seq, fork.run.last_seq)) != self._seen:
            self._seen = seen
            for engine, page in self._pages.items():
                details = engine.run.view(self._viewer).details(OUTCOME)
                page.show(spaced(details.blocks) if details else ())
                name = "What if" if engine is fork else "As it stands"
                page.entitle([(name, "strong")], [(f"run {engine.run.id}", "dim")])
            board = fork.run.view(self._viewer).board()
            cost = [(f"fork {dollars(fork.run.spend.cost)}", "plain")]
            title = self.original.run.started.title
            self._top_bar.show(Heading(title, f"What if: {self._fact}", board.stage, cost, board.choices))
        working = bool(fork.step or fork.auto)
        if self._working and not working:
            self.app.bell()
        self._working = working
        self._notice_bar.show(*(each for each in (self._reply, self._progress()) if each.spans))
        self.show_keys()

    def _progress(self) -> Line:
        fork = self.fork
        if fork.halt:
            return answer(f"The fork stopped: {fork.halt.message}", bad=True)
        if not self._working:
            return line(Span("✓ The fork is done. ", "good"), f'"plenum resume {fork.run.id}" opens it later.')
        doing = fork.progress or " · ".join(f"{each.seat} {each.doing}" for each in fork.activities[:3] if each.seat)
        return line(Span(f"◐ {fork.step.label if fork.step else 'Starting'}  ", "warn"), Span(one_line(doing), "dim"))
