"""Calls that start together all miss the prompt cache, so one goes first when they share a large prefix."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable

from plenum.core.engine.spend import tokens_in
from plenum.core.models.protocol import Request, Text

WORTH_WAITING = 4_096
"""Tokens. No Claude model needs more than this to cache a prefix, and below it a wait saves a cent at most."""
LONGEST_WAIT = 8.0
LIFETIME = {False: 280, True: 3_500}
"""Seconds for which a prefix is taken to stay cached, by whether it was marked to last."""


class Warming:
    def __init__(self) -> None:
        self._cached_until: dict[int, float] = {}
        self._writing: dict[int, asyncio.Event] = {}

    @contextlib.asynccontextmanager
    async def turn(self, model: str, request: Request) -> AsyncIterator[Callable[[], None]]:
        """Wait until the request may be sent. Gives the function to call when its reply begins."""
        prefixes = _prefixes(model, request)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                while writing := self._worth_waiting_for(prefixes):
                    await writing.wait()
        written, sent = asyncio.Event(), time.monotonic()
        mine = [key for key in prefixes if self._writing.setdefault(key, written) is written]

        def release() -> None:
            while mine:
                del self._writing[mine.pop()]
            written.set()

        def begun() -> None:
            if not written.is_set():
                for place, key in enumerate(prefixes):
                    self._cached_until[key] = sent + LIFETIME[request.lasting and not place]
                release()

        try:
            yield begun
        finally:
            release()

    def _worth_waiting_for(self, prefixes: dict[int, int]) -> asyncio.Event | None:
        now = time.monotonic()
        cached = max((size for key, size in prefixes.items() if self._cached_until.get(key, 0) > now), default=0)
        large = (key for key, size in prefixes.items() if size - cached >= WORTH_WAITING)
        return next((self._writing[key] for key in large if key in self._writing), None)


def _prefixes(model: str, request: Request) -> dict[int, int]:
    """The hash and tokens of each marked prefix. Calls share nothing beyond their first message."""
    tools = "".join(tool.model_dump_json() for tool in request.tools)
    key, size, found = hash((model, tools)), tokens_in(tools), {}
    for part in (*request.system, *request.messages[0].parts):
        if isinstance(part, Text):
            key, size = hash((key, part.text)), size + tokens_in(part.text)
            if part.cache:
                found[key] = size
    return found
