"""The read tools' view of the version under review. It never looks at what is checked out."""

import posixpath
from functools import cached_property
from pathlib import Path

from plenum.core.errors import suggestion
from plenum.core.repository.files import Refused, Tree
from plenum.core.repository.secrets import is_secret
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.trees import EXECUTABLE, PLAIN, Entry, Unread, commit_tree, read_all, shown

_BATCH = 200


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
        self._listed = [file for file in self._readable if name in (".", file) or file.startswith(f"{name}/")]
        if not self._listed and name != ".":
            raise self._missing(name)
        return self._listed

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
        plain = (name for name, entry in self._committed.items() if entry.mode in (PLAIN, EXECUTABLE))
        return sorted(name for name in (*plain, *self._version.texts) if not is_secret(name))

    def _missing(self, name: str) -> Refused:
        if name == "." or any(file.startswith(f"{name}/") for file in self._readable):
            return Refused(f"{name} is a folder. Call list_files to see what it holds.")
        folder = posixpath.dirname(name)
        near = suggestion(name, (file for file in self._readable if posixpath.dirname(file) == folder))
        hint = near if near.startswith("Did") else "Call list_files to see what there is."
        return Refused(f"There is no {name[:200]} in the version under review. {hint}")
