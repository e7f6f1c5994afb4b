"""A run as its journal has it. Resume, replay, undo and what-if are all this one fold."""

from collections.abc import Iterable
from typing import Any

from plenum.core.engine.log import RunLog
from plenum.core.engine.workflow import Viewer, Workflow
from plenum.core.errors import CannotRun
from plenum.core.journal.events import Entry, Filed, Moved, Progress, Undone
from plenum.core.values import Json


class Run(RunLog):
    def __init__(self, id: str, kind: type[Workflow[Any]], entries: Iterable[Entry]) -> None:
        self.kind = kind
        self._workflow: Workflow[Any] | None = None
        super().__init__(id, entries)
        self._check_version()

    @property
    def workflow(self) -> Workflow[Any]:
        """For the engine. What is shown to anyone comes from `view`."""
        if self._workflow is None:
            self._workflow = self.fresh_workflow()
        return self._workflow

    def view(self, viewer: Viewer = "chair") -> Workflow[Any]:
        return self.workflow.seen_by(viewer)

    @property
    def audience(self) -> Viewer:
        """Of an export, or of the answer to `say`: people who may have yet to vote."""
        return "room" if self.in_meeting else "chair"

    def fresh_workflow(self) -> Workflow[Any]:
        """The same state again, which can be taken further without touching the run."""
        workflow = self.kind(self)
        for entry in self.standing:
            if isinstance(entry.event, Progress):
                workflow.apply(entry)
        return workflow

    def at(self, moment: int) -> "Run":
        """The run as it stood at the end of `timeline[moment]`."""
        end = self.timeline[moment + 1].seq if moment + 1 < len(self.timeline) else self.last_seq + 1
        return Run(self.id, self.kind, [entry for entry in self.standing if entry.seq < end])

    @property
    def status(self) -> str:
        if self.halt and self.halt.why != "budget":
            return "failed"
        outcome = self.workflow.outcome()
        return outcome.status if outcome else "paused"

    def summary(self, viewer: Viewer = "chair") -> Json:
        """The `--json` object."""
        usage = self.spend.summary() | {"discarded": self.discarded.summary()}
        head = {"run": self.id, "kind": self.started.kind, "title": self.started.title, "status": self.status}
        tail = {"usage": usage, "halted": self.halt and self.halt.message, "forked_from": self.started.forked_from}
        return head | self.started.labels | self.view(viewer).summary() | tail

    def apply(self, entry: Entry) -> None:
        super().apply(entry)
        self._check_version()
        event = entry.event
        if isinstance(event, Undone | Moved):
            self._workflow = None
        elif isinstance(event, Progress) and self._workflow:
            self._workflow.apply(entry)
        elif isinstance(event, Filed) and event.written and self.halt and self.workflow.next() is None:
            self.halt = None

    def _check_version(self) -> None:
        if self.version > self.kind.version:
            raise CannotRun(f"A newer Plenum wrote run {self.id}. It was left as it is. Upgrade Plenum to open it.")
