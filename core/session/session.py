"""Starts, resumes and forks runs, and follows the chain from one to the next."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from plenum.core.engine import commands
from plenum.core.engine.engine import Engine
from plenum.core.engine.log import EVERY_SEAT
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Start
from plenum.core.engine.writer import JournalWriter
from plenum.core.errors import BadInput
from plenum.core.journal.events import Acted, Configured, Entry, Progress, Started, Upgraded
from plenum.core.journal.inbox import Inbox
from plenum.core.journal.lock import Locked, RunLock
from plenum.core.journal.store import Store
from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Models
from plenum.core.repository.files import REPORTS
from plenum.core.session.finding import run_named
from plenum.core.session.moving import check_folder, find_move, inode_of
from plenum.core.settings.load import load_settings
from plenum.core.settings.model import Settings
from plenum.core.settings.person import person_name
from plenum.core.settings.places import check_output_folder, data_folder, project_folder
from plenum.core.text.paths import typed_path
from plenum.core.text.plain import one_line, printable
from plenum.core.workflows import read_run, workflow_of

CLAUDE_DEFAULT = "sonnet"
_READ_AFRESH = ("commands", "gates", "environment", "setup_reads", "prompt")
Watcher = Callable[[Engine], Coroutine[Any, Any, None]]
_OUTPUT_FOLDERS = {"plan": ".plenum/gates", "gate": ".plenum/gates", "route": REPORTS, "team": REPORTS}
"""Where a run of each kind, or the one that it leads to, writes without being told to."""


@dataclass(frozen=True)
class Flags:
    """What every command that runs agents takes."""

    models: Sequence[str] = ()
    """Each is `MODEL` or `SEAT=MODEL`."""
    budget: float | None = None
    max_tokens: int | None = None
    meeting: bool | None = None
    """None leaves a stored run as it was last opened."""


@dataclass(frozen=True)
class Said:
    run: str
    answer: str
    engine: Engine | None = None
    """What is left to drive: the run, or its fork. None if another process took the line."""


class Session:
    def __init__(self, settings: Settings, models: Models | None = None) -> None:
        self.settings = settings
        self.models = models or Catalog(settings)
        self.store = Store(data_folder())
        self.engine: Engine | None = None
        """Of the run that `drive` has reached."""

    def preview(self, start: Start, flags: Flags = Flags()) -> Run:
        """The run as it would start. Nothing is stored."""
        run = _unstarted(start)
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
            meeting=flags.meeting,
            budget=self.settings.budget if flags.budget is None else flags.budget,
            max_tokens=self.settings.max_tokens if flags.max_tokens is None else flags.max_tokens,
        )
        run.apply(Entry(2, run.started_at, configured))
        if configured.budget is not None:
            commands.check_priced(run, self.models)
        return run

    def start(self, start: Start, flags: Flags = Flags(), follows: str | None = None) -> Engine:
        if folder := _OUTPUT_FOLDERS.get(start.kind):
            check_output_folder(project_folder() / folder, project_folder())
        run = self.preview(start, flags)
        started = run.started.model_copy(update={"follows": follows})
        id = self.store.create(started, [entry.event for entry in run.standing[1:]])
        engine = self._engine(JournalWriter(self.store, id, read_run), flags)
        engine.notices = list(start.notices)
        return engine

    def read(self, prefix: str | None) -> Run:
        """A run to look at, even while another process drives it."""
        return read_run(self.store, run_named(self.store, prefix))

    def resume(self, prefix: str | None, flags: Flags = Flags()) -> Engine:
        """Raises `Locked`. With another model, a run that waits for a retry gets one."""
        journal = JournalWriter(self.store, run_named(self.store, prefix), read_run)
        run = journal.run
        try:
            if moved := find_move(run):
                journal.record(moved)
            if (configured := self._configured(run, flags)) != Configured():
                would_be = run.at(len(run.timeline))
                would_be.apply(Entry(run.last_seq + 1, run.started_at, configured))
                if would_be.caps.budget is not None:
                    commands.check_priced(would_be, self.models)
                journal.record(configured)
            engine = self._engine(journal, flags)
            engine.refresh()
            if flags.models and (action := run.workflow.board().next_action) and action.command == "retry":
                engine.notices = list(filter(None, [engine.retry()]))
            if moved:
                engine.notices.append(one_line(f"This run began in {moved.was}. It goes on in {moved.now}."))
        except BaseException:
            journal.close()
            raise
        return engine

    def say(self, prefix: str, line: str, by: str | None = None) -> Said:
        """Steps in to a stored run, in this process or through the one that drives it."""
        id, by = self.store.find(prefix), one_line(by or "") or None
        flags = Flags(meeting=(run := self.read(id)).in_meeting)
        if fork := self.what_if(run, line, by, flags):
            fork.run_on()
            return Said(id, "", fork)
        while True:
            try:
                engine = self.resume(id, flags)
            except Locked:
                if (answer := self._hand_over(id, line, by or person_name(self.settings))) is not None:
                    return Said(id, answer)
                continue
            try:
                return Said(id, engine.say(line, by), engine)
            except BaseException:
                engine.release()
                raise

    def what_if(self, run: Run, line: str, by: str | None = None, flags: Flags = Flags()) -> Engine | None:
        """If the line's command forks: a new run that goes on from `run`, which may be an earlier moment of one."""
        word, text = commands.first_word(printable(line))
        if not (
            command := next((c for c in run.workflow.commands() if c.forks and word.casefold() == f"/{c.name}"), None)
        ):
            return None
        act, summary = run.workflow.parse(command.name, text)
        title = one_line(f"{run.started.title}: what if {text}")
        started = run.started.model_copy(update={"title": title, "forked_from": run.id, "follows": None})
        inherited = [entry.event for entry in run.standing if isinstance(entry.event, Progress | Configured)]
        inherited += [_caps_left(self.read(run.id)), Upgraded(version=run.kind.version)]
        acted = Acted(by=by or person_name(self.settings), act=act.stored, summary=summary)
        return self.resume(self.store.create(started, [*inherited, acted]), flags)

    def next_run(self, engine: Engine, command: str) -> Engine:
        """The run that this one leads into, with the models that the person chose and what is left of the caps."""
        run = engine.run
        last = max((entry.seq for entry in run.standing if isinstance(entry.event, Progress)), default=0)
        follows = f"{run.id}:{last}:{command}"
        if begun := self.store.next_run_of(follows):
            return self.resume(begun, Flags(meeting=engine.meeting))
        check_folder(run)
        with contextlib.chdir(run.started.directory):
            # The config may have been edited while this run was open.
            now = load_settings()
            settings = self.settings.model_copy(update={key: getattr(now, key) for key in _READ_AFRESH})
            start, left = run.workflow.next_run(command, settings), _caps_left(run)
            seats = {EVERY_SEAT, *_unstarted(start).workflow.seats()}
            models = model_flags({seat: model for seat, model in run.chosen.items() if seat in seats})
            return self.start(start, Flags(models, left.budget, left.max_tokens, engine.meeting), follows)

    def run_on(self, engine: Engine) -> Engine | None:
        """The next run of the chain, set running, if it is one that needs no key press."""
        action = None if engine.halt or engine.due() else engine.view().board().next_action
        if not (action and action.next_run and action.unasked):
            return None
        following = self.next_run(engine, action.command)
        following.run_on(engine.steps_left)
        return following

    async def drive(self, engine: Engine, chain: bool, watch: Watcher | None = None) -> Engine:
        """Runs what may run with nobody there and, with `chain`, the runs that follow. Gives the last, closed."""
        self.engine = engine
        while True:
            watching = watch and asyncio.create_task(watch(engine))
            try:
                await engine.settle()
            finally:
                if watching:
                    watching.cancel()
                await engine.close()
            if not (following := chain and self.run_on(engine)):
                return engine
            self.engine = engine = following

    def _hand_over(self, id: str, line: str, by: str) -> str | None:
        def driven() -> bool:
            try:
                RunLock(self.store.folder, id).release()
            except Locked:
                return True
            return False

        # The driver may be in another folder.
        word, rest = commands.first_word(line)
        takes_a_path = any("PATH" in each.usage and word[1:] == each.name for each in self.read(id).workflow.commands())
        for before, typed in (("", rest), (rest[: rest.find("=") + 1], rest.partition("=")[2])) if takes_a_path else ():
            if typed and os.path.lexists(path := typed_path(typed)):
                line = f"{word} {before}{path.absolute()}"
                break
        return Inbox(self.store.folder, id).send(line, by, driven)

    def _engine(self, journal: JournalWriter, flags: Flags) -> Engine:
        return Engine(journal, self.models, person_name(self.settings), bool(flags.meeting), bool(self.settings.model))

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
                models[commands.known_seat(seat, run.workflow.seats())] = self.models.resolve(model)
        meeting = None if flags.meeting == run.in_meeting else flags.meeting
        return Configured(
            models=models, chosen=models, meeting=meeting, budget=flags.budget, max_tokens=flags.max_tokens
        )


def model_flags(by_seat: Mapping[str, str]) -> list[str]:
    return [model if seat == EVERY_SEAT else f"{seat}={model}" for seat, model in by_seat.items()]


def _unstarted(start: Start) -> Run:
    kind, here = workflow_of(start.kind), str(Path.cwd())
    started = Started(
        kind=start.kind, version=kind.version, title=start.title, setup=start.setup, labels=start.labels, directory=here
    )
    started = started.model_copy(update={"inode": inode_of(Path(here))})
    return Run("", kind, [Entry(1, datetime.now().astimezone(), started)])


def _caps_left(run: Run) -> Configured:
    budget, tokens = run.caps.budget, run.caps.max_tokens
    return Configured(
        budget=None if budget is None else max(0.0, budget - run.spend.known_cost),
        max_tokens=None if tokens is None else max(0, tokens - run.spend.usage.total),
    )
