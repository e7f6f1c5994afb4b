"""Slow, blocking work kept off the event loop."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_background(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but Ctrl-C does not have to wait for an import or a download to end."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def on_loop(callback: Callable[[T], None]) -> Callable[[T], None]:
    """A function for other threads that has the running loop make the call, for as long as that loop lives."""
    loop = asyncio.get_running_loop()

    def forward(value: T) -> None:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(callback, value)

    return forward
