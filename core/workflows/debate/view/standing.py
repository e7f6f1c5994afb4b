"""Where the debate stands, in a few lines that a guest can read: what leads, what changed, and what is open."""

from collections.abc import Iterator

from plenum.core.engine.board import METER, OUTCOME, Line, Span
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.text.plain import counted
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.claims import answered, point_of
from plenum.core.workflows.debate.labels import captioned, framing_warnings, letter, named, poll_spans, share_of_seats
from plenum.core.workflows.debate.state import State, is_hybrid
from plenum.core.workflows.debate.turning import strongest, turnings
from plenum.core.workflows.debate.verdict import dissenters, final_verdict


def standing(state: State, hidden: bool, for_guests: bool = False) -> tuple[Line, ...]:
    """The most important first, since a small screen shows only the first few."""
    # These acts name the chair's files and models, or are for the minutes.
    private = for_guests and state.last_act and state.last_act.act["act"] in ("evidence", "model", "note", "seat_add")
    new = [] if private else list(_changed(state, hidden))
    facts = [claim for claim in reversed(state.claims.values()) if claim.given and not claim.struck]
    just_said = " ".join(each.text for each in new).casefold()
    told = [_row("Fact", Span(it.point), ref=it.id) for it in facts if it.point[:40].casefold() not in just_said]
    if hidden:
        return (*new, *told)
    asked = [
        _row("Question", Span(it.text), Span(f" ({it.id}; {_hang(len(it.hanging))})", "dim"), ref=it.id)
        for it in state.open_questions()
    ]
    if final_verdict(state):
        told = [] if state.decision else told
        return (*(new if state.last_act else ()), *asked[:1], *told[:1], *asked[1:], *told[1:])
    return (*_leads(state), *new[:1], *asked[:1], *told[:1], *_disputed(state), *new[1:], *asked[1:], *told[1:])


def disagreement(state: State, option: str | None) -> list[Span]:
    """Empty unless the people's latest vote has another winner than the seats'."""
    poll = state.polls[-1] if state.polls else None
    if not (poll and option and poll.leader and poll.leader != option):
        return []
    people = f" ({poll.count(poll.leader)} of {poll.size}{', in an earlier vote' * state.poll_is_old})"
    seats = f" ({state.tally().support(option)} of {len(state.voters)})."
    prefer = [Span("People prefer "), letter(poll.leader), Span(people), Span("; the AI seats prefer "), letter(option)]
    return [Span("The room and the AI disagree. ", "warn"), *prefer, Span(seats)]


def _row(label: str, *spans: Span, ref: str | None = None) -> Line:
    return captioned(label, *spans, ref=ref, tone="warn" if label == "Question" else "dim")


def _hang(count: int) -> str:
    return f"could change {counted(count, 'AI vote')}"


def _leads(state: State) -> Iterator[Line]:
    tally = state.tally()
    if not tally.latest:
        return
    old = Span(" The AI has not voted since the latest fact." * state.votes_are_old(), "warn")
    if apart := disagreement(state, tally.leader):
        yield _row("Now", *apart, old, ref=METER)
    elif tally.leader:
        poll = state.polls[-1] if tally.leader in state.polled_on else None
        agree = f" and {poll.count(tally.leader)} of {poll.size} people" if poll else ""
        support = f" leads with {share_of_seats(tally.support(tally.leader), tally.seats)}{agree}."
        yield _row("Now", named(state, tally.leader), Span(support), old, ref=METER)
    else:
        yield _row("Now", Span("No option leads: the AI seats are split.", "warn"), ref=METER)


def _disputed(state: State) -> Iterator[Line]:
    if claims := state.against_all():
        yield _row("Warning", Span("No option may work: ", "bad"), Span(claims[0].point), ref=claims[0].id)
    stage = state.last_turn.get(FACILITATOR)
    if stage and stage.task == "positions":
        yield from (
            _row("Framing", Span("The AI facilitator warns: ", "dim"), Span(warning), ref=stage.key(FACILITATOR))
            for warning in framing_warnings(state)
        )
    said = stage.replies.get(FACILITATOR, {}) if stage else {}
    since = [it for later in state.agenda.done if stage and later.step > stage.step for it in later.ballots.values()]
    outdated = turnings(state, None, among=since)
    if stage and not outdated and (disputes := said.get("disagreements") or said.get("conflict")):
        yield _row("Disputed", Span(point_of(disputes[0], 160)), ref=stage.key(FACILITATOR))
    elif dissent := dissenters(state, state.tally().leader):
        seat, (option, reason) = next(iter(dissent.items()))
        yield _row(
            "Disputed",
            Span(f"AI seat {seat} prefers "),
            letter(option),
            Span(f": {point_of(reason, 120)}" * bool(reason)),
            ref=METER,
        )
    elif (leader := state.tally().leader) and (
        cons := [it for it in strongest(state, leader) if it.stance == "against"]
    ):
        yield _row("Disputed", Span(f"Against {leader}: "), Span(cons[0].point), ref=cons[0].id)


def _changed(state: State, hidden: bool) -> Iterator[Line]:
    if act := state.last_act:
        if act.act["act"] == "reveal" and state.polls:
            yield _row(
                "New", Span("The people have voted: "), *poll_spans(state.polls[-1]), *_people_moved(state), ref=METER
            )
        elif act.act["act"] == "weight" and not hidden:
            yield _row("New", Span(f"{act.by} {act.summary}. "), *_weighed(state), ref=METER)
        elif act.act["act"] == "answer":
            # Not its summary, which an earlier release stored without the question.
            question = state.questions[act.act["question"]]
            yield _row("New", Span(f"{act.by} answered {question.id}: {answered(question.text, question.answer)}"))
        else:
            yield _row("New", Span(f"{act.by} {act.summary}"))
    elif state.agenda.done and not hidden:
        step = [stage for stage in state.agenda.done if stage.step == state.agenda.done[-1].step]
        yield from _step(state, step)


def _people_moved(state: State) -> list[Span]:
    before, now = ({}, *(poll.named for poll in state.polls))[-2:]
    moves = [
        f"{name} from {before[name]} to {own}"
        for name, own in now.items()
        if own and before.get(name) not in (None, own)
    ]
    more = f" and {len(moves) - 4} more" * bool(moves[4:])
    return [Span(f" Moved: {', '.join(moves[:4])}{more}.")] * bool(moves)


def _weighed(state: State) -> list[Span]:
    table, before = state.criteria_table(), state.before_weighing
    if not (before and before.means and table.means):
        return []
    best, was = table.top_two()[0], before.top_two()[0]
    moved = ", ".join(f"{id} {float(before.total(id)):.1f} → {float(table.total(id)):.1f}" for id in table.means)
    return [letter(best), Span(f" {'still' if best == was else 'now'} scores highest: {moved}.")]


def _step(state: State, step: list[Stage]) -> Iterator[Line]:
    last, tally = step[-1], state.tally()
    turned = turnings(state, tally.leader, among=list(last.ballots.values()))
    for turning in turned:
        ref = turning.cause.id if turning.cause else None
        yield _row("New", Span(f"{turning.moved_plainly(tally.seats)}: ", "strong"), Span(turning.point), ref=ref)
    replies = list(last.replies.items())
    if last.task == "positions" and last.ballots:
        firsts = ", ".join(f"{seat} {ballot.first}" for seat, ballot in last.ballots.items())
        yield _row("New", Span(f"Each AI seat voted alone: {firsts}."), ref=METER)
    elif last.task == "challenge":
        claims = counted(len({each.claim for each in last.challenges}), "claim")
        yield _row("New", Span(f"The AI seats challenged {claims}. Their authors answer next."))
    elif last.ballots and not turned:
        given_up = sum(bool(each.answer and each.answer.gives_up) for each in last.challenges)
        hybrids = [id for id in state.options if is_hybrid(id)] if step[0].task == "bridge" else []
        said = [f"{' and '.join(hybrids)} was added as a mix of the others."] * bool(hybrids)
        said += ["No AI seat changed its vote.", *[f"They gave up {counted(given_up, 'claim')}."] * bool(given_up)]
        yield _row("New", Span(" ".join(said)))
    elif replies and not last.ballots:
        seat, reply = replies[-1]
        words = reply.get("headline") or point_of(reply.get("answer") or "has spoken.")
        yield _row(
            "New", Span(f"{seat}: ", "strong"), Span(words), ref=OUTCOME if last.task == "synthesis" else last.key(seat)
        )
