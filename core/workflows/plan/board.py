"""What a drafting shows: the lead's pane, the code checks on the meter, and the draft's tasks in the graph."""

from collections.abc import Iterator

from plenum.core.engine.board import (
    OUTCOME,
    Bar,
    Board,
    Details,
    Line,
    Meter,
    NextAction,
    Node,
    NodeState,
    Pane,
    Span,
    heading,
    line,
)
from plenum.core.formats.plan import plan_yaml
from plenum.core.formats.plan.checklist import CHECKS
from plenum.core.formats.plan.gate_profiles import choose_profile
from plenum.core.graph import topological_order
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.plan.setup import LEAD
from plenum.core.workflows.plan.state import Draft, State, problem_lines

_FROM = {
    "record": "A plan for the decision in",
    "conversion": "A conversion of",
    "request": "A plan for the request in",
}


def board(state: State, file: str | None) -> Board:
    brief, step = state.setup.brief, state.next()
    notice, next_action = _advice(state, file)
    lines = [*state.lines, *(_plan_lines(state.best) if state.settled and state.best else ())]
    return Board(
        title=brief.title,
        question=f"{_FROM[brief.kind]} {brief.file}" if brief.file else one_line(brief.text[:300]),
        stage=step.label if step else "Drafted",
        panes=(Pane(LEAD, lines=tuple(lines), absent=state.failure),),
        meter=_meter(state),
        graph=_graph(state),
        notice=notice,
        next_action=next_action,
    )


def outcome(state: State, file: str | None, run: str) -> Details:
    if not (state.settled and (draft := state.best)):
        return Details(state.setup.brief.title, (line("There is no plan yet."),))
    if state.unaccepted:
        then = f'It is not written yet. If it says what your plan says, run: plenum say {run} "/accept"'
    elif draft.problems:
        then = f'It is in {file}. Mend it there, or run: plenum say {run} "/revise WHAT TO CHANGE"'
    else:
        then = f"It is in {file}. Read it, and then run: plenum gate {file}"
    return Details(
        draft.plan.title, (*_plan_lines(draft), heading("Code checks"), *problem_lines(draft), Line(), line(then))
    )


def _plan_lines(draft: Draft) -> Iterator[Line]:
    yield heading("The plan")
    for row in plan_yaml(draft.plan).rstrip("\n").split("\n"):
        yield line(row, hang=len(row) - len(row.lstrip(" -")) + 2)


def _advice(state: State, file: str | None) -> tuple[Line, NextAction | None]:
    if not (state.settled and (draft := state.best)):
        return Line(), None
    if state.unaccepted:
        return line("Does this say what your plan says? Accept it, or /revise it.", ref=OUTCOME), NextAction(
            "Accept", "accept"
        )
    gate = NextAction("Inspect it", "gate", next_run=True) if file and not draft.broken else None
    if draft.problems:
        left = Span(f"{counted(len(draft.problems), 'problem')} left. ", "warn")
        return line(left, f"Mend {file}, or /revise it.", ref=OUTCOME), gate
    return line(Span("✓ ", "good"), f"The plan is in {file}.", ref=OUTCOME), gate


def _meter(state: State) -> Meter:
    if (draft := state.best) is None:
        return Meter("Code checks", waiting := line(Span("No draft yet", "dim")), waiting)
    ids, failed = [id for id, check in CHECKS.items() if check.by_code], {one.check for one in draft.problems}
    headline = line(
        Span(f"✗ {counted(len(draft.problems), 'problem')}", "bad") if failed else Span("✓ All hold", "good")
    )
    profile, reason = choose_profile(draft.plan)
    rows: list[Bar | Line] = [] if draft.broken else [Bar("hold", len(ids) - len(failed), len(ids))]
    rows.append(line(f"{counted(len(draft.plan.tasks), 'task')} · {counted(len(draft.plan.owners), 'owner')}"))
    return Meter("Code checks", headline, headline, (*rows, line(Span(f"Gate: {profile}, as {reason}", "dim"))))


def _graph(state: State) -> tuple[Node, ...]:
    """The steps of the drafting, until there is a draft whose tasks can be drawn."""
    if (draft := state.best) is None or draft.broken:
        read = state.notes is not None
        drafting: NodeState = "failed" if state.settled else "due" if read else "pending"
        return (
            Node("read", "read the repository", "done" if read else "due", owner=LEAD),
            Node(f"draft-{len(state.drafts) + 1}", "draft the plan", drafting, ("read",), LEAD),
        )
    plan, faulty = draft.plan, {id for problem in draft.problems for id in problem.tasks}
    tasks, critical = {task.id: task for task in plan.tasks}, set(plan.critical_path())
    return tuple(
        Node(
            f"task {id}",
            one_line(f"{id} {tasks[id].title}"),
            "failed" if id in faulty else "pending",
            tuple(f"task {one}" for one in tasks[id].depends_on),
            tasks[id].owner,
            id in critical,
            ref=OUTCOME,
        )
        for id in topological_order(plan.graph())
    )
