"""The work in flight: the turns and chores of the running step, and the turns being prepared ahead."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from plenum.core.engine.activity import Activity
from plenum.core.engine.bench import Bench
from plenum.core.engine.call import Call, OverCap
from plenum.core.engine.journaled import Journaled
from plenum.core.engine.spend import Caps
from plenum.core.engine.warming import Warming
from plenum.core.engine.workflow import Chore, Step, Turn
from plenum.core.errors import BadInput, CannotRun, PlenumError
from plenum.core.journal.events import ChoreDone, Discarded, Entry, Event, StepBegan, TurnFailed


@dataclass
class Flight:
    task: asyncio.Task[None]
    activity: Activity
    call: Call | None = None
    background: bool = False


class Floor:
    def __init__(self, journal: Journaled, bench: Bench, landed: Callable[[], None]) -> None:
        self._journal, self._run, self._bench = journal, journal.run, bench
        self._landed = landed
        self._flights: dict[str, Flight] = {}
        """By key."""
        self._ahead: dict[str, Flight] = {}
        """By fingerprint."""
        self._failures: dict[str, TurnFailed] = {}
        self._ahead_failed = False
        self._changed = asyncio.Event()
        self._warming = Warming()
        self._pauses = False
        """Steps are prepared ahead, as in a meeting, where people talk between them."""
        self.ready = False
        """The next step is prepared in full."""
        journal.listeners.append(self._heard)

    @property
    def activities(self) -> list[Activity]:
        return [flight.activity for flight in self._flights.values() if not (flight.background or flight.task.done())]

    @property
    def preparing(self) -> bool:
        return any(not flight.task.done() for flight in self._ahead.values())

    async def run_step(self, first: Step) -> None:
        """Start each piece of work the moment that it is due. A refusal lets what is in flight finish first."""
        began: StepBegan | None = StepBegan(step=first.id, label=first.label, unasked=first.unasked)
        refusal: Exception | None = None
        self._failures.clear()
        self.ready = self._ahead_failed = False
        try:
            while True:
                self._changed.clear()
                refusal = self._collect() or refusal
                step = self._run.workflow.next()
                due = {work.key: work for work in step.work} if step and step.id == first.id else {}
                if withdrawn := self._flights.keys() - due.keys():
                    await _stop(self._flights.pop(key) for key in withdrawn)
                    continue
                fresh = [work for key, work in due.items() if key not in self._flights]
                if step and fresh and not refusal:
                    if closed := self._closed_models([*fresh, *step.then]):
                        await self._bench.open(closed)
                        continue
                    try:
                        self._launch(fresh, step.then, began)
                    except (OverCap, PlenumError) as error:
                        refusal = error
                    began = None
                elif any(not (refusal and flight.background) for flight in self._flights.values()):
                    await self._changed.wait()
                elif refusal:
                    raise refusal
                else:
                    return
        finally:
            flights, self._flights = self._flights, {}
            await _stop(flights.values())

    async def look_ahead(self, start: bool) -> None:
        """Discard prepared turns that are no longer what the next step would ask; with `start`, prepare the rest."""
        self._pauses |= start
        for fingerprint, flight in list(self._ahead.items()):
            if flight.task.done():
                del self._ahead[fingerprint]
                # The step itself will meet the same error, and report it.
                self._ahead_failed |= not flight.task.cancelled() and flight.task.exception() is not None
        if not (start or self._ahead or self._run.prepared):
            return
        wanted = self._rehearse()
        if wanted is None:
            return
        stale = (self._ahead.keys() | self._run.prepared.keys()) - wanted.keys()
        if stale:
            self.ready = False
            await _stop([self._ahead.pop(fingerprint) for fingerprint in stale & self._ahead.keys()])
            self._journal.record(Discarded(fingerprints=tuple(sorted(stale))))
            return self._landed()
        unheld = [call for fingerprint, call in wanted.items() if fingerprint not in self._run.held]
        self.ready = bool(wanted) and not unheld
        missing = [call for call in unheld if call.fingerprint not in self._ahead]
        if start and missing and not self._ahead_failed:
            with contextlib.suppress(OverCap, BadInput):
                self._admit(missing)
                self._ahead |= {call.fingerprint: self._fly(call) for call in missing}

    async def close(self) -> None:
        flights, self._ahead = self._ahead, {}
        await _stop(flights.values())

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
        prepared = self._run.held.keys() | {key for key, flight in self._ahead.items() if not flight.task.done()}
        ready = {call.fingerprint for call in calls if call.fingerprint in prepared} if prepared else set()
        if began and prepared and not ready:
            # An act has changed the step, and it was asked for before the stale turns could be cleared away.
            for flight in self._ahead.values():
                flight.task.cancel()
        new = [call for call in calls if not ready or call.fingerprint not in ready]
        self._admit(new, [self._call(turn) for turn in then] if new and self._run.caps != Caps() else [])
        held = [result for fingerprint, result in self._run.held.items() if fingerprint in ready]
        for fingerprint in (ready & self._ahead.keys()) - self._run.held.keys():
            flight = self._ahead.pop(fingerprint)
            assert flight.call
            flight.call.ahead = False
            self._flights[flight.activity.key] = flight
        if events := [began, *held] if began else held:
            self._journal.record(*events)
        self._flights |= {call.turn.key: self._fly(call) for call in new}
        for chore in (each for each in work if isinstance(each, Chore)):
            activity = Activity(chore.key, chore.seat, chore.doing)
            self._flights[chore.key] = Flight(self._start(self._perform(chore)), activity, background=chore.background)

    def _admit(self, calls: Sequence[Call], later: Sequence[Call] = ()) -> None:
        for call in calls:
            call.check_size()
            if call.price is None and self._run.caps.budget is not None:
                raise BadInput(unpriced(call.model))
        if calls:
            self._check_caps([*calls, *later])

    def _check_caps(self, calls: Sequence[Call] = ()) -> None:
        flights = [*self._flights.values(), *self._ahead.values()]
        flying = [flight.call for flight in flights if flight.call and not flight.task.done()]
        if why := self._run.caps.passed_by(self._run.spend, (call.reserve for call in [*flying, *calls])):
            raise OverCap(why)

    def _collect(self) -> OverCap | None:
        """Clear away what has landed. Any error but a spent budget ends the step at once."""
        over = None
        for key in [key for key, flight in self._flights.items() if flight.task.done()]:
            try:
                self._flights.pop(key).task.result()
            except OverCap as error:
                over = error
        return over

    def _closed_models(self, work: Iterable[Turn | Chore]) -> set[str]:
        return {self._run.model_of(each.seat) for each in work if isinstance(each, Turn)} - self._bench.capacity.keys()

    def _call(self, turn: Turn, ahead: bool = False) -> Call:
        return Call(turn, self._run.model_of(turn.seat), self._bench, ahead, lasting=self._pauses)

    def _fly(self, call: Call) -> Flight:
        return Flight(
            self._start(call.take(self._journal.record, self._check_caps, self._warming)), call.activity, call
        )

    async def _perform(self, chore: Chore) -> None:
        self._journal.record(ChoreDone(key=chore.key, result=await self._run.kind.perform(self._run, chore)))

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
        self._changed.set()


def unpriced(model: str) -> str:
    return (
        f"A budget cannot be kept, because {model} has no known price. "
        'Give its price under "prices" in your config, or cap the run with --max-tokens instead.'
    )


async def _stop(flights: Iterable[Flight]) -> None:
    tasks = [flight.task for flight in flights]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
