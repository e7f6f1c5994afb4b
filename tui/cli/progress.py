"""A run's progress on stderr, when there is no screen."""

import asyncio
import time

from rich.console import Console
from rich.live import Live
from rich.text import Text

from plenum.core.engine.engine import Engine
from plenum.core.journal.events import Event, Returned, StepBegan, TurnFailed, TurnFinished
from plenum.core.text.plain import one_line
from plenum.tui.cli.printing import Remarks

TICK = 0.25
SECONDS_BETWEEN_LOG_LINES = 5


class Progress:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._swapped = engine, ""
        self._console = Console(file=Remarks(), highlight=False, markup=False, emoji=False, soft_wrap=True)
        engine.listen(self._heard)

    async def show(self) -> None:
        """Until cancelled. A terminal gets one changing line; a log gets a line now and then while a model loads."""
        logged, logged_at = "", -float(SECONDS_BETWEEN_LOG_LINES)
        with Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            while True:
                self._tell_of_swap()
                loading = one_line(self._engine.progress)
                if self._console.is_terminal:
                    doing = ", ".join(f"{each.seat or ''} {each.doing}".strip() for each in self._engine.activities)
                    live.update(Text(loading or one_line(doing), "dim"), refresh=True)
                elif loading and loading != logged and time.monotonic() - logged_at > SECONDS_BETWEEN_LOG_LINES:
                    logged, logged_at = loading, time.monotonic()
                    self._console.print(loading)
                await asyncio.sleep(TICK)

    def _tell_of_swap(self) -> None:
        if self._engine.swapped not in ("", self._swapped):
            self._swapped = self._engine.swapped
            self._console.print(Text(one_line(self._swapped), "yellow"))

    def _heard(self, event: Event) -> None:
        self._tell_of_swap()
        if isinstance(event, StepBegan):
            self._console.print(Text(one_line(event.label), "bold"))
        elif isinstance(event, TurnFinished):
            headline = "" if self._engine.meeting else str(event.reply.get("headline") or "")
            # A tool call has only been asked for, and may yet be refused.
            mark = ("  · ", "dim") if "parts" in event.reply else ("  ✓ ", "green")
            self._console.print(Text.assemble(mark, one_line(event.seat), (f"  {one_line(headline)}", "dim")))
        elif isinstance(event, TurnFailed):
            self._console.print(Text.assemble(("  ✗ ", "red"), one_line(f"{event.seat}: {event.cause}")))
        elif isinstance(event, Returned):
            self._console.print(Text(one_line(f"A waiting line was not carried out: {event.why}"), "yellow"))
