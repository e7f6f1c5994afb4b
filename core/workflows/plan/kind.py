"""A drafting's dealings with the world: reading the repository, where the plan goes, and the gate that follows."""

from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.settings.places import lies_in
from plenum.core.teamwork.tools import chores
from plenum.core.text.names import slug
from plenum.core.values import Json
from plenum.core.workflows.gate.start import new_gate
from plenum.core.workflows.plan.setup import PLAN
from plenum.core.workflows.plan.workflow import Drafting

if TYPE_CHECKING:
    from plenum.core.session.session import Session


class DraftingKind:
    undoable = True

    def begin(self, run: Run) -> Drafting:
        return Drafting(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        if command == "accept":
            return Act({"act": "accept"}, "accepted the conversion")
        if command != "revise":
            raise BadInput(f"/{command} is not a command of a plan's drafting. Use /revise.")
        if not text:
            raise BadInput('Say what to change, as in "/revise Leave the admin pages out".')
        return Act({"act": "revise", "text": text}, f"asked for a change: {text}")

    async def perform(self, run: Run, chore: Chore) -> Json:
        return await chores.perform(run.started.directory, chore)

    def place(self, run: Run, name: str) -> Path:
        if out := run.started.setup["out"]:
            return Path(out)
        directory = Path(run.started.directory)
        if not lies_in(directory / "plans", directory):
            raise CannotRun(f"{directory / 'plans'} leads out of the project by a link. Make it a plain folder.")
        return directory / "plans" / f"{slug(run.started.title)}.yaml"

    def next_run(self, run: Run, command: str, session: "Session") -> Start:
        """The file is read again, so that the gate inspects any edit that the person has made to it."""
        if (file := run.path_of(PLAN)) is None:
            raise BadInput("No plan has been written yet. Finish the draft first.")
        return new_gate(Path(file))


KIND = DraftingKind()
