"""Which of llama.cpp's slots a call runs in, and what that slot has read already. Everything here blocks.

The slots may share one pool of memory, and if it overflows llama.cpp fails every call in it. So a call starts only when
its prompt and its longest reply fit beside those that are running.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from plenum.core.models.local.runtime import Runtime

GATHER_SECONDS = 0.05
"""Calls that were started together get this long to arrive, so that what they share is known."""
POLL_SECONDS = 0.05
OWN_TOKENS = 16
"""A slot that matches this much past the shared prefix is taken to be the seat's own."""
WORTH_COPYING = 32


class Unwanted(Exception):
    """Nobody waits for this call any more."""


@dataclass(eq=False)
class Slot:
    id: int
    prompt: list[int] = field(default_factory=list)
    size: int = 0
    """Tokens of the pool that it holds or, while it is busy, may come to hold."""
    busy: bool = False
    used_at: float = 0


@dataclass(eq=False)
class Call:
    prompt: list[int]
    max_tokens: int
    unwanted: Callable[[], bool]
    status: Callable[[str], None]
    slot: Slot | None = None
    read: int = 0
    """Tokens of the prompt that its slot holds."""
    written: int = 0
    read_ahead: int = 0
    """Tokens that it read for all who share them, which llama.cpp then counts as cached."""


class Slots:
    def __init__(self, runtime: Runtime, on_reading: Callable[[Call, int], None]) -> None:
        self._runtime, self._on_reading = runtime, on_reading
        self._slots = [Slot(number) for number in range(runtime.layout.slots)]
        self._queue: list[Call] = []
        self._changed = threading.Condition()
        self._saved: list[int] = []
        """The prefix that the runtime can restore into any slot."""

    @contextmanager
    def taken(self, call: Call) -> Iterator[Slot]:
        """Calls start in the order in which they came. Only the first in the queue takes, fills or empties a slot."""
        need = min(len(call.prompt) + call.max_tokens, self._runtime.context_tokens)
        try:
            try:
                slot = self._wait(call, need)
                self._make_room()
                self._fill(slot, call)
            finally:
                with self._changed:
                    self._queue.remove(call)
                    self._changed.notify_all()
            yield slot
        finally:
            with self._changed:
                if call.slot:
                    call.slot.prompt = call.prompt[: call.read]
                    call.slot.busy, call.slot.used_at = False, time.monotonic()
                self._changed.notify_all()

    def _wait(self, call: Call, need: int) -> Slot:
        with self._changed:
            self._queue.append(call)
        time.sleep(GATHER_SECONDS)
        with self._changed:
            while not call.unwanted():
                busy = [slot.size for slot in self._slots if slot.busy]
                if len(busy) == len(self._slots) or (busy and sum(busy) + need > self._runtime.layout.tokens):
                    call.status("queued")
                elif self._queue[0] is call:
                    slot = call.slot = self._best(call)
                    slot.busy, slot.size, call.read = True, need, shared(slot.prompt, call.prompt)
                    return slot
                self._changed.wait(POLL_SECONDS)
        raise Unwanted

    def _best(self, call: Call) -> Slot:
        """The seat's own slot, or else the one unused for longest: another seat will come back for its own."""
        free = [slot for slot in self._slots if not slot.busy]
        nearest = max(free, key=lambda slot: shared(slot.prompt, call.prompt))
        own = shared(nearest.prompt, call.prompt) >= shared(self._saved, call.prompt) + OWN_TOKENS
        return nearest if own else min(free, key=lambda slot: slot.used_at)

    def _make_room(self) -> None:
        for slot in sorted(self._slots, key=lambda slot: slot.used_at):
            if slot.size and not slot.busy and sum(each.size for each in self._slots) > self._runtime.layout.tokens:
                self._runtime.slot_action(slot.id, "erase")
                slot.prompt, slot.size, slot.used_at = [], 0, 0

    def _fill(self, slot: Slot, call: Call) -> None:
        """A copy that fails, as on a full disk, costs only the time to read the prefix again."""
        saved = shared(self._saved, call.prompt)
        if saved >= call.read + WORTH_COPYING and len(self._saved) <= slot.size:
            call.read = saved if self._runtime.slot_action(slot.id, "restore") else 0
        with self._changed:
            others = self._queue[1:]
        lengths = [shared(other.prompt, call.prompt) for other in others]
        # The shortest, since it serves them all.
        common = min((length for length in lengths if length >= max(call.read, saved) + WORTH_COPYING), default=0)
        if not common:
            return

        def progress(count: int) -> bool:
            self._on_reading(call, count)
            return call.unwanted()

        before = call.read
        self._runtime.read(slot.id, call.prompt[:common], progress)
        if call.unwanted():
            raise Unwanted
        call.read, call.read_ahead = common, common - before
        self._saved = call.prompt[:common] if self._runtime.slot_action(slot.id, "save") else []


def shared(one: list[int], other: list[int]) -> int:
    """The length of their common beginning."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
