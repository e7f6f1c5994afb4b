"""Claims about a plan, and the messages that contest them."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.formats.plan.checklist import Focus
from plenum.core.text.quotes import Quoted

Severity = Literal["none", "minor", "major", "blocker"]
SEVERITIES: tuple[Severity, ...] = ("none", "minor", "major", "blocker")
Side = Literal["inspector", "adversary"]
CommentKind = Literal["claim", "rebuttal", "clarification", "counter", "integrate"]
CODE = "code"


def worst(*severities: Severity | None) -> Severity:
    return max((one or "none" for one in severities), key=SEVERITIES.index, default="none")


@dataclass(frozen=True)
class Comment:
    """One message of the thread."""

    kind: CommentKind
    author: str
    text: str
    claim: str | None = None
    """The claim that it makes or replies to."""
    severity: Severity | None = None
    concedes: bool = False
    quote: str | None = None
    found: Quoted | None = None
    edits: tuple[tuple[str, str], ...] = ()
    """Of an `integrate`: every open defect of the round, and its edit if one was proposed."""
    file: str | None = None
    """The repository's file that the quote is from. None for the plan."""

    @property
    def misquoted(self) -> bool:
        return self.found is not None and self.found.mark == "misquoted"


@dataclass(eq=False)
class Claim:
    """Each side has its own grade for it. A claim that a check holds is one whose grade is `none`."""

    id: str
    check: str
    focus: Focus
    comment: Comment
    grades: dict[Side, Severity]
    round: int = 0
    version: int = 0
    tasks: tuple[str, ...] = ()
    replies: list[Comment] = field(default_factory=list)
    conceded: Side | None = None
    struck: str | None = None
    """By whom, and why."""
    replaced_by: str | None = None
    """The claim that judged the same point on a revised plan."""
    answer: str | None = None
    edit: str = ""

    @property
    def by_code(self) -> bool:
        return self.comment.author == CODE

    @property
    def severity(self) -> Severity:
        """The worse of the grades that have not been conceded."""
        return worst(*(grade for side, grade in self.grades.items() if side != self.conceded))

    @property
    def counts(self) -> bool:
        return not self.struck and not self.replaced_by

    @property
    def is_defect(self) -> bool:
        return self.counts and self.severity != "none"

    @property
    def contested(self) -> bool:
        """The adversary has a grade that the inspector does not share, and neither has conceded."""
        theirs = self.grades.get("adversary")
        return self.counts and not self.conceded and theirs is not None and theirs != self.grades.get("inspector")

    @property
    def disputed(self) -> bool:
        """The sides differ, or only its author vouches for it and its quote is not found."""
        if self.conceded:
            return False
        return len(set(self.grades.values())) > 1 or (len(self.grades) == 1 and self.comment.misquoted)

    @property
    def covers(self) -> bool:
        """A check is not passed on an invented quote, nor by a claim that the person struck."""
        return self.severity != "none" or self.comment.severity != "none" or not (self.comment.misquoted or self.struck)

    @property
    def status(self) -> str:
        if not self.counts:
            return "struck" if self.struck else f"replaced by {self.replaced_by}"
        if self.is_defect:
            return "answered" if self.answer else "disputed" if self.disputed else "open"
        if any(grade != "none" for grade in self.grades.values()):
            return "withdrawn"
        return "holds" if self.covers else "not covered"
