"""Dismissals outlive their run in `.plenum/dismissals/`, one file a run, so that two branches never conflict."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from plenum.core.errors import BadInput
from plenum.core.settings.places import lies_in
from plenum.core.text.files import read_text
from plenum.core.text.yaml import load_yaml
from plenum.core.values import Strict
from plenum.core.workflows.review.change.target import DISMISSALS
from plenum.core.workflows.review.finding import Dismissal

VERSION = 1


class _File(Strict):
    version: int = Field(ge=1)
    dismissed: tuple[Dismissal, ...] = ()
    restored: tuple[str, ...] = ()
    """The ids of dismissals in other files that no longer hold."""


def load_dismissals(root: Path) -> list[Dismissal]:
    files = [_read(path, root) for path in sorted((root / DISMISSALS).glob("*.yaml"))]
    restored = {id for file in files for id in file.restored}
    return [dismissal for file in files for dismissal in file.dismissed if dismissal.id not in restored]


def dismissals_text(dismissed: Sequence[Dismissal], restored: Sequence[str]) -> str:
    import yaml

    file = _File(version=VERSION, dismissed=tuple(dismissed), restored=tuple(restored))
    body = yaml.safe_dump(file.model_dump(mode="json"), sort_keys=False, allow_unicode=True, width=120)
    return f"# Findings that plenum review no longer counts. Delete an entry to bring its finding back.\n{body}"


def _read(path: Path, root: Path) -> _File:
    if not lies_in(path, root):
        raise BadInput("This is a link out of the repository. Replace it with the file, or delete it.", str(path))
    document = load_yaml(read_text(path), str(path))
    version = document.value.get("version") if isinstance(document.value, dict) else None
    if str(version).isdecimal() and int(str(version)) > VERSION:
        raise BadInput("A newer Plenum wrote this. Upgrade Plenum to read it.", str(path), document.line("version"))
    return document.parse(_File)
