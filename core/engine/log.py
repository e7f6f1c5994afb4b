"""What a journal says of any run, whatever its workflow: its timeline, models, cost and documents."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, assert_never

from plenum.core.engine.guests import Guests
from plenum.core.engine.spend import Caps, Spend
from plenum.core.journal import events as e

EVERY_SEAT = "*"
_PATH_FIELDS = {"directory", "path", "root", "git_dir", "folder", "out", "file", "record", "repository"}


@dataclass(frozen=True)
class Moment:
    """A point on the timeline: the start, a step or an act."""

    seq: int
    at: datetime
    label: str
    step: str | None = None
    by: str | None = None


class RunLog:
    def __init__(self, id: str, entries: Iterable[e.Entry]) -> None:
        first, *rest = entries
        assert isinstance(first.event, e.Started)
        self.id = id
        self.started, self.started_at = first.event, first.at
        self.last_seq, self.version = first.seq, first.event.version
        self.in_meeting = False
        """It was last opened with `--meeting`."""
        self.standing = [first]
        """The entries that have not been undone."""
        self.timeline = [Moment(first.seq, first.at, "Start")]
        self.caps = Caps()
        self.spend = Spend()
        self.discarded = Spend()
        """The part of `spend` that went on prepared turns that were thrown away."""
        self.waiting: dict[int, e.Typed] = {}
        """Lines typed during a step, by their place in the journal."""
        self.held: dict[str, e.TurnFinished | e.TurnFailed] = {}
        self.prepared: defaultdict[str, list[e.Spent]] = defaultdict(list)
        self.documents: defaultdict[str, list[e.Filed]] = defaultdict(list)
        self.doubted: set[str] = set()
        """The documents that were written after the point to which an undo went back."""
        self.guests = Guests()
        self.halt: e.Halted | None = None
        self.models: dict[str, str] = {}
        """By seat, with `*` for the rest."""
        self.chosen: dict[str, str] = {}
        """The part of `models` that the person asked for."""
        self._stands_for: dict[str, str] = {}
        for entry in rest:
            self.apply(entry)

    @property
    def recording_note(self) -> str:
        """Who wrote a meeting that was staged, to be shown wherever it is. Empty for any other run."""
        return str(self.started.labels.get("recording") or "")

    def model_of(self, seat: str) -> str:
        name = self.models.get(seat) or self.models[EVERY_SEAT]
        return self._stands_for.get(name, name)

    def acts(self) -> list[tuple[datetime, e.Acted]]:
        return [(entry.at, entry.event) for entry in self.standing if isinstance(entry.event, e.Acted)]

    def path_of(self, document: str) -> str | None:
        """Where a document was last written, relative to the run's directory if it is inside."""
        written = [Path(filed.path) for filed in self.documents.get(document, ()) if filed.written]
        if not written:
            return None
        inside = written[-1].is_relative_to(self.started.directory)
        return str(written[-1].relative_to(self.started.directory) if inside else written[-1])

    def path_from_here(self, document: str) -> str | None:
        """The same path for showing: it opens from this process's folder, which need not be the run's."""
        path, started = self.path_of(document), Path(self.started.directory)
        with suppress(OSError):
            if started.samefile("."):
                return path
        return path and str(started / path)

    def apply(self, entry: e.Entry) -> None:
        self.last_seq = entry.seq
        self.guests.apply(entry)
        event = entry.event
        match event:
            case e.Undone():
                self._undo(event)
                return
            case e.Moved():
                self._move(event)
                return
            case e.StepBegan():
                self.halt = None
                if not event.unasked and self.timeline[-1].step != event.step:
                    self.timeline.append(Moment(entry.seq, entry.at, event.label, step=event.step))
            case e.TurnFinished() | e.TurnFailed():
                if event.prepared:
                    self.held.pop(event.prepared, None)
                    self.prepared.pop(event.prepared, None)
            case e.Acted(aside=True):
                pass
            case e.Acted():
                self.halt = None
                self.waiting.pop(event.typed or 0, None)
                self.timeline.append(Moment(entry.seq, entry.at, event.summary, by=event.by))
            case e.Configured():
                self.halt = None
                self.in_meeting = self.in_meeting if event.meeting is None else event.meeting
                self.caps = Caps(
                    self.caps.budget if event.budget is None else event.budget,
                    self.caps.max_tokens if event.max_tokens is None else event.max_tokens,
                )
            case e.Typed():
                self.waiting[entry.seq] = event
            case e.Returned():
                self.waiting.pop(event.typed, None)
            case e.Spent():
                self.spend.add(event)
                if event.prepared:
                    self.prepared[event.prepared].append(event)
            case e.Held():
                self.held[event.fingerprint] = event.result
            case e.Discarded():
                for fingerprint in event.fingerprints:
                    self.held.pop(fingerprint, None)
                    for spent in self.prepared.pop(fingerprint, ()):
                        self.discarded.add(spent)
            case e.Filed():
                self.documents[event.name].append(event)
            case e.Unfiled():
                self.documents.pop(event.name, None)
                self.doubted.discard(event.name)
            case e.Halted():
                self.halt = event
            case e.Upgraded():
                self.version = event.version
            case (
                e.Started()
                | e.ChoreDone()
                | e.Shared()
                | e.Joined()
                | e.Removed()
                | e.Sent()
                | e.Seconded()
                | e.Ruled()
            ):
                pass
            case _:
                assert_never(event)
        self.standing.append(entry)
        self._seat_models(event)

    def _move(self, moved: e.Moved) -> None:
        def filed(event: e.Filed) -> e.Filed:
            return e.Filed(**_moved(event.model_dump(), moved))

        self.started = e.Started(**_moved(self.started.model_dump(), moved) | {"inode": moved.inode})
        first, *rest = self.standing
        rest = [replace(it, event=filed(it.event)) if isinstance(it.event, e.Filed) else it for it in rest]
        self.standing = [replace(first, event=self.started), *rest]
        for events in self.documents.values():
            events[:] = map(filed, events)

    def _undo(self, undone: e.Undone) -> None:
        self.waiting.pop(undone.typed or 0, None)
        later = (entry.event for entry in self.standing if entry.seq > undone.since)
        self.doubted |= {event.name for event in later if isinstance(event, e.Filed) and event.name in self.documents}
        self.standing = [
            entry
            for entry in self.standing
            if entry.seq < undone.since
            or not isinstance(entry.event, e.Progress | e.Halted)
            or isinstance(entry.event, e.Upgraded)
            or (isinstance(entry.event, e.Acted) and entry.event.aside)
        ]
        self.timeline = [moment for moment in self.timeline if moment.seq < undone.since]
        self.halt, self.models, self.chosen = None, {}, {}
        for entry in self.standing:
            self._seat_models(entry.event)

    def _seat_models(self, event: e.Event) -> None:
        if isinstance(event, e.Configured):
            models, chosen = event.models, event.chosen
            # A shortlist that is asked for anew is tried from its top.
            self._stands_for = {
                k: v for k, v in self._stands_for.items() if k not in chosen.values()
            } | event.stands_for
        elif isinstance(event, e.Acted) and event.act["act"] == "model":
            models = chosen = event.act["models"]
        else:
            return
        self.models = dict(models) if EVERY_SEAT in models else self.models | models
        self.chosen = dict(chosen) if EVERY_SEAT in chosen else self.chosen | chosen


def _moved(value: Any, moved: e.Moved, field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _moved(inner, moved, key) for key, inner in value.items()}
    if field in _PATH_FIELDS and isinstance(value, str) and Path(value).is_relative_to(moved.was):
        return str(moved.now / Path(value).relative_to(moved.was))
    return value
