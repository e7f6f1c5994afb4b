import itertools
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.repository.files import Refused, Tree
from plenum.core.repository.grep import ANY_OTHER
from plenum.core.teamwork.tools import reading
from plenum.core.teamwork.tools.literals import matcher, required
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.version import VersionTree
from tests.support.repository import FILES, commit, git, repository, write

KEY = "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n"
PRICES = FILES["shop/prices.py"]


def use(tool, tree, **given):
    defaults = {"path": None, "line": None, "ignore_case": False, "limit": 10_000}
    return getattr(reading, tool)(tree, defaults | given)["text"]


def version(root, head, **texts):
    return VersionTree(Version(root=str(root.resolve()), commit=head, texts=texts))


@pytest.mark.parametrize("where", ["checkout", "commit"])
def test_search_finds_tracked_files_in_any_encoding_and_never_a_secret(where):
    text = "Zürich 東京\r\na Needle\r\n"
    found = {f"{name}.txt": text.encode(name) for name in ("utf-16", "utf-16-be", "utf-32", "utf-8")}
    found |= {"western.txt": "café\r\na Needle\r\n".encode("cp1252"), "odd [name]*.txt": text}
    root = repository("repo", found | {".env": "a Needle", "key.txt": f"a Needle\n{KEY}", "a.bin": b"\0\1a Needle"})
    tree = Tree(root) if where == "checkout" else version(root, git(root, "rev-parse", "HEAD"))
    assert use("search", tree, pattern="a needle$", ignore_case=True).split("\n") == [
        f"{name}:2: a Needle" for name in sorted(found)
    ]
    assert use("search", tree, pattern="Needle", path="odd [name]*.txt") == "odd [name]*.txt:2: a Needle"
    with pytest.raises(Refused, match="There is no"):
        use("search", tree, pattern="Needle", path="*.txt")


def test_search_goes_by_the_disk_whatever_git_believes():
    root = repository("repo", FILES | {"lib/a.txt": "x", "assumed.txt": "x"})
    write(root, {"kept.log": "needle", "new.txt": "needle", "other.log": "needle", "assumed.txt": "needle"})
    git(root, "add", "-f", "kept.log")
    git(root, "update-index", "--assume-unchanged", "assumed.txt")
    (root / "lib").rename("outside")
    write("outside", {"a.txt": "needle"})
    (root / "lib").symlink_to("../outside")
    found = use("search", Tree(root), pattern="needle").split("\n")
    assert found == [f"{name}:1: needle" for name in ("assumed.txt", "kept.log", "new.txt")]


_PARTS = ["a", "b", "ab", "ba", ".", r"\.", r"\w", r"\b", "[ab]", "[]a]", "[[:alpha:]]", "(?i)", r"\x61", "é", "|"]
_PARTS += ["[^a]", r"\W", r"[a\]]"]
_PATTERNS = st.recursive(
    st.sampled_from(_PARTS),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        inner.map("({})".format),
        st.tuples(inner, st.sampled_from(["?", "*", "+", "{0}", "{2}", "{0,1}?", "{1,2}", "+?"])).map("".join),
    ),
    max_leaves=8,
)


@given(_PATTERNS, st.lists(st.text("abA.]é", max_size=6), min_size=20, max_size=20))
def test_no_line_that_matches_lacks_the_text_that_git_is_asked_for(pattern, lines):
    stretches, matches = required(pattern), matcher(pattern)
    short = ("".join(each) for size in range(5) for each in itertools.product("ab.", repeat=size))
    spelt = "|".join("".join(f"[{re.escape(members)}]" for members in each) for each in stretches)
    for line in filter(matches, [*lines, *short]) if matches and stretches else ():
        assert re.search(spelt, line.replace("é", ANY_OTHER))


def test_git_is_asked_for_the_longest_text_that_every_match_holds():
    assert required(r"def \w+_timeout\(") == [tuple("_timeout(")]
    assert required(r"\b(colou?r|shade)s?") == [tuple("colo"), tuple("shade")]
    assert required(r"[01]+\.[01]{2,}") == [("01", ".", "01", "01")]
    assert required(r"price|\d+") == []


@pytest.mark.parametrize("where", ["checkout", "commit"])
def test_a_pattern_with_no_plain_text_is_narrowed_by_git_and_found_in_any_encoding(where):
    lines = {
        "ascii": "12-ab-34",
        "utf-8": "１２-é東-34",
        "utf-16": "12-東京-34",
        "cp1252": "12-éü-34",
        "cp932": "12-表示-34",
    }
    files = {f"{name}.txt": f"# coding: {name}\n{line}\n".encode(name) for name, line in lines.items()}
    root = repository("repo", files | {"near.txt": "12-é-34 12-abc-34 東京\n"})
    tree = Tree(root) if where == "checkout" else version(root, git(root, "rev-parse", "HEAD"))
    pattern = r"\d\d-\w{2}-\d+"
    assert use("search", tree, pattern=pattern).split("\n") == [f"{it}.txt:2: {lines[it]}" for it in sorted(lines)]
    write(root, {"near.txt": "12-a-34 12-abc-34\n"})
    assert "near.txt" not in Tree(root).candidates("", required(pattern), False)


def test_log_and_blame_tell_of_the_version_that_is_read_and_not_of_the_checkout():
    root = repository("repo")
    dearer = commit(root, {"shop/prices.py": PRICES.replace("3", "5")}, "Raise apples\n\nThe harvest was poor.")
    commit(root, {"shop/prices.py": "gone = True\n"}, "Later work")
    git(root, "worktree", "add", "-q", "--detach", "../worktree", dearer)
    write("worktree", {"shop/prices.py": (edited := "import os\n" + PRICES.replace("3", "5"))})
    for tree in (Tree(Path("worktree")), version(root, dearer, **{"shop/prices.py": edited})):
        log = [row.split(": ")[1] for row in use("git_log", tree, path="shop/prices.py").split("\n")]
        assert log == ["Raise apples The harvest was poor.", "Start"]
        rows = use("git_blame", tree, path="shop/prices.py", end_line=3).split("\n")
        assert rows[:2] == ["[not committed]", "1\timport os"]
        assert rows[2].startswith(f"[{dearer[:10]} ") and rows[2].endswith("Test: Raise apples]")
        assert rows[4].endswith("Start]") and rows[5] == "3\t"
    assert "Later work" in use("git_log", Tree(root)) and "Raise" not in use("git_log", Tree(root / "tests"))


def test_history_gives_away_no_secret_that_is_or_was_there():
    root = repository("repo", FILES | {".env": "hunter2", "app.py": "a = 1\npassword = 'hunter2'\n"})
    commit(root, {"app.py": "a = 1\n"}, f"Drop it\n\n{KEY}")
    write(root, {"run.log": "hunter2", "new.py": "b = 2\n"})
    told = use("git_log", Tree(root)) + use("git_blame", Tree(root), path="app.py")
    assert "a = 1" in told and "hunter2" not in told and "BEGIN" not in told
    assert use("git_blame", Tree(root), path="new.py") == "[not committed]\n1\tb = 2"
    assert use("git_log", Tree(root), path="--all") == "No commit has changed --all."
    for tool, path in [("git_log", ".env"), ("git_blame", ".env"), ("git_blame", "run.log"), ("git_log", "..")]:
        with pytest.raises(Refused):
            use(tool, Tree(root), path=path)


@pytest.mark.parametrize("tool", ["git_log", "git_blame"])
def test_outside_git_there_is_said_to_be_no_history(tool):
    write("plain", FILES)
    with pytest.raises(Refused, match="no git repository"):
        use(tool, Tree(Path("plain")), path="README.md")
