"""The outcome: in a few lines for the room, and whole for whoever opens it."""

from collections.abc import Iterator

from plenum.core.engine.board import METER, OUTCOME, Line, Span, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.engine.spend import dollars
from plenum.core.formats.records import RECORD
from plenum.core.text.plain import counted
from plenum.core.workflows.debate.claims import Challenge, Claim, point_of
from plenum.core.workflows.debate.labels import (
    captioned,
    claim_line,
    labelled,
    letter,
    named,
    poll_spans,
    question_line,
    share_of_seats,
    table_makeup,
    turning_line,
)
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.turning import decisive, strongest, turnings
from plenum.core.workflows.debate.verdict import Verdict, dissenters, final_verdict, scores_differ
from plenum.core.workflows.debate.view.meter import meter
from plenum.core.workflows.debate.view.standing import disagreement


def short_outcome(state: State, verdict: Verdict) -> Iterator[Line]:
    def row(label: str, *parts: str | Span, ref: str = OUTCOME) -> Line:
        return captioned(label, *parts, ref=ref)

    decision, tally = state.decision, state.tally()
    chosen = (decision and decision.option) or verdict.option
    yield from _result(state, verdict)
    if not chosen:
        yield line(verdict.why)
    elif apart := disagreement(state, verdict.option):
        yield row("Votes", *apart, ref=METER)
    else:
        poll = state.polls[-1] if state.polls else None
        people = f"; {poll.count(chosen)} of {poll.size} people" if poll and chosen in state.polled_on else ""
        yield row(
            "Votes",
            f"For {chosen}: {share_of_seats(tally.support(chosen), tally.seats)}{people}.",
            ref=METER,
        )
    if decision and decision.reason:
        yield row("Reason", decision.reason)
    if chosen and chosen == verdict.option:
        turned = [(it.cause, it) for it in turnings(state, chosen) if it.cause][:1]
        reasons = [
            claim for claim in (*decisive(state), *strongest(state, chosen)) if claim not in (it for it, _ in turned)
        ]
        pro = [claim for claim in reasons if (claim.option, claim.stance) == (chosen, "for")][:1]
        other = [claim for claim in reasons if claim in decisive(state) and claim.option != chosen][:1]
        said: list[tuple[Claim | Challenge, str]] = [(claim, "") for claim in pro]
        said += [(cause, f" → {it.moved_plainly(tally.seats)}.") for cause, it in turned]
        for at, (cause, effect) in enumerate([*said, *((claim, "") for claim in other)]):
            yield row("" if at else "Why", cause.point, Span(effect, "dim"), ref=cause.id)
    people_against = state.polls[-1].dissent(chosen) if chosen in state.polled_on else []
    seats_against = [(f"{seat} (AI)", *own) for seat, own in dissenters(state, chosen).items()]
    for at, (who, option, reason) in enumerate([*people_against, *seats_against]):
        label = "" if at else "Against" if chosen else "Split"
        verb = "prefer" if who.endswith(" by hand") and who != "1 by hand" else "prefers"
        yield row(label, f"{who} {verb} ", letter(option), f": {point_of(reason)}" if reason else "")
    yield from (row("" if at else "Dissent", f"{by}: {text}") for at, (by, text) in enumerate(state.dissents))
    for at, action in enumerate(state.actions):
        yield row("" if at else "To do", Span(f"{action.owner}, by {action.due}: ", "strong"), action.text)


def outcome(state: State, run: RunLog) -> Iterator[Line]:
    verdict, decision, synthesis = final_verdict(state), state.decision, state.synthesis()
    chosen = verdict.option if verdict else None
    if verdict:
        yield from _result(state, verdict)
    else:
        stage = state.due()
        yield line(Span("Not finished. ", "warn"), f"Next: {state.agenda.title_of(stage)}." if stage else "")
    if decision and decision.reason:
        yield labelled("Reason:", decision.reason)
    if verdict and decision and decision.option:
        yield _recommendation(state, verdict)
    yield line(verdict.why) if verdict else meter(state, hidden=False).brief
    if state.polls:
        yield line("The people voted: ", *poll_spans(state.polls[-1]))
        yield from [line(*apart)] if (apart := disagreement(state, chosen or state.tally().leader)) else ()
    if differ := scores_differ(state, chosen):
        yield line(Span(differ, "warn"))
    if state.whatif:
        yield labelled("What if", state.whatif)
    yield from (
        claim_line(state, claim) for claim in (*state.blocking(chosen or state.tally().leader), *state.against_all())
    )
    for seat, cause in state.absent().items():
        yield line(Span(f"{seat} is absent: ", "bad"), cause, hang=2)
    for seat, part in state.lost():
        yield from [line(Span(f"Not read, from {seat}: ", "bad"), part, hang=2)] * (part != state.absent().get(seat))
    taken = (decision and decision.option) or chosen
    people = state.polls[-1].dissent(taken) if taken and taken in state.polled_on else []
    dissent = [*people, *((seat, *own) for seat, own in dissenters(state, taken).items())]
    why = "Why, as written before the amendment" if state.synthesis_is_older else "Why"
    sections = {
        "What turned it": list(map(turning_line, turnings(state, chosen))),
        why: [line(synthesis["rationale"])] if verdict and synthesis else [],
        "Dissent" if taken else "Where the seats stand": [
            line(f"{who} ", letter(option), f" {reason}", hang=2) for who, option, reason in dissent
        ],
        "Dissent from the decision": [labelled(f"{by}:", text) for by, text in state.dissents],
        "Still open": list(map(question_line, state.open_questions())),
        "Actions": [labelled(f"{it.owner}, by {it.due}:", it.text) for it in state.actions],
    }
    yield from (each for title, lines in sections.items() if lines for each in (heading(title), *lines))
    yield Line()
    yield line(Span(f"{table_makeup(state)} · {counted(run.spend.calls, 'call')} · {dollars(run.spend.cost)}", "dim"))
    if path := run.path_from_here(RECORD):
        yield labelled("Record", path)


def _result(state: State, verdict: Verdict) -> Iterator[Line]:
    if decision := state.decision:
        what = named(state, decision.option) if decision.option else Span("deferred", "warn")
        yield line(Span("Decision: ", "strong"), what, f", by {', '.join(decision.deciders)}.", ref=OUTCOME)
        yield from [line(Span("As amended: ", "strong"), decision.amendment)] * bool(decision.amendment)
    if not (decision and decision.option):
        yield _recommendation(state, verdict)


def _recommendation(state: State, verdict: Verdict) -> Line:
    if not verdict.option:
        return line(Span(verdict.status.replace("_", " ").capitalize(), "warn"), ": nothing is recommended.")
    confidence = Span(f" · {verdict.confidence} confidence", "strong")
    return line("Recommended: ", named(state, verdict.option), confidence, ref=OUTCOME)
