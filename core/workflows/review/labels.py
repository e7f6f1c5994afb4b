"""A finding in one line, as panes and details show it."""

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.text.plain import one_line
from plenum.core.workflows.review.earlier import Closed
from plenum.core.workflows.review.finding import Finding, Unverified
from plenum.core.workflows.review.proofs import Trial

TONES: dict[str, Tone] = {"critical": "bad", "high": "bad", "medium": "warn", "low": "dim"}


def severity(finding: Finding) -> Span:
    return Span(finding.severity, TONES[finding.severity]) if finding.counts else Span(finding.standing, "dim")


def reported(it: Finding | Unverified) -> Line:
    if isinstance(it, Unverified):
        why = Span(f"  {it.why}", "warn")
        return line(Span(f"{it.id} ✗ ", "bad"), Span(one_line(it.report.title), "dim"), why, ref=it.id, hang=3)
    where = Span(f"  {one_line(str(it.place))}", "dim")
    mark = [Span(" reproduced", "bad")] if it.reproduced else []
    return line(Span(f"{it.id} ", "strong"), severity(it), *mark, f" {one_line(it.title)}", where, ref=it.id, hang=3)


def tested(trial: Trial) -> str:
    """What code saw, in a sentence."""
    path, command = trial.proof.path, trial.proof.command
    said = {
        "failed": f"{path} fails on this version: {command}",
        "passed": f"{path} passes on this version, so it does not show the defect.",
        "broken": f"{path} shows nothing: {trial.why}.",
        "not_run": f"{path} was not run. {trial.why}",
    }
    return one_line(said[trial.result] + _altered(trial))


def closed(it: Closed) -> str:
    if not it.trial:
        return "No test shows that it is fixed. The reviewers were told to check it."
    if it.fate != "fixed":
        return tested(it.trial)
    return one_line(f"{it.trial.proof.path} failed before and passes now.{_altered(it.trial)}")


def _altered(trial: Trial) -> str:
    return " (The branch lacks this test or has changed it. The original was run.)" * trial.altered


def voted(finding: Finding, seat: str) -> Line:
    vote = finding.votes[seat]
    word = Span("agrees", "good") if vote.agrees else Span("refutes", "warn")
    return line(Span(f"{finding.id} ", "strong"), word, f" {one_line(vote.reason)}", ref=finding.id, hang=3)


def ruled(finding: Finding) -> Line:
    assert finding.ruling
    word = Span(finding.standing, "warn" if finding.counts else "dim")
    return line(Span(f"{finding.id} ", "strong"), word, f" {one_line(finding.ruling.reason)}", ref=finding.id, hang=3)
