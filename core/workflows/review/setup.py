"""All that a review starts from."""

from plenum.core.teamwork.roles import Role
from plenum.core.values import Frozen
from plenum.core.workflows.review.change.model import Change
from plenum.core.workflows.review.finding import Dismissal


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
