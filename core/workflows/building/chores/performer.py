"""What every chore of a build is given."""

from collections.abc import Awaitable, Callable

from plenum.core.engine.steps import Chore
from plenum.core.repository import workspace
from plenum.core.values import Json
from plenum.core.workflows.building.setup import Setup

Worktrees = workspace.Worktrees[Setup]
Performer = Callable[[Worktrees, Chore], Awaitable[Json]]
