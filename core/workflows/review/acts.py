"""The review's own commands: `/dismiss` and `/restore`."""

from plenum.core.engine.commands import first_word
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput, suggestion
from plenum.core.journal.events import Acted, Entry
from plenum.core.workflows.review.finding import Dismissal
from plenum.core.workflows.review.findings import Findings


def commands(findings: Findings) -> list[Command]:
    dismissed = [finding.id for finding in findings.standing("dismissed")]
    others = [id for id in findings.by_id if id not in dismissed]
    return [
        Command("dismiss", "/dismiss FINDING [REASON]", "Stop a finding counting, now and on later runs", others),
        *([Command("restore", "/restore FINDING", "Take a dismissal back", dismissed)] if dismissed else []),
    ]


def interpret(findings: Findings, command: str, text: str) -> Act:
    word, reason = first_word(text)
    id = word.casefold().rstrip(":,")
    if any(each.id == id for each in findings.unverified):
        raise BadInput(f"{id} is unverified, so it does not count as it is.")
    if not (finding := findings.by_id.get(id)):
        problem = f'There is no finding "{word}".' if word else "Name a finding."
        raise BadInput(f"{problem} {suggestion(id, findings.by_id)}")
    if command == "restore":
        if not finding.dismissal:
            raise BadInput(f"{id} is not dismissed.")
        return Act({"act": "restore", "finding": id}, f"restored {id}")
    if finding.dismissal:
        raise BadInput(f"{id} is dismissed already. /restore {id} takes that back.")
    return Act({"act": "dismiss", "finding": id, "reason": reason}, f"dismissed {id}{': ' * bool(reason)}{reason}")


def take_act(findings: Findings, run: str, entry: Entry) -> None:
    event = entry.event
    if not isinstance(event, Acted) or not (finding := findings.by_id.get(event.act.get("finding", ""))):
        return
    if event.act["act"] == "restore":
        findings.restore(finding)
    elif event.act["act"] == "dismiss":
        dismissal = Dismissal(
            id=f"{run}-{entry.seq}",
            title=finding.title,
            categories=tuple(dict.fromkeys(report.category for report in finding.reports)),
            reason=event.act["reason"],
            by=event.by,
            date=entry.at.date().isoformat(),
            place=finding.place,
        )
        findings.dismiss(finding, dismissal)
