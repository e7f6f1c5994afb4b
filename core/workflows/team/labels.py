"""Claims, evidence and votes as lines."""

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.teamwork.view import quote_line
from plenum.core.text.plain import one_line
from plenum.core.workflows.team.claims import Claim, Claims, Point, Standing

STANCES: dict[str, Span] = {"agree": Span("✓", "good"), "disagree": Span("✗", "bad"), "unsure": Span("?", "warn")}
TONES: dict[Standing, Tone] = {"stands": "good", "open": "warn", "falls": "bad"}


def point_lines(claim: Claim | None, point: Point) -> list[Line]:
    if claim is None:
        label = Span("challenge ", "warn")
    elif point is claim.stated:
        label = Span(f"{claim.id} ", "strong")
    else:
        label = Span(f"for {claim.id} ", "good") if point in claim.support else Span(f"against {claim.id} ", "warn")
    lines = [line(label, one_line(point.text), ref=claim.id if claim else None, hang=2)]
    if point.scenario:
        lines.append(line(Span(f"  Fails when: {one_line(point.scenario)}", "dim"), hang=2))
    if point.cited.get("quote"):
        lines.append(line("  ", *quote_line(point.cited).spans, hang=4))
    return lines


def vote_line(claims: Claims, seat: str) -> Line:
    cast = [(claim.id, claim.votes[seat][0]) for claim in claims.by_id.values() if seat in claim.votes]
    spans = [span for id, stance in cast for span in (Span(f"{id} "), STANCES[stance], Span("  "))]
    return line(*spans) if spans else line(Span("It cast no vote.", "warn"))


def agreement(claims: Claims) -> str:
    agreed = sum(map(claims.agreed, claims.by_id.values()))
    return f"{agreed} of {len(claims.by_id)} {claims.template.claims} agreed"


def quote_count(claims: Claims) -> str:
    found, sought = claims.quotes()
    return f"{found} of {sought} quotes found" if sought else "no quotes"
