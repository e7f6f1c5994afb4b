"""The recorded meeting that comes with Plenum, played scene by scene with a caption for each."""

import time
from collections.abc import Mapping
from typing import Literal

import yaml

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.run import Run
from plenum.core.formats.framing.samples import recording_folder
from plenum.core.values import Frozen
from plenum.tui.drawing.placement import PAGE
from plenum.tui.screens.replay import Player

BAR, SHORT_SCREEN = 20, 32


class Scene(Frozen):
    moment: int
    """Its place in the run's timeline."""
    view: Literal["option", "seat"]
    seconds: float = 0
    caption: str
    seat: str | None = None
    """Whose pane is open, where only one fits."""


def scenes() -> list[Scene]:
    return [Scene(**each) for each in yaml.safe_load((recording_folder() / "scenes.yaml").read_text(encoding="utf-8"))]


class RecordingRoom(Player):
    def __init__(self, whole: Run, speed: float = 1, back_to: str = "") -> None:
        self._whole, self._scenes = whole, scenes()
        self._place, self._watched = 0, 0.0
        """The scene in view, and how many of its seconds have passed."""
        super().__init__(whole.at(self._scenes[0].moment), speed, back_to)
        self.panels.by_choice = self._scenes[0].view == "option"

    @property
    def begun(self) -> bool:
        return self._place > 0

    @property
    def ended(self) -> bool:
        return self._place == len(self._scenes) - 1

    def notices(self) -> list[Line]:
        # Commands stand between backticks.
        parts = enumerate(self._scenes[self._place].caption.split("`"))
        caption = line(Span("» ", "warn"), *(Span(part, "good" if at % 2 else "strong") for at, part in parts), hang=2)
        return [self.reply, caption, self._progress()]

    def looking(self) -> Mapping[str, str]:
        return {id: label for id, label in super().looking().items() if id != "timeline"}

    def action_earlier(self) -> None:
        self._go_to(self._place - 1)

    def action_later(self) -> None:
        self._go_to(self._place + 1)

    def action_stop(self) -> None:
        if self.panels.arrangement.zoomed and self._fills_room():
            self.panels.zoom()
        super().action_stop()

    def _fills_room(self) -> bool:
        """Beside the cards, a short screen would show only the start of the outcome."""
        return self.board.finished and self.app.size.height < SHORT_SCREEN

    def _progress(self) -> Line:
        """The bar is the scene's time. It gives way to the note, so that both stay on one row."""
        mark = "■" if self.ended else "▶" if self.playing else "‖"
        speed = f" ×{self.speed:g}" * (self.speed != 1)
        state, note = f"{mark} Recording {self._place + 1}/{len(self._scenes)}{speed} ", f" {self.run.recording_note}"
        length = min(max(self.app.size.width - 2 - len(state + note), 0), BAR)
        done = length if self.ended else round(length * self._watched / self._scenes[self._place].seconds)
        return line(Span(state, "warn"), Span("━" * done, "strong"), Span("─" * (length - done), "dim"), note)

    def _go_to(self, place: int) -> None:
        self.playing = False
        self._show(place)

    def _show(self, place: int) -> None:
        scene = self._scenes[place]
        self._place, self._watched, self.run, self.reply = place, 0.0, self._whole.at(scene.moment), Line()
        if self.panels.arrangement.zoomed:
            self.panels.zoom()
        self.redraw()
        if scene.seat:
            self.panels.open(scene.seat)
        self.panels.turn_to(by_choice=scene.view == "option")
        if self._fills_room():
            self.panels.open(PAGE)
            self.panels.zoom()
        self.show_margins()

    def _play(self) -> None:
        before, self._since = self._since, time.monotonic()
        if self.ended or not (self.playing and self.is_active):
            return
        shown = self._progress()
        self._watched += (self._since - before) * self.speed
        if self._watched >= self._scenes[self._place].seconds:
            self._show(self._place + 1)
        elif self._progress() != shown:
            self.show_margins()
