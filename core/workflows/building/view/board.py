"""The room's view of a build: tasks through their gates on the meter, and the live graph."""

from collections import Counter
from dataclasses import replace

from plenum.core.engine.board import (
    METER,
    OUTCOME,
    Bar,
    Board,
    Consent,
    Details,
    Line,
    Meter,
    NextAction,
    Node,
    Pane,
    Span,
    line,
)
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view
from plenum.core.teamwork.roles import why_model
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.building.permissions import change_of, wants_network
from plenum.core.workflows.building.state import Phase, State
from plenum.core.workflows.building.tools import ASK_PERSON, RUN
from plenum.core.workflows.building.view.summary import changed_branches, merge_commands
from plenum.core.workflows.building.view.verdicts import branch_lines, verdict

STAGES: dict[Phase, str] = {
    "trust": "Trust the commands",
    "ready": "Try the commands",
    "draft": "Share out the work",
    "prepare": "Make the worktrees",
    "work": "Build",
    "finish": "Lint, test and clean up",
    "beads": "Close the beads",
    "done": "Finished",
}
SHOWN = 160
"""Characters of a command or a plan that the notice bar has room for."""


def board(state: State, run: RunLog, page: Details | None) -> Board:
    setup = state.setup
    team = f"{setup.template} team" if setup.template and setup.route == "team" else setup.route.replace("-", " ")
    facts = [
        ", ".join(state.branches),
        f"fixes for review {setup.fix.review}" if setup.fix else team,
        "gate skipped" * setup.skipped_gate,
        "no sandbox" * bool(setup.no_sandbox),
    ]
    return Board(
        title=run.started.title,
        question=" · ".join(filter(None, facts)),
        stage=STAGES[state.phase],
        panes=tuple(_pane(state, run, pane) for pane in view.panes(state.team)),
        meter=_meter(state),
        graph=_graph(state),
        notice=notice(state),
        next_action=_next_action(state),
        consent=_consent(state),
        page=page,
        finished=page is not None,
    )


def _next_action(state: State) -> NextAction | None:
    if not (state.phase == "done" and len(merge_commands(state)) == len(state.branches) == 1):
        return None
    order = state.setup.fix
    label = "Review the fixes" if order else "Review the branch"
    return NextAction(label, "audit", next_run=True, unasked=bool(order and order.unasked))


def _consent(state: State) -> Consent | None:
    """One key says yes only to what the notice shows whole."""
    if not state.trusted:
        return Consent("Trust", "/trust", "/skip" if state.setup.detected else None, "Build without them")
    if not state.asks or (call := state.asks[0]).tool is ASK_PERSON:
        return None
    if call.tool is not RUN:
        return Consent("Approve", f"/approve {change_of(state, call).task.id}", f"/refuse {call.seat}")
    whole = len(_asked(call)) <= SHOWN
    return Consent("Allow", f"/always {call.seat}" if whole else None, f"/refuse {call.seat}")


def notice(state: State) -> Line:
    if not state.trusted:
        return line(Span("Read these commands. Say /trust to let them run.", "warn"), ref=METER, hang=2)
    if state.asks:
        more = f" {len(state.asks) - 1} more waiting." * (len(state.asks) > 1)
        return line(*ask_line(state, state.asks[0], SHOWN).spans, more, ref=METER, hang=2)
    if state.phase == "done":
        again = " · /retry takes up what failed" * any(job.state == "failed" for job in state.planned())
        merge = "; ".join(merge_commands(state))
        unready = "  Say /task or @SEAT to go on with it." if changed_branches(state) else "  Nothing landed."
        return line(verdict(state), f"  Merge it with: {merge}" if merge else unready, again, ref=OUTCOME)
    if not state.closed and not state.team.needs_person() and (failed := state.team.in_state("failed")):
        return line(Span(f"Task {failed[0].task.id} failed. ", "bad"), "/retry it, or go on without it.", ref=OUTCOME)
    return view.notice(state.team)


def ask_line(state: State, call: Call, room: int | None = None) -> Line:
    """With `room`, it is for the notice bar, below which the keys that answer it are named."""
    seat, what = call.seat, _asked(call)
    if call.tool is ASK_PERSON:
        return line(Span("? The lead asks: ", "warn"), Span(what, "strong"), "  Say /answer TEXT.", hang=2)
    id = change_of(state, call).task.id
    if call.tool is RUN:
        how = ", with no sandbox" if state.setup.no_sandbox else ", with the network" * wants_network(state, call)
        asks, answers = f"asks to run{how}", f"/allow {seat}, /always {seat}"
    else:
        asks, answers = f"plans for task {id}", f"/approve {id}"
    cut = room is not None and len(what) > room
    ways = f"  Say {answers} or /refuse {seat} WHY." * (cut or room is None)
    trust = "  /trust lets all commands run in the sandbox." * (call.tool is RUN and not how)
    shown = f"{what[:room]}… (open this to read it all)" if cut else what
    return line(Span(f"? {seat} {asks}: ", "warn"), Span(shown, "strong"), ways, Span(trust, "dim"), hang=2)


def _asked(call: Call) -> str:
    what: str = call.input["command" if call.tool is RUN else "question" if call.tool is ASK_PERSON else "plan"]
    # A line end parts two commands, so it must not pass for a space.
    return one_line(what.replace("\n", " ⏎ "))


def _pane(state: State, run: RunLog, pane: Pane) -> Pane:
    why = why_model(run, pane.seat, state.setup.reasons[pane.seat])
    owns = ", ".join(state.plan.owners.get(pane.seat, ())) if state.plan else ""
    first = line(Span(f"Owns {owns} · " * bool(owns) + f"model: {why}", "dim"))
    pane = replace(pane, lines=(first, *pane.lines))
    asks = any(call.seat == pane.seat for call in state.asks)
    return replace(pane, badge=line(Span("? needs you", "warn"))) if asks else pane


def _meter(state: State) -> Meter:
    jobs = state.planned()
    counts = Counter(job.state for job in jobs)
    done = f"{counts['done']} of {counted(len(jobs), 'task')} done" if jobs else "No tasks yet"
    if state.asks:
        headline = line(Span(f"? {', '.join(call.seat for call in state.asks)}: your say", "warn"), ref=METER)
    else:
        headline = line(verdict(state), ref=OUTCOME) if state.phase == "done" else line(Span(done, "strong"))
    rows: list[Bar | Line] = [Bar("landed", counts["done"], len(jobs))] if jobs else []
    words = {"working": "at work", "submitted": "at the gate", "stuck": "stuck", "escalated": "escalated"}
    if moving := [f"{counts[one]} {words.get(one, one)}" for one in counts if one != "done"]:
        rows.append(line(" · ".join(part.replace(" ", "\xa0") for part in moving)))
    for branch in state.branches.values() if state.closed else ():
        rows += branch_lines(state, branch)
    if state.undone:
        rows.append(line(Span(f"! {counted(len(state.undone), 'stray change')} undone", "warn"), ref=METER))
    if state.setup.no_sandbox:
        rows.append(line(Span("! commands have no sandbox", "warn"), ref=METER))
    brief = line(*headline.spans, f" · {done}" * bool(state.asks or state.phase == "done"), ref=headline.ref)
    return Meter("Tasks", headline, brief, tuple(rows))


def _graph(state: State) -> tuple[Node, ...]:
    """The critical path is the plan's, by its estimates."""
    critical = {f"task:{id}" for id in state.plan.critical_path()} if state.plan else set()
    asking = {change_of(state, call).task.id for call in state.asks if call.tool is not ASK_PERSON}

    def marked(node: Node) -> Node:
        id = node.id.removeprefix("task:")
        if id not in state.changes:
            return replace(node, critical=False)
        mark = "? " if id in asking else "⊙ " if state.team.jobs[id].state == "submitted" else ""
        label = node.label if state.changes[id].mends else f"{one_line(id)} {node.label}"
        return replace(node, label=mark + label, critical=node.id in critical)

    return tuple(map(marked, view.nodes(state.team)))
