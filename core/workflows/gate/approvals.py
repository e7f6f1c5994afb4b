"""Whether a plan is approved or blocked.

An approval is an act in a gate's journal, in the user's store, and is of one hash. Reading it from there, and not
from a second list, means that undo and a crash can never leave the two at odds.
"""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.plan import Plan, plan_hash, read_plan_file
from plenum.core.formats.plan.approval import PlanStatus
from plenum.core.workflows.gate.decision import conditions, standing_blocks
from plenum.core.workflows.gate.state import State


def status_among(plan: Plan, gates: Sequence[tuple[str, State, str]]) -> PlanStatus:
    """Each gate is its run, its state and its plan's file, newest first.

    A block in any gate of this content outweighs an approval in another: a gate cannot be rolled again.
    """
    digest = plan_hash(plan)
    for run, state, file in gates:
        if state.hash == digest and (reasons := standing_blocks(state)):
            fix = f'Change the plan, or run "plenum resume {run}" and /revise it or /strike the blockers.'
            return PlanStatus("blocked", f"The gate {run} blocks this plan. {fix}", run, reasons=tuple(reasons))
        if state.hash != digest and (earlier := state.once_blocked.get(digest)):
            why = f"The gate {run} blocked this plan, and revised it as {file}. Use that file."
            return PlanStatus("blocked", why, run, reasons=tuple(earlier))
    approved = [(run, state, file) for run, state, file in gates if state.approved_by]
    for run, state, _ in approved:
        if state.hash == digest:
            why = f"{state.approved_by} approved this plan in the gate {run}."
            return PlanStatus("approved", why, run, tuple(conditions(state)))
    for run, state, _ in gates:
        if state.hash == digest:
            return PlanStatus("neither", f'This plan is not approved yet. Run "plenum approve {run}".', run)
    if approved:
        run, _, file = approved[0]
        why = f'This plan differs from {file} as the gate {run} approved it. Run "plenum gate" on it again.'
        return PlanStatus("neither", why)
    return PlanStatus("neither", 'This plan has not been through the gate. Run "plenum gate" on it.')


def has_changed(path: Path, digest: str) -> bool:
    """A file that has moved is no obstacle, since the approval is of its content."""
    try:
        return plan_hash(read_plan_file(path).plan) != digest
    except BadInput:
        return path.exists()
