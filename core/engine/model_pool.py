"""The models of a run, each opened once."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial

from plenum.core.errors import CannotFetch, CannotRun
from plenum.core.journal.events import Configured
from plenum.core.models.protocol import Capacity, Delta, Model, ModelError, Models, Reply, Request
from plenum.core.models.shortlist import candidates, label_of


class ModelPool:
    def __init__(self, models: Models, record: Callable[[Configured], None]) -> None:
        """`record` journals which model a name such as `local` turned out to stand for."""
        self.models = models
        self.progress = ""
        """The latest word from a model that is being fetched or loaded."""
        self.swapped = ""
        """Which model of a shortlist could not be fetched, and which was taken in its place."""
        self.capacity: dict[str, Capacity] = {}
        """Of the models that are open."""
        self.unusable: dict[str, str] = {}
        """The models that did not open, or that failed every call of the latest step, each with the cause."""
        self.answered: set[str] = set()
        self._record = record
        self._models: dict[str, Model] = {}
        self._opening: dict[str, asyncio.Task[None]] = {}

    async def open(self, names: set[str]) -> None:
        """Stopping this leaves a download running, so that the next step need not start it again."""
        missing = sorted(names - self.capacity.keys())
        for name in missing:
            if name not in self._opening:
                self._opening[name] = task = asyncio.create_task(self._open(name))
                task.add_done_callback(partial(self._opened, name))
        await asyncio.gather(*(asyncio.shield(self._opening[name]) for name in missing))

    def keep_only(self, names: set[str]) -> None:
        """Stop fetching the models that no seat has any more."""
        for name in self._opening.keys() - names:
            self._opening[name].cancel()

    def begin_step(self) -> None:
        self.answered.clear()
        self.unusable.clear()

    async def reply(self, name: str, request: Request, show: Callable[[Delta], None]) -> Reply:
        try:
            reply = await self._models[name].reply(request, show)
        except (ModelError, CannotRun) as error:
            if name not in self.answered or isinstance(error, CannotRun):
                self.unusable[name] = str(error)
            raise
        self.answered.add(name)
        self.unusable.pop(name, None)
        return reply

    async def close(self) -> None:
        for task in list(self._opening.values()):
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError, Exception):
                await task
        for model in self._models.values():
            await model.close()

    async def _open(self, name: str) -> None:
        self.unusable.pop(name, None)
        try:
            if (opened := await self._open_first(candidates(name))) != name:
                self._record(Configured(stands_for={name: opened}))
        except CannotRun as error:
            self.unusable[name], self.swapped = str(error), ""
            raise

    def _opened(self, name: str, task: asyncio.Task[None]) -> None:
        del self._opening[name]
        self.progress = ""
        if not task.cancelled():
            task.exception()  # Nobody may be waiting for it any more.

    async def _open_first(self, names: list[str]) -> str:
        failures: list[CannotFetch] = []
        for name in names:
            if failures:
                cause = str(failures[0]).partition(". ")[0]
                self.swapped = f"{label_of(names[0])} could not be fetched ({cause}), so {label_of(name)} is used."
            try:
                if name not in self.capacity:
                    self._models[name] = self._models.get(name) or self.models.model(name)
                    self.capacity[name] = await self._models[name].open(self._report)
                return name
            except CannotFetch as error:
                failures.append(error)
        raise failures[0] if len(names) == 1 else CannotFetch(f"No local model could be fetched. {failures[0]}")

    def _report(self, text: str) -> None:
        self.progress = text
