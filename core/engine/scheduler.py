"""Runs the turns and chores that are due, and prepares the next step's turns ahead."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from plenum.core import status
from plenum.core.engine.activity import Activity
from plenum.core.engine.call import Call, OverCap
from plenum.core.engine.model_pool import ModelPool
from plenum.core.engine.spend import Caps
from plenum.core.engine.steps import Chore, Step, Turn
from plenum.core.engine.warming import Warming
from plenum.core.engine.writer import JournalWriter
from plenum.core.errors import BadInput, CannotRun, PlenumError
from plenum.core.journal.events import Acted, ChoreDone, Discarded, Entry, Event, StepBegan, TurnFailed, Undone
from plenum.core.models.protocol import Delta

QUIET_SECONDS = 20.0
"""After an act has cost a prepared step, none is prepared until the step has stayed the same for so long.

It is about the time that it takes to type the next act.
"""


@dataclass
class RunningCall:
    task: asyncio.Task[None]
    activity: Activity
    call: Call | None = None
    background: bool = False


class Scheduler:
    def __init__(self, journal: JournalWriter, pool: ModelPool, landed: Callable[[], None]) -> None:
        self._journal, self._run, self._pool = journal, journal.run, pool
        self._landed = landed
        self._running: dict[str, RunningCall] = {}
        """By key."""
        self._ahead: dict[str, RunningCall] = {}
        """By fingerprint."""
        self._failures: dict[str, TurnFailed] = {}
        self._ahead_failed = False
        self._changed = asyncio.Event()
        self._warming = Warming()
        self._pauses = False
        """Steps are prepared ahead, as in a meeting, where people talk between them."""
        self._acted = False
        """Someone has stepped in since the last step that was asked for."""
        self._quiet: asyncio.TimerHandle | None = None
        self._wanted: set[str] = set()
        self.ready = False
        """The next step is prepared in full."""
        journal.listeners.append(self._heard)

    @property
    def activities(self) -> list[Activity]:
        return [
            running.activity for running in self._running.values() if not (running.background or running.task.done())
        ]

    @property
    def preparing(self) -> bool:
        return any(not running.task.done() for running in self._ahead.values())

    async def run_step(self, first: Step) -> None:
        """Start each piece of work the moment that it is due. A refusal lets what is in flight finish first."""
        began: StepBegan | None = StepBegan(step=first.id, label=first.label, unasked=first.unasked)
        refusal: Exception | None = None
        self._failures.clear()
        if not first.unasked:
            self._acted = False
            self._end_quiet()
        self.ready = self._ahead_failed = False
        try:
            while True:
                self._changed.clear()
                refusal = self._collect() or refusal
                step = self._run.workflow.next()
                due = {work.key: work for work in step.work} if step and step.id == first.id else {}
                if withdrawn := self._running.keys() - due.keys():
                    await _stop(self._running.pop(key) for key in withdrawn)
                    continue
                fresh = [work for key, work in due.items() if key not in self._running]
                if step and fresh and not refusal:
                    if closed := self._closed_models([*fresh, *step.then]):
                        await self._pool.open(closed)
                        continue
                    try:
                        self._launch(fresh, step.then, began)
                    except (OverCap, PlenumError) as error:
                        refusal = error
                    began = None
                elif any(not (refusal and running.background) for running in self._running.values()):
                    await self._changed.wait()
                elif refusal:
                    raise refusal
                else:
                    return
        finally:
            started, self._running = self._running, {}
            await _stop(started.values())

    async def look_ahead(self, start: bool) -> None:
        """Discard prepared turns that are no longer what the next step would ask; with `start`, prepare the rest."""
        self._pauses |= start
        cut_short = any(running.task.cancelled() for running in self._ahead.values())
        for fingerprint, running in list(self._ahead.items()):
            if running.task.done():
                del self._ahead[fingerprint]
                # The step itself will meet the same error, and report it.
                self._ahead_failed |= not running.task.cancelled() and running.task.exception() is not None
        if not (start or self._ahead or self._run.prepared):
            return
        wanted = self._rehearse()
        if wanted is None:
            return
        stale = (self._ahead.keys() | self._run.prepared.keys()) - wanted.keys()
        if self._acted and (stale or cut_short or (self._quiet and wanted.keys() != self._wanted)):
            self._end_quiet()
            self._quiet = asyncio.get_running_loop().call_later(QUIET_SECONDS, self._prepare_again)
        self._wanted = set(wanted)
        if stale:
            self.ready = False
            await _stop([self._ahead.pop(fingerprint) for fingerprint in stale & self._ahead.keys()])
            self._journal.record(Discarded(fingerprints=tuple(sorted(stale))))
            return self._landed()
        unheld = [call for fingerprint, call in wanted.items() if fingerprint not in self._run.held]
        self.ready = bool(wanted) and not unheld
        missing = [call for call in unheld if call.fingerprint not in self._ahead]
        if start and missing and not (self._ahead_failed or self._quiet):
            with contextlib.suppress(OverCap, BadInput):
                self._admit(missing)
                self._ahead |= {call.fingerprint: self._start_call(call) for call in missing}

    async def close(self) -> None:
        self._end_quiet()
        started, self._ahead = self._ahead, {}
        await _stop(started.values())

    def _end_quiet(self) -> None:
        if self._quiet:
            self._quiet.cancel()
        self._quiet = None

    def _prepare_again(self) -> None:
        self._quiet = None
        self._landed()

    def _rehearse(self) -> dict[str, Call] | None:
        """The calls of the next step, as far as the held results reach. None while a model is not open yet."""
        workflow, wanted = self._run.fresh_workflow(), dict[str, Call]()
        first = workflow.next()
        while first and (step := workflow.next()) and step.id == first.id:
            if self._closed_models(step.work):
                return None
            calls = [self._call(work, ahead=True) for work in step.work if isinstance(work, Turn)]
            new = {call.fingerprint: call for call in calls if call.fingerprint not in wanted}
            wanted |= new
            held = [result for fingerprint, result in self._run.held.items() if fingerprint in new]
            if not held:
                break
            for result in held:
                workflow.apply(Entry(self._run.last_seq, self._run.standing[-1].at, result))
        return wanted

    def _launch(self, work: Sequence[Turn | Chore], then: Sequence[Turn], began: StepBegan | None) -> None:
        if failed := next((self._failures[each.key] for each in work if each.key in self._failures), None):
            raise CannotRun(f"The {failed.seat}'s turn failed. {failed.cause} Resuming repeats that turn alone.")
        calls = [self._call(turn) for turn in work if isinstance(turn, Turn)]
        prepared = self._run.held.keys() | {key for key, running in self._ahead.items() if not running.task.done()}
        ready = {call.fingerprint for call in calls if call.fingerprint in prepared} if prepared else set()
        if began and prepared and not ready:
            # An act has changed the step, and it was asked for before the stale turns could be cleared away.
            for running in self._ahead.values():
                running.task.cancel()
        new = [call for call in calls if not ready or call.fingerprint not in ready]
        self._admit(new, [self._call(turn) for turn in then] if new and self._run.caps != Caps() else [])
        held = [result for fingerprint, result in self._run.held.items() if fingerprint in ready]
        for fingerprint in (ready & self._ahead.keys()) - self._run.held.keys():
            running = self._ahead.pop(fingerprint)
            assert running.call
            running.call.ahead = False
            self._running[running.activity.key] = running
        if events := [began, *held] if began else held:
            self._journal.record(*events)
        self._running |= {call.turn.key: self._start_call(call) for call in new}
        for chore in (each for each in work if isinstance(each, Chore)):
            activity = Activity(chore.key, chore.seat, chore.doing)
            self._running[chore.key] = RunningCall(
                self._start(self._perform(chore, activity)), activity, background=chore.background
            )

    def _admit(self, calls: Sequence[Call], later: Sequence[Call] = ()) -> None:
        for call in calls:
            call.check_size()
            if call.price is None and self._run.caps.budget is not None:
                raise BadInput(unpriced(call.model))
        if calls:
            self._check_caps([*calls, *later])

    def _check_caps(self, calls: Sequence[Call] = ()) -> None:
        started = [*self._running.values(), *self._ahead.values()]
        unfinished = [running.call for running in started if running.call and not running.task.done()]
        if why := self._run.caps.passed_by(self._run.spend, (call.reserve for call in [*unfinished, *calls])):
            raise OverCap(why)

    def _collect(self) -> OverCap | None:
        """Clear away what has landed. Any error but a spent budget ends the step at once."""
        over = None
        for key in [key for key, running in self._running.items() if running.task.done()]:
            try:
                self._running.pop(key).task.result()
            except OverCap as error:
                over = error
        return over

    def _closed_models(self, work: Iterable[Turn | Chore]) -> set[str]:
        return {self._run.model_of(each.seat) for each in work if isinstance(each, Turn)} - self._pool.capacity.keys()

    def _call(self, turn: Turn, ahead: bool = False) -> Call:
        return Call(turn, self._run.model_of(turn.seat), self._pool, ahead, lasting=self._pauses)

    def _start_call(self, call: Call) -> RunningCall:
        return RunningCall(
            self._start(call.take(self._journal.record, self._check_caps, self._warming)), call.activity, call
        )

    async def _perform(self, chore: Chore, activity: Activity) -> None:
        status.listener.set(lambda text: activity.show(Delta("status", text)))
        self._journal.record(ChoreDone(key=chore.key, result=await self._run.workflow.perform(chore)))

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def landed(_: object) -> None:
            self._changed.set()
            self._landed()

        task = asyncio.create_task(work)
        task.add_done_callback(landed)
        return task

    def _heard(self, event: Event) -> None:
        if isinstance(event, TurnFailed):
            self._failures[event.key] = event
        self._acted |= isinstance(event, Acted | Undone)
        self._changed.set()


def unpriced(model: str) -> str:
    return (
        f"A budget cannot be kept, because {model} has no known price. "
        'Give its price under "prices" in your config, or cap the run with --max-tokens instead.'
    )


async def _stop(started: Iterable[RunningCall]) -> None:
    tasks = [running.task for running in started]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
