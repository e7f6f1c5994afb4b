"""A build's dealings with the world."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Opening
from plenum.core.errors import BadInput, CannotRun
from plenum.core.git import commit_of
from plenum.core.models.protocol import Json
from plenum.core.settings.places import data_folder
from plenum.core.teams.build import acts
from plenum.core.teams.build.chores import branch, finish, tasks
from plenum.core.teams.build.chores.site import Site
from plenum.core.teams.build.workflow import Build
from plenum.core.tools import chores as reading

if TYPE_CHECKING:
    from plenum.core.runs import Runs

_CHORES = branch.CHORES | tasks.CHORES | finish.CHORES


class BuildKind:
    undoable = False

    def __init__(self) -> None:
        self._sites: WeakKeyDictionary[Run, Site] = WeakKeyDictionary()

    def begin(self, run: Run) -> Build:
        return Build(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        state = build_of(run).state
        for each in state.branches.values() if state.phase == "done" else ():
            if commit_of(Path(state.setup.origin.root), f"refs/heads/{each.name}") != each.head:
                raise BadInput(f"{each.name} has changed since this run ended, so it is left be. Start a new run.")
        return acts.interpret(state, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        if run not in self._sites:
            self._sites[run] = Site(build_of(run).state.setup, run.id, Path(run.started.directory))
        site = self._sites[run]
        if not Path((origin := site.setup.origin).git_dir).is_dir():
            raise CannotRun(f"The repository is no longer at {origin.root}. Move it back, then resume.")
        try:
            if chore.name not in reading.CHORES:
                return await _CHORES[chore.name](site, chore)
            if "place" not in chore.arguments:
                return await reading.perform(run.started.directory, chore)
            async with site.at(chore.arguments["place"]):
                return await reading.perform(run.started.directory, chore)
        except OSError as error:
            where = error.filename or site.folder
            raise CannotRun(f"{where}: {error.strerror or error}. The run is kept. Mend that, then resume.") from error

    def place(self, run: Run, name: str) -> Path:
        """Outside the checkout, which a build leaves as it found it."""
        return data_folder() / "teams" / run.id / name

    def sequel(self, run: Run, command: str, runs: "Runs") -> Opening:
        from plenum.core.teams.review.opening import ReviewFlags, open_review

        state = build_of(run).state
        (only,) = state.branches
        return open_review([f"{state.setup.origin.commit[:12]}..{only}"], runs.settings, ReviewFlags(audit=True))


def build_of(run: Run) -> Build:
    assert isinstance(run.workflow, Build)
    return run.workflow


KIND = BuildKind()
