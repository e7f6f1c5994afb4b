"""What reviewers said of the success criteria of the plan that a change was built from."""

from collections.abc import Sequence
from dataclasses import dataclass

from plenum.core.values import Json
from plenum.core.workflows.review.handover import Criterion

NOT_MET, MET, UNKNOWN = VERDICTS = ("not met", "met", "could not tell")
"""Each outweighs those after it."""


@dataclass
class Assessed:
    criterion: Criterion
    verdict: str = UNKNOWN
    evidence: str = "No reviewer reported on it."
    seat: str | None = None
    dismissed: bool = False

    @property
    def unmet(self) -> bool:
        """It keeps the review from being clean."""
        return self.verdict == NOT_MET and not self.dismissed


class Criteria:
    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self.by_id = {each.id: Assessed(each) for each in criteria}

    def take(self, seat: str, given: Sequence[Json]) -> None:
        for each in given:
            held = self.by_id[each["criterion"]]
            if not held.seat or VERDICTS.index(each["verdict"]) < VERDICTS.index(held.verdict):
                held.verdict, held.evidence, held.seat = each["verdict"], each["evidence"], seat

    def unmet(self) -> list[Assessed]:
        return [each for each in self.by_id.values() if each.unmet]
