"""The room's view of a gate: coverage on the meter, and the plan's tasks in the graph."""

from collections import Counter, defaultdict

from plenum.core.engine.board import OUTCOME, Bar, Board, Line, Meter, NextAction, Node, NodeState, Span, line
from plenum.core.formats.plan.checklist import CHECKS
from plenum.core.graph import topological_order
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.gate import decision
from plenum.core.workflows.gate.claims import SEVERITIES, Claim
from plenum.core.workflows.gate.state import Revision, State
from plenum.core.workflows.gate.view.labels import GLYPHS, TONES, how_to_build, verdict
from plenum.core.workflows.gate.view.panes import panes


def board(state: State, file: str) -> Board:
    lane, over = state.next_lane(), decision.finished(state)
    if state.revising:
        stage = "Revising the plan"
    else:
        stage = lane.round.label if lane else f"Decided after {counted(len(state.rounds), 'round')}"
    notice, next_action = _advice(state, file) if over else (_under_way(state), None)
    return Board(
        title=state.plan.title,
        question=f"{file} · {state.profile.name} profile: {state.reason}",
        stage=stage,
        panes=panes(state),
        meter=_meter(state),
        graph=_graph(state),
        round=str(lane.round.number if lane else len(state.rounds)),
        notice=notice,
        next_action=next_action,
    )


def _under_way(state: State) -> Line:
    if state.revising:
        return Line()
    if state.heard and isinstance(last := state.heard[-1], Revision) and last.diff:
        return line(f"Revised. Read the diff, then inspect {', '.join(last.touched) or 'on'}.", ref=last.key)
    if not state.lanes and state.version.problems:
        found = counted(len(state.version.problems), "problem")
        return line(Span(f"Code found {found}.", "bad"), " Inspect on, or /revise now.", ref=OUTCOME)
    ids = [claim.id for claim in state.defects()]
    listed = ", ".join(ids[:8]) + (f" and {len(ids) - 8} more" if ids[8:] else "")
    return line(Span(f"Open defects: {listed}", "dim"), ref=OUTCOME) if ids else Line()


def _advice(state: State, file: str) -> tuple[Line, NextAction | None]:
    def notice(text: str) -> Line:
        return line(verdict(state), f"  {text}", ref=OUTCOME)

    if state.approved_by:
        return notice(how_to_build(file)), NextAction("Build it", "build", next_run=True)
    if blockers := decision.blocking(state):
        more = f" (and {len(blockers) - 1} more)" if blockers[1:] else ""
        return notice(f"{decision.stated(blockers[0])}{more}"), NextAction("Revise", "revise")
    if gaps := decision.gaps(state):
        return notice(gaps[0]), None if state.spent_cap() else NextAction("Retry", "retry")
    if waiting := [id for id, (_, answer) in decision.points(state).items() if not answer]:
        return notice(f"/answer or /strike each of {', '.join(waiting)}."), None
    given = decision.conditions(state)
    ready = f"The team would get {counted(len(given), 'condition')}." if given else "Nothing stands in the way."
    return notice(ready), NextAction("Approve", "approve", typed_only=True)


def _meter(state: State) -> Meter:
    focuses, covered = state.profile.focuses, state.covered()
    counts = Counter(claim.severity for claim in state.defects())
    named = {one: counted(counts[one], one) if one == "blocker" else f"{counts[one]} {one}" for one in counts}
    found = [
        Span(f"{GLYPHS[one]} {named[one]} ".replace(" ", "\xa0", 2), TONES[one])
        for one in SEVERITIES[::-1]
        if one in named
    ]
    checks = {check.id for check in CHECKS.values() if check.by_code or check.focus in focuses}
    holding = checks - {claim.check for claim in state.defects()} - set(state.uncovered(*focuses))
    disputed = sum(claim.status == "disputed" for claim in state.defects())
    marks = [Span(f"{'✓' if f in covered else '○'}\xa0{f} ", "good" if f in covered else "dim") for f in focuses]
    used = (
        f"round {len(state.rounds)}/{state.profile.max_rounds} · {state.tokens:,}/{state.profile.total_tokens:,} tokens"
    )
    rows: list[Bar | Line] = [
        Bar("focuses", len(covered), len(focuses)),
        line(*found, ref=OUTCOME) if found else line(Span("No open defect", "dim")),
        *([line(Span(f"{disputed} disputed", "warn"), ref=OUTCOME)] if disputed else []),
        Bar("checks hold", len(holding), len(checks)),
        line(*marks),
        line(Span(used, "dim")),
    ]
    brief = line(verdict(state), f" · {len(covered)}/{len(focuses)} focuses  ", *found[:1])
    return Meter("Coverage", line(verdict(state)), brief, tuple(rows))


def _graph(state: State) -> tuple[Node, ...]:
    """No task is ticked, since none is built yet."""
    plan = state.plan
    tasks, critical = {task.id: task for task in plan.tasks}, set(plan.critical_path())
    defects: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in state.defects():
        for id in claim.tasks:
            defects[id].append(claim)

    def node(id: str) -> Node:
        task, own = tasks[id], defects[id]
        gravest = own[0].severity if own else "none"
        shown: NodeState = "failed" if gravest == "blocker" else "pending"
        after = tuple(f"task {one}" for one in task.depends_on)
        # The marks go before the title, since a narrow panel cuts the end off.
        marks = [f"{GLYPHS[claim.severity]}{claim.id}" for claim in own[:2]] + [f"+{len(own) - 2}"] * (len(own) > 2)
        label = one_line(" ".join([id, *marks, task.title]))
        return Node(f"task {id}", label, shown, after, task.owner, id in critical, ref=f"task {id}")

    return tuple(map(node, topological_order(plan.graph())))
