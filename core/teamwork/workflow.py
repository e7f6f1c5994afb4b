"""What the workflows that have a team share."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from plenum.core.engine.acts import Act
from plenum.core.engine.steps import Chore
from plenum.core.engine.workflow import Workflow
from plenum.core.teamwork.acts import ACTS, HasTeam
from plenum.core.teamwork.tools import chores
from plenum.core.values import Json

S = TypeVar("S", bound=HasTeam)


class TeamWorkflow(Workflow[S]):
    version = 2
    acts: ClassVar[Sequence[type[Act[Any]]]] = ACTS

    def seats(self) -> list[str]:
        return list(self.state.team.teammates)

    def migrate_key(self, key: str) -> str:
        return self.state.team.migrate_key(key)

    async def perform(self, chore: Chore) -> Json:
        return await chores.perform(self.run.started.directory, chore)
