"""A team that only reads: it goes through a template's stages and ends with a report."""

from pathlib import Path

from plenum.core.engine.board import Board, Details
from plenum.core.engine.steps import Step
from plenum.core.engine.workflow import Document, Outcome
from plenum.core.journal.events import Entry
from plenum.core.repository.files import REPORTS
from plenum.core.settings.places import plain_folder
from plenum.core.teamwork import view
from plenum.core.teamwork.workflow import TeamWorkflow
from plenum.core.text.names import slug
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.team import board, report
from plenum.core.workflows.team.claims import Claim
from plenum.core.workflows.team.setup import Setup
from plenum.core.workflows.team.state import State


class ReadingTeam(TeamWorkflow[State]):
    def begin(self, setup: Json) -> State:
        state = State(Setup.model_validate(setup))
        self._step = len(state.rounds)
        """The number of the round with which the step in hand began."""
        return state

    def take(self, entry: Entry) -> None:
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
        if state.unfinished or state.lost:
            return Outcome("incomplete", False)
        verdicts = state.setup.template.verdicts
        return Outcome("done", len(verdicts) < 2 or state.claims.verdict != verdicts[-1])

    def seats(self) -> list[str]:
        """In the order of the panes, and then those that may yet be seated."""
        return list(dict.fromkeys([*self.state.team.teammates, *(role.seat for role in self.state.setup.roles)]))

    def board(self) -> Board:
        return board.board(self.state, self.run)

    def details(self, ref: str) -> Details | None:
        return board.details(self.state, self.run, ref)

    def documents(self) -> list[Document]:
        ready = self.state.over and report.answer(self.state)
        return [Document(report.NAME, report.render(self.state, self.run))] if ready else []

    def place(self, document: str) -> Path:
        root = Path(self.run.started.directory, self.state.setup.root).resolve()
        return plain_folder(root, f"{REPORTS}{self.run.started_at.date()}-{slug(self.run.started.title)}.md")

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
            "lost": [{"seat": seat, "text": text} for seat, text in state.lost],
            "meter": {"voters": len(claims.voters), "agreed": agreed, "quotes": sought, "quotes_found": found},
            "claims": [self._claim(claim) for claim in claims.ranked()],
            "report": self.run.path_from_here(report.NAME),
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
