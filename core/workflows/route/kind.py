"""Routing's dealings with the world, and the run that it leads into."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Start
from plenum.core.errors import CannotRun
from plenum.core.teamwork.acts import interpret
from plenum.core.teamwork.tools import chores
from plenum.core.values import Json
from plenum.core.workflows.route.next_run import TeamFlags, new_team
from plenum.core.workflows.route.workflow import Routing

if TYPE_CHECKING:
    from plenum.core.session.session import Session


class RoutingKind:
    undoable = True

    def begin(self, run: Run) -> Routing:
        return Routing(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        return interpret(_routing(run).team, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        return await chores.perform(run.started.directory, chore)

    def place(self, run: Run, name: str) -> Path:
        raise CannotRun(f'Routing writes no "{name}". Upgrade Plenum to go on with this run.')

    def next_run(self, run: Run, command: str, session: "Session") -> Start:
        routing = _routing(run)
        setup, told = routing.setup, routing.announcement
        assert told
        start = new_team(setup.request, session.settings, TeamFlags(**setup.flags), told.choice, routing.facts)
        return replace(start, notices=[*told.sentences(), *start.notices])


def _routing(run: Run) -> Routing:
    assert isinstance(run.workflow, Routing)
    return run.workflow


KIND = RoutingKind()
