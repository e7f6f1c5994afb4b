"""The review as the engine sees it."""

from plenum.core.engine.board import Board, Details, line
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.journal.events import Entry, TurnFinished
from plenum.core.teamwork.acts import commands as team_commands
from plenum.core.teamwork.model import PERSON, Letter
from plenum.core.values import Json
from plenum.core.workflows.review import acts
from plenum.core.workflows.review.dismissals import dismissals_text
from plenum.core.workflows.review.formats.summary import summary
from plenum.core.workflows.review.setup import Setup
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import PASSING, status
from plenum.core.workflows.review.view.board import board, stage_of
from plenum.core.workflows.review.view.details import details

DOCUMENT = "list of dismissals"


class Review:
    def __init__(self, run: Run) -> None:
        self.passes = Passes(Setup.model_validate(run.started.setup))
        self._run = run
        self._answers: dict[str, Letter] = {}
        """By the key of the turn that wrote it, which is how `plenum say` asks for it."""

    def apply(self, entry: Entry) -> None:
        letters = self.passes.team.mailboxes.letters
        sent = len(letters)
        self.passes.team.apply(entry)
        if isinstance(entry.event, TurnFinished):
            self.passes.small_model |= bool(entry.event.reply.get("small"))
            if answer := next((letter for letter in letters[sent:] if letter.to == PERSON), None):
                self._answers[entry.event.key] = answer
        acts.take_act(self.passes.findings, self._run.id, entry)
        self.passes.advance()

    def next(self) -> Step | None:
        if not (work := self.passes.team.work()):
            return None
        if now := self.passes.now():
            return Step(f"{now.number}-{now.stage}", stage_of(self.passes), work)
        return Step("answer", "Answering", work, unasked=True)

    def outcome(self) -> Outcome | None:
        return Outcome(found, found in PASSING) if (found := status(self.passes)) else None

    def seats(self) -> list[str]:
        return list(self.passes.team.teammates)

    def commands(self) -> list[Command]:
        ask, *others = team_commands(self.passes.team)
        return [ask, *acts.commands(self.passes.findings), *others]

    def board(self, meeting: bool) -> Board:
        return board(self.passes, self._run)

    def details(self, ref: str, meeting: bool) -> Details | None:
        if answer := self._answers.get(ref):
            return Details(answer.sender, tuple(map(line, answer.text.split("\n"))))
        return details(self.passes, self._run, ref)

    def documents(self) -> list[Document]:
        """Once written, the file is kept in step even when it is empty again, which is how undo reaches it."""
        findings = self.passes.findings
        if not (findings.dismissed or findings.restored or self._run.path_of(DOCUMENT)):
            return []
        return [Document(DOCUMENT, dismissals_text(list(findings.dismissed.values()), findings.restored))]

    def summary(self) -> Json:
        return summary(self.passes, self._run)
