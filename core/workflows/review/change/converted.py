"""Files on disk that git would store differently, read as it would store them."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.repository.filters import CIPHERTEXT, attribute, encrypts
from plenum.core.repository.git import GitFailed, git
from plenum.core.repository.strict_git import Git


def as_stored(root: Path, paths: Collection[str]) -> dict[str, bytes]:
    """Only those with a filter, a keyword or an encoding of their own, which would else differ from every commit.

    A file that is to be encrypted is not opened, and stands as the mark that ciphertext begins with.
    """
    drivers, *others = (attribute(Git(root), name, paths) for name in ("filter", "ident", "working-tree-encoding"))
    stored = {path: CIPHERTEXT for path, driver in drivers.items() if encrypts(driver)}
    wanted = {path for each in (drivers, *others) for path in each if path not in stored and drivers.get(path) != "lfs"}
    if not wanted:
        return stored
    with TemporaryDirectory(prefix="plenum-objects-") as folder:
        aside = {"GIT_OBJECT_DIRECTORY": folder}
        for path in wanted:
            try:
                blob = Git(root)("hash-object", "-w", "--", path, env=aside)
                stored[path] = git(root, "cat-file", "blob", blob, env=aside)
            except GitFailed:
                continue  # It is reviewed as it is on disk.
    return stored
