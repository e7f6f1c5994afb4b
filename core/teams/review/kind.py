"""The review's dealings with the world: reading the version under review, and where dismissals go."""

import asyncio
from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore
from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Json
from plenum.core.settings.places import lies_in
from plenum.core.teams.crew import commands as crew_commands
from plenum.core.teams.review import acts
from plenum.core.teams.review.change.model import Change
from plenum.core.teams.review.change.target import DISMISSALS
from plenum.core.teams.review.change.version import VersionTree
from plenum.core.teams.review.locating import Locator
from plenum.core.teams.review.passes import Passes
from plenum.core.teams.review.workflow import Review
from plenum.core.tools import chores
from plenum.core.tools.quotes import CHECK_QUOTES


class ReviewKind:
    undoable = True

    def begin(self, run: Run) -> Review:
        return Review(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        if command in crew_commands.NAMES:
            return crew_commands.interpret(_passes(run).crew, command, text)
        return acts.interpret(_passes(run).docket, command, text)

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
