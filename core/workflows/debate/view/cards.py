"""The debate by option, as people talk: who backs each, and the strongest points for and against it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from plenum.core.engine.board import METER, Card, Line, Pane, Span, heading, line
from plenum.core.formats.framing.model import Option
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.workflows.debate.claims import Claim, point_of
from plenum.core.workflows.debate.labels import (
    VIEWS,
    choice_of,
    colour_of,
    framing_warnings,
    letter,
    seats_saying,
)
from plenum.core.workflows.debate.people import Poll
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.turning import strongest, sunk_by
from plenum.core.workflows.debate.verdict import final_verdict

MOST_POINTS, MOST_DOTS = 3, 10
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


def around_the_table(state: State, panes: Sequence[Pane]) -> Iterator[Line]:
    """For a screen with room to spare: each seat's latest word, and what the room has been told."""
    width = max(map(len, [*state.voters, FACILITATOR])) + 1
    latest = state.agenda.done[-1].step if state.agenda.done else 0
    for pane in panes:
        stage = state.last_turn.get(pane.seat)
        if stage and pane.headline and (not pane.aside or stage.step == latest):
            ballot = state.tally().latest.get(pane.seat)
            first = letter(ballot.first) if ballot else Span("")
            who = [Span(pane.seat.ljust(width), "dim"), first, Span(" " * (3 - len(first.text)))]
            yield line(*who, pane.headline, ref=stage.key(pane.seat), hang=width + 3)
    if (table := state.criteria_table()).means:
        totals = [
            s
            for id in table.means
            for s in (
                letter(id),
                Span(
                    " ruled out   "
                    if state.blocking(id) and not state.tally().support(id)
                    else f" {float(table.total(id)):.1f}   "
                ),
            )
        ]
        old = Span("from before the latest fact" * bool(state.old_scores()), "warn")
        yield line(Span("score out of 5".ljust(width + 3), "dim"), *totals, old, ref=METER, hang=width + 3)
    yield from (line(Span("! ", "warn"), warning, hang=2) for warning in framing_warnings(state))
    if pending := [it for it in state.challenges.values() if state.claims[it.claim].survives and not it.answer]:
        yield heading("Challenged, and not yet answered")
        for it in pending[:3]:
            yield line(
                Span(f"“{state.claims[it.claim].point}”\n", "dim"),
                Span("But: ", "warn"),
                it.point,
                ref=it.claim,
                hang=2,
            )


def _unargued(state: State, option: Option) -> Card:
    """Before anyone's position is known, only people's own points join what the framing says."""
    said = [
        _point(replace(claim, replies={}, challenges=[]))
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
        who = seats_saying(state, claims) or f"says the {claims[0].author}"
        limit = point_of(state.constraints[id or ""]).rstrip(".")
        yield line(Span(f"✗ Breaks “{limit}”", "bad"), Span(f", {who}", "dim"), ref=claims[0].id, hang=2)


def _points(state: State, option: str) -> Iterator[Line]:
    claims = [claim for claim in strongest(state, option) if claim not in state.blocking(option)]
    sinkers = sunk_by(state, option)
    for cause in sinkers:
        said = [Span(cause.point, "strong"), Span(" (this changed the AI's vote)", "dim")]
        yield line(Span("− ", "bad"), *said, ref=cause.id, hang=2)
    sides = ([claim for claim in claims if claim.stance == stance][:MOST_POINTS] for stance in ("for", "against"))
    points = [_point(claim) for pair in zip_longest(*sides) for claim in pair if claim]
    poll = state.polls[-1] if state.polls else Poll()
    voters = [
        line(Span("• ", "dim"), Span(f"{name} voted for it: ", "strong"), point_of(reason), ref=METER, hang=2)
        for name, reason in poll.reasons.items()
        if poll.named[name] == option
    ]
    yield from (*points[:2], *voters[:2], *points[2:])
    if not (claims or sinkers or state.blocking(option)) and (detail := state.options[option].detail):
        yield line(Span(detail, "dim"))


def _point(claim: Claim) -> Line:
    mark = Span("+ ", "good") if claim.stance == "for" else Span("− ", "bad")
    who, notes = [Span(f"{claim.author} says: ", "strong")] * claim.by_person, []
    if claim.replies:
        views = Counter(view for view, _ in claim.replies.values())
        said = ", ".join(
            f"{views[view]} {words[: -1 if views[view] > 1 else None]}" for view, words in VIEWS.items() if views[view]
        )
        notes.append(Span(f" (AI: {said})", "dim"))
    notes += [Span(" (challenged)", "warn")] * (claim.status == "challenged")
    return line(mark, *who, claim.point, *notes, ref=claim.id, hang=2)
