"""The gate: five roles inspect a plan, one lane at a time, and code decides."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from plenum.core.engine.board import Board, Details
from plenum.core.engine.run import Run
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Document, Outcome, Start, Workflow
from plenum.core.errors import BadInput
from plenum.core.formats.plan.approval import PlanStatus
from plenum.core.formats.plan.model import Plan
from plenum.core.journal.events import Entry
from plenum.core.journal.store import Store
from plenum.core.settings.model import Settings
from plenum.core.settings.places import data_folder, lies_in, plain_folder, project_folder
from plenum.core.teamwork.tools import chores
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.gate import decision, progress
from plenum.core.workflows.gate.acts import ACTS, Approve
from plenum.core.workflows.gate.approvals import Standing, has_changed, standing_of, status_among
from plenum.core.workflows.gate.documents import REPORT, REVISED, Documents
from plenum.core.workflows.gate.setup import SEATS, Setup
from plenum.core.workflows.gate.state import State
from plenum.core.workflows.gate.turns import lane_turn, question_turn, revision_turn
from plenum.core.workflows.gate.view.board import board
from plenum.core.workflows.gate.view.details import details


class Gate(Workflow[State]):
    version, acts = 3, ACTS

    def begin(self, setup: Json) -> State:
        self._documents = Documents(state := State(Setup.model_validate(setup)), self.run.id)
        return state

    @property
    def file(self) -> str:
        """Where the plan under inspection is, from the run's directory."""
        return (self.run.path_of(REVISED) if self.state.revisions else None) or self.state.setup.file

    def take(self, entry: Entry) -> None:
        progress.apply(self.state, entry.event)

    def migrate_key(self, key: str) -> str:
        """Version 1 numbered the lanes, which run one at a time."""
        return lane.key if key.startswith("lane-") and (lane := self.state.next_lane()) else key

    def next(self) -> Step | None:
        state = self.state
        if state.questions:
            turns = [question_turn(state, question) for question in state.questions.values()]
            return Step(f"ask-{state.serials['ask-']}", "Answer the chair", turns, unasked=True)
        if revision := state.revising:
            return Step(revision.key, "Revise the plan", [revision_turn(state, revision)], unasked=True)
        if not (lane := state.next_lane()):
            return None
        reading = [one.chore(state.setup.root or "") for one in state.lookups_of(lane) if one.result is None]
        return Step(lane.key, lane.label, reading or [lane_turn(state, lane)])

    async def perform(self, chore: Chore) -> Json:
        return await chores.perform(self.run.started.directory, chore)

    def outcome(self) -> Outcome | None:
        if not decision.finished(self.state):
            return None
        if self.state.approved_by:
            return Outcome("approved", yes=True)
        policy = decision.decide(self.state).policy
        return Outcome(policy, yes=policy in ("pass", "conditional_pass"))

    def seats(self) -> Sequence[str]:
        return SEATS

    def board(self) -> Board:
        return board(self.state, self.file)

    def details(self, ref: str) -> Details | None:
        return details(self.state, ref, self.file, self.run.id)

    def documents(self) -> Sequence[Document]:
        return self._documents.documents(self.file, self.run.acts())

    def check(self, command: str) -> None:
        if command == Approve.tag and (found := self.obstacles()):
            raise BadInput("\n- ".join(["The plan cannot be approved:", *found]))

    def obstacles(self) -> list[str]:
        """Every unmet condition of approval: the inspection's own, and those that lie outside its journal."""
        found = decision.unmet(self.state)
        if (other := plan_status(self.state.plan, besides=self.run.id)).status == "blocked":
            found.append(other.why)
        if has_changed(Path(self.run.started.directory, self.file), self.state.hash):
            found.append(f'{self.file} has been edited since it was inspected. Run "plenum gate" on it again.')
        return found

    def place(self, document: str) -> Path:
        """A revision goes beside the plan, never over it: undo could not bring the person's file back."""
        directory = Path(self.run.started.directory)
        if document == REVISED:
            plan = directory / self.state.setup.file
            folder = plan.parent if lies_in(plan.parent, directory) else directory
            return folder / f"{plan.stem.removesuffix('-revised')}-revised.yaml"
        return plain_folder(project_folder(directory), f".plenum/gates/plan-{self.run.id}/{document}")

    def next_run(self, command: str, settings: Settings) -> Start:
        from plenum.core.workflows.building.start import BuildFlags, new_build

        return new_build(None, settings, BuildFlags(plan=self.file), plan_status)

    def summary(self) -> Json:
        state, lane = self.state, self.state.next_lane()
        made, unmet = decision.decide(state), decision.unmet(state)
        return {
            "debate": f"plan-{self.run.id}",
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
            "report": self.run.path_from_here(REPORT),
        }


def plan_status(plan: Plan, besides: str | None = None) -> PlanStatus:
    """A gate bears its plan's title, which no revision may change, so no other journal is read."""
    with closing(Store(data_folder())) as store:
        kept = store.abstracts("gate", one_line(plan.title), Gate.version, _standing)
    return status_among(plan, [gate for gate in map(Standing.model_validate_json, kept) if gate.run != besides])


def _standing(run: str, entries: list[Entry]) -> str:
    gate = gate_of(Run(run, Gate, entries))
    return standing_of(run, gate.state, gate.file).model_dump_json()


def gate_of(run: Run) -> Gate:
    if not isinstance(run.workflow, Gate):
        raise BadInput(f'{run.id} is a {run.started.kind}, not a gate. "plenum list gate" shows the gates.')
    return run.workflow
