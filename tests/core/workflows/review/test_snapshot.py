"""The version under review, made into a commit."""

import subprocess
from pathlib import Path

from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.snapshot import commit_of_version
from plenum.core.workflows.review.change.target import find_target
from tests.support.repository import git, repository, write


def version_of(*words):
    return capture(find_target(words, Path.cwd())).version


def stored(commit, path):
    return subprocess.run(["git", "cat-file", "blob", f"{commit}:{path}"], capture_output=True, check=True).stdout


def test_uncommitted_work_becomes_a_commit_with_its_own_bytes_and_nothing_else_moves():
    here = repository()
    files = {"README.md": "caf\xe9 cr\xe8me\r\n".encode("cp1252"), "logo.png": b"\x89PNG\0", "run.sh": b"true\n"}
    write(here, files | {".env": "KEY=1\n"})
    Path("run.sh").chmod(0o755)
    Path("link").symlink_to("run.sh")
    Path("shop/prices.py").unlink()
    before = Path(".git/index").read_bytes(), git(here, "for-each-ref")
    made = commit_of_version(version_of())
    assert {path: stored(made, path) for path in files} == files
    rows = git(here, "diff-tree", "-r", "HEAD", made).splitlines()
    modes = {row.split()[-1]: row.split()[1] for row in rows}
    plain = dict.fromkeys(["README.md", "logo.png"], "100644")
    assert modes == plain | {"run.sh": "100755", "link": "120000", "shop/prices.py": "000000"}
    assert made == commit_of_version(version_of())
    assert git(here, "rev-parse", f"{made}^") == git(here, "rev-parse", "HEAD")
    assert before == (Path(".git/index").read_bytes(), git(here, "for-each-ref"))


def test_each_target_takes_its_own_side_and_a_later_edit_stays_out():
    here = repository()
    write(here, {"README.md": "staged\r\n"})
    git(here, "add", "README.md")
    write(here, {"README.md": "on disk\n"})
    assert commit_of_version(version_of("HEAD")) == git(here, "rev-parse", "HEAD")
    assert stored(commit_of_version(version_of("--staged")), "README.md") == b"staged\r\n"
    version = version_of()
    write(here, {"README.md": "later\n"})
    assert stored(commit_of_version(version), "README.md") == b"on disk\n"


def test_work_before_the_first_commit_has_no_parent():
    git(".", "init", "-q")
    write(".", {"a.py": "x = 1\n"})
    assert stored(commit_of_version(version_of()), "a.py") == b"x = 1\n"
