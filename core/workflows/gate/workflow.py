"""The gate as the engine sees it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from plenum.core.engine.board import Board, Details
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.journal.events import Entry
from plenum.core.values import Json
from plenum.core.workflows.gate import decision, progress
from plenum.core.workflows.gate.acts import commands
from plenum.core.workflows.gate.documents import REPORT, REVISED, Documents
from plenum.core.workflows.gate.setup import SEATS, Setup
from plenum.core.workflows.gate.state import State
from plenum.core.workflows.gate.turns import lane_turn, question_turn, revision_turn
from plenum.core.workflows.gate.view.board import board
from plenum.core.workflows.gate.view.details import details

if TYPE_CHECKING:
    from plenum.core.engine.run import Run


class Gate:
    def __init__(self, run: "Run") -> None:
        self._run = run
        self.state = State(Setup.model_validate(run.started.setup))
        self._documents = Documents(self.state, run.id)

    @property
    def file(self) -> str:
        """Where the plan under inspection is, from the run's directory."""
        return (self._run.path_of(REVISED) if self.state.revisions else None) or self.state.setup.file

    def apply(self, entry: Entry) -> None:
        progress.apply(self.state, entry.event)

    def next(self) -> Step | None:
        state = self.state
        if state.questions:
            turns = [question_turn(state, question) for question in state.questions.values()]
            return Step(f"ask-{state.serials['ask-']}", "Answer the chair", turns, unasked=True)
        if revision := state.revising:
            return Step(revision.key, "Revise the plan", [revision_turn(state, revision)], unasked=True)
        lane = state.next_lane()
        return Step(lane.key, lane.label, [lane_turn(state, lane)]) if lane else None

    def outcome(self) -> Outcome | None:
        if not decision.finished(self.state):
            return None
        if self.state.approved_by:
            return Outcome("approved", yes=True)
        policy = decision.decide(self.state).policy
        return Outcome(policy, yes=policy in ("pass", "conditional_pass"))

    def seats(self) -> Sequence[str]:
        return SEATS

    def commands(self) -> Sequence[Command]:
        return commands(self.state)

    def board(self, meeting: bool) -> Board:
        return board(self.state, self.file)

    def details(self, ref: str, meeting: bool) -> Details | None:
        return details(self.state, ref, self.file, self._run.id)

    def documents(self) -> Sequence[Document]:
        return self._documents.documents(self.file, self._run.acts())

    def summary(self) -> Json:
        state, lane = self.state, self.state.next_lane()
        made, unmet = decision.decide(state), decision.unmet(state)
        return {
            "debate": f"plan-{self._run.id}",
            "plan": self.file,
            "profile": state.profile.name,
            "profile_reason": state.reason,
            "overridden": state.setup.overridden,
            "decision": made.policy if decision.finished(state) else None,
            "reasons": made.reasons,
            "focuses": list(state.profile.focuses),
            "covered": state.covered(),
            "rounds": len(state.rounds),
            "next_lane": lane and {"round": lane.round.number, "focuses": list(lane.round.focuses), "role": lane.seat},
            "defects": [
                {"id": claim.id, "check": claim.check, "severity": claim.severity, "status": claim.status}
                | {"text": decision.charge(claim), "tasks": list(claim.tasks), "edit": claim.edit or None}
                for claim in state.defects()
            ],
            "conditions": decision.conditions(state),
            "approvable": not unmet,
            "unmet": unmet,
            "approved_by": state.approved_by,
            "report": self._run.path_from_here(REPORT),
        }
