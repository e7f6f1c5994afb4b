"""The list of what the seats do not get, and what the user has put back."""

from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.framing.headings import heading_key
from plenum.core.formats.framing.model import Include, Withheld

OUTCOME = "tells the outcome"
UNKNOWN = "not known to come before the decision"
FILING = "status, people and dates"


class Withholding:
    def __init__(self, include: Include, decided: bool = True) -> None:
        self._include = [each for each in include if isinstance(each, str)]
        self._picked = {(each.line, each.name) for each in include if isinstance(each, Withheld)}
        self._decided = decided
        self._parts: dict[tuple[int, str], Withheld] = {}
        self.put_back: list[str] = []

    def holds(self, name: str, line: int, why: str) -> bool:
        """Whether this part is withheld. If so, it is now on the list."""
        if not self._decided and why != FILING:
            return False
        name = " ".join(name[:200].split())
        name = name if len(name) <= 60 else name[:59] + "…"
        if (line, name) in self._picked:
            self.put_back.append(name)
            return False
        keys = ("all", heading_key(name) or name) if self._include else ()
        if asked := [each for each in self._include if each == str(line) or (heading_key(each) or each) in keys]:
            self.put_back += asked
            return False
        self._parts[line, name] = Withheld(name=name, line=line, why=why)
        return True

    def parts(self, file: str) -> tuple[Withheld, ...]:
        for asked in self._include:
            if asked not in self.put_back:
                near = suggestion(asked, list(dict.fromkeys(name for _, name in self._parts))) if self._parts else ""
                fix = near if near.startswith("Did you") else '"plenum check" lists what is, with its lines.'
                raise BadInput(f'Nothing that is withheld has the name or line "{asked[:80]}". {fix}', file)
        return tuple(self._parts[key] for key in sorted(self._parts))
