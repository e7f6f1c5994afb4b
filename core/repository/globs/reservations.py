"""Who may write which files."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from plenum.core.errors import BadInput
from plenum.core.repository.globs.files import FileSet
from plenum.core.repository.globs.overlap import Allowance
from plenum.core.settings.fields import Texts
from plenum.core.text.files import read_text
from plenum.core.text.yaml import load_yaml


@dataclass(frozen=True)
class Overlap:
    owners: tuple[str, str]
    patterns: tuple[str, str]
    path: str

    def __str__(self) -> str:
        (first, second), (ours, theirs) = self.owners, self.patterns
        carve = f'Narrow one, or carve it out by adding "!{theirs}" to {first}'
        fix = "Give it to one of them" if ours == theirs else carve
        return f'{first} ("{ours}") and {second} ("{theirs}") would both own {self.path}. {fix}.'


class Reservations:
    """Raises `BadInput` for a pattern that cannot be read. Owners may overlap; `overlaps` finds where."""

    def __init__(self, owners: Mapping[str, str | Sequence[str]]) -> None:
        self.owners = {name: FileSet([owned] if isinstance(owned, str) else owned) for name, owned in owners.items()}

    def owner_of(self, path: str) -> str | None:
        """The path is relative to the repository's root. The caller resolves links; `..` and case are handled here."""
        return next((owner for owner, files in self.owners.items() if path in files), None)

    def overlaps(self) -> list[Overlap]:
        """One for each pair of owners that could own one path. Raises `BadInput` if that cannot be decided in time."""
        found: list[Overlap] = []
        allowance = Allowance()
        for first, second in itertools.combinations(self.owners, 2):
            try:
                allowance.spend(2)
                shared = self.owners[first].shared_with(self.owners[second], allowance)
            except BadInput as error:
                if found:
                    break
                raise BadInput(f"{first} and {second}: {error.problem}") from None
            if shared:
                found.append(Overlap((first, second), shared[1:], shared[0]))
        return found

    def as_json(self) -> str:
        """The text of `reservations.json`: a lone pattern is a string, and several are a list."""
        owned = {name: files.patterns for name, files in self.owners.items()}
        plain = {name: patterns[0] if len(patterns) == 1 else patterns for name, patterns in owned.items()}
        return json.dumps(plain, indent=2, ensure_ascii=False) + "\n"


class _File(RootModel[dict[str, Texts]]):
    pass


def read_reservations(path: Path) -> Reservations:
    """A `reservations.json`, or the same in YAML, whose owners are proved apart."""
    text = read_text(path)
    # JSON may be indented with tabs, and cannot hold one inside a string.
    document = load_yaml(text.replace("\t", " ") if text.lstrip().startswith("{") else text, str(path))
    if not (owners := document.parse(_File).root):
        raise BadInput('This names no owner. Write it as {"backend": "server/**"}.', str(path), 1)
    line = None
    try:
        for owner, patterns in owners.items():
            for index, pattern in enumerate(patterns):
                line = document.line(owner, index)
                FileSet([pattern])
        line = None
        overlaps = (reservations := Reservations(owners)).overlaps()
    except BadInput as error:
        raise BadInput(error.problem, str(path), line) from None
    if overlaps:
        raise BadInput(str(overlaps[0]), str(path), document.line(overlaps[0].owners[1]))
    return reservations
