"""What a person can do in a review, beyond what they can say to any team."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import id_and_text
from plenum.core.errors import BadInput, suggestion
from plenum.core.teamwork.acts import ACTS as TEAM_ACTS
from plenum.core.workflows.review.finding import Dismissal, Finding
from plenum.core.workflows.review.state import Passes


class Dismiss(Act[Passes], usage="/dismiss FINDING [REASON]", help="Stop a finding counting, now and on later runs"):
    finding: str
    reason: str

    @classmethod
    def completions(cls, state: Passes) -> Sequence[str]:
        unverified = [each.id for each in state.findings.unverified if each.serious]
        return [id for id, finding in state.findings.by_id.items() if not finding.dismissal] + unverified

    @classmethod
    def parse(cls, state: Passes, text: str) -> Parsed:
        id, reason = id_and_text(text)
        if id not in cls.completions(state) and _finding(state, id).dismissal:
            raise BadInput(f"{id} is dismissed already. /restore {id} takes that back.")
        return cls(finding=id, reason=reason), f"dismissed {id}{': ' * bool(reason)}{reason}"

    def apply(self, state: Passes) -> None:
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


ACTS = (TEAM_ACTS[0], Dismiss, Restore, *TEAM_ACTS[1:])
