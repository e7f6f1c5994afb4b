"""The models of a run, each opened once."""

import asyncio
import contextlib

from plenum.core.models.protocol import Capacity, Model, Models


class Bench:
    def __init__(self, models: Models) -> None:
        self.models = models
        self.progress = ""
        """The latest word from a model that is being fetched or loaded."""
        self.capacity: dict[str, Capacity] = {}
        """Of the models that are open."""
        self._models: dict[str, Model] = {}
        self._opening: dict[str, asyncio.Task[None]] = {}

    def __getitem__(self, name: str) -> Model:
        return self._models[name]

    async def open(self, names: set[str]) -> None:
        """Stopping this leaves a download running, so that the next step need not start it again."""
        missing = sorted(names - self.capacity.keys())
        for name in missing:
            if name not in self._opening:
                self._opening[name] = task = asyncio.create_task(self._open(name))
                task.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.gather(*(asyncio.shield(self._opening[name]) for name in missing))

    async def close(self) -> None:
        for task in list(self._opening.values()):
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError, Exception):
                await task
        for model in self._models.values():
            await model.close()

    async def _open(self, name: str) -> None:
        try:
            if name not in self._models:
                self._models[name] = self.models.model(name)
            self.capacity[name] = await self._models[name].open(self._report)
        finally:
            del self._opening[name]
            self.progress = ""

    def _report(self, text: str) -> None:
        self.progress = text
