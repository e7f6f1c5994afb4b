"""Steering, /skip, /retry and a changed config, at the moments and on the routes where they are least expected."""

import asyncio
import json
from pathlib import Path

import pytest

from plenum.core.errors import CannotRun
from plenum.core.repository.sandbox import find_sandbox
from plenum.core.settings.places import config_folder
from plenum.core.workflows.building.start import new_fix
from plenum.core.workflows.review.handover import FixOrder
from tests.core.workflows.building.test_proof import FILES, GOOD, OLD, TEST, configure, results
from tests.core.workflows.building.test_routes import BEADS, bd  # noqa: F401
from tests.core.workflows.building.test_steering import PLANNED, RENAMED, result
from tests.support import builds as b
from tests.support.builds import attended, build, project, scripted, statuses, task, write

CHECKED = task(1, "backend", check="test -f server/one.py", done_when="It is there")


async def run_on(engine, *lines):
    for line in lines:
        engine.say(line)
    engine.run_on()
    await engine.settle()
    return engine.run.summary()


def say_after(engine, picks, line):
    """Once, as soon as the event that it `picks` is stored."""
    left = [line]
    engine.listen(lambda event: left and picks(event) and asyncio.get_running_loop().call_soon(engine.say, left.pop()))


def at_the_gate(engine):
    return lambda _: statuses(engine.run.summary())[1] == "submitted"


BREAKS_THE_CHECK = [("delete_file", {"path": "server/one.py"}), write("server/two.py")]


def test_a_check_that_a_later_task_broke_goes_back_and_the_repair_is_tested(claude, plenum):
    project(CHECKED, task(2, "backend", depends_on=[1]), config={"commands": {"test": "test ! -f server/junk"}})
    repairs = {"repair:backend:1": [write("server/one.py"), write("server/junk")]}
    named = ("finish_task", {"summary": "It was left behind.", "subject": "Remove the junk"})
    repairs["repair:backend:2"] = [("delete_file", {"path": "server/junk"}), named]
    claude.answer = scripted(PLANNED | {2: BREAKS_THE_CHECK} | repairs)
    done = build(plenum).json
    assert "$ test -f server/one.py" in b.told(claude, "repair:backend:1")
    assert (done["status"], done["criteria"][0]["status"], results(done)["repairs"]) == ("built", "checked", 2)
    assert b.subjects(done["branch"])[-1] == "Remove the junk"


def test_a_check_that_the_persons_own_request_broke_is_theirs_to_settle(claude, plenum):
    project(CHECKED)
    claude.answer = scripted(PLANNED | {"r1": [*BREAKS_THE_CHECK, result("changed")]})
    plenum("say", build(plenum).json["run"], "/task @backend Move one to two")
    done = plenum("resume", "--json").json
    assert (done["status"], done["merge"]) == ("tests_failed", []) and not b.told(claude, "repair:backend:1")


def test_a_branch_whose_check_stays_broken_is_not_offered(claude, plenum):
    project(CHECKED, task(2, "backend", depends_on=[1]))
    claude.answer = scripted(PLANNED | {2: BREAKS_THE_CHECK})
    done = (ended := build(plenum)).json
    assert (ended.code, done["status"], done["merge"]) == (3, "tests_failed", [])
    assert done["criteria"][0]["status"] == "unmet" and "/reopen 1" in done["warnings"][-1]
    assert "✗ A check now fails" in plenum("show", done["run"]).out.split("\n")[2]
    plenum("say", done["run"], "/check 1 test -f server/two.py")
    done = plenum("resume", "--json").json
    assert done["criteria"][0]["status"] == "checked" and "/reopen" not in str(done["warnings"])
    assert done["merge"] == [f"git merge {done['branch']}"]


async def test_words_for_a_teammate_whose_task_is_at_the_gate_become_a_task(claude):
    project(CHECKED)
    claude.answer = scripted(PLANNED | {"r1": RENAMED})
    _, engine = attended()
    say_after(engine, at_the_gate(engine), "@backend rename that")
    done = await run_on(engine)
    await engine.close()
    assert b.shown(done["branch"], "server/one.py") == "renamed"


async def test_a_check_that_is_changed_at_the_gate_is_still_run(claude):
    project(CHECKED)
    claude.answer = scripted(PLANNED | {"r1": RENAMED})
    _, engine = attended()
    say_after(engine, at_the_gate(engine), "/check 1 grep -q renamed server/one.py")
    done = await run_on(engine)
    await engine.close()
    assert b.shown(done["branch"], "server/one.py") == "renamed" and done["criteria"][0]["status"] == "checked"


async def test_a_mistyped_check_is_corrected_for_the_task_that_it_reopened_too(claude):
    project(CHECKED)
    claude.answer = scripted(PLANNED | {"r1": [result("answered")] * 9})
    _, engine = attended()
    await run_on(engine)
    assert statuses(await run_on(engine, "/check 1 test -f server/won.py"))["r1"] == "stuck"
    done = await run_on(engine, "/check 1 test -s server/one.py")
    await engine.close()
    assert (done["status"], done["criteria"][0]["status"]) == ("built", "checked")


async def test_the_lead_answers_what_is_said_while_the_run_cleans_up(claude):
    project()
    claude.answer = scripted(PLANNED | {"r1": RENAMED}, lead)
    _, engine = attended()
    say_after(engine, lambda event: getattr(event, "key", "") == "run/diff/1", "@lead have that renamed")
    due = []
    engine.listen(lambda _: (step := engine.due()) and due.append([each.key for each in step.work]))
    done = await run_on(engine)
    await engine.close()
    assert (engine.halt, statuses(done)) == (None, {1: "done", "r1": "done"})
    # Nothing may run beside the removal of the worktrees, since a tool would find its own half gone.
    assert {len(keys) for keys in due if "run/clean_up/1" in keys} == {1}


def lead(call):
    if not any(block.get("name") == "add_task" for block in call.blocks):
        looked = sum(block.get("name") == "read_file" for block in call.blocks)
        look = ("read_file", {"path": list(b.FILES)[looked % 4]})
        return b.Use(("add_task", {"owner": "backend", "task": "Rename the value"}) if looked == 4 else look)


async def test_a_task_for_a_stopped_teammate_sets_it_going(claude):
    project(task(1, "backend"))
    claude.answer = scripted(PLANNED | {"r1": [write("web/new.txt"), result("changed")]})
    _, engine = attended()
    await run_on(engine, "/stop frontend")
    done = await run_on(engine, "/task @frontend Add a page")
    await engine.close()
    assert done["status"] == "built" and "web/new.txt" in b.changes(done["branch"])


async def test_a_task_for_an_owner_who_had_no_branch_gets_one_that_is_tested(claude):
    project(config={"commands": {"test": "test ! -f web/new.txt"}})
    claude.answer = scripted(PLANNED | {"r1": [write("web/new.txt"), result("changed")]})
    session, flags = b.Session(b.load_settings()), b.BuildFlags("plan.yaml", skip_gate=True, trust=True)
    engine = session.start(b.new_build(None, session.settings, flags, b.plan_status, "worktrees"))
    await run_on(engine)
    done = await run_on(engine, "@frontend Add a page")
    await engine.close()
    assert [each["tests"]["verdict"] for each in done["branches"]] == ["pass", "fail"]


async def test_skip_does_not_trust_a_check_that_is_spelt_like_a_detected_command(claude):
    project(task(1, "backend", check="make test"), files=b.FILES | {"Makefile": "test:\n\ttrue\n"})
    _, engine = attended(trust=False)
    done = await run_on(engine, "/skip")
    await engine.close()
    assert done["untrusted"] == ["make test"] and not claude.calls


async def test_retry_in_an_open_room_tests_a_branch_that_had_no_tests(claude):
    project(files=FILES)
    claude.answer = scripted({1: [GOOD]})
    _, engine = attended()
    await run_on(engine)
    configure(test=TEST)
    done = await run_on(engine, "/retry", "/trust")
    await engine.close()
    assert results(done)["verdict"] == "pass"


def test_a_variable_added_to_the_config_has_a_failed_branch_tested_anew(claude, plenum, monkeypatch):
    project(config={"commands": {"test": 'test -n "$NOTES_TOKEN"'}})
    monkeypatch.setenv("NOTES_TOKEN", "for the tests")
    claude.answer = scripted(PLANNED)
    assert build(plenum).json["status"] == "tests_failed"
    config_folder().mkdir(parents=True, exist_ok=True)
    Path(config_folder(), "config.yaml").write_text(json.dumps({"environment": ["NOTES_TOKEN"]}), encoding="utf-8")
    assert plenum("resume", "--json").json["status"] == "built"


@pytest.mark.skipif(find_sandbox().name != "bubblewrap", reason="needs bubblewrap")
def test_a_path_opened_to_setup_takes_effect_on_resume(claude, plenum, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("HOME", str(home := tmp_path_factory.mktemp("me")))
    (home / "index.ini").touch()
    project(config={"commands": {"setup": "cat $HOME/index.ini", "test": "true"}})
    claude.answer = scripted(PLANNED)
    assert "setup_reads: [~/index.ini]" in str(build(plenum).json) and not claude.calls
    Path(config_folder(), "config.yaml").write_text("setup_reads: ~/index.ini", encoding="utf-8")
    assert statuses(plenum("resume", "--json").json) == {1: "done"}


def test_an_old_failure_in_one_runner_does_not_vouch_for_the_next(claude, plenum):
    project(files=FILES | OLD, config={"commands": {"test": f"{TEST} && test ! -f server/one.py"}})
    claude.answer = scripted({1: [GOOD, write("server/one.py")]})
    assert build(plenum).json["merge"] == []


def test_a_bead_is_closed_only_once_the_tests_pass_and_an_added_task_is_no_bead(claude, plenum, bd):  # noqa: F811
    (bd / "ready").write_text(json.dumps(BEADS[:1]), encoding="utf-8")
    configure(test="test -f mended")
    owners = [{"name": "owner-a", "patterns": ["**"]}]
    shared = ("finish_task", {"summary": "One.", "owners": owners, "tasks": [{"bead": "n-a", "owner": "owner-a"}]})
    claude.answer = scripted({"draft": [shared], "n-a": [write("new")], "r1": [write("mended"), result("changed")]})
    failed = plenum("team", "--beads", "--trust", "--json").json
    assert (failed["status"], failed["beads"]) == ("tests_failed", [])
    plenum("say", failed["run"], "/task Mend the tests")
    assert plenum("resume", "--json").json["beads"] == [{"id": "n-a", "closed": True, "error": None}]


def test_a_reviewers_test_is_not_run_once_the_sandbox_is_gone(monkeypatch):
    project()
    b.without_sandbox(monkeypatch)
    fix = {"id": "f1", "title": "It is wrong", "severity": "major", "file": "a", "line": 1, "code": "", "scenario": ""}
    fix["proof"] = {"path": "t", "content": "", "command": "sh t"}
    order = FixOrder(review="r", base=None, commit=b.git(".", "rev-parse", "HEAD"), fixes=[fix])
    with pytest.raises(CannotRun, match="only in a sandbox"):
        new_fix(order, b.load_settings())
