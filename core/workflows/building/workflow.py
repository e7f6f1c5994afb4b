"""The build: a team takes a plan's tasks to a tested branch."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plenum.core.engine.acts import Command, Parsed
from plenum.core.engine.board import Board, Details
from plenum.core.engine.steps import Chore, Step, Turn
from plenum.core.engine.workflow import Document, Outcome, Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.journal.events import Acted, ChoreDone, Entry
from plenum.core.repository.git import commit_of
from plenum.core.repository.globs import Reservations, literal
from plenum.core.settings.model import Settings
from plenum.core.settings.places import data_folder
from plenum.core.teamwork.acts import Tell
from plenum.core.teamwork.tools import chores as reading
from plenum.core.teamwork.workflow import TeamWorkflow
from plenum.core.values import Json
from plenum.core.workflows.building import readiness, steering
from plenum.core.workflows.building.acts import ACTS
from plenum.core.workflows.building.chores import branch, finish, tasks
from plenum.core.workflows.building.chores.performer import Worktrees
from plenum.core.workflows.building.config import Reconfigure, TryAgain, changed_config
from plenum.core.workflows.building.fixing import carried_out, intent_of
from plenum.core.workflows.building.landing import follow_tasks
from plenum.core.workflows.building.permissions import rule_on_one
from plenum.core.workflows.building.pipeline import pipeline
from plenum.core.workflows.building.setup import Setup
from plenum.core.workflows.building.state import State
from plenum.core.workflows.building.view.board import STAGES, board
from plenum.core.workflows.building.view.details import details, page
from plenum.core.workflows.building.view.diffs import glimpse
from plenum.core.workflows.building.view.summary import proven, status, summary
from plenum.core.workflows.review.handover import FixOrder, Intent

_CHORES = branch.CHORES | tasks.CHORES | finish.CHORES
_STEERS = ("task", "reopen", "check", "message", "answer", "drop", "reassign", "reconfigure", "skip")
_RETRY = Command("/retry", "Read the config again, and run the project's commands once more", live=True)
RESERVATIONS = "reservations.json"


class Build(TeamWorkflow[State]):
    version, undoable = 3, False
    acts = (*ACTS, *steering.ACTS, Reconfigure, TryAgain, *(act for act in TeamWorkflow.acts if act is not Tell))

    def begin(self, setup: Json) -> State:
        self._answered, run = False, self.run
        self._reopened = False
        """What the person asks of a finished build goes on to its end with no further key."""
        self._made: Worktrees | None = None
        self.state = state = State(Setup.model_validate(setup), run.id, run.started_at, lambda: self.written_in)
        state.procedures.start("run", pipeline(state, run.started.title))
        self._settle()
        return state

    def take(self, entry: Entry) -> None:
        state, event = self.state, entry.event
        state.now = entry.at
        self._answered = isinstance(event, Acted) and bool(state.asks)
        if isinstance(event, Acted):
            self._reopened |= state.closed and bool(state.later)
            state.steered += [f"{event.by} {event.summary}"] * (event.act["act"] in _STEERS)
        state.team.apply(entry)
        if isinstance(event, ChoreDone) and "changed" in event.result:
            self._take_change(event.result["changed"])
        state.procedures.apply(event)
        self._settle()
        self._reopened &= state.phase != "done"

    def migrate_key(self, key: str) -> str:
        return self.state.procedures.migrate_key(super().migrate_key(key))

    def next(self) -> Step | None:
        state = self.state
        phase, work = state.phase, [*state.procedures.work(), *self._team_work()]
        if not state.ready:
            phase, work = "ready", [each for each in work if isinstance(each, Chore) and each.name in readiness.CHORES]
        if not (work and state.trusted):
            return None
        unasked = self._answered or self._reopened or phase in ("trust", "ready", "prepare", "beads", "done")
        return Step(phase, STAGES[phase], work, unasked=unasked)

    def outcome(self) -> Outcome | None:
        if self.state.phase == "done":
            return Outcome(ended := status(self.state), yes=ended == "built")
        return None if self.next() else Outcome("needs_person", yes=False)

    def seats(self) -> list[str]:
        return list(self.state.team.teammates if self.state.plan else self.state.setup.profiles)

    def commands(self) -> list[Command]:
        """Once the finish has begun, the plan's tasks stay as they are until it is over."""
        state, offered = self.state, super().commands()
        if not state.trusted:
            return [each for each in offered if each.name in ("trust", "skip", "check")]
        lost = state.phase == "done" and status(state) == "incomplete" and state.plan
        barred = ("reassign", "stop", "drop", *["retry"] * (not lost)) if state.closed else ()
        offered = [each for each in offered if each.name not in barred and (state.plan or not state.closed)]
        again = not state.ready or (state.phase == "done" and bool(state.plan) and not (lost or proven(state)))
        return offered + [_RETRY] * (again and not any(each.name == "retry" for each in offered))

    def parse(self, command: str, text: str) -> Parsed:
        if command == "retry" and _RETRY in self.commands():
            self.check(command)
            return TryAgain(), "tried again"
        return super().parse(command, text)

    def refresh(self) -> Parsed | None:
        state, directory = self.state, Path(self.run.started.directory)
        if state.phase == "done" and (proven(state) or not state.plan or self._moved_branch()):
            return None
        return changed_config(state, directory) if directory.is_dir() else None

    def board(self) -> Board:
        return board(self.state, self.run, page(self.state, self.run))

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
        if self.state.phase == "done" and (name := self._moved_branch()):
            raise BadInput(f"{name} has changed since this run ended, so it is left be. Start a new run.")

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

        (only,), setup = self.state.branches, self.state.setup
        if order := carried_out(self.state):
            flags = ReviewFlags(order.template, audit=True, intent=order.intent, fixed=order)
            return new_review([f"{(order.base or order.commit)[:12]}..{only}"], settings, flags)
        return new_review([f"{setup.origin.commit[:12]}..{only}"], settings, ReviewFlags(intent=self.intent()))

    @classmethod
    def start_from(cls, order: Json, settings: Settings) -> Start:
        from plenum.core.workflows.building.start import new_fix

        return new_fix(FixOrder.model_validate(order), settings)

    def intent(self) -> Intent | None:
        return intent_of(self.state)

    @property
    def _worktrees(self) -> Worktrees:
        self._made = self._made or Worktrees(self.state.setup, self.run.id, Path(self.run.started.directory))
        self._made.setup = self.state.setup
        return self._made

    def _moved_branch(self) -> str | None:
        root, branches = Path(self.state.setup.origin.root), self.state.branches.values()
        return next((each.name for each in branches if commit_of(root, f"refs/heads/{each.name}") != each.head), None)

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
        state.left_out.update(changed.get("left_out", ()))
        state.team.teammates[seat].lines += glimpse(changed["patch"], changed["output"], f"task:{change.task.id}")

    def _team_work(self) -> list[Turn | Chore]:
        """Each tool's chore is told what its worktree must hold."""
        state, work = self.state, list[Turn | Chore]()
        for each in state.team.work() if state.phase in ("draft", "work", "finish") and not state.cleaning else ():
            if not (isinstance(each, Chore) and each.seat):
                work.append(each)
                continue
            job = state.team.teammates[each.seat].job
            if not (job and (change := state.changes.get(job.task.id)) and change.catching_up):
                work.append(replace(each, arguments=each.arguments | {"place": state.place_of(each.seat)}))
        return work
