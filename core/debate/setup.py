"""All that a debate starts from. It is stored in the run's first event."""

from typing import Literal

from plenum.core.debate.framing.model import Framing
from plenum.core.evidence import Source
from plenum.core.models.protocol import Frozen

FACILITATOR = "facilitator"
ADVOCATE = "advocate"

Rule = Literal["unanimous", "two-thirds", "synthesis", "evidence"]


class Seat(Frozen):
    name: str
    brief: str
    """Its perspective, as the prompt states it."""


class Setup(Frozen):
    framing: Framing
    seats: tuple[Seat, ...]
    rounds: int = 3
    rule: Rule = "two-thirds"
    evidence: tuple[Source, ...] = ()
    out: str | None = None
    revisits: str | None = None
    """The record that this debate holds against new facts."""
