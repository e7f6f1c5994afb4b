"""Who may write a path at this moment: the reservations, with what has been granted and lent since."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from plenum.core.formats.plan.ownership import is_pattern
from plenum.core.repository.globs import FileSet, Reservations, normal_path
from plenum.core.repository.globs.syntax import fold


class Named:
    """The files that a task names."""

    def __init__(self, files: Iterable[str]) -> None:
        files = list(files)
        self.paths = {fold(normal_path(file.replace("\\", "/")) or "") for file in files if not is_pattern(file)}
        self.patterns = FileSet(filter(is_pattern, files))

    def __contains__(self, path: str) -> bool:
        return fold(path) in self.paths or path in self.patterns


@dataclass(frozen=True)
class Ownership:
    reservations: Reservations
    grants: Mapping[str, str]
    """By folded path."""
    loans: Sequence[tuple[str, Named]] = ()
    """A reassigned task takes its files along, for as long as it is under way."""

    def owner_of(self, path: str) -> str | None:
        borrower = next((seat for seat, files in self.loans if path in files), None)
        return borrower or self.grants.get(fold(path)) or self.reservations.owner_of(path)

    def refusal(self, seat: str, path: str) -> str | None:
        if (owner := self.owner_of(path)) == seat:
            return None
        if owner:
            return f"{path} belongs to {owner}, and only {owner} may change it."
        return f"Nobody owns {path}. Ask for it with request_file first."
