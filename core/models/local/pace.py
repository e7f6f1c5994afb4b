"""How long each call has left, from the rates that this machine has shown."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from plenum.core.models.local.slots import Call

READINGS = 8
"""The reading rate is that of this many recent batches."""
WRITING_SECONDS = 2
"""A reply's rate is measured for this long before it is trusted."""


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: list[Call] = []
        self._batches: deque[tuple[int, float]] = deque(maxlen=READINGS)
        self._read_at = 0.0
        self._writing_since: dict[Call, tuple[int, float]] = {}

    @contextmanager
    def following(self, call: Call) -> Iterator[None]:
        with self._lock:
            if not self._readers():
                self._read_at = time.monotonic()
            self._calls.append(call)
        try:
            yield
        finally:
            with self._lock:
                self._calls.remove(call)
                self._writing_since.pop(call, None)

    def reading(self, call: Call, count: int) -> None:
        """`count` tokens of its prompt are in. llama.cpp reads one prompt after another, in the order of the slots."""
        with self._lock:
            now = time.monotonic()
            if count > call.read:
                self._batches.append((count - call.read, now - self._read_at))
                self._read_at = now
            call.read, ahead = count, 0
            tokens, seconds = sum(batch[0] for batch in self._batches), sum(batch[1] for batch in self._batches)
            for each in sorted(self._readers(), key=lambda each: each.slot.id if each.slot else 0):
                ahead += len(each.prompt) - each.read
                each.status(f"reading, about {span(ahead * seconds / tokens)} left" if tokens else "reading")

    def wrote(self, call: Call) -> None:
        """Nobody knows where a reply will end, so the time is that to its cap."""
        with self._lock:
            now = time.monotonic()
            call.written, call.read = call.written + 1, len(call.prompt)
            # While a neighbour reads, a reply gets one token for each batch, which says nothing of its rate.
            if self._readers() or call not in self._writing_since:
                self._writing_since[call] = call.written, now
            written, since = self._writing_since[call]
            if now - since < WRITING_SECONDS:
                call.status("")
            else:
                left = (call.max_tokens - call.written) * (now - since) / (call.written - written)
                call.status(f"writing, up to {span(left)} left")

    def _readers(self) -> list[Call]:
        return [call for call in self._calls if call.slot and not call.written]


def span(seconds: float) -> str:
    return f"{max(math.ceil(seconds / 5), 1) * 5} s" if seconds <= 90 else f"{math.ceil(seconds / 60)} min"
