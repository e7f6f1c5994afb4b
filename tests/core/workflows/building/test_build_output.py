"""What setup, the tests and compilers leave in a worktree is not a teammate's work."""

import re

import pytest

from tests.support import builds as b
from tests.support.builds import build, changes, project, run, scripted, told

ELF = r"printf '\177ELF%s'"


@pytest.mark.parametrize("bare", [False, True])
def test_build_output_stays_on_disk_and_out_of_the_commit_and_of_git_status(claude, plenum, monkeypatch, bare):
    if bare:
        b.without_sandbox(monkeypatch)
    test = "mkdir -p server/out && touch server/out/report web/cover.out"
    compile = f"cd server; {ELF} 1 > app; mkdir testdata; {ELF} 2 > testdata/app; mv old moved"
    status = "test -f server/app && git status --short | sed 's/^??/new:/'"
    elsewhere = "cd $TMPDIR; git init -q; touch made.lock; git status --short | sed 's/^??/other:/'"
    commands = {"setup": "mkdir .venv; touch .venv/x made.lock", "test": test}
    project(files=b.FILES | {"server/old": "\x7fELF0"}, config={"commands": commands})
    claude.answer = scripted({1: [run(each) for each in (test, compile, status, elsewhere)]})
    done = build(plenum, *(word for each in (compile, status, elsewhere) for word in ("--allow", each))).json
    assert {path.removeprefix("server/") for path in changes(done["branch"])} == {"old", "moved", "testdata/app"}
    said = told(claude, 1)
    assert "will not be committed: server/app" in said and "Undone" not in said and "other: made.lock" in said
    assert set(re.findall(r"new: (\S+)", said)) == {"server/moved", "server/testdata/"}
    assert "Left out as build output: server/app, server/out/, web/cover.out." in done["warnings"]


def test_what_looks_like_build_output_is_committed_if_it_is_planned_kept_or_edited(claude, plenum):
    test = "cd server; mkdir -p snaps data; touch snaps/a snaps/a.log data/cache"
    commands = {"setup": "touch server/deps.lock server/other.lock", "test": test}
    project(b.task(1, "backend", files=["server/deps.lock"]), config={"commands": commands})
    keep = ("run", {"command": test, "keep": ["./server/snaps/", "../outside", ".", "gone"]})
    claude.answer = scripted({1: [run(test), keep, run("touch server/snaps/b"), b.write("server/data/seed")]})
    done = build(plenum, "--allow", "touch").json
    assert set(changes(done["branch"])) == {f"server/{it}" for it in ("deps.lock", "snaps/a", "snaps/b", "data/seed")}
    assert "Left out as build output: server/data/." in done["warnings"]


def test_a_repair_is_not_tested_on_what_was_built_before_it(claude, plenum):
    test = "test -f built.log || cp server/store.py built.log; grep -q NOTES built.log && test ! -f server/bad"
    project(config={"commands": {"test": test}})
    repair = [("delete_file", {"path": "server/bad"}), b.write("server/store.py", "broken\n")]
    claude.answer = scripted({1: [b.write("server/bad")], "repair:backend:1": repair})
    assert build(plenum).json["status"] == "tests_failed"
