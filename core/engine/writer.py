"""A run that this process drives: every event is stored, then folded, then shown."""

from collections.abc import Callable

from plenum.core.engine.run import Run
from plenum.core.journal.events import Event, Progress, Upgraded
from plenum.core.journal.gist import Gist
from plenum.core.journal.inbox import Inbox
from plenum.core.journal.lock import RunLock
from plenum.core.journal.store import Store
from plenum.core.text.plain import one_line


def index_run(store: Store, run: Run) -> Gist:
    """Stores its gist as its audience may see it, since a list may be on the room's screen."""
    given = run.view(run.audience).gist()
    lines = tuple(filter(None, map(one_line, given.lines)))
    store.keep_gist(
        run.id, run.last_seq, gist := Gist(lines, given.chosen and one_line(given.chosen), given.hypothetical)
    )
    return gist


class JournalWriter:
    def __init__(self, store: Store, run: str, read: Callable[[Store, str], Run]) -> None:
        self._store = store
        self._lock = RunLock(store.folder, run)
        self.inbox = Inbox(store.folder, run)
        self.listeners: list[Callable[[Event], None]] = []
        try:
            self.run = read(store, run)
            self._status = self.run.status
            store.set_status(run, self._status)
        except BaseException:
            self._lock.release()
            raise

    def record(self, *events: Event) -> None:
        run = self.run
        if run.version < run.kind.version and any(isinstance(event, Progress) for event in events):
            events = (Upgraded(version=run.kind.version), *events)
        for entry in self._store.append(run.id, run.last_seq + 1, events):
            run.apply(entry)
        if (status := run.status) != self._status:
            self._store.set_status(run.id, status)
            self._status = status
        for event in events:
            for listener in self.listeners:
                listener(event)

    def close(self) -> None:
        try:
            index_run(self._store, self.run)
        finally:
            self._lock.release()
