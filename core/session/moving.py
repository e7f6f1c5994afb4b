"""Finds a run's folder again after it was renamed or moved, starting from where the person is."""

from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.errors import CannotRun
from plenum.core.journal.events import ChoreDone, Moved
from plenum.core.repository.files import repository_root
from plenum.core.repository.git import commit_of
from plenum.core.repository.worktree_folders import worktree_name


def inode_of(folder: Path) -> str | None:
    try:
        found = folder.stat()
    except OSError:
        return None
    return f"{found.st_dev}:{found.st_ino}"


def find_move(run: Run) -> Moved | None:
    """None if the folder is where it was, or the run has no work left. Raises `CannotRun` if it cannot go on here."""
    old, inode = Path(run.started.directory), run.started.inode
    if (found := inode_of(old)) and inode in (None, found):
        return None
    here = Path.cwd()
    # The run may have begun in a subfolder of what was moved, and the person may stand in another.
    below = [old.relative_to(parent) for parent in old.parents]
    nearby = (folder / rest for folder in (here, *here.parents) for rest in (Path(), *below))
    if inode and (same := next((folder for folder in nearby if inode_of(folder) == inode), None)):
        while old.name == same.name and old != old.parent and not old.parent.exists():
            old, same = old.parent, same.parent
        return Moved(was=str(old), now=str(same), inode=inode)
    if found:
        return None
    if root := _same_repository(run, now := repository_root(here)):
        if (directory := now / old.relative_to(root)).is_dir():
            return Moved(was=str(root), now=str(now), inode=inode_of(directory))
    elif _can_work_in(run, here):
        return Moved(was=str(old), now=str(here), inode=inode_of(here))
    if run.workflow.next() is None:
        return None
    raise CannotRun(
        f"The folder of run {run.id} is no longer at {old}, and {here} cannot be told to be the same project. "
        "Resume from where that folder is now, or move it back. The run is kept."
    )


def check_folder(run: Run) -> None:
    if not Path(run.started.directory).is_dir():
        raise CannotRun(
            f"The folder of run {run.id} is no longer at {run.started.directory}. Resume from where it is now."
        )


def _can_work_in(run: Run, here: Path) -> bool:
    """Any folder will do for documents, but seats must not be set to read one that may be another project."""
    setup = run.started.setup
    if "origin" in setup or "change" in setup:
        return False
    if not (root := setup.get("root") or setup.get("repository")) and run.workflow.next():
        return True
    # A run that has ended is claimed only by a folder that holds what it wrote.
    written = [here / path for path in map(run.path_of, run.documents) if path]
    if not root or (written and not run.workflow.next()):
        return all(file.is_file() for file in written)
    results = (entry.event.result for entry in run.standing if isinstance(entry.event, ChoreDone))
    read = [here / root / result["file"] for result in results if isinstance(result.get("file"), str)]
    return bool(read) and (here / root / ".git").exists() and all(file.is_file() for file in read)


def _same_repository(run: Run, now: Path) -> Path | None:
    """The old root, if the repository at `now` holds what the run needs of it."""
    setup = run.started.setup
    if origin := setup.get("origin"):
        root, same = origin["root"], any(now.glob(f".git/worktrees/{worktree_name(run.id, '*')}"))
    elif version := setup.get("change", {}).get("version"):
        root, same = version["root"], bool(version["commit"] and commit_of(now, version["commit"]))
    else:
        return None
    return Path(root) if same and Path(run.started.directory).is_relative_to(root) else None
