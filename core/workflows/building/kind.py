"""A build's dealings with the world."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Act, Chore, Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.repository.git import commit_of
from plenum.core.settings.places import data_folder
from plenum.core.teamwork.tools import chores as reading
from plenum.core.values import Json
from plenum.core.workflows.building import acts
from plenum.core.workflows.building.chores import branch, finish, tasks
from plenum.core.workflows.building.chores.worktrees import Worktrees
from plenum.core.workflows.building.workflow import Build

if TYPE_CHECKING:
    from plenum.core.session.session import Session

_CHORES = branch.CHORES | tasks.CHORES | finish.CHORES


class BuildKind:
    undoable = False

    def __init__(self) -> None:
        self._worktrees: WeakKeyDictionary[Run, Worktrees] = WeakKeyDictionary()

    def begin(self, run: Run) -> Build:
        return Build(run)

    def interpret(self, run: Run, command: str, text: str) -> Act:
        state = build_of(run).state
        for each in state.branches.values() if state.phase == "done" else ():
            if commit_of(Path(state.setup.origin.root), f"refs/heads/{each.name}") != each.head:
                raise BadInput(f"{each.name} has changed since this run ended, so it is left be. Start a new run.")
        return acts.interpret(state, command, text)

    async def perform(self, run: Run, chore: Chore) -> Json:
        if run not in self._worktrees:
            self._worktrees[run] = Worktrees(build_of(run).state.setup, run.id, Path(run.started.directory))
        worktrees = self._worktrees[run]
        if not Path((origin := worktrees.setup.origin).git_dir).is_dir():
            raise CannotRun(f"The repository is no longer at {origin.root}. Move it back, then resume.")
        try:
            if chore.name not in reading.CHORES:
                return await _CHORES[chore.name](worktrees, chore)
            if "place" not in chore.arguments:
                return await reading.perform(run.started.directory, chore)
            async with worktrees.at(chore.arguments["place"]):
                return await reading.perform(run.started.directory, chore)
        except OSError as error:
            where = error.filename or worktrees.folder
            raise CannotRun(f"{where}: {error.strerror or error}. The run is kept. Mend that, then resume.") from error

    def place(self, run: Run, name: str) -> Path:
        """Outside the checkout, which a build leaves as it found it."""
        return data_folder() / "teams" / run.id / name

    def next_run(self, run: Run, command: str, session: "Session") -> Start:
        from plenum.core.workflows.review.start import ReviewFlags, new_review

        state = build_of(run).state
        (only,) = state.branches
        return new_review([f"{state.setup.origin.commit[:12]}..{only}"], session.settings, ReviewFlags(audit=True))


def build_of(run: Run) -> Build:
    assert isinstance(run.workflow, Build)
    return run.workflow


KIND = BuildKind()
