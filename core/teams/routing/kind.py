"""Routing's dealings with the world, and the run that it leads into."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Opening
from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Json
from plenum.core.teams.crew.commands import interpret
from plenum.core.teams.opening import TeamFlags, open_team
from plenum.core.teams.routing.workflow import Routing
from plenum.core.tools import chores

if TYPE_CHECKING:
    from plenum.core.runs import Runs


class RoutingKind:
    undoable = True

    def begin(self, run: Run) -> Routing:
        return Routing(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        return interpret(_routing(run).crew, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        return await chores.perform(run.started.directory, chore)

    def place(self, run: Run, name: str) -> Path:
        raise CannotRun(f'Routing writes no "{name}". Upgrade Plenum to go on with this run.')

    def sequel(self, run: Run, command: str, runs: "Runs") -> Opening:
        routing = _routing(run)
        setup, told = routing.setup, routing.announcement
        assert told
        opening = open_team(setup.request, runs.settings, TeamFlags(**setup.flags), told.choice, routing.facts)
        return replace(opening, notices=[*told.sentences(), *opening.notices])


def _routing(run: Run) -> Routing:
    assert isinstance(run.workflow, Routing)
    return run.workflow


KIND = RoutingKind()
