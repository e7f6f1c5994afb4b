"""What the people in the room have voted, noted and decided. None of it joins the seats' tally."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from plenum.core.frozen import frozen
from plenum.core.workflows.debate.tally import sole_best


@dataclass
class Poll:
    named: dict[str, str | None] = field(default_factory=dict)
    """By name: an option, or None for an abstention."""
    reasons: dict[str, str] = field(default_factory=dict)
    hands: dict[str, int] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    """Those on the roster who had not voted when it was revealed."""
    entries: dict[str | None, int] = field(default_factory=dict)
    """The place in the journal of each name's latest ballot and, under None, of the count of hands."""

    @property
    def size(self) -> int:
        return len(self.named) + sum(self.hands.values())

    @property
    def abstained(self) -> list[str]:
        return [name for name, choice in self.named.items() if choice is None]

    @property
    def counts(self) -> dict[str, int]:
        """Of the options that have a vote, the most first."""
        voted = sorted({*self.hands, *filter(None, self.named.values())})
        return {
            option: self.count(option) for option in sorted(voted, key=self.count, reverse=True) if self.count(option)
        }

    @property
    def leader(self) -> str | None:
        return sole_best(self.counts)

    def count(self, option: str) -> int:
        return self.hands.get(option, 0) + sum(choice == option for choice in self.named.values())

    def awaited(self, roster: list[str]) -> list[str]:
        """A count of hands names nobody, so nobody is known to be missing from it."""
        return [] if self.hands else [name for name in roster if name not in self.named]

    def dissent(self, option: str | None) -> list[tuple[str, str, str]]:
        """Who voted for another option, for which, and why."""
        named = [(name, own, self.reasons.get(name, "")) for name, own in self.named.items() if own and own != option]
        return named + [(f"{count} by hand", own, "") for own, count in self.hands.items() if count and own != option]


@frozen
class Decision:
    kind: Literal["accept", "overrule", "defer"]
    option: str | None
    reason: str
    deciders: tuple[str, ...]
    at: datetime
    amendment: str = ""
    """What was decided, in the people's own words."""


@frozen
class Action:
    owner: str
    due: date
    text: str
