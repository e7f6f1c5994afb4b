"""Where a review stands, on one page: each finding with its code, what was fixed, and the success criteria."""

from collections import Counter

from plenum.core.engine.board import Line, Span, Tone, heading, line
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.criteria import MET, NOT_MET, Assessed
from plenum.core.workflows.review.earlier import Closed
from plenum.core.workflows.review.finding import TOP, Finding
from plenum.core.workflows.review.locating import Place
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import Gap, gaps, merge_advice, status

_ENDS: dict[str, tuple[str, Tone]] = {
    "findings": ("Changes needed", "bad"),
    "not_converged": ("Did not converge", "warn"),
    "incomplete": ("Incomplete", "warn"),
    "partial": ("Passed, with files left out", "good"),
    "clean": ("Clean", "good"),
}
_VERDICTS: dict[str, Tone] = {MET: "good", NOT_MET: "bad"}


def extent(passes: Passes) -> str:
    change = passes.setup.change
    marks = Counter(text[0] for file in change.files for hunk in file.hunks for text in hunk.lines)
    size = f"+{marks['+']:,} −{marks['-']:,}" if marks["+"] or marks["-"] else counted(marks[" "], "line")
    left_out = f" · {len(change.skipped):,} left out" if change.skipped else ""
    # The newest commit of a build is often a small afterthought.
    titles = [intent.title] if (intent := passes.setup.intent) else change.subjects
    subject = f" · {one_line(titles[0])}" if titles else ""
    return f"{counted(len(change.files), 'file')}, {size}{left_out}{subject}"


def ending(passes: Passes) -> Span:
    if found := status(passes):
        return Span(*_ENDS[found])
    return Span(f"{counted(len(passes.findings.counted()), 'finding')} so far", "strong")


def outcome(passes: Passes, run: str) -> list[Line]:
    """All that follows the verdict."""
    findings = passes.findings
    listed = findings.counted()
    sections = {
        "More findings": [words.reported(finding) for finding in listed[TOP:]],
        "Earlier findings": [each for it in passes.earlier.closed for each in _closed(it)],
        "Success criteria": [each for it in passes.criteria.by_id.values() for each in _criterion(it)],
        "Not reviewed": [] if passes.busy() else [_gap(gap) for gap in gaps(passes)],
        "Set aside": [words.reported(each) for name in ("rejected", "dismissed") for each in findings.standing(name)],
        "Unverified": [words.reported(each) for each in findings.unverified],
        "In doubt": [line(one_line(doubt), hang=2) for doubt in passes.other_doubts()],
    }
    blocks = [line(Span(advice, "strong"))] if (advice := merge_advice(passes)) else []
    blocks += [block for finding in listed[:TOP] for block in (Line(), *_finding(passes, finding))]
    blocks += [block for title, lines in sections.items() if lines for block in (heading(title), *lines)]
    blocks.append(Line())
    if unable := passes.trials.unable:
        blocks.append(line(Span(f"Reviewers ran no code. {unable}", "warn" if passes.setup.workspace else "dim")))
    return [*blocks, line(Span(f"The whole report: plenum review --run {run} --format md", "dim"))]


def code_at(passes: Passes, place: Place, around: int) -> list[Line]:
    if place.removed or (text := passes.setup.change.version.texts.get(place.file)) is None:
        return [line(Span("removed  " if place.removed else "", "dim"), each) for each in place.code.split("\n")]
    first, lines = max(1, place.line - around), []
    for number, each in enumerate(text.removesuffix("\n").split("\n")[first - 1 : place.end_line + around], first):
        quoted = place.line <= number <= place.end_line
        gutter = Span(f"{'▸' if quoted else ' '}{number:>4}  ", "dim")
        lines.append(line(gutter, Span(each[:300], "strong" if quoted else "dim"), hang=7))
    return lines


def _finding(passes: Passes, finding: Finding) -> list[Line]:
    def said(label: str, text: str, tone: Tone = "plain") -> Line:
        return line(Span(f"{label:<7}", "strong"), Span(one_line(text), tone), hang=7)

    report, trial = finding.gravest, finding.trial
    blocks = [words.reported(finding), *code_at(passes, finding.place, 1), said("When", report.scenario)]
    blocks += [said("Fix", report.fix)] if report.fix else []
    blocks += [said("Test", words.tested(trial), "plain" if finding.reproduced else "warn")] if trial else []
    blocks += [said("Again", f"An earlier review found it, and {finding.carried}.", "warn")] if finding.carried else []
    disputed = " The lead disputes it." * (finding.standing == "disputed")
    others = [seat for seat in finding.agreed if seat not in finding.found_by]
    agreed = f" Agreed: {', '.join(others)}." if others else ""
    return [*blocks, said("", f"Found by {', '.join(finding.found_by)}.{agreed}{disputed}", "dim")]


def _closed(it: Closed) -> list[Line]:
    fate = Span(it.fate, "good" if it.fate == "fixed" else "warn")
    first = line(Span(f"{it.fix.id} ", "strong"), fate, f" {one_line(it.fix.title)}", hang=3)
    return [first, line(Span(f"   {words.closed(it)}", "dim"), hang=3)]


def _criterion(it: Assessed) -> list[Line]:
    found = Span(it.verdict + " (dismissed)" * it.dismissed, _VERDICTS.get(it.verdict, "warn"))
    first = line(Span(f"{one_line(it.criterion.id)} ", "strong"), found, f" {one_line(it.criterion.text)}", hang=3)
    return [first, line(Span(f"   {f'{it.seat}: ' if it.seat else ''}{one_line(it.evidence)}", "dim"), hang=3)]


def _gap(gap: Gap) -> Line:
    lines = f", lines {gap.lines[0]}–{gap.lines[1]}" if gap.lines else ""
    by = f", by {', '.join(gap.reviewers)}" if gap.reviewers else ""
    return line(one_line(f"{gap.file}{lines}{by}"), Span(f"  {one_line(gap.why)}", "warn"), hang=2)
