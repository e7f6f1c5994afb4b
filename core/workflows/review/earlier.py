"""In a review that follows fixes: what has become of the findings of the reviews before it."""

from dataclasses import dataclass
from typing import Literal

from plenum.core.workflows.review.finding import Finding, Report
from plenum.core.workflows.review.findings import Findings
from plenum.core.workflows.review.handover import Fix, Proof
from plenum.core.workflows.review.proofs import RECHECK, Trial, Trials
from plenum.core.workflows.review.setup import Setup

Fate = Literal["fixed", "changed, no test", "not run"]


@dataclass(frozen=True)
class Closed:
    """A finding that is not open again."""

    fix: Fix
    fate: Fate
    trial: Trial | None = None


class Earlier:
    def __init__(self, setup: Setup, trials: Trials) -> None:
        self._setup, self._trials = setup, trials
        self._waiting = list(setup.fixed.findings) if setup.fixed else []
        self.closed: list[Closed] = []

    def proofs(self) -> list[Proof]:
        """Those that are still to be run."""
        return [fix.proof for fix in self._waiting if fix.proof and not self._trials.of(RECHECK, fix.proof)]

    def settle(self, findings: Findings) -> None:
        """Once all their tests have been run. Only a test that passes makes a finding `fixed`."""
        if not (order := self._setup.fixed):
            return
        waiting, self._waiting = self._waiting, []
        for fix in waiting:
            trial = self._trials.of(RECHECK, fix.proof) if fix.proof else None
            if trial and trial.result == "passed":
                self.closed.append(Closed(fix, "fixed", trial))
            elif trial and trial.result != "not_run":
                findings.reopen(self._again(fix, trial, "its test still does not pass"))
            elif fix in order.left:
                findings.reopen(self._again(fix, trial, "no fix of it has landed"))
            elif fix in order.fixes and self._setup.unchanged:
                findings.reopen(self._again(fix, trial, "the fixes changed no code"))
            else:
                self.closed.append(Closed(fix, "not run" if trial else "changed, no test", trial))

    def _again(self, fix: Fix, trial: Trial | None, why: str) -> Finding:
        said = {"title": fix.title, "severity": fix.severity, "scenario": fix.scenario, "fix": fix.fix}
        where = {"file": fix.file, "line": fix.line, "quote": fix.code, "category": fix.category}
        reports = [Report.model_validate({"seat": seat, **said, **where}) for seat in fix.found_by or ("lead",)]
        place = self._setup.places[fix.id]
        return Finding(fix.id, place, reports, 0, sent_to={"refute", "rule"}, trial=trial, carried=why)
