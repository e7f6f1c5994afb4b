"""All that a review starts from."""

from plenum.core.models.protocol import Frozen
from plenum.core.teams.review.change.model import Change
from plenum.core.teams.review.findings import Dismissal
from plenum.core.teams.roles import Role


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
