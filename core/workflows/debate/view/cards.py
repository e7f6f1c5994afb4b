"""The debate by option, as people talk: who backs each, and the strongest points for and against it."""

from collections.abc import Iterator
from itertools import zip_longest

from plenum.core.engine.board import METER, Card, Line, Span, line
from plenum.core.formats.framing.model import Option
from plenum.core.workflows.debate.claims import Claim, point_of
from plenum.core.workflows.debate.labels import choice_of, colour_of, share_of_seats
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.turning import strongest, turnings
from plenum.core.workflows.debate.verdict import final_verdict

MOST_POINTS, MOST_DOTS = 4, 10
"""On each side of a card. The rest are in the seats' panes."""


def cards(state: State, hidden: bool) -> tuple[Card, ...]:
    tally = state.tally()
    if hidden or not tally.latest:
        return tuple(_unargued(state, option) for option in state.options.values())
    verdict, poll = final_verdict(state), state.polls[-1] if state.polls else None
    tags = {tally.leader: "leads"}
    if poll and poll.leader not in (None, tally.leader):
        tags = {tally.leader: "AI's pick", poll.leader: "people's pick"}
    tags |= {verdict.option: "recommended"} if verdict else {}
    tags |= {state.decision.option: "decided"} if state.decision else {}
    return tuple(
        Card(
            choice_of(state, id),
            tags.get(id, ""),
            (*_votes(state, id), *_ruled_out(state, id), *_points(state, id)),
            backed=bool(id in tags or tally.support(id) or (poll and poll.count(id) and not state.blocking(id))),
        )
        for id in state.options
    )


def _unargued(state: State, option: Option) -> Card:
    """Before anyone's position is known, only people's own points join what the framing says."""
    said = [
        _point(claim)
        for claim in state.claims.values()
        if claim.by_person and claim.option == option.id and not claim.struck
    ]
    details = [line(text) for text in option.detail.split("\n") if text.strip()]
    return Card(choice_of(state, option.id), "", (*details, *said))


def _votes(state: State, option: str) -> Iterator[Line]:
    def dots(label: str, count: int, total: int) -> Line:
        shown = min(total, MOST_DOTS)
        full = max(round(shown * count / total), count > 0)
        marks = [Span("●" * full, colour=colour_of(option)), Span("○" * (shown - full), "dim")]
        return line(Span(label, "dim"), Span(f"{count} of {total} ", "strong" if count else "dim"), *marks, ref=METER)

    yield dots("AI seats ", state.tally().support(option), len(state.voters))
    if state.polls:
        poll = state.polls[-1]
        if option in state.polled_on:
            yield dots("People   ", poll.count(option), poll.size)
        else:
            yield line(Span("People   not asked yet", "dim"))


def _ruled_out(state: State, option: str) -> Iterator[Line]:
    blocking = state.blocking(option)
    for id in dict.fromkeys(claim.breaks for claim in blocking):
        claims = [claim for claim in blocking if claim.breaks == id]
        seats = len({claim.author for claim in claims} & state.voters.keys())
        who = (
            f"say{'s' * (seats == 1)} {share_of_seats(seats, len(state.voters))}"
            if seats
            else f"says the {claims[0].author}"
        )
        limit = point_of(state.constraints[id or ""]).rstrip(".")
        yield line(Span(f"✗ Breaks “{limit}”", "bad"), Span(f", {who}", "dim"), ref=claims[0].id, hang=2)


def _points(state: State, option: str) -> Iterator[Line]:
    claims = [claim for claim in strongest(state, option) if claim not in state.blocking(option)]
    for turning in turnings(state, option):
        cause = turning.cause
        if isinstance(cause, Claim) and not cause.option and any(move.before == option for move in turning.moves):
            yield line(
                Span("− ", "bad"), Span(cause.point, "strong"), Span(" it cost votes", "dim"), ref=cause.id, hang=2
            )
    sides = ([claim for claim in claims if claim.stance == stance][:MOST_POINTS] for stance in ("for", "against"))
    yield from (_point(claim) for pair in zip_longest(*sides) for claim in pair if claim)
    if not claims and (detail := state.options[option].detail):
        yield line(Span(detail, "dim"))


def _point(claim: Claim) -> Line:
    mark = Span("+ ", "good") if claim.stance == "for" else Span("− ", "bad")
    notes = [Span(f" – {claim.author}", "strong")] if claim.by_person else []
    if claim.replies:
        agree = sum(view == "agree" for view, _ in claim.replies.values())
        notes.append(Span(f" ({agree} of {len(claim.replies)} AI seats agree)", "dim"))
    notes += [Span(" (disputed)", "warn")] * (claim.status == "challenged")
    return line(mark, claim.point, *notes, ref=claim.id, hang=2)
