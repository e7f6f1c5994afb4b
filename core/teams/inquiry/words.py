"""Claims, evidence and votes as lines."""

from plenum.core.board import Line, Span, Tone, line
from plenum.core.plain import one_line
from plenum.core.teams.crew.view import quote_line
from plenum.core.teams.inquiry.ledger import Claim, Ledger, Point, Standing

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


def vote_line(ledger: Ledger, seat: str) -> Line:
    cast = [(claim.id, claim.votes[seat][0]) for claim in ledger.claims.values() if seat in claim.votes]
    spans = [span for id, stance in cast for span in (Span(f"{id} "), STANCES[stance], Span("  "))]
    return line(*spans) if spans else line(Span("It cast no vote.", "warn"))


def agreement(ledger: Ledger) -> str:
    agreed = sum(map(ledger.agreed, ledger.claims.values()))
    return f"{agreed} of {len(ledger.claims)} {ledger.template.claims} agreed"


def quote_count(ledger: Ledger) -> str:
    found, sought = ledger.quotes()
    return f"{found} of {sought} quotes found" if sought else "no quotes"
