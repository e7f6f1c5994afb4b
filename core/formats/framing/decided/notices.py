"""Tells the person what a record keeps from the seats.

The room may be on a shared screen, so this quotes no sentence and no unknown heading: either may name the winner.
"""

from collections.abc import Sequence

from plenum.core.formats.framing.decided.details import DETAILS
from plenum.core.formats.framing.decided.withholding import FILING, OUTCOME, UNKNOWN
from plenum.core.formats.framing.headings import role_of
from plenum.core.formats.framing.model import Framing, Withheld
from plenum.core.formats.framing.outline import Line, joined
from plenum.core.text.plain import counted

_MOST_LINES = 4


class Problem:
    """How much of the record's account of its problem the seats get."""

    def __init__(self) -> None:
        self._written = self._kept = 0
        self._lines: set[int] = set()

    def count(self, written: list[Line], kept: list[Line]) -> None:
        self._written += len(joined(written))
        self._kept += len(joined(kept))
        self._lines.update(line.number for line in written)

    def warning(self, framing: Framing, withheld: Sequence[Withheld]) -> str:
        cuts = [part.line for part in withheld if part.line in self._lines and part.why == OUTCOME]
        if not framing.context.strip():
            places = cuts or [part.line for part in withheld if part.why == UNKNOWN]
            return "The seats get no account of the problem." + f" It may be at {_at(places)}." * bool(places)
        if cuts and 2 * self._kept < self._written:
            return f"The seats get under half of the account of the problem. It is cut at {_at(cuts)}."
        return ""


def kinds_of(withheld: Sequence[Withheld]) -> str:
    """Such as "title, Decision, 2 passages that may show the choice". Dates and names matter only if they are all."""
    parts = [part for part in withheld if part.why != FILING] or list(withheld)
    known = (part.name for part in parts if part.name == DETAILS or role_of(part.name))
    names = list(dict.fromkeys(known))[:5]
    others = [part for part in parts if part.name not in names]
    if telling := sum(part.why == OUTCOME for part in others):
        names.append(f"{counted(telling, 'passage')} that may show the choice")
    if rest := len(others) - telling:
        names.append(counted(rest, "other part" if names else "part"))
    return ", ".join(names)


def _at(lines: Sequence[int]) -> str:
    numbers = list(dict.fromkeys(map(str, lines)))[:_MOST_LINES]
    return f"line{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
