"""Plenum's own index of a worktree: what has changed on disk, and what may be taken in."""

import contextlib
import os
import posixpath
import stat
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.repository.filters import attribute, encrypts, untouched, why_unusable, without_downloads
from plenum.core.repository.git import GitFailed
from plenum.core.repository.strict_git import Git, separated


class Unfit(GitFailed):
    """Git would store a file otherwise than the repository means it to."""

    def __init__(self, why: str) -> None:
        super().__init__("update-index", why)


class WorktreeIndex:
    def __init__(self, path: Path, admin: Path, private: Path) -> None:
        self._path, self._admin, self._private = path, admin, private
        self.file, self.excludes = private / "index", private / "excludes"

    @cached_property
    def git(self) -> Git:
        settings = {"core.excludesFile": self.excludes, **self._disk}
        return Git(
            self._path,
            *(f"--git-dir={self._admin}", f"--work-tree={self._path}", *without_downloads(self._admin.parent.parent)),
            *(word for name, value in settings.items() for word in ("-c", f"{name}={value}")),
            GIT_INDEX_FILE=str(self.file),
        )

    def changes(self) -> tuple[list[str], list[str]]:
        """The new files, and those that were changed or removed."""
        rows = self.git.listed("ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard")
        changed = [row[2:] for row in rows if row[0] != "?"]
        same = untouched(self.git, self._path, changed)
        if changed and self._disk["core.ignoreCase"]:
            # Two names that differ only in case are one file on this disk, so one of them always looks changed.
            names = Counter(path.casefold() for path in self.git.listed("ls-files", "-z"))
            same |= {path for path in changed if names[path.casefold()] > 1}
        return [row[2:] for row in rows if row[0] == "?"], [path for path in changed if path not in same]

    def take_in(self, gone: Collection[str], there: Collection[str]) -> str:
        """The new tree. Raises `Unfit` before any content is stored."""
        rules_change = any(posixpath.basename(path) == ".gitattributes" for path in (*gone, *there))
        watched = self.git.listed("ls-files", "-z") if rules_change else gone
        was = attribute(self.git, "filter", watched, cached=True)
        secret = [path for path, driver in was.items() if encrypts(driver)]
        # What is gone goes first, since a file may have taken the place of a folder.
        if gone:
            self.git("update-index", "--force-remove", "-z", "--stdin", stdin=separated(gone))
        drivers = attribute(self.git, "filter", {*there, *secret})
        for path in secret:
            if path not in gone and not encrypts(drivers.get(path)):
                raise Unfit(f"{path} would no longer be encrypted. Leave its line in .gitattributes as it is")
            if path in gone and (bare := next((each for each in there if not encrypts(drivers.get(each))), None)):
                raise Unfit(f"{path} is encrypted and {bare} is not, so one step may not remove it and write the other")
        used = {drivers[path]: path for path in there if path in drivers}
        for driver, path in used.items():
            if why := why_unusable(self.git, driver):
                raise Unfit(f"{path} needs a filter, and {why}")
        if there:
            required = [word for name in used if encrypts(name) for word in ("-c", f"filter.{name}.required=true")]
            self.git(*required, "update-index", "--add", "--replace", "-z", "--stdin", stdin=separated(there))
        return self.git("write-tree")

    @cached_property
    def _disk(self) -> dict[str, bool]:
        """What this disk can hold. The repository's config describes the one that the user's checkout is on."""
        with TemporaryDirectory(dir=self._private) as folder:
            file, link = Path(folder, "file"), Path(folder, "link")
            file.touch(0o600)
            plain = not file.stat().st_mode & stat.S_IXUSR
            with contextlib.suppress(OSError):
                file.chmod(0o700)
            with contextlib.suppress(OSError):
                link.symlink_to("file")
            return {
                "core.fileMode": plain and bool(file.stat().st_mode & stat.S_IXUSR),
                "core.symlinks": link.is_symlink(),
                "core.ignoreCase": os.path.lexists(Path(folder, "FILE")),
            }
