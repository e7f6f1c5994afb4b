"""The review's dealings with the world: reading the version under review, and where dismissals go."""

import asyncio
from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore
from plenum.core.errors import CannotRun
from plenum.core.settings.places import lies_in
from plenum.core.teamwork import acts as team_commands
from plenum.core.teamwork.tools import chores
from plenum.core.teamwork.tools.quotes import CHECK_QUOTES
from plenum.core.values import Json
from plenum.core.workflows.review import acts
from plenum.core.workflows.review.change.model import Change
from plenum.core.workflows.review.change.target import DISMISSALS
from plenum.core.workflows.review.change.version import VersionTree
from plenum.core.workflows.review.locating import Locator
from plenum.core.workflows.review.state import Passes
from plenum.core.workflows.review.workflow import Review


class ReviewKind:
    undoable = True

    def begin(self, run: Run) -> Review:
        return Review(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        if command in team_commands.NAMES:
            return team_commands.interpret(_passes(run).team, command, text)
        return acts.interpret(_passes(run).findings, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        change = _passes(run).setup.change
        if chore.name == CHECK_QUOTES:
            return await asyncio.to_thread(_check, change, chore.arguments["cited"])
        return await chores.perform(run.started.directory, chore, VersionTree(change.version))

    def place(self, run: Run, name: str) -> Path:
        root = Path(_passes(run).setup.change.version.root)
        if not lies_in(root / DISMISSALS, root):
            raise CannotRun(f"{root / DISMISSALS} leads out of the repository by a link. Make it a plain folder.")
        return root / DISMISSALS / f"{run.started_at.date()}-{run.id}.yaml"


def _passes(run: Run) -> Passes:
    assert isinstance(run.workflow, Review)
    return run.workflow.passes


def _check(change: Change, cited: list[Json]) -> Json:
    """The crew's quote check, which here also knows removed lines and says why a quote failed."""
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


KIND = ReviewKind()
