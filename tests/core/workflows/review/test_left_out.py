"""What a review leaves out is said, and what it should have read and did not is never a yes."""

import hashlib
import os
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.evidence import load_evidence
from plenum.core.repository.files import Refused, Tree
from tests.core.workflows.review.test_change import change_of, statuses
from tests.support.repository import commit, git, repository, write
from tests.support.reviews import INJECTION, ORDERS, feature, reviewing

HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
BODY = "Zk3Qm9XvB2nLp7RtY4cWd8HsJ1fGa6UeK5oNi0TyVb+Mx/CqEr9SzPw3DhAj7LuO"


def left_out(*words):
    return {each.path: each for each in change_of(*words).skipped}


@pytest.mark.parametrize("how", ["--depth=2", "--single-branch"])
@pytest.mark.parametrize("checked_out", ["main", "feature"])
def test_a_clone_that_lacks_the_base_is_refused_with_a_fix_that_works(how, checked_out):
    origin = feature("origin")
    commit(origin, {"b.py": "b = 1\n"})
    commit(origin, {"c.py": "c = 1\n"})
    git(origin, "checkout", "-q", checked_out)
    git(".", "clone", "-q", how, "-b", "feature", origin.resolve().as_uri(), "clone")
    os.chdir("clone")
    with pytest.raises(BadInput, match=r"git remote set-branches origin '\*' && git fetch"):
        change_of("feature")
    assert set(statuses("HEAD")) == {"c.py"}
    git(".", "remote", "set-branches", "origin", "*")
    git(".", "fetch", "-q", *["--unshallow"] * (how == "--depth=2"))
    assert set(statuses("feature")) == {"shop/orders.py", "b.py", "c.py"}


def test_a_sparse_clone_is_read_whole_and_a_partial_one_lists_what_it_cannot_fetch():
    origin = feature("origin")
    commit(origin, {"top.py": "x = 1\n"})
    git(origin, "checkout", "-q", "main")
    git(origin, "config", "uploadpack.allowFilter", "true")
    for name, *how in (["sparse"], ["partial", "--filter=blob:none"]):
        git(".", "clone", "-q", "--sparse", *how, "-b", "feature", origin.resolve().as_uri(), name)
    origin.rename("away")
    os.chdir("sparse")
    assert set(statuses()) == {"shop/orders.py", "top.py"}
    os.chdir("../partial")
    assert (lost := left_out()["shop/orders.py"]).reviewable and "git fetch" in lost.why


def test_an_lfs_file_is_read_if_it_is_here_and_otherwise_the_review_is_incomplete(claude, plenum):
    digest = hashlib.sha256(ORDERS.encode()).hexdigest()
    commit(feature(), {"q.py": f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 9\n"})
    claude.answer = reviewing()
    done = plenum("review", "--json")
    assert (done.code, done.json["status"]) == (3, "incomplete") and "git lfs pull" in done.err
    write(".", {f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}": ORDERS})
    assert change_of().version.texts["q.py"] == ORDERS


def test_a_submodule_that_changed_is_text_that_nobody_reviewed():
    feature()
    repository("lib")
    assert left_out()["lib"].reviewable and not left_out(":!lib")


def test_a_mention_of_a_keys_header_is_read_and_a_key_is_not():
    keys = {"a.py": f'KEY = "{HEADER}\\n{BODY}"\n', "b.py": f'H = "{HEADER}"\nB = "{BODY}"\n'}
    keys["c.yaml"] = f"key: |\n  {HEADER}\n  MIIEowIBAAKCAQEA\n"
    write(here := feature(), {"d/pem.py": f'def is_key(text):\n    return text.startswith("{HEADER}")\n', **keys})
    assert "d/pem.py" in statuses() and HEADER in Tree(here).read("d/pem.py")[1]
    assert [source.name for source in load_evidence(["d"]).sources] == ["d/pem.py"]
    assert {path for path, each in left_out().items() if each.reviewable} == set(keys)
    for name in keys:
        with pytest.raises(Refused, match="private key"):
            Tree(here).read(name)


def test_generated_files_are_listed_and_left_out_unless_they_are_named(claude, plenum):
    lock = "".join(f"package {number} is locked here\n" for number in range(50_000))
    marks = "api/* linguist-generated\nvendor/ours.py -linguist-vendored\n"
    here = repository(files={"uv.lock": lock, ".gitattributes": marks})
    write(here, {"uv.lock": lock + "one more\n"})
    done = plenum("review", "--json")
    assert (done.code, done.json["status"], claude.calls) == (0, "partial", [])
    assert [each["file"] for each in done.json["not_reviewed"]] == ["uv.lock"]
    write(here, dict.fromkeys(["a.py", "api/b.py", "c.min.js", "vendor/d.go", "vendor/ours.py"], "x\n"))
    write(here, {".gitattributes": marks + "a.py linguist-generated\n"})
    assert set(statuses()) == {".gitattributes", "a.py", "vendor/ours.py"}
    git(here, "add", ".")
    assert set(statuses("--staged", "uv.lock", "api")) == {"uv.lock", "api/b.py"}


def test_paths_can_be_excluded_by_flag_or_as_git_writes_it(claude, plenum):
    commit(feature(), {"docs/a.md": "a\n", "docs/deep/b.md": "b\n"})
    for word in (":!docs", ":^docs/", ":(exclude)*.md", ":!/docs"):
        assert set(statuses(word)) == set(statuses("main..feature", ".", word)) == {"shop/orders.py"}
    with pytest.raises(BadInput, match="--exclude PATH"):
        change_of(":!")
    claude.answer = reviewing()
    done = plenum("review", "--exclude", "docs", "--json")
    assert (done.code, [each["file"] for each in done.json["files"]]) == (0, ["shop/orders.py"])


def test_a_large_change_says_what_it_will_take_before_any_call(claude, plenum):
    commit(feature(), {"big.py": "value = 'a line of some length'\n" * 8_000})
    assert "at least 9 calls. Its largest file is big.py" in plenum("review", "--budget", "0.0001", "--json").err
    assert not claude.calls


def test_an_export_holds_only_what_was_reviewed_and_replays_the_same(claude, plenum):
    from plenum.core.formats.export.journal import read_jsonl
    from plenum.core.workflows import run_of

    write(feature(), {"notes.txt": "my salary\n", "README.md": "my plans\n", "private.env": "A=1\n"})
    claude.answer = reviewing(security=[INJECTION])
    done = plenum("review", "shop/orders.py", "--json")
    exported = plenum("export", "--format", "jsonl").out
    assert not [word for word in ("salary", "notes.txt", "my plans", "private.env") if word in exported]
    Path("run.jsonl").write_text(exported, encoding="utf-8")
    assert done.json["findings"] and read_jsonl(Path("run.jsonl"), run_of).summary() == done.json
