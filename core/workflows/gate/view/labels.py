"""How claims and decisions are marked. Each mark has a glyph or a word, since colour is never the only signal."""

import shlex

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.text.plain import one_line
from plenum.core.workflows.gate.claims import Claim, Comment, Severity
from plenum.core.workflows.gate.decision import WORDS, Policy, charge, decide, finished
from plenum.core.workflows.gate.state import State

GLYPHS: dict[Severity, str] = {"none": "✓", "minor": "·", "major": "!", "blocker": "✗"}
TONES: dict[Severity, Tone] = {"none": "good", "minor": "plain", "major": "warn", "blocker": "bad"}
_POLICY: dict[Policy, Tone] = {"block": "bad", "human_required": "warn", "conditional_pass": "good", "pass": "good"}


def grade(severity: Severity) -> Span:
    return Span(f"{GLYPHS[severity]} {'holds' if severity == 'none' else severity}", TONES[severity])


def status(claim: Claim) -> Span:
    """Where a claim stands now."""
    if not claim.is_defect:
        return grade("none") if claim.status == "holds" else Span(claim.status, "dim" if claim.covers else "warn")
    mark = grade(claim.severity)
    return mark if claim.status == "open" else Span(f"{mark.text}, {claim.status}", mark.tone)


def claim_line(claim: Claim, text: str | None = None) -> Line:
    said = Span(f"  {one_line(text or charge(claim))}", "plain" if claim.counts else "dim")
    return line(
        Span(f"{claim.id} ", "strong"), Span(f"{claim.check} ", "dim"), status(claim), said, ref=claim.id, hang=3
    )


def quote_lines(comment: Comment) -> list[Line]:
    if not comment.quote or not comment.found:
        return []
    if comment.misquoted:
        parts = [Span("✗ quote not found ", "bad"), Span(f'"{one_line(comment.quote)}"', "dim")]
    else:
        where = f"{one_line(comment.file)}:" if comment.file else "line "
        place = f"  {where}{comment.found.line}" if comment.found.line else ""
        parts = [Span("✓ ", "good"), Span(f'"{one_line(comment.quote)}"{place}', "dim")]
    return [line("   ", *parts, ref=comment.claim, hang=5)]


def stance(comment: Comment) -> Span:
    """What a reply does to its claim."""
    if comment.severity:
        return Span(
            "sees no defect" if comment.severity == "none" else f"grades it {comment.severity}", TONES[comment.severity]
        )
    return Span("concedes", "good") if comment.concedes else Span("disputes", "warn")


def how_to_build(file: str) -> str:
    return f"Build it with: plenum team --plan {shlex.quote(file)}"


def verdict(state: State) -> Span:
    if state.approved_by:
        return Span(f"✓ Approved by {state.approved_by}", "good")
    policy = decide(state).policy
    if finished(state):
        return Span(
            f"{'✗' if policy == 'block' else '?' if policy == 'human_required' else '✓'} {WORDS[policy]}",
            _POLICY[policy],
        )
    if policy in ("block", "human_required"):
        return Span(f"So far: {WORDS[policy].lower()}", _POLICY[policy])
    return Span("Under inspection" if state.lanes else "Not yet inspected", "strong")


def diff_lines(diff: str, context: bool) -> list[Line]:
    tones: dict[str, Tone] = {"+": "good", "-": "bad"}
    rows = diff.rstrip("\n").split("\n")[2:]
    return [line(Span(row, tones.get(row[:1], "dim")), hang=2) for row in rows if context or row[:1] in tones]
