"""Claims, and what has been said against them."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.values import Json

Status = Literal["standing", "challenged", "withstood", "conceded", "struck"]
Mark = Literal["quoted", "misquoted", "reasoned"]


@dataclass(frozen=True)
class Quote:
    """What a seat quoted, and what code found when it looked."""

    mark: Mark = "reasoned"
    text: str = ""
    file: str | None = None
    line: int | None = None
    end_line: int | None = None

    @classmethod
    def of(cls, item: Json) -> "Quote":
        found = item.get("found")
        return cls(text=item["quote"], **found) if found else cls()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file or ""


@dataclass(frozen=True)
class Answer:
    response: str
    concession: str | None
    counter: str | None
    gives_up: bool


@dataclass
class Challenge:
    id: str
    claim: str
    seat: str
    text: str
    evidence: str
    quote: Quote
    would_change: str
    answer: Answer | None = None


@dataclass
class Claim:
    id: str
    author: str
    kind: Literal["argument", "concern", "fact", "constraint"]
    text: str
    option: str | None = None
    quote: Quote = field(default_factory=Quote)
    breaks: str | None = None
    """The id of the constraint that the option is said to break."""
    challenges: list[Challenge] = field(default_factory=list)
    withdrawn: bool = False
    struck: tuple[str, str] | None = None
    """By whom, and why."""
    same_as: str | None = None

    @property
    def human(self) -> bool:
        return self.kind in ("fact", "constraint")

    @property
    def stance(self) -> Literal["for", "against"] | None:
        return None if self.human else "for" if self.kind == "argument" else "against"

    @property
    def status(self) -> Status:
        answers = [challenge.answer for challenge in self.challenges]
        if self.struck:
            return "struck"
        if self.withdrawn or any(answer and answer.gives_up for answer in answers):
            return "conceded"
        if not answers:
            return "standing"
        return "withstood" if all(answers) else "challenged"

    @property
    def survives(self) -> bool:
        return self.status not in ("struck", "conceded")

    @property
    def blocking(self) -> bool:
        return self.breaks is not None and self.survives
