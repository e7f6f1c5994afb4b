"""What is under review, read from real git repositories."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.repository.files import Refused
from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.hunks import file_changes
from plenum.core.workflows.review.change.target import find_target
from plenum.core.workflows.review.change.version import VersionTree
from plenum.core.workflows.review.pieces import PIECE, pieces_of, rendered
from tests.support.repository import FILES, commit, git, repository, write
from tests.support.reviews import ORDERS, feature


def change_of(*words):
    return capture(find_target(words, Path.cwd()))


def statuses(*words):
    return {file.path: file.status for file in change_of(*words).files}


def test_the_default_is_the_branch_with_its_uncommitted_and_untracked_files():
    here = feature()
    git(here, "checkout", "-q", "main")
    commit(here, {"later.py": "x = 1\n"})
    git(here, "checkout", "-q", "feature")
    write(here, {"README.md": "# Changed\n", "new/untracked.py": "y = 2\n", "build/ignored.py": "z = 3\n"})
    assert statuses() == {"README.md": "modified", "new/untracked.py": "added", "shop/orders.py": "added"}
    assert (change_of().what, change_of().subjects) == ("feature against main", ("Add orders",))
    assert statuses("main..feature") == statuses("main...") == statuses("HEAD") == {"shop/orders.py": "added"}


def test_a_trunk_is_reviewed_against_what_was_pushed():
    repository("origin")
    git(".", "clone", "-q", "origin", "clone")
    commit("clone", {"unpushed.py": "x = 1\n"})
    os.chdir("clone/shop")
    assert (change_of().what, statuses()) == ("main against origin/main", {"unpushed.py": "added"})


def test_a_branch_is_all_its_commits_and_any_other_revision_is_one():
    here = feature()
    commit(here, {"second.py": "x = 1\n"})
    git(here, "checkout", "-q", "main")
    assert set(statuses("feature")) == {"shop/orders.py", "second.py"}
    assert set(statuses("feature~1")) == set(statuses(":/Add orders")) == {"shop/orders.py"}
    assert set(statuses("feature", "second.py")) == {"second.py"}
    assert set(statuses("main")) == set(FILES)


def test_staged_is_the_index_and_not_the_files():
    write(here := repository(), {"a.py": "staged = 1\n"})
    git(here, "add", "a.py")
    write(here, {"a.py": "edited = 2\n", "README.md": "edited\n"})
    change = change_of("--staged")
    assert [file.hunks[0].lines for file in change.files] == [("+staged = 1",)]
    assert VersionTree(change.version).text("README.md") == FILES["README.md"]


def test_a_repository_with_no_commit_can_be_reviewed():
    git(".", "init", "-q")
    write(".", {"a.py": "x = 1\n"})
    assert statuses() == {"a.py": "added"}


def test_paths_are_reviewed_whole_from_any_folder():
    repository()
    os.chdir("shop")
    assert statuses("prices.py", "../tests") == {"shop/prices.py": "whole", "tests/test_basket.py": "whole"}
    assert set(statuses("..")) == set(FILES)


def test_renames_deletions_modes_encodings_and_odd_names():
    here = feature()
    git(here, "mv", "shop/basket.py", "shop/cart.py")
    Path("README.md").unlink()
    Path("shop/prices.py").chmod(0o755)
    odd = ['-rf "a b".py', "new\nline.py", "Zürich 東京.py", ":(top)*.py", os.fsdecode(b"\xff.py")]
    write(here, {name: f"x = {number}\n" for number, name in enumerate(odd)})
    write(here, {"wide.cs": "// Zürich\r\nint x;\r\n".encode("utf-16"), "feed.js": "a = '\u2028'\nb = 1\n"})
    files = {file.path: file for file in change_of().files}
    assert (files["shop/cart.py"].was, files["shop/cart.py"].hunks) == ("shop/basket.py", ())
    assert (files["README.md"].status, files["shop/prices.py"].note) == ("deleted", "now executable")
    assert {*odd[:-1], "\\xff.py"} < files.keys()
    assert files["wide.cs"].hunks[0].lines == ("+// Zürich", "+int x;")
    assert files["feed.js"].hunks[0].rows()[-1] == ("+", 2, "b = 1")


def test_secrets_binaries_links_and_huge_files_are_listed_and_never_kept(tmp_path_factory):
    here = repository(files=FILES | {"prod.env": "TOKEN=hunter2\n"})
    outside = tmp_path_factory.mktemp("outside") / "notes"
    outside.write_text("hunter2", encoding="utf-8")
    Path("link").symlink_to(outside)
    git(here, "mv", "prod.env", "settings.txt")
    key = "-----BEGIN PRIVATE KEY-----\nhunter2\n"
    write(
        here,
        {".env": "A=hunter2\n", "key.txt": key, "logo.png": b"\x89PNG\0", "big.py": "x\n" * 600_000, "a.py": "x\n"},
    )
    change = change_of()
    assert "hunter2" not in change.model_dump_json()
    assert {each.path: each.why for each in change.skipped} == {
        ".env": "may hold secrets",
        "big.py": "larger than 1 MB",
        "key.txt": "may hold secrets",
        "link": "a symbolic link",
        "logo.png": "binary",
        "prod.env": "deleted; may hold secrets",
        "settings.txt": "may hold secrets",
    }
    assert [each.path for each in change.skipped if each.reviewable] == ["big.py"]
    for path, why in {".env": "secrets", "settings.txt": "secrets", "link": "link", str(outside): "outside"}.items():
        with pytest.raises(Refused, match=why):
            VersionTree(change.version).read(path)


def test_the_users_git_setup_neither_bends_the_diff_nor_is_touched(monkeypatch):
    here = feature()
    write(here, {"shop/orders.py": ORDERS + "x = 1\n"})
    plain = change_of().files
    settings = {"diff.external": "touch ran", "color.ui": "always", "diff.noprefix": "true", "diff.context": "0"}
    for name, value in (settings | {"status.showUntrackedFiles": "no", "diff.suppressBlankEmpty": "true"}).items():
        git(here, "config", name, value)
    write(here, {".git/info/attributes": "* -diff\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(here / ".git/config"))
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", "touch ran")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    os.utime("README.md", (1, 1))
    before = {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
    assert change_of().files == plain
    assert {path: path.read_bytes() for path in here.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "nothing to review"),
        (("--staged",), "git add"),
        (("mian",), "Did you mean main?"),
        (("main..nope",), '"nope"'),
        (("--output=made",), "no revision or path"),
        (("main..--output=made",), "no revision or path"),
        (("HEAD:README.md",), "no revision or path"),
        (("",), "no revision or path"),
        (("--staged", "main"), "second revision"),
        (("README.md", "gone.py"), "no such file"),
        (("..",), "outside the repository"),
    ],
)
def test_what_cannot_be_reviewed_is_refused_plainly(words, said):
    repository()
    with pytest.raises(BadInput, match=said):
        change_of(*words)
    assert not Path("made").exists()


def test_a_shallow_clone_is_not_taken_for_a_first_commit():
    origin = feature("origin").resolve()
    git(".", "clone", "-q", "--depth", "1", origin.as_uri(), "clone")
    os.chdir("clone")
    with pytest.raises(BadInput, match="--unshallow"):
        change_of("HEAD")


LINES = st.lists(st.sampled_from(["a", "b", "", "-- x", "++ y", "@@ -1 +1 @@", "diff --git a/old/0 b/new/0", "\\ z"]))


@settings(max_examples=30)
@given(LINES, LINES)
def test_every_row_of_a_diff_has_its_true_line_number(old, new):
    changes = file_changes({"f": "".join(f"{line}\n" for line in old)}, {"f": "".join(f"{line}\n" for line in new)})
    rows = [row for change in changes for hunk in change.hunks for row in hunk.rows()]
    assert all(new[number - 1] == text for mark, number, text in rows if mark != "-")
    assert sum({"+": 1, "-": -1, " ": 0}[mark] for mark, _, _ in rows) == len(new) - len(old)


def test_pieces_are_small_and_lose_nothing_even_of_one_long_line():
    write(repository(), {"min.js": "q" * 9_000 + "\n", "long.py": "z = 1\n" * 900})
    pieces = pieces_of(change_of())
    assert max(len(piece.text) for piece in pieces) <= PIECE
    assert (rendered(pieces).count("q"), rendered(pieces).count("z = 1")) == (9_000, 900)
