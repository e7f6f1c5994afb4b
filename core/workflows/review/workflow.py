"""The review: reviewers find, code checks, reviewers refute and the lead rules."""

import asyncio
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from plenum.core.engine.board import Board, Details, line
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Document, Outcome, Start
from plenum.core.journal.events import ChoreDone, Entry, TurnFinished
from plenum.core.settings.model import Settings
from plenum.core.settings.places import plain_folder
from plenum.core.teamwork.model import PERSON, Letter
from plenum.core.teamwork.tools import chores
from plenum.core.teamwork.tools.quotes import CHECK_QUOTES
from plenum.core.teamwork.workflow import TeamWorkflow
from plenum.core.values import Json
from plenum.core.workflows import workflow_of
from plenum.core.workflows.review import running
from plenum.core.workflows.review.acts import ACTS
from plenum.core.workflows.review.change.model import Change
from plenum.core.workflows.review.change.snapshot import commit_of_version
from plenum.core.workflows.review.change.target import DISMISSALS
from plenum.core.workflows.review.change.version import VersionTree
from plenum.core.workflows.review.dismissals import dismissals_text
from plenum.core.workflows.review.fixing import fix_order
from plenum.core.workflows.review.formats.summary import summary
from plenum.core.workflows.review.locating import Locator
from plenum.core.workflows.review.setup import Setup
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.verdict import PASSING, status
from plenum.core.workflows.review.view.board import board, stage_of
from plenum.core.workflows.review.view.details import details

DOCUMENT = "list of dismissals"


class Review(TeamWorkflow[Passes]):
    version, acts = 3, ACTS

    def begin(self, setup: Json) -> Passes:
        self._answers: dict[str, Letter] = {}
        """By the key of the turn that wrote it, which is how `plenum say` asks for it."""
        return Passes(Setup.model_validate(setup))

    def take(self, entry: Entry) -> None:
        letters = self.state.team.mailboxes.letters
        sent = len(letters)
        self.state.team.apply(entry)
        if isinstance(entry.event, TurnFinished):
            self.state.small_model |= bool(entry.event.reply.get("small"))
            if answer := next((letter for letter in letters[sent:] if letter.to == PERSON), None):
                self._answers[entry.event.key] = answer
        elif isinstance(entry.event, ChoreDone):
            self.state.trials.take(entry.event)
        self.state.advance()

    def next(self) -> Step | None:
        if not (work := self.state.work()):
            tidying = self.state.trials.tidying()
            return Step("tidy", "Removing the worktree", tidying, unasked=True) if tidying else None
        if self.state.earlier.proofs():
            return Step("recheck", stage_of(self.state), work, unasked=True)
        if now := self.state.now():
            return Step(f"{now.number}-{now.stage}", stage_of(self.state), work)
        return Step("answer", "Answering", work, unasked=True)

    def outcome(self) -> Outcome | None:
        return Outcome(found, found in PASSING) if (found := status(self.state)) else None

    def board(self) -> Board:
        return board(self.state, self.run)

    def details(self, ref: str) -> Details | None:
        if answer := self._answers.get(ref):
            return Details(answer.sender, tuple(map(line, answer.text.split("\n"))))
        return details(self.state, self.run, ref)

    def documents(self) -> list[Document]:
        """Once written, the file is kept in step even when it is empty again, which is how undo reaches it."""
        findings = self.state.findings
        if not (findings.dismissed or findings.restored or self.run.path_of(DOCUMENT)):
            return []
        return [Document(DOCUMENT, dismissals_text(list(findings.dismissed.values()), findings.restored))]

    def summary(self) -> Json:
        return summary(self.state, self.run)

    def shareable(self) -> list[Entry]:
        """What a tool read is in that tool's result. Any other file is needed only to show a finding's code."""
        first, *rest = self.run.standing
        change = self.state.setup.change.keeping({each.place.file for each in self.state.findings.by_id.values()})
        setup = self.run.started.setup | {"change": change.model_dump(mode="json")}
        return [replace(first, event=self.run.started.model_copy(update={"setup": setup})), *rest]

    async def perform(self, chore: Chore) -> Json:
        change = self.state.setup.change
        if chore.name in running.CHORES:
            return await self._runner.perform(chore, self.state.trials.unable)
        if chore.name == CHECK_QUOTES:
            return await asyncio.to_thread(_check, change, chore.arguments["cited"])
        return await chores.perform(self.run.started.directory, chore, VersionTree(change.version))

    def place(self, document: str) -> Path:
        name = f"{self.run.started_at.date()}-{self.run.id}.yaml"
        return plain_folder(Path(self.state.setup.change.version.root), str(Path(DISMISSALS, name)))

    def next_run(self, command: str, settings: Settings) -> Start:
        setup = self.state.setup
        commit = setup.workspace.origin.commit if setup.workspace else commit_of_version(setup.change.version)
        order = fix_order(self.state, self.run.id, commit)
        return workflow_of("build").start_from(order.model_dump(mode="json"), settings)

    @cached_property
    def _runner(self) -> running.Runner:
        assert self.state.setup.workspace
        return running.Runner(self.state.setup.workspace, self.run.id, Path(self.run.started.directory))


def _check(change: Change, cited: list[Json]) -> Json:
    """The team's quote check, which here also knows removed lines and says why a quote failed."""
    locator = Locator(change, VersionTree(change.version).text_or_none)
    places = [locator.check(each["file"], each["line"], each["quote"]) for each in cited]
    return {
        "found": [
            {"mark": "misquoted", "why": place}
            if isinstance(place, str)
            else {"mark": "quoted", "file": place.file, "line": place.line, "place": place.model_dump(mode="json")}
            for place in places
        ]
    }
