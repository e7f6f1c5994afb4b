"""A reading team as the engine sees it."""

from plenum.core.engine.board import Board, Details
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.journal.events import Entry
from plenum.core.teamwork import view
from plenum.core.teamwork.acts import commands
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.team import report
from plenum.core.workflows.team.claims import Claim
from plenum.core.workflows.team.setup import Setup
from plenum.core.workflows.team.state import State
from plenum.core.workflows.team.view import board


class Inquiry:
    def __init__(self, run: Run) -> None:
        self.state = State(Setup.model_validate(run.started.setup))
        self._run = run
        self._step = len(self.state.rounds)
        """The number of the round with which the step in hand began."""

    def apply(self, entry: Entry) -> None:
        begun = len(self.state.rounds)
        self.state.apply(entry)
        # A step's end would stop a teammate that is answering its mail, so then the step takes in the next stage.
        if len(self.state.rounds) > begun and not any(mate.answering for mate in self.state.team.teammates.values()):
            self._step = len(self.state.rounds)

    def next(self) -> Step | None:
        work, label = self.state.team.work(), self.state.rounds[self._step - 1].stage.title
        return Step(f"stage-{self._step}", one_line(label), work, unasked=self.state.over) if work else None

    def outcome(self) -> Outcome | None:
        state = self.state
        if not state.over:
            stuck = "needs_person" if state.team.needs_person() else "incomplete"
            return None if state.team.work() else Outcome(stuck, False)
        if state.unfinished:
            return Outcome("incomplete", False)
        verdicts = state.setup.template.verdicts
        return Outcome("done", len(verdicts) < 2 or state.claims.verdict != verdicts[-1])

    def seats(self) -> list[str]:
        """In the order of the panes, and then those that may yet be seated."""
        return list(dict.fromkeys([*self.state.team.teammates, *(role.seat for role in self.state.setup.roles)]))

    def commands(self) -> list[Command]:
        return commands(self.state.team)

    def board(self, meeting: bool) -> Board:
        return board.board(self.state, self._run)

    def details(self, ref: str, meeting: bool) -> Details | None:
        return board.details(self.state, self._run, ref)

    def documents(self) -> list[Document]:
        ready = self.state.over and report.answer(self.state)
        return [Document(report.NAME, report.render(self.state, self._run))] if ready else []

    def summary(self) -> Json:
        state, claims = self.state, self.state.claims
        found, sought = claims.quotes()
        agreed = sum(map(claims.agreed, claims.by_id.values()))
        return {
            "route": state.setup.route,
            "template": state.setup.template.name,
            "reason": state.setup.reason,
            "branch": None,
            "tasks": [task | {"id": int(task["id"])} for task in view.tasks(state.team)],
            "answer": report.answer(state) or None,
            "verdict": claims.verdict,
            "meter": {"voters": len(claims.voters), "agreed": agreed, "quotes": sought, "quotes_found": found},
            "claims": [self._claim(claim) for claim in claims.ranked()],
            "report": self._run.path_from_here(report.NAME),
        }

    def _claim(self, claim: Claim) -> Json:
        claims, points = self.state.claims, (claim.stated, *claim.support)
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
            "status": claims.status(claim) if claims.ruling else None,
        }
