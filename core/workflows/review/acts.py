"""What a person can do in a review, beyond what they can say to any team."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import id_and_text
from plenum.core.errors import BadInput, suggestion
from plenum.core.teamwork.acts import ACTS as TEAM_ACTS
from plenum.core.workflows.review.access import FOREIGN, UNFIXABLE
from plenum.core.workflows.review.finding import Dismissal, Finding
from plenum.core.workflows.review.state import Passes

ALL = "all"


class Fix(Act[Passes], usage="/fix FINDING…|all", help="Have findings fixed on a branch, and review that"):
    findings: list[str]
    every: bool
    """All that is still to be found is fixed too, in this review and the next."""

    @classmethod
    def completions(cls, state: Passes) -> Sequence[str] | None:
        ids = [finding.id for finding in state.findings.counted()]
        return [ALL, *ids] if ids or state.busy() else None

    @classmethod
    def parse(cls, state: Passes, text: str) -> Parsed:
        if state.setup.barred:
            raise BadInput(f"{UNFIXABLE} {FOREIGN}")
        if not (ids := list(dict.fromkeys(text.casefold().replace(",", " ").split()))):
            raise BadInput(f"Name the findings, as in /fix f1 f2, or say /fix {ALL}.")
        if ids == [ALL]:
            known = [] if state.busy() else [finding.id for finding in state.findings.counted()]
            return cls(findings=known, every=True), "asked to have every finding fixed"
        for id in ids:
            if any(each.id == id for each in state.findings.unverified):
                raise BadInput(f"{id} is unverified, so there is no code to fix. Name a finding that counts.")
            if not (finding := _finding(state, id)).counts:
                raise BadInput(f"{id} is {finding.standing}. Only a finding that counts can be fixed.")
        return cls(findings=ids, every=False), f"asked to have {', '.join(ids)} fixed"

    def apply(self, state: Passes) -> None:
        state.chosen, state.keeps_fixing = self.findings, self.every


class Dismiss(Act[Passes], usage="/dismiss FINDING [REASON]", help="Stop a finding counting, now and on later runs"):
    finding: str
    reason: str

    @classmethod
    def completions(cls, state: Passes) -> Sequence[str]:
        unverified = [each.id for each in state.findings.unverified if each.serious]
        unmet = [each.criterion.id for each in state.criteria.unmet()]
        return [id for id, finding in state.findings.by_id.items() if not finding.dismissal] + unverified + unmet

    @classmethod
    def parse(cls, state: Passes, text: str) -> Parsed:
        id, reason = id_and_text(text)
        if id not in cls.completions(state) and _finding(state, id).dismissal:
            raise BadInput(f"{id} is dismissed already. /restore {id} takes that back.")
        return cls(finding=id, reason=reason), f"dismissed {id}{': ' * bool(reason)}{reason}"

    def apply(self, state: Passes) -> None:
        if assessed := state.criteria.by_id.get(self.finding):
            assessed.dismissed = True
            return
        if not (finding := state.findings.by_id.get(self.finding)):
            next(each for each in state.findings.unverified if each.id == self.finding).dismissed = True
            return
        dismissal = Dismissal(
            id=f"{self.run}-{self.seq}",
            title=finding.title,
            categories=tuple(dict.fromkeys(report.category for report in finding.reports)),
            reason=self.reason,
            by=self.by,
            date=self.at.date().isoformat(),
            place=finding.place,
        )
        state.findings.dismiss(finding, dismissal)


class Restore(Act[Passes], usage="/restore FINDING", help="Take a dismissal back"):
    finding: str

    @classmethod
    def completions(cls, state: Passes) -> Sequence[str] | None:
        return [finding.id for finding in state.findings.standing("dismissed")] or None

    @classmethod
    def parse(cls, state: Passes, text: str) -> Parsed:
        if not _finding(state, id := id_and_text(text)[0]).dismissal:
            raise BadInput(f"{id} is not dismissed.")
        return cls(finding=id), f"restored {id}"

    def apply(self, state: Passes) -> None:
        state.findings.restore(state.findings.by_id[self.finding])


def _finding(state: Passes, id: str) -> Finding:
    if any(each.id == id for each in state.findings.unverified):
        raise BadInput(f"{id} is unverified. Only one of medium or above can be dismissed, once, and none restored.")
    if not (finding := state.findings.by_id.get(id)):
        problem = f'There is no finding "{id}".' if id else "Name a finding."
        raise BadInput(f"{problem} {suggestion(id, state.findings.by_id)}")
    return finding


ACTS = (TEAM_ACTS[0], Fix, Dismiss, Restore, *TEAM_ACTS[1:])
