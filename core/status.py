"""Lets code deep inside a chore say what the wait is for. It is shown and never stored."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda _: None)
"""Set by the task that performs a chore. An empty text clears the status."""


@contextlib.contextmanager
def saying(status: str) -> Iterator[None]:
    tell = listener.get()
    tell(status)
    try:
        yield
    finally:
        tell("")
