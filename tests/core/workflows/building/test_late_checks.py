"""A check that is known to fail keeps the branch from being offered, whoever set it and whatever became of its task."""

import json

from tests.core.workflows.building.test_odd_moments import BREAKS_THE_CHECK, CHECKED, run_on
from tests.core.workflows.building.test_routes import BEADS, bd  # noqa: F401
from tests.core.workflows.building.test_steering import PLANNED, result
from tests.support.builds import attended, project, scripted, statuses, write
from tests.support.service import Fail


async def test_a_check_that_the_person_typed_holds_though_no_criterion_rests_on_it(claude):
    project()
    claude.answer = scripted(PLANNED | {"r1": [*BREAKS_THE_CHECK, result("changed")]})
    _, engine = attended()
    await run_on(engine)
    assert (await run_on(engine, "/check 1 test -f server/one.py"))["status"] == "built"
    done = await run_on(engine, "/task @backend Move one to two")
    await engine.close()
    assert (done["status"], done["merge"]) == ("tests_failed", [])


async def test_a_failing_check_still_counts_once_its_reopened_task_has_failed(claude):
    project(CHECKED)
    claude.answer = scripted(PLANNED | {"r1": [Fail(400, "No.")]})
    _, engine = attended()
    await run_on(engine)
    done = await run_on(engine, "/check 1 test -f server/two.py")
    await engine.close()
    assert statuses(done)["r1"] == "failed" and done["merge"] == [] and "now fails" in done["warnings"][-1]


def test_a_bead_stays_open_if_the_work_that_reopened_it_failed(claude, plenum, bd):  # noqa: F811
    (bd / "ready").write_text(json.dumps(BEADS[:1]), encoding="utf-8")
    claude.answer = scripted({"n-a": [write("new")], "r1": [Fail(400, "No.")]})
    paused = plenum("team", "--beads", "--json", "--steps", "2").json
    assert plenum("say", paused["run"], "/reopen n-a It is wrong").code == 0
    done = plenum("resume", "--json").json
    assert (statuses(done), done["beads"]) == ({"n-a": "done", "r1": "failed"}, [])
