"""A pane for each role."""

from collections import defaultdict
from collections.abc import Iterator

from plenum.core.engine.board import Line, Pane, Span, heading, line
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.gate.claims import worst
from plenum.core.workflows.gate.rounds import Lane
from plenum.core.workflows.gate.setup import ADVERSARY, AUDITOR, EVALUATOR, INTEGRATOR, LEAD, ROLES, VALIDATOR
from plenum.core.workflows.gate.state import Question, Revision, State
from plenum.core.workflows.gate.view.labels import GLYPHS, TONES, claim_line, diff_lines, quote_lines, stance

_WAITING = {
    VALIDATOR: "Judges the hypothesis blind, in round 1.",
    EVALUATOR: "Judges each check of the round's focus.",
    ADVERSARY: "Rebuts claims, and raises what was missed.",
    AUDITOR: "Audits the definition of done, with quality and from round 4.",
    INTEGRATOR: "Ends each round with the edits that would fix it.",
}


def panes(state: State) -> tuple[Pane, ...]:
    """The lead has a pane only once it has been called on."""
    called = any(seat_of(one) == LEAD for one in state.heard)
    return tuple(_pane(state, seat) for seat in (*ROLES, *[LEAD] * called))


def seat_of(heard: Lane | Question | Revision) -> str:
    return LEAD if isinstance(heard, Revision) else heard.seat


def _pane(state: State, seat: str) -> Pane:
    own = [one for one in state.heard if seat_of(one) == seat]
    due = state.next_lane()
    reading = [one.line() for one in state.lookups_of(due)] if due and due.seat == seat else []
    if not own:
        return Pane(seat, lines=tuple(reading or [line(Span(_WAITING[seat], "dim"))]))
    lines: list[Line] = []
    round = None
    for one in own:
        if isinstance(one, Lane) and one.round is round:
            lines += [Line(), *said(state, one)]
            continue
        round = one.round if isinstance(one, Lane) else None
        lines += [Line(), *([heading(round.label)] if round else []), *said(state, one)]
    lines += [Line(), *reading] if reading else []
    return Pane(seat, _badge(state, seat), one_line(_headline(state, own[-1])), tuple(lines[1:]), own[-1].failure)


def _badge(state: State, seat: str) -> Line:
    """The open defects that this seat stands behind."""
    mine = [
        claim.severity
        for claim in state.defects()
        if any(
            comment.author == seat and comment.severity == claim.severity for comment in (claim.comment, *claim.replies)
        )
    ]
    if not mine:
        return Line()
    return line(Span(f"{GLYPHS[worst(*mine)]} {len(mine)}", TONES[worst(*mine)]))


def _headline(state: State, heard: Lane | Question | Revision) -> str:
    """A count by code, so that it tells where the seat stands and does not repeat the lines below it."""
    if isinstance(heard, Question):
        return heard.answer or ""
    if isinstance(heard, Revision):
        return "Revised the plan" if heard.diff else ""
    if heard.failure:
        return ""
    if heard.duty == "integrate":
        return f"{counted(len(heard.comments[0].edits), 'open defect')} in {' and '.join(heard.round.focuses)}"
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for comment in heard.comments:
        if comment.kind != "claim":
            groups["rebuts" if comment.kind == "rebuttal" else stance(comment).text].append(str(comment.claim))
        elif comment.severity == "none":
            groups["passes"].append(state.claims[str(comment.claim)].check)
        else:
            groups["finds"].append(f"{comment.claim} {comment.severity}")
    told = "; ".join(f"{verb} {', '.join(groups[verb])}" for verb in sorted(groups)) or "raises nothing"
    return told[0].upper() + told[1:]


def said(state: State, heard: Lane | Question | Revision) -> Iterator[Line]:
    if isinstance(heard, Question):
        yield line(Span(f"{heard.by} asks: ", "strong"), Span(heard.text, "dim"))
        yield from [line(heard.answer)] if heard.answer else []
    elif isinstance(heard, Revision):
        yield line(Span(f"{heard.by} asks for a revision", "strong"), Span(f"  {heard.wish}", "dim"))
        yield from revision_lines(heard, context=False) if heard.diff else []
    else:
        yield from _lane(state, heard)
    if heard.failure:
        yield line(Span(f"✗ {heard.failure}", "bad"), hang=2)


def revision_lines(revision: Revision, context: bool = True) -> list[Line]:
    again = f"To be inspected again: {', '.join(revision.touched)}." if revision.touched else "It touches no focus."
    return [line(revision.summary), *diff_lines(revision.diff, context), line(Span(again, "strong"))]


def _lane(state: State, lane: Lane) -> Iterator[Line]:
    yield from (one.line() for one in state.lookups_of(lane))
    if lane.summary:
        yield line(lane.summary)
    for comment in lane.comments:
        if comment.kind == "claim" and comment.claim:
            yield claim_line(state.claims[comment.claim], comment.text)
        elif comment.claim:
            yield line(
                Span(f"to {comment.claim} ", "strong"),
                stance(comment),
                f"  {one_line(comment.text)}",
                ref=comment.claim,
                hang=3,
            )
        yield from quote_lines(comment)
        for id, edit in comment.edits:
            yield line(Span(f"{id} → ", "strong"), edit or Span("no edit proposed", "dim"), ref=id, hang=3)
    if lane.duty == "evaluate" and not lane.failure:
        judged = {state.claims[comment.claim].check for comment in lane.comments if comment.claim}
        if skipped := [check for check in lane.round.checks if check not in judged]:
            yield line(Span(f"Skipped, so not covered: {', '.join(skipped)}", "warn"))
