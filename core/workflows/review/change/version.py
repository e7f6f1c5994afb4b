"""The read tools' view of the version under review. It never looks at what is checked out."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from plenum.core.errors import suggestion
from plenum.core.repository.files import Refused, Tree
from plenum.core.repository.grep import Stretch, files_holding
from plenum.core.repository.secrets import is_secret
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.trees import EXECUTABLE, PLAIN, Entry, Unread, commit_tree, read_all, shown

_BATCH = 200
_LFS_POINTER = tuple("oid sha256:")


class VersionTree(Tree):
    def __init__(self, version: Version) -> None:
        super().__init__(Path(version.root))
        self._version = version
        self._listed: list[str] = []
        self._batch: dict[str, str | Unread] = {}

    def inside(self, typed: str) -> str:
        name = posixpath.relpath(posixpath.join(self._version.root, typed), self._version.root)
        if name.split("/")[0] == "..":
            raise Refused(f"{typed[:200]} lies outside the repository. Give a path from its root, such as README.md.")
        if is_secret(name):
            raise Refused(f"{typed[:200]} may hold secrets, so it is off limits.")
        return name

    def files(self, under: str = "") -> list[str]:
        name = self.inside(under)
        self._listed = [file for file in self._readable if _is_under(file, name)]
        if not self._listed and name != ".":
            raise self._missing(name)
        return self._listed

    def candidates(self, under: str, stretches: Sequence[Stretch], ignore_case: bool) -> Iterable[str]:
        name, commit = self.inside(under), self._version.commit
        # What a pointer stands for is not in the commit, so git cannot rule it out.
        found = (
            files_holding(self.root, name, [*stretches, _LFS_POINTER], ignore_case, commit)
            if stretches and commit
            else None
        )
        if found is None:
            return self.files(under)
        if name != "." and not any(_is_under(file, name) for file in (*self._version.texts, *self._committed)):
            raise self._missing(name)
        changed = (file for file in self._version.texts if _is_under(file, name))
        self._listed = self._plain({*map(shown, found), *changed})
        return self._listed

    def head(self) -> str | None:
        return self._version.commit

    def read(self, typed: str) -> tuple[str, str]:
        name = self.inside(typed)
        return name, self.text(name)

    def text(self, name: str) -> str:
        if name in self._version.texts:
            return self._version.texts[name]
        if why := self._version.withheld.get(name):
            raise Refused(f"{name} cannot be read: {why}.")
        if name not in self._committed:
            raise self._missing(name)
        if name not in self._batch:
            # A search reads the listed files in turn, and one git process a file would take minutes.
            at = self._listed.index(name) if name in self._listed else len(self._listed)
            names = [name, *(file for file in self._listed[at : at + _BATCH] if file in self._committed)]
            self._batch = read_all(self.root, {file: self._committed[file] for file in names})
        if isinstance(text := self._batch[name], Unread):
            raise Refused(f"{name} cannot be read: {text.why}.")
        return text

    def text_or_none(self, name: str) -> str | None:
        if name not in self._version.texts and name not in self._committed:
            return None
        try:
            return self.text(name)
        except Refused:
            return None

    @cached_property
    def _committed(self) -> dict[str, Entry]:
        version = self._version
        replaced = {*version.texts, *version.withheld, *version.removed}
        named = ((shown(path), entry) for path, entry in commit_tree(self.root, version.commit).items())
        return {name: entry for name, entry in named if name not in replaced}

    @cached_property
    def _readable(self) -> list[str]:
        return self._plain({*self._committed, *self._version.texts})

    def _plain(self, names: set[str]) -> list[str]:
        def is_plain(name: str) -> bool:
            entry = self._committed.get(name)
            return entry.mode in (PLAIN, EXECUTABLE) if entry else name in self._version.texts

        return sorted(name for name in names if is_plain(name) and not is_secret(name))

    def _missing(self, name: str) -> Refused:
        if name == "." or any(file.startswith(f"{name}/") for file in self._readable):
            return Refused(f"{name} is a folder. Call list_files to see what it holds.")
        folder = posixpath.dirname(name)
        near = suggestion(name, (file for file in self._readable if posixpath.dirname(file) == folder))
        hint = near if near.startswith("Did") else "Call list_files to see what there is."
        return Refused(f"There is no {name[:200]} in the version under review. {hint}")


def _is_under(file: str, path: str) -> bool:
    return path in (".", file) or file.startswith(f"{path}/")
