"""A repository's files as they are committed at HEAD, which is what a fresh worktree holds."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any

from plenum.core.repository.git import git


class Committed:
    """A file that is missing or malformed reads as empty: the tool that owns it gives the better error."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._texts: dict[str, str] = {}
        listed = git(root, "ls-tree", "-r", "-z", "--name-only", "HEAD", ok=(0, 128))
        self.paths = frozenset(os.fsdecode(listed).split("\0")[:-1])

    def has(self, *paths: str) -> bool:
        """Any of them."""
        return not self.paths.isdisjoint(paths)

    def text(self, path: str) -> str:
        if path in self.paths and path not in self._texts:
            content = git(self._root, "cat-file", "blob", f"HEAD:./{path}", ok=(0, 128))
            self._texts[path] = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        return self._texts.get(path, "")

    def table(self, path: str, *keys: str) -> dict[str, Any]:
        """The table under those keys of a JSON or TOML file."""
        try:
            found = json.loads(self.text(path)) if path.endswith(".json") else tomllib.loads(self.text(path))
        except (ValueError, RecursionError):
            return {}
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}
