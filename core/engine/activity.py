"""What a seat is doing right now. It is shown and never stored."""

import math
import time
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from plenum.core.models.protocol import Delta


class Activity:
    def __init__(
        self, key: str, seat: str | None, doing: str = "working", spoken: frozenset[str] | None = None
    ) -> None:
        """`spoken` names the prose fields of a structured reply; with None the reply is prose already."""
        self.key, self.seat = key, seat
        self.version = 0
        """Goes up whenever the text changes, so that a screen can skip the panes that did not."""
        self.received = 0
        self._doing, self._spoken = doing, spoken
        self._retry_at = 0.0
        self._status = ""
        """The provider's own word on the call. It stands in for `doing` until an empty one clears it."""
        self._pieces: list[str] = []
        self._text, self._text_version = "", 0

    @property
    def doing(self) -> str:
        """Such as `thinking` or `retrying in 4 s`."""
        wait = self._retry_at - time.monotonic()
        return f"retrying in {math.ceil(wait)} s" if wait > 0 else self._status or self._doing

    def show(self, delta: Delta) -> None:
        if delta.kind == "status":
            self._status = delta.text
            return
        self.received += len(delta.text)
        self._doing = "writing" if delta.kind == "text" else "thinking"
        if delta.kind == "text":
            self._pieces.append(delta.text)
            self.version += 1

    def start_over(self, wait: float = 0.0) -> None:
        """Drop the half-written text."""
        self._pieces.clear()
        self._doing, self._retry_at = "working", time.monotonic() + wait
        self._text, self._status, self.received = "", "", 0
        self.version += 1

    def text(self) -> str:
        """The reply so far as prose, a paragraph to a line. It is worked out when asked for, not for each token."""
        if self._text_version != self.version:
            self._text_version = self.version
            self._pieces[:] = [raw := "".join(self._pieces)]
            if self._spoken is None:
                self._text = raw
            elif (start := raw.find("{")) >= 0:
                try:
                    partial = from_json(raw[start:], allow_partial="trailing-strings")
                except ValueError:
                    return self._text
                self._text = "\n".join(_prose(partial, self._spoken, wanted=False))
        return self._text


def _prose(value: Any, spoken: frozenset[str], wanted: bool) -> Iterator[str]:
    if isinstance(value, dict):
        for name, field in value.items():
            yield from _prose(field, spoken, name in spoken)
    elif isinstance(value, list):
        for item in value:
            yield from _prose(item, spoken, wanted)
    elif wanted and isinstance(value, str) and value:
        yield value
