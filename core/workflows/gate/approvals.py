"""Whether a plan is approved or blocked.

An approval is an act in a gate's journal, in the user's store, and is of one hash. Reading it from there, and not
from a second list, means that undo and a crash can never leave the two at odds.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plenum.core.engine.run import Run
from plenum.core.errors import BadInput
from plenum.core.formats.plan import Plan, plan_hash, read_plan_file
from plenum.core.journal.store import Store
from plenum.core.settings.places import data_folder
from plenum.core.text.plain import one_line
from plenum.core.workflows.gate.decision import conditions, standing_blocks, unmet
from plenum.core.workflows.gate.workflow import Gate


@dataclass(frozen=True)
class Standing:
    status: Literal["approved", "blocked", "neither"]
    why: str
    """A sentence for the person, with what to do next."""
    run: str | None = None
    conditions: tuple[str, ...] = ()
    """Of an approval: what the team is given along with the plan."""
    reasons: tuple[str, ...] = ()
    """Of a block."""


def standing(plan: Plan, besides: str | None = None) -> Standing:
    """A block in any gate of this content outweighs an approval in another: a gate cannot be rolled again."""
    digest = plan_hash(plan)
    gates = [(run, gate) for run, gate in _gates(plan) if run != besides]
    for run, gate in gates:
        if gate.state.hash == digest and (reasons := standing_blocks(gate.state)):
            fix = f'Change the plan, or run "plenum resume {run}" and /revise it or /strike the blockers.'
            return Standing("blocked", f"The gate {run} blocks this plan. {fix}", run, reasons=tuple(reasons))
        if gate.state.hash != digest and (earlier := gate.state.once_blocked.get(digest)):
            why = f"The gate {run} blocked this plan, and revised it as {gate.file}. Use that file."
            return Standing("blocked", why, run, reasons=tuple(earlier))
    approved = [(run, gate) for run, gate in gates if gate.state.approved_by]
    for run, gate in approved:
        if gate.state.hash == digest:
            why = f"{gate.state.approved_by} approved this plan in the gate {run}."
            return Standing("approved", why, run, tuple(conditions(gate.state)))
    for run, gate in gates:
        if gate.state.hash == digest:
            return Standing("neither", f'This plan is not approved yet. Run "plenum approve {run}".', run)
    if approved:
        run, gate = approved[0]
        why = f'This plan differs from {gate.file} as the gate {run} approved it. Run "plenum gate" on it again.'
        return Standing("neither", why)
    return Standing("neither", 'This plan has not been through the gate. Run "plenum gate" on it.')


def _gates(plan: Plan) -> Iterator[tuple[str, Gate]]:
    """Newest first. A gate bears its plan's title, which no revision may change, so no other journal is read."""
    from plenum.core.workflows.gate.kind import KIND  # It imports this module, to refuse an approval.

    with closing(Store(data_folder())) as store:
        for listing in store.listings():
            if (listing.kind, listing.title) == ("gate", one_line(plan.title)):
                yield listing.run, gate_of(Run(listing.run, KIND, store.entries(listing.run)))


def gate_of(run: Run) -> Gate:
    if not isinstance(run.workflow, Gate):
        raise BadInput(f'{run.id} is a {run.started.kind}, not a gate. "plenum list gate" shows the gates.')
    return run.workflow


def obstacles(run: Run) -> list[str]:
    """Every unmet condition of approval: the inspection's own, and those that lie outside its journal."""
    gate = gate_of(run)
    found = unmet(gate.state)
    if (other := standing(gate.state.plan, besides=run.id)).status == "blocked":
        found.append(other.why)
    if _has_changed(Path(run.started.directory, gate.file), gate.state.hash):
        found.append(f'{gate.file} has been edited since it was inspected. Run "plenum gate" on it again.')
    return found


def _has_changed(path: Path, digest: str) -> bool:
    """A file that has moved is no obstacle, since the approval is of its content."""
    try:
        return plan_hash(read_plan_file(path).plan) != digest
    except BadInput:
        return path.exists()
