"""All that a drafting starts from. It is stored in the run's first event."""

from typing import Literal

from plenum.core.values import Frozen

LEAD = "lead"
PLAN = "plan"
"""The name of the document."""


class Brief(Frozen):
    """What the plan is drafted from."""

    kind: Literal["record", "request", "conversion"]
    title: str
    text: str
    file: str | None = None
    risks: tuple[str, ...] = ()
    """A record's dissent and revisit triggers. Code puts each among the plan's risks, whatever the lead writes."""


class Setup(Frozen):
    brief: Brief
    root: str
    """The repository's, from the run's directory."""
    commands: dict[str, str]
    prompt: str = ""
    out: str | None = None
    project: str = ""
    """The repository's conventions and files."""
    drafts_at_once: bool = False
    """The call that ends the reading may hold the first draft. Older runs had no such field in it."""
