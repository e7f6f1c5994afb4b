"""A reading team's dealings with the world."""

from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore
from plenum.core.errors import CannotRun
from plenum.core.repository.files import REPORTS
from plenum.core.settings.places import lies_in
from plenum.core.teamwork.acts import interpret
from plenum.core.teamwork.tools import chores
from plenum.core.text.names import slug
from plenum.core.values import Json
from plenum.core.workflows.team.workflow import Inquiry


class InquiryKind:
    undoable = True

    def begin(self, run: Run) -> Inquiry:
        return Inquiry(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        assert isinstance(run.workflow, Inquiry)
        return interpret(run.workflow.state.team, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        return await chores.perform(run.started.directory, chore)

    def place(self, run: Run, name: str) -> Path:
        root = Path(run.started.directory, run.started.setup["root"]).resolve()
        path = root / REPORTS / f"{run.started_at.date()}-{slug(run.started.title)}.md"
        if not lies_in(path.parent, root):
            raise CannotRun(f"{path.parent} leads out of the project by a link. Make it a plain folder.")
        return path


KIND = InquiryKind()
