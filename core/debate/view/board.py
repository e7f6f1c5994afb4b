"""The debate's board."""

from collections.abc import Iterator

from plenum.core.board import OUTCOME, Board, Choice, Line, Node, NodeState, Offer, Span, line
from plenum.core.debate import record
from plenum.core.debate.agenda import Stage
from plenum.core.debate.state import Note, State
from plenum.core.debate.verdict import Verdict, final_verdict
from plenum.core.debate.view.meter import meter
from plenum.core.debate.view.panes import panes
from plenum.core.debate.view.sheets import FRAMING
from plenum.core.debate.view.words import colour_of, named
from plenum.core.engine.run import Run


def board(state: State, run: Run, veiled: bool) -> Board:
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
        panes=panes(state, veiled),
        meter=meter(state, veiled),
        graph=tuple(_graph(state)),
        choices=tuple(Choice(option.id, option.name, colour_of(option.id)) for option in state.options.values()),
        round=f"Round {agenda.round_of(latest)}" if latest else "",
        notice=_notice(state, run, verdict, veiled),
        offer=_offer(state, veiled) if verdict else None,
        recommended=verdict.option if verdict and not veiled else None,
        veiled=veiled,
    )


def _offer(state: State, veiled: bool) -> Offer | None:
    if veiled:
        return Offer("Reveal", "reveal")
    if not state.decision and not state.tally().quorum:
        return Offer("Retry the absent seats", "retry")
    if not state.decision:
        return Offer("Decide", "decide")
    return Offer("Draft the plan", "plan", sequel=True) if state.decision.option else None


def _notice(state: State, run: Run, verdict: Verdict | None, veiled: bool) -> Line:
    if not state.opened:
        if state.said("frame"):
            return line("Check the framing: /question and /option edit it, the next step accepts it.", ref=FRAMING)
        return Line()
    if veiled:
        return line("Positions are sealed. Take the room's vote, then reveal it.")
    if verdict and state.decision:
        what = named(state, state.decision.option) if state.decision.option else Span("Deferred", "warn")
        return line(what, f" · the record is {run.path_from_here(record.NAME) or 'not written yet'}", ref=OUTCOME)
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
