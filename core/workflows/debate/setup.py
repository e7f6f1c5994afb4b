"""All that a debate starts from. It is stored in the run's first event."""

from typing import Literal

from pydantic import Field

from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.perspectives import MAX_SEATS, MIN_SEATS
from plenum.core.text.quotes import Source
from plenum.core.values import Frozen

Rule = Literal["unanimous", "two-thirds", "synthesis", "evidence"]


class Seat(Frozen):
    name: str
    brief: str
    """Its perspective, as the prompt states it."""


class Revisit(Frozen):
    """An earlier record, and what has changed since."""

    record: str
    triggers: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    by: str


class Setup(Frozen):
    framing: Framing
    seats: tuple[Seat, ...] = Field(min_length=MIN_SEATS, max_length=MAX_SEATS)
    rounds: int = Field(default=3, ge=2, le=5)
    rule: Rule = "two-thirds"
    evidence: tuple[Source, ...] = ()
    dossiers: dict[str, tuple[Source, ...]] = Field(default_factory=dict)
    """By seat: sources that it alone is shown."""
    leading: bool = False
    """The question presupposes its answer, so the facilitator offers a neutral one first."""
    vetted: bool = False
    """The facilitator checks the framing beside round 1, unless it has framed the question itself."""
    candidates: tuple[Seat, ...] = ()
    """With `--perspectives auto`, the profiles that the facilitator picks from. `seats` holds their places."""
    out: str | None = None
    revisits: Revisit | None = None
    repository: str | None = None
    """A folder, from the run's directory, that each seat reads in before its blind position."""
    project: str = ""
    """The repository's conventions and files."""
