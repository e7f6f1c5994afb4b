"""The debate's board."""

from collections.abc import Iterator, Sequence

from plenum.core.engine.board import (
    OUTCOME,
    Board,
    Choice,
    Details,
    Line,
    NextAction,
    Node,
    NodeState,
    Pane,
    Vote,
)
from plenum.core.engine.log import RunLog
from plenum.core.formats.records import RECORD
from plenum.core.text.plain import counted
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.labels import captioned, choice_of
from plenum.core.workflows.debate.state import Note, State
from plenum.core.workflows.debate.verdict import Verdict, final_verdict
from plenum.core.workflows.debate.view.cards import around_the_table, cards
from plenum.core.workflows.debate.view.details import FRAMING, briefing
from plenum.core.workflows.debate.view.meter import meter
from plenum.core.workflows.debate.view.outcome import short_outcome
from plenum.core.workflows.debate.view.panes import panes
from plenum.core.workflows.debate.view.standing import disagreement, standing

COMING = {
    "positions": "the positions",
    "challenge": "the challenges",
    "respond": "the replies and a new AI vote",
    "bridge": "common ground and a new AI vote",
    "ballot": "a new AI vote",
    "synthesis": "the AI's summary",
}


def board(state: State, run: RunLog, hidden: bool) -> Board:
    verdict, agenda = final_verdict(state), state.agenda
    begun = [stage for stage in agenda.stages if stage.replies or stage.failures]
    latest, shown = begun[-1] if begun else None, panes(state, hidden)
    if verdict:
        stage = "Decided" if state.decision and state.decision.option else "Deferred" if state.decision else "Decide"
    else:
        stage = agenda.title_of(latest) if latest else "Ready"
    return Board(
        title=run.started.title if state.title == state.framing.title else state.title,
        question=state.question,
        stage=stage,
        panes=shown,
        meter=meter(state, hidden),
        graph=tuple(_graph(state)),
        choices=_choices(state, with_votes=not hidden),
        round=f"Round {agenda.round_of(latest)}" if latest else "",
        notice=_notice(state, run, verdict, hidden),
        next_action=_next_action(state, verdict, hidden),
        recommended=verdict.option if verdict and not hidden else None,
        hidden=hidden,
        standing=standing(state, hidden),
        cards=cards(state, hidden),
        page=_page(state, verdict, hidden, shown),
        finished=bool(verdict) and not hidden,
        people=tuple(state.people),
        awaited=tuple(state.sealed.awaited(state.people)),
    )


def _page(state: State, verdict: Verdict | None, hidden: bool, shown: Sequence[Pane]) -> Details | None:
    if hidden or not state.tally().latest:
        return Details("What we know", lines) if not verdict and (lines := tuple(briefing(state))) else None
    if verdict:
        return Details("Outcome", tuple(short_outcome(state, verdict)))
    return Details("What the AI seats say", tuple(around_the_table(state, shown)))


def _next_action(state: State, verdict: Verdict | None, hidden: bool) -> NextAction | None:
    if hidden and state.opened and not state.agenda.expects("positions"):
        voted = state.sealed.size and not state.sealed.awaited(state.people)
        label, command = ("Reveal", "reveal") if voted else ("Take the room's vote", "vote")
        return NextAction(label, command, before_step=True)
    if not verdict:
        return None
    if not state.decision and not state.tally().quorum:
        return NextAction("Retry the absent seats", "retry")
    if not state.decision:
        return NextAction("Decide", "decide")
    return NextAction("Draft the plan", "plan", next_run=True) if state.decision.option else None


def _notice(state: State, run: RunLog, verdict: Verdict | None, hidden: bool) -> Line:
    """What the room should do next."""
    text, ref = _next(state, run, verdict, hidden)
    return captioned("Next", text, ref=ref, tone="strong") if text else Line()


def _next(state: State, run: RunLog, verdict: Verdict | None, hidden: bool) -> tuple[str, str | None]:
    if not state.opened:
        if state.said("frame"):
            return "Check the framing: /question and /option edit it, the next step accepts it.", FRAMING
        return "Read the options. Then each AI seat takes its position, alone." if hidden else "", FRAMING
    if state.sealed.size:
        awaited = state.sealed.awaited(state.people)
        whole = "Everyone has voted, so reveal them." if state.people else "Reveal them when everyone has voted."
        then = f"Waiting for {', '.join(awaited)}." if awaited else whole
        return f"{counted(state.sealed.size, 'ballot')} sealed. {then}", None
    if hidden:
        return "Everyone in the room votes. The AI seats' positions are sealed until then.", None
    if verdict and state.decision:
        more = "Say who does what with /action. " if state.decision.option and not state.actions else "Done. "
        return f"{more}The record is {run.path_from_here(RECORD) or 'not written yet'}", OUTCOME
    if verdict and verdict.option:
        again = (
            "Vote again if you wish, then d"
            if state.poll_is_old or (state.polls and verdict.option not in state.polled_on)
            else "D"
        )
        return f"{again}ecide: accept {verdict.option}, choose another option, or defer.", OUTCOME
    if verdict:
        fix = "/retry all tries the absent seats again" if verdict.status == "no_quorum" else "/round adds a round"
        return f"{verdict.status.replace('_', ' ').capitalize()}. {fix}, or decide yourselves.", OUTCOME
    return _while_debating(state)


def _while_debating(state: State) -> tuple[str, str | None]:
    votes_again = state.agenda.expects("respond", "ballot")
    if isinstance(state.minutes[-1:] and state.minutes[-1], Note) and not votes_again:
        return "The seats have cast their last ballots. /revote lets them vote on what you added.", None
    stage, questions = state.due(), state.open_questions()
    argued = any(claim.by_person for claim in state.claims.values())
    apart = disagreement(state, state.tally().leader) and not (argued or state.poll_is_old)
    ways = ["say why you disagree (/for, /against)"] * bool(apart) + [f"/answer {it.id}" for it in questions[:1]]
    going_on = f"go on to {COMING.get(stage.task, stage.label) if stage else 'the decision'}."
    said = f"{', '.join(ways)}, or {going_on}" if ways else going_on
    return said[0].upper() + said[1:], None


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


def _choices(state: State, with_votes: bool = False) -> tuple[Choice, ...]:
    def votes(option: str) -> str:
        poll = state.polls[-1] if option in state.polled_on else None
        people = f"people {poll.count(option)} of {poll.size}" if poll else "people not asked" * bool(state.polls)
        return " · ".join(filter(None, [f"AI seats {state.tally().support(option)} of {len(state.voters)}", people]))

    return tuple(choice_of(state, id, votes(id) if with_votes else "") for id in state.options)
