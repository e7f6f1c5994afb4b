"""A build as the engine sees it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from plenum.core.engine.board import Board, Details
from plenum.core.engine.workflow import Chore, Command, Document, Outcome, Step, Turn
from plenum.core.journal.events import Acted, ChoreDone, Entry
from plenum.core.repository.globs import Reservations, literal
from plenum.core.values import Json
from plenum.core.workflows.building import acts
from plenum.core.workflows.building.landing import follow_tasks
from plenum.core.workflows.building.permissions import rule_on_one
from plenum.core.workflows.building.pipeline import pipeline
from plenum.core.workflows.building.setup import Setup
from plenum.core.workflows.building.state import State
from plenum.core.workflows.building.view.board import STAGES, board
from plenum.core.workflows.building.view.details import details
from plenum.core.workflows.building.view.diffs import glimpse
from plenum.core.workflows.building.view.summary import status, summary

if TYPE_CHECKING:
    from plenum.core.engine.run import Run

RESERVATIONS = "reservations.json"


class Build:
    def __init__(self, run: "Run") -> None:
        self._run, self._answered = run, False
        self.state = State(Setup.model_validate(run.started.setup), run.id, run.started_at)
        self.state.procedures.start(pipeline(self.state, run.started.title))
        self._settle()

    def apply(self, entry: Entry) -> None:
        state, event = self.state, entry.event
        state.now = entry.at
        self._answered = isinstance(event, Acted) and state.phase == "work" and bool(state.asks)
        state.team.apply(entry)
        if isinstance(event, Acted):
            acts.apply(state, event.act)
        elif isinstance(event, ChoreDone) and "changed" in event.result:
            self._take_change(event.result["changed"])
        state.procedures.apply(event)
        self._settle()

    def next(self) -> Step | None:
        phase = self.state.phase
        if not (work := [*self.state.procedures.work(), *self._team_work()]):
            return None
        return Step(phase, STAGES[phase], work, unasked=self._answered or phase in ("trust", "prepare", "beads"))

    def outcome(self) -> Outcome | None:
        if self.state.phase == "done":
            return Outcome(ended := status(self.state), yes=ended == "built")
        return None if self.next() else Outcome("needs_person", yes=False)

    def seats(self) -> Sequence[str]:
        return list(self.state.team.teammates if self.state.plan else self.state.setup.profiles)

    def commands(self) -> Sequence[Command]:
        return acts.commands(self.state)

    def board(self, meeting: bool) -> Board:
        return board(self.state, self._run)

    def details(self, ref: str, meeting: bool) -> Details | None:
        return details(self.state, ref, self._run)

    def documents(self) -> Sequence[Document]:
        if not (plan := self.state.plan):
            return []
        owners = {seat: list(patterns) for seat, patterns in plan.owners.items()}
        for seat, path in self.state.granted:
            owners.setdefault(seat, []).append(literal(path))
        return [Document(RESERVATIONS, Reservations(owners).as_json())]

    def summary(self) -> Json:
        return summary(self.state) | {"reservations": self._run.path_of(RESERVATIONS)}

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
