"""A reading team as the engine sees it."""

from plenum.core.board import Board, Sheet
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.journal.events import Entry
from plenum.core.models.protocol import Json
from plenum.core.plain import one_line
from plenum.core.teams.crew import view
from plenum.core.teams.crew.commands import commands
from plenum.core.teams.inquiry import board, report
from plenum.core.teams.inquiry.ledger import Claim
from plenum.core.teams.inquiry.setup import Setup
from plenum.core.teams.inquiry.team import Team


class Inquiry:
    def __init__(self, run: Run) -> None:
        self.team = Team(Setup.model_validate(run.started.setup))
        self._run = run
        self._step = len(self.team.rounds)
        """The number of the round with which the step in hand began."""

    def apply(self, entry: Entry) -> None:
        begun = len(self.team.rounds)
        self.team.apply(entry)
        # A step's end would stop a teammate that is answering its mail, so then the step takes in the next stage.
        if len(self.team.rounds) > begun and not any(mate.answering for mate in self.team.crew.mates.values()):
            self._step = len(self.team.rounds)

    def next(self) -> Step | None:
        work, label = self.team.crew.work(), self.team.rounds[self._step - 1].stage.title
        return Step(f"stage-{self._step}", one_line(label), work, unasked=self.team.over) if work else None

    def outcome(self) -> Outcome | None:
        team = self.team
        if not team.over:
            stuck = "needs_person" if team.crew.needs_person() else "incomplete"
            return None if team.crew.work() else Outcome(stuck, False)
        if team.unfinished:
            return Outcome("incomplete", False)
        verdicts = team.setup.template.verdicts
        return Outcome("done", len(verdicts) < 2 or team.ledger.verdict != verdicts[-1])

    def seats(self) -> list[str]:
        """In the order of the panes, and then those that may yet be seated."""
        return list(dict.fromkeys([*self.team.crew.mates, *(role.seat for role in self.team.setup.roles)]))

    def commands(self) -> list[Command]:
        return commands(self.team.crew)

    def board(self, meeting: bool) -> Board:
        return board.board(self.team, self._run)

    def sheet(self, ref: str, meeting: bool) -> Sheet | None:
        return board.sheet(self.team, self._run, ref)

    def documents(self) -> list[Document]:
        ready = self.team.over and report.answer(self.team)
        return [Document(report.NAME, report.render(self.team, self._run))] if ready else []

    def summary(self) -> Json:
        team, ledger = self.team, self.team.ledger
        found, sought = ledger.quotes()
        agreed = sum(map(ledger.agreed, ledger.claims.values()))
        return {
            "route": team.setup.route,
            "template": team.setup.template.name,
            "reason": team.setup.reason,
            "branch": None,
            "tasks": [task | {"id": int(task["id"])} for task in view.tasks(team.crew)],
            "answer": report.answer(team) or None,
            "verdict": ledger.verdict,
            "meter": {"voters": len(ledger.voters), "agreed": agreed, "quotes": sought, "quotes_found": found},
            "claims": [self._claim(claim) for claim in ledger.ranked()],
            "report": self._run.path_from_here(report.NAME),
        }

    def _claim(self, claim: Claim) -> Json:
        ledger, points = self.team.ledger, (claim.stated, *claim.support)
        best = min(points, key=lambda point: ("quoted", "misquoted", "reasoned").index(point.mark))
        place = best.cited.get("found", {})
        return {
            "id": claim.id,
            "seat": claim.stated.seat,
            "text": claim.stated.text,
            "evidence": best.mark,
            "file": place.get("file"),
            "line": place.get("line"),
            "against": len(claim.against),
            "agree": claim.agreeing,
            "status": ledger.status(claim) if ledger.ruling else None,
        }
