"""The room with an engine behind it. Every act is a line given to `Engine.say`."""

import asyncio
import re
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.acts import Command
from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.commands import first_word
from plenum.core.engine.engine import Engine, stopped_reading
from plenum.core.engine.steps import Step
from plenum.core.engine.workflow import Viewer
from plenum.core.errors import BadInput, PlenumError
from plenum.core.journal.events import Acted, Event, TurnFinished
from plenum.core.session.session import Flags
from plenum.core.text.plain import one_line
from plenum.tui import keys
from plenum.tui.completion import command_of
from plenum.tui.drafts import Draft
from plenum.tui.drawing.rows import Piece
from plenum.tui.guests.address import EVERYWHERE, Address
from plenum.tui.screens.base import ALWAYS
from plenum.tui.screens.notices import at_work, holdups, looking_back, with_look_ahead
from plenum.tui.screens.room import Room
from plenum.tui.screens.sharing import ShareDialog, Sharing
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note
from plenum.tui.widgets.prompt import Prompt

_ON_BEHALF = re.compile(r"\s*([^\s/@:][^/@:]{0,47}):\s*([/@].*)", re.DOTALL)
"""`Dana: /for B …` is said under that name."""
FRAME = 1 / 15
"""Seconds between looks at the replies that are arriving. Events and keys are drawn at once."""


class LiveRoom(Room):
    SCOPE = keys.ROOM
    BINDINGS: ClassVar[list[BindingType]] = [*keys.bindings(SCOPE), Binding("enter", "decide", show=False)]

    def __init__(self, engine: Engine, share: Address | None = None) -> None:
        super().__init__(engine.run, engine.viewer)
        self.engine = engine
        self.sharing, self._share_at_start = Sharing(engine), share
        self.moment: int | None = None
        """The place in the timeline that is in view, if it is not the present."""
        self._draft = Draft(self.plenum.session.store.folder, engine.run.id)
        self.prompt = Prompt(self._draft.text, self.commands, self._submit)
        self._stale, self._step = False, engine.step
        self._working = self._ran_on = engine.auto
        self._stopped: Step | None = None
        self._due: str | None = None
        self._unchosen = engine.unchosen
        self._commands: Sequence[Command] = ()
        self._round, self._round_began = self.board.round, time.monotonic()
        self._to_remember: str | None = None
        self._asked_about: object = None
        """The want of a model over which the chooser last opened by itself."""
        self._runs_on_once_chosen = engine.auto and engine.unchosen
        if engine.unchosen:
            engine.pause()

    def compose_foot(self) -> ComposeResult:
        yield Widget(self.prompt.completions, self.notice_bar, id="notices")
        yield Widget(Note(line(Span("›", "strong"))), self.prompt, id="line")

    def on_mount(self) -> None:
        self.plenum.engine = self.engine
        self.engine.listen(self._heard)
        self.set_interval(FRAME, self.frame)
        self.set_interval(1, lambda: self._draft.keep(self.prompt.value))
        # Opening the models competes for the interpreter, so it waits until the room is on screen.
        self.once_painted(self.run_worker, partial(self.engine.serve, breath=2 * FRAME))
        if self._share_at_start:
            self.once_painted(self.app.call_later, self.action_share, self._share_at_start)
        elif self.sharing.guests.is_open:
            self.once_painted(self.run_worker, self._reopen_link)

    async def on_unmount(self) -> None:
        self._draft.keep(self.prompt.value)
        self.workers.cancel_node(self)
        await self.sharing.close()
        await self.engine.close()

    def redraw(self) -> None:
        engine = self.engine
        self._stale, self._step = False, engine.step
        if self.moment is not None and self.moment >= len(engine.run.timeline) - 1:
            self.moment = None
        if self.moment is None:
            self.run, self.viewer = engine.run, engine.viewer
        self._due = due.label if (due := engine.due()) else None
        self._commands, self._unchosen = engine.commands(), engine.unchosen
        named = " or ".join(f'"{command.usage}"' for command in self._commands[:2])
        self.prompt.placeholder = one_line(f"Step in, as with {named}")
        before = self.board.notice
        super().redraw()
        notice = self.board.notice
        if engine.activities and notice != before and any(span.tone in ("warn", "bad") for span in notice.spans[:1]):
            # In a team one task may need the person while the others go on.
            self.app.bell()

    def frame(self) -> None:
        engine = self.engine
        if self._stale and self._is_ending():
            # A prepared step is over in a moment, and drawing it twice would delay the paint.
            # It goes by way of the event loop, since the screen's own queue would never let the engine run.
            asyncio.get_running_loop().call_soon(self.call_later, self.frame)
            return None
        if self._stale or engine.step is not self._step:
            return self.redraw()
        if self.moment is None and self.board.round != self._round:
            self._round, self._round_began = self.board.round, time.monotonic()
        if engine.returned and not self.prompt.value:
            text, why = engine.returned.pop(0)
            self.prompt.put(text)
            self.tell(why, bad=True)
        working = engine.auto or (engine.step is not None and engine.step is not self._stopped)
        if self._working and not working:
            self._came_to_rest()
        self._working, self._ran_on = working, engine.auto or (self._ran_on and bool(engine.step))
        if working:
            self._asked_about = None
        elif (wanted := engine.unusable or self._unchosen) and wanted != self._asked_about and self._undisturbed():
            self._asked_about = wanted
            self.app.call_later(self._choose_model)
        self.panels.stream(engine.activities if self.moment is None else ())
        self.show_margins()

    def speakers(self) -> set[str]:
        if self.moment is not None or not (step := self.engine.step):
            return super().speakers()
        return {work.seat for work in [*step.work, *step.then] if work.seat}

    def stage(self) -> str:
        return self.engine.step.label if self.engine.step and self.moment is None else super().stage()

    def facts(self) -> list[Piece]:
        if not self.engine.meeting:
            return super().facts()
        minutes, seconds = divmod(int(time.monotonic() - self._round_began), 60)
        return [(f"{minutes}:{seconds:02}", "strong"), *super().facts()]

    def notices(self) -> list[Line]:
        engine = self.engine
        if self.moment is not None:
            return [self.reply, looking_back(engine.run.timeline, self.moment, self.plenum.key_for("stop"))]
        notice = Line() if engine.halt else self.board.notice
        if engine.step and self.board.cards:
            notice = at_work(engine)
        if self.typing and (command := command_of(self.prompt.value, self.commands())):
            notice = line(Span(command.usage, "strong"), Span(f"  {command.help}", "dim"))
        waiting = self.sharing.notices(self.plenum.key_for("admit"), self.plenum.key_for("decline"))
        return with_look_ahead(
            [self.reply, *holdups(engine), *waiting, notice], engine, with_waste=not self.panels.by_choice
        )

    def commands(self) -> Sequence[Command]:
        return [command for command in self._commands if self.moment is None or command.forks]

    def offered(self) -> Mapping[str, str]:
        if self.typing:
            return {"stop": "Leave the line", "theme": "", "palette": ""}
        engine, names = self.engine, {command.name for command in self.commands()}
        earlier = {"earlier": "Earlier"} if self._place else {}
        whatif = {"whatif": "What if"} if self._command(forks=True) else {}
        if self.moment is not None:
            return {"stop": "Now", **earlier, "later": "Later", **whatif, "intervene": "", **self.looking(), **ALWAYS}
        offered = {}
        if engine.step:
            offered["stop"] = "Back" if self.panels.arrangement.zoomed else "Stop"
        elif self._unchosen:
            offered["next"] = "Choose a model"
        elif self._due and not self._action_first():
            offered["next"] = f"Next: {one_line(self._due).rpartition(' · ')[2].lower()}"
        elif self.board.next_action:
            offered["next"] = one_line(self.board.next_action.label)
        if engine.step or (self._due and not self._unchosen):
            offered["auto"] = "Pause" if engine.auto else "Auto"
        offered |= {"admit": "Admit", "decline": "Decline"} if self.sharing.on_top else {}
        if consent := self.board.consent:
            answers = {"admit": (consent.yes, consent.label), "decline": (consent.no, consent.no_label)}
            offered = {id: label for id, (said, label) in answers.items() if said} | offered
        offered |= {"stop": "Stop reading"} if engine.reading and not self.panels.arrangement.zoomed else {}
        offered["intervene"] = "Step in"
        if self._command(form="share"):
            offered["share"] = self.sharing.label if self.sharing.guests.is_open else ""
        offered |= {"model": "Another model"} if engine.unusable and not engine.step else {}
        offered |= {"ask": ""} if "@" in names else {}
        offered |= {"vote": "Vote"} if self._command(form="ballots") else {}
        offered |= {"point": "Add a point"} if self._command(form="argument") and not self.board.finished else {}
        offered |= {"undo": "Undo"} if "undo" in names and earlier else {}
        return {
            **offered,
            **self.looking(),
            **dict.fromkeys([*earlier, *whatif, *{"stop"} - offered.keys()], ""),
            **ALWAYS,
        }

    def hints(self) -> list[Hint]:
        typing = [("send", "enter", "Send"), ("complete", "tab", "Complete")] if self.typing else []
        return [*typing, *super().hints()]

    def begin_line(self, text: str) -> None:
        """A line that is half typed is never written over."""
        self.prompt.fill(self.prompt.value if self.prompt.value.strip("/@ ") else text)
        self.show_keys()

    def look_at(self, moment: int | None) -> None:
        run = self.engine.run
        self.moment, self.reply = moment, Line()
        if moment is not None and moment < len(run.timeline) - 1:
            self.run, self.viewer = run.at(moment), self._past_viewer()
        self.redraw()

    def _past_viewer(self) -> Viewer:
        """Once people have voted there is nothing left to hide from them, in the past or in a fork."""
        return self.engine.viewer if self.engine.view().board().hidden else "chair"

    def on_paste(self, event: events.Paste) -> None:
        self.prompt.fill(self.prompt.value + event.text.strip("\r\n"))

    async def action_next(self) -> None:
        self.reply = Line()
        if self._unchosen:
            await self._choose_model()
        elif self.engine.due() and not self._action_first():
            self.engine.advance()
        elif (next_action := self.board.next_action) and next_action.typed_only:
            self.begin_line(f"/{next_action.command} ")
        elif next_action:
            await (
                self._follow(next_action.command) if next_action.next_run else self._submit(f"/{next_action.command}")
            )

    async def action_decide(self) -> None:
        action, command = self.board.next_action, self._command(form="decision")
        if action and command and action.command == command.name and "next" in self.offered():
            await self._decide()

    def action_auto(self) -> None:
        self.reply = Line()
        self.engine.pause() if self.engine.auto else self.engine.run_on()
        self._ran_on = self.engine.auto
        self.frame()

    def action_stop(self) -> None:
        if self.typing:
            self.set_focus(None)
        elif self.moment is not None:
            self.look_at(None)
        elif self.panels.arrangement.zoomed:
            self.action_zoom()
        elif self.engine.reading:
            self.engine.stop_reading()
        elif self.engine.step:
            self.engine.stop()
            self._working, self._stopped = False, self.engine.step
            self.tell("Stopped. The finished turns are kept.")
        else:
            self.reply = Line()
            self.set_focus(None)

    def action_intervene(self) -> None:
        self.begin_line("/")

    def action_ask(self) -> None:
        self.begin_line("@")

    def action_whatif(self) -> None:
        if command := self._command(forks=True):
            self.begin_line(f"/{command.name} ")

    async def action_send(self) -> None:
        await self.prompt.action_submit()

    def action_complete(self) -> None:
        self.prompt.action_complete()

    async def action_undo(self) -> None:
        await self._submit("/undo")

    def action_earlier(self) -> None:
        self.look_at(self._place - 1)

    def action_later(self) -> None:
        self.look_at(self._place + 1)

    async def action_timeline(self) -> None:
        from plenum.tui.screens.timeline import TimelineDialog

        await self.app.push_screen(TimelineDialog(self.engine.run.timeline, self._place, self.look_at))

    async def action_model(self) -> None:
        await self._choose_model()

    async def action_vote(self) -> None:
        from plenum.tui.screens.ballots import BallotsDialog

        await self.app.push_screen(BallotsDialog(lambda: self.board, self._say))

    async def action_share(self, address: Address = Address()) -> None:
        if await self._open_link(address) and self.is_active:
            await self.app.push_screen(ShareDialog(self.sharing, self._say))

    async def _reopen_link(self) -> None:
        from plenum.tui.guests.server import PLAIN_HTTP

        if await self._open_link(Address()) and self.sharing.server and self.sharing.server.exposed:
            self.tell(f"The guests' link is open again. {PLAIN_HTTP}")

    async def _open_link(self, address: Address) -> bool:
        try:
            await self.sharing.open(address)
        except PlenumError as error:
            self.tell(str(error), bad=True)
        return bool(self.sharing.server)

    async def action_admit(self) -> None:
        consent, item = self.board.consent, self.sharing.on_top
        await self._submit((consent and consent.yes) or f"/admit {item and item.id}")

    async def action_decline(self) -> None:
        consent, item = self.board.consent, self.sharing.on_top
        await self._submit((consent and consent.no) or f"/decline {item and item.id}")

    async def action_point(self) -> None:
        from plenum.tui.screens.argument import ArgumentDialog

        sides = [command.name for command in self.commands() if command.form == "argument"]
        await self.app.push_screen(ArgumentDialog(self.board, sides, self._say))

    @property
    def _place(self) -> int:
        return len(self.engine.run.timeline) - 1 if self.moment is None else self.moment

    def _command(self, forks: bool = False, form: str | None = None) -> Command | None:
        return next((each for each in self.commands() if (each.forks, each.form) == (forks, form)), None)

    def _action_first(self) -> bool:
        return bool(self.board.next_action and self.board.next_action.before_step)

    def _is_ending(self) -> bool:
        """A step that has not been drawn as running has no work left."""
        engine = self.engine
        if not engine.step or engine.step is self._step or engine.activities:
            return False
        return not (due := engine.due()) or due.id != engine.step.id

    def _changed(self) -> None:
        if not self._stale:
            self._stale = True
            self.call_later(self.frame)

    def _came_to_rest(self) -> None:
        self._runs_on_once_chosen |= self._ran_on and bool(self.engine.unusable)
        self.app.call_later(self._follow) if self._ran_on else self.app.bell()

    def _wants_a_model(self) -> bool:
        """Every seat does, so a name typed for all is as good as a pick."""
        engine = self.engine
        return bool(engine.unusable or self._unchosen) and len(set(engine.run.models.values())) == 1 and not engine.step

    def _undisturbed(self) -> bool:
        """A dialog that opens by itself must not take the keys of someone who is typing or reading."""
        return self.is_mounted and self.is_active and not self.typing

    async def _choose_model(self) -> None:
        from plenum.tui.screens.model_chooser import ModelChooser

        if self.is_active:
            chooser = ModelChooser(self.engine.unusable, self._take_model, partial(self.begin_line, "/model all "))
            await self.app.push_screen(chooser)

    def _take_model(self, name: str, remember: bool) -> None:
        engine, halted = self.engine, self.engine.halt
        engine.choose(name)
        if self._runs_on_once_chosen:
            engine.run_on(engine.steps_left)
        elif halted:
            engine.advance()
        self._runs_on_once_chosen = False
        self._to_remember, self._asked_about = name if remember else None, None
        self.tell(f"{name} becomes your default once it has answered." if remember else "")

    def _heard(self, event: Event) -> None:
        self._changed()
        if isinstance(event, Acted) and event.by != self.engine.person and not self.board.cards:
            self.tell(f"{event.by} {event.summary}")
        if isinstance(event, TurnFinished) and (name := self._to_remember) and self.engine.has_answered(name):
            self._remember(name)

    def _remember(self, name: str) -> None:
        from plenum.core.settings.remember import remember_model

        self._to_remember = None
        try:
            self.tell(f"{name} is now your default, in {remember_model(name)}.")
        except PlenumError as error:
            self.tell(str(error), bad=True)

    async def _follow(self, command: str | None = None) -> None:
        """Into the next run of the chain. With no command, only into one that needs no key press."""
        session = self.plenum.session
        try:
            following = session.next_run(self.engine, command) if command else session.run_on(self.engine)
        except PlenumError as error:
            return self.tell(str(error), bad=True)
        await self.give_way_to(following) if following else self.app.bell()

    async def _take_fork(self, id: str) -> None:
        # Closing its screen lets go of the fork.
        while self.app.screen is not self:
            await self.app.pop_screen()
        try:
            fork = self.plenum.session.resume(id, Flags(meeting=self.engine.meeting))
        except PlenumError as error:
            return self.tell(str(error), bad=True)
        await self.give_way_to(fork)

    async def give_way_to(self, engine: Engine) -> None:
        while self.app.screen is not self:
            await self.app.pop_screen()
        await self.app.switch_screen(LiveRoom(engine))

    def _say(self, text: str, by: str | None = None) -> str:
        before, said = self.board.next_action, self.engine.say(text, by)
        self.redraw()
        if (action := self.board.next_action) and action != before and action.unasked and not self._due:
            # The line itself asked for the next run.
            self.app.call_later(self._follow)
        self._answer(text, said)
        return said

    async def _await_reading(self, text: str, reading: asyncio.Task[str]) -> None:
        await asyncio.wait([reading])
        self.redraw()
        if reading.cancelled():
            return self.tell(stopped_reading(first_word(text)[1]))
        try:
            self._answer(text, reading.result())
        except PlenumError as error:
            self.engine.returned.append((text, str(error)))

    def _answer(self, text: str, said: str) -> None:
        # A line that waits is in the notice bar already, and this answer would outlast it.
        waits = one_line(text) in (one_line(each.text) for each in self.engine.run.waiting.values())
        self.tell("" if waits or any(said in each.text for each in self.board.standing[:2]) else said)

    async def _submit(self, text: str) -> bool:
        by = None
        # The key that opens the line leaves a slash before the name.
        is_command = first_word(text)[0].casefold().rstrip(":") in {f"/{each.name}" for each in self._commands}
        if not is_command and (named := _ON_BEHALF.fullmatch(text.removeprefix("/"))):
            by, text = named[1].strip(), named[2]
        word, rest = first_word(text)
        command = next((each for each in self.commands() if word.casefold() == f"/{each.name}"), None)
        try:
            if fork := self.plenum.session.what_if(self.run, text, by):
                from plenum.tui.screens.whatif import WhatIf

                await self.app.push_screen(WhatIf(self.engine, fork, rest, self._past_viewer(), self._take_fork))
            elif self.moment is not None:
                raise BadInput("The past can be forked with /whatif, but not changed. Return to the present first.")
            elif command and command.form == "share" and rest in ("", "lan"):
                await self.action_share(Address(host=EVERYWHERE if rest else None))
            elif command and command.form and not rest:
                await {"decision": self._decide, "ballots": self.action_vote, "argument": self.action_point}[
                    command.form
                ]()
            elif word.casefold() == "/model" and rest.startswith("all ") and self._wants_a_model():
                self._take_model(rest.removeprefix("all ").strip(), remember=False)
            elif reading := self.engine.read_and_say(text, by):
                self.tell("")
                self.run_worker(self._await_reading(text, reading))
            else:
                self._say(text, by)
        except PlenumError as error:
            self.tell(str(error), bad=True)
            return False
        return True

    async def _decide(self) -> None:
        from plenum.tui.screens.decide import DecideDialog

        await self.app.push_screen(DecideDialog(self.board, self.details, self.engine.person, self._say))
