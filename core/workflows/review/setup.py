"""All that a review starts from."""

from pydantic import Field

from plenum.core.repository.workspace import Workspace
from plenum.core.teamwork.roles import Role
from plenum.core.values import Frozen
from plenum.core.workflows.review.change.model import Change
from plenum.core.workflows.review.finding import Dismissal
from plenum.core.workflows.review.handover import FixOrder, Intent
from plenum.core.workflows.review.locating import Place


class Setup(Frozen):
    version: int = 1
    change: Change
    reviewers: tuple[Role, ...]
    lead: Role
    audit: bool = False
    dismissals: tuple[Dismissal, ...] = ()
    """Those of earlier runs, at the lines where their code is now."""
    request: str = ""
    prompt: str = ""
    check_in: float = 300
    instructions: str = ""
    """The project's own, from before the change."""
    intent: Intent | None = None
    workspace: Workspace | None = None
    """Its commit holds the version under review. None if reviewers run no code."""
    not_running: str = ""
    """Why they do not."""
    barred: bool = False
    """The code is someone else's, and was not trusted."""
    keeps_fixing: bool = False
    auto: bool = False
    template: str | None = None
    paths: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    branch: str | None = None
    """The branch under review, if a build made it."""
    fixed: FixOrder | None = None
    places: dict[str, Place] = Field(default_factory=dict)
    """Where the findings of that order are now, by id."""
    unchanged: bool = False
    """The build that had that order added nothing but its tests."""
