"""The build: a team takes a plan's tasks to a tested branch."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from plenum.core.engine.acts import Command
from plenum.core.engine.board import Board, Details
from plenum.core.engine.steps import Chore, Step, Turn
from plenum.core.engine.workflow import Document, Outcome, Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.journal.events import Acted, ChoreDone, Entry
from plenum.core.repository.git import commit_of
from plenum.core.repository.globs import Reservations, literal
from plenum.core.settings.model import Settings
from plenum.core.settings.places import data_folder
from plenum.core.teamwork.tools import chores as reading
from plenum.core.teamwork.workflow import TeamWorkflow
from plenum.core.values import Json
from plenum.core.workflows.building.acts import ACTS
from plenum.core.workflows.building.chores import branch, finish, tasks
from plenum.core.workflows.building.chores.performer import Worktrees
from plenum.core.workflows.building.landing import follow_tasks
from plenum.core.workflows.building.permissions import rule_on_one
from plenum.core.workflows.building.pipeline import pipeline
from plenum.core.workflows.building.setup import Setup
from plenum.core.workflows.building.state import State
from plenum.core.workflows.building.view.board import STAGES, board
from plenum.core.workflows.building.view.details import details
from plenum.core.workflows.building.view.diffs import glimpse
from plenum.core.workflows.building.view.summary import status, summary

_CHORES = branch.CHORES | tasks.CHORES | finish.CHORES
RESERVATIONS = "reservations.json"


class Build(TeamWorkflow[State]):
    acts, undoable = (*ACTS, *TeamWorkflow.acts), False

    def begin(self, setup: Json) -> State:
        self._answered, run = False, self.run
        self.state = state = State(Setup.model_validate(setup), run.id, run.started_at, lambda: self.written_in)
        state.procedures.start("run", pipeline(state, run.started.title))
        self._settle()
        return state

    def take(self, entry: Entry) -> None:
        state, event = self.state, entry.event
        state.now = entry.at
        self._answered = isinstance(event, Acted) and state.phase == "work" and bool(state.asks)
        state.team.apply(entry)
        if isinstance(event, ChoreDone) and "changed" in event.result:
            self._take_change(event.result["changed"])
        state.procedures.apply(event)
        self._settle()

    def migrate_key(self, key: str) -> str:
        return self.state.procedures.migrate_key(super().migrate_key(key))

    def next(self) -> Step | None:
        phase = self.state.phase
        if not (work := [*self.state.procedures.work(), *self._team_work()]):
            return None
        return Step(phase, STAGES[phase], work, unasked=self._answered or phase in ("trust", "prepare", "beads"))

    def outcome(self) -> Outcome | None:
        if self.state.phase == "done":
            return Outcome(ended := status(self.state), yes=ended == "built")
        return None if self.next() else Outcome("needs_person", yes=False)

    def seats(self) -> list[str]:
        return list(self.state.team.teammates if self.state.plan else self.state.setup.profiles)

    def commands(self) -> list[Command]:
        """Once the finish has begun, the team takes only a word on its lint errors, or a retry."""
        state, offered = self.state, super().commands()
        if not (state.trusted and state.closed):
            return [each for each in offered if state.trusted or each.name == "trust"]
        lost = state.phase == "done" and status(state) == "incomplete" and state.plan
        still = "@" if any(each.linting for each in state.branches.values()) else "retry" if lost else None
        return [each for each in offered if each.name == still or each.name in (act.tag for act in ACTS)]

    def board(self) -> Board:
        return board(self.state, self.run)

    def details(self, ref: str) -> Details | None:
        return details(self.state, ref, self.run)

    def documents(self) -> Sequence[Document]:
        if not (plan := self.state.plan):
            return []
        owners = {seat: list(patterns) for seat, patterns in plan.owners.items()}
        for seat, path in self.state.granted:
            owners.setdefault(seat, []).append(literal(path))
        return [Document(RESERVATIONS, Reservations(owners).as_json())]

    def summary(self) -> Json:
        return summary(self.state) | {"reservations": self.run.path_of(RESERVATIONS)}

    def check(self, command: str) -> None:
        for each in self.state.branches.values() if self.state.phase == "done" else ():
            if commit_of(Path(self.state.setup.origin.root), f"refs/heads/{each.name}") != each.head:
                raise BadInput(f"{each.name} has changed since this run ended, so it is left be. Start a new run.")

    async def perform(self, chore: Chore) -> Json:
        if not Path((origin := self.state.setup.origin).git_dir).is_dir():
            raise CannotRun(f"The repository is no longer at {origin.root}. Resume from where it is now.")
        try:
            if chore.name not in reading.CHORES:
                return await _CHORES[chore.name](self._worktrees, chore)
            place = chore.arguments.get("place")
            async with self._worktrees.at(place) if place else contextlib.nullcontext():
                return await super().perform(chore)
        except OSError as error:
            where = error.filename or self._worktrees.folder
            raise CannotRun(f"{where}: {error.strerror or error}. The run is kept. Mend that, then resume.") from error

    def place(self, document: str) -> Path:
        """Outside the checkout, which a build leaves as it found it."""
        return data_folder() / "teams" / self.run.id / document

    def next_run(self, command: str, settings: Settings) -> Start:
        from plenum.core.workflows.review.start import ReviewFlags, new_review

        (only,) = self.state.branches
        return new_review([f"{self.state.setup.origin.commit[:12]}..{only}"], settings, ReviewFlags(audit=True))

    @cached_property
    def _worktrees(self) -> Worktrees:
        return Worktrees(self.state.setup, self.run.id, Path(self.run.started.directory))

    def _settle(self) -> None:
        state = self.state
        while True:
            state.team.settle()
            follow_tasks(state)
            if not (rule_on_one(state) or state.procedures.wake_one()):
                return

    def _take_change(self, changed: Json) -> None:
        state, seat = self.state, changed["seat"]
        change = state.changes[changed["task"]]
        if change.tree != changed["tree"]:
            change.tree, change.diff = changed["tree"], None
            change.edits.append(changed["patch"])
        state.undone += [(seat, path) for path in changed["undone"]]
        state.team.teammates[seat].lines += glimpse(changed["patch"], changed["output"], f"task:{change.task.id}")

    def _team_work(self) -> list[Turn | Chore]:
        """Each tool's chore is told what its worktree must hold."""
        state, work = self.state, list[Turn | Chore]()
        for each in state.team.work() if state.phase in ("draft", "work", "finish") else ():
            if not (isinstance(each, Chore) and each.seat):
                work.append(each)
                continue
            job = state.team.teammates[each.seat].job
            if not (job and (change := state.changes.get(job.task.id)) and change.catching_up):
                work.append(replace(each, arguments=each.arguments | {"place": state.place_of(each.seat)}))
        return work
