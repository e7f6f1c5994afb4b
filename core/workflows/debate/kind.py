"""The debate's dealings with the world: files that a line names, and where the record goes."""

from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore
from plenum.core.formats.records import place_record
from plenum.core.teamwork.tools import chores
from plenum.core.values import Json
from plenum.core.workflows.debate.commands import interpret
from plenum.core.workflows.debate.revisit import link_back
from plenum.core.workflows.debate.workflow import Debate


class DebateKind:
    undoable = True

    def begin(self, run: Run) -> Debate:
        return Debate(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        assert isinstance(run.workflow, Debate)
        return interpret(run.workflow.state, command, text, Path(run.started.directory))

    async def perform(self, run: Run, chore: Chore) -> Json:
        if chore.name in chores.CHORES:
            return await chores.perform(run.started.directory, chore)
        directory = Path(run.started.directory)
        link_back(directory / chore.arguments["earlier"], directory / chore.arguments["later"], run.started_at.date())
        return {}

    def place(self, run: Run, name: str) -> Path:
        directory, out = Path(run.started.directory), run.started.setup["out"]
        return directory / place_record(directory, run.started.title, run.started_at.date(), out and Path(out))


KIND = DebateKind()
