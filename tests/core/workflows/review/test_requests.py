"""Pull and merge requests, fetched from repositories on this machine."""

import os
from pathlib import Path

import pytest

from plenum.core.errors import BadInput, CannotRun
from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.target import find_target
from tests.support.builds import program
from tests.support.repository import commit, git, repository


@pytest.fixture
def forge(tmp_path):
    """Its `stable` and `main` have both moved since the clone, and a request's commit is on no branch."""
    forge = repository(tmp_path / "forge", {"a.py": "a = 1\n"})
    git(".", "clone", "-q", "forge", "clone")
    commit(forge, {"later.py": "x = 1\n"})
    git(forge, "checkout", "-q", "-b", "stable")
    commit(forge, {"stable.py": "x = 2\n"})
    git(forge, "checkout", "-q", "main")
    os.chdir("clone")
    return forge


def offer(forge, ref, base="main", file="asked.py"):
    git(forge, "checkout", "-q", "--detach", base)
    commit(forge, {file: "y = 1\n"})
    git(forge, "update-ref", ref, commit(forge, {file: "y = 2\n"}))
    git(forge, "checkout", "-q", "main")


def reviewed(*words):
    change = capture(find_target(words, Path.cwd()))
    return change.what, [file.path for file in change.files]


def test_a_request_is_reviewed_against_the_remote_and_nothing_here_moves(forge):
    refs = {"#1": "refs/pull/1/head", "!2": "refs/merge-requests/2/head", "#3": "refs/pull-requests/3/from"}
    before = git(".", "for-each-ref"), git(".", "status", "--porcelain")
    git(forge, "tag", "v1")
    for typed, ref in refs.items():
        offer(forge, ref)
        assert reviewed(typed) == (f"{typed} against origin/main", ["asked.py"])
    assert before == (git(".", "for-each-ref"), git(".", "status", "--porcelain"))
    assert not Path(".git/FETCH_HEAD").exists()
    git(forge, "merge", "-q", "--no-ff", "-m", "Merge", "refs/pull/1/head")
    assert reviewed("#1")[1] == ["asked.py"]
    assert reviewed("#1", "main") == ("#1 against main", ["asked.py", "later.py"])
    with pytest.raises(BadInput, match="Put its base after it"):
        reviewed("main..#1")


def test_the_trial_merge_tells_which_branch_a_request_is_for(forge):
    offer(forge, "refs/pull/1/head", "stable")
    merge = git(forge, "commit-tree", "-m", "Try", "-p", "stable", "-p", "refs/pull/1/head", "refs/pull/1/head^{tree}")
    git(forge, "update-ref", "refs/pull/1/merge", merge)
    git(forge, "update-ref", "refs/pull/2/merge", merge)
    assert reviewed("#1")[1] == reviewed("#2")[1] == ["asked.py"]


def test_upstream_comes_first_if_it_has_the_number(forge):
    git(".", "clone", "-q", "--bare", forge, "../upstream")
    offer(forge, "refs/pull/1/head")
    offer(forge, "refs/pull/2/head", file="other.py")
    git(forge, "push", "-q", "../upstream", "refs/pull/2/head:refs/pull/1/head")
    git(".", "remote", "add", "upstream", "../upstream")
    assert reviewed("#1") == ("#1 against upstream/main", ["other.py"])
    assert reviewed("#2")[0] == "#2 against origin/main"


def test_each_failure_names_its_fix(forge, claude, plenum):
    result = plenum("review", "!9")
    assert result.code == 2 and "no pull or merge request !9 on origin" in result.err
    program(forge, "refuse", "#!/bin/sh\necho 'git@forge: Permission denied (publickey).' >&2; exit 255\n")
    git(".", "config", "remote.origin.uploadpack", str(forge / "refuse"))
    with pytest.raises(CannotRun, match=r"wants you to sign in.*git ls-remote origin"):
        reviewed("#9")
    git(".", "remote", "remove", "origin")
    with pytest.raises(BadInput, match="git remote add origin"):
        reviewed("#9")
