"""Projects in a repository's subfolders, such as backend/ and web/."""

import re
import shlex
from collections.abc import Collection

from plenum.core.repository.committed import Committed

_DEEPEST = 2
_NOT_THE_PRODUCT = re.compile(
    r"(?i)(^|/)(\.[^/]*|_*(docs?|website|examples?|samples?|demos?|playgrounds?|templates?|fixtures?|tests?|testdata|"
    r"e2e|bench(es|marks?)?|vendor|third.?party|external|node_modules)_*)(/|$)|[{}]"
)


class Part(Committed):
    """One folder's files as if it were the root, less those of the folders in `without`."""

    def __init__(self, whole: Committed, folder: str = "", without: Collection[str] = ()) -> None:
        self._whole, self._start = whole, f"{folder}/" if folder else ""
        others = tuple(f"{each}/" for each in without)
        inside = (path for path in whole.paths if path.startswith(self._start) and not path.startswith(others))
        self.paths = frozenset(path.removeprefix(self._start) for path in inside)

    def text(self, path: str) -> str:
        return self._whole.text(self._start + path) if path in self.paths else ""


def folders_with(files: Committed, manifests: Collection[str]) -> list[str]:
    """In name order, so each comes before those inside it."""
    split = (path.rpartition("/") for path in files.paths if 0 < path.count("/") <= _DEEPEST)
    folders = {folder for folder, _, name in split if name in manifests}
    return sorted(folder for folder in folders if folder.isprintable() and not _NOT_THE_PRODUCT.search(folder))


def as_argument(folder: str) -> str:
    return shlex.quote(f"./{folder}" if folder.startswith("-") else folder)


def inside(folder: str, command: str | None) -> str | None:
    return command and f"(cd {as_argument(folder)} && {command})"
