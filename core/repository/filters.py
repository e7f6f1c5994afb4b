"""What git does to a file between a commit and the disk: line ends, encodings, keywords and filters."""

import contextlib
import filecmp
import os
import re
import stat
from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.errors import CannotRun
from plenum.core.repository.git import GitFailed
from plenum.core.repository.strict_git import Git, separated

CIPHERTEXT = b"\0GITCRYPT\0"
"""How a file that git-crypt has encrypted begins."""
_ENCRYPTING = re.compile(r"crypt|sops", re.IGNORECASE)


def attribute(git: Git, name: str, paths: Iterable[str], cached: bool = False) -> dict[str, str]:
    """Its value for each path that has one."""
    if not (asked := separated(f"./{path}" for path in paths)):
        return {}
    fields = git("check-attr", *["--cached"] * cached, "-z", "--stdin", name, stdin=asked).split("\0")
    values = zip(fields[::3], fields[2::3], strict=False)
    return {path.removeprefix("./"): value for path, value in values if value not in ("unspecified", "unset")}


def encrypts(driver: str | None) -> bool:
    return bool(driver and _ENCRYPTING.search(driver))


def why_unusable(git: Git, driver: str) -> str | None:
    """Git passes over a filter that is not set up, and would commit a secret in the clear or a large file whole."""
    if not (encrypts(driver) or driver == "lfs"):
        return None
    if any(git("config", "--get", f"filter.{driver}.{key}", ok=(0, 1)) for key in ("clean", "process")):
        return None
    if driver == "lfs":
        return "Git LFS is not set up here. Install it and run: git lfs install"
    if driver.startswith("git-crypt"):
        return "git-crypt is locked here. Unlock it with: git-crypt unlock"
    return f'the filter "{driver}" that encrypts is not set up here. Unlock the repository'


def without_downloads(git_dir: Path) -> tuple[str, ...]:
    """Options that make Git LFS use the content on this machine, and leave a pointer where there is none."""
    settings = (f"lfs.url={git_dir.absolute().as_uri()}", "lfs.skipDownloadErrors=true", "lfs.transfer.maxRetries=1")
    return tuple(word for setting in settings for word in ("-c", setting))


def untouched(git: Git, root: Path, paths: Collection[str]) -> set[str]:
    """Those of the files that git calls modified which are just as a checkout would write them.

    A file that was committed before its attributes changed would be stored differently today, so git never stops
    calling it modified.
    """
    files = [path for path in paths if os.path.realpath(root / path) == str(Path(os.path.realpath(root), path))]
    if not (files := [path for path in files if (root / path).is_file()]):
        return set()
    with TemporaryDirectory(prefix="plenum-") as folder:
        # Whatever it cannot write counts as changed.
        with contextlib.suppress(GitFailed):
            git("checkout-index", f"--prefix={folder}/", "-z", "--stdin", stdin=separated(files))
        same = {path for path in files if _same_bytes(root / path, Path(folder, path))}
        if same and git("config", "--bool", "core.fileMode", ok=(0, 1)) != "false":
            return {path for path in same if _executable(root / path) == _executable(Path(folder, path))}
        return same


def explained(error: GitFailed) -> CannotRun:
    """A failure to read or check out files, with its fix if the cause is a filter or a missing object."""
    said = " ".join(error.said.split())[-400:]
    if "git-crypt" in error.said:
        fix = "git-crypt cannot decrypt this repository. Check that it is installed, and run: git-crypt unlock"
    elif re.search(r"git[- ]lfs|filter '?lfs", error.said):
        fix = "Git LFS is set up for this repository, but does not run. Install git-lfs, then try again."
    elif re.search(r"(smudge|clean|external) filter", error.said):
        fix = "A filter that .gitattributes names does not run. Install or mend it: git config --get-regexp ^filter"
    elif re.search(r"promisor|no answer in", error.said):
        fix = "This partial clone lacks files, and cannot reach its remote. Run: git fetch --refetch --no-filter"
    elif re.search(r"unable to read (sha1 file|tree)|is corrupt|bad object", error.said):
        fix = "This repository has lost some of its objects. See which with: git fsck. A new clone has them all."
    else:
        return error
    return CannotRun(f"{fix}\nGit said: {said}")


def _same_bytes(one: Path, other: Path) -> bool:
    try:
        return not other.is_symlink() and filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False


def _executable(file: Path) -> bool:
    return bool(file.stat().st_mode & stat.S_IXUSR)
