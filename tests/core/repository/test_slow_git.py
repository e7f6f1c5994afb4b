"""A filter that hangs is named and ended. One that works is left alone."""

import asyncio
import subprocess
import threading
from pathlib import Path

import pytest

from plenum.core import status
from plenum.core.errors import CannotRun
from plenum.core.repository import processes, slow_git
from plenum.core.repository.branches import Repository, find_origin
from plenum.core.repository.workspace import blocking
from plenum.core.repository.worktree import Worktree
from plenum.core.repository.worktree_folders import worktrees_folder
from tests.support.repository import git, repository

HANGS = "sleep 600; cat"


@pytest.fixture
def create(monkeypatch):
    monkeypatch.setattr("plenum.core.repository.git.SLOW_SECONDS", 0.02)
    repository(files={"a.txt": "a\n", ".gitattributes": "*.txt filter=slow\n"})
    origin = find_origin(Path.cwd())
    worktree = Worktree(Repository(origin), worktrees_folder() / "run", "one")
    git(".", "config", "filter.slow.smudge", HANGS)

    def create():
        worktree.create(origin.commit)
        return (worktree.path / "a.txt").read_text(encoding="utf-8")

    return create


def test_a_filter_that_does_nothing_is_named_and_ended_and_a_mended_one_goes_on(create, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(CannotRun, match=rf'(?s)"{HANGS}.*git config'):
        patch.setattr(slow_git, "IDLE_SECONDS", 0.2)
        create()
    git(".", "config", "filter.slow.smudge", "tr a b")
    assert create() == "b\n"


async def test_the_wait_is_shown_and_can_be_cancelled(create):
    shown = threading.Event()
    status.listener.set(lambda text: f"git is waiting for {HANGS}" in text and shown.set())
    task = asyncio.create_task(blocking(create))
    assert await asyncio.to_thread(shown.wait, 30)
    task.cancel()
    assert (await asyncio.wait([task], timeout=30))[0] and task.cancelled()


def test_a_filter_that_is_at_work_has_no_limit(monkeypatch):
    over, looks = threading.Event(), iter(range(20))

    def family(id):
        if (work := next(looks, None)) is None:
            over.set()
        return [processes.Process(id, 0, "", "git"), processes.Process(0, id, str(work), "git-lfs filter-process")]

    monkeypatch.setattr(slow_git, "family", family)
    monkeypatch.setattr(slow_git, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(slow_git, "time", type("Clock", (), {"monotonic": (n / 10 for n in range(999)).__next__}))
    with subprocess.Popen(["true"]) as process:
        assert slow_git.watch(process, over, None, 0, limited=False) is None
