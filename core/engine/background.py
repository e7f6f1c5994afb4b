"""Does slow work in a thread, so that the screen and the guests need not wait for it."""

import asyncio
import contextlib
from collections.abc import Callable
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")


async def in_background(work: Callable[[Callable[[], bool]], T]) -> T:
    """`work` is given a way to ask whether it has been given up. Unlike `to_thread`, leaving never waits for it."""
    loop, given_up = asyncio.get_running_loop(), Event()
    future: asyncio.Future[T] = loop.create_future()

    def run() -> None:
        def hand_over() -> None:
            if not future.done():
                future.set_exception(outcome) if isinstance(outcome, Exception) else future.set_result(outcome)

        outcome: T | Exception
        try:
            outcome = work(given_up.is_set)
        except Exception as error:
            outcome = error
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(hand_over)

    Thread(target=run, daemon=True).start()
    try:
        return await future
    finally:
        given_up.set()
