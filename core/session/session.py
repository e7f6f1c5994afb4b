"""Starts, opens and forks runs: where the store, the settings, the models and the engine meet."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from plenum.core.engine import commands as lines
from plenum.core.engine.engine import Engine
from plenum.core.engine.run import EVERY_SEAT, Run
from plenum.core.engine.workflow import Kind, Start
from plenum.core.engine.writer import JournalWriter
from plenum.core.errors import BadInput
from plenum.core.journal.events import Acted, Configured, Entry, Event, Progress, Started
from plenum.core.journal.store import Store
from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Models
from plenum.core.settings.model import Settings
from plenum.core.settings.person import person_name
from plenum.core.settings.places import data_folder
from plenum.core.text.plain import one_line, printable
from plenum.core.workflows import kind_named, next_run

CLAUDE_DEFAULT = "sonnet"


@dataclass(frozen=True)
class Flags:
    """What every command that runs agents takes."""

    models: Sequence[str] = ()
    """Each is `MODEL` or `SEAT=MODEL`."""
    budget: float | None = None
    max_tokens: int | None = None
    meeting: bool = False


class Session:
    def __init__(self, settings: Settings, models: Models | None = None) -> None:
        self.settings = settings
        self.models = models or Catalog(settings)
        self.store = Store(data_folder())

    def preview(self, start: Start, flags: Flags = Flags()) -> Run:
        """The run as it would start. Nothing is stored."""
        run = self._unstarted(start)
        given = self._configured(run, flags)
        models = given.models
        if EVERY_SEAT not in models:
            default = self.models.resolve(self.models.default())
            by_role = not self.settings.model and default == self.models.resolve(CLAUDE_DEFAULT)
            wished = {**(start.roles if by_role else {}), **self.settings.models}
            models = {EVERY_SEAT: default, **{seat: self.models.resolve(m) for seat, m in wished.items()}, **models}
        configured = Configured(
            models=models,
            chosen=given.models,
            budget=self.settings.budget if flags.budget is None else flags.budget,
            max_tokens=self.settings.max_tokens if flags.max_tokens is None else flags.max_tokens,
        )
        run.apply(Entry(2, run.started_at, configured))
        if configured.budget is not None:
            lines.check_priced(run, self.models)
        return run

    def start(self, start: Start, flags: Flags = Flags(), follows: str | None = None) -> Engine:
        run = self.preview(start, flags)
        started = run.started.model_copy(update={"follows": follows})
        id = self.store.create(started, [entry.event for entry in run.standing[1:]])
        engine = self._drive(id, run.kind, flags.meeting)
        engine.notices = list(start.notices)
        return engine

    def follow(self, run: Run, command: str, meeting: bool = False) -> Engine:
        """The run that `run` leads into, with the models that the person chose and what is left of the caps."""
        last = max((entry.seq for entry in run.standing if isinstance(entry.event, Progress)), default=0)
        follows = f"{run.id}:{last}:{command}"
        if begun := self.store.next_run_of(follows):
            return self.resume(begun, Flags(meeting=meeting))
        with contextlib.chdir(run.started.directory):
            start = next_run(run, command, self)
            seats = {EVERY_SEAT, *self._unstarted(start).workflow.seats()}
            chosen = run.chosen
            left = _caps_left(run)
            flags = Flags(
                [model if seat == EVERY_SEAT else f"{seat}={model}" for seat, model in chosen.items() if seat in seats],
                left.budget,
                left.max_tokens,
                meeting,
            )
            return self.start(start, flags, follows)

    def read(self, prefix: str | None) -> Run:
        """A run to look at, even while another process drives it."""
        entries = self.store.entries(id := self.store.find(prefix))
        started = entries[0].event
        assert isinstance(started, Started)
        return Run(id, kind_named(started.kind), entries)

    def resume(self, prefix: str | None, flags: Flags = Flags()) -> Engine:
        run = self.read(prefix)
        configured = self._configured(run, flags)
        run.apply(Entry(run.last_seq + 1, run.started_at, configured))
        if run.caps.budget is not None and configured != Configured():
            lines.check_priced(run, self.models)
        return self._drive(run.id, run.kind, flags.meeting, *([] if configured == Configured() else [configured]))

    def fork(self, run: Run, fact: str) -> Engine:
        """A new run that goes on from `run`, which may be a view of an earlier moment, with one more fact."""
        act = run.kind.interpret(run, "whatif", printable(fact).strip())
        title = one_line(f"{run.started.title}: what if {fact}")
        started = run.started.model_copy(update={"title": title, "forked_from": run.id, "follows": None})
        inherited = [entry.event for entry in run.standing if isinstance(entry.event, Progress | Configured)]
        inherited.append(_caps_left(self.read(run.id)))
        whatif = Acted(by=person_name(self.settings), act=act.data, summary=act.summary)
        return self._drive(self.store.create(started, [*inherited, whatif]), run.kind, meeting=False)

    def _unstarted(self, start: Start) -> Run:
        started = Started(
            kind=start.kind,
            title=start.title,
            setup=start.setup,
            labels=start.labels,
            directory=str(Path.cwd()),
        )
        try:
            started.model_dump_json()
        except ValueError:
            problem = "The name of this folder, or of a file that was given, is not text in this locale. Rename it"
            raise BadInput(f"{problem}, or set LANG to a UTF-8 locale if the name is UTF-8.") from None
        return Run("", kind_named(start.kind), [Entry(1, datetime.now().astimezone(), started)])

    def _drive(self, id: str, kind: Kind, meeting: bool, *events: Event) -> Engine:
        journal = JournalWriter(self.store, id, kind)
        if events:
            journal.record(*events)
        return Engine(journal, self.models, person_name(self.settings), meeting, set_up=bool(self.settings.model))

    def _configured(self, run: Run, flags: Flags) -> Configured:
        models: dict[str, str] = {}
        for flag in flags.models:
            seat, equals, model = flag.partition("=")
            # A path to a local model may hold an equals sign.
            if not equals or ":" in seat:
                models[EVERY_SEAT] = self.models.resolve(flag)
            elif not model.strip():
                raise BadInput(f'--model "{flag}" names no model. Write it as SEAT=MODEL, such as facilitator=opus.')
            else:
                models[lines.known_seat(seat, run.workflow.seats())] = self.models.resolve(model)
        return Configured(models=models, chosen=models, budget=flags.budget, max_tokens=flags.max_tokens)


def _caps_left(run: Run) -> Configured:
    budget, tokens = run.caps.budget, run.caps.max_tokens
    return Configured(
        budget=None if budget is None else max(0.0, budget - run.spend.known_cost),
        max_tokens=None if tokens is None else max(0, tokens - run.spend.usage.total),
    )
