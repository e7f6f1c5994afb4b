"""Drives one run. Commands come in as plain calls; what happens goes out as events."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

from plenum.core.engine import commands
from plenum.core.engine.activity import Activity
from plenum.core.engine.acts import Command, Parsed
from plenum.core.engine.background import until_given_up
from plenum.core.engine.call import OverCap
from plenum.core.engine.documents import file_documents
from plenum.core.engine.hosting import host, host_commands
from plenum.core.engine.log import EVERY_SEAT
from plenum.core.engine.model_pool import ModelPool
from plenum.core.engine.scheduler import Scheduler, unpriced
from plenum.core.engine.spend import dollars
from plenum.core.engine.steps import Step, Turn
from plenum.core.engine.workflow import Viewer, Workflow
from plenum.core.engine.writer import JournalWriter
from plenum.core.errors import BadInput, CannotRun, PlenumError
from plenum.core.journal.events import Acted, Configured, Event, Halted, Returned, Typed, Undone
from plenum.core.journal.inbox import POLL_SECONDS
from plenum.core.models.protocol import Models
from plenum.core.models.shortlist import LOCAL, candidates
from plenum.core.text.plain import one_line, printable
from plenum.core.values import Json

EXIT_CODES = {"failure": 1, "input": 2, "budget": 3}


def stopped_reading(named: str) -> str:
    return f"Stopped reading {one_line(named)}, and added none of it."


class Engine:
    """`serve` (beside a screen) or `settle` (without one) does the work. The other methods return at once."""

    def __init__(
        self, journal: JournalWriter, models: Models, person: str, meeting: bool = False, set_up: bool = True
    ) -> None:
        """`set_up` is whether the settings name a model."""
        self.run, self.person, self.meeting = journal.run, person, meeting
        self.viewer: Viewer = "room" if meeting else "chair"
        self.auto = False
        self.step: Step | None = None
        """The step that is running."""
        self.steps_left: int | None = None
        self.returned: list[tuple[str, str]] = []
        """Waiting lines that could not be carried out, each with the reason, for the screen to hand back."""
        self.notices: list[str] = []
        """What there was to say as the run was started."""
        self.reading: dict[asyncio.Task[str], str] = {}
        """What each line whose files are being read names. No step starts until they have been."""
        self._read: dict[str, Callable[[Any], Parsed]] = {}
        """What was read for a line, by what it names, until the line is carried out."""
        self._journal, self._models = journal, models
        self._set_up = set_up
        self._pool = ModelPool(models, journal.record)
        self._warming: asyncio.Task[None] | None = None
        self._wake = asyncio.Event()
        self._scheduler = Scheduler(journal, self._pool, self._wake.set)
        self._listening: asyncio.Task[None] | None = None
        self._stepping: asyncio.Task[None] | None = None
        self._asked = False
        self._attended = False
        """A person is there to be asked which model to use."""
        self._resting = False
        """After a stop or a halt, nothing starts until the person acts."""
        self._unstored: Halted | None = None

    @property
    def activities(self) -> list[Activity]:
        return self._scheduler.activities

    @property
    def progress(self) -> str:
        """Of a model that is being fetched or loaded."""
        return self._pool.progress

    @property
    def swapped(self) -> str:
        """Why a model further down a shortlist is used."""
        return self._pool.swapped

    @property
    def unchosen(self) -> bool:
        """A seat has a local model only for want of any other, and nothing has been fetched for it."""
        run = self.run
        if self._set_up or run.models[EVERY_SEAT] != LOCAL or EVERY_SEAT in run.chosen or not self.due():
            return False
        return any(run.model_of(seat) == LOCAL and seat not in run.chosen for seat in run.workflow.seats())

    @property
    def unusable(self) -> tuple[str, str] | None:
        """A seat's model that cannot be had, and why."""
        seated = self._seated_models() if self._pool.unusable else ()
        return next(((name, cause) for name, cause in self._pool.unusable.items() if name in seated), None)

    @property
    def ahead(self) -> str:
        """`preparing` or `ready` while the next step is computed ahead; otherwise empty."""
        return "preparing" if self._scheduler.preparing else "ready" if self._scheduler.ready else ""

    @property
    def halt(self) -> Halted | None:
        return self._unstored or self.run.halt

    @property
    def exit_code(self) -> int:
        if self.halt:
            return EXIT_CODES[self.halt.why]
        if outcome := self.run.workflow.outcome():
            return 0 if outcome.yes else 3
        return 0 if self.due() else 3

    def summary(self) -> Json:
        """The run's `--json` object, with a halt that the store was too full to take."""
        return self.run.summary(self.viewer) | (
            {"status": "failed", "halted": self._unstored.message} if self._unstored else {}
        )

    def view(self) -> Workflow[Any]:
        return self.run.view(self.viewer)

    def due(self) -> Step | None:
        step = self.run.workflow.next()
        return step if step and step.work else None

    def commands(self) -> list[Command]:
        return [*commands.commands(self.run), *host_commands(self.run)]

    def listen(self, listener: Callable[[Event], None]) -> None:
        """Hear each event once it is stored."""
        self._journal.listeners.append(listener)

    def advance(self) -> None:
        """One step. During a step this does nothing, so that a second press cannot skip a round."""
        if not self.step:
            if self.halt:
                with self._halting():
                    self.refresh()
            self._asked = True
            self._rouse()

    def run_on(self, steps: int | None = None) -> None:
        """Step after step, until the person is needed or `steps` of them have called a model."""
        self.auto, self.steps_left = steps != 0, steps
        self._rouse()

    def pause(self) -> None:
        """Let the running step finish, and start no other."""
        self.auto = False

    def stop(self) -> None:
        """Stop the turns in flight. The finished ones are kept."""
        self.auto = self._asked = False
        if self._stepping:
            self._resting = True
            self._stepping.cancel()

    def say(self, line: str, by: str | None = None, also: Sequence[Event] = (), aside: bool = False) -> str:
        """Carry out a line, or keep it for the end of the step, and say which. `BadInput` means nothing changed.

        `also` is stored with it. A line said `aside`, as a guest's vote is, starts nothing and cannot be undone.
        """
        command, text = commands.split(line, self.commands())
        if command.name in (each.name for each in host_commands(self.run)):
            return host(self.run, command.name, text, by or self.person, self.say, self.store)
        if command.forks:
            raise BadInput(f"/{command.name} starts a run of its own, so it cannot be said in this one.")
        named = one_line(", ".join(self.reading.values()))
        if self.reading and command.name == "undo":
            # It is the last thing that was said, though it has not happened yet.
            self.stop_reading()
            return stopped_reading(named)
        if self.reading and command.form == "decision":
            raise BadInput(f"{named} is still being read, and would reopen the decision. Wait for it, or /undo it.")
        event, done = self._interpret(command, text, by := by or self.person)
        if command.name == "retry":
            self.refresh()
        if self.step and not command.live:
            event, done = Typed(by=by, text=printable(line).strip()), "That waits for the end of this step."
        self._journal.record(event.model_copy(update={"aside": True}) if aside else event, *also)
        if not aside:
            self._rouse()
        return done

    def read_and_say(self, line: str, by: str | None = None) -> "asyncio.Task[str] | None":
        """`say`, for a line that names files to read. For any other it does nothing, and gives None."""
        command, text = commands.split(line, self.commands())
        if not command.reads:
            return None
        self.run.workflow.check(command.name)
        read = partial(self.run.workflow.act_of(command.name).read, text)

        async def said() -> str:
            self._read[text] = await until_given_up(read)
            try:
                return self.say(line, by)
            finally:
                self._forget_reads()

        self.reading[task := asyncio.create_task(said())] = text
        task.add_done_callback(self._read_no_more)
        return task

    def stop_reading(self) -> None:
        for task in self.reading:
            self.auto = False
            task.cancel()

    def refresh(self) -> None:
        """Take in what has changed outside the run, such as its config."""
        if changed := self.run.workflow.refresh():
            self._journal.record(Acted(by=self.person, act=changed[0].stored, summary=changed[1]))

    def store(self, *events: Event) -> None:
        """Events that the workflow does not see."""
        self._journal.record(*events)

    async def attend(self) -> None:
        """Until cancelled, take lines and keep the documents in step, but run nothing."""
        self._listening = self._listening or asyncio.create_task(self._listen())
        while True:
            self._wake.clear()
            with self._halting():
                file_documents(self._journal)
            await self._wake.wait()

    def has_answered(self, name: str) -> bool:
        """In the latest step."""
        return not self._pool.answered.isdisjoint(candidates(self._models.resolve(name)))

    def choose(self, name: str) -> None:
        """Give a model to the seats whose own is unusable or unchosen, and try again what failed for want of it."""
        run, model, failed = self.run, self._models.resolve(name), self.unusable
        if run.caps.budget is not None and self._models.price(model) is None:
            raise BadInput(unpriced(model))
        changed = {seat: model for seat in run.models if run.model_of(seat) == (failed[0] if failed else LOCAL)}
        self._journal.record(Configured(models=run.models | changed, chosen=run.chosen | changed))
        self._pool.unusable.pop(failed[0] if failed else LOCAL, None)
        self._pool.keep_only(self._seated_models())
        if failed:
            self.retry()
        self._warm_up()
        self._rouse()

    def retry(self) -> str | None:
        """Try again whatever has failed, if anything has."""
        with contextlib.suppress(BadInput):
            return self.say("/retry")
        return None

    async def serve(self, breath: float = 0.0) -> None:
        """Drive the run until cancelled. After a change, look-ahead waits `breath` seconds for a screen to paint."""
        self._attended, moments = True, len(self.run.timeline)
        self._warm_up()
        try:
            while True:
                self._wake.clear()
                await self.settle()
                if breath and self.meeting and moments != (moments := len(self.run.timeline)):
                    await asyncio.sleep(breath)
                with self._halting():
                    await self._scheduler.look_ahead(start=self.meeting and not (self._resting or self.unchosen))
                await self._wake.wait()
        finally:
            if self._warming:
                self._warming.cancel()

    async def settle(self) -> None:
        """Run whatever may run without the person."""
        self._listening = self._listening or asyncio.create_task(self._listen())
        with self._halting():
            while True:
                self._carry_out_waiting()
                if not (self._resting and self.halt):
                    file_documents(self._journal)
                if self.reading:
                    await asyncio.wait(self.reading)
                    continue
                step = self.due()
                if self._attended and self.unchosen:
                    break
                if not step or self._resting or not (self._asked or self.auto or step.unasked):
                    break
                await self._take(step)
        self._asked = self.auto = False

    async def close(self) -> None:
        try:
            if self._listening:
                self._listening.cancel()
            self.stop_reading()
            if self._stepping:
                self._stepping.cancel()
                await asyncio.wait([self._stepping])
            await self._scheduler.close()
            await self._pool.close()
        finally:
            self.release()

    def release(self) -> None:
        """Let go of the run. This alone will do for an engine that has not been served or settled."""
        self._journal.close()

    async def _take(self, step: Step) -> None:
        calls_a_model = any(isinstance(work, Turn) for work in [*step.work, *step.then])
        self.step = step
        self._pool.begin_step()
        self._stepping = task = asyncio.create_task(self._scheduler.run_step(step))
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            task.cancel()
            raise
        self.step = self._stepping = None
        self._asked = False
        if not task.cancelled():
            task.result()
            if calls_a_model and self.auto and self.steps_left is not None:
                self.steps_left -= 1
                self.auto = self.steps_left > 0

    async def _listen(self) -> None:
        """Takes the lines that other processes send."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self._journal.inbox.answer(lambda line, by: self.read_and_say(line, by) or self.say(line, by))

    def _seated_models(self) -> set[str]:
        return {self.run.model_of(seat) for seat in self.run.workflow.seats()}

    def _warm_up(self) -> None:
        """Open the models while the person reads. An error is left in `unusable`, and for the first step to meet."""

        async def warm() -> None:
            with contextlib.suppress(PlenumError):
                await self._pool.open(self._seated_models())
            self._wake.set()

        if self._warming:
            self._warming.cancel()
        self._warming = asyncio.create_task(warm()) if self.due() and not self.unchosen else None

    def _rouse(self) -> None:
        self._resting, self._unstored = False, None
        self._scheduler.ready = False
        self._wake.set()

    def _interpret(self, command: Command, text: str, by: str, typed: int | None = None) -> tuple[Event, str]:
        if command.name == "undo":
            if len(self.run.timeline) == 1:
                raise BadInput("There is nothing to undo yet.")
            last = self.run.timeline[-1]
            return Undone(by=by, since=last.seq, typed=typed), f"Undone: {last.label}"
        if command.name == "budget":
            budget = commands.budget_of(self.run, self._models, text)
            return Configured(budget=budget), f"The budget is now {dollars(budget)}."
        if command.name == "model":
            stored, summary = commands.model_act(self.run, self._models, text)
        elif command.reads and text in self._read:
            self.run.workflow.check(command.name)
            act, summary = self._read[text](self.run.workflow.state)
            stored = act.stored
        else:
            act, summary = self.run.workflow.parse(command.name, text)
            stored = act.stored
        return Acted(by=by, act=stored, summary=summary, typed=typed), f"{by} {summary}"

    def _carry_out_waiting(self) -> None:
        for seq, typed in list(self.run.waiting.items()):
            try:
                event, _ = self._interpret(*commands.split(typed.text, self.commands()), typed.by, seq)
            except BadInput as error:
                event = Returned(typed=seq, why=str(error))
                self.returned.append((typed.text, str(error)))
            self._journal.record(event)
        self._forget_reads()

    def _read_no_more(self, task: "asyncio.Task[str]") -> None:
        del self.reading[task]
        if task.cancelled() or task.exception():
            # The step that was asked for meanwhile was to have these files.
            self._asked = False

    def _forget_reads(self) -> None:
        waiting = {commands.first_word(typed.text)[1] for typed in self.run.waiting.values()}
        self._read = {text: read for text, read in self._read.items() if text in waiting}

    @contextlib.contextmanager
    def _halting(self) -> Iterator[None]:
        try:
            yield
        except (PlenumError, OverCap) as error:
            why: Literal["budget", "input", "failure"]
            why = "budget" if isinstance(error, OverCap) else "input" if isinstance(error, BadInput) else "failure"
            halt = Halted(why=why, message=printable(str(error)))
            self._resting = True
            try:
                self._carry_out_waiting()
                self._journal.record(halt)
            except CannotRun:
                self._unstored = halt
