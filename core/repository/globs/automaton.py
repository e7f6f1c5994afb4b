"""Patterns as a finite automaton. A set of states is the bits of an int, so no pattern can make matching backtrack."""

from collections.abc import Iterable, Iterator

from plenum.core.repository.globs.syntax import Characters, Part, Parts, Wild

_REMEMBERED = 20_000


def bits(states: int) -> Iterator[int]:
    while states:
        yield (lowest := states & -states)
        states ^= lowest


class Automaton:
    """Accepts a folded path that any of the sequences matches."""

    def __init__(self, sequences: Iterable[Parts]) -> None:
        self.start = self.accepting = 0
        self.tests: dict[str | Characters, int] = {}
        """The states that each test moves on by one."""
        self._names = self._anything = self._skips = self._slides = 0
        self._moving: dict[str, int] = {}
        self._steps: dict[tuple[int, str], int] = {}
        state = 1
        for parts in sequences:
            self.start |= state
            for part in parts:
                state = self._add(part, state)
            self.accepting |= state
            state <<= 1
        self.start = self._closed(self.start)

    def _add(self, part: Part, state: int) -> int:
        if part is Wild.FOLDERS:
            self._skips |= state
            self._slides |= state
            return self._add("/", self._add(Wild.REST, state << 1))
        if isinstance(part, Wild):
            self._slides |= state
            self._names |= state
            self._anything |= state if part is Wild.REST else 0
        else:
            self.tests[part] = self.tests.get(part, 0) | state
        return state << 1

    def _closed(self, states: int) -> int:
        while (wider := states | (states & self._slides) << 1 | (states & self._skips) << 3) != states:
            states = wider
        return states

    def _moved_by(self, char: str) -> int:
        if char not in self._moving:
            classes = [(test, states) for test, states in self.tests.items() if isinstance(test, Characters)]
            passed = sum(states for test, states in classes if char != "/" and (char in test.listed) != test.negated)
            self._moving[char] = passed | self.tests.get(char, 0)
        return self._moving[char]

    def step(self, states: int, char: str) -> int:
        if (known := self._steps.get((states, char))) is None:
            if len(self._steps) > _REMEMBERED:
                self._steps.clear()
            staying = states & (self._anything if char == "/" else self._names)
            known = self._steps[states, char] = self._closed(staying | (states & self._moved_by(char)) << 1)
        return known

    def accepts(self, path: str) -> bool:
        states = self.start
        for char in path:
            if not (states := self.step(states, char)):
                return False
        return bool(states & self.accepting)
