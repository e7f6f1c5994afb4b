"""The user's own checkout, and the turning of every path that leads into it towards a worktree."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from plenum.core.repository.installed_tools import (
    CERTIFICATES,
    TOOL_FOLDERS,
    entries,
    is_environment,
    real,
    search_path,
)

_STAYS = re.compile(rf"HOME|XDG_\w+|PLENUM_\w+|{TOOL_FOLDERS.pattern}|{CERTIFICATES.pattern}")
_OF_THE_SYSTEM = re.compile(r"[^/]*$|/(etc|bin|sbin|lib)/")
"""Where hundreds of links in /usr/bin lead."""


class Checkout:
    def __init__(self, root: Path, git_dir: Path) -> None:
        self.git_dir = real(git_dir)
        # Someone who works in a linked worktree often shares the environment of the main one.
        main = [self.git_dir.parent] if self.git_dir.name == ".git" else []
        self.roots = sorted({real(root), *main} - {Path("/")}, key=lambda each: -len(each.parts))
        """The innermost first."""

    def counterpart(self, path: Path, worktree: Path) -> Path | None:
        """None for what is not the project's code: all that is outside it, git's files, a Python environment."""
        path = real(path)
        root = next((root for root in self.roots if path.is_relative_to(root)), None)
        if not root or path.is_relative_to(self.git_dir) or path.is_relative_to(worktree.parent):
            return None
        inner = path.relative_to(root)
        if any(is_environment(root / folder) for folder in (inner, *inner.parents) if folder.parts):
            return None
        if real(Path.home()).is_relative_to(root) and not os.path.lexists(worktree / inner):
            return None
        return None if is_environment(root) and inner.parts == ("bin",) else worktree / inner

    def turned(self, variables: Mapping[str, str], worktree: Path) -> dict[str, str]:
        """Those variables, with the worktree wherever they name the checkout: in a list, an option or a URL."""
        roots = "|".join(re.escape(str(root)) for root in self.roots)
        within = re.compile(rf"(?:(?<![\w.])|(?<=-[IL]))(?:{roots})(?:/[^\s\"',;]*|(?![\w.-]))")

        def moved(text: str) -> str:
            twin = self.counterpart(Path(text), worktree)
            return f"{twin}{'/' * text.endswith('/')}" if twin else text

        def part(text: str) -> str:
            if roots and within.search(text):
                return within.sub(lambda found: moved(found[0]), text)
            # It may get there by a link.
            return moved(text) if text.startswith("/") else text

        return {
            name: value if _STAYS.fullmatch(name) else ":".join(map(part, value.split(":")))
            for name, value in variables.items()
        }

    def mirror_links(self, worktree: Path, folder: Path) -> None:
        """Gives each link that `npm link` or a person made into the checkout a twin in that folder."""
        for name, target in self._links:
            if twin := self.counterpart(target, worktree):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileExistsError):
                    (folder / name).symlink_to(twin)

    @cached_property
    def _links(self) -> list[tuple[Path, Path]]:
        modules = [*search_path("NODE_PATH"), Path.home() / ".node_modules"]
        places = [("bin", search_path("PATH")), ("node_modules", modules)]
        return [
            (Path(kind, link.relative_to(folder)), target)
            for kind, folders in places
            for folder in dict.fromkeys(map(real, folders))
            for link in _links_in(folder)
            if any(map((target := real(link)).is_relative_to, self.roots))
        ]


def _links_in(folder: Path) -> Iterator[Path]:
    for entry in entries(folder):
        if entry.is_symlink() and not _OF_THE_SYSTEM.match(os.readlink(entry)):  # noqa: PTH115
            yield Path(entry)
        elif entry.name.startswith("@") and not entry.is_symlink():
            yield from _links_in(Path(entry))
