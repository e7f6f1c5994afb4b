"""A drafting's dealings with the world: reading the repository, where the plan goes, and the gate that follows."""

from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Opening
from plenum.core.errors import BadInput, CannotRun
from plenum.core.gate.opening import open_gate
from plenum.core.models.protocol import Json
from plenum.core.names import slug
from plenum.core.settings.places import lies_in
from plenum.core.teams.drafting.setup import PLAN
from plenum.core.teams.drafting.workflow import Drafting
from plenum.core.tools import chores

if TYPE_CHECKING:
    from plenum.core.runs import Runs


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

    def sequel(self, run: Run, command: str, runs: "Runs") -> Opening:
        """The file is read again, so that the gate inspects any edit that the person has made to it."""
        if (file := run.path_of(PLAN)) is None:
            raise BadInput("No plan has been written yet. Finish the draft first.")
        return open_gate(Path(file))


KIND = DraftingKind()
