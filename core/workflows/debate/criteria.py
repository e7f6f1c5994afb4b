"""The criteria table: the seats' mean scores, weighted, and the weights at which the top two would swap."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from plenum.core.formats.framing.model import Criterion
from plenum.core.frozen import frozen

Scores = Mapping[str, Sequence[int | None]]
"""One seat's scores by option, in the order of the criteria."""


@frozen
class CriteriaTable:
    criteria: Sequence[Criterion]
    means: Mapping[str, Sequence[Fraction]]
    """Of the options that have a score on every criterion."""

    @classmethod
    def of(cls, criteria: Sequence[Criterion], options: Iterable[str], seats: Sequence[Scores]) -> "CriteriaTable":
        means = {}
        for option in options:
            rows = [scores[option] for scores in seats if option in scores]
            columns = [[score for score in column if score is not None] for column in zip(*rows, strict=True)]
            if columns and all(columns):
                means[option] = [Fraction(sum(column), len(column)) for column in columns]
        return cls(criteria, means)

    @cached_property
    def weights(self) -> list[Fraction]:
        """Exact, so that a tie is a tie."""
        return [Fraction(criterion.weight).limit_denominator(10**6) for criterion in self.criteria]

    @cached_property
    def _totals(self) -> dict[str, Fraction]:
        return {option: sum(map(mul, self.weights, means), Fraction()) for option, means in self.means.items()}

    def total(self, option: str) -> Fraction:
        return self._totals[option]

    def top_two(self) -> list[str]:
        return sorted(self.means, key=self.total, reverse=True)[:2]

    def tips_at(self, index: int) -> float | None:
        """The weight of one criterion, the others keeping their proportions, at which the top two swap."""
        if len(self.means) < 2:
            return None
        first, second = self.top_two()
        overall = self.total(first) - self.total(second)
        here = self.means[first][index] - self.means[second][index]
        if overall == here:
            return None
        weight = self.weights[index]
        tip = weight + overall * (1 - weight) / (overall - here)
        return float(tip) if 0 <= tip <= 1 else None


def reweighted(criteria: Sequence[Criterion], index: int, weight: float) -> tuple[Criterion, ...]:
    """One weight set; the others share the rest in their old proportions, or equally if they had none."""
    rest = sum(criterion.weight for at, criterion in enumerate(criteria) if at != index)

    def share(criterion: Criterion) -> float:
        return (1 - weight) * (criterion.weight / rest if rest else 1 / (len(criteria) - 1))

    return tuple(
        Criterion(name=criterion.name, weight=weight if at == index else share(criterion))
        for at, criterion in enumerate(criteria)
    )
