"""What opens in a review: the outcome, the meter, a finding, a task."""

from plenum.core.engine.board import METER, OUTCOME, Details, Line, Span, Table, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view as team_view
from plenum.core.text.plain import one_line
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.finding import Finding, Unverified
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import verdict
from plenum.core.workflows.review.view.outcome import code_at, ending, extent, outcome

_AROUND = 4


def details(passes: Passes, run: RunLog, ref: str) -> Details | None:
    if ref == OUTCOME:
        head = line(ending(passes), f"  {verdict(passes)}"), line(Span(extent(passes), "dim"))
        return Details(run.started.title, (*head, *outcome(passes, run.id)))
    if ref == METER:
        return Details("Agreement", tuple(_agreement(passes)))
    if finding := passes.findings.by_id.get(ref):
        return Details(f"{ref}: {one_line(finding.title)}", tuple(_finding(passes, finding)))
    if apart := next((each for each in passes.findings.unverified if each.id == ref), None):
        return Details(f"{ref}: {one_line(apart.report.title)}", tuple(_unverified(apart)))
    return team_view.details(passes.team, ref if ref.startswith("task:") else f"task:{ref}")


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
    blocks += code_at(passes, place, _AROUND)
    for report in finding.reports:
        blocks += [
            heading(f"{report.seat}: {report.severity}"),
            line(one_line(report.title)),
            line(one_line(report.scenario)),
        ]
        blocks += [line(Span("Fix  ", "strong"), one_line(report.fix), hang=5)] if report.fix else []
        if report.line and not place.removed and not place.line <= report.line <= place.end_line and not finding.also:
            blocks.append(line(Span(f"It named line {report.line}; the quote is at line {place.line}.", "dim")))
    if trial := finding.trial:
        blocks += [heading("Reproduced" if finding.reproduced else "Not reproduced"), line(words.tested(trial)), Line()]
        blocks += map(line, trial.proof.content.strip("\n").split("\n"))
        if output := trial.proof.output.strip():
            blocks += [heading("Its output"), *(line(Span(each, "dim")) for each in output.split("\n"))]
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
    fix = f"/fix {finding.id} has it fixed on a branch. " * (finding.counts and not passes.setup.barred)
    return [*blocks, Line(), line(Span(fix + hint, "dim"))]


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
