"""What the screen says while a build runs the project's commands."""

import asyncio
from pathlib import Path

from tests.support.builds import attended, project, worktrees
from tests.support.table import until


async def test_a_wait_for_setup_is_called_that_for_as_long_as_it_lasts(claude):
    project(config={"commands": {"setup": "until [ -e go.log ]; do sleep 0.05; done", "test": "sleep 600"}})
    _, engine = attended()
    serving = asyncio.create_task(engine.serve())
    engine.run_on()

    def doing():
        return [activity.doing for activity in engine.activities]

    try:
        await until(lambda: doing() == ["running setup in a new worktree"])
        Path(worktrees()[0].removeprefix("worktree "), "go.log").touch()
        await until(lambda: doing() == ["trying the project's commands"])
    finally:
        serving.cancel()
        await engine.close()
