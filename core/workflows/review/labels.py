"""A finding in one line, as panes and details show it."""

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.text.plain import one_line
from plenum.core.workflows.review.finding import Finding, Unverified

TONES: dict[str, Tone] = {"critical": "bad", "high": "bad", "medium": "warn", "low": "dim"}


def severity(finding: Finding) -> Span:
    return Span(finding.severity, TONES[finding.severity]) if finding.counts else Span(finding.standing, "dim")


def reported(it: Finding | Unverified) -> Line:
    if isinstance(it, Unverified):
        why = Span(f"  {it.why}", "warn")
        return line(Span(f"{it.id} ✗ ", "bad"), Span(one_line(it.report.title), "dim"), why, ref=it.id, hang=3)
    where = Span(f"  {one_line(str(it.place))}", "dim")
    return line(Span(f"{it.id} ", "strong"), severity(it), f" {one_line(it.title)}", where, ref=it.id, hang=3)


def voted(finding: Finding, seat: str) -> Line:
    vote = finding.votes[seat]
    word = Span("agrees", "good") if vote.agrees else Span("refutes", "warn")
    return line(Span(f"{finding.id} ", "strong"), word, f" {one_line(vote.reason)}", ref=finding.id, hang=3)


def ruled(finding: Finding) -> Line:
    assert finding.ruling
    word = Span(finding.standing, "warn" if finding.counts else "dim")
    return line(Span(f"{finding.id} ", "strong"), word, f" {one_line(finding.ruling.reason)}", ref=finding.id, hang=3)
