"""Fills a worktree's submodules from those in the user's checkout. Nothing is fetched, and no change to one is kept."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from plenum.core.repository.filters import untouched, without_downloads
from plenum.core.repository.git import commit_of, git_line
from plenum.core.repository.strict_git import Git
from plenum.core.repository.worktree_folders import remove


@dataclass(frozen=True)
class Submodule:
    path: str
    """From the root of the outermost repository."""
    commit: str
    git_dir: Path | None
    """None if the user's checkout does not have that commit."""


def find_submodules(root: Path, git: Git, commit: str, above: str = "") -> Iterator[Submodule]:
    """Each before those inside it."""
    if not git("ls-tree", commit, "--", ".gitmodules"):
        return
    for row in git.listed("ls-tree", "-r", "-d", "-z", commit):
        about, _, name = row.partition("\t")
        if about.startswith("160000 "):
            folder, pinned = root / above / name, about.split()[2]
            has_it = os.path.lexists(folder / ".git") and commit_of(folder, pinned)
            git_dir = git_line(folder, "rev-parse", "--absolute-git-dir") if has_it else None
            yield Submodule(above + name, pinned, Path(git_dir) if git_dir else None)
            if git_dir:
                yield from find_submodules(root, Git(folder), pinned, f"{above}{name}/")


class SubmoduleFiles:
    """They are plain files with no `.git`, so the worktree's own git takes the folder for an empty submodule."""

    def __init__(self, submodule: Submodule, git_dir: Path, worktree: Path, private: Path) -> None:
        self._submodule, self.folder = submodule, Path(os.path.realpath(worktree), submodule.path)
        self._index = private / f"submodule-{hashlib.sha256(os.fsencode(submodule.path)).hexdigest()[:16]}"
        self.excludes = self._index.with_suffix(".excludes")
        options = (f"--git-dir={git_dir}", f"--work-tree={self.folder}", "-c", f"core.excludesFile={self.excludes}")
        self.git = Git(self.folder, *options, *without_downloads(git_dir), GIT_INDEX_FILE=str(self._index))

    @property
    def is_there(self) -> bool:
        """A link in its place could lead anywhere."""
        return self.folder.is_dir() and os.path.realpath(self.folder) == str(self.folder)

    def restore(self) -> None:
        self._index.with_suffix(".lock").unlink(missing_ok=True)
        remove(self.folder / ".git")
        self.git("read-tree", "--reset", "-u", self._submodule.commit)
        self.git("clean", "-ffdq")

    def undo(self) -> list[str]:
        """The files that had changed. Tests must not pass on what the branch does not hold."""
        changed = self.git.listed("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        if changed := sorted(set(changed) - untouched(self.git, self.folder, changed)):
            self.restore()
        return [f"{self._submodule.path}/{path}" for path in changed]
