"""The person changes the work during a build and after it, and the lead can ask them."""

import asyncio

import pytest

from plenum.core.errors import BadInput
from tests.core.workflows.building.test_commands import sandboxed
from tests.core.workflows.building.test_routes import drafted
from tests.support import builds as b
from tests.support.builds import Use, attended, build, project, run, scripted, statuses, task, told, write
from tests.support.table import until


def result(outcome, summary="Done.", **more):
    return ("finish_task", {"summary": summary, "outcome": outcome, **more})


PLANNED = {1: [write("server/one.py")], 2: [write("web/two.txt")]}
RENAMED = [write("server/one.py", "renamed\n"), result("changed", subject="Rename the value")]


@pytest.fixture
def built(claude, plenum):
    """A finished build, and a way to say a line to it."""
    project(task(1, "backend", check="test -f server/one.py", done_when="It is there"), task(2, "frontend"))
    claude.answer = scripted(PLANNED)
    id = build(plenum).json["run"]

    def say(line, scripts, otherwise=None):
        claude.answer = scripted(scripts, otherwise)
        said = plenum("say", id, line)
        return said if said.code == 2 else plenum("resume", id, "--json").json

    return say


@pytest.mark.parametrize(
    "line", ["@backend rename that", "/task rename that in server/one.py", "/reopen 1 rename that"]
)
def test_words_for_an_idle_teammate_become_a_task_on_the_same_branch(claude, built, line):
    done = built(line, {"r1": RENAMED})
    assert (done["status"], statuses(done)["r1"], done["left_undone"]) == ("built", "done", [])
    assert b.subjects(done["branch"])[2:] == ["Rename the value"] and "rename that" in told(claude, "r1")
    assert "rename that" in done["changed_since_approval"][0] and not b.worktrees()


def test_a_question_is_answered_with_no_commit(built, plenum):
    done = built("@backend why a list?", {"r1": [result("answered", "It keeps the order.")]})
    assert done["status"] == "built" and len(b.subjects(done["branch"])) == 2
    assert "It keeps the order." in plenum("show", done["run"]).out


@pytest.mark.parametrize("outcome", ["not_done", "changed"])
def test_a_request_that_changed_nothing_is_listed_as_undone(built, outcome):
    done = built("@backend rename that", {"r1": [result(outcome, "It is used elsewhere.")]})
    assert done["status"] == "incomplete" and "used elsewhere" in done["left_undone"][0]


def test_the_lead_turns_a_request_into_a_task_for_the_owner(built):
    def lead(call):
        added = any(block.get("name") == "add_task" for block in call.blocks)
        return None if added else Use(("add_task", {"owner": "backend", "task": "Rename the value"}))

    done = built("@lead have that renamed", {"r1": RENAMED}, lead)
    assert statuses(done)["r1"] == "done" and "The lead added task r1" in done["changed_since_approval"][1]


def test_a_new_check_is_run_on_a_finished_task_and_reopens_it_if_it_fails(claude, built):
    assert "r1" not in statuses(built("/check 1 grep -q new server/one.py", {}))
    done = built("/check 1 grep -q renamed server/one.py", {"r1": RENAMED})
    assert (statuses(done)["r1"], done["criteria"][0]["status"]) == ("done", "checked")
    assert "grep -q renamed" in told(claude, "r1")


def test_a_line_that_leaves_out_who_or_what_is_refused_with_an_example(built):
    for line, words in ("/task tidy up", "/task @backend"), ("/reopen 9 x", 'no task "9"'), ("/check 1", "It is now"):
        assert words in built(line, {}).err


async def test_a_task_added_during_the_finish_waits_for_it_and_is_tested_too(claude):
    project(config={"commands": {"test": "grep -q . server/store.py"}})
    claude.answer = scripted(PLANNED | {"r1": [write("server/store.py", ""), result("changed")]})
    _, engine = attended()
    engine.listen(
        lambda event: getattr(event, "key", "") == "run/test/1" and later(engine.say, "/task @backend Empty it")
    )
    later = asyncio.get_running_loop().call_soon
    engine.run_on()
    await engine.settle()
    await engine.close()
    assert (engine.run.status, statuses(engine.run.summary())) == ("tests_failed", {1: "done", "r1": "done"})


def asking(call):
    if "ask_person" in call.tools and b.task_of(call) == "draft":
        asked = any(block.get("name") == "ask_person" for block in call.blocks)
        return Use(drafted() if asked else ("ask_person", {"question": "Tabs or commas?"}))


async def test_the_lead_asks_the_person_and_the_builders_hear_the_answer(claude):
    project()
    claude.answer = asking
    session = b.Session(b.load_settings())
    engine = session.start(b.new_build("Export the notes", session.settings, b.BuildFlags(), b.plan_status, "team"))
    engine.run_on()
    await engine.settle()
    assert engine.run.summary()["waiting"] == [{"seat": "lead", "task": None, "question": "Tabs or commas?"}]
    with pytest.raises(BadInput, match="Add your answer"):
        engine.say("/answer")
    engine.say("@lead Semicolons")
    engine.run_on()
    await engine.settle()
    await engine.close()
    assert engine.run.status == "built" and "The answer: Semicolons" in str(claude.calls[-1].body["system"])


def test_with_nobody_there_the_leads_question_is_reported(claude, plenum):
    project()
    claude.answer = asking
    done = plenum("team", "Export the notes", "--template", "implementation", "--json").json
    assert done["status"] == "built" and "Tabs or commas?" in done["warnings"][0]


@sandboxed
async def test_in_a_trusted_sandbox_only_the_network_is_asked_for_and_only_once(claude):
    project()
    online = ("run", {"command": "echo x >> server/log", "network": True})
    claude.answer = scripted({1: [run("ls && git diff"), online, online]})
    _, engine = attended()
    serving = asyncio.create_task(engine.serve())
    engine.run_on()
    await until(lambda: engine.run.summary()["waiting"])
    assert [each["network"] for each in engine.run.summary()["waiting"]] == [True]
    board = engine.view().board()
    assert "echo x" in board.notice.text and not any("echo x" in it.text for pane in board.panes for it in pane.lines)
    engine.say(board.consent.yes)
    engine.run_on()
    await until(lambda: engine.run.status == "built")
    serving.cancel()
    await engine.close()
    assert b.shown(engine.run.summary()["branch"], "server/log") == "x\nx" and "README.md" in told(claude, 1)


@sandboxed
def test_an_untrusted_project_gets_no_commands_of_a_teammates_own(claude, plenum):
    project()
    claude.answer = scripted({1: [run("touch server/made")]})
    untrusting = ("team", "--plan", "plan.yaml", "--skip-gate", "--json")
    made = [b.changes(each.json["branch"]) for each in (plenum(*untrusting), build(plenum), plenum(*untrusting))]
    assert made == [{}, {"server/made": "A"}, {"server/made": "A"}]
