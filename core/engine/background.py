"""Reads in a thread, so that the screen and the guests need not wait for it."""

from collections.abc import Callable
from threading import Event
from typing import TypeVar

from plenum.core.models.background import in_background

T = TypeVar("T")


async def until_given_up(work: Callable[[Callable[[], bool]], T]) -> T:
    """`work` is given a way to ask whether anyone still waits for it."""
    given_up = Event()
    try:
        return await in_background(lambda: work(given_up.is_set))
    finally:
        given_up.set()
