"""The review as the engine sees it."""

from plenum.core.board import Board, Sheet, line
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.journal.events import Entry, TurnFinished
from plenum.core.models.protocol import Json
from plenum.core.teams.crew.commands import commands as crew_commands
from plenum.core.teams.crew.model import PERSON, Letter
from plenum.core.teams.review import acts
from plenum.core.teams.review.dismissals import dismissals_text
from plenum.core.teams.review.formats.summary import summary
from plenum.core.teams.review.passes import Passes
from plenum.core.teams.review.setup import Setup
from plenum.core.teams.review.verdict import PASSING, status
from plenum.core.teams.review.view.board import board, stage_of
from plenum.core.teams.review.view.sheets import sheet

DOCUMENT = "list of dismissals"


class Review:
    def __init__(self, run: Run) -> None:
        self.passes = Passes(Setup.model_validate(run.started.setup))
        self._run = run
        self._answers: dict[str, Letter] = {}
        """By the key of the turn that wrote it, which is how `plenum say` asks for it."""

    def apply(self, entry: Entry) -> None:
        letters = self.passes.crew.post.letters
        sent = len(letters)
        self.passes.crew.apply(entry)
        if isinstance(entry.event, TurnFinished):
            self.passes.small_model |= bool(entry.event.reply.get("small"))
            if answer := next((letter for letter in letters[sent:] if letter.to == PERSON), None):
                self._answers[entry.event.key] = answer
        acts.take_act(self.passes.docket, self._run.id, entry)
        self.passes.advance()

    def next(self) -> Step | None:
        if not (work := self.passes.crew.work()):
            return None
        if now := self.passes.now():
            return Step(f"{now.number}-{now.stage}", stage_of(self.passes), work)
        return Step("answer", "Answering", work, unasked=True)

    def outcome(self) -> Outcome | None:
        return Outcome(found, found in PASSING) if (found := status(self.passes)) else None

    def seats(self) -> list[str]:
        return list(self.passes.crew.mates)

    def commands(self) -> list[Command]:
        ask, *others = crew_commands(self.passes.crew)
        return [ask, *acts.commands(self.passes.docket), *others]

    def board(self, meeting: bool) -> Board:
        return board(self.passes, self._run)

    def sheet(self, ref: str, meeting: bool) -> Sheet | None:
        if answer := self._answers.get(ref):
            return Sheet(answer.sender, tuple(map(line, answer.text.split("\n"))))
        return sheet(self.passes, self._run, ref)

    def documents(self) -> list[Document]:
        """Once written, the file is kept in step even when it is empty again, which is how undo reaches it."""
        docket = self.passes.docket
        if not (docket.dismissed or docket.restored or self._run.path_of(DOCUMENT)):
            return []
        return [Document(DOCUMENT, dismissals_text(list(docket.dismissed.values()), docket.restored))]

    def summary(self) -> Json:
        return summary(self.passes, self._run)
