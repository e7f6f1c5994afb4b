"""The gate's dealings with the world."""

from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore
from plenum.core.errors import BadInput, CannotRun
from plenum.core.settings.places import lies_in, project_folder
from plenum.core.values import Json
from plenum.core.workflows.gate import acts
from plenum.core.workflows.gate.approvals import gate_of, obstacles
from plenum.core.workflows.gate.documents import REVISED
from plenum.core.workflows.gate.workflow import Gate


class GateKind:
    undoable = True

    def begin(self, run: Run) -> Gate:
        return Gate(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        state = gate_of(run).state
        if command != "approve":
            return acts.interpret(state, command, text)
        if found := obstacles(run):
            raise BadInput("\n- ".join(["The plan cannot be approved:", *found]))
        if state.approved_by:
            raise BadInput(f"{state.approved_by} has approved this plan already.")
        return Act({"act": "approve", "hash": state.hash}, "approved the plan")

    async def perform(self, run: Run, chore: Chore) -> Json:
        raise CannotRun(f'A gate has no chore "{chore.name}". Upgrade Plenum to go on with this run.')

    def place(self, run: Run, name: str) -> Path:
        """A revision goes beside the plan, never over it: undo could not bring the person's file back."""
        directory = Path(run.started.directory)
        if name == REVISED:
            plan = directory / gate_of(run).state.setup.file
            folder = plan.parent if lies_in(plan.parent, directory) else directory
            return folder / f"{plan.stem.removesuffix('-revised')}-revised.yaml"
        directory = project_folder(directory)
        path = directory / ".plenum" / "gates" / f"plan-{run.id}" / name
        if not lies_in(path, directory):
            raise CannotRun(f"{directory / '.plenum'} leads out of the project by a link. Make it a plain folder.")
        return path


KIND = GateKind()
