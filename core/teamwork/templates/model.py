"""A template, as its YAML file has it."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from plenum.core.settings.fields import Texts
from plenum.core.teamwork.roles import Work
from plenum.core.values import Strict

MOST_TEAMMATES = 5
MOST_TASKS_EACH = 6

Does = Literal["split", "suppose", "find", "test", "challenge", "vote", "rule"]
BY_LEAD: tuple[Does, ...] = ("split", "suppose", "rule")


class TemplateSeat(Strict):
    seat: str
    profile: str | None = None
    """The seat's name if left out."""
    brief: str = ""
    """Added to the profile's prompt."""
    work: Work | None = None
    model: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: object) -> object:
        return {"seat": given} if isinstance(given, str) else given


class Stage(Strict):
    does: Does
    title: str = Field(min_length=1, max_length=80)
    brief: str = ""
    seats: Texts = ()
    """Every teammate at work, if left out."""
    least: int = Field(default=0, ge=0, le=8)
    """How many items each seat must bring."""


class Statuses(Strict):
    """The lead's words for a claim that stands, one that does not, and one that is not settled."""

    stands: str = "held"
    falls: str = "fell"
    open: str = "open"


class Roster(Strict):
    """What every sort of template has."""

    version: int = Field(default=1, ge=1, le=1)
    name: str = ""
    """The file's name if left out."""
    description: str = ""
    teammates: tuple[TemplateSeat, ...] = Field(min_length=1)


class StagesTemplate(Roster):
    """A team that reads."""

    runs: Literal["stages"] = "stages"
    stages: tuple[Stage, ...] = Field(default=(), max_length=12)
    talks: bool = True
    claims: str = "findings"
    """What the report and the meter call the claims."""
    statuses: Statuses = Field(default_factory=Statuses)
    needs_quote: bool = True
    """A claim can stand only on a quote that code has found."""
    verdicts: Texts = ()
    """Best first. The last one is a no: the run exits with 3."""
    document: str | None = None
    """The heading of a text that the lead writes in full, such as a revised spec."""


class DebateTemplate(Roster):
    runs: Literal["debate"] = "debate"


class ReviewTemplate(Roster):
    runs: Literal["review"] = "review"


class BuildTemplate(Roster):
    runs: Literal["build"] = "build"
    guidance: str = ""
    """How the lead should share out the work."""
    approval: bool = False
    """Every task needs its owner's plan approved."""


Template = Annotated[StagesTemplate | DebateTemplate | ReviewTemplate | BuildTemplate, Field(discriminator="runs")]
SORTS: dict[str, type[Template]] = {
    "stages": StagesTemplate,
    "debate": DebateTemplate,
    "review": ReviewTemplate,
    "build": BuildTemplate,
}
