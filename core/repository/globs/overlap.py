"""The search for a path that two patterns match and some others do not.

It walks pairs of single states of the two patterns, which is polynomial, beside the whole set of states of the
carve-outs, which is not. So it has an allowance of work, and says when that ran out instead of guessing.
"""

import itertools
from collections import deque

from plenum.core.errors import BadInput
from plenum.core.repository.globs.automaton import Automaton, bits
from plenum.core.repository.globs.syntax import Characters, fold

# A path's last name so far. It may end, or go on to another name, only from `_WHOLE`.
_EMPTY, _DOT, _DOTS, _WHOLE = range(4)
_State = tuple[int, int, int, int]


class Allowance:
    """The work that one proof may take: about a second."""

    def __init__(self) -> None:
        self._left = 1_500_000

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise BadInput("These patterns are too intricate to prove apart. Start each with a folder of its own.")


def common_path(first: Automaton, second: Automaton, barred: Automaton, allowance: Allowance) -> str | None:
    """A shortest path that `first` and `second` accept and `barred` does not, or None if there is none."""
    alphabet = _alphabet([*first.tests, *second.tests, *barred.tests], allowance)
    weight = len(alphabet) * (1 + barred.accepting.bit_length() // 2000)
    paths = {(one, two, barred.start, _EMPTY): "" for one in bits(first.start) for two in bits(second.start)}
    queue: deque[_State] = deque(paths)
    while queue:
        one, two, bars, name = state = queue.popleft()
        if name == _WHOLE and one & first.accepting and two & second.accepting and not bars & barred.accepting:
            return _presentable(paths[state], first, second, barred)
        allowance.spend(weight)
        for char in alphabet:
            if char == "/" and name != _WHOLE:
                continue
            if not (ones := first.step(one, char)) or not (twos := second.step(two, char)):
                continue
            allowance.spend(8)
            rest = (
                barred.step(bars, char),
                _EMPTY if char == "/" else min(name + 1, _WHOLE) if char == "." else _WHOLE,
            )
            for pair in itertools.product(bits(ones), bits(twos)):
                if (following := (*pair, *rest)) not in paths:
                    paths[following] = paths[state] + char
                    queue.append(following)
    return None


def _alphabet(tests: list[str | Characters], allowance: Allowance) -> list[str]:
    """One character of each kind that the tests can tell apart, the most readable first."""
    literals = {test for test in tests if isinstance(test, str)} | {".", "/"}
    classes = list({test.listed for test in tests if isinstance(test, Characters) and test.listed})
    named = literals.union(*classes)
    allowance.spend(len(named) * (1 + len(classes)) // 4 + 40)
    spare = itertools.chain("xyzwvq0_", map(chr, itertools.count(0x4E00)))
    other = next(char for char in spare if char not in named and fold(char) == char)
    kinds: dict[object, str] = {}
    for char in (other, *sorted(named, key=lambda char: (not char.isalnum(), char))):
        kinds.setdefault(char if char in literals else tuple(char in listed for listed in classes), char)
    return list(kinds.values())


def _presentable(path: str, first: Automaton, second: Automaton, barred: Automaton) -> str:
    """The shortest match of `*.ts` is `.ts`, which hardly looks like a file."""
    folder, slash, name = path.rpartition("/")
    named = f"{folder}{slash}x{name}"
    fits = name.startswith(".") and first.accepts(named) and second.accepts(named) and not barred.accepts(named)
    return named if fits else path
