"""A stored run, played again event by event. No model is opened."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from plenum.core.engine.board import Details, Line, Span, line
from plenum.core.engine.run import Run
from plenum.core.journal.events import Progress
from plenum.core.text.plain import one_line
from plenum.tui import keys
from plenum.tui.drawing.rows import Piece
from plenum.tui.screens.base import ALWAYS
from plenum.tui.screens.room import Room

SHORTEST, LONGEST = 0.6, 4.0
"""Seconds between two events at speed 1: the pace of the run itself, without its coffee breaks."""
SLOWEST, FASTEST = 1 / 8, 64
BAR = 20


class Player(Room):
    """A room that plays by itself, and can be paused, stepped and sped up."""

    SCOPE = keys.REPLAY
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(SCOPE)

    def __init__(self, first: Run, speed: float, back_to: str) -> None:
        """`back_to` names the screen below, if there is one."""
        super().__init__(first)
        self.speed, self.playing, self._back_to = speed, True, back_to
        self._since = time.monotonic()

    @property
    def begun(self) -> bool:
        raise NotImplementedError

    @property
    def ended(self) -> bool:
        raise NotImplementedError

    def _go_to(self, place: int, /) -> None:
        """Pause there. 0 is the start."""
        raise NotImplementedError

    def _play(self) -> None:
        """Show whatever has come due."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.set_interval(0.05, self._play)

    def facts(self) -> list[Piece]:
        cost, *others = super().facts()
        return [("Recording", "warn") if self.run.recording_note else cost, *others]

    def details(self, ref: str) -> Details | None:
        """On a small screen they cover the room, and its label with it."""
        details = super().details(ref)
        return (
            replace(details, title=f"Recording · {details.title}") if details and self.run.recording_note else details
        )

    def offered(self) -> Mapping[str, str]:
        offered = {"next": "Again" if self.ended else "Pause" if self.playing else "Play"}
        offered |= {"earlier": "Back"} if self.begun else {}
        offered |= {} if self.ended else {"later": "Step"}
        offered |= {"stop": self._back_to, "faster": "Faster", "slower": "Slower"}
        return {**offered, **self.looking(), **ALWAYS}

    def action_next(self) -> None:
        if self.ended:
            self._go_to(0)
        self.playing, self._since = not self.playing, time.monotonic()
        self.show_margins()

    def action_stop(self) -> None:
        if self.panels.arrangement.zoomed:
            self.action_zoom()
        elif self._back_to and self.is_active:
            self.dismiss()
        else:
            self.set_focus(None)

    def action_faster(self) -> None:
        self.speed = max(self.speed, min(self.speed * 2, FASTEST))
        self.show_margins()

    def action_slower(self) -> None:
        self.speed = min(self.speed, max(self.speed / 2, SLOWEST))
        self.show_margins()


class ReplayRoom(Player):
    def __init__(self, whole: Run, speed: float, from_home: bool = False) -> None:
        self._whole, self._entries = whole, whole.standing
        super().__init__(whole.at(0), speed, "Home" if from_home else "")
        self._played = len(self.run.standing)

    @property
    def begun(self) -> bool:
        return len(self.run.timeline) > 1

    @property
    def ended(self) -> bool:
        return self._played == len(self._entries)

    def notices(self) -> list[Line]:
        state = "■ End" if self.ended else "▶ Replay" if self.playing else "‖ Paused"
        done = BAR * self._played // len(self._entries)
        moment = self.run.timeline[-1]
        place = f"  {len(self.run.timeline)} of {len(self._whole.timeline)}  "
        bar = [Span("━" * done, "strong"), Span("─" * (BAR - done) + place, "dim")]
        label = f"{moment.by} {moment.label}" if moment.by else moment.label
        note = line(Span(one_line(self.run.recording_note), "dim")) if self.run.recording_note else Line()
        return [self.reply, note, line(Span(f"{state} ×{self.speed:g}  ", "warn"), *bar, label)]

    def action_earlier(self) -> None:
        self._go_to(len(self.run.timeline) - 2)

    def action_later(self) -> None:
        """To the end of the step that is playing, or else of the next."""
        following = self._entries[self._played].seq
        self._go_to(sum(moment.seq <= following for moment in self._whole.timeline) - 1)

    async def action_timeline(self) -> None:
        from plenum.tui.screens.timeline import TimelineDialog

        await self.app.push_screen(TimelineDialog(self._whole.timeline, len(self.run.timeline) - 1, self._go_to))

    def _go_to(self, moment: int) -> None:
        self.run, self.playing = self._whole.at(moment), False
        self._played = len(self.run.standing)
        self.redraw()

    def _play(self) -> None:
        before = self._played
        while self.playing and self.is_active and not self.ended:
            entry, last = self._entries[self._played], self._entries[self._played - 1]
            if isinstance(entry.event, Progress):
                shown = next((e for e in reversed(self.run.standing) if isinstance(e.event, Progress)), last)
                wait = min(max((entry.at - shown.at).total_seconds(), SHORTEST), LONGEST) / self.speed
                if self._since + wait > time.monotonic():
                    break
                self._since += wait
            self.run.apply(entry)
            self._played += 1
        if not self.is_active:
            self._since = time.monotonic()
        if self._played != before:
            self.redraw()
