"""What a team has claimed, and what became of each claim. Models argue; the counting is done here."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.counting import two_thirds
from plenum.core.teamwork.templates.model import StagesTemplate
from plenum.core.values import Json

Standing = Literal["stands", "open", "falls"]
_RANK: tuple[Standing, ...] = ("stands", "open", "falls")


@dataclass(frozen=True)
class Point:
    """Something said for or against a claim."""

    seat: str
    text: str
    cited: Json
    """As handed in: `quote`, and `found` if there was one to look for."""
    scenario: str = ""

    @property
    def mark(self) -> str:
        return str(self.cited.get("found", {}).get("mark", "reasoned"))


@dataclass(eq=False)
class Claim:
    id: str
    stated: Point
    support: list[Point] = field(default_factory=list)
    against: list[Point] = field(default_factory=list)
    votes: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By seat: agree, disagree or unsure, and why."""
    standing: Standing = "open"
    why: str = ""
    """The lead's reason."""
    overruled: str = ""
    """Why code did not let the lead's ruling through."""

    @property
    def agreeing(self) -> int:
        return sum(stance == "agree" for stance, _ in self.votes.values())


@dataclass
class Claims:
    template: StagesTemplate
    by_id: dict[str, Claim] = field(default_factory=dict)
    loose: list[Point] = field(default_factory=list)
    """Challenges that name no claim."""
    voters: list[str] = field(default_factory=list)
    ruling: Json | None = None
    verdict: str | None = None
    shortfalls: list[str] = field(default_factory=list)

    def state(self, seat: str, item: Json) -> Claim:
        claim = Claim(f"c{len(self.by_id) + 1}", Point(seat, item["text"], item))
        self.by_id[claim.id] = claim
        return claim

    def agreed(self, claim: Claim) -> bool:
        """Two thirds of those asked. A teammate that did not vote counts against: silence is never agreement."""
        return bool(self.voters) and claim.agreeing >= self.threshold

    @property
    def threshold(self) -> int:
        return two_thirds(len(self.voters))

    def quotes(self) -> tuple[int, int]:
        """How many were found, and how many were looked for."""
        points = [point for claim in self.by_id.values() for point in (claim.stated, *claim.support, *claim.against)]
        marks = [point.mark for point in (*points, *self.loose)]
        return marks.count("quoted"), len(marks) - marks.count("reasoned")

    def status(self, claim: Claim) -> str:
        return str(getattr(self.template.statuses, claim.standing))

    def rule(self, result: Json, whole: bool) -> None:
        """`whole` is false if some task was left unfinished."""
        self.ruling, self.verdict = result, result.get("verdict")
        standings: dict[str, Standing] = {getattr(self.template.statuses, name): name for name in _RANK}
        for claim in self.by_id.values():
            claim.standing, claim.why, claim.overruled = "open", "", ""
        for each in reversed(result["rulings"] or []):
            claim = self.by_id[each["claim"]]
            claim.standing, claim.why = standings[each["status"]], each["why"]
            claim.overruled = self._unsupported(claim) if claim.standing == "stands" else ""
            if claim.overruled:
                claim.standing = "open"
        verdicts = self.template.verdicts
        if not whole and len(verdicts) > 1 and self.verdict == verdicts[0]:
            self.verdict = verdicts[1]
            self.shortfalls.append(f"The lead said {verdicts[0]}, which a team with unfinished tasks cannot give.")

    def ranked(self) -> list[Claim]:
        """What stands, what is open, what fell; within each, in the lead's order."""
        order = [each["claim"] for each in (self.ruling or {}).get("rulings") or []] + list(self.by_id)
        return sorted(self.by_id.values(), key=lambda claim: (_RANK.index(claim.standing), order.index(claim.id)))

    def _unsupported(self, claim: Claim) -> str:
        marks = {point.mark for point in (claim.stated, *claim.support)}
        if "quoted" in marks or not (self.template.needs_quote or "misquoted" in marks):
            return ""
        problem = "its quote was not found" if "misquoted" in marks else "no quote supports it"
        return f"The lead ruled it {self.template.statuses.stands}, but {problem}."
