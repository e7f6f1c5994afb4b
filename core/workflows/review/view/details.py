"""What opens in a review: the outcome, the meter, a finding, a task."""

from plenum.core.engine.board import METER, OUTCOME, Details, Line, Span, Table, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view as team_view
from plenum.core.text.plain import one_line
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.finding import TOP, Finding, Unverified
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import Gap, gaps, verdict
from plenum.core.workflows.review.view.board import ending, extent

_AROUND = 4


def details(passes: Passes, run: RunLog, ref: str) -> Details | None:
    if ref == OUTCOME:
        return Details(run.started.title, tuple(_outcome(passes, run.id)))
    if ref == METER:
        return Details("Agreement", tuple(_agreement(passes)))
    if finding := passes.findings.by_id.get(ref):
        return Details(f"{ref}: {one_line(finding.title)}", tuple(_finding(passes, finding)))
    if apart := next((each for each in passes.findings.unverified if each.id == ref), None):
        return Details(f"{ref}: {one_line(apart.report.title)}", tuple(_unverified(apart)))
    return team_view.details(passes.team, ref if ref.startswith("task:") else f"task:{ref}")


def _outcome(passes: Passes, run: str) -> list[Line]:
    findings = passes.findings
    listed = findings.counted()
    top = []
    for finding in listed[:TOP]:
        disputed = " The lead disputes it." * (finding.standing == "disputed")
        agreed = Span(f" Agreed: {', '.join(finding.agreed)}.{disputed}", "dim")
        top += [words.reported(finding), line(f"   {one_line(finding.gravest.scenario)}", agreed, hang=3)]
    sections = {
        "Findings": top,
        "More findings": [words.reported(finding) for finding in listed[TOP:]],
        "Not reviewed": [] if passes.active() else [_gap(gap) for gap in gaps(passes)],
        "Set aside": [words.reported(each) for name in ("rejected", "dismissed") for each in findings.standing(name)],
        "Unverified": [words.reported(each) for each in findings.unverified],
        "In doubt": [line(doubt, hang=2) for doubt in passes.doubts()],
    }
    blocks = [line(ending(passes), f"  {verdict(passes)}"), line(Span(extent(passes), "dim"))]
    blocks += [block for title, lines in sections.items() if lines for block in (heading(title), *lines)]
    return [*blocks, Line(), line(Span(f"The whole report: plenum review --run {run} --format md", "dim"))]


def _gap(gap: Gap) -> Line:
    lines = f", lines {gap.lines[0]}–{gap.lines[1]}" if gap.lines else ""
    by = f", by {', '.join(gap.reviewers)}" if gap.reviewers else ""
    return line(one_line(f"{gap.file}{lines}{by}"), Span(f"  {one_line(gap.why)}", "warn"), hang=2)


def _agreement(passes: Passes) -> list[Line | Table]:
    def stance(finding: Finding, seat: str) -> Line:
        if seat in finding.agreed:
            return line(Span("found it" if seat in finding.found_by else "agrees", "good"))
        return line(Span("refutes", "warn") if seat in finding.votes else Span("–", "dim"))

    rows = tuple(
        (
            line(it.id, ref=it.id),
            line(words.severity(it)),
            *(stance(it, seat) for seat in passes.reviewers),
            line(it.standing),
        )
        for it in passes.findings.by_id.values()
    )
    header = tuple(map(line, ("Finding", "Severity", *passes.reviewers, "Ruling")))
    blocks: list[Line | Table] = [line(verdict(passes)), *([Table(header, rows)] if rows else [])]
    if passes.setup.audit:
        blocks.append(heading("Passes"))
        for number in range(1, passes.number + 1):
            notes = [f"{finding.id} is new" for finding in passes.new_in(number)]
            notes += dict.fromkeys(f"{job.seat} failed" for job in passes.failed_in(number))
            blocks.append(line(f"{number}  {'clean' if passes.is_clean(number) else ', '.join(notes) or 'under way'}"))
    return blocks


def _finding(passes: Passes, finding: Finding) -> list[Line]:
    place = finding.place
    blocks = [line(words.severity(finding), f" · {finding.category} · {one_line(str(place))}"), Line()]
    if place.removed or (text := passes.setup.change.version.texts.get(place.file)) is None:
        blocks += [line(Span("removed  " if place.removed else "", "dim"), each) for each in place.code.split("\n")]
    else:
        first = max(1, place.line - _AROUND)
        for number, each in enumerate(text.removesuffix("\n").split("\n")[first - 1 : place.end_line + _AROUND], first):
            quoted = place.line <= number <= place.end_line
            gutter = Span(f"{'▸' if quoted else ' '}{number:>4}  ", "dim")
            blocks.append(line(gutter, Span(each[:300], "strong" if quoted else "dim"), hang=7))
    for report in finding.reports:
        blocks += [
            heading(f"{report.seat}: {report.severity}"),
            line(one_line(report.title)),
            line(one_line(report.scenario)),
        ]
        blocks += [line(Span("Fix  ", "strong"), one_line(report.fix), hang=5)] if report.fix else []
        if report.line and not place.removed and not place.line <= report.line <= place.end_line and not finding.also:
            blocks.append(line(Span(f"It named line {report.line}; the quote is at line {place.line}.", "dim")))
    for seat, vote in finding.votes.items():
        blocks += [heading(f"{seat} {'agrees' if vote.agrees else 'refutes it'}"), line(one_line(vote.reason))]
    if ruling := finding.ruling:
        blocks += [heading(f"The lead {'upholds' if ruling.upheld else 'rejects'} it"), line(one_line(ruling.reason))]
    if finding.standing == "disputed":
        blocks.append(line(Span("It still counts: only a person can drop a security finding.", "warn")))
    if gone := finding.dismissal:
        blocks += [heading(one_line(f"Dismissed by {gone.by} on {gone.date}")), line(one_line(gone.reason))]
    hint = (
        f"/restore {finding.id} takes that back."
        if gone
        else f"/dismiss {finding.id} REASON drops it, on later runs too."
    )
    return [*blocks, Line(), line(Span(hint, "dim"))]


def _unverified(it: Unverified) -> list[Line]:
    report = it.report
    return [
        line(Span("Unverified", "warn"), f": {it.why}."),
        *([line(f"The review cannot be clean until you /dismiss {it.id}.")] if it.serious else []),
        line(one_line(f"{report.seat} · {report.severity} · {report.file}:{report.line or '?'}")),
        *([heading("Its quote"), *map(line, report.quote.split("\n"))] if report.quote else []),
        heading("Its scenario"),
        line(one_line(report.scenario)),
    ]
