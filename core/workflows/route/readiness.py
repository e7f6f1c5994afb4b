"""With --trust a build is expected, so the project's commands are tried before the lead is paid to route."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.log import RunLog
from plenum.core.engine.steps import Chore, Step
from plenum.core.errors import PlenumError
from plenum.core.repository.workspace import Worktrees, blocking
from plenum.core.repository.worktree_folders import remove_worktrees
from plenum.core.settings.load import load_settings
from plenum.core.teamwork.model import LEAD
from plenum.core.values import Json
from plenum.core.workflows.building.chores.readiness import baseline
from plenum.core.workflows.building.setup import SINGLE, Setup
from plenum.core.workflows.building.start import new_build
from plenum.core.workflows.gate.workflow import plan_status
from plenum.core.workflows.route.next_run import TeamFlags
from plenum.core.workflows.route.state import State

CHORE = Chore("ready", LEAD, "trying the project's commands", "baseline", {"worktree": LEAD})
STEP = Step("ready", "Try the commands", [CHORE], unasked=True)


class Skip(Act[State], usage="/skip", help="Go on without the commands that were worked out, or that cannot run yet"):
    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return () if state.trying else None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls(), "went on, ready or not"

    def apply(self, state: State) -> None:
        state.tried = {"skipped": True}


class TryAgain(Act[State], tag="again", usage="/retry", help="Read the config again, and try its commands", live=True):
    """A halted run needs only the act itself to go on."""

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return () if state.trying else None

    def apply(self, state: State) -> None:
        pass


async def try_commands(state: State, run: RunLog) -> Json:
    """By the config as it is now. Where no build could start, the request may still be one for readers."""
    directory, flags = Path(run.started.directory), TeamFlags(**state.setup.flags)
    try:
        with contextlib.chdir(directory):
            start = new_build(state.setup.request.text, load_settings(), flags, plan_status, SINGLE)
    except PlenumError:
        return {}
    setup = Setup.model_validate(start.setup)
    # Commands that have changed since --trust was passed are left to the build, which asks first.
    if not setup.given_commands or (setup.untrusted and not setup.trusts):
        return {}
    worktrees = Worktrees(setup, run.id, directory)
    try:
        return await baseline(worktrees, CHORE) | {"commit": setup.origin.commit}
    finally:
        await blocking(remove_worktrees, worktrees.folder, Path(setup.origin.git_dir))
