"""All that routing starts from."""

from pydantic import Field

from plenum.core.models.protocol import Price
from plenum.core.teamwork.roles import Role
from plenum.core.teamwork.templates.model import Template
from plenum.core.text.quotes import Source
from plenum.core.values import Frozen, Json
from plenum.core.workflows.route.tree import Choice


class Setup(Frozen):
    version: int = 1
    request: Source
    root: str
    lead: Role
    flags: Json
    """The fields of `TeamFlags`, for the run that follows."""
    chosen: Choice | None = None
    """From `--template`. The lead is then not asked."""
    templates: dict[str, Template]
    """Those that the route may be, for its estimate."""
    reasons: dict[str, str]
    """For each seat that the route may have: why its model suits it."""
    prices: dict[str, Price] = Field(default_factory=dict)
    """By model, for the estimate."""
    prompt: str = ""
    project: str = ""
    """The repository's conventions and files."""
    tries_commands: bool = False
