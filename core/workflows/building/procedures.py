"""Work of several chores, written from top to bottom.

A procedure is a generator. It yields a chore or a turn and is sent the result, or yields a condition and goes on once
that holds. Only journaled events drive it, so folding the journal brings it back to the very same line.
"""

import re
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, TypeVar

from plenum.core.engine.steps import Chore, Turn
from plenum.core.journal.events import ChoreDone, Event, TurnFailed, TurnFinished
from plenum.core.values import Json

T = TypeVar("T")
Procedure = Generator[Chore | Turn | Callable[[], bool], Json, T]

ADDED_IN = {"baseline": 3, "reach": 3, "recheck": 3, "trust_project": 3}
"""The version of the build that added a step. In an older journal that step is passed over, and is sent `{}`."""


def chore(step: str, seat: str | None, doing: str, name: str = "", **arguments: Any) -> Chore:
    """`step` is what it is for, and no two places in one procedure share one. `name` is that by default."""
    return Chore(step, seat, doing, name or step, arguments)


class Procedures:
    def __init__(self, written_in: Callable[[], int]) -> None:
        self._written_in = written_in
        self._subjects: dict[Procedure[None], str] = {}
        self._due: dict[str, tuple[Chore | Turn, Procedure[None]]] = {}
        self._waiting: dict[Procedure[None], Callable[[], bool]] = {}
        self._attempts = Counter[str]()
        self._keys: list[str] = []

    def start(self, subject: str, procedure: Procedure[None]) -> None:
        """A piece of its work has the key `subject/step/attempt`."""
        self._subjects[procedure] = subject
        self._advance(procedure, None)

    def migrate_key(self, key: str) -> str:
        """Version 1 numbered all of a build's work in the order in which it fell due, as in `inspect#7`."""
        old = re.fullmatch(r"\w+#([1-9]\d*)", key)
        return self._keys[int(old[1]) - 1] if old else key

    def work(self) -> list[Chore | Turn]:
        return [work for work, _ in self._due.values()]

    def apply(self, event: Event) -> None:
        """A failed turn is sent as `{"failed": cause}`."""
        if isinstance(event, ChoreDone | TurnFinished | TurnFailed) and (due := self._due.pop(event.key, None)):
            if isinstance(event, ChoreDone):
                self._advance(due[1], event.result)
            else:
                self._advance(due[1], event.reply if isinstance(event, TurnFinished) else {"failed": event.cause})

    def wake_one(self) -> bool:
        if procedure := next((procedure for procedure, holds in self._waiting.items() if holds()), None):
            del self._waiting[procedure]
            self._advance(procedure, {})
        return procedure is not None

    def _advance(self, procedure: Procedure[None], result: Json | None) -> None:
        try:
            asked = next(procedure) if result is None else procedure.send(result)
        except StopIteration:
            del self._subjects[procedure]
            return
        if not isinstance(asked, Chore | Turn):
            self._waiting[procedure] = asked
        elif ADDED_IN.get(asked.key, 1) > self._written_in():
            self._advance(procedure, {})
        else:
            self._attempts[what := f"{self._subjects[procedure]}/{asked.key}"] += 1
            self._keys.append(key := f"{what}/{self._attempts[what]}")
            self._due[key] = replace(asked, key=key), procedure
