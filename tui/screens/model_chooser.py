"""Offers the models that this machine can use now. One key picks."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, Table, line
from plenum.core.errors import PlenumError
from plenum.core.models.available import Available, available
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Spot
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note

KEYS = "123456789abcdefghijk"
WATCH = "w"
WELCOME = "No model is set up yet. Nothing is downloaded or spent until you pick one."
FAILED = "Just failed; pick it to try again"
ADVICE = "For good arguments, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or install claude, codex or gemini."


class ModelChooser(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"pick('{key}')", show=False, priority=True) for key in KEYS),
        Binding("r", "remember", show=False, priority=True),
        Binding("t", "type", show=False, priority=True),
        Binding(WATCH, "watch", show=False, priority=True),
    ]

    def __init__(
        self, unusable: tuple[str, str] | None, pick: Callable[[str, bool], None], type_one: Callable[[], None]
    ) -> None:
        """`unusable` is a model and why. `pick` takes a model's name and whether to remember it, and may raise."""
        self._failed, failure = unusable or ("", "")
        super().__init__("Choose another model" if failure else "Choose a model")
        self._pick, self._type_one = pick, type_one
        self._why = Note(answer(one_line(failure)[:320], bad=True) if failure else line(WELCOME), Line())
        self._list = Reading([line(Span("Looking at what this machine has…", "dim"))], spare=15 if failure else 11)
        self._foot = Note()
        self._names: dict[str, str] = {}
        """By key."""
        self._remember = False

    def parts(self) -> Sequence[Widget]:
        return [self._why, self._list, self._foot]

    def hints(self) -> list[Hint]:
        return [
            ("open", "enter", "Pick, or press its key"),
            ("remember", "r", "Remember"),
            ("type", "t", "Type a name"),
        ]

    def on_mount(self) -> None:
        self._show_foot()
        self.run_worker(self._look())

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
        event.stop()
        if event.ref == WATCH:
            return await self.action_watch()
        self.action_pick(event.ref)

    def action_open(self) -> None:
        self._list.action_open()

    def action_pick(self, key: str) -> None:
        if key not in self._names or not self.is_active:
            return
        try:
            self._pick(self._names[key], self._remember)
        except PlenumError as error:
            return self._why.show(answer(str(error), bad=True), Line())
        self.action_close()

    def action_remember(self) -> None:
        self._remember = not self._remember
        self._show_foot()

    def action_type(self) -> None:
        self.action_close()
        self._type_one()

    async def action_watch(self) -> None:
        from plenum.core.session.journal_files import recorded_meeting
        from plenum.tui.screens.recording import RecordingRoom

        await self.app.push_screen(RecordingRoom(recorded_meeting(), back_to="Choose a model"))

    async def _look(self) -> None:
        found = await asyncio.to_thread(available, self.plenum.session.settings)
        found = [replace(each, remark=FAILED) if self._has_failed(each) else each for each in found]
        self._names = dict(zip(KEYS, (each.name for each in found if each.name), strict=False))
        keys = {name: key for key, name in self._names.items()}
        table = Table((), tuple(_row(each, keys.get(each.name or "")) for each in found))
        only_local = all(name.startswith("local") for name in keys)
        self._list.show([table, *([Line(), line(Span(ADVICE, "warn"))] if only_local else [])])
        if self._names:
            self._list.point_at(Spot(KEYS[0]))

    def _has_failed(self, model: Available) -> bool:
        try:
            return model.name is not None and self.plenum.session.models.resolve(model.name) == self._failed
        except PlenumError:
            return False

    def _show_foot(self) -> None:
        box = Span("[x] ", "good") if self._remember else Span("[ ] ", "dim")
        watch = line(
            Span("w ", "strong"), "Watch a recorded meeting first", Span("  2 minutes, with no model", "dim"), ref=WATCH
        )
        self._foot.show(Line(), watch, line(box, "Remember my choice for later runs"))


def _row(model: Available, key: str | None) -> tuple[Line, ...]:
    name = Span(f"{key or ' '} {one_line(model.label).rjust(len(model.label))}", "strong" if key else "dim")
    return line(name, ref=key), line(Span(model.needs, "plain" if key else "warn")), line(Span(model.remark, "dim"))
