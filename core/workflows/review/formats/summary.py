"""The review's part of the `--json` object."""

from plenum.core.engine.log import RunLog
from plenum.core.teamwork import view as team_view
from plenum.core.values import Json
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.criteria import Assessed
from plenum.core.workflows.review.earlier import Closed
from plenum.core.workflows.review.finding import Finding
from plenum.core.workflows.review.proofs import Trial
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import converged, gaps, merge_advice, verdict

VERSION = 1


def summary(passes: Passes, run: RunLog) -> Json:
    change, findings = passes.setup.change, passes.findings
    return {
        "version": VERSION,
        "verdict": verdict(passes),
        "what": change.what,
        "base": change.base,
        "head": change.version.commit,
        "files": [{"file": file.path, "status": file.status, "was": file.was} for file in change.files],
        "reviewers": list(passes.reviewers),
        "models": {seat: run.model_of(seat) for seat in passes.team.teammates},
        "small_model": passes.small_model,
        "findings": [_finding(finding) for finding in findings.counted()],
        "rejected": [_finding(finding) for finding in findings.standing("rejected")],
        "dismissed": [_finding(finding) for finding in findings.standing("dismissed")],
        "unverified": [{"id": each.id, **each.report.model_dump(), "why": each.why} for each in findings.unverified],
        "doubts": passes.doubts(),
        "not_reviewed": [
            {"file": gap.file, "lines": gap.lines and list(gap.lines), "by": list(gap.reviewers), "why": gap.why}
            for gap in gaps(passes)
        ],
        "passes": [_pass(passes, number) for number in range(1, passes.number + 1)],
        "converged": converged(passes),
        "tasks": team_view.tasks(passes.team),
        "not_running": passes.trials.unable or None,
        "criteria": [_criterion(each) for each in passes.criteria.by_id.values()],
        "branch": passes.setup.branch,
        "merge": merge_advice(passes),
        "round": passes.round,
        "earlier": [_closed(each) for each in passes.earlier.closed],
    }


def _criterion(it: Assessed) -> Json:
    said = {"status": it.verdict, "evidence": it.evidence, "by": it.seat, "dismissed": it.dismissed}
    return it.criterion.model_dump(mode="json") | said


def _closed(it: Closed) -> Json:
    found = it.fix.model_dump(include={"id", "title", "severity", "category", "file", "line", "scenario"})
    return found | {"status": it.fate, "note": words.closed(it), "test": _test(it.trial)}


def _test(trial: Trial | None) -> Json | None:
    if not trial:
        return None
    return trial.proof.model_dump() | {"result": trial.result, "why": trial.why or None, "altered": trial.altered}


def _pass(passes: Passes, number: int) -> Json:
    return {
        "pass": number,
        "clean": passes.is_clean(number) and not any(gap.reviewable for gap in gaps(passes)),
        "new": [finding.id for finding in passes.new_in(number)],
        "failed": list(dict.fromkeys(job.seat for job in passes.failed_in(number))),
    }


def _finding(finding: Finding) -> Json:
    place, report, dismissal = finding.place, finding.gravest, finding.dismissal
    return {
        "id": finding.id,
        "title": finding.title,
        "severity": finding.severity,
        "category": finding.category,
        "status": finding.standing,
        "file": place.file,
        "line": place.line,
        "end_line": place.end_line,
        "removed": place.removed,
        "quote": report.quote,
        "code": place.code,
        "scenario": report.scenario,
        "fix": report.fix,
        "found_by": finding.found_by,
        "agreed": finding.agreed,
        "refuted": [{"seat": seat, "reason": finding.votes[seat].reason} for seat in finding.refuted_by],
        "ruling": finding.ruling and finding.ruling.reason,
        "reports": [each.model_dump() for each in finding.reports],
        "dismissal": dismissal and dismissal.model_dump(include={"by", "date", "reason"}),
        "reproduced": finding.reproduced,
        "test": _test(finding.trial),
        "test_note": finding.trial and words.tested(finding.trial),
        "carried": finding.carried or None,
    }
