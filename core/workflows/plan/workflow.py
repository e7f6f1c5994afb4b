"""A drafting as the engine sees it."""

from collections.abc import Sequence

from plenum.core.engine.board import METER, OUTCOME, Board, Details
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.formats.plan import plan_yaml
from plenum.core.formats.plan.gate_profiles import choose_profile
from plenum.core.formats.plan.model import json_id
from plenum.core.journal.events import Entry
from plenum.core.values import Json
from plenum.core.workflows.plan.setup import LEAD, PLAN, Setup
from plenum.core.workflows.plan.state import State
from plenum.core.workflows.plan.view import board as view


class Drafting:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.state = State(Setup.model_validate(run.started.setup))

    def apply(self, entry: Entry) -> None:
        self.state.apply(entry.event)

    def next(self) -> Step | None:
        return self.state.next()

    def outcome(self) -> Outcome | None:
        state = self.state
        if not (state.settled and state.best) or state.unaccepted:
            return None
        return Outcome("flawed", yes=False) if state.best.problems else Outcome("drafted", yes=True)

    def seats(self) -> Sequence[str]:
        return (LEAD,)

    def commands(self) -> Sequence[Command]:
        revise = Command("revise", "/revise TEXT", "Tell the lead what the plan should do differently")
        accept = Command("accept", "/accept", "Accept the conversion, and write it")
        return (revise, accept) if self.state.settled and self.state.unaccepted else (revise,)

    def board(self, meeting: bool) -> Board:
        return view.board(self.state, self._run.path_of(PLAN))

    def details(self, ref: str, meeting: bool) -> Details | None:
        return view.outcome(self.state, self._run.path_of(PLAN), self._run.id) if ref in (METER, OUTCOME) else None

    def documents(self) -> Sequence[Document]:
        return [Document(PLAN, plan_yaml(self.state.best.plan))] if self.outcome() and self.state.best else []

    def summary(self) -> Json:
        state = self.state
        draft = state.best if state.settled else None
        return {
            "from": state.setup.brief.kind,
            "plan": self._run.path_from_here(PLAN) if self.outcome() else None,
            "text": draft and plan_yaml(draft.plan),
            "drafts": len(state.drafts),
            "profile": draft and choose_profile(draft.plan)[0],
            "critical_path": [json_id(id) for id in draft.plan.critical_path()] if draft and not draft.broken else [],
            "problems": [f"{problem.check} {problem.text}" for problem in draft.problems] if draft else [],
        }
