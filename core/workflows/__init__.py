"""The workflows, by the kind that journals store. Each is imported on first use."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Workflow
from plenum.core.errors import CannotRun
from plenum.core.journal.events import Entry, Started
from plenum.core.journal.store import Store

WORKFLOWS = {
    "debate": "plenum.core.workflows.debate.workflow:Debate",
    "plan": "plenum.core.workflows.plan.workflow:Planning",
    "gate": "plenum.core.workflows.gate.workflow:Gate",
    "build": "plenum.core.workflows.building.workflow:Build",
    "review": "plenum.core.workflows.review.workflow:Review",
    "route": "plenum.core.workflows.route.workflow:Routing",
    "team": "plenum.core.workflows.team.workflow:ReadingTeam",
}


def workflow_of(kind: str) -> type[Workflow[Any]]:
    if kind not in WORKFLOWS:
        raise CannotRun(f'This run is of the kind "{kind}", which a newer Plenum wrote. Upgrade Plenum to open it.')
    workflow: type[Workflow[Any]] = resolve_name(WORKFLOWS[kind])
    return workflow


def run_of(id: str, entries: Sequence[Entry]) -> Run:
    if not isinstance(started := entries[0].event, Started):
        raise ValueError("a journal begins with its start")
    return Run(id, workflow_of(started.kind), entries)


def read_run(store: Store, id: str) -> Run:
    return run_of(id, store.entries(id))
