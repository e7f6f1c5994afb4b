"""The seats' questions to the room, and the ballots that hang on them."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.frozen import frozen
from plenum.core.workflows.debate.claims import Claim


@frozen
class Switch:
    """The answer that would change a seat's first choice, and to what."""

    when: str
    to: str


@dataclass(eq=False)
class Question:
    id: str
    text: str
    stage: int
    """The number of the stage in which it was asked."""
    hanging: dict[str, Switch] = field(default_factory=dict)
    """By seat."""
    answer: str = ""
    fact: Claim | None = None
    """What the answer became."""
    same_as: str | None = None

    @property
    def status(self) -> Literal["open", "answered", "withdrawn"]:
        return "answered" if self.fact and not self.fact.struck else "open" if self.hanging else "withdrawn"
