"""Work of several chores, written from top to bottom.

An errand is a generator. It yields a chore or a turn and is sent the result, or yields a condition and goes on once
that holds. Only journaled events drive it, so folding the journal brings it back to the very same line.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, TypeVar

from plenum.core.engine.workflow import Chore, Turn
from plenum.core.journal.events import ChoreDone, Event, TurnFailed, TurnFinished
from plenum.core.values import Json

T = TypeVar("T")
Procedure = Generator[Chore | Turn | Callable[[], bool], Json, T]


def chore(name: str, seat: str | None, doing: str, **arguments: Any) -> Chore:
    """It gets its key when it is yielded."""
    return Chore(name, seat, doing, name, arguments)


class Procedures:
    def __init__(self) -> None:
        self._due: dict[str, tuple[Chore | Turn, Procedure[None]]] = {}
        self._waiting: dict[Procedure[None], Callable[[], bool]] = {}
        self._serial = 0

    def start(self, procedure: Procedure[None]) -> None:
        self._advance(procedure, None)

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
            return
        if isinstance(asked, Chore | Turn):
            self._serial += 1
            key = f"{asked.key}#{self._serial}"
            self._due[key] = replace(asked, key=key), procedure
        else:
            self._waiting[procedure] = asked
