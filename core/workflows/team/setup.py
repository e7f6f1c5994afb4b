"""All that a reading team starts from."""

from plenum.core.teamwork.roles import Role
from plenum.core.teamwork.templates.model import StagesTemplate
from plenum.core.text.quotes import Source
from plenum.core.values import Frozen

MOST_PARTS = 12


class Part(Frozen):
    """A share of the reading."""

    title: str
    after: tuple[int, ...] = ()
    """The numbers, from 1, of the parts that it needs."""


class Setup(Frozen):
    version: int = 1
    request: Source
    root: str
    """The repository, from the run's directory."""
    template: StagesTemplate
    roles: tuple[Role, ...]
    route: str
    reason: str
    """Why this route."""
    parts: tuple[Part, ...] = ()
    """From routing. With these, a template's `split` stage is not needed."""
    prompt: str = ""
    check_in: float = 300
    project: str = ""
    """The repository's conventions and files."""
