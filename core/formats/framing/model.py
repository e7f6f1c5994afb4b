"""A framing: the question before the table, and what is known about it."""

from collections.abc import Sequence

from pydantic import Field

from plenum.core.values import Frozen

MAX_OPTIONS = 9
OPTION_IDS = "ABCDEFGHI"
NO_SUBJECT = "What should be done about this?"
"""The question of a record that asks none, lists no options and has no title that the seats may see."""


class Option(Frozen):
    id: str
    name: str
    detail: str = ""
    """Whatever else the framing says about this option."""


class Criterion(Frozen):
    name: str
    weight: float
    """Its share; the weights of a framing add up to 1."""


class Withheld(Frozen):
    """A part of a record that the seats do not get."""

    name: str
    line: int
    why: str


Include = Sequence[str | Withheld]
"""Parts to put back. A typed name or line must be there; a part picked from a list may since have gone."""


class Framing(Frozen):
    title: str
    question: str
    context: str = ""
    constraints: tuple[str, ...] = ()
    stakeholders: tuple[str, ...] = ()
    """Each with its concern, as in `Payments: the ledger must never lag`."""
    criteria: tuple[Criterion, ...] = ()
    perspectives: tuple[str, ...] = ()
    """Seat names, such as `user-experience`, or `auto` alone."""
    options: tuple[Option, ...] = ()
    """With fewer than two, the facilitator draws the rest from the question."""
    evidence: tuple[str, ...] = ()
    """Paths, as they can be opened from the working directory."""
    dossiers: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By seat name, the paths that only that seat is shown."""
    file: str = "framing"
    """The name that quotes and messages cite."""
    text: str = ""
    """The file as written, for finding the line of a quote. Seats are sent the fields above, never this."""
    record: bool = False
    """It was read from a decision record, whose outcome is in no field and is blank in `text`."""
    incomplete: bool = False
    """The record asks no question, or does not list the option that it chose: the facilitator should frame it."""
    withheld: tuple[Withheld, ...] = ()
    """For the user alone. It may name the outcome, so a run's setup leaves it out."""
    warning: str = Field(default="", exclude=True)
    """For the user: the seats get little or nothing of the record's problem."""
