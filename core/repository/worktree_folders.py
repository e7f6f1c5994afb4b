"""Where a run keeps its worktrees, and how they go."""

import contextlib
import os
import shutil
import stat
from pathlib import Path

from plenum.core.settings.places import data_folder

GIT_SETTINGS = "gitconfig"
"""In a support folder: settings for git in that worktree, and in no repository that a test makes."""


def worktrees_folder() -> Path:
    return Path(os.path.realpath(data_folder())) / "worktrees"


def worktree_name(run: str, which: str) -> str:
    """Git names its record of a worktree after the folder, so the run's id tells ours from the user's."""
    return f"plenum-{run}-{which}"


def support_folder(temp: Path) -> Path:
    """For Plenum's files, which the commands that have this temp folder can read and not write."""
    return temp.with_name(f"{temp.name}.support")


def remove_worktrees(folder: Path, git_dir: Path | None) -> None:
    """Only those in this run's folder. `git worktree prune` would also drop the user's, if their disk is away."""
    if git_dir:
        for record in git_dir.glob(f"worktrees/{worktree_name(folder.name, '*')}"):
            remove(record)
        with contextlib.suppress(OSError):
            (git_dir / "worktrees").rmdir()
    remove(folder)


def remove(path: Path) -> None:
    """A file, a link or a folder, if it is there. Some package managers make their folders read-only."""
    if path.is_symlink() or not path.is_dir():
        return path.unlink(missing_ok=True)
    try:
        shutil.rmtree(path)
    except PermissionError:
        path.chmod(stat.S_IRWXU)
        for parent, folders, _ in os.walk(path):
            for folder in (Path(parent, name) for name in folders):
                if not folder.is_symlink():
                    folder.chmod(stat.S_IRWXU)
        shutil.rmtree(path)
