"""The worktrees of runs that did not reach their end."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from plenum.core.journal.store import Store
from plenum.core.repository.git import GitFailed, git_line
from plenum.core.repository.worktree_folders import remove_worktrees, worktree_name, worktrees_folder
from plenum.core.repository.worktree_index import WorktreeIndex
from plenum.core.workflows import read_run


@dataclass(frozen=True)
class Leftover:
    run: str
    title: str
    git_dir: Path | None
    """None if the run does not say."""
    landed: Collection[str] = ()
    """The trees of the tasks that are on the branch."""
    scratch: bool = False
    """A review's or a routing's, where nothing is meant to be kept."""

    @property
    def folder(self) -> Path:
        return worktrees_folder() / self.run

    def worktrees(self) -> list[Path]:
        return sorted(self.folder.glob(worktree_name(self.run, "*")))

    def uncommitted(self) -> list[Path]:
        return [worktree for worktree in self.worktrees() if not self.scratch and self._holds_work(worktree)]

    def remove(self) -> None:
        git_dir = self.git_dir or self._pointed_at()
        # A repository that has moved took its records of the worktrees along, and it may be the current one.
        if not (git_dir and git_dir.is_dir()) and (here := git_line(Path.cwd(), "rev-parse", "--git-common-dir")):
            git_dir = Path(here)
        remove_worktrees(self.folder, git_dir)

    def _holds_work(self, worktree: Path) -> bool:
        """Whether it holds more than its HEAD or a task that has landed. One that git cannot read may hold anything."""
        private = self.folder / "private" / worktree.name
        try:
            index = WorktreeIndex(worktree, self._record(private), private)
            if any(index.changes()):
                return True
            return index.git("write-tree") not in (*self.landed, index.git("rev-parse", "HEAD^{tree}"))
        except (GitFailed, OSError):
            return True

    def _pointed_at(self) -> Path | None:
        for pointer in self.folder.glob("private/*/pointer"):
            return self._record(pointer.parent).parent.parent
        return None

    def _record(self, private: Path) -> Path:
        """Git's folder for that worktree. With `worktree.useRelativePaths`, it is given from the worktree."""
        pointer = os.fsdecode((private / "pointer").read_bytes()).removeprefix("gitdir: ").strip()
        return Path(os.path.normpath(self.folder / private.name / pointer))


def leftovers(store: Store) -> list[Leftover]:
    kinds = {listing.run: listing.kind for listing in store.listings()}
    found = []
    for folder in sorted(worktrees_folder().glob("*/private")):
        if kinds.get(id := folder.parent.name) == "review":
            run = read_run(store, id)
            git_dir = Path(run.workflow.state.setup.workspace.origin.git_dir)
            found.append(Leftover(id, run.started.title, git_dir, scratch=True))
        elif kinds.get(id) == "build":
            run = read_run(store, id)
            state = run.workflow.state
            landed = {change.tree for change in state.changes.values() if change.commit and not change.mends}
            found.append(Leftover(id, run.started.title, Path(state.setup.origin.git_dir), landed))
        elif kinds.get(id) == "route":
            found.append(Leftover(id, read_run(store, id).started.title, None, scratch=True))
        else:
            found.append(Leftover(id, "a run that is no longer stored", None))
    return found
