"""The workflows by the name that journals store. Each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Kind, Leading, Start
from plenum.core.errors import CannotRun

if TYPE_CHECKING:
    from plenum.core.session.session import Session

MODULES = {
    "debate": "plenum.core.workflows.debate.kind",
    "plan": "plenum.core.workflows.plan.kind",
    "gate": "plenum.core.workflows.gate.kind",
    "build": "plenum.core.workflows.building.kind",
    "review": "plenum.core.workflows.review.kind",
    "route": "plenum.core.workflows.route.kind",
    "team": "plenum.core.workflows.team.kind",
}


def kind_named(name: str) -> Kind:
    if name not in MODULES:
        raise CannotRun(f'This run is of the kind "{name}", which a newer Plenum wrote. Upgrade Plenum to open it.')
    kind: Kind = import_module(MODULES[name]).KIND
    return kind


def next_run(run: Run, command: str, session: "Session") -> Start:
    """The next run of the chain. A debate and a gate know nothing of teams, so those two links are made here."""
    if isinstance(run.kind, Leading):
        return run.kind.next_run(run, command, session)
    if run.started.kind == "debate":
        from plenum.core.workflows.plan.briefs import brief_of_debate
        from plenum.core.workflows.plan.start import new_plan

        return new_plan(brief_of_debate(run), session.settings)
    from plenum.core.workflows.building.start import BuildFlags, new_build

    return new_build(None, session.settings, BuildFlags(plan=run.summary()["plan"]))
