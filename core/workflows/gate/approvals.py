"""Whether a plan is approved or blocked.

An approval is an act in a gate's journal, in the user's store, and is of one hash. A `Standing` is worked out from
that journal, and again whenever the journal has grown, so undo and a crash can never leave the two at odds.
"""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.plan import Plan, plan_hash, read_plan_file
from plenum.core.formats.plan.approval import PlanStatus
from plenum.core.values import Frozen
from plenum.core.workflows.gate.decision import conditions, findings, standing_blocks
from plenum.core.workflows.gate.state import State


class Standing(Frozen):
    """What one gate says of its plan."""

    run: str
    file: str
    hash: str
    blocks: tuple[str, ...]
    once_blocked: dict[str, list[str]]
    approved_by: str | None
    conditions: tuple[str, ...]
    findings: tuple[str, ...] = ()


def standing_of(run: str, state: State, file: str) -> Standing:
    return Standing(
        run=run,
        file=file,
        hash=state.hash,
        blocks=tuple(standing_blocks(state)),
        once_blocked=state.once_blocked,
        approved_by=state.approved_by,
        conditions=tuple(conditions(state)),
        findings=tuple(findings(state)),
    )


def status_among(plan: Plan, gates: Sequence[Standing]) -> PlanStatus:
    """The gates come newest first.

    A block in any gate of this content outweighs an approval in another: a gate cannot be rolled again.
    """
    digest = plan_hash(plan)
    for gate in gates:
        if gate.hash == digest and gate.blocks:
            fix = f'Change the plan, or run "plenum resume {gate.run}" and /revise it or /strike the blockers.'
            return PlanStatus("blocked", f"The gate {gate.run} blocks this plan. {fix}", gate.run, reasons=gate.blocks)
        if gate.hash != digest and (earlier := gate.once_blocked.get(digest)):
            why = f"The gate {gate.run} blocked this plan, and revised it as {gate.file}. Use that file."
            return PlanStatus("blocked", why, gate.run, reasons=tuple(earlier))
    approved = [gate for gate in gates if gate.approved_by]
    for gate in approved:
        if gate.hash == digest:
            why = f"{gate.approved_by} approved this plan in the gate {gate.run}."
            return PlanStatus("approved", why, gate.run, gate.conditions, findings=gate.findings)
    for gate in gates:
        if gate.hash == digest:
            return PlanStatus("neither", f'This plan is not approved yet. Run "plenum approve {gate.run}".', gate.run)
    if approved:
        gate = approved[0]
        why = f'This plan differs from {gate.file} as the gate {gate.run} approved it. Run "plenum gate" on it again.'
        return PlanStatus("neither", why)
    return PlanStatus("neither", 'This plan has not been through the gate. Run "plenum gate" on it.')


def has_changed(path: Path, digest: str) -> bool:
    """A file that has moved is no obstacle, since the approval is of its content."""
    try:
        return plan_hash(read_plan_file(path).plan) != digest
    except BadInput:
        return path.exists()
