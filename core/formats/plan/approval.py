"""Whether a plan may be built."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class PlanStatus:
    status: Literal["approved", "blocked", "neither"]
    why: str
    """A sentence for the person, with what to do next."""
    run: str | None = None
    conditions: tuple[str, ...] = ()
    """Of an approval: what the team is given along with the plan."""
    reasons: tuple[str, ...] = ()
    """Of a block."""
    findings: tuple[str, ...] = ()
    """Of an approval: what else the gate found that a builder should know. Unlike a condition, none is binding."""
