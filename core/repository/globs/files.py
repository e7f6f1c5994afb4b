"""The set of paths that a list of patterns stands for."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property

from plenum.core.repository.globs.automaton import Automaton
from plenum.core.repository.globs.overlap import Allowance, common_path
from plenum.core.repository.globs.syntax import Part, Parts, fold, normal_path, parse


class _Choice:
    """One way through a pattern's braces."""

    def __init__(self, pattern: str, parts: Parts) -> None:
        self.pattern, self.parts = pattern, parts
        self.head, self.tail = _fixed(parts), _fixed(reversed(parts))

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton([self.parts])

    def may_meet(self, other: "_Choice") -> bool:
        """Most patterns differ in their fixed start or end, which settles it with no search."""
        return (self.head.startswith(other.head) or other.head.startswith(self.head)) and (
            self.tail.startswith(other.tail) or other.tail.startswith(self.tail)
        )


def _fixed(parts: Iterable[Part]) -> str:
    return "".join(map(str, itertools.takewhile(lambda part: isinstance(part, str), parts)))


class FileSet:
    """What any pattern matches, less what any `!` pattern does, in whatever order. Raises `BadInput`."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(pattern.strip() for pattern in patterns)
        self._included: list[_Choice] = []
        self._carved: list[_Choice] = []
        for pattern in self.patterns:
            choices = self._carved if pattern.startswith("!") else self._included
            choices += [_Choice(pattern, parts) for parts in parse(pattern.removeprefix("!"))]

    @cached_property
    def _automata(self) -> tuple[Automaton, Automaton]:
        return Automaton(one.parts for one in self._included), Automaton(one.parts for one in self._carved)

    def __contains__(self, path: str) -> bool:
        """The path is relative to the repository's root, with `/` between its names and its links resolved."""
        if (normal := normal_path(path)) is None:
            return False
        included, carved = self._automata
        return included.accepts(folded := fold(normal)) and not carved.accepts(folded)

    def shared_with(self, other: "FileSet", allowance: Allowance | None = None) -> tuple[str, str, str] | None:
        """A path in both sets, whether or not it exists, and the pattern of each that matches it."""
        found = _meetings(self._included, other._included, self._carved + other._carved, allowance or Allowance())
        return next(found, None)

    def outside(self, other: "FileSet", allowance: Allowance | None = None) -> str | None:
        """A path in this set that is not in the other."""
        allowance = allowance or Allowance()
        unmatched = _meetings(self._included, FileSet(["**"])._included, self._carved + other._included, allowance)
        carved = _meetings(self._included, other._carved, self._carved, allowance)
        return next((path for path, _, _ in itertools.chain(unmatched, carved)), None)


def _meetings(
    ours: list[_Choice], theirs: list[_Choice], barred: list[_Choice], allowance: Allowance
) -> Iterator[tuple[str, str, str]]:
    allowance.spend(len(ours) * len(theirs) // 2)
    for one, two in itertools.product(ours, theirs):
        if one.may_meet(two):
            bars = [bar.parts for bar in barred if bar.may_meet(one) and bar.may_meet(two)]
            allowance.spend(len(barred) + sum(map(len, bars)))
            if path := common_path(one.automaton, two.automaton, Automaton(bars), allowance):
                yield path, one.pattern, two.pattern
