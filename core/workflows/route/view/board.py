"""The route on the meter, and the lead's facts in its pane."""

from dataclasses import replace

from plenum.core.engine.board import (
    METER,
    OUTCOME,
    Bar,
    Board,
    Details,
    Line,
    Meter,
    NextAction,
    Node,
    Span,
    heading,
    line,
)
from plenum.core.engine.log import RunLog
from plenum.core.graph import critical_path, topological_order
from plenum.core.teamwork import view
from plenum.core.text.plain import one_line
from plenum.core.workflows.route.announcement import Announcement
from plenum.core.workflows.route.facts import AGAINST, SIGNALS
from plenum.core.workflows.route.state import TASK, State
from plenum.core.workflows.route.tree import TEAM_NEEDS


def board(state: State, run: RunLog, told: Announcement | None) -> Board:
    notice, next_action = view.notice(state.team), None
    if told:
        notice = line(Span(f"Route: {told.choice.name}. ", "strong"), f"{told.choice.reason} {told.estimate.sentence}")
        next_action = NextAction("Start the work", "start", next_run=True, unasked=not state.setup.flags["dry_run"])
    return Board(
        run.started.title,
        one_line(state.setup.request.text[:500]),
        "Routed" if told else "Try the commands" if state.trying else "Routing",
        tuple(replace(pane, lines=(*pane.lines, *_fact_lines(state))) for pane in view.panes(state.team)),
        _meter(state, told),
        (*view.nodes(state.team), *_subtasks(state)),
        notice=notice,
        next_action=next_action,
    )


def details(state: State, run: RunLog, told: Announcement | None, ref: str) -> Details | None:
    if ref not in (OUTCOME, METER):
        return view.details(state.team, ref)
    if not told:
        why = [job.why for job in state.team.jobs.values() if job.why]
        if why:
            why.append(f'To ask the lead afresh: plenum say {run.id} "/retry". --template skips routing.')
        return Details(run.started.title, tuple(map(line, ["There is no route yet.", *why])))
    return Details(run.started.title, (*told.blocks(), *_fact_lines(state)))


def _meter(state: State, told: Announcement | None) -> Meter:
    if not told:
        waiting = line(Span("The lead reports facts; code picks the route", "dim"))
        return Meter("Route", waiting, waiting)
    rows: list[Bar | Line] = [line(told.estimate.sentence)]
    rows += [line(Span(warning, "warn")) for warning in told.choice.warnings]
    if facts := state.facts:
        rows.append(Bar("independent", facts.independent, max(len(facts.subtasks), TEAM_NEEDS), None, TEAM_NEEDS))
    rows += [line(f"{seat} · {model}", Span(f"  {why}", "dim"), hang=2) for seat, model, why in told.roster]
    name = line(Span(told.choice.name, "strong"))
    return Meter("Route", name, name, tuple(rows))


def _subtasks(state: State) -> list[Node]:
    if not (facts := state.facts):
        return []
    longest = critical_path(facts.graph)
    return [
        Node(
            f"subtask:{id}",
            one_line(facts.subtasks[id - 1].title),
            "pending",
            tuple(f"subtask:{one}" for one in facts.graph[id]) or (f"task:{TASK}",),
            critical=id in longest,
            ref=OUTCOME,
        )
        for id in topological_order(facts.graph)
    ]


def _fact_lines(state: State) -> list[Line]:
    if not (facts := state.facts):
        return []
    lines = [heading("The lead's facts"), line(one_line(facts.summary))]
    for number, each in enumerate(facts.subtasks, 1):
        after = f"  after {', '.join(map(str, each.after))}" if each.after else ""
        lines.append(line(f"{number}. {one_line(each.title)}", Span(after, "dim"), hang=3))
    lines.append(line(f"For a team: {'; '.join(SIGNALS[name] for name in facts.signals) or 'no signal'}."))
    lines.append(line(f"Against: {'; '.join(AGAINST[name] for name in facts.against) or 'nothing'}."))
    lines.append(heading("Blast radius"))
    return lines + [
        line(f"{name.capitalize()}: {one_line(', '.join(paths)) or 'none'}", hang=2)
        for name, paths in facts.blast_radius.items()
    ]
