"""Whenever the person steps in, and however long each chore takes, the build ends whole and does as it was asked."""

import asyncio
import random

import pytest

from plenum.core.errors import BadInput
from plenum.core.workflows.building.workflow import Build
from tests.core.workflows.building.test_odd_moments import lead, run_on
from tests.core.workflows.building.test_steering import PLANNED, RENAMED
from tests.support import builds as b
from tests.support.builds import attended, project, scripted, task

RENAMING = ("@lead have that renamed", "@backend rename that", "/task @backend Rename that", "/reopen 1 Rename that")
OTHERS = ("/check 1 test -s server/one.py", "/retry", "/trust", "/stop frontend", "@all go on", "/skip")


@pytest.mark.parametrize("seed", range(3))
async def test_lines_said_at_any_moment_leave_a_whole_build(claude, monkeypatch, seed):
    chance, perform = random.Random(seed), Build.perform

    async def slowly(self, chore):
        await asyncio.sleep(chance.choice([0, 0, 0, 0.02, 0.08]))
        return await perform(self, chore)

    monkeypatch.setattr(Build, "perform", slowly)
    checked = task(1, "backend", check="test -f server/one.py", done_when="It is there")
    project(checked, task(2, "frontend"), config={"commands": {"test": "test -d server", "lint": "true"}})
    claude.answer = scripted(PLANNED | {f"r{number}": RENAMED for number in range(1, 9)}, lead)
    _, engine = attended()
    lines = {chance.randrange(50): line for line in (chance.choice(RENAMING), *chance.sample(OTHERS, 2))}
    heard, said = [], []

    def say(line):
        try:
            engine.say(line)
        except BadInput:
            return
        said.append(line)

    def hear(event):
        if line := lines.get(len(heard)):
            asyncio.get_running_loop().call_soon(say, line)
        heard.append(event)

    engine.listen(hear)
    await run_on(engine)
    done = await run_on(engine)
    await engine.close()

    assert engine.halt is None, said
    assert done["status"] == "built" or "/stop frontend" in said or done["left_undone"], (said, done)
    if done["status"] == "built":
        assert done["branches"][0]["commit"] == b.git(".", "rev-parse", done["branch"]) and not b.worktrees()
        assert done["branches"][0]["tests"]["verdict"] == "pass"
        if any(line.startswith("/") and "ename" in line for line in said):
            assert b.shown(done["branch"], "server/one.py") == "renamed", said
