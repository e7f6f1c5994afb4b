"""A worktree, its commits and their review, in repositories that are set up in other ways than the usual."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from plenum.core.errors import CannotRun
from plenum.core.repository.branches import Repository, find_origin
from plenum.core.repository.worktree import Worktree
from plenum.core.repository.worktree_folders import worktrees_folder
from plenum.core.repository.worktree_index import Unfit
from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.snapshot import commit_of_version
from plenum.core.workflows.review.change.target import find_target
from tests.support.repository import commit, git, repository, write

FILES = {"own/a.txt": "a = 1\n", "own/old.bat": "one\r\ntwo\r\n", "other/old.bat": "one\r\ntwo\r\n"}
AT = "@1700000000 +0000"


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def late_attributes(line, **config):
    repository(files=FILES)
    for name, value in config.items():
        git(".", "config", name.replace("_", "."), value)
    commit(".", {".gitattributes": f"{line}\n"})


def late_lfs():
    need("git-lfs")
    late_attributes("*.bat filter=lfs -text", filter_lfs_process="git-lfs filter-process", filter_lfs_required="true")


def made_with(option):
    if subprocess.run(["git", "init", "-q", "-b", "main", option], capture_output=True, check=False).returncode:
        pytest.skip(f"this git has no {option}")
    commit(".", FILES)


def bare_with_sparse_worktree():
    repository("source", FILES)
    git(".", "clone", "-q", "--bare", "source", "bare")
    git("bare", "worktree", "add", "-q", "../linked", "main")
    os.chdir("linked")
    git(".", "sparse-checkout", "set", "--sparse-index", "other")


KINDS = {
    "late eol": lambda: late_attributes("*.bat text eol=crlf"),
    "late filter": lambda: late_attributes("*.bat filter=up", filter_up_clean="tr a-z A-Z"),
    "late lfs": late_lfs,
    "reftable": lambda: made_with("--ref-format=reftable"),
    "sha256": lambda: made_with("--object-format=sha256"),
    "bare and sparse": bare_with_sparse_worktree,
}


def worktree():
    repo = Repository(find_origin(Path.cwd()))
    made = Worktree(repo, worktrees_folder() / "run", "plenum-run-one")
    made.create(repo.origin.commit)
    return repo, made


def settled(repo, made):
    return made.settle(repo.origin.commit, lambda path: not path.startswith("other/"))


def landed(repo, tree):
    repo.point("plenum/run", repo.commit(tree, repo.origin.commit, "Work", AT))
    return capture(find_target(["plenum/run"], Path.cwd()))


def touch(folder):
    for file in Path(folder).glob("*/old.bat"):
        os.utime(file, (1, 1))


@pytest.mark.parametrize("kind", KINDS)
def test_only_what_was_changed_is_committed_and_reviewed(kind):
    KINDS[kind]()
    touch(".")
    repo, made = worktree()
    assert not repo.origin.uncommitted
    touch(made.path)
    write(made.path, {"own/a.txt": "a = 2\n"})
    result = settled(repo, made)
    assert (result.kept, result.undone) == (["own/a.txt"], [])
    assert [file.path for file in landed(repo, result.tree).files] == ["own/a.txt"]
    write(made.path, {"other/old.bat": "stray\r\n"})
    assert settled(repo, made).undone == ["other/old.bat"]
    write(".", {"new.txt": "new\n"})
    snapshot = commit_of_version(capture(find_target([], Path.cwd())).version)
    assert git(".", "diff-tree", "-r", "--name-only", "HEAD", snapshot) == "new.txt"


def test_git_crypt_files_are_committed_as_ciphertext_or_not_at_all():
    need("git-crypt")
    late_attributes("vault/** filter=git-crypt")
    subprocess.run(["git-crypt", "init"], check=True, capture_output=True)
    commit(".", {"vault/a.txt": "hidden one\n"})
    repo, made = worktree()
    assert (made.path / "vault/a.txt").read_text(encoding="utf-8") == "hidden one\n"
    write(made.path, {"vault/b.txt": "hidden two\n", "own/a.txt": "a = 2\n"})
    tree = settled(repo, made).tree
    assert "encrypted" in landed(repo, tree).skipped[0].why
    for change in (lambda: (made.path / "vault/a.txt").rename(made.path / "a"), (made.path / ".gitattributes").unlink):
        change()
        with pytest.raises(Unfit, match="encrypted"):
            settled(repo, made)
        made.holds = None
        made.restore(repo.origin.commit, tree)
    made.mark_ready()
    assert made.ready
    subprocess.run(["git-crypt", "lock"], check=True, capture_output=True)
    assert not made.ready
    repo, made = worktree()
    assert "git-crypt unlock" in repo.origin.notices[0]
    write(made.path, {"vault/c.txt": "hidden three\n"})
    with pytest.raises(Unfit, match="git-crypt unlock"):
        settled(repo, made)
    objects = subprocess.run(["git", "cat-file", "--batch", "--batch-all-objects"], capture_output=True, check=True)
    assert b"hidden" not in objects.stdout and objects.stdout.count(b"\0GITCRYPT\0") == 2


def test_submodules_come_from_the_checkout_and_no_change_to_them_lasts(tmp_path):
    local = ("-c", "protocol.file.allow=always", "submodule")
    repository("deep", {"d.txt": "deep\n"})
    for name, inner in ("lib", ["deep"]), ("main", ["lib", "deep"]):
        repository(name, FILES)
        for each in inner:
            git(name, *local, "add", "-q", f"../{each}", f"libs/{each}")
        git(name, "commit", "-qm", "Add")
    os.chdir("main")
    git(".", *local, "update", "--init", "--recursive")
    git(".", "submodule", "deinit", "-f", "libs/deep")
    commit("libs/lib", {"own/a.txt": "not pinned\n"})
    repo, made = worktree()
    assert "libs/deep will fail" in repo.origin.notices[0] and not any((made.path / "libs/deep").iterdir())
    write(lib := made.path / "libs/lib", {"built": ""})
    made.holds = None
    made.mark_ready()
    write(lib, {"own/a.txt": "changed", "libs/deep/d.txt": "changed", "new": ""})
    result = settled(repo, made)
    assert (result.kept, result.undone) == ([], ["libs/lib/new", "libs/lib/own/a.txt", "libs/lib/libs/deep/d.txt"])
    assert [(lib / name).read_bytes() for name in ("own/a.txt", "libs/deep/d.txt", "built")] == [
        b"a = 1\n",
        b"deep\n",
        b"",
    ]
    shutil.rmtree(lib)
    write(tmp_path, {"mine/file": ""})
    lib.symlink_to(tmp_path / "mine")
    assert settled(repo, made).undone[0] == "libs/lib"
    assert (lib / "libs/deep/d.txt").exists() and [each.name for each in (tmp_path / "mine").iterdir()] == ["file"]
    assert git("libs/lib", "status", "--porcelain") == ""


def test_a_partial_clone_fetches_with_no_terminal_to_ask_on(tmp_path, monkeypatch):
    git(repository("source", FILES), "config", "uploadpack.allowFilter", "true")
    git(".", "clone", "-q", "--filter=blob:none", "--sparse", (tmp_path / "source").as_uri(), "clone")
    os.chdir("clone")
    git(".", "remote", "set-url", "origin", "git.invalid:source")
    write(tmp_path, {"ssh.py": f"import os, sys; sys.exit(f'Can ask: {{os.getsid(0) == {os.getsid(0)}}}')"})
    monkeypatch.setenv("GIT_SSH_COMMAND", shlex.join([sys.executable, str(tmp_path / "ssh.py")]))
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    with pytest.raises(CannotRun, match=r"(?s)cannot reach its remote.*Can ask: False"):
        worktree()


def test_a_lost_object_is_named_with_the_fix():
    blob = git(repository(files=FILES), "rev-parse", "HEAD:own/a.txt")
    Path(".git/objects", blob[:2], blob[2:]).unlink()
    with pytest.raises(CannotRun, match="git fsck"):
        worktree()


def test_a_required_filter_that_does_not_run_is_named():
    late_attributes("*.txt filter=gone", filter_gone_smudge="false", filter_gone_clean="cat", filter_gone_required="1")
    with pytest.raises(CannotRun, match=r"A filter that \.gitattributes names does not run"):
        worktree()


@pytest.fixture(params=["ssh", "openpgp"])
def key(request, monkeypatch):
    """Makes one, and has the repository sign with it. gpg's socket needs a short path."""
    need("ssh-keygen" if request.param == "ssh" else "gpg")
    repository(files=FILES)
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("GNUPGHOME", home)
        monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
        Path(home, "gpg-agent.conf").write_text("s2k-count 65536\n", encoding="utf-8")

        def make(name, passphrase):
            if request.param == "ssh":
                words = ["ssh-keygen", "-t", "ecdsa", "-a", "1", "-N", passphrase, "-f", name := f"{home}/{name}"]
            else:
                words = ["gpg", "--batch", "--passphrase", passphrase, "--quick-generate-key", name, "ed25519"]
            subprocess.run(words, check=True, capture_output=True)
            for setting in ("commit.gpgsign", "true"), ("gpg.format", request.param), ("user.signingkey", name):
                git(".", "config", *setting)

        yield make
        if request.param == "openpgp":
            subprocess.run(["gpgconf", "--kill", "gpg-agent"], check=True)


def test_a_commit_is_signed_once_and_a_locked_key_stops_the_branch_from_starting(key):
    key("open", "")
    repo = Repository(find_origin(Path.cwd()))
    start = repo.origin.commit
    repo.point("plenum/run", signed := repo.commit(start, start, "Work", AT))
    assert "\ngpgsig " in git(".", "cat-file", "commit", signed)
    key("locked", "a passphrase")
    assert repo.commit(start, start, "Work", AT) == signed
    with pytest.raises(CannotRun, match=r"(?s)could not sign without asking.*commit\.gpgsign false"):
        repo.point("plenum/next", start)
