"""The room's view of a build: tasks through their gates on the meter, and the live graph."""

from collections import Counter
from dataclasses import replace

from plenum.core.engine.board import METER, OUTCOME, Bar, Board, Line, Meter, NextAction, Node, Pane, Span, line
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view
from plenum.core.teamwork.roles import why_model
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.building.permissions import change_of
from plenum.core.workflows.building.state import Branch, Phase, State
from plenum.core.workflows.building.tools import RUN
from plenum.core.workflows.building.view.summary import merge_commands, status

STAGES: dict[Phase, str] = {
    "trust": "Trust the commands",
    "draft": "Share out the work",
    "prepare": "Make the worktrees",
    "work": "Build",
    "finish": "Lint, test and clean up",
    "beads": "Close the beads",
    "done": "Finished",
}
VERDICTS = {
    "built": Span("✓ Built", "good"),
    "incomplete": Span("! Incomplete", "warn"),
    "tests_failed": Span("✗ The tests fail", "bad"),
}


def board(state: State, run: RunLog) -> Board:
    setup = state.setup
    team = f"{setup.template} team" if setup.template and setup.route == "team" else setup.route.replace("-", " ")
    facts = [
        ", ".join(state.branches),
        team,
        "gate skipped" * setup.skipped_gate,
        "no sandbox" * bool(setup.no_sandbox),
    ]
    audit = len(merge_commands(state)) == len(state.branches) == 1 and state.phase == "done"
    return Board(
        title=run.started.title,
        question=" · ".join(filter(None, facts)),
        stage=STAGES[state.phase],
        panes=tuple(_pane(state, run, pane) for pane in view.panes(state.team)),
        meter=_meter(state),
        graph=_graph(state),
        notice=notice(state),
        next_action=NextAction("Audit the branch", "audit", next_run=True) if audit else None,
    )


def notice(state: State) -> Line:
    if not state.trusted:
        listed = one_line("  ·  ".join(state.setup.untrusted))
        return line(Span("Say /trust to let these run: ", "warn"), listed, ref=METER, hang=2)
    if state.asks:
        more = f" {len(state.asks) - 1} more waiting." * (len(state.asks) > 1)
        return line(*ask_line(state, state.asks[0], 160).spans, more, ref=METER, hang=2)
    if state.phase == "done":
        again = " · /retry takes up what failed" * any(job.state == "failed" for job in state.planned())
        merge = "; ".join(merge_commands(state))
        return line(
            VERDICTS[status(state)], f"  Merge it with: {merge}" if merge else "  Nothing landed.", again, ref=OUTCOME
        )
    if not state.closed and not state.team.needs_person() and (failed := state.team.in_state("failed")):
        return line(Span(f"Task {failed[0].task.id} failed. ", "bad"), "/retry it, or go on without it.", ref=OUTCOME)
    return view.notice(state.team)


def ask_line(state: State, call: Call, room: int | None = None) -> Line:
    seat, id = call.seat, change_of(state, call).task.id
    if call.tool is RUN:
        asks, what, answers = "asks to run", call.input["command"], f"/allow {seat}, /always {seat}"
    else:
        asks, what, answers = f"plans for task {id}", call.input["plan"], f"/approve {id}"
    # A line end parts two commands, so it must not pass for a space.
    what = one_line(what.replace("\n", " ⏎ "))
    shown = what if room is None or len(what) <= room else f"{what[:room]}… (open this to read it all)"
    return line(
        Span(f"? {seat} {asks}: ", "warn"), Span(shown, "strong"), f"  Say {answers} or /refuse {seat} WHY.", hang=2
    )


def branch_lines(branch: Branch) -> list[Line]:
    ref, lines = f"branch:{branch.name}", []
    if branch.linted:
        new = counted(len(branch.new_errors), "new error")
        mark = Span(f"! lint: {new}", "warn") if branch.new_errors else Span("✓ lint: nothing new", "good")
        lines.append(line(mark, Span(f", {branch.old_errors} old" * bool(branch.old_errors), "dim"), ref=ref))
    if ran := branch.tests:
        lines.append(line(Span("✓ tests pass", "good") if ran.code == 0 else Span("✗ tests fail", "bad"), ref=ref))
    return lines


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
        headline = line(VERDICTS[status(state)], ref=OUTCOME) if state.phase == "done" else line(Span(done, "strong"))
    rows: list[Bar | Line] = [Bar("landed", counts["done"], len(jobs))] if jobs else []
    words = {"working": "at work", "submitted": "at the gate", "stuck": "stuck", "escalated": "escalated"}
    if moving := [f"{counts[one]} {words.get(one, one)}" for one in counts if one != "done"]:
        rows.append(line(" · ".join(part.replace(" ", "\xa0") for part in moving)))
    for branch in state.branches.values():
        rows += branch_lines(branch)
    if state.undone:
        rows.append(line(Span(f"! {counted(len(state.undone), 'stray change')} undone", "warn"), ref=METER))
    if state.setup.no_sandbox:
        rows.append(line(Span("! commands have no sandbox", "warn"), ref=METER))
    brief = line(*headline.spans, f" · {done}" * bool(state.asks or state.phase == "done"), ref=headline.ref)
    return Meter("Tasks", headline, brief, tuple(rows))


def _graph(state: State) -> tuple[Node, ...]:
    """The critical path is the plan's, by its estimates."""
    critical = {f"task:{id}" for id in state.plan.critical_path()} if state.plan else set()
    asking = {change_of(state, call).task.id for call in state.asks}

    def marked(node: Node) -> Node:
        id = node.id.removeprefix("task:")
        if id not in state.changes:
            return replace(node, critical=False)
        mark = "? " if id in asking else "⊙ " if state.team.jobs[id].state == "submitted" else ""
        label = node.label if state.changes[id].mends else f"{one_line(id)} {node.label}"
        return replace(node, label=mark + label, critical=node.id in critical)

    return tuple(map(marked, view.nodes(state.team)))
