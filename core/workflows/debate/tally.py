"""Counting ballots. Every figure of the meter is made here, from ballots alone."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal

from plenum.core.counting import two_thirds
from plenum.core.frozen import frozen

Confidence = Literal["low", "medium", "high"]
CONFIDENCE: tuple[Confidence, ...] = ("low", "medium", "high")


@frozen
class Ballot:
    ranking: tuple[str, ...]
    """Option ids, best first. Those left out tie for last."""
    moved_by: str | None = None
    reason: str = ""
    shown_first: str | None = None
    """The option that stood first in the seat's request."""
    self_moved: bool = False
    """`moved_by` is the seat's own claim, which explains nothing."""

    @property
    def first(self) -> str:
        return self.ranking[0]

    def prefers(self, option: str, other: str) -> bool:
        if option not in self.ranking:
            return False
        return other not in self.ranking or self.ranking.index(option) < self.ranking.index(other)


@frozen
class Tally:
    options: Sequence[str]
    ballots: Mapping[str, Sequence[Ballot]]
    """Of every voting seat convened, oldest first. The first is its blind one; an absent seat has none."""
    claims: Collection[str] = ()
    """The ids of the claims and challenges that are real and unstruck."""

    @property
    def seats(self) -> int:
        return len(self.ballots)

    @cached_property
    def latest(self) -> dict[str, Ballot]:
        return {seat: ballots[-1] for seat, ballots in self.ballots.items() if ballots}

    @property
    def two_thirds(self) -> int:
        return two_thirds(self.seats)

    @property
    def quorum(self) -> bool:
        return len(self.latest) >= self.two_thirds

    def prefer(self, option: str, other: str) -> int:
        return sum(ballot.prefers(option, other) for ballot in self.latest.values())

    def borda(self, option: str) -> int:
        """A point for each option that a ballot puts below this one."""
        return sum(self.prefer(option, other) for other in self.options)

    def beats_all(self, option: str) -> bool:
        others = (other for other in self.options if other != option)
        return all(self.prefer(option, other) > self.prefer(other, option) for other in others)

    @cached_property
    def leader(self) -> str | None:
        if not self.latest:
            return None
        return next(filter(self.beats_all, self.options), None) or sole_best({o: self.borda(o) for o in self.options})

    def support(self, option: str | None) -> int:
        return sum(ballot.first == option for ballot in self.latest.values())

    def blind(self, option: str | None) -> int:
        return sum(ballots[0].first == option for ballots in self.ballots.values() if ballots)

    def last_move(self, seat: str) -> Ballot | None:
        """The ballot with which a seat came to its present first choice, if it did not start there."""
        moves = [after for before, after in pairwise(self.ballots[seat]) if before.first != after.first]
        return moves[-1] if moves else None

    def explains(self, move: Ballot) -> bool:
        return move.moved_by in self.claims and not move.self_moved

    def unexplained(self, option: str | None) -> list[str]:
        """The seats that came over to an option without naming a real, unstruck claim of someone else's."""
        moves = {seat: self.last_move(seat) for seat, ballot in self.latest.items() if ballot.first == option}
        return [seat for seat, move in moves.items() if move and not self.explains(move)]

    def earned(self, option: str | None) -> int:
        return self.support(option) - len(self.unexplained(option))

    @property
    def follows_order(self) -> bool:
        """Every seat always chose what it was shown first, and changed when that changed.

        Rotation alone cannot cancel such a liking when three seats share two options.
        """
        cast = [ballots for ballots in self.ballots.values() if ballots]
        followed = all(ballot.first == ballot.shown_first for ballots in cast for ballot in ballots)
        return bool(cast) and followed and all(len({ballot.first for ballot in ballots}) > 1 for ballots in cast)

    def ceiling(self, option: str, blocking: int, absent: int) -> Confidence:
        """The most confidence that these ballots allow."""
        earned = self.earned(option)
        if 2 * earned <= self.seats:
            return "low"
        # Two of three seats agree by chance 78% of the time on three options.
        by_chance = self.seats == 3 and earned < 3
        return "high" if earned >= self.two_thirds and not (blocking or absent or by_chance) else "medium"


def sole_best(scores: Mapping[str, int]) -> str | None:
    best = [option for option, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
