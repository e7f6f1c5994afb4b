"""A run's progress on stderr, when there is no screen."""

import asyncio
import os
import time
from typing import TYPE_CHECKING

from plenum.core.engine.engine import Engine
from plenum.core.journal.events import Event, Returned, StepBegan, TurnFailed, TurnFinished
from plenum.core.text.plain import one_line
from plenum.tui.cli.printing import Remarks, remark

if TYPE_CHECKING:
    from rich.console import Console

TICK = 0.25
SECONDS_BETWEEN_LOG_LINES = 5


class Progress:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._swapped = engine, ""
        self._console = _terminal()
        engine.listen(self._heard)

    async def show(self) -> None:
        """Until cancelled. A terminal gets one changing line; a log gets a line now and then while a model loads."""
        await (self._show_live(self._console) if self._console else self._log_loading())

    async def _show_live(self, console: "Console") -> None:
        from rich.live import Live
        from rich.text import Text

        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            while True:
                self._tell_of_swap()
                doing = ", ".join(f"{each.seat or ''} {each.doing}".strip() for each in self._engine.activities)
                live.update(Text(one_line(self._engine.progress) or one_line(doing), "dim"), refresh=True)
                await asyncio.sleep(TICK)

    async def _log_loading(self) -> None:
        logged, logged_at = "", -float(SECONDS_BETWEEN_LOG_LINES)
        while True:
            self._tell_of_swap()
            loading = one_line(self._engine.progress)
            if loading and loading != logged and time.monotonic() - logged_at > SECONDS_BETWEEN_LOG_LINES:
                logged, logged_at = loading, time.monotonic()
                self._print((loading, ""))
            await asyncio.sleep(TICK)

    def _tell_of_swap(self) -> None:
        if self._engine.swapped not in ("", self._swapped):
            self._swapped = self._engine.swapped
            self._print((one_line(self._swapped), "yellow"))

    def _heard(self, event: Event) -> None:
        self._tell_of_swap()
        if isinstance(event, StepBegan):
            self._print((one_line(event.label), "bold"))
        elif isinstance(event, TurnFinished):
            headline = "" if self._engine.meeting else str(event.reply.get("headline") or "")
            # A tool call has only been asked for, and may yet be refused.
            mark = ("  · ", "dim") if "parts" in event.reply else ("  ✓ ", "green")
            self._print(mark, (one_line(event.seat), ""), (f"  {one_line(headline)}", "dim"))
        elif isinstance(event, TurnFailed):
            self._print(("  ✗ ", "red"), (one_line(f"{event.seat}: {event.cause}"), ""))
        elif isinstance(event, Returned):
            self._print((one_line(f"A waiting line was not carried out: {event.why}"), "yellow"))

    def _print(self, *pieces: tuple[str, str]) -> None:
        """Each piece is a text and its style."""
        if not self._console:
            return remark("".join(text for text, _ in pieces))
        from rich.text import Text

        self._console.print(Text.assemble(*pieces))


def _terminal() -> "Console | None":
    """A log has no styles, so it need not wait for Rich's import. By two variables, Rich takes a log for a terminal."""
    if not (Remarks().isatty() or os.environ.keys() & {"FORCE_COLOR", "TTY_COMPATIBLE"}):
        return None
    from rich.console import Console

    console = Console(file=Remarks(), highlight=False, markup=False, emoji=False, soft_wrap=True)
    return console if console.is_terminal else None
