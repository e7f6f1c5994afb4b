"""What reviewers reported, merged into findings, and the rules that say which of them count."""

import re
from dataclasses import dataclass, field
from typing import Literal

from plenum.core.values import Frozen
from plenum.core.workflows.review.locating import Place
from plenum.core.workflows.review.proofs import Trial

SEVERITIES = ("critical", "high", "medium", "low")
CATEGORIES = ("correctness", "security", "performance", "design")
TOP = 7
_ALIKE = 0.3

Standing = Literal["open", "upheld", "disputed", "rejected", "dismissed"]


def rank(severity: str) -> int:
    """The gravest is 0."""
    return SEVERITIES.index(severity)


class Report(Frozen):
    """One reviewer's account of one defect, as given."""

    seat: str
    title: str
    severity: str
    category: str
    file: str
    line: int | None
    quote: str | None
    scenario: str
    fix: str | None = None


@dataclass
class Unverified:
    id: str
    report: Report
    why: str
    sent_back: bool = False
    """Its author had the chance to mend it."""
    dismissed: bool = False

    @property
    def serious(self) -> bool:
        """It keeps the review from being clean."""
        return self.sent_back and not self.dismissed and rank(self.report.severity) <= rank("medium")


@dataclass(frozen=True)
class Vote:
    agrees: bool
    reason: str


@dataclass(frozen=True)
class Ruling:
    upheld: bool
    reason: str
    severity: str | None = None


class Dismissal(Frozen):
    id: str
    title: str
    categories: tuple[str, ...]
    """Each under which it was reported."""
    reason: str
    by: str
    date: str
    place: Place


@dataclass
class Finding:
    id: str
    place: Place
    reports: list[Report]
    found_in: int
    """The pass."""
    votes: dict[str, Vote] = field(default_factory=dict)
    ruling: Ruling | None = None
    dismissal: Dismissal | None = None
    also: list[Place] = field(default_factory=list)
    """The places of the findings that the lead ruled to be this one again."""
    sent_to: set[str] = field(default_factory=set)
    """The stages that have been given it."""
    trial: Trial | None = None
    """Of the tests that were attached to it, the one that shows most."""
    carried: str = ""
    """Why it is open again, if an earlier review found it."""

    @property
    def reproduced(self) -> bool:
        return bool(self.trial and self.trial.result == "failed")

    def attach(self, trial: Trial | None) -> None:
        if trial and trial.outweighs(self.trial) and not (self.carried and self.trial):
            self.trial = trial
            if self.reproduced and self.standing == "rejected":
                # The lead ruled without this evidence.
                self.ruling = None
                self.sent_to.discard("rule")

    @property
    def gravest(self) -> Report:
        return min(self.reports, key=lambda report: rank(report.severity))

    @property
    def title(self) -> str:
        return self.gravest.title

    @property
    def security(self) -> bool:
        return any(report.category == "security" or "security" in report.seat.split("-") for report in self.reports)

    @property
    def category(self) -> str:
        return "security" if any(each.category == "security" for each in self.reports) else self.gravest.category

    @property
    def severity(self) -> str:
        """The lead may regrade, but cannot take a security finding below the grade at which it stops a merge."""
        reported = self.gravest.severity
        ruled = (self.ruling.upheld and self.ruling.severity if self.ruling else None) or reported
        return min(ruled, max(reported, "medium", key=rank), key=rank) if self.security else ruled

    @property
    def found_by(self) -> list[str]:
        return list(dict.fromkeys(report.seat for report in self.reports))

    @property
    def agreed(self) -> list[str]:
        return list(dict.fromkeys([*self.found_by, *(seat for seat, vote in self.votes.items() if vote.agrees)]))

    @property
    def refuted_by(self) -> list[str]:
        return [seat for seat in self.votes if seat not in self.agreed]

    @property
    def standing(self) -> Standing:
        """Votes only advise the lead. A security finding is dropped by a person or not at all."""
        if self.dismissal:
            return "dismissed"
        if not self.ruling:
            return "open"
        return "upheld" if self.ruling.upheld else "disputed" if self.security else "rejected"

    @property
    def counts(self) -> bool:
        return self.standing not in ("rejected", "dismissed")

    @property
    def serious(self) -> bool:
        return self.counts and rank(self.severity) <= rank("medium")

    def is_same(self, report: Report, place: Place, fresh: bool) -> bool:
        """`fresh`: it came in the same reply, where a reviewer that lists two defects of one line means two."""
        if not any(place.overlaps(known) for known in (self.place, *self.also)):
            return False
        return any(
            alike(f"{each.title} {each.scenario}", f"{report.title} {report.scenario}", 0.7 if fresh else _ALIKE)
            or (not fresh and each.category == report.category)
            for each in self.reports
        )

    def is_dismissed_by(self, dismissal: Dismissal) -> bool:
        """Dismissing a slow query does not silence an injection that is later found on the same line."""
        same = self.category in dismissal.categories or any(
            alike(dismissal.title, it.title, 0.5) for it in self.reports
        )
        return same and self.place.overlaps(dismissal.place)


def ranked(findings: list[Finding]) -> list[Finding]:
    """The gravest first; then security, then by how many agreed."""
    return sorted(
        findings,
        key=lambda it: (rank(it.severity), not it.security, -len(it.agreed), it.place.file, it.place.line),
    )


def alike(one: str, other: str, share: float) -> bool:
    first, second = (set(re.findall(r"\w{4,}", text.casefold())) for text in (one, other))
    return one == other or len(first & second) > share * len(first | second)
