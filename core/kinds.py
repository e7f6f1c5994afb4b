"""The workflows by the name that journals store. Each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Kind, Leading, Opening
from plenum.core.errors import CannotRun

if TYPE_CHECKING:
    from plenum.core.runs import Runs

MODULES = {
    "debate": "plenum.core.debate.kind",
    "plan": "plenum.core.teams.drafting.kind",
    "gate": "plenum.core.gate.kind",
    "build": "plenum.core.teams.build.kind",
    "review": "plenum.core.teams.review.kind",
    "route": "plenum.core.teams.routing.kind",
    "team": "plenum.core.teams.inquiry.kind",
}


def kind_named(name: str) -> Kind:
    if name not in MODULES:
        raise CannotRun(f'This run is of the kind "{name}", which a newer Plenum wrote. Upgrade Plenum to open it.')
    kind: Kind = import_module(MODULES[name]).KIND
    return kind


def sequel(run: Run, command: str, runs: "Runs") -> Opening:
    """The next run of the chain. A debate and a gate know nothing of teams, so those two links are made here."""
    if isinstance(run.kind, Leading):
        return run.kind.sequel(run, command, runs)
    if run.started.kind == "debate":
        from plenum.core.teams.drafting.briefs import brief_of_debate
        from plenum.core.teams.drafting.opening import open_brief

        return open_brief(brief_of_debate(run), runs.settings)
    from plenum.core.teams.build.opening import BuildFlags, open_build

    return open_build(None, runs.settings, BuildFlags(plan=run.summary()["plan"]))
