"""The debate's board."""

from collections.abc import Iterator

from plenum.core.engine.board import OUTCOME, Board, Choice, Line, NextAction, Node, NodeState, Span, Vote, line
from plenum.core.engine.log import RunLog
from plenum.core.formats.records import RECORD
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.labels import colour_of, framing_warnings, named
from plenum.core.workflows.debate.state import Note, State
from plenum.core.workflows.debate.verdict import Verdict, final_verdict
from plenum.core.workflows.debate.view.details import FRAMING
from plenum.core.workflows.debate.view.meter import meter
from plenum.core.workflows.debate.view.panes import panes


def board(state: State, run: RunLog, hidden: bool) -> Board:
    verdict, agenda = final_verdict(state), state.agenda
    begun = [stage for stage in agenda.stages if stage.replies or stage.failures]
    latest = begun[-1] if begun else None
    if verdict:
        stage = "Decided" if state.decision and state.decision.option else "Deferred" if state.decision else "Decide"
    else:
        stage = agenda.title_of(latest) if latest else "Ready"
    return Board(
        title=run.started.title,
        question=state.question,
        stage=stage,
        panes=panes(state, hidden),
        meter=meter(state, hidden),
        graph=tuple(_graph(state)),
        choices=_choices(state),
        round=f"Round {agenda.round_of(latest)}" if latest else "",
        notice=_notice(state, run, verdict, hidden),
        next_action=_next_action(state, hidden) if verdict else None,
        recommended=verdict.option if verdict and not hidden else None,
        hidden=hidden,
    )


def _next_action(state: State, hidden: bool) -> NextAction | None:
    if hidden:
        return NextAction("Reveal", "reveal")
    if not state.decision and not state.tally().quorum:
        return NextAction("Retry the absent seats", "retry")
    if not state.decision:
        return NextAction("Decide", "decide")
    return NextAction("Draft the plan", "plan", next_run=True) if state.decision.option else None


def _notice(state: State, run: RunLog, verdict: Verdict | None, hidden: bool) -> Line:
    if not state.opened:
        if state.said("frame"):
            return line("Check the framing: /question and /option edit it, the next step accepts it.", ref=FRAMING)
        return Line()
    if (warnings := framing_warnings(state)) and state.agenda.done[-1:] == state.agenda.stages[:1] and not hidden:
        return line(Span("! ", "warn"), warnings[0], ref=FRAMING, hang=2)
    if hidden:
        return line("Positions are sealed. Take the room's vote, then reveal it.")
    if verdict and state.decision:
        what = named(state, state.decision.option) if state.decision.option else Span("Deferred", "warn")
        return line(what, f" · the record is {run.path_from_here(RECORD) or 'not written yet'}", ref=OUTCOME)
    if verdict and verdict.option:
        said = f", with {verdict.confidence} confidence. {verdict.why}"
        return line(Span("Recommended: ", "strong"), named(state, verdict.option), said, ref=OUTCOME)
    if verdict:
        fix = "/retry all tries the absent seats again." if verdict.status == "no_quorum" else "/round adds a round."
        return line(
            Span(f"{verdict.status.replace('_', ' ').capitalize()}. ", "warn"), f"{verdict.why} {fix}", ref=OUTCOME
        )
    if isinstance(state.minutes[-1:] and state.minutes[-1], Note) and not state.agenda.expects("respond", "ballot"):
        return line("The seats have cast their last ballots. /revote lets them vote on what you added.")
    return Line()


def _graph(state: State) -> Iterator[Node]:
    """A node for each turn. Every turn of a stage comes after every turn of the stage before."""
    yield Node(FRAMING, "framing", "done", ref=FRAMING)
    before: tuple[str, ...] = (FRAMING,)
    due = state.due()
    for stage in state.agenda.stages:
        label = "hybrids" if stage.task == "bridge" else stage.label
        nodes = [
            Node(stage.key(seat), label, _state_of(stage, seat, due), before, seat, ref=stage.key(seat))
            for seat in state.roster(stage)
        ]
        yield from nodes
        before = tuple(node.id for node in nodes) or before
    yield Node("decide", "decide", "done" if state.decision else "pending" if due else "due", before, ref=OUTCOME)


def _state_of(stage: Stage, seat: str, due: Stage | None) -> NodeState:
    if seat in stage.replies:
        return "done"
    if seat in stage.failures:
        return "failed"
    return "due" if stage is due else "pending" if due else "skipped"


def votes(state: State) -> Iterator[Vote]:
    firsts, choices = dict[str, Choice | None].fromkeys(state.voters), {each.id: each for each in _choices(state)}
    for stage in (stage for stage in state.agenda.stages if stage.ballots):
        firsts = firsts | {seat: choices[ballot.first] for seat, ballot in stage.ballots.items()}
        yield Vote(state.agenda.title_of(stage), firsts)


def _choices(state: State) -> tuple[Choice, ...]:
    return tuple(Choice(option.id, option.name, colour_of(option.id)) for option in state.options.values())
