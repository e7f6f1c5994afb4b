"""The form for a new debate. It says what the debate would cost before anything is spent."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.background import until_given_up
from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.engine import Engine
from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, PlenumError
from plenum.core.formats.framing.model import Framing, Withheld
from plenum.core.formats.framing.read import read_framing
from plenum.core.session.session import Flags
from plenum.core.text.plain import counted
from plenum.core.workflows.debate.estimate import estimate
from plenum.core.workflows.debate.start import HOW_TO_PUT_BACK, DebateFlags, new_debate
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note

NO_QUESTION = "Type a question, or the path of a framing."
IN_THE_FORM = "Ctrl+O shows the parts, and puts one back."
READING = "◐ Reading the evidence… The debate opens when that is done. Esc gives it up."
PAUSE = 0.2
"""Seconds after the last key before files are read again."""


class NewDebateDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", show=False, priority=True),
        Binding("ctrl+o", "withheld", show=False, priority=True),
        Binding("up", "app.focus_previous", show=False, priority=True),
        Binding("down", "app.focus_next", show=False, priority=True),
    ]

    def __init__(self, framing: str, enter: Callable[[Engine], None]) -> None:
        super().__init__("New debate")
        self._session, self._enter = self.plenum.session, enter
        settings = self._session.settings
        if framing and Path(framing).is_relative_to(Path.cwd()):
            framing = str(Path(framing).relative_to(Path.cwd()))
        self._fields = {
            "Question": Field(framing, "A question, or the path of a framing"),
            "Perspectives": Field(placeholder="As the framing has them; or 3, 5, 7, auto, or names with commas"),
            "Rounds": Field(placeholder=f"{settings.rounds}; from 2 to 5"),
            "Rule": Field(placeholder=f"{settings.rule}; or unanimous, synthesis, evidence"),
            "Evidence": Field(placeholder="None; files or folders, with commas"),
            "Model": Field(placeholder=f"{self._session.models.default()}; or haiku, opus, local, SEAT=MODEL"),
            "Budget": Field(placeholder=f"{settings.budget or 'None'}; in dollars"),
            "Record in": Field(placeholder=f"{settings.out or 'decisions'}; a folder"),
            "Meeting": Field(placeholder="no; yes hides the positions until people have voted"),
        }
        self._put_back: dict[str, list[Withheld]] = {}
        """By record, as typed."""
        self._starting: Mapping[str, str] | None = None
        """The form as it was at Enter, while its evidence is read."""
        self._preview = Reading((), spare=len(self._fields) + 5)
        self._preview.can_focus = False

    def parts(self) -> Sequence[Widget]:
        return [*(Entry(label, field) for label, field in self._fields.items()), Note(Line()), self._preview]

    def hints(self) -> list[Hint]:
        return [("start", "enter", "Start"), ("app.focus_next", "↑↓", "Field")]

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.call_later(self.run_worker, self._estimate, exclusive=True)

    def action_start(self) -> None:
        if not self.is_active or self._starting == (typed := self._typed()):
            return
        self._stop_reading()
        try:
            framing, debate, flags = self._read(typed)
            start = partial(new_debate, framing, self._session.settings, debate)
            if not (framing.evidence or framing.dossiers or debate.evidence):
                # At once, so that keys which are typed ahead reach the room.
                return self._start(start(), flags)
        except PlenumError as error:
            return self._refuse(error)
        self._starting = typed
        self._preview.show([line(Span(READING, "warn"))])
        self.run_worker(self._read_and_start(start, flags), group="start")

    async def _read_and_start(self, read: Callable[[Callable[[], bool]], Start], flags: Flags) -> None:
        try:
            start = await until_given_up(read)
            if self._starting == self._typed() and self.is_active:
                return self._start(start, flags)
        except PlenumError as error:
            return self._refuse(error)
        self._starting = None
        self.on_input_changed()

    def _start(self, start: Start, flags: Flags) -> None:
        engine = self._session.start(start, flags)
        self.action_close()
        self._enter(engine)

    def _stop_reading(self) -> None:
        self._starting = None
        self.workers.cancel_node(self)

    def _refuse(self, error: PlenumError) -> None:
        self._stop_reading()
        self._preview.show([answer(_for_the_form(str(error)), bad=True)])

    async def action_withheld(self) -> None:
        from plenum.tui.screens.withheld import WithheldDialog

        record = self._typed()["Question"]

        def changed(parts: list[Withheld]) -> None:
            self._put_back[record] = parts
            self.on_input_changed()

        try:
            if not (record and read_framing(record).withheld):
                raise BadInput("Nothing is withheld. Only a decision record has parts that the seats do not get.")
            dialog = WithheldDialog(record, self._put_back.get(record, ()), changed)
        except PlenumError as error:
            return self._refuse(error)
        if self._starting:
            self._stop_reading()
            self.on_input_changed()
        await self.app.push_screen(dialog)

    def _typed(self) -> dict[str, str]:
        return {label: field.value.strip() for label, field in self._fields.items()}

    async def _estimate(self) -> None:
        await asyncio.sleep(PAUSE)
        if (typed := self._typed()) == self._starting:
            return None
        self._starting = None
        self.workers.cancel_group(self, "start")
        if not typed["Question"]:
            return self._preview.show([line(Span(f"{NO_QUESTION} The cost is estimated here.", "dim"))])
        try:
            # Evidence may be a large folder.
            self._preview.show(await until_given_up(partial(self._described, typed)))
        except PlenumError as error:
            self._preview.show([answer(_for_the_form(str(error)), bad=True)])

    def _described(self, typed: Mapping[str, str], given_up: Callable[[], bool]) -> list[Line]:
        framing, debate, flags = self._read(typed)
        start = new_debate(framing, self._session.settings, debate, given_up)
        run = self._session.preview(start, flags)
        board, back = run.workflow.board(), len(self._put_back.get(typed["Question"], ()))
        options = [span for c in board.choices for span in (Span(f"{c.id} {c.name}", colour=c.colour), Span("   "))]
        return [
            line(Span(estimate(run, self._session.models).sentence, "good")),
            *(line(Span(_for_the_form(notice), "warn")) for notice in start.notices),
            *([line(Span(f"Put back: {counted(back, 'part')}. Ctrl+O shows which.", "warn"))] if back else []),
            line(Span(board.question, "strong")),
            line(*options or [Span("The facilitator will draw the options from the question.", "dim")]),
            line(Span("Seats: ", "dim"), ", ".join(pane.seat for pane in board.panes if not pane.aside), hang=2),
        ]

    def _read(self, typed: Mapping[str, str]) -> tuple[Framing, DebateFlags, Flags]:
        if not typed["Question"]:
            raise BadInput(NO_QUESTION)
        if typed["Rounds"] not in ("", *"2345"):
            raise BadInput(f'A debate takes 2 to 5 rounds, not "{typed["Rounds"]}".')
        meeting = typed["Meeting"].casefold()
        if meeting not in ("", "n", "no", "y", "yes"):
            raise BadInput("Answer yes or no for Meeting.")
        flags = DebateFlags(
            perspectives=typed["Perspectives"] or None,
            rounds=int(typed["Rounds"]) if typed["Rounds"] else None,
            rule=typed["Rule"] or None,
            evidence=listed(typed["Evidence"]),
            out=typed["Record in"] or None,
        )
        framing = read_framing(typed["Question"], self._put_back.get(typed["Question"], ()))
        return (
            framing,
            flags,
            Flags(listed(typed["Model"]), budget_of(typed["Budget"]), meeting=meeting.startswith("y")),
        )


def _for_the_form(text: str) -> str:
    return text.replace(HOW_TO_PUT_BACK, IN_THE_FORM)


def listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def budget_of(text: str) -> float | None:
    if not text:
        return None
    try:
        budget = float(text.removeprefix("$"))
    except ValueError:
        budget = -1
    if not 0 <= budget < math.inf:
        raise BadInput(f'Give the budget in dollars, such as 2.50, not "{text}".')
    return budget
