"""A run that this process drives: every event is stored, then folded, then shown."""

from collections.abc import Callable

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Kind
from plenum.core.journal.events import Event
from plenum.core.journal.lock import RunLock
from plenum.core.journal.store import Store


class JournalWriter:
    def __init__(self, store: Store, run: str, kind: Kind) -> None:
        self._store = store
        self._lock = RunLock(store.folder, run)
        self.listeners: list[Callable[[Event], None]] = []
        try:
            self.run = Run(run, kind, store.entries(run))
            self._status = self.run.status
            store.set_status(run, self._status)
        except BaseException:
            self._lock.release()
            raise

    def record(self, *events: Event) -> None:
        for entry in self._store.append(self.run.id, self.run.last_seq + 1, events):
            self.run.apply(entry)
        if (status := self.run.status) != self._status:
            self._store.set_status(self.run.id, status)
            self._status = status
        for event in events:
            for listener in self.listeners:
                listener(event)

    def close(self) -> None:
        self._lock.release()
