"""Claims, and what has been said against them."""

import re
from dataclasses import dataclass, field
from typing import Literal

from plenum.core.frozen import frozen
from plenum.core.text.plain import one_line
from plenum.core.values import Json

Status = Literal["standing", "challenged", "withstood", "conceded", "struck"]
Kind = Literal["argument", "concern", "finding", "fact", "constraint"]
"""For an option, against one or all, about none, or given by a person."""
POINT_LENGTH = 90
Mark = Literal["quoted", "misquoted", "reasoned"]


@frozen
class Quote:
    """What a seat quoted, and what code found when it looked."""

    mark: Mark = "reasoned"
    text: str = ""
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    place: str | None = None
    """Such as `page 3`, if the file is a document."""

    @classmethod
    def of(cls, item: Json) -> "Quote":
        found = item.get("found")
        return cls(text=item["quote"], **found) if found else cls()

    @property
    def citation(self) -> str:
        if self.place:
            return f"{self.file}, {self.place}"
        return f"{self.file}:{self.line}" if self.line else self.file or ""


@frozen
class Answer:
    response: str
    concession: str | None
    counter: str | None
    gives_up: bool


@dataclass(eq=False)
class Challenge:
    id: str
    claim: str
    seat: str
    text: str
    evidence: str
    quote: Quote
    would_change: str
    point: str = ""
    answer: Answer | None = None
    by_person: bool = False

    def __post_init__(self) -> None:
        self.point = point_of(self.point or self.text)


@dataclass(eq=False)
class Claim:
    id: str
    author: str
    kind: Kind
    text: str
    option: str | None = None
    quote: Quote = field(default_factory=Quote)
    breaks: str | None = None
    """The id of the constraint that the option is said to break."""
    point: str = ""
    """It stands on its own, in 90 characters at most. An answer's has its question before that."""
    answers: tuple[str, str] | None = None
    """If it is a person's answer to a seat: the question, and what they said."""
    challenges: list[Challenge] = field(default_factory=list)
    withdrawn: bool = False
    struck: tuple[str, str] | None = None
    """By whom, and why."""
    same_as: str | None = None
    by_person: bool = False
    """It is an argument from the room, which the seats weigh."""
    replies: dict[str, tuple[str, str]] = field(default_factory=dict)
    """To a person, by seat: agree, partly or disagree, and why."""

    def __post_init__(self) -> None:
        if self.answers:
            self.point = answered(self.answers[0], point_of(self.answers[1]))
        else:
            self.point = point_of(self.point or self.text)

    @property
    def whole(self) -> str:
        """Its text, as people are shown it."""
        return answered(*self.answers) if self.answers else self.text

    @property
    def given(self) -> bool:
        return self.kind in ("fact", "constraint")

    @property
    def stance(self) -> Literal["for", "against"] | None:
        return "for" if self.kind == "argument" else "against" if self.kind == "concern" else None

    @property
    def about(self) -> str:
        """Such as `against A`."""
        return f"{self.stance} {self.option or 'every option'}" if self.stance else self.kind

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
        return not (self.struck or self.withdrawn) and (not self.challenges or self.status != "conceded")

    @property
    def blocking(self) -> bool:
        return self.breaks is not None and self.survives


def point_of(text: str, most: int = POINT_LENGTH) -> str:
    """The text if it is short; else as many of its sentences, or failing that words, as fit."""
    if len(text := one_line(text)) <= most:
        return text
    if whole := re.match(r".{30,}[.!?](?= )", text[: most + 1]):
        return whole[0]
    return (text[:most].rpartition(" ")[0] or text[: most - 1]).rstrip(" ,;:") + "…"


def answered(question: str, answer: str) -> str:
    """An answer such as "Yes, by March" means nothing alone."""
    return f"{one_line(question)} — {answer}"


def worded(said: Claim | Challenge) -> str:
    """Its point and its text, or the text alone if that begins with the point."""
    if isinstance(said, Claim) and said.answers:
        return one_line(said.whole)
    text = one_line(said.text)
    return text if text.startswith(said.point.rstrip("….")) else f"{said.point.rstrip('.')}. {text}"
