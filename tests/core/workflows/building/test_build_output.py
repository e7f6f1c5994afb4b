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
